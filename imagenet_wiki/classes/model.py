"""`ImageClass`, which holds what is known of one class of a dataset, and the types of its fields.

A synset is one meaning in WordNet, with the names that share it and a gloss, its short definition.
A wnid, such as n01440764, is the id of a synset of nouns, and ImageNet's id for that class.
"The list" is the set or file of classes that the user gave to `--classes`.

Lock files store the fields of `ImageClass` by name, and those of the other types by position.
Rename and reorder none of them.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

WNID = re.compile(r"n\d{8}", re.IGNORECASE)

SPLITS = ("train", "validation", "test", "extra")
# Papers and datasets have other names for the same splits.
_SPLIT_BY_OTHER_NAME = {
    "training": "train",
    "seen": "train",
    "val": "validation",
    "valid": "validation",
    "dev": "validation",
    "testing": "test",
    "unseen": "test",
    "mp500": "test",
}

# A class file may give an ancestor by one of these words alone, without its wnid.
WNID_BY_KIND = {
    "animal": "n00015388",
    "plant": "n00017222",
    "fruit": "n13134947",
    "vegetable": "n07707451",
    "artifact": "n00021939",
    "person": "n00007846",
}

# A class is in a group if it is, or descends from, one of that group's synsets.
_ROOTS_BY_GROUP = {
    "animal": {WNID_BY_KIND["animal"]},
    "plant": {WNID_BY_KIND["plant"], WNID_BY_KIND["fruit"], WNID_BY_KIND["vegetable"]},
}


@dataclass(frozen=True, slots=True)
class Ancestor:
    """A broader kind that a class belongs to, as fish is for tench."""

    wnid: str  # empty where a class file gives only a name
    names: tuple[str, ...]
    depth: int  # 1 for a parent, 2 for a grandparent, and so on


class Sense(NamedTuple):
    """Where a class stands among WordNet's meanings of one of its names."""

    rank: int  # 1 if the class is the name's most usual meaning
    others: tuple[str, ...]  # the most usual other meanings, each as "names: gloss"


class ListEntry(NamedTuple):
    """The user's own words about a bare name, which is a class whose list does not say what it is.

    Its article later gives such a class a gloss and ancestors. This stays in its field `given`, so
    that what the user said can still be told from what was added.

    It is not what a class file is read into. That is `ParsedClass`, which also has an id, a split
    and a line number, exists for every class, and is dropped once the classes are loaded.
    """

    names: tuple[str, ...]
    gloss: str = ""
    hint: str = ""  # a few words that make one meaning likelier, such as a `supercategory`
    bracketed: str = ""  # the "bird" of `kite (bird)`; empty unless the brackets name its kind
    kind: str = ""  # the value of `--kind`
    taxa: tuple[str, ...] = ()  # the Latin names of its genus or family


class InferredBy(StrEnum):
    """The evidence from which a class's gloss and ancestors were inferred."""

    ARTICLE = "article"  # the article that was chosen for the class
    KIND = "kind"  # only `--kind`, or a kind in brackets
    # Only lock files of format 1 have these two.
    WORDNET = "wordnet"
    LIST = "list"


@dataclass(frozen=True, slots=True)
class ImageClass:
    """One class of a dataset.

    Its names, gloss and ancestors come from its list, from the synset that the list gives, or from
    its sure article. A guess at what a name means is another value: see meaning/senses.py.
    """

    # The class's id: a wnid, or else any text that a class file gives, such as "apple_pie".
    wnid: str
    # What surely names it, without any brackets or author. The main one is first.
    names: tuple[str, ...]
    # Its short definition, which may be empty.
    gloss: str
    # One of SPLITS.
    split: str
    # Its label in ILSVRC 2012, from 0 to 999, or None if it is not one of those classes.
    label: int | None = None
    # The broader kinds that it belongs to, nearest first.
    ancestors: tuple[Ancestor, ...] = ()
    # A sense for each of `names`, in the same order. It is empty unless WordNet has the class.
    senses: tuple[Sense, ...] = ()
    # The Latin names of the genus or family that it is a member of.
    taxa: tuple[str, ...] = ()
    # The wnid that the list gives for it, or "". Unlike `meaning`, this is never inferred.
    synset: str = ""
    # Nothing sets or reads this. A lock file of format 1 has it, and is written back the same.
    certainty: float = 1.0
    # The wnid of what it is, if the list gave that or its article bears it out. Otherwise "".
    meaning: str = ""
    # Its label in its own list.
    position: int = 0
    # False if its main name is just WordNet's first, as where a list has wnids alone.
    is_named_by_list: bool = True
    # The code of the language of its names, or "und" if that is not known.
    language: str = "en"
    # The user's own words, if its meaning had to be inferred. None if the list says what it is.
    given: ListEntry | None = None
    # A value of `InferredBy` if anything here goes beyond `given`. Otherwise "".
    inferred_by: str = ""
    # As with `certainty`, only a lock file of format 1 has this.
    guesses: tuple[tuple[str, float, bool, str], ...] = ()
    # What its list calls it, or what we call an ImageNet class. It is "" if that is `names[0]`.
    written_name: str = ""
    # Pieces of its name that are worth looking up, but are not known to name it, such as "Cheese"
    # in "Cheese, blue".
    parts: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Return the one name by which the class goes in prompts, results and the review."""
        return self.written_name or self.names[0]

    @property
    def is_in_doubt(self) -> bool:
        """Say whether neither the list nor an article has said what the name means."""
        is_described = self.gloss or self.inferred_by == InferredBy.ARTICLE
        return bool(self.given) and self.language == "en" and not is_described

    @property
    def group(self) -> str:
        """Return "animal", "plant" or "other", going by the class and its ancestors."""
        lineage = {self.wnid, self.synset, *(ancestor.wnid for ancestor in self.ancestors)}
        for group, roots in _ROOTS_BY_GROUP.items():
            if roots & lineage:
                return group
        return "other"


def standard_split_name(name: str) -> str:
    """Translate a split's name to one of SPLITS: "Val" gives "validation".

    A name that is not known comes back in lower case, for the caller to refuse.
    """
    return _SPLIT_BY_OTHER_NAME.get(name.lower(), name.lower())
