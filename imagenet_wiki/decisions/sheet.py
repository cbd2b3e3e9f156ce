"""Writing a sheet for review in a spreadsheet, and reading its answers back for `decide`.

A sheet has a row for each class, with its present articles under `current` and the matcher's best
candidates beside them. A person fills in `decision` and `note`, as docs/decisions.md describes.
The last two columns tie a row to its class: `kind` is the user's word for what the class is, and
`stamp` is a hash of its history in the decision log. A class's id is called `wnid`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.decisions.answers import Answer
from imagenet_wiki.decisions.identity import ClassIdentity
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.pages import format_page, parse_page
from imagenet_wiki.decisions.status import QUEUED, Choice, Status
from imagenet_wiki.matching.result import Match
from imagenet_wiki.support import Error, Row, read_table
from imagenet_wiki.support.outputs import write_outputs
from imagenet_wiki.support.reading import OTHER_SPREADSHEET_SUFFIXES, WORKBOOK_SUFFIXES
from imagenet_wiki.support.tables import spreadsheet_csv

_NO_ARTICLE = "no article"
_WAYS_TO_SAY_NO_ARTICLE = (_NO_ARTICLE, "none", "-", "–")
# Each candidate takes three columns, so more would make the sheet hard to read.
_CANDIDATES_PER_ROW = 5
# A sheet of a person's own may use any of these names for its two required columns.
_CLASS_COLUMNS = ("wnid", "id", "class")
_DECISION_COLUMNS = ("decision", "titles")

# This matches the apostrophe that `spreadsheet_text` puts before text that would run as a formula,
# which starts with =, +, - or @. It captures the delimiter before the apostrophe, if there is one.
_FORMULA_GUARD = re.compile(r"""(^|[;\t\r\n])'(?=['"\s]*[=+\-@＝＋－＠])""")
# This matches "1 3", "1,3" and "1+3".
_SEVERAL_CANDIDATE_NUMBERS = re.compile(r"\d([ ,;+]+\d)+")
# This matches "2", "2#Heading" and "2 [broader]".
_CANDIDATE_NUMBER = re.compile(r"(?P<number>\d)(?P<suffix> *#.+| *\[broader\])?", re.IGNORECASE)


def format_sheet(
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    choices: Mapping[str, Choice],
    log: DecisionLog,
) -> str:
    """Return the text of a sheet as CSV, with a header and a row for each class.

    `matches` has each class's candidates, and `choices` its status and articles, both by class id.
    """
    header = ["wnid", "names", "gloss", "split", "status", "current", "decision", "note"]
    for number in range(1, _CANDIDATES_PER_ROW + 1):
        header += [f"candidate_{number}", f"confidence_{number}", f"opening_{number}"]
    header += ["kind", "stamp"]

    rows = [header]
    for c in classes:
        cells = _row_cells(c, matches[c.wnid], choices[c.wnid], log)
        rows.append([cells.get(column, "") for column in header])
    return spreadsheet_csv(rows)


def _row_cells(c: ImageClass, match: Match, choice: Choice, log: DecisionLog) -> dict[str, str]:
    """Return the text of one class's row, by column. Columns of absent candidates are left out."""
    current = " | ".join(choice.written)
    if not current and choice.status not in QUEUED:
        current = _NO_ARTICLE
    notes = log.notes(c.wnid)
    cells = {
        "wnid": c.wnid,
        "names": ", ".join(c.names),
        "gloss": c.gloss,
        "split": c.split,
        "status": choice.status,
        "current": current,
        "decision": current if choice.status == Status.REVIEWED else "",
        "note": notes[-1].note if notes else "",
        "kind": log.classes.identity(c.wnid).kind or "",
        "stamp": log.stamp(c.wnid),
    }
    for number, candidate in enumerate(match.candidates[:_CANDIDATES_PER_ROW], start=1):
        page = format_page(candidate.title, candidate.relation, candidate.section)
        cells[f"candidate_{number}"] = page
        cells[f"confidence_{number}"] = f"{candidate.confidence:.0%}"
        cells[f"opening_{number}"] = candidate.opening
    return cells


def read_sheet(path: Path) -> list[Answer] | None:
    """Return an answer for each row with a decision or a note, or None if the file is no sheet."""
    headers = [
        [class_column, decision_column]
        for decision_column in _DECISION_COLUMNS
        for class_column in _CLASS_COLUMNS
    ]
    rows = read_table(path, *headers)
    if rows is None:
        return None
    answers = [_parse_row(row, f"{path}, line {row.line}") for row in rows]
    return [answer for answer in answers if answer.titles is not None or answer.note]


def _parse_row(row: Row, place: str) -> Answer:
    """Turn a row of a sheet into an answer. `place` names the file and line in messages."""
    cells = {column: _FORMULA_GUARD.sub(r"\1", cell) for column, cell in row.cells.items()}
    class_id = next(cells[column] for column in _CLASS_COLUMNS if column in cells)
    decision = next(cells[column] for column in _DECISION_COLUMNS if column in cells)
    note = cells.get("note", cells.get("notes", ""))
    if (decision or note) and not class_id:
        raise Error(f"{place} has an answer, but no class. Nothing was recorded.")

    current = cells.get("current", "")
    was_reviewed = cells.get("status", "").lower() == Status.REVIEWED
    is_exported_decision = was_reviewed and decision == current
    if not decision:
        titles = None
    elif is_exported_decision:
        # We wrote this cell, so even "1" or "OK" in it is a title.
        titles = _split_titles(decision)
    else:
        titles = _parse_decision(decision, cells, place)
    return Answer(
        class_id,
        titles,
        note,
        place,
        is_exported_decision=is_exported_decision,
        stamp=cells.get("stamp", ""),
        shown_decision=_split_titles(current) if was_reviewed and current else None,
        identity=_row_identity(class_id, cells),
    )


def _parse_decision(decision: str, cells: Mapping[str, str], place: str) -> tuple[str, ...]:
    """Return the articles that a person means by what they typed under `decision`.

    `ok` means the row's current articles, and a digit one of its candidates. `cells` is the whole
    row, by column. An empty tuple means that the class has no article.
    """
    if decision.lower() == "ok":
        if not cells.get("current"):
            raise Error(f"{place}: `ok` confirms the `current` column, which is empty here.")
        return _split_titles(cells["current"])
    if _SEVERAL_CANDIDATE_NUMBERS.fullmatch(decision):
        items: Sequence[str] = re.findall(r"\d", decision)
    else:
        items = _split_titles(decision)
    return tuple(_expand_candidate_number(item, cells, place) for item in items)


def _split_titles(cell: str) -> tuple[str, ...]:
    """Split a cell at bars and line breaks, which no title holds. Return () for "no article"."""
    if " ".join(cell.lower().split()) in _WAYS_TO_SAY_NO_ARTICLE:
        return ()
    titles = tuple(title.strip() for title in re.split(r"[|\n]", cell) if title.strip())
    # A cell with nothing but bars must be refused as an unknown title, and not mean "no article".
    return titles or (cell,)


def _expand_candidate_number(item: str, cells: Mapping[str, str], place: str) -> str:
    """Replace the digit in "2" or "2#Heading" by that candidate. Return any other item as it is.

    The candidate is taken from the row's own `cells`, since the matcher's may have changed.
    """
    match = _CANDIDATE_NUMBER.fullmatch(item)
    if not match:
        return item
    candidate = cells.get(f"candidate_{match['number']}")
    if not candidate:
        raise Error(f"{place} has no candidate {match['number']}. Nothing was recorded.")
    if match["suffix"]:
        return parse_page(candidate).title + match["suffix"]
    return candidate


def _row_identity(class_id: str, cells: Mapping[str, str]) -> ClassIdentity | None:
    """Return the class as a row of our own sheet describes it, by its id, name and kind.

    Return None for a person's own sheet, and for a WordNet id, which identifies its class alone.
    """
    is_our_sheet = cells.get("names") and "current" in cells
    if WNID.fullmatch(class_id) or not is_our_sheet:
        return None
    main_name = cells["names"].split(", ")[0]
    return ClassIdentity(class_id, main_name, cells.get("kind"))


def write_csv(path: Path, text: str, kind: str, force: bool) -> None:
    """Write the text of a sheet or a list to `path`, unless that is named as another format.

    `kind` is the sort of output that it is. A file that someone has edited, or that is of another
    kind, is replaced only with `force`.
    """
    if path.suffix.lower() in (*WORKBOOK_SUFFIXES, *OTHER_SPREADSHEET_SUFFIXES, ".jsonl"):
        raise Error(f"{path} cannot take a CSV file. Give a name that ends in .csv.")
    write_outputs({path: text.encode(errors="replace")}, kind, force)
