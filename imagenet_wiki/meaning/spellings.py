"""Taking a class's name apart, to find what to look up in a wiki. The name itself stays whole.

`Anas crecca (Green-winged Teal)`, `couch, sofa` and `Cheese, blue` all have two pieces. A piece
becomes one of the class's `names` only if it surely names the class: it is a Latin name, or WordNet
has all the pieces as synonyms. Any other piece is a mere part, which may mean something else.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from imagenet_wiki.classes.files.parsed_class import ParsedClass, parse_names, readable_name
from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.text.names import is_latin, without_brackets

_PIECE_SEPARATOR = re.compile(r"[,;|/]|__+")
# Where a list has spaces between words, a single underscore separates two names.
_SEPARATOR_BESIDE_SPACES = re.compile(r"[,;|/_]")
# A shorter piece, such as the "w" of "w/Box", is no name.
_MIN_PIECE_CHARACTERS = 3

# This captures a Latin name, and what follows it from a capital letter or a bracket on.
_SPECIES = re.compile(
    r"(?P<latin>(?P<genus>[A-Z][a-z]+) (?:[x×] )?(?P<epithet>[a-z][a-z-]{2,})"
    r"(?: (?:subsp\. |ssp\. |var\. )?[a-z]{3,})?)"
    r"(?P<rest> ?\(.*| [^a-z].*)?"
)
# An author is abbreviated or has a year, as in "(L.) Gaertn." and "Linnaeus, 1758".
_SIGN_OF_AUTHOR = re.compile(r"[A-Z]\w*\.|, 1[7-9]\d\d|\) [A-Z]")
_INVERTED_NAME = re.compile(r"([^,]+), ([^,]+)")


def with_spellings(entries: Sequence[ParsedClass], taxonomy: Taxonomy) -> list[ParsedClass]:
    """Return the entries with their pieces sorted into `names` and `parts`, and with any genus."""
    latin_count = sum(
        any(_starts_with_latin_name(piece, taxonomy) for piece in _pieces(entry))
        for entry in entries
    )
    is_list_of_species = latin_count > len(entries) / 2
    return [
        entry if entry.synset else _take_apart(entry, taxonomy, is_list_of_species)
        for entry in entries
    ]


def whole_spellings(image_class: ImageClass) -> list[str]:
    """Return the spellings that stand for all of a class: its names, and "blue Cheese" too."""
    spellings = list(image_class.names)
    if inverted := _INVERTED_NAME.fullmatch(image_class.names[0]):
        spellings.append(f"{inverted[2]} {inverted[1]}")
    return spellings


def _take_apart(entry: ParsedClass, taxonomy: Taxonomy, is_list_of_species: bool) -> ParsedClass:
    """Return one entry with its `names`, its `parts` and the genus of any Latin name."""
    pieces = _pieces(entry)
    between_commas, _bracketed = parse_names(entry.whole_name)
    from_other_columns = [name for name in entry.names if name not in between_commas]
    species = _find_species([*pieces, *from_other_columns], entry, taxonomy, is_list_of_species)
    if species and not entry.taxa:
        entry = replace(entry, taxa=(species["genus"],))
    if not entry.whole_name:
        return entry

    if len(pieces) > 1 and _are_synonyms(pieces, taxonomy):
        names = pieces
    elif species and species.string in pieces:
        names = [species["latin"]]
        if species.string != pieces[0]:
            names.insert(0, pieces[0])
        pieces = _common_names(species, pieces, entry)
    elif entry.gloss or entry.ancestors:
        # The list says what the class is, so a wrong split cannot mislead the matcher.
        names = pieces = list(between_commas)
    else:
        names = [without_brackets(entry.whole_name) or entry.whole_name]
        pieces = [piece for piece in pieces if piece != entry.bracketed]
    names = list(dict.fromkeys([*names, *from_other_columns]))
    parts = (*entry.parts, *(piece for piece in pieces if piece not in names))
    # Another name in brackets is no kind, as in `Branta bernicla (Brant)`.
    bracketed = "" if entry.bracketed in (*names, *parts) else entry.bracketed
    return replace(entry, names=tuple(names), parts=parts, bracketed=bracketed)


def _pieces(entry: ParsedClass) -> list[str]:
    """Return the pieces of an entry's name, with what stands in its closing brackets last."""
    has_spaces = " " in entry.text and "__" not in entry.text
    separator = _SEPARATOR_BESIDE_SPACES if has_spaces else _PIECE_SEPARATOR
    # The whole name has lost its underscores, and the text still has its numbering.
    is_unnumbered = readable_name(entry.text) == entry.whole_name
    text = entry.text if is_unnumbered else entry.whole_name
    pieces = [*map(readable_name, separator.split(without_brackets(text))), entry.bracketed]
    return [piece for piece in dict.fromkeys(pieces) if len(piece) >= _MIN_PIECE_CHARACTERS]


def _are_synonyms(pieces: Sequence[str], taxonomy: Taxonomy) -> bool:
    first, *others = (set(taxonomy.meanings(piece)) for piece in pieces)
    return bool(first.intersection(*others))


def _find_species(
    pieces: Sequence[str], entry: ParsedClass, taxonomy: Taxonomy, is_list_of_species: bool
) -> re.Match[str] | None:
    """Return the match of `_SPECIES` for the piece that starts with a Latin name, or None.

    "Black footed Albatross" has the same form, so the form is enough only beside an author or in a
    list of species.
    """
    matches = [match for match in map(_SPECIES.fullmatch, pieces) if match]
    for match in matches:
        if _starts_with_latin_name(match.string, taxonomy):
            return match
    for match in matches:
        is_english = taxonomy.is_word(match["genus"]) and taxonomy.is_word(match["epithet"])
        if is_list_of_species or (_SIGN_OF_AUTHOR.search(entry.whole_name) and not is_english):
            return match
    return None


def _starts_with_latin_name(piece: str, taxonomy: Taxonomy) -> bool:
    """Say whether a piece's first words end as Latin ones do, and are not both English."""
    match = _SPECIES.fullmatch(piece)
    if not match or not is_latin(f"{match['genus']} {match['epithet']}"):
        return False
    return not (taxonomy.is_word(match["genus"]) and taxonomy.is_word(match["epithet"]))


def _common_names(species: re.Match[str], pieces: Sequence[str], entry: ParsedClass) -> list[str]:
    """Return what stands beside a Latin name and may be a common name, but is not an author."""
    if _SIGN_OF_AUTHOR.search(entry.whole_name):
        return []
    beside = [piece for piece in pieces if piece != species.string]
    if species["rest"]:
        beside.append(species["rest"].strip())
    return beside
