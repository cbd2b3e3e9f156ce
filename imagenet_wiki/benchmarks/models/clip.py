"""An image-text model used as it is: a class's score is its text's cosine with the image."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from torch import Tensor, nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.adapt import adapted, groups
from imagenet_wiki.benchmarks.models.base import Model, Scorer, Task, TextSettings
from imagenet_wiki.benchmarks.models.layers import UnitLength, linear
from imagenet_wiki.support import Error


class ClipSettings(TextSettings):
    # Any other scaling would take the two out of the space that they share.
    image_scaling: Literal["raw"] = "raw"
    text_scaling: Literal["unit"] = "unit"
    adapt: bool = False  # Score the test pictures together, without their labels.
    added_later: ClassVar[tuple[str, ...]] = ("adapt",)


@dataclass(frozen=True)
class Together:
    """A scorer that must be given all of the pictures at once."""

    texts: Tensor

    def __call__(self, images: Tensor) -> Tensor:
        images, scores = normalize(images), images.new_empty(len(images), len(self.texts))
        for group in groups(*scores.shape):
            scores[group] = adapted(images[group], images[group] @ self.texts.T)
        return scores


def fit(task: Task, settings: ClipSettings) -> Scorer:
    if task.images.shape[1] not in (0, task.texts.shape[1]):
        raise Error(
            f"The images have {task.images.shape[1]} dimensions and the texts "
            f"{task.texts.shape[1]}. Give `bench features` the same model as --backbone."
        )
    if settings.adapt:
        return Together(task.texts)
    return nn.Sequential(UnitLength(), linear(task.texts))


CLIP = Model(fit, ClipSettings, lambda _: {}, paper={}, trains=False, title="Cosine")
