"""What holds of a class list in any form: its names are names, and its ids and labels differ."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

from imagenet_wiki.classes.files.entry import FILE_NAME, ListedClass, is_mostly_repeats
from imagenet_wiki.support import Error, some, warn

# Each name costs the matcher hundreds of look-ups. WordNet's most is 28, and a title has 255 bytes.
MAX_CLASSES, MAX_NAMES, MAX_NAME_CHARACTERS, MAX_GLOSS_CHARACTERS = 100_000, 100, 255, 5000

_NO_NAMES = {
    "a file's name or a path": rf"{FILE_NAME.pattern}|://|\\|^\.*/|^\S+/\S+/\S+/|^\S+/$",
    "code": r"""[{}\[\]<>`]|^["'].*["']|".*"|\w\(\)|^(import|def) """,
    "a setting": r"=|^[\w ./-]+:(\s|$)",
    "a number": r"^[-+]?[\d.,\s]*$|^\W*$",
    "a placeholder": r"(?i)^(label|class)[ _]?\d+$",
    "a sentence": r"(\S+ ){3}\S*[a-z]{4}[.!?]$|(\S+ ){12}",
}


def checked(path: Path, listed: list[ListedClass]) -> list[ListedClass]:
    """In the order of their labels, each with its position as its `number`."""
    if not listed:
        raise Error(f"{path} lists no classes.")
    check_size(path, len(listed))
    for entry in listed:
        _check_entry(entry)
    if is_mostly_repeats([entry.wnid for entry in listed if entry.is_id_a_name]):
        raise Error(f"{path} repeats its names, as pictures' labels do. For each once: --column 1.")
    return _by_label(path, _without_repeats(listed))


def check_size(path: Path, classes: int) -> None:
    if classes > MAX_CLASSES:
        raise Error(f"{path} is past the limit of {MAX_CLASSES:,} classes.")


def _check_entry(entry: ListedClass) -> None:
    names = [entry.wnid, *entry.names, *(a.names[0] for a in entry.ancestors)]
    for size, limit, what in [
        (max(len(entry.names), len(entry.ancestors)), MAX_NAMES, "names or ancestors"),
        (max(map(len, names)), MAX_NAME_CHARACTERS, "characters in a name or id"),
        (len(entry.gloss + entry.hint), MAX_GLOSS_CHARACTERS, "characters in a gloss"),
    ]:
        if size > limit:
            raise Error(f"{entry.place}: the class is past the limit of {limit:,} {what}.")
    for what, pattern in () if entry.is_as_meant else _NO_NAMES.items():
        if odd := next(filter(re.compile(pattern).search, entry.names or [entry.wnid]), None):
            raise Error(
                f"{entry.place}: {odd[:60]!r} looks like {what}, and is no name of a class. Give "
                "the file that lists the classes, and --column NAME if they are in another column "
                "or key. Under the CSV header id,names any name is taken as it is."
            )


def _without_repeats(listed: list[ListedClass]) -> list[ListedClass]:
    """A name that comes again is another class. An id that comes again is the same one."""
    unique: dict[str, ListedClass] = {}
    given, dropped, renamed = {entry.wnid for entry in listed}, [], []
    for entry in listed:
        if (first := unique.setdefault(entry.wnid, entry)) is entry:
            continue
        if entry.is_id_a_name and not entry.synset:
            ids = (f"{entry.wnid} ({number})" for number in count(2))
            renamed.append(wnid := next(i for i in ids if i not in given and i not in unique))
            unique[wnid] = replace(entry, wnid=wnid)
        elif replace(entry, place=first.place, hint=first.hint) == first:
            dropped.append(f"{entry.wnid} ({entry.place})")
        else:
            raise Error(f"{entry.place}: {entry.wnid} differs from its entry at {first.place}.")
    if dropped:
        warn(f"Classes listed again, and read once ({len(dropped):,}): {some(dropped, 3)}.")
    if renamed:
        warn(f"Classes that share a name with an earlier one got the ids {some(renamed)}.")
    return list(unique.values())


def _by_label(path: Path, listed: list[ListedClass]) -> list[ListedClass]:
    uses = Counter(entry.number for entry in listed)
    if None in uses:
        if uses[None] < len(listed) / 2:
            odd = next(entry for entry in listed if entry.number is None)
            warn(f"{odd.place} has no number, so all the classes' positions go by their order.")
    elif twice := next((entry for entry in reversed(listed) if uses[entry.number] > 1), None):
        raise Error(f"{twice.place}: another class has the number {twice.number} too.")
    else:
        listed = sorted(listed, key=lambda entry: entry.number or 0)
        first, last = listed[0].number or 0, listed[-1].number or 0
        if first > 1 or last - first >= len(listed):
            warn(f"{path}: its numbers, {first} to {last}, are the positions, gaps and all.")
            return listed
    return [replace(entry, number=place) for place, entry in enumerate(listed)]
