"""A class as a list gives it, and the names in what lists write."""

import re
from dataclasses import dataclass

from imagenet_wiki.classes.model import Ancestor

SYNSET_NAME = re.compile(r"([^\s,;]+)\.n\.\d\d")  # as nltk and LVIS write one: bench.n.01

_NUMBERED = re.compile(r"(\d{1,6}(?=\.)|0\d{1,5})[._-](?=[^\W\d_])")  # 001.Ani, not 3-toed sloth
_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
_CAMEL_CASE = re.compile(r"(?:[A-Z][a-z]{2,}){2,}")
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
    taxa: tuple[str, ...] = ()
    is_id_a_name: bool = False


def plain_name(written: str) -> str:
    """`grizzly+bear`, `apple_pie` and `AnnualCrop` as a person would write them."""
    if _CAMEL_CASE.fullmatch(written):
        written = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written).lower()
    return " ".join(re.sub(r"_|(?<=\w)\+(?=\w)", " ", written).split())


def from_label(label: str, place: str, number: int | None = None) -> ListedClass:
    """A class that a list gives by one string, in any of the ways that datasets write them."""
    if label.startswith("/"):  # Places365 and SUN file a class under its first letter.
        parts = [part for part in label.split("/") if part]
        parts = parts[1:] if len(parts) > 1 and len(parts[0]) == 1 else parts or [label]
        name, *narrower = map(plain_name, parts)
        names = [" ".join([*reversed(narrower), name])]
        names += [name] if any(word in _VIEWS for word in narrower) else []
        return ListedClass("-".join(parts), place, tuple(names), number=number)
    if synset := SYNSET_NAME.fullmatch(label):
        return ListedClass(label, place, (plain_name(synset[1]),), synset=label, number=number)
    if wnid := re.fullmatch(r"(?i)(n\d{8})(?:[ ,;:_-]+(.*))?", label):
        names_given = names_in(wnid[2] or "")[0]
        return ListedClass(label, place, names_given, synset=wnid[1].lower(), number=number)
    text = label
    if numbered := _NUMBERED.match(label):
        text = label[numbered.end() :]
        number = int(numbered[1]) if number is None else number
    names_given, hint = names_in(text)
    return ListedClass(label, place, names_given, number=number, hint=hint, is_id_a_name=True)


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
