"""The result for one picture, as both `classify` and `bench predict` give it.

`classify` fills in every field. A saved benchmark model gives scores but no probabilities, so
`bench predict` leaves the fields that are marked "classify only" at their defaults.
"""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of a class's article that matches the picture."""

    text: str
    score: float  # its cosine with the picture
    source: str  # the article's title, with the section unless that is the lead
    url: str  # of the article's revision


@dataclass(frozen=True, slots=True)
class ClassScore:
    """How well one class fits the picture."""

    wnid: str  # the class's id
    name: str
    score: float  # the model's own score, such as a cosine: not a probability
    titles: list[str]  # of the class's articles
    urls: list[str]
    probability: float | None = None  # classify only
    sentences: list[Sentence] = field(default_factory=list)  # classify only, with `explain`


@dataclass(frozen=True, slots=True)
class Prediction:
    """The best classes for one picture, or the reason why it has none."""

    image: Path  # such as `features.npz#0` for the first row of a features file, or `picture#0`
    classes: list[ClassScore] = field(default_factory=list)  # the best first
    error: str | None = None  # why the picture could not be read
    none_of_these: float = 0.0  # classify only: the probability that it shows no listed class
    truth: str | None = None  # classify only: the class that its folder is named after
    is_right: bool | None = None  # classify only: whether `answer` is the class `truth`
    # classify only: the id of the best class, or None if "none of these" is likelier than that
    answer: str | None = None
