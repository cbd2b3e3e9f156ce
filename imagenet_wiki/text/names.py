"""Compare names and titles in any language, by keys that ignore how they are written."""

import re
import unicodedata
from collections.abc import Container

import regex

_WORD = re.compile(r"[^\W\d_]{2,}")
# Only Latin and Greek letters lose their combining marks. In other scripts a mark makes another
# letter: バス is not パス, and Hindi's vowels are marks.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_NOT_IN_KEY = regex.compile(r"[^\p{L}\p{M}\p{N}]\p{M}*")
_ASCII_NOT_IN_KEY = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_QUALIFIED_TITLE = re.compile(r"(.+) \(([^()]*)\)")
_INNERMOST_BRACKETS = re.compile(r" ?(\([^()]*\)|\[[^\[\]]*\])")
# A genus with a capital, then a species and perhaps a subspecies in lower case.
_BINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,}(?: [a-z]{3,})?")
_LATIN_ENDINGS = re.compile(
    # These places, and words such as "Japanese", end as a genus does.
    r"(?!California|Virginia|Carolina|Florida|Alaska|Arizona|Texas|Canada|China|Cape |\w+ese )"
    # A genus and a species that both end as Latin words do. × marks a hybrid.
    r"[A-Z][a-z]+(?:[aeo]|[aeiouyp]s|um|on|[aeiy]x|er) (?:× )?"
    r"[a-z]+(?:[aio]|ae|[eiou]s|um|[ae]ns|or|[aei]x|[a-z]{2}[^w ](?:are|ale|ense))(?: [a-z]+)?"
    # Or any genus, with a species whose ending is only ever Latin.
    r"|[A-Z][a-z]+ [a-z]{4,}(?:ae|ii|ensis)"
    # Or a family, or a rank near it.
    r"|[A-Z][a-z]+(?:idae|inae|aceae|oidea|formes)"
)


def name_key(name: str) -> str:
    """Return a name without case, accents, punctuation or spaces: "Red-Fox" gives "redfox"."""
    # Most names are ASCII, for which this way is several times as fast.
    if name.isascii():
        return name.encode().translate(None, _ASCII_NOT_IN_KEY).decode().lower()
    return _NOT_IN_KEY.sub("", _without_accents(name)).casefold()


def title_key(title: str) -> str:
    """Return the `name_key` of a title without its qualifier: "Crane (bird)" gives "crane"."""
    return name_key(split_qualifier(title)[0])


def typed_key(text: str) -> str:
    """Return a key for finding the class or the heading that a person typed.

    It ignores case, and takes an underscore or a run of white space for one space. Unlike
    `name_key`, it keeps spaces and punctuation, which may tell two classes apart.
    """
    return " ".join(text.replace("_", " ").casefold().split())


def words(text: str) -> list[str]:
    """Return the words of two or more letters, in order, in lower case and without accents."""
    return _WORD.findall((text if text.isascii() else _without_accents(text)).lower())


def split_qualifier(title: str) -> tuple[str, str]:
    """Split "Crane (bird)" into the name "Crane" and the qualifier "bird", which may be ""."""
    match = _QUALIFIED_TITLE.fullmatch(title) if title.endswith(")") else None
    return (match[1], match[2]) if match else (title, "")


def without_brackets(text: str) -> str:
    """Remove round and square brackets with all that they hold, nested up to two deep."""
    return _INNERMOST_BRACKETS.sub("", _INNERMOST_BRACKETS.sub("", text)).strip()


def is_latin(name: str, genera: Container[str] = (), english: Container[str] | None = None) -> bool:
    """Say whether a name is a scientific one. "Tinca tinca" is, and "Arctic fox" is not.

    The words' endings decide, unless the caller knows more. A name of the form "Genus species" is
    scientific if its first word is in `genera`. Failing that, if `english` gives the words that an
    English name of this thing could end in, it is scientific unless it ends in one of them.
    """
    if _BINOMIAL.fullmatch(name):
        if name.split()[0] in genera:
            return True
        if english is not None:
            return name.split()[-1] not in english
    return bool(_LATIN_ENDINGS.fullmatch(name))


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
