"""The interface: a model is a function from a `Task` and its settings to a `Scorer`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import torch
from optuna import Trial
from pydantic import Field, field_validator
from torch import Tensor

from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.encoders.base import Encoder
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, TextScaling
from imagenet_wiki.support import Error
from imagenet_wiki.support.validation import Strict

# From scaled image features to a score for each candidate class.
Scorer = Callable[[Tensor], Tensor]
SIZES = (32, 128, 256, 512, 1024)  # the batches and widths that the paper searches
_LARGEST = 10**9  # Far past any use, and short of where PyTorch's arguments overflow.
# Of a layer, or of a sample. Memory that is granted and then cannot be had kills the process.
Width = Annotated[int, Field(ge=1, le=2**16)]
Epochs = Annotated[int, Field(ge=1, le=10**6)]


class Diverged(Error):
    """Training gave numbers that are not finite."""


@dataclass(frozen=True)
class Task:
    """All that a model may see: the seen classes' images, and every class's text."""

    images: Tensor
    labels: Tensor  # Indices into `texts`, all below `seen`.
    texts: Tensor  # A row a class, the seen ones first.
    seen: int
    generalized: bool
    compute: Compute
    unigram: Tensor | None = None  # When `texts` are counts of words: the corpus's own.

    @property
    def candidates(self) -> slice:
        """The rows of `texts` that are scored."""
        return slice(0 if self.generalized else self.seen, None)

    def class_means(self) -> Tensor:
        """Each seen class's mean image."""
        return class_means(self.images, self.labels, self.seen)


class Settings(Strict):
    image_scaling: ImageScaling = "root"
    # A record leaves these out at their defaults, so that one from before them is still found.
    added_later: ClassVar[tuple[str, ...]] = ()

    def for_record(self) -> dict[str, Any]:
        fields = type(self).model_fields
        unused = {name for name in self.added_later if getattr(self, name) == fields[name].default}
        return self.model_dump(mode="json", exclude=unused)

    @field_validator("*")
    @classmethod
    def _is_within_reach(cls, value: Any) -> Any:
        if isinstance(value, int | float) and abs(value) > _LARGEST:
            raise ValueError(f"no setting may be over {_LARGEST:,}.")
        return value


class TextSettings(Settings):
    text_scaling: TextScaling = "zscore"


@dataclass(frozen=True)
class Model:
    fit: Callable[[Task, Any], Scorer]
    settings: type[Settings]
    search: Callable[[Trial], dict[str, Any]]  # draws the settings of one trial of `bench tune`
    # What `--preset paper` changes.
    paper: dict[str, Any] = field(
        default_factory=lambda: {"image_scaling": "raw", "text_scaling": "raw"}
    )
    trials: int = 40
    encoder: Encoder | None = None  # its own, if it takes no `--encoder`
    trains: bool = True  # If not, its task has no images and no seen classes.
    title: str = ""  # in reports, if not its name


def log_uniform(**ranges: tuple[float, float]) -> Callable[[Trial], dict[str, Any]]:
    def suggest(trial: Trial) -> dict[str, Any]:
        return {
            name: trial.suggest_int(name, low, int(high), log=True)
            if isinstance(low, int)
            else trial.suggest_float(name, low, high, log=True)
            for name, (low, high) in ranges.items()
        }

    return suggest


def class_means(images: Tensor, labels: Tensor, classes: int) -> Tensor:
    sums = images.new_zeros(classes, images.shape[1]).index_add_(0, labels, images)
    return sums / torch.bincount(labels, minlength=classes)[:, None]
