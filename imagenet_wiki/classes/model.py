"""What we know of a class."""

import re
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class ImageClass:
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
    meaning: str = ""  # the wnid of that meaning, or of the one that the list gave
    position: int = 0  # its label in its own list

    @property
    def group(self) -> str:
        lineage = {self.wnid, self.synset, *(ancestor.wnid for ancestor in self.ancestors)}
        return next((group for group, roots in _GROUPS.items() if roots & lineage), "other")


def split_named(name: str) -> str:
    """Ours, for the names that papers and datasets give the splits."""
    return _OTHER_SPLIT_NAMES.get(name.lower(), name.lower())
