"""A class as a list gives it, and the names in what lists write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes.model import KINDS, WNID, Ancestor

SYNSET_NAME = re.compile(r"([^\s,;]+)\.n\.\d\d")  # as nltk and LVIS write one: bench.n.01
FILE_NAME = re.compile(
    r"\w\.(?i:jpe?g|png|gif|bmp|tiff?|webp|avi|mp4|wav|txt|csv|json|xml|ya?ml|py|npy|pt|zip)\b"
)

_WNID_IN_LABEL = re.compile(r"(?i)(?<![a-z\d])n\d{8}(?!\d)")
_NUMBERED = re.compile(r"^(\d{1,6}(?=\.)|0\d{1,5})[._-](?=[^\W\d_])")  # 001.Ani; no 3-toed sloth
_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
_CAMEL_CASE = re.compile(r"(?!(?:Mc|De|Di|Du|La|Le)[A-Z])(?:[A-Z][a-z]+){2,}")
_RANK = r"[\s_;,>|/]++(?:[a-z]__)?"  # between two ranks
_LINEAGE = re.compile(
    r"(?:(?P<number>\d{1,6})_)?(?:k__)?"
    r"(?P<ranks>(?:Animalia|Plantae|Fungi|Chromista|Protozoa|Bacteria|Archaea)"
    rf"(?:{_RANK}[A-Z][a-z]+){{3,12}}){_RANK}(?P<epithet>[a-z-]+)"
    rf"(?:{_RANK}(?:with common name )?\(?(?P<common>[^()]+?)\)?)?"
)
KINGDOMS = {"animalia": "animal", "plantae": "plant", "fungi": "fungus"}
# Where a photograph was taken, as the last part of a scene's path: /c/church/indoor
_VIEWS = ("indoor", "outdoor", "interior", "exterior")


@dataclass(frozen=True)
class ListedClass:
    wnid: str  # its id, which is also the name of its folder of images
    place: str = ""  # the file and line, for messages
    names: tuple[str, ...] = ()
    gloss: str = ""
    split: str = ""
    ancestors: tuple[Ancestor, ...] = ()
    synset: str = ""  # a wnid or a synset's name, if the list gives one
    number: int | None = None  # its label, if the list numbers its classes
    hint: str = ""  # a few words that tell which meaning of its name is meant
    bracketed: str = ""  # the hint, if it stood in brackets after the name
    taxa: tuple[str, ...] = ()
    is_id_a_name: bool = False
    is_as_meant: bool = False  # Its names are from our own column, and may be anything.


def are_labels(numbers: Sequence[int]) -> bool:
    """Whether they count the classes from 0 or 1, with few gaps, and are no counts or settings."""
    return min(numbers) <= 1 and len(set(numbers)) == len(numbers) > max(numbers) / 2


def is_mostly_repeats(names: Sequence[str]) -> bool:
    return len(names) - len(set(names)) >= max(3, len(names) / 3)


def plain_name(written: str) -> str:
    """`grizzly+bear`, `apple_pie` and `AnnualCrop` as a person would write them."""
    if _CAMEL_CASE.fullmatch(written):
        written = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()
    return " ".join(re.sub(r"_|(?<=\w)\+(?=\w)", " ", written).split())


def from_label(label: str, place: str, number: int | None = None) -> ListedClass:
    """A class that a list gives by one string, in any of the ways that datasets write them."""
    if re.match("/[a-z]/", label):  # Places365 and SUN file a class under its first letter.
        parts = label[3:].strip("/").split("/")
        name, *narrower = map(plain_name, parts)
        names = [" ".join([*reversed(narrower), name])]
        names += [name] if any(word in _VIEWS for word in narrower) else []
        return ListedClass("-".join(parts), place, tuple(names), number=number)
    if lineage := _LINEAGE.fullmatch(label):
        return _from_lineage(label, place, number, lineage)
    if synset := SYNSET_NAME.fullmatch(label):
        return ListedClass(label, place, (plain_name(synset[1]),), synset=label, number=number)
    if wnid := _WNID_IN_LABEL.search(label):
        rest = _NUMBERED.sub("", _WNID_IN_LABEL.sub("", label).replace("()", "").strip(" ,;:._-"))
        return ListedClass(label, place, names_in(rest)[0], synset=wnid[0].lower(), number=number)
    text = label
    if numbered := _NUMBERED.match(label):
        text = label[numbered.end() :]
        number = int(numbered[1]) if number is None else number
    names_given, hint = names_in(text)
    entry = ListedClass(label, place, names_given, number=number, is_id_a_name=True)
    return replace(entry, hint=hint, bracketed=hint)


def is_lineage(label: str) -> bool:
    return bool(_LINEAGE.fullmatch(label))


def _from_lineage(label: str, place: str, number: int | None, found: re.Match[str]) -> ListedClass:
    """`Animalia Chordata Aves Passeriformes Corvidae Pica hudsonia`, and any common name."""
    kingdom, *taxa = re.findall("[A-Z][a-z]+", found["ranks"])
    taxa = list(dict.fromkeys(taxa))  # The species may be written with its genus again.
    names = (f"{taxa[-1]} {found['epithet']}", *names_in(found["common"] or "")[0])
    lineage = [*reversed(taxa), kingdom, KINGDOMS.get(kingdom.lower(), "organism")]
    return ListedClass(
        label,
        place,
        names,
        ancestors=tuple(ancestor_of(text, depth) for depth, text in enumerate(lineage, start=1)),
        number=int(found["number"]) if number is None and found["number"] else number,
        taxa=tuple(lineage[:2]),
        is_id_a_name=True,
    )


def ancestor_of(text: str, depth: int) -> Ancestor:
    first, _, name = text.partition(" ")
    if name and WNID.fullmatch(first):
        return Ancestor(first.lower(), (name,), depth)
    return Ancestor(KINDS.get(text.lower(), ""), (text,), depth)


def names_in(text: str) -> tuple[tuple[str, ...], str]:
    """The synonyms in a cell, and what stands in brackets after them: `kite (bird of prey)`."""
    names, hints = [], []
    for item in items(text):
        qualified = _QUALIFIED.fullmatch(item := plain_name(item))
        names.append(qualified[1] if qualified else item)
        hints += [qualified[2]] if qualified else []
    return tuple(dict.fromkeys(filter(None, names))), ", ".join(dict.fromkeys(hints))


def items(cell: str) -> tuple[str, ...]:
    parts = re.split(r"[,;|\n](?![^()]{0,100}\))| / ", cell)
    return tuple(" ".join(item.split()) for item in parts if item.strip())
