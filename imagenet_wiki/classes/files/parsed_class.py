"""`ParsedClass`, which every form of class file is read into, and parsing one class's string.

Datasets write a class in many ways, such as `001.Black_footed_Albatross`, `/a/arena/hockey`,
`otter_n02444819` and `kite (bird)`. A wnid, such as n02444819, is the id of a noun in WordNet.
A class's label is the number that its dataset gives it. Its whole name is all that the list calls
it, less any numbering and with underscores as spaces.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes.model import WNID, WNID_BY_KIND, Ancestor
from imagenet_wiki.text.languages.english.grammar import singular_key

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
# This matches AnnualCrop and guineaFowl, but not iPod or a surname such as McIntosh.
_CAMEL_CASE = re.compile(r"(?!(?:Mc|De|Di|Du|La|Le)[A-Z])[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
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
# Pictures often go by a hash or a UUID, and classes seldom do.
_HASH = re.compile(r"[0-9a-f]{8}[0-9a-f-]{4,}", re.IGNORECASE)

# Up to this share of a list's entries may be odd. With more, the file is likely no list of classes.
_MAX_ODD_SHARE = 0.1


@dataclass(frozen=True)
class ParsedClass:
    """One class as it was read from a file or folder, before WordNet or inference adds anything.

    It lasts only until `load_classes` has made an `ImageClass` of it, and is never stored. What an
    `ImageClass` keeps of the user's own words is another, smaller type, `ListEntry`.
    """

    wnid: str  # its id, which may be any text, and is also the name of its folder of images
    place: str = ""  # the file and line, for messages
    names: tuple[str, ...] = ()  # what stands between its commas, without any closing brackets
    text: str = ""  # the string that names it, exactly as the file has it
    whole_name: str = ""  # empty if that is the first of `names`
    parts: tuple[str, ...] = ()  # pieces of its name that may mean something else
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

    @property
    def name(self) -> str:
        """Return its whole name, or "" if the file gives only a synset."""
        return self.whole_name or next(iter(self.names), "")


def parse_class_string(text: str, place: str, number: int | None = None) -> ParsedClass:
    """Parse a class that a file gives as one string, in any of the ways that datasets write them.

    `place` is the file and line, for messages. `number` is the class's label, if the file gives one
    beside the string. It outranks a number within the string.
    """
    return replace(_parse_any_form(text, place, number), text=text)


def _parse_any_form(text: str, place: str, number: int | None) -> ParsedClass:
    if _LETTER_FOLDER.match(text):
        return _parse_scene_path(text, place, number)
    if lineage := _LINEAGE.fullmatch(text):
        return _parse_lineage(lineage, place, number)
    if synset_name := SYNSET_NAME.fullmatch(text):
        name = readable_name(synset_name[1])
        return ParsedClass(text, place, (name,), synset=text, number=number)
    if wnid := _WNID_WITHIN_TEXT.search(text):
        beside_wnid = _WNID_WITHIN_TEXT.sub("", text).replace("()", "").strip(" ,;:._-")
        named = _parse_plain_name(beside_wnid, place, number)
        return replace(named, wnid=text, synset=wnid[0].lower(), number=number, is_id_a_name=False)
    return _parse_plain_name(text, place, number)


def _parse_plain_name(text: str, place: str, number: int | None) -> ParsedClass:
    """Parse a string that has names and perhaps a number, such as `001.Black_footed_Albatross`."""
    prefix = _NUMBER_PREFIX.match(text)
    if prefix and number is None:
        number = int(prefix[1])
    unnumbered = _NUMBER_PREFIX.sub("", text)
    names, bracketed = parse_names(unnumbered)
    return ParsedClass(
        wnid=text,
        place=place,
        names=names,
        whole_name=readable_name(unnumbered),
        number=number,
        hint=bracketed,
        bracketed=bracketed,
        is_id_a_name=True,
    )


def _parse_scene_path(path: str, place: str, number: int | None) -> ParsedClass:
    """Parse a path such as `/a/arena/hockey`: the id is arena-hockey, and the name hockey arena.

    `/c/church/indoor` gets both the names "indoor church" and "church".
    """
    parts = path[len("/a/") :].strip("/").split("/")
    scene, *modifiers = map(readable_name, parts)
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
        name = readable_name(item)
        if match := _NAME_WITH_BRACKETS.fullmatch(name):
            names.append(match[1])
            bracketed.append(match[2])
        elif name:
            names.append(name)
    return tuple(dict.fromkeys(names)), ", ".join(dict.fromkeys(bracketed))


def split_items(cell: str) -> tuple[str, ...]:
    """Split a cell such as "hat, top hat" into its items, and tidy the spaces in each."""
    return tuple(" ".join(item.split()) for item in _ITEM_SEPARATOR.split(cell) if item.strip())


def readable_name(name: str) -> str:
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


def are_names_of_pictures(names: Sequence[str], first_row: Iterable[str]) -> bool:
    """Say whether the names repeat because the table has a row for each picture.

    `first_row` has the cells of the table's first row, which may show a file's name or a hash.
    """
    repeats = len(names) - len(set(names))
    if not repeats:
        return False
    cells = list(first_row)
    if any(map(FILE_NAME.search, cells)):
        return True
    if repeats < _MIN_REPEATED_SHARE_OF_PICTURES * len(names):
        return False
    return repeats >= _MIN_REPEATS_OF_PICTURES or any(map(_HASH.fullmatch, cells))


def need_their_numbers(names: Sequence[str]) -> bool:
    """Say whether only their numbers told these names apart, as with `1 star` and `2 stars`."""
    keys = [singular_key(name) for name in names]
    return not are_few(len(keys) - len(set(keys)), len(keys))


def are_few(odd_count: int, total: int) -> bool:
    """Say whether so few of a list's entries are odd that the list is read in spite of them."""
    return odd_count <= _MAX_ODD_SHARE * total
