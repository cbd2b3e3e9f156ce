"""The interface of a zero-shot model: a function from a `Task` and its settings to a `Scorer`.

The model learns from the images of the *seen* classes. It must then recognise *unseen* classes,
which it knows only by their text vectors. In a *generalised* run, the seen classes compete too.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import torch
from optuna import Trial
from pydantic import Field, field_validator
from torch import Tensor

from imagenet_wiki.benchmarks.encoders.base import Encoder
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, TextScaling
from imagenet_wiki.benchmarks.runtime import Compute
from imagenet_wiki.support import Error
from imagenet_wiki.support.validation import StrictModel

# A fitted model: from scaled image features (images × dimensions) to scores (images × candidates).
Scorer = Callable[[Tensor], Tensor]
# A search space: it draws the settings of one trial of `bench tune`.
Search = Callable[[Trial], dict[str, Any]]

# The batch sizes and layer widths that Bujwid and Sullivan's paper searches.
PAPER_SIZES = (32, 128, 256, 512, 1024)
# The limit of any numeric setting: far past any use, and short of where PyTorch overflows.
_MAX_SETTING = 10**9
# The width of a layer, or the size of a sample. It is limited because the system may grant more
# memory than it has, and then kill the process without a message.
Width = Annotated[int, Field(ge=1, le=2**16)]
Epochs = Annotated[int, Field(ge=1, le=10**6)]


class DivergenceError(Error):
    """Training gave numbers that are not finite. A search skips such a trial and goes on."""


@dataclass(frozen=True)
class Task:
    """All that a model may see: the seen classes' images, and every class's text vector."""

    images: Tensor  # a row of scaled features for each training image
    labels: Tensor  # each image's class, as its row in `texts`
    texts: Tensor  # a row for each class, the seen ones first
    seen: int  # the number of seen classes
    generalized: bool
    compute: Compute
    unigram: Tensor | None = None  # if `texts` are word distributions: that of the whole corpus

    @property
    def candidates(self) -> slice:
        """Return the rows of `texts` to be scored: the unseen classes, or all if `generalized`."""
        return slice(0 if self.generalized else self.seen, None)

    def class_sums(self) -> Tensor:
        """Return the sum of each seen class's image features, a row for each class."""
        sums = self.images.new_zeros(self.seen, self.images.shape[1])
        return sums.index_add_(0, self.labels, self.images)

    def class_means(self) -> Tensor:
        """Return the mean of each seen class's image features, a row for each class."""
        return self.class_sums() / torch.bincount(self.labels, minlength=self.seen)[:, None]


class Settings(StrictModel):
    """The base of every model's settings. Each field can be changed with `--set NAME=VALUE`."""

    image_scaling: ImageScaling = "root"
    # A run's id is a digest of its recorded settings. These fields are recorded only when they are
    # not at their defaults, so a new setting listed here keeps the ids of stored runs.
    added_later: ClassVar[tuple[str, ...]] = ()

    def for_record(self) -> dict[str, Any]:
        """Return the settings as they are written in a run's record."""
        fields = type(self).model_fields
        unused = {name for name in self.added_later if getattr(self, name) == fields[name].default}
        return self.model_dump(mode="json", exclude=unused)

    @field_validator("*")
    @classmethod
    def _check_size(cls, value: Any) -> Any:
        """Refuse a number so large that PyTorch would overflow on it."""
        if isinstance(value, int | float) and abs(value) > _MAX_SETTING:
            raise ValueError(f"no setting may be over {_MAX_SETTING:,}.")
        return value


class TextSettings(Settings):
    """The base of the settings of a model that takes an `--encoder`, as nearly all do."""

    text_scaling: TextScaling = "zscore"


@dataclass(frozen=True)
class Model:
    """A zero-shot method, with its settings and how to search them."""

    fit: Callable[[Task, Any], Scorer]  # Its second argument is an object of `settings`.
    settings: type[Settings]
    search: Search
    # The settings that `--preset paper` changes.
    paper: dict[str, Any] = field(
        default_factory=lambda: {"image_scaling": "raw", "text_scaling": "raw"}
    )
    trials: int = 40  # the default length of a search, as in the paper's for Simple ZSL
    encoder: Encoder | None = None  # its own, if it takes no `--encoder`
    trains: bool = True  # If not, its task has no images and no seen classes.
    title: str = ""  # what reports call it, if not by its name


def log_uniform(**ranges: tuple[float, float]) -> Search:
    """Return a search that draws each named setting log-uniformly from its (low, high) range.

    A setting is drawn as an integer if its `low` is one: `log_uniform(epochs=(2, 50))`.
    """

    def suggest(trial: Trial) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for name, (low, high) in ranges.items():
            if isinstance(low, int):
                settings[name] = trial.suggest_int(name, low, int(high), log=True)
            else:
                settings[name] = trial.suggest_float(name, low, high, log=True)
        return settings

    return suggest
