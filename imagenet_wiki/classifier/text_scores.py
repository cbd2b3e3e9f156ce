"""What the classes' texts alone say of some pictures."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from imagenet_wiki.text.languages.english.captions import indefinite_article

# The lower a picture's lead, the less sure its answer is. So its logits are the model's own, times
# a sharpness that rises with the lead. These three were chosen on the first three datasets of
# benchmarks/classifying.py.
_MIN_SHARPNESS = 0.75
_SHARPNESS_PER_LEAD = 0.08
_LEAD_OF_MAX_SHARPNESS = 6.0


@dataclass(frozen=True)
class TextScores:
    """How well each class's text fits each picture."""

    cosines: Tensor  # pictures × classes
    # For each picture, by how many logits its best class beats the best everyday thing.
    leads: Tensor
    scales: Tensor  # pictures × 1: what turns a picture's cosines into logits

    @property
    def logits(self) -> Tensor:
        """Return pictures × classes. A row's softmax is the classes' probabilities."""
        return self.cosines * self.scales


@dataclass(frozen=True)
class TextVectors:
    """The unit vectors that a picture is compared with."""

    classes: Tensor
    everyday: Tensor  # of other things that a picture may well show, which mean "none of these"
    scale: float  # what the model itself multiplies a cosine by

    def score(self, images: Tensor) -> TextScores:
        """Compare the texts with pictures, which are given as unit vectors."""
        cosines = images @ self.classes.T
        leads = self.scale * (cosines.amax(1) - (images @ self.everyday.T).amax(1))
        sharpness = _MIN_SHARPNESS + _SHARPNESS_PER_LEAD * leads.clamp(0, _LEAD_OF_MAX_SHARPNESS)
        return TextScores(cosines, leads, self.scale * sharpness[:, None])


def everyday_prompts() -> list[list[str]]:
    """Return the one prompt of each everyday thing, such as a chart or a car."""
    things = Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines()
    return [[f"a photo of {indefinite_article(thing)} {thing}."] for thing in things]
