"""What changed between two exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.dataset.card_file import OUR_KEY, read_metadata
from imagenet_wiki.dataset.folder import is_intact
from imagenet_wiki.dataset.schema import FORMAT
from imagenet_wiki.decisions.pages import format_page
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import Error

# A text that falls to this share of its length has probably been vandalised.
SHRANK_TO = 0.5
_LABELS = ("label", "position")
_DESCRIPTIONS = ("name", "names", "gloss", "group", "ancestors")
_ROWS_PER_BATCH = 250  # Each row may hold a long article.


@dataclass(frozen=True)
class Change:
    """One way in which one class differs between two exports."""

    wnid: str
    name: str
    old: tuple[str, ...]  # articles, or else what changed: the status, split, labels or row
    new: tuple[str, ...]


@dataclass(frozen=True)
class TextChange:
    """A page that a class has in both exports, with another text in each."""

    wnid: str
    name: str
    title: str
    old_length: int  # in characters
    new_length: int


@dataclass(frozen=True)
class Diff:
    """The differences between two exports, with a list for each kind of change."""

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
    described: list[Change] = field(default_factory=list)  # in a name, gloss, group or ancestor
    # In any other column, such as `prompts`, though their articles and texts are the same.
    otherwise: list[Change] = field(default_factory=list)
    shrank: list[TextChange] = field(default_factory=list)  # the sharpest first
    edited: list[TextChange] = field(default_factory=list)  # the other texts that differ

    @property
    def summary(self) -> str:
        """Return a line that counts the classes with each kind of change."""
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
        wnids_by_kind = {
            kind: {change.wnid for change in changes} for kind, changes in kinds.items() if changes
        }
        if not wnids_by_kind:
            return "no class changed"
        counts = ", ".join(f"{len(wnids):,} {kind}" for kind, wnids in wnids_by_kind.items())
        differing = set().union(*wnids_by_kind.values())
        return f"{len(differing):,} of {self.classes:,} classes differ: {counts}"


class _Text(NamedTuple):
    """A class's article, with a digest for its text: two whole exports may not fit in memory."""

    title: str
    section: str
    is_broader: bool
    page_id: int
    length: int
    digest: int

    @property
    def written(self) -> str:
        """Return the article as people write it: `Dog`, `Dog#Breeds` or `Dog [broader]`."""
        relation = Relation.BROADER if self.is_broader else Relation.SAME
        return format_page(self.title, relation, self.section)


class _Exported(NamedTuple):
    """What is compared of one class's row."""

    name: str
    split: str
    status: str
    texts: tuple[_Text, ...]
    cells: dict[str, int | None]  # the labels, and a digest of each other column

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(text.written for text in self.texts)


def compare_exports(old: Path, new: Path) -> Diff:
    """Return the differences between the exports in two folders, after reading all their rows."""
    return _compare(_read(old, _class_files(old)), _read(new, _class_files(new)))


def how_much_changed(old: Path, new: Path) -> str:
    """Return `Diff.summary` for two exports, or "" unless both are exports that can be read."""
    try:
        if not read_metadata(old):
            return ""
        old_files = _class_files(old)
        new_files = _class_files(new)
        # A file's name holds the hash of its content, so a file that both have needs no comparing.
        same = {name for name in old_files.keys() & new_files.keys() if is_intact(old, name)}
        before = _read(old, {name: old_files[name] for name in old_files if name not in same})
        after = _read(new, {name: new_files[name] for name in new_files if name not in same})
    except Error:
        return ""
    diff = _compare(before, after)
    unchanged = sum(pq.read_metadata(new / name).num_rows for name in same)
    return replace(diff, classes=diff.classes + unchanged).summary


def _compare(before: dict[str, _Exported], after: dict[str, _Exported]) -> Diff:
    """Return the differences between two exports' rows, which are keyed by the classes' ids."""
    diff = Diff(len(before | after))
    for wnid, then in before.items():
        if wnid not in after:
            diff.removed.append(Change(wnid, then.name, then.written, ()))
    for wnid, now in after.items():
        if wnid in before:
            _compare_articles(diff, wnid, before[wnid], now)
            _compare_cells(diff, wnid, before[wnid], now)
        else:
            diff.added.append(Change(wnid, now.name, (), now.written))
    diff.moved.extend(_moved(before, after))
    for changes in (diff.shrank, diff.edited):
        changes.sort(key=lambda change: change.new_length / max(change.old_length, 1))
    return diff


def _compare_articles(diff: Diff, wnid: str, then: _Exported, now: _Exported) -> None:
    """Add to `diff` any change in which articles a class has, and in their texts."""
    if then.written != now.written:
        change = Change(wnid, now.name, then.written, now.written)
        if not then.texts:
            diff.gained.append(change)
        elif not now.texts:
            diff.lost.append(change)
        else:
            diff.changed.append(change)
    for new_text in now.texts:
        old_text = _same_page(new_text, then.texts)
        if old_text is None or old_text.digest == new_text.digest:
            continue
        edit = TextChange(wnid, now.name, new_text.written, old_text.length, new_text.length)
        if new_text.length <= SHRANK_TO * old_text.length:
            diff.shrank.append(edit)
        else:
            diff.edited.append(edit)


def _same_page(text: _Text, old_texts: tuple[_Text, ...]) -> _Text | None:
    """Find the old text that is the same part of the same page as `text`.

    The page is found by its title or, since a page can be renamed and blanked at once, by its id.
    """
    same_part = [old for old in old_texts if old.section == text.section]
    same_title = [old for old in same_part if old.title == text.title]
    same_id = [old for old in same_part if text.page_id and old.page_id == text.page_id]
    return next(iter(same_title + same_id), None)


def _compare_cells(diff: Diff, wnid: str, then: _Exported, now: _Exported) -> None:
    """Add to `diff` any change in a class's status, split, labels and other columns.

    Only the columns that both exports have are compared, since an earlier format lacks some.
    """
    if then.status != now.status:
        diff.status.append(Change(wnid, now.name, (then.status,), (now.status,)))
    if then.split != now.split:
        diff.split.append(Change(wnid, now.name, (then.split,), (now.split,)))

    columns = [name for name, value in now.cells.items() if then.cells.get(name, value) != value]
    labels = [name for name in columns if name in _LABELS]
    descriptions = tuple(name for name in columns if name in _DESCRIPTIONS)
    others = tuple(name for name in columns if name not in (*_LABELS, *_DESCRIPTIONS))
    if labels:
        old_labels = tuple(f"{name} {then.cells[name]}" for name in labels)
        new_labels = tuple(f"{name} {now.cells[name]}" for name in labels)
        diff.relabelled.append(Change(wnid, now.name, old_labels, new_labels))
    if descriptions:
        diff.described.append(Change(wnid, now.name, (), descriptions))
    # Another article or status changes the other columns too, which is not worth saying.
    old_texts = [(text.written, text.digest) for text in then.texts]
    new_texts = [(text.written, text.digest) for text in now.texts]
    if others and old_texts == new_texts and then.status == now.status:
        diff.otherwise.append(Change(wnid, now.name, (), others))


def _moved(before: dict[str, _Exported], after: dict[str, _Exported]) -> Iterator[Change]:
    """Yield a change for each class that has another place in the order of its split.

    Only the classes that stayed in the split count, so that adding one class moves no other.
    """
    for split in dict.fromkeys(row.split for row in after.values()):
        old_rows = _row_numbers(before, split)
        new_rows = _row_numbers(after, split)
        old_order = [wnid for wnid in old_rows if wnid in new_rows]
        new_order = [wnid for wnid in new_rows if wnid in old_rows]
        for formerly_here, wnid in zip(old_order, new_order, strict=True):
            if formerly_here != wnid:
                old, new = f"row {old_rows[wnid]}", f"row {new_rows[wnid]}"
                yield Change(wnid, after[wnid].name, (old,), (new,))


def _row_numbers(rows: dict[str, _Exported], split: str) -> dict[str, int]:
    """Return the place of each class within a split, by its id."""
    wnids = [wnid for wnid, row in rows.items() if row.split == split]
    return {wnid: number for number, wnid in enumerate(wnids)}


def _class_files(out: Path) -> dict[str, str]:
    """Return the split of each file of an export's default config, by the file's path in it."""
    if not out.is_dir():
        raise Error(f"{out}: there is no such folder. Give the folders of two exports.")
    metadata = read_metadata(out)
    if not metadata:
        raise Error(f"{out} is not a dataset that imagenet-wiki exported: it lacks our README.md.")
    if metadata[OUR_KEY].get("format") not in range(FORMAT + 1):
        raise Error(f"{out} was exported by a newer imagenet-wiki. Upgrade to compare it.")
    with _explaining_damage(out):
        [files] = (c["data_files"] for c in metadata["configs"] if c["config_name"] == "default")
        return {str(file["path"]): file["split"] for file in files}


def _read(out: Path, split_by_file: dict[str, str]) -> dict[str, _Exported]:
    """Return the rows in these files of an export, by the classes' ids."""
    rows: dict[str, _Exported] = {}
    with _explaining_damage(out):
        for name, split in split_by_file.items():
            with pq.ParquetFile(out / name) as file:
                for batch in file.iter_batches(_ROWS_PER_BATCH):
                    rows |= {row["wnid"]: _summarise(row, split) for row in batch.to_pylist()}
    return rows


@contextmanager
def _explaining_damage(out: Path) -> Iterator[None]:
    """Turn whatever goes wrong in reading an export into an Error that names it."""
    try:
        yield
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError) as error:
        raise Error(f"{out} is damaged, and cannot be compared: {error}") from None


def _summarise(row: dict[str, Any], split: str) -> _Exported:
    """Reduce a row of the default config to what is compared of it."""
    relations = row.get("relations") or [Relation.SAME] * len(row["titles"])
    parts = zip(row["titles"], row["texts"], row["urls"], row["page_ids"], relations, strict=True)
    texts = tuple(_summarise_text(*part) for part in parts)
    cells = {column: cell if column in _LABELS else _digest(cell) for column, cell in row.items()}
    name = row.get("name") or row["names"][0]
    return _Exported(name, split, row["status"], texts, cells)


def _digest(cell: object) -> int:
    """Return a hash of a cell, which holds within this process."""
    if isinstance(cell, dict):
        return hash(tuple(cell.items()))
    return hash(tuple(cell) if isinstance(cell, list) else cell)


def _summarise_text(title: str, text: str, url: str, page_id: int, relation: str) -> _Text:
    """Reduce one article of a row to a `_Text`. A section's heading is at the end of its URL."""
    section = ""
    if relation == Relation.SECTION:
        section = unquote(url.partition("#")[2]).replace("_", " ")
    return _Text(title, section, relation == Relation.BROADER, page_id, len(text), hash(text))
