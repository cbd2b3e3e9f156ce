"""What we know of a class."""

import re
from dataclasses import dataclass

SPLITS = ("train", "validation", "test", "extra")
WNID = re.compile(r"n\d{8}", re.IGNORECASE)

_GROUPS = {"animal": {"n00015388"}, "plant": {"n00017222", "n13134947", "n07707451"}}


@dataclass(frozen=True, slots=True)
class Ancestor:
    wnid: str  # empty where a class file gives only a name
    names: tuple[str, ...]
    depth: int  # 1 for a direct hypernym


@dataclass(frozen=True, slots=True)
class ImageClass:
    wnid: str  # or the id that a class file gives
    names: tuple[str, ...]
    gloss: str
    split: str
    label: int | None = None
    ancestors: tuple[Ancestor, ...] = ()  # nearest first
    # For each name: which of its meanings this is (1 is the most usual), and how many it has.
    senses: tuple[tuple[int, int], ...] = ()
    taxa: tuple[str, ...] = ()  # the genus or family that WordNet makes it a member of

    @property
    def group(self) -> str:
        lineage = {self.wnid, *(ancestor.wnid for ancestor in self.ancestors)}
        return next((group for group, roots in _GROUPS.items() if roots & lineage), "other")
