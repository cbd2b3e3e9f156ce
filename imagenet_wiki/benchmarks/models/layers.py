"""The layers that a fitted model is saved as. They are numbers and names, so never code."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import Scorer, Task
from imagenet_wiki.support import Error


class UnitLength(nn.Module):
    def forward(self, inputs: Tensor) -> Tensor:
        return normalize(inputs, dim=1)


class _Sized(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size


class TopChances(_Sized):
    """A softmax, of which all but the largest few are set to zero."""

    def forward(self, inputs: Tensor) -> Tensor:
        top = inputs.softmax(1).topk(self.size)
        return torch.zeros_like(inputs).scatter(1, top.indices, top.values)


class Largest(_Sized):
    """The largest of so many scores for each class, which come one whole set after another."""

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.unflatten(1, (self.size, -1)).amax(1)


# These names are in users' files.
_KINDS: dict[str, type[nn.Module]] = {
    "linear": nn.Linear,
    "relu": nn.ReLU,
    "tanh": nn.Tanh,
    "unit": UnitLength,
    "top": TopChances,
    "largest": Largest,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight), device="meta")
    layer.weight = nn.Parameter(weight.detach(), requires_grad=False)
    bias = weight.new_zeros(len(weight)) if bias is None else bias.detach()
    layer.bias = nn.Parameter(bias, requires_grad=False)
    return layer


def to_arrays(scorer: Scorer, task: Task) -> tuple[list[str], dict[str, np.ndarray]]:
    """The layers' names, and their numbers."""
    layers = list(_flattened(scorer))
    if not all(type(layer) in _NAMES for layer in layers):
        layers = [_as_linear(scorer, task)]
    arrays = {}
    for i, layer in enumerate(layers):
        if isinstance(layer, _Sized):
            arrays[f"{i}.size"] = np.array(layer.size)
        arrays |= {f"{i}.{k}": v.cpu().numpy() for k, v in layer.state_dict().items()}
    return [_NAMES[type(layer)] for layer in layers], arrays


def from_arrays(names: Sequence[str], arrays: Mapping[str, np.ndarray]) -> nn.Sequential:
    network = nn.Sequential()
    for i, name in enumerate(names):
        if (kind := _KINDS[name]) is nn.Linear:
            keys = [f"{i}.weight", *([f"{i}.bias"] if f"{i}.bias" in arrays else [])]
            network.append(linear(*(torch.from_numpy(arrays[key]).float() for key in keys)))
        else:
            network.append(kind(int(arrays[f"{i}.size"])) if issubclass(kind, _Sized) else kind())
    return network


def _flattened(scorer: Scorer) -> Iterator[nn.Module]:
    if type(scorer) is nn.Sequential:
        for layer in scorer:
            yield from _flattened(layer)
    elif not isinstance(scorer, nn.Identity | nn.Dropout):
        yield scorer  # type: ignore[misc]


@torch.no_grad()
def _as_linear(scorer: Scorer, task: Task) -> nn.Linear:
    """Most scorers are one matrix, whatever their code, and the unit vectors read it out."""
    units = torch.eye(task.images.shape[1], device=task.compute.device)
    bias = scorer(0 * units[:1])[0]
    layer = linear((torch.cat([scorer(block) for block in units.split(1024)]) - bias).T, bias)
    wanted = scorer(task.images[:256])
    if not (layer(task.images[:256]) - wanted).abs().max() <= 1e-3 * wanted.std():
        raise Error(
            "This model cannot be saved without its code. Its scorer must be linear, or a "
            "torch.nn.Sequential of Linear, ReLU, Tanh and UnitLength."
        )
    return layer
