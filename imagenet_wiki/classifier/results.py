"""What `classify` says of each picture."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    score: float  # its cosine with the picture
    source: str  # the article, and the section if it is not the lead
    url: str  # of the revision


@dataclass(frozen=True, slots=True)
class Likely:
    wnid: str
    name: str
    score: float  # the cosine of the picture with the class's prompts
    titles: list[str]
    urls: list[str]
    probability: float
    sentences: list[Sentence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Classified:
    image: Path  # `features.npz#0` for a row of a features file
    classes: list[Likely] = field(default_factory=list)  # the likeliest first
    error: str | None = None  # why the picture could not be read
    none_of_these: float = 0.0  # the probability that it shows no class of the list
    truth: str | None = None  # the name of the class that its folder is named after
    is_right: bool | None = None  # whether that is its first class

    @property
    def is_none(self) -> bool:
        return self.none_of_these > 0.5
