"""What we know of a class."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

SPLITS = ("train", "validation", "test", "extra")
_OTHER_SPLIT_NAMES = {
    "val": "validation", "valid": "validation", "dev": "validation", "training": "train",
    "seen": "train", "mp500": "test", "testing": "test", "unseen": "test",
}  # fmt: skip
WNID = re.compile(r"n\d{8}", re.IGNORECASE)

# The synsets that a word in a class file's `ancestors` stands for.
KINDS = {
    "animal": "n00015388", "plant": "n00017222", "fruit": "n13134947", "vegetable": "n07707451",
    "artifact": "n00021939", "person": "n00007846",
}  # fmt: skip

_GROUPS = {"animal": {"n00015388"}, "plant": {"n00017222", "n13134947", "n07707451"}}


@dataclass(frozen=True, slots=True)
class Ancestor:
    wnid: str  # empty where a class file gives only a name
    names: tuple[str, ...]
    depth: int  # 1 for a direct hypernym


class Sense(NamedTuple):
    """A class as one of the meanings of one of its names."""

    rank: int  # 1 for the most usual meaning
    others: tuple[str, ...]  # the names and gloss of the most usual other meanings


class ListEntry(NamedTuple):
    """All that the user said of a class whose meaning is left to us."""

    names: tuple[str, ...]
    gloss: str = ""
    hint: str = ""  # a few words that make one meaning likelier
    bracketed: str = ""  # the words in brackets after its name, which rule other meanings out
    kind: str = ""  # `--kind`, which does so too
    taxa: tuple[str, ...] = ()


class InferredBy(StrEnum):
    """What says that a class is what its gloss and ancestors say."""

    ARTICLE = "article"
    WORDNET = "wordnet"  # one of its name's meanings there
    KIND = "kind"  # only `--kind`
    LIST = "list"  # only what the list's other classes are


class Hypothesis(NamedTuple):
    """A meaning that a class may have. The matcher tries it, whether or not it is sure."""

    wnid: str
    chance: float
    is_own: bool  # or only a broader kind
    words: str  # for a person to read


@dataclass(frozen=True, slots=True)
class ImageClass:
    """Its names, gloss and ancestors are its list's, or are inferred and sure. Never a guess."""

    wnid: str  # or the id that a class file gives
    names: tuple[str, ...]
    gloss: str
    split: str
    label: int | None = None
    ancestors: tuple[Ancestor, ...] = ()  # nearest first
    senses: tuple[Sense, ...] = ()  # one for each name, if the class is from WordNet
    taxa: tuple[str, ...] = ()  # the genus or family that WordNet makes it a member of
    synset: str = ""  # its wnid in WordNet, if its list says so
    certainty: float = 1.0  # below 1 where its meaning was guessed from a bare name
    meaning: str = ""  # the wnid of that meaning if it is sure, or of the one that the list gave
    position: int = 0  # its label in its own list
    is_named_by_list: bool = True  # or only by WordNet, as where a list has wnids alone
    language: str = "en"  # the code of its names' language, or "und" if that is not known
    given: ListEntry | None = None  # None if its list says what it is
    inferred_by: str = ""  # an InferredBy, if anything here goes beyond `given`
    guesses: tuple[Hypothesis, ...] = ()  # the likeliest first

    @property
    def is_in_doubt(self) -> bool:
        """Whether WordNet has its name, and nothing has settled which meaning is meant."""
        return bool(self.guesses) and self.guesses[0].is_own and not self.meaning

    @property
    def group(self) -> str:
        lineage = {self.wnid, self.synset, *(ancestor.wnid for ancestor in self.ancestors)}
        return next((group for group, roots in _GROUPS.items() if roots & lineage), "other")


def split_named(name: str) -> str:
    """Ours, for the names that papers and datasets give the splits."""
    return _OTHER_SPLIT_NAMES.get(name.lower(), name.lower())
