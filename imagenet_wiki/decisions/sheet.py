"""A spreadsheet for review elsewhere: written with the candidates, read back with the answers."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.decisions.answers import Answer
from imagenet_wiki.decisions.entries import written
from imagenet_wiki.decisions.identity import ClassIdentity
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import QUEUED, Choice, Status
from imagenet_wiki.decisions.titles import read_written
from imagenet_wiki.matching.result import Match
from imagenet_wiki.support import Error, Row, read_table
from imagenet_wiki.support.outputs import write_outputs
from imagenet_wiki.support.reading import OTHER_SPREADSHEET_SUFFIXES, WORKBOOK_SUFFIXES
from imagenet_wiki.support.tables import spreadsheet_text

NO_ARTICLE = "no article"
_SAYS_NONE = (NO_ARTICLE, "none", "-", "–")
_CANDIDATES = 5
_CLASS_COLUMNS = ("wnid", "id", "class")
_ANSWER_COLUMNS = ("decision", "titles")
# What `spreadsheet_text` puts before a cell that would be read as a formula.
_GUARD = re.compile(r"""(^|[;\t\r\n])'(?=['"\s]*[=+\-@＝＋－＠])""")


def sheet_text(
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    choices: Mapping[str, Choice],
    log: DecisionLog,
) -> str:
    header = ["wnid", "names", "gloss", "split", "status", "current", "decision", "note"]
    for number in range(1, _CANDIDATES + 1):
        header += [f"candidate_{number}", f"confidence_{number}", f"opening_{number}"]
    rows = [[*header, "kind", "stamp"]]
    for c in classes:
        choice = choices[c.wnid]
        current = " | ".join(choice.written) or ("" if choice.status in QUEUED else NO_ARTICLE)
        decision = current if choice.status == Status.REVIEWED else ""
        note = "".join(record.note for record in log.notes(c.wnid)[-1:])
        row = [c.wnid, ", ".join(c.names), c.gloss, c.split, choice.status, current, decision, note]
        for candidate in matches[c.wnid].candidates[:_CANDIDATES]:
            row += [
                written(candidate.title, candidate.relation, candidate.section),
                f"{candidate.confidence:.0%}",
                candidate.opening,
            ]
        row += [""] * (len(header) - len(row))
        rows.append([*row, log.classes.identity(c.wnid).kind or "", log.stamp(c.wnid)])
    return spreadsheet_text(rows)


def read_sheet(path: Path) -> list[Answer] | None:
    """None if the file has no sheet's header."""
    rows = read_table(path, *([c, a] for a in _ANSWER_COLUMNS for c in _CLASS_COLUMNS))
    if rows is None:
        return None
    answers = (_answer(row, f"{path}, line {row.line}") for row in rows)
    return [answer for answer in answers if answer.titles is not None or answer.note]


def _answer(row: Row, place: str) -> Answer:
    cells = {column: _GUARD.sub(r"\1", cell) for column, cell in row.cells.items()}
    name = next(cells[column] for column in _CLASS_COLUMNS if column in cells)
    typed = next(cells[column] for column in _ANSWER_COLUMNS if column in cells)
    current, note = cells.get("current", ""), cells.get("note", cells.get("notes", ""))
    if (typed or note) and not name:
        raise Error(f"{place} has an answer, but no class. Nothing was recorded.")
    is_reviewed = cells.get("status", "").lower() == "reviewed"
    is_copy = is_reviewed and typed == current
    if not typed:
        titles = None
    elif is_copy:
        titles = _titles(current)
    elif typed.lower() == "ok":
        if not current:
            raise Error(f"{place}: `ok` confirms the `current` column, which is empty here.")
        titles = _titles(current)
    else:
        if re.fullmatch(r"\d([ ,;+]+\d)+", typed):
            typed = re.sub(r"\D+", "|", typed)
        titles = tuple(_numbered(title, cells, place) for title in _titles(typed))
    saw = _titles(current) if is_reviewed and current else None
    stamp, identity = cells.get("stamp", ""), _identity(name, cells)
    return Answer(name, titles, note, place, is_copy, stamp=stamp, saw=saw, identity=identity)


def _identity(class_id: str, cells: Mapping[str, str]) -> ClassIdentity | None:
    """Return the class as a row of our own sheets shows it. A wnid needs no more than itself."""
    if WNID.fullmatch(class_id) or not (cells.get("names") and "current" in cells):
        return None
    return ClassIdentity(class_id, cells["names"].split(", ")[0], cells.get("kind"))


def _titles(cell: str) -> tuple[str, ...]:
    if " ".join(cell.lower().split()) in _SAYS_NONE:
        return ()
    # No title can hold a bar. A cell of nothing else is refused as a title, not read as none.
    return tuple(filter(None, map(str.strip, re.split(r"[|\n]", cell)))) or (cell,)


def _numbered(title: str, cells: Mapping[str, str], place: str) -> str:
    """A digit means a candidate of the sheet itself: the matcher may since have changed."""
    if not (found := re.fullmatch(r"(?i)(\d)( *#.+| *\[broader\])?", title)):
        return title
    if not (candidate := cells.get(f"candidate_{found[1]}")):
        raise Error(f"{place} has no candidate {found[1]}. Nothing was recorded.")
    return read_written(candidate).title + found[2] if found[2] else candidate


def write_csv(path: Path, text: str, kind: str, force: bool) -> None:
    if path.suffix.lower() in (*WORKBOOK_SUFFIXES, *OTHER_SPREADSHEET_SUFFIXES, ".jsonl"):
        raise Error(f"{path} cannot take a CSV file. Give a name that ends in .csv.")
    write_outputs({path: text.encode(errors="replace")}, kind, force)
