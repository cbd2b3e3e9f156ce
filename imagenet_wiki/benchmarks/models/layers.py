"""The layers that a fitted model can be saved as, and their conversion to and from arrays.

A saved model is only a list of layers' names and their numbers, so loading one never runs code.
A *scorer* is a fitted model: a function from image features to a score for each class.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.base import Scorer, Task
from imagenet_wiki.support import Error

# How many unit vectors a scorer is probed with at a time. It bounds the scorer's own memory.
_PROBE_ROWS = 1024
# A scorer counts as linear if a matrix gives its scores on this many training images,
_CHECKED_IMAGES = 256
# to within this share of the scores' standard deviation, which leaves room for rounding.
_LINEARITY_TOLERANCE = 1e-3


class UnitLength(nn.Module):
    """A layer that scales each row to unit length."""

    def forward(self, inputs: Tensor) -> Tensor:
        return normalize(inputs, dim=1)


class _SizedLayer(nn.Module):
    """A layer that has no weights, but one integer that must be saved."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size


class TopProbabilities(_SizedLayer):
    """A softmax in which all but each row's `size` largest probabilities are set to zero."""

    def forward(self, inputs: Tensor) -> Tensor:
        top = inputs.softmax(1).topk(self.size)
        return torch.zeros_like(inputs).scatter(1, top.indices, top.values)


class MaxOverMaps(_SizedLayer):
    """A layer that takes `size` sets of class scores, side by side, and keeps each class's best."""

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.unflatten(1, (self.size, -1)).amax(1)


# These names are stored in users' files, and must not change.
_LAYER_BY_NAME: dict[str, type[nn.Module]] = {
    "linear": nn.Linear,
    "relu": nn.ReLU,
    "tanh": nn.Tanh,
    "unit": UnitLength,
    "top": TopProbabilities,
    "largest": MaxOverMaps,
}
_NAME_BY_LAYER = {layer: name for name, layer in _LAYER_BY_NAME.items()}


def fixed_linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    """Return an untrainable linear layer with this `weight` (outputs × inputs) and `bias`."""
    if bias is None:
        bias = weight.new_zeros(len(weight))
    # On the meta device, the layer allocates nothing and draws no random numbers.
    layer = nn.Linear(weight.shape[1], len(weight), device="meta")
    layer.weight = nn.Parameter(weight.detach(), requires_grad=False)
    layer.bias = nn.Parameter(bias.detach(), requires_grad=False)
    return layer


def to_arrays(scorer: Scorer, task: Task) -> tuple[list[str], dict[str, np.ndarray]]:
    """Return the names of a scorer's layers, and their numbers under keys such as "0.weight".

    A scorer that is not made of our layers is saved as one matrix, if it proves to be linear on the
    images of `task`. Otherwise this raises an Error.
    """
    layers = list(_flatten(scorer))
    if not all(type(layer) in _NAME_BY_LAYER for layer in layers):
        layers = [_probe_as_linear(scorer, task)]
    arrays = {}
    for index, layer in enumerate(layers):
        if isinstance(layer, _SizedLayer):
            arrays[f"{index}.size"] = np.array(layer.size)
        for name, tensor in layer.state_dict().items():
            arrays[f"{index}.{name}"] = tensor.cpu().numpy()
    return [_NAME_BY_LAYER[type(layer)] for layer in layers], arrays


def from_arrays(names: Sequence[str], arrays: Mapping[str, np.ndarray]) -> nn.Sequential:
    """Rebuild a scorer from the names and arrays that `to_arrays` returned."""
    network = nn.Sequential()
    for index, name in enumerate(names):
        layer_type = _LAYER_BY_NAME[name]
        if layer_type is nn.Linear:
            weight = torch.from_numpy(arrays[f"{index}.weight"]).float()
            bias = None
            if f"{index}.bias" in arrays:
                bias = torch.from_numpy(arrays[f"{index}.bias"]).float()
            network.append(fixed_linear(weight, bias))
        elif issubclass(layer_type, _SizedLayer):
            network.append(layer_type(int(arrays[f"{index}.size"])))
        else:
            network.append(layer_type())
    return network


def _flatten(scorer: Scorer) -> Iterator[nn.Module]:
    """Yield the layers of nested Sequentials, except those that do nothing after training."""
    if type(scorer) is nn.Sequential:
        for layer in scorer:
            yield from _flatten(layer)
    elif not isinstance(scorer, nn.Identity | nn.Dropout):
        yield scorer  # type: ignore[misc]


@torch.no_grad()
def _probe_as_linear(scorer: Scorer, task: Task) -> nn.Linear:
    """Return the linear layer that does what the scorer does, or raise an Error if none does.

    Most scorers are linear, whatever their code. The scores of the zero vector are then the bias,
    and those of the unit vectors give the weights.
    """
    unit_vectors = torch.eye(task.images.shape[1], device=task.compute.device)
    bias = scorer(torch.zeros_like(unit_vectors[:1]))[0]
    responses = torch.cat([scorer(block) for block in unit_vectors.split(_PROBE_ROWS)])
    layer = fixed_linear((responses - bias).T, bias)

    images = task.images[:_CHECKED_IMAGES]
    expected = scorer(images)
    is_linear = (layer(images) - expected).abs().max() <= _LINEARITY_TOLERANCE * expected.std()
    if not is_linear:
        raise Error(
            "This model cannot be saved without its code. Its scorer must be linear, or a "
            "torch.nn.Sequential of Linear, ReLU, Tanh and UnitLength."
        )
    return layer
