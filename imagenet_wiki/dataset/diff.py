"""What changed between two exports."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.dataset.card_file import OUR_KEY, read_metadata
from imagenet_wiki.dataset.schema import FORMAT
from imagenet_wiki.decisions.pages import format_page
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import Error

SHRANK_TO = 0.5  # of its length, or less
_LABELS, _DESCRIPTIONS = ("label", "position"), ("names", "gloss", "group", "ancestors")


@dataclass(frozen=True)
class Change:
    wnid: str
    name: str
    old: tuple[str, ...]  # articles, or else what changed: the status, split, labels or row
    new: tuple[str, ...]


@dataclass(frozen=True)
class TextChange:
    wnid: str
    name: str
    title: str
    old_length: int  # in characters
    new_length: int


@dataclass(frozen=True)
class Diff:
    classes: int  # in either export
    added: list[Change] = field(default_factory=list)  # classes that only the new one has
    removed: list[Change] = field(default_factory=list)
    gained: list[Change] = field(default_factory=list)  # They had no article, and now have one.
    lost: list[Change] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)  # They have other articles.
    status: list[Change] = field(default_factory=list)
    split: list[Change] = field(default_factory=list)
    relabelled: list[Change] = field(default_factory=list)  # in `label` or `position`
    moved: list[Change] = field(default_factory=list)  # They are in another order in their split.
    # `new` has the names of the columns, here and below.
    described: list[Change] = field(default_factory=list)  # in names, gloss, group or ancestors
    # In any other column, such as `prompts`, though their articles and texts are the same.
    otherwise: list[Change] = field(default_factory=list)
    shrank: list[TextChange] = field(default_factory=list)  # the sharpest first
    edited: list[TextChange] = field(default_factory=list)  # the other texts that differ

    @property
    def summary(self) -> str:
        """One line."""
        kinds: dict[str, list[Change] | list[TextChange]] = {
            "added": self.added,
            "removed": self.removed,
            "gained an article": self.gained,
            "lost their article": self.lost,
            "changed article": self.changed,
            "changed status": self.status,
            "changed split": self.split,
            "changed label": self.relabelled,
            "changed row": self.moved,
            "changed description": self.described,
            "changed prompts or another column": self.otherwise,
            "shrank sharply": self.shrank,
            "changed text": self.edited,
        }
        wnids = {kind: {change.wnid for change in of} for kind, of in kinds.items() if of}
        if not wnids:
            return "no class changed"
        counts = ", ".join(f"{len(of):,} {kind}" for kind, of in wnids.items())
        return f"{len(set().union(*wnids.values())):,} of {self.classes:,} classes differ: {counts}"


class _Text(NamedTuple):
    """Of an article that a class has. Two whole exports would not fit in memory everywhere."""

    title: str
    section: str
    is_broader: bool
    page_id: int
    length: int
    digest: int

    @property
    def written(self) -> str:
        relation = Relation.BROADER if self.is_broader else Relation.SAME
        return format_page(self.title, relation, self.section)


class _Exported(NamedTuple):
    name: str
    split: str
    status: str
    texts: tuple[_Text, ...]
    cells: dict[str, int | None]  # the labels, and a digest of each other column

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(text.written for text in self.texts)


def compare_exports(old: Path, new: Path) -> Diff:
    before, after = _read(old), _read(new)
    diff = Diff(len(before | after))
    diff.removed.extend(
        Change(w, c.name, c.written, ()) for w, c in before.items() if w not in after
    )
    for wnid, now in after.items():
        if (then := before.get(wnid)) is None:
            diff.added.append(Change(wnid, now.name, (), now.written))
            continue
        if then.written != now.written:
            kind = (
                diff.changed
                if then.texts and now.texts
                else diff.lost
                if then.texts
                else diff.gained
            )
            kind.append(Change(wnid, now.name, then.written, now.written))
        if then.status != now.status:
            diff.status.append(Change(wnid, now.name, (then.status,), (now.status,)))
        if then.split != now.split:
            diff.split.append(Change(wnid, now.name, (then.split,), (now.split,)))
        _compare_cells(diff, wnid, then, now)
        for was, text in _same_pages(then, now):
            if was.digest != text.digest:
                is_sharp = text.length <= SHRANK_TO * was.length
                change = TextChange(wnid, now.name, text.written, was.length, text.length)
                (diff.shrank if is_sharp else diff.edited).append(change)
    diff.moved.extend(_moved(before, after))
    for changes in (diff.shrank, diff.edited):
        changes.sort(key=lambda change: change.new_length / max(change.old_length, 1))
    return diff


def _compare_cells(diff: Diff, wnid: str, then: _Exported, now: _Exported) -> None:
    """Of the columns that both have: an earlier format lacks some."""
    differ = [c for c, value in now.cells.items() if then.cells.get(c, value) != value]
    if labels := [column for column in differ if column in _LABELS]:
        old, new = (tuple(f"{c} {row.cells[c]}" for c in labels) for row in (then, now))
        diff.relabelled.append(Change(wnid, now.name, old, new))
    if described := tuple(column for column in differ if column in _DESCRIPTIONS):
        diff.described.append(Change(wnid, now.name, (), described))
    others = tuple(column for column in differ if column not in (*_LABELS, *_DESCRIPTIONS))
    texts = ([(text.written, text.digest) for text in row.texts] for row in (then, now))
    if others and operator.eq(*texts) and then.status == now.status:
        diff.otherwise.append(Change(wnid, now.name, (), others))


def _moved(before: dict[str, _Exported], after: dict[str, _Exported]) -> Iterator[Change]:
    """Among the classes that stayed in their split, so that one more class moves no other."""
    for split in dict.fromkeys(row.split for row in after.values()):
        old, new = (
            [w for w, row in rows.items() if row.split == split] for rows in (before, after)
        )
        was, now = ({wnid: row for row, wnid in enumerate(wnids)} for wnids in (old, new))
        stayed = [w for w in old if w in now], [w for w in new if w in was]
        for other, wnid in zip(*stayed, strict=True):
            if other != wnid:
                yield Change(wnid, after[wnid].name, (f"row {was[wnid]}",), (f"row {now[wnid]}",))


def how_much_changed(old: Path, new: Path) -> str:
    """One line; or none, unless both are exports that can be read."""
    try:
        return compare_exports(old, new).summary if read_metadata(old) else ""
    except Error:
        return ""


def _same_pages(then: _Exported, now: _Exported) -> Iterator[tuple[_Text, _Text]]:
    """By title or, since a page can be renamed and blanked at once, by id."""
    for text in now.texts:
        parts = [was for was in then.texts if was.section == text.section]
        same = [was for was in parts if was.title == text.title]
        same += [was for was in parts if was.page_id == text.page_id != 0]
        yield from ((was, text) for was in same[:1])


def _read(out: Path) -> dict[str, _Exported]:
    if not out.is_dir():
        raise Error(f"{out}: there is no such folder. Give the folders of two exports.")
    if not (metadata := read_metadata(out)):
        raise Error(f"{out} is not a dataset that imagenet-wiki exported: it lacks our README.md.")
    if metadata[OUR_KEY].get("format") not in range(FORMAT + 1):
        raise Error(f"{out} was exported by a newer imagenet-wiki. Upgrade to compare it.")
    classes: dict[str, _Exported] = {}
    try:
        [files] = (c["data_files"] for c in metadata["configs"] if c["config_name"] == "default")
        for file in files:
            classes |= dict(_rows(out / file["path"], file["split"]))
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError) as error:
        raise Error(f"{out} is damaged, and cannot be compared: {error}") from None
    return classes


def _rows(path: Path, split: str) -> Iterator[tuple[str, _Exported]]:
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(250):
            for row in batch.to_pylist():
                relations = row.get("relations") or [Relation.SAME] * len(row["titles"])
                parts = zip(
                    row["titles"],
                    row["texts"],
                    row["urls"],
                    row["page_ids"],
                    relations,
                    strict=True,
                )
                texts = tuple(_text(*part) for part in parts)
                cells = {c: v if c in _LABELS else _digest(v) for c, v in row.items()}
                yield row["wnid"], _Exported(row["names"][0], split, row["status"], texts, cells)


def _digest(cell: object) -> int:
    return hash(tuple(cell) if isinstance(cell, list) else cell)


def _text(title: str, text: str, url: str, page_id: int, relation: str) -> _Text:
    section = (
        unquote(url.partition("#")[2]).replace("_", " ") if relation == Relation.SECTION else ""
    )
    return _Text(title, section, relation == Relation.BROADER, page_id, len(text), hash(text))
