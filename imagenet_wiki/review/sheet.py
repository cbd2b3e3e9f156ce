"""A spreadsheet for review elsewhere: written with the candidates, read back with the answers."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from imagenet_wiki.errors import Error
from imagenet_wiki.review.choices import QUEUED, Choice
from imagenet_wiki.review.log import DecisionLog
from imagenet_wiki.review.verdicts import Verdict
from imagenet_wiki.tables import Row, read_table
from imagenet_wiki.workspace import Workspace

NO_ARTICLE = "no article"
_SAYS_NONE = (NO_ARTICLE, "none", "-", "–")
_CANDIDATES = 5
_CLASS_COLUMNS = ("wnid", "id", "class")
_ANSWER_COLUMNS = ("decision", "titles")
# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=['"\s]*[=+\-@＝＋－＠])""")
_GUARD = re.compile(r"""(^|[;\t\r\n])'(?=['"\s]*[=+\-@＝＋－＠])""")


def sheet_text(workspace: Workspace, choices: Mapping[str, Choice]) -> str:
    log = DecisionLog(workspace.curation, workspace.index.site.name)
    header = ["wnid", "names", "gloss", "split", "status", "current", "decision", "note"]
    for number in range(1, _CANDIDATES + 1):
        header += [f"candidate_{number}", f"confidence_{number}", f"opening_{number}"]
    rows = [header]
    for c in workspace.classes:
        choice = choices[c.wnid]
        current = " | ".join(choice.titles) or ("" if choice.status in QUEUED else NO_ARTICLE)
        decision = current if choice.status == "reviewed" else ""
        note = "".join(record.note for record in log.notes(c.wnid)[-1:])
        row = [c.wnid, ", ".join(c.names), c.gloss, c.split, choice.status, current, decision, note]
        for candidate in workspace.matches[c.wnid].candidates[:_CANDIDATES]:
            row += [candidate.title, f"{candidate.confidence:.0%}", candidate.opening]
        rows.append(row + [""] * (len(header) - len(row)))
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub(r"\1'", cell) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()  # Without the mark, Excel does not read UTF-8.


def read_sheet(path: Path) -> list[Verdict] | None:
    """None if the file has no sheet's header."""
    rows = read_table(path, *([c, a] for a in _ANSWER_COLUMNS for c in _CLASS_COLUMNS))
    if rows is None:
        return None
    verdicts = (_verdict(row, f"{path}, line {row.line}") for row in rows)
    return [verdict for verdict in verdicts if verdict.titles is not None or verdict.note]


def _verdict(row: Row, place: str) -> Verdict:
    cells = {column: _GUARD.sub(r"\1", cell) for column, cell in row.cells.items()}
    name = next(cells[column] for column in _CLASS_COLUMNS if column in cells)
    answer = next(cells[column] for column in _ANSWER_COLUMNS if column in cells)
    current, note = cells.get("current", ""), cells.get("note", cells.get("notes", ""))
    if (answer or note) and not name:
        raise Error(f"{place} has an answer, but no class. Nothing was recorded.")
    is_copy = cells.get("status", "").lower() == "reviewed" and answer == current
    if not answer:
        titles = None
    elif is_copy:
        titles = _titles(current)
    elif answer.lower() == "ok":
        if not current:
            raise Error(f"{place}: `ok` confirms the `current` column, which is empty here.")
        titles = _titles(current)
    else:
        if re.fullmatch(r"\d([ ,;+]+\d)+", answer):
            answer = re.sub(r"\D+", "|", answer)
        titles = tuple(_numbered(title, cells, place) for title in _titles(answer))
    return Verdict(name, titles, note, place, is_copy)


def _titles(cell: str) -> tuple[str, ...]:
    if " ".join(cell.lower().split()) in _SAYS_NONE:
        return ()
    # No title can hold a bar. A cell of nothing else is refused as a title, not read as none.
    return tuple(filter(None, map(str.strip, re.split(r"[|\n]", cell)))) or (cell,)


def _numbered(title: str, cells: Mapping[str, str], place: str) -> str:
    """A digit means a candidate of the sheet itself: the matcher may since have changed."""
    if not re.fullmatch(r"\d", title):
        return title
    if not (candidate := cells.get(f"candidate_{title}")):
        raise Error(f"{place} has no candidate {title}. Nothing was recorded.")
    return candidate
