"""Names, reduced to what two spellings of them share, in any language."""

import re
import unicodedata
from collections.abc import Container

import regex

_WORD = re.compile(r"[^\W\d_]{2,}")
# In other scripts a mark makes another letter: バス is not パス, and Hindi's vowels are marks.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_NOT_IN_KEY = regex.compile(r"[^\p{L}\p{M}\p{N}]\p{M}*")
_ASCII_NOT_IN_KEY = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_QUALIFIER = re.compile(r"(.+) \(([^()]*)\)")
_BRACKETS = re.compile(r" ?(\([^()]*\)|\[[^\[\]]*\])")
_BINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,}(?: [a-z]{3,})?")
# A genus and an epithet, or a family, by their endings. Some places end as a genus does.
_LATIN_ENDINGS = re.compile(
    r"(?!California|Virginia|Carolina|Florida|Alaska|Arizona|Texas|Canada|China|Cape |\w+ese )"
    r"[A-Z][a-z]+(?:[aeo]|[aeiouyp]s|um|on|[aeiy]x|er) (?:× )?"
    r"[a-z]+(?:[aio]|ae|[eiou]s|um|[ae]ns|or|[aei]x|[a-z]{2}[^w ](?:are|ale|ense))(?: [a-z]+)?"
    r"|[A-Z][a-z]+ [a-z]{4,}(?:ae|ii|ensis)"
    r"|[A-Z][a-z]+(?:idae|inae|aceae|oidea|formes)"
)


def name_key(name: str) -> str:
    """A name without its case, accents, punctuation and spacing."""
    if name.isascii():  # most names, several times as fast
        return name.encode().translate(None, _ASCII_NOT_IN_KEY).decode().lower()
    return _NOT_IN_KEY.sub("", _without_accents(name)).casefold()


def title_key(title: str) -> str:
    """The key of the name in a title: `Crane (bird)` has that of `crane`."""
    return name_key(split_qualifier(title)[0])


def as_typed(text: str) -> str:
    """For finding the class or heading that a person typed, where a space may tell two apart."""
    return " ".join(text.replace("_", " ").casefold().split())


def words(text: str) -> list[str]:
    """In lower case and without accents."""
    return _WORD.findall((text if text.isascii() else _without_accents(text)).lower())


def split_qualifier(title: str) -> tuple[str, str]:
    """`Crane (bird)` is `Crane` and `bird`."""
    found = _QUALIFIER.fullmatch(title) if title.endswith(")") else None
    return (found[1], found[2]) if found else (title, "")


def without_brackets(text: str) -> str:
    return _BRACKETS.sub("", _BRACKETS.sub("", text)).strip()


def is_latin(name: str, genera: Container[str] = (), english: Container[str] | None = None) -> bool:
    """Whether it is a scientific name. `Tinca tinca` is one, and `Arctic fox` is not.

    The endings decide, unless the caller knows the genus, or the `english` words that an English
    name of this thing would end in.
    """
    if _BINOMIAL.fullmatch(name):
        if name.split()[0] in genera:
            return True
        if english is not None:
            return name.split()[-1] not in english
    return bool(_LATIN_ENDINGS.fullmatch(name))


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
