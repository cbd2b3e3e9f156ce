"""The rules for a list of classes in any form: its names are names, and its ids and labels differ.

A class's label is the number that its dataset gives it. It is in the field `number`, and the
class's id is in `wnid`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes.files.parsed_class import (
    FILE_NAME,
    ParsedClass,
    are_few,
    are_names_of_pictures,
    look_like_labels,
    need_their_numbers,
    parse_names,
    readable_name,
)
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
    # A file's suffix, a URL, a backslash, or a slash at the start or the end.
    "a file's name or a path": re.compile(rf"{FILE_NAME.pattern}|://|\\|^\.*/|^\S+/$"),
    # Brackets other than round ones, a quoted string, a call such as f(), or a keyword of Python.
    "code": re.compile(r"""[{}\[\]<>`]|^["'].*["']|".*"|\w\(\)|^(import|def) """),
    # An equals sign, or `key: value`.
    "a setting": re.compile(r"=|^[\w ./-]+:(\s|$)"),
    # Only digits, or only punctuation.
    "a number": re.compile(r"^[-+]?[\d.,\s]*$|^\W*$"),
    # LABEL_0 or class 7.
    "a placeholder": re.compile(r"(?i)^(label|class)[ _]?\d+$"),
    # Four words or more that end as a sentence does, or more than twelve words.
    "a sentence": re.compile(r"(\S+ ){3}[a-z]{4,}[.!?]$|(\S+ ){12}"),
}

# This captures the number and the name in 1_hammer, 1-hammer and "1 hammer".
_NUMBERED_NAME = re.compile(r"(\d{1,6})[ _-]+([^\W\d_].*)")


def check_and_order(path: Path, classes: list[ParsedClass]) -> list[ParsedClass]:
    """Check the classes that were read from `path`, and raise Error if any breaks a rule.

    Return them in the order of their labels, each with a unique id and its final label.
    """
    if not classes:
        raise Error(f"{path} lists no classes.")
    check_class_count(path, len(classes))
    for parsed in classes:
        _check_limits(parsed)
    _check_names(classes)
    names = [parsed.text for parsed in classes if parsed.text and not parsed.has_verbatim_names]
    if are_names_of_pictures(names, first_row=[classes[0].wnid]):
        raise Error(
            f"{path} repeats its names, as if it had a line for each picture. To read each name "
            "once, give --column with the name or number of the names' column."
        )
    classes = _assign_labels(path, _make_ids_unique(classes))
    named = [parsed for parsed in classes if parsed.name or parsed.synset]
    return _make_names_distinct(_without_numbering(named))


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


def _check_names(classes: list[ParsedClass]) -> None:
    """Raise Error if many names look like something else, such as code. Warn if a few do."""
    faults = [fault for fault in map(_fault_in_name, classes) if fault]
    if not are_few(len(faults), len(classes)):
        raise Error(
            f"{faults[0]}, and is no name of a class. Give the file that lists the classes, and "
            "--column NAME if they are in another column or key. Under the CSV header id,names any "
            "name is taken as it is."
        )
    if faults:
        warn(
            f"{faults[0]}. Odd names in all: {len(faults):,}. Each keeps its position, and only an "
            "empty one gets no class."
        )


def _fault_in_name(parsed: ParsedClass) -> str:
    """Return where a class's name is and what it looks like, or "" if it looks like a name."""
    if parsed.has_verbatim_names or (parsed.synset and not parsed.names):
        return ""
    if not parsed.names:
        return f"{parsed.place}: {parsed.text!r} is empty"
    for looks_like, pattern in _NOT_A_NAME.items():
        if pattern.search(parsed.names[0]):
            return f"{parsed.place}: {parsed.names[0][:60]!r} looks like {looks_like}"
    return ""


def _without_numbering(classes: list[ParsedClass]) -> list[ParsedClass]:
    """Take the numbers off names such as `1_hammer`, if they count the whole list.

    A single name cannot show that, as `3-toed sloth` has a number too.
    """
    matches = [match for c in classes if (match := _NUMBERED_NAME.fullmatch(c.whole_name))]
    if len(matches) < max(2, len(classes)):
        return classes
    if not look_like_labels([int(match[1]) for match in matches]):
        return classes
    if need_their_numbers([match[2] for match in matches]):
        return classes
    unnumbered = []
    for parsed, match in zip(classes, matches, strict=True):
        first_name = parse_names(match[2])[0][0]
        names = (first_name, *parsed.names[1:])
        # The number may be part of the name after all, so that is looked up too.
        parts = (parsed.whole_name,)
        unnumbered.append(replace(parsed, names=names, whole_name=match[2], parts=parts))
    return unnumbered


def _make_names_distinct(classes: list[ParsedClass]) -> list[ParsedClass]:
    """Give classes their file's own strings as names, where tidying has made two of those alike."""
    texts_by_name = defaultdict(set)
    for parsed in classes:
        texts_by_name[parsed.name].add(parsed.text)
    distinct = []
    for parsed in classes:
        texts = texts_by_name[parsed.name]
        if len(texts) > 1 and not parsed.synset:
            is_readable_enough = len(set(map(readable_name, texts))) == len(texts)
            name = readable_name(parsed.text) if is_readable_enough else parsed.text
            parsed = replace(parsed, whole_name=name)
        distinct.append(parsed)
    return distinct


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
            if parsed.names:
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
