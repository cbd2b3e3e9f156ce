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
    """The user's own words about a class whose meaning has to be inferred.

    Inference adds names, a gloss and ancestors to an `ImageClass`. This stays in its field `given`,
    so that what the user said can still be told from what was added.

    It is not what a class file is read into. That is `ParsedClass`, which also has an id, a split
    and a line number, exists for every class, and is dropped once the classes are loaded.
    """

    names: tuple[str, ...]
    gloss: str = ""
    hint: str = ""  # a few words that make one meaning likelier, such as a `supercategory`
    bracketed: str = ""  # the "bird" of `kite (bird)`, which rules other meanings out
    kind: str = ""  # the value of `--kind`, which also rules other meanings out
    taxa: tuple[str, ...] = ()  # the Latin names of its genus or family


class InferredBy(StrEnum):
    """The evidence from which a class's gloss and ancestors were inferred."""

    ARTICLE = "article"  # the article that was chosen for the class
    WORDNET = "wordnet"  # one of the meanings that WordNet has for its name
    KIND = "kind"  # only `--kind`
    LIST = "list"  # only what the list's other classes are


class Hypothesis(NamedTuple):
    """A synset that a class's name may mean. The matcher tries it even if it is doubtful."""

    wnid: str
    chance: float  # the probability that it is right
    is_own: bool  # True if the synset is the class itself, False if it is only a broader kind
    words: str  # a description to show, as "name: gloss" or "a kind of warbler"


@dataclass(frozen=True, slots=True)
class ImageClass:
    """One class of a dataset.

    Its names, gloss and ancestors come from its list or from WordNet, or were inferred and are
    sure. A doubtful meaning is kept only in `guesses`.
    """

    # The class's id: a wnid, or else any text that a class file gives, such as "apple_pie".
    wnid: str
    # Its synonyms, with the main name first.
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
    # The probability of the meaning that was guessed from a bare name, or 1 if none was guessed.
    certainty: float = 1.0
    # The wnid of what it is, if the list gave that or it was inferred and is sure. Otherwise "".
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
    # The meanings that its name may have, the likeliest first.
    guesses: tuple[Hypothesis, ...] = ()
    # What its list calls it, or what we call an ImageNet class. It is "" if that is `names[0]`.
    written_name: str = ""

    @property
    def name(self) -> str:
        """Return the one name by which the class goes in prompts, results and the review."""
        return self.written_name or self.names[0]

    @property
    def is_in_doubt(self) -> bool:
        """Say whether WordNet has the name, but nothing has settled which meaning is meant."""
        return bool(self.guesses) and self.guesses[0].is_own and not self.meaning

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
