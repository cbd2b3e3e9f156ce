"""`--model clip`: an image-text model, such as CLIP or SigLIP, used without any training.

A class's score is the cosine between its text vector and the image's features.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from torch import Tensor, nn
from torch.nn.functional import normalize

from imagenet_wiki.benchmarks.models.adapt import adapt_scores, split_into_groups
from imagenet_wiki.benchmarks.models.base import Model, Scorer, Task, TextSettings
from imagenet_wiki.benchmarks.models.layers import UnitLength, fixed_linear
from imagenet_wiki.support import Error


class ClipSettings(TextSettings):
    # Any other scaling would take images and texts out of the space that they share.
    image_scaling: Literal["raw"] = "raw"
    text_scaling: Literal["unit"] = "unit"
    adapt: bool = False  # Score the test pictures together, without their labels.
    added_later: ClassVar[tuple[str, ...]] = ("adapt",)


@dataclass(frozen=True)
class AdaptiveScorer:
    """A scorer that learns from the test pictures, and so must be given all of them at once."""

    texts: Tensor  # a unit vector for each class

    def __call__(self, images: Tensor) -> Tensor:
        """Return the adapted scores, images × classes."""
        images = normalize(images)
        scores = images.new_empty(len(images), len(self.texts))
        for group in split_into_groups(len(images), len(self.texts)):
            scores[group] = adapt_scores(images[group], images[group] @ self.texts.T)
        return scores


def fit(task: Task, settings: ClipSettings) -> Scorer:
    """Return a scorer that compares each image with every class's text. Nothing is trained."""
    image_dimensions = task.images.shape[1]
    text_dimensions = task.texts.shape[1]
    # There are no image dimensions when the model is saved without any features.
    if image_dimensions and image_dimensions != text_dimensions:
        raise Error(
            f"The images have {image_dimensions} dimensions and the texts {text_dimensions}. "
            "Give `bench features` the same model as --backbone."
        )
    if settings.adapt:
        return AdaptiveScorer(task.texts)
    return nn.Sequential(UnitLength(), fixed_linear(task.texts))


CLIP = Model(fit, ClipSettings, search=lambda _: {}, paper={}, trains=False, title="Cosine")
