"""`ParsedClass`, which every form of class file is read into, and parsing one class's string.

Datasets write a class in many ways, such as `001.Black_footed_Albatross`, `/a/arena/hockey`,
`otter_n02444819` and `kite (bird)`. A wnid, such as n02444819, is the id of a noun in WordNet.
A class's label is the number that its dataset gives it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from imagenet_wiki.classes.model import WNID, WNID_BY_KIND, Ancestor

# nltk and LVIS name a meaning in WordNet as bench.n.01. This captures the "bench".
SYNSET_NAME = re.compile(r"([^\s,;]+)\.n\.\d\d")
FILE_NAME = re.compile(
    r"\w\.(?i:jpe?g|png|gif|bmp|tiff?|webp|avi|mp4|wav|txt|csv|json|xml|ya?ml|py|npy|pt|zip)\b"
)

_WNID_WITHIN_TEXT = re.compile(r"(?i)(?<![a-z\d])n\d{8}(?!\d)")
# This captures the number in 1.Ani or 001_Ani. It needs a full stop after it or a zero before it,
# which leaves "3-toed sloth" whole, and a letter must follow.
_NUMBER_PREFIX = re.compile(r"^(\d{1,6}(?=\.)|0\d{1,5})[._-](?=[^\W\d_])")
_NAME_WITH_BRACKETS = re.compile(r"(.+?) ?\(([^()]+)\)")
# This matches AnnualCrop, but not a surname such as McIntosh.
_CAMEL_CASE = re.compile(r"(?!(?:Mc|De|Di|Du|La|Le)[A-Z])(?:[A-Z][a-z]+){2,}")
_UNDERSCORE_OR_PLUS_AS_SPACE = re.compile(r"_|(?<=\w)\+(?=\w)")
# A comma, semicolon, bar or line break separates items unless it is in brackets. So does " / ".
_ITEM_SEPARATOR = re.compile(r"[,;|\n](?![^()]{0,100}\))| / ")

# Places365 and SUN write a scene as a path under its first letter, such as /c/church/indoor.
_LETTER_FOLDER = re.compile("/[a-z]/")
# These parts of such a path say only where the photograph was taken.
_VIEWPOINTS = ("indoor", "outdoor", "interior", "exterior")

# A lineage names a species by all its ranks: Animalia Chordata Aves Passeriformes Corvidae Pica
# pica. A rank may have a prefix such as p__, for phylum.
_RANK_SEPARATOR = r"[\s_;,>|/]++(?:[a-z]__)?"
_LINEAGE = re.compile(
    r"(?:(?P<number>\d{1,6})_)?(?:k__)?"  # perhaps a label
    r"(?P<ranks>(?:Animalia|Plantae|Fungi|Chromista|Protozoa|Bacteria|Archaea)"  # the kingdom
    rf"(?:{_RANK_SEPARATOR}[A-Z][a-z]+){{3,12}})"  # the ranks down to the genus
    rf"{_RANK_SEPARATOR}(?P<epithet>[a-z-]+)"  # the second word of the species' name
    rf"(?:{_RANK_SEPARATOR}(?:with common name )?\(?(?P<common>[^()]+?)\)?)?"  # perhaps a name
)
_KIND_BY_KINGDOM = {"animalia": "animal", "plantae": "plant", "fungi": "fungus"}

# A real list of classes may have a few names twice, as ImageNet has two cranes. It takes both
# this many repeats and this share of the names to show that the rows are pictures.
_MIN_REPEATS_OF_PICTURES = 3
_MIN_REPEATED_SHARE_OF_PICTURES = 1 / 3


@dataclass(frozen=True)
class ParsedClass:
    """One class as it was read from a file or folder, before WordNet or inference adds anything.

    It lasts only until `load_classes` has made an `ImageClass` of it, and is never stored. What an
    `ImageClass` keeps of the user's own words is another, smaller type, `ListEntry`.
    """

    wnid: str  # its id, which may be any text, and is also the name of its folder of images
    place: str = ""  # the file and line, for messages
    names: tuple[str, ...] = ()
    gloss: str = ""  # a short definition
    split: str = ""
    ancestors: tuple[Ancestor, ...] = ()  # broader kinds, nearest first
    synset: str = ""  # a wnid or a name such as bench.n.01, if the file gives one
    number: int | None = None  # its label, if the file numbers its classes
    hint: str = ""  # a few words that tell which meaning of its name is meant
    bracketed: str = ""  # the hint again, if it stood in brackets after the name
    taxa: tuple[str, ...] = ()  # the Latin names of its genus and family
    is_id_a_name: bool = False  # whether the file gives no id, so that the name serves as one
    has_verbatim_names: bool = False  # whether they are from a `names` column, and go unchecked


def parse_class_string(text: str, place: str, number: int | None = None) -> ParsedClass:
    """Parse a class that a file gives as one string, in any of the ways that datasets write them.

    `place` is the file and line, for messages. `number` is the class's label, if the file gives one
    beside the string. It outranks a number within the string.
    """
    if _LETTER_FOLDER.match(text):
        return _parse_scene_path(text, place, number)
    if lineage := _LINEAGE.fullmatch(text):
        return _parse_lineage(lineage, place, number)
    if synset_name := SYNSET_NAME.fullmatch(text):
        name = _readable_name(synset_name[1])
        return ParsedClass(text, place, (name,), synset=text, number=number)
    if wnid := _WNID_WITHIN_TEXT.search(text):
        beside_wnid = _WNID_WITHIN_TEXT.sub("", text).replace("()", "").strip(" ,;:._-")
        names, _ = parse_names(_NUMBER_PREFIX.sub("", beside_wnid))
        return ParsedClass(text, place, names, synset=wnid[0].lower(), number=number)
    return _parse_plain_name(text, place, number)


def _parse_plain_name(text: str, place: str, number: int | None) -> ParsedClass:
    """Parse a string that has names and perhaps a number, such as `001.Black_footed_Albatross`."""
    prefix = _NUMBER_PREFIX.match(text)
    if prefix and number is None:
        number = int(prefix[1])
    names, bracketed = parse_names(_NUMBER_PREFIX.sub("", text))
    return ParsedClass(
        text, place, names, number=number, hint=bracketed, bracketed=bracketed, is_id_a_name=True
    )


def _parse_scene_path(path: str, place: str, number: int | None) -> ParsedClass:
    """Parse a path such as `/a/arena/hockey`: the id is arena-hockey, and the name hockey arena.

    `/c/church/indoor` gets both the names "indoor church" and "church".
    """
    parts = path[len("/a/") :].strip("/").split("/")
    scene, *modifiers = map(_readable_name, parts)
    names = [" ".join([*reversed(modifiers), scene])]
    if any(modifier in _VIEWPOINTS for modifier in modifiers):
        names.append(scene)
    return ParsedClass("-".join(parts), place, tuple(names), number=number)


def _parse_lineage(lineage: re.Match[str], place: str, number: int | None) -> ParsedClass:
    """Turn a match of `_LINEAGE` into a species, with the ranks above it as its ancestors."""
    kingdom, *lower_ranks = re.findall("[A-Z][a-z]+", lineage["ranks"])
    # The genus may come twice: as a rank, and again as the first word of the species' name.
    lower_ranks = list(dict.fromkeys(lower_ranks))
    genus = lower_ranks[-1]
    common_names, _ = parse_names(lineage["common"] or "")
    ancestor_names = [*reversed(lower_ranks), kingdom, kind_of_kingdom(kingdom)]
    if number is None and lineage["number"]:
        number = int(lineage["number"])
    return ParsedClass(
        wnid=lineage.string,
        place=place,
        names=(f"{genus} {lineage['epithet']}", *common_names),
        ancestors=parse_ancestors(ancestor_names),
        number=number,
        taxa=tuple(ancestor_names[:2]),
        is_id_a_name=True,
    )


def is_lineage(text: str) -> bool:
    """Say whether a string names a species by all its ranks, from the kingdom down."""
    return bool(_LINEAGE.fullmatch(text))


def kind_of_kingdom(kingdom: str) -> str:
    """Return the everyday word for a member of a kingdom: "animal" for Animalia."""
    return _KIND_BY_KINGDOM.get(kingdom.lower(), "organism")


def parse_ancestors(texts: Sequence[str]) -> tuple[Ancestor, ...]:
    """Parse a class's ancestors, nearest first. Each text is a name, or like "n02374451 horse"."""
    ancestors = []
    for depth, text in enumerate(texts, start=1):
        first_word, _, rest = text.partition(" ")
        if rest and WNID.fullmatch(first_word):
            ancestors.append(Ancestor(first_word.lower(), (rest,), depth))
        else:
            ancestors.append(Ancestor(WNID_BY_KIND.get(text.lower(), ""), (text,), depth))
    return tuple(ancestors)


def parse_names(text: str) -> tuple[tuple[str, ...], str]:
    """Return the synonyms in a cell, and the words that stand in brackets after them.

    `red_kite, kite (bird of prey)` gives `("red kite", "kite")` and `"bird of prey"`.
    """
    names = []
    bracketed = []
    for item in split_items(text):
        name = _readable_name(item)
        if match := _NAME_WITH_BRACKETS.fullmatch(name):
            names.append(match[1])
            bracketed.append(match[2])
        elif name:
            names.append(name)
    return tuple(dict.fromkeys(names)), ", ".join(dict.fromkeys(bracketed))


def split_items(cell: str) -> tuple[str, ...]:
    """Split a cell such as "hat, top hat" into its items, and tidy the spaces in each."""
    return tuple(" ".join(item.split()) for item in _ITEM_SEPARATOR.split(cell) if item.strip())


def _readable_name(name: str) -> str:
    """Put spaces between the words of `grizzly+bear`, `apple_pie` or `AnnualCrop`."""
    if _CAMEL_CASE.fullmatch(name):
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return " ".join(_UNDERSCORE_OR_PLUS_AS_SPACE.sub(" ", name).split())


def look_like_labels(numbers: Sequence[int]) -> bool:
    """Say whether these numbers are classes' labels, and not such as counts of pictures.

    Labels start at 0 or 1, all differ, and fill more than half of their range.
    """
    are_distinct = len(set(numbers)) == len(numbers)
    return min(numbers) <= 1 and are_distinct and len(numbers) > max(numbers) / 2


def is_mostly_repeats(names: Sequence[str]) -> bool:
    """Say whether the names repeat so often that they must label pictures, not list classes."""
    repeats = len(names) - len(set(names))
    return repeats >= max(_MIN_REPEATS_OF_PICTURES, _MIN_REPEATED_SHARE_OF_PICTURES * len(names))
