"""The rules for a list of classes in any form: its names are names, and its ids and labels differ.

A class's label is the number that its dataset gives it. It is in the field `number`, and the
class's id is in `wnid`.
"""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes.files.parsed_class import FILE_NAME, ParsedClass, is_mostly_repeats
from imagenet_wiki.support import Error, join_first_few, warn

# The largest of ImageNet's sets has 21,842 classes. A far longer file is unlikely to list classes.
MAX_CLASSES = 100_000
# Each name costs the matcher hundreds of look-ups. No synset of WordNet has more than 28.
MAX_NAMES = 100
# MediaWiki allows a title 255 bytes.
MAX_NAME_CHARACTERS = 255
# A gloss is a short definition. This bounds the text that is matched and stored for a class.
MAX_GLOSS_CHARACTERS = 5000

# A name that one of these patterns finds shows that the file is not a list of classes. The key says
# in the message what the name looks like.
_NOT_A_NAME = {
    # A file's suffix, a URL, a backslash, or slashes: at the start, three in a word, or at the end.
    "a file's name or a path": re.compile(
        rf"{FILE_NAME.pattern}|://|\\|^\.*/|^\S+/\S+/\S+/|^\S+/$"
    ),
    # Brackets other than round ones, a quoted string, a call such as f(), or a keyword of Python.
    "code": re.compile(r"""[{}\[\]<>`]|^["'].*["']|".*"|\w\(\)|^(import|def) """),
    # An equals sign, or `key: value`.
    "a setting": re.compile(r"=|^[\w ./-]+:(\s|$)"),
    # Only digits, or only punctuation.
    "a number": re.compile(r"^[-+]?[\d.,\s]*$|^\W*$"),
    # LABEL_0 or class 7.
    "a placeholder": re.compile(r"(?i)^(label|class)[ _]?\d+$"),
    # Four words or more that end as a sentence does, or more than twelve words.
    "a sentence": re.compile(r"(\S+ ){3}\S*[a-z]{4}[.!?]$|(\S+ ){12}"),
}


def check_and_order(path: Path, classes: list[ParsedClass]) -> list[ParsedClass]:
    """Check the classes that were read from `path`, and raise Error if any breaks a rule.

    Return them in the order of their labels, each with a unique id and its final label.
    """
    if not classes:
        raise Error(f"{path} lists no classes.")
    check_class_count(path, len(classes))
    for parsed in classes:
        _check_limits(parsed)
        if not parsed.has_verbatim_names:
            _check_names(parsed)
    if is_mostly_repeats([parsed.wnid for parsed in classes if parsed.is_id_a_name]):
        raise Error(
            f"{path} repeats its names, as if it had a line for each picture. "
            "To read each name once, give --column 1."
        )
    return _assign_labels(path, _make_ids_unique(classes))


def check_class_count(path: Path, count: int) -> None:
    if count > MAX_CLASSES:
        raise Error(f"{path} is past the limit of {MAX_CLASSES:,} classes.")


def _check_limits(parsed: ParsedClass) -> None:
    """Raise Error if a class has too many names or ancestors, or too long a name or gloss."""
    too_large = f"{parsed.place}: the class is past the limit of"
    if len(parsed.names) > MAX_NAMES or len(parsed.ancestors) > MAX_NAMES:
        raise Error(f"{too_large} {MAX_NAMES:,} names or ancestors.")
    names = [parsed.wnid, *parsed.names, *(ancestor.names[0] for ancestor in parsed.ancestors)]
    if max(map(len, names)) > MAX_NAME_CHARACTERS:
        raise Error(f"{too_large} {MAX_NAME_CHARACTERS:,} characters in a name or id.")
    if len(parsed.gloss) + len(parsed.hint) > MAX_GLOSS_CHARACTERS:
        raise Error(f"{too_large} {MAX_GLOSS_CHARACTERS:,} characters in a gloss.")


def _check_names(parsed: ParsedClass) -> None:
    """Raise Error if one of a class's names looks like something else, such as code or a path."""
    names = parsed.names or (parsed.wnid,)
    for looks_like, pattern in _NOT_A_NAME.items():
        for name in names:
            if name and pattern.search(name):
                raise Error(
                    f"{parsed.place}: {name[:60]!r} looks like {looks_like}, and is no name of a "
                    "class. Give the file that lists the classes, and --column NAME if they are in "
                    "another column or key. Under the CSV header id,names any name is taken as it "
                    "is."
                )


def _make_ids_unique(classes: list[ParsedClass]) -> list[ParsedClass]:
    """Rename or drop the classes whose id has come before, with a warning.

    Where a name serves as the id, a repeat is another class, and gets an id such as `crane (2)`.
    Any other repeated id is the same class again. It is dropped, or refused if the two differ.
    """
    class_by_id: dict[str, ParsedClass] = {}
    taken_ids = {parsed.wnid for parsed in classes}
    dropped = []
    new_ids = []
    for parsed in classes:
        first = class_by_id.get(parsed.wnid)
        if first is None:
            class_by_id[parsed.wnid] = parsed
        elif parsed.is_id_a_name and not parsed.synset:
            new_id = _first_free_id(parsed.wnid, taken_ids)
            taken_ids.add(new_id)
            new_ids.append(new_id)
            class_by_id[new_id] = replace(parsed, wnid=new_id)
        elif replace(parsed, place=first.place, hint=first.hint) == first:
            dropped.append(f"{parsed.wnid} ({parsed.place})")
        else:
            raise Error(f"{parsed.place}: {parsed.wnid} differs from its entry at {first.place}.")
    if dropped:
        warn(
            f"Classes listed again, and read once ({len(dropped):,}): {join_first_few(dropped, 3)}."
        )
    if new_ids:
        warn(
            f"Classes that share a name with an earlier one got the ids {join_first_few(new_ids)}."
        )
    return list(class_by_id.values())


def _first_free_id(name: str, taken_ids: Container[str]) -> str:
    """Return the first of `name (2)`, `name (3)` and so on that is not taken."""
    number = 2
    while f"{name} ({number})" in taken_ids:
        number += 1
    return f"{name} ({number})"


def _assign_labels(path: Path, classes: list[ParsedClass]) -> list[ParsedClass]:
    """Return the classes in the order of their labels, each with its final label.

    Unless every class has a number, the file's order counts, from 0. Numbers that run from 0 or 1
    without a gap are counted from 0 too. Any others, such as COCO's 1 to 90, are kept as they are.
    """
    unnumbered = [parsed for parsed in classes if parsed.number is None]
    if unnumbered:
        if len(unnumbered) < len(classes) / 2:
            place = unnumbered[0].place
            warn(f"{place} has no number, so all the classes' positions go by their order.")
        return _count_from_zero(classes)

    number_counts = Counter(parsed.number for parsed in classes)
    for parsed in reversed(classes):
        if number_counts[parsed.number] > 1:
            raise Error(f"{parsed.place}: another class has the number {parsed.number} too.")

    classes = sorted(classes, key=lambda parsed: parsed.number or 0)
    lowest = classes[0].number or 0
    highest = classes[-1].number or 0
    has_gaps = highest - lowest >= len(classes)
    if lowest > 1 or has_gaps:
        warn(f"{path}: its numbers, {lowest} to {highest}, are kept as positions, gaps and all.")
        return classes
    return _count_from_zero(classes)


def _count_from_zero(classes: list[ParsedClass]) -> list[ParsedClass]:
    return [replace(parsed, number=position) for position, parsed in enumerate(classes)]
