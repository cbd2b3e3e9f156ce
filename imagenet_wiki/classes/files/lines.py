"""Reading a class file that has a class on each line, and no header of known columns.

A line may have a number before or after the class, which is then its label. It may also start with
a code, such as Open Images' /m/011k07, or with a wnid, such as n01440764, which is then its id.
A line's place is its file and line number, as messages give them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from imagenet_wiki.classes.files.parsed_class import (
    FILE_NAME,
    ParsedClass,
    are_few,
    is_lineage,
    look_like_labels,
    need_their_numbers,
    parse_class_string,
    split_items,
)
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.support import Error, join_first_few, warn
from imagenet_wiki.text.names import is_latin

# This matches a line that is not a comment, and has more than spaces, quotes and delimiters.
_HAS_CONTENT = re.compile(r'(?!#).*[^\s",;]')
_BULLETS = ("- ", "* ")

# This matches `1 cat`, `1. cat`, `1 - cat`, `1) cat` and `"1",cat`.
_NUMBER_FIRST = re.compile(
    r'"?(?P<number>\d{1,9})"?'
    r"(?:\s*[,;:|)]\s*|\.?\s+(?:- )?)"  # punctuation or spaces
    r"(?P<text>\S.*)"
)
# This matches `cat 1`, `cat: 1` and `cat,"1"`.
_NUMBER_LAST = re.compile(
    r"(?P<text>.*?[^\s,;:])"
    r"(?:\s*[,;:\t]\s*| +)"  # punctuation or spaces
    r'"?(?P<number>\d{1,9})"?'
)
# This matches `/m/011k07,Tortoise` and `c01;cat`.
_CODE_FIRST = re.compile(
    r'"?(?P<code>[\w/.-]*\d[\w/.-]*|/[gm]/\w+)"?'  # a word with a digit, or an id of Open Images
    r"(?:[,;]|\s*\t)\s*"
    r"(?P<text>\S.*)"
)
# This matches `n01440764 tench, Tinca tinca`, where the wnid may be quoted and may stand alone.
_WNID_FIRST = re.compile(
    r"""["']?(?P<wnid>n\d{8})(?!\d)["']?[\s,;:_-]*(?P<remark>.*)""", re.IGNORECASE
)
# The year in `Audi 100 Sedan 1994` is part of the name.
_ENDS_IN_YEAR = re.compile(r".* (19|20)\d\d")
# A comma or semicolon separates columns, unless a space or an underscore follows it.
_COLUMN_DELIMITER = re.compile(r"\t|[,;](?![ _])")
_HEADER_WORD = re.compile(r"id|names?|class[ _]?names?", re.IGNORECASE)
_WNID_HEADER = re.compile(r'"?(wn)?id\b', re.IGNORECASE)
# A longer file whose lines differ only by number has a line for each picture.
_MAX_NAMES_BY_NUMBER = 200

_ADVICE = "Give --column with the name or number of the names' column, or a CSV header: id,name."


class _Line(NamedTuple):
    place: str
    text: str  # without the number that stood before or after it
    label: int | None  # that number, if the lines are numbered


def read_lines(path: Path, text: str) -> list[ParsedClass]:
    """Return the class on each line of `text`, the content of the file `path`, in file order."""
    raw_lines = text.split("\n")
    text_by_place = _lines_with_content(path, raw_lines)
    starts_with_empty_cell = text.startswith((",", ";", "\t"))
    text_by_place = _without_header(text_by_place, starts_with_empty_cell)
    if not text_by_place:
        return []

    lines = _split_off_labels(text_by_place)
    if not are_few(sum(bool(_WNID_FIRST.match(line.text)) for line in lines), len(lines)):
        return _read_wnid_lines(lines)

    classes = _read_name_lines(lines)
    are_bare_names = all(parsed.number is None and parsed.is_id_a_name for parsed in classes)
    if are_bare_names:
        _check_one_class_a_line(path, list(text_by_place.values()))
        _warn_of_blank_lines(path, raw_lines)
    return classes


def _lines_with_content(path: Path, raw_lines: Sequence[str]) -> dict[str, str]:
    """Return the text of each line by its place, without comments, blank lines and bullets."""
    text_by_place = {
        f"{path}, line {number}": line.strip(" ,;\t")
        for number, line in enumerate(raw_lines, start=1)
        if _HAS_CONTENT.match(line)
    }
    if all(text.startswith(_BULLETS) for text in text_by_place.values()):
        return {place: text[len("- ") :].strip() for place, text in text_by_place.items()}
    return text_by_place


def _without_header(text_by_place: dict[str, str], starts_with_empty_cell: bool) -> dict[str, str]:
    """Drop the first line, with a warning, if it is a header in words that we do not know.

    `starts_with_empty_cell` says that the file opens with a delimiter, which has been stripped from
    the first line. pandas writes such an empty cell over its index.
    """
    if len(text_by_place) < 2:
        return text_by_place
    (first_place, first_text), *others = text_by_place.items()
    if not _is_header(first_text, [text for _, text in others], starts_with_empty_cell):
        return text_by_place
    warn(f"{first_place}: {first_text[:40]!r} is taken for a header, and not for a class.")
    return dict(others)


def _is_header(first_line: str, other_lines: Sequence[str], starts_with_empty_cell: bool) -> bool:
    """Say whether the first line is a header: it has columns, and alone lacks a number or code."""
    if first_line == "0":
        # pandas writes 0 over a column that has no name.
        return not any(line.isdecimal() for line in other_lines)
    has_columns = starts_with_empty_cell or _COLUMN_DELIMITER.search(first_line.replace(", ", ","))
    has_number_or_code = re.search(r"\d|/m/", first_line)
    if not has_columns or has_number_or_code:
        return False
    patterns = (_NUMBER_FIRST, _NUMBER_LAST, _CODE_FIRST)
    return any(all(map(pattern.fullmatch, other_lines)) for pattern in patterns)


def _split_off_labels(text_by_place: Mapping[str, str]) -> list[_Line]:
    """Separate each line's label from its text, if the lines are numbered at either end."""
    lines = _split_by_pattern(text_by_place, _NUMBER_FIRST)
    if lines is None and not all(map(_ENDS_IN_YEAR.fullmatch, text_by_place.values())):
        lines = _split_by_pattern(text_by_place, _NUMBER_LAST)
    if lines is None:
        lines = [_Line(place, text, None) for place, text in text_by_place.items()]
    return lines


def _split_by_pattern(
    text_by_place: Mapping[str, str], pattern: re.Pattern[str]
) -> list[_Line] | None:
    """Split every line into its text and label by `pattern`, `_NUMBER_FIRST` or `_NUMBER_LAST`.

    Return None if the lines are not numbered at that end. A few may still have a number there, as
    part of a name. Raise Error if it is unclear whether the numbers are labels.
    """
    lines = []
    numbers = []
    unnumbered_places = []
    for place, text in text_by_place.items():
        if match := pattern.fullmatch(text):
            numbers.append(int(match["number"]))
            lines.append(_Line(place, match["text"], numbers[-1]))
        else:
            unnumbered_places.append(place)
            lines.append(_Line(place, text, None))

    if _are_numbers_in_names(text_by_place, lines):
        return None
    if not are_few(len(unnumbered_places), len(lines)):
        are_most_numbered = len(numbers) > max(1, len(unnumbered_places))
        if are_most_numbered and (pattern is _NUMBER_FIRST or look_like_labels(numbers)):
            place = unnumbered_places[0]
            raise Error(
                f"{place}: {text_by_place[place][:40]!r} has no number, as most lines have."
            )
        return None

    if look_like_labels(numbers) or (pattern is _NUMBER_FIRST and numbers == sorted(numbers)):
        if _end_in_labels([line.text for line in lines]):
            raise Error(
                f"{lines[0].place} has a number at both ends: which is the label? {_ADVICE}"
            )
        return lines

    # What follows a wnid is only a remark, so a number there leaves no doubt.
    if len(lines) > 1 and not all(map(_WNID_FIRST.match, text_by_place.values())):
        raise Error(
            f"{lines[0].place}: is {numbers[0]} a count, a label, or part of its name? {_ADVICE}"
        )
    return None


def _are_numbers_in_names(text_by_place: Mapping[str, str], lines: Sequence[_Line]) -> bool:
    """Say whether the numbers split off `lines` are part of names, as in `2 of hearts`."""
    numbered = [line for line in lines if line.label is not None]
    texts = [text_by_place[line.place] for line in numbered]
    has_only_spaces = all(
        text in (f"{line.label} {line.text}", f"{line.text} {line.label}")
        for text, line in zip(texts, numbered, strict=True)
    )
    if not has_only_spaces or len(set(texts)) < len(texts) or len(lines) > _MAX_NAMES_BY_NUMBER:
        return False
    return need_their_numbers([line.text for line in numbered])


def _end_in_labels(texts: Sequence[str]) -> bool:
    """Say whether every text ends in a number, and those numbers look like labels."""
    matches = [match for match in map(_NUMBER_LAST.fullmatch, texts) if match]
    if len(matches) < len(texts):
        return False
    return look_like_labels([int(match["number"]) for match in matches])


def _read_name_lines(lines: Sequence[_Line]) -> list[ParsedClass]:
    """Parse lines that name their classes. If nearly all start with a code, those are the ids."""
    coded = {line.place: match for line in lines if (match := _CODE_FIRST.fullmatch(line.text))}
    if not are_few(len(lines) - len(coded), len(lines)):
        coded = {}
    text_by_place = {line.place: line.text for line in lines}
    text_by_place |= {place: match["text"] for place, match in coded.items()}
    with_columns = [place for place, text in text_by_place.items() if _has_columns(text)]
    if not are_few(len(with_columns), len(lines)):
        raise Error(f"{with_columns[0]} has several columns, and no known header. {_ADVICE}")

    classes = []
    for place, _text, label in lines:
        text = text_by_place[place]
        if _HEADER_WORD.fullmatch(text):
            raise Error(f"{place}: is {text!r} a header or a class? {_ADVICE}")
        parsed = parse_class_string(_unquote(text), place, label)
        # In `1.jpg,otter` the first cell is a picture, and not the id of a class.
        if place in coded and not FILE_NAME.search(coded[place]["code"]):
            parsed = replace(parsed, wnid=coded[place]["code"], is_id_a_name=False)
        classes.append(parsed)
    return classes


def _has_columns(text: str) -> bool:
    is_one_cell = _unquote(text) != text or WNID.search(text) or is_lineage(text)
    return bool(_COLUMN_DELIMITER.search(text)) and not is_one_cell


def _read_wnid_lines(lines: Sequence[_Line]) -> list[ParsedClass]:
    """Parse lines that each start with a wnid, as in ImageNet's LOC_synset_mapping.txt.

    What follows a wnid is kept only as a hint, since WordNet gives the class its names.
    """
    without_wnid = sum(not _WNID_FIRST.match(line.text) for line in lines)
    classes: list[ParsedClass] = []
    for place, text, label in lines:
        match = _WNID_FIRST.match(text)
        if not match:
            if not classes and _WNID_HEADER.match(text):
                continue
            if are_few(without_wnid, len(lines)):
                # A model's list may have one more class, such as "background".
                warn(f"{place}: {text[:40]!r} has no wnid, and is read as a name.")
                classes.append(parse_class_string(_unquote(text), place, label))
                continue
            raise Error(
                f"{place}: {text[:40]!r} does not start with a wnid such as n01440764, as other "
                "lines do. To mix wnids and names, give a CSV with the header id,names."
            )
        if FILE_NAME.search(text):
            raise Error(f"{place}: {text[:60]!r} names a file. Give a list of the classes.")
        if not classes and len(WNID.findall(text)) > 1:
            warn(f"{place} has several wnids. Only the first of a line is read.")
        wnid = match["wnid"].lower()
        hint = _unquote(match["remark"])
        classes.append(ParsedClass(wnid, place, synset=wnid, number=label, hint=hint))
    return classes


def _check_one_class_a_line(path: Path, texts: Sequence[str]) -> None:
    """Raise Error if lines such as `cat, dog, fox` may each hold several classes.

    A line is taken for one class only if another has a single name, if two lines start alike,
    as `Cheese, blue` and `Cheese, cottage` do, or if some line has a Latin name or a year.
    """
    names_by_line = [
        (text,) if is_lineage(text) or ",_" in text else split_items(text) for text in texts
    ]
    # The last line shows nothing: a long row of classes that was wrapped may end in a single one.
    full_lines = names_by_line[:-1] or names_by_line
    if any(len(names) <= 1 for names in full_lines):
        return
    if len({names[:1] for names in names_by_line}) < len(names_by_line):
        return
    if any(is_latin(names[-1]) or names[-1].strip(")").isdecimal() for names in names_by_line):
        return
    raise Error(
        f"{path} has several names on each line: is a line one class or several? Put a class "
        "on each line. If each line is one already, put it in quotes, under the header `names` if "
        "it lists synonyms, and otherwise under the header `name`."
    )


def _warn_of_blank_lines(path: Path, raw_lines: Sequence[str]) -> None:
    """Warn of blank lines between classes, since the dataset itself may count them as labels."""
    with_content = [index for index, line in enumerate(raw_lines) if _HAS_CONTENT.match(line)]
    blank = [
        str(index + 1)
        for index in range(with_content[0], with_content[-1])
        if not raw_lines[index].strip(' ",;\t')
    ]
    if blank:
        warn(
            f"{path}: blank lines hold no class, and take no position: line "
            f"{join_first_few(blank)}."
        )


def _unquote(text: str) -> str:
    """Take off the quotes round a text, if it has any, and undo CSV's doubling of inner ones."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1].replace('""', '"').strip() if is_quoted else text
