"""A list with a class on each line, which may be numbered before or after."""

import re
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.classes.files.entry import (
    FILE_NAME,
    ListedClass,
    are_labels,
    from_label,
    is_lineage,
    items,
)
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.support import Error, some, warn
from imagenet_wiki.text.names import is_latin

_LEADING_WNID = re.compile(r"[\"']?(n\d{8})(?!\d)[\"']?[\s,;:_-]*(.*)", re.IGNORECASE)
_BEFORE = re.compile(r'"?(?P<number>\d{1,9})"?(?:\s*[,;:|)]\s*|\.?\s+(?:- )?)(?P<label>\S.*)')
_AFTER = re.compile(r'(?P<label>.*?[^\s,;:])(?:\s*[,;:\t]\s*| +)"?(?P<number>\d{1,9})"?')
_CODE = re.compile(r'"?([\w/.-]*\d[\w/.-]*|/[gm]/\w+)"?(?:[,;]|\s*\t)\s*(\S.*)')  # /m/011k07,Cat
_YEAR = re.compile(r".* (19|20)\d\d")  # Audi 100 Sedan 1994
_COLUMNS = re.compile(r"\t|[,;](?! )")
_HEADING = re.compile(r"(?i)(id|names?|class[ _]?names?)")
_WAY_OUT = "Give --column with the name or number of the names' column, or a CSV header: id,name."


def read_lines(path: Path, text: str) -> list[ListedClass]:
    raw = dict(enumerate(text.split("\n"), start=1))
    kept = {n: line.strip(" ,;\t") for n, line in raw.items() if re.match(r'(?!#).*[^\s",;]', line)}
    lines = {f"{path}, line {number}": line for number, line in kept.items()}
    if all(re.match(r"[-*] ", line) for line in lines.values()):
        lines = {place: line[2:].strip() for place, line in lines.items()}
    numbered = _numbered(lines := _without_header(lines, text[:1] in ",;\t"))
    if any(_LEADING_WNID.match(label) for label, _ in numbered.values()):
        return _wnids(numbered)
    coded = [_CODE.fullmatch(label) for label, _ in numbered.values()]
    listed = []
    for (place, (label, number)), code in zip(numbered.items(), coded, strict=True):
        label = code[2] if code and all(coded) else label
        is_one_cell = label != _unquoted(label) or WNID.search(label) or is_lineage(label)
        if _COLUMNS.search(label) and not is_one_cell:
            raise Error(f"{place} has several columns, and no header that is known. {_WAY_OUT}")
        if _HEADING.fullmatch(label):
            raise Error(f"{place}: is {label!r} a header or a class? {_WAY_OUT}")
        entry = from_label(_unquoted(label), place, number)
        if code and all(coded) and not FILE_NAME.search(code[1]):
            entry = replace(entry, wnid=code[1], is_id_a_name=False)
        listed.append(entry)
    if listed and all(entry.number is None and entry.is_id_a_name for entry in listed):
        _check_one_class_a_line(
            path, [items(s) if not is_lineage(s) else (s,) for s in lines.values()]
        )
        if blank := [str(n) for n in range(min(kept), max(kept)) if not raw[n].strip(' ",;\t')]:
            warn(f"{path}: blank lines hold no class, and take no position: line {some(blank)}.")
    return listed


def _without_header(lines: dict[str, str], is_over_index: bool) -> dict[str, str]:
    """A first line is a header, whatever its words, if it alone lacks a number or a code."""
    first, *rest = [*lines.values()] or [""]
    is_over_ids = (
        (is_over_index or _COLUMNS.search(first.replace(", ", ",")))
        and not re.search(r"\d|/m/", first)
        and any(all(map(form.fullmatch, rest)) for form in (_BEFORE, _AFTER, _CODE))
    )
    if not (rest and (is_over_ids or (first == "0" and not any(map(str.isdecimal, rest))))):
        return lines  # pandas writes 0 over a column that has no name.
    warn(f"{next(iter(lines))}: {first[:40]!r} is taken for a header, and is no class.")
    return dict([*lines.items()][1:])


def _numbered(lines: dict[str, str]) -> dict[str, tuple[str, int | None]]:
    """Each line without its number, and that number. A few digits may be part of a name."""
    for form in (_BEFORE,) if all(map(_YEAR.fullmatch, lines.values())) else (_BEFORE, _AFTER):
        found = {place: match for place, line in lines.items() if (match := form.fullmatch(line))}
        numbers, first = [int(match["number"]) for match in found.values()], next(iter(found), "")
        if len(found) < len(lines) or not lines:
            if len(found) > max(1, len(lines) / 2) and (form is _BEFORE or are_labels(numbers)):
                odd = next(place for place in lines if place not in found)
                raise Error(f"{odd}: {lines[odd][:40]!r} has no number, as most lines have.")
        elif are_labels(numbers) or (form is _BEFORE and numbers == sorted(numbers)):
            ends = [_AFTER.fullmatch(match["label"]) for match in found.values()]
            if all(ends) and are_labels([int(end["number"]) for end in ends if end]):
                raise Error(f"{first} has a number at both ends: which is the label? {_WAY_OUT}")
            return {place: (m["label"], int(m["number"])) for place, m in found.items()}
        elif len(lines) > 1 and not all(map(_LEADING_WNID.match, lines.values())):
            doubt = f"is {numbers[0]} a count, a label, or part of its name?"
            raise Error(f"{first}: {doubt} {_WAY_OUT}")
    return {place: (line, None) for place, line in lines.items()}


def _check_one_class_a_line(path: Path, rows: list[tuple[str, ...]]) -> None:
    """Commas part a class's synonyms only where other lines have one name, or Latin shows it."""
    if all(len(row) > 1 for row in rows[:-1] or rows) and not any(is_latin(r[-1]) for r in rows):
        raise Error(
            f"{path} has several names on each line: is a line one class or several? Put a class "
            f"on each line, or its synonyms in quotes under the header `names`. {_WAY_OUT}"
        )


def _wnids(numbered: dict[str, tuple[str, int | None]]) -> list[ListedClass]:
    """What follows a wnid is a remark, as in LOC_synset_mapping.txt."""
    listed: list[ListedClass] = []
    for place, (label, number) in numbered.items():
        if not (found := _LEADING_WNID.match(label)):
            if not listed and re.match(r'"?(wn)?id\b', label, re.IGNORECASE):
                continue
            raise Error(
                f"{place}: {label[:40]!r} does not start with a wnid such as n01440764, as other "
                "lines do. To mix wnids and names, give a CSV with the header id,names."
            )
        if FILE_NAME.search(label):
            raise Error(f"{place}: {label[:60]!r} names a file. Give a list of the classes.")
        if not listed and len(WNID.findall(label)) > 1:
            warn(f"{place} has several wnids. Only the first of a line is read.")
        wnid, remark = found[1].lower(), _unquoted(found[2])
        listed.append(ListedClass(wnid, place, synset=wnid, number=number, hint=remark))
    return listed


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1].replace('""', '"').strip() if is_quoted else text
