"""Noticing that the first line of a list is a header, such as "Animal" over zebra and tiger."""

from collections.abc import Sequence
from pathlib import Path

from imagenet_wiki.classes.files.parsed_class import ParsedClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.meaning.kinds import everyday_kind
from imagenet_wiki.support import Error, warn

# The first name heads the list if this share of the others that WordNet knows are kinds of it.
_MIN_SHARE_UNDER_HEADER = 0.8
_MIN_NAMES_UNDER_HEADER = 2
# A file with one of these suffixes is a table, and so usually has a header.
_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".ods"}
# People head a column with these words, which WordNet has few kinds of.
_HEADER_WORDS = {"breed", "item", "kind", "object", "tag", "title", "type", "value", "variety"}


def check_first_line_is_class(
    path: Path, entries: Sequence[ParsedClass], taxonomy: Taxonomy
) -> None:
    """Raise Error if the first class of the file is likely a header. Warn if it only may be one."""
    first, *others = entries
    is_first_line = first.place == f"{path}, line 1" and first.wnid == first.text
    if not (is_first_line and others) or first.synset:
        return
    name = first.text
    is_table = not _TABLE_SUFFIXES.isdisjoint(suffix.lower() for suffix in path.suffixes)
    stands_out = name[0].isupper() and all(other.text.islower() for other in others)
    is_header_word = name.lower().rstrip("s:") in _HEADER_WORDS
    heads_the_others = is_header_word or _are_kinds_of(name, others, taxonomy)

    # Any one of these signs may be chance: a list can well start "vehicle, car, truck".
    if is_table + stands_out + heads_the_others > 1:
        raise Error(
            f'{first.place}: is {name!r} a header or a class? If a header, give --column "{name}". '
            "If a class, put the line `name` above it."
        )
    if heads_the_others:
        warn(f'The other classes are kinds of {name}. If that is a header, give --column "{name}".')


def _are_kinds_of(name: str, others: Sequence[ParsedClass], taxonomy: Taxonomy) -> bool:
    """Say whether most of the other classes can be kinds of what `name` means."""
    known = [found for other in others if (found := taxonomy.meanings(other.name))]
    needed = max(_MIN_NAMES_UNDER_HEADER, _MIN_SHARE_UNDER_HEADER * len(known))
    for synset in taxonomy.meanings(name):
        kind = everyday_kind(name, synset, taxonomy)
        if sum(any(kind.includes(m, taxonomy) for m in found) for found in known) >= needed:
            return True
    return False
