"""An entry of the decision log: making one, writing it as a line of JSON, and reading it back.

The log records which articles people chose for each class. docs/decisions.md describes its format.
Users keep their logs for good, so the keys and values that are written here must not change.
"""

import getpass
import json
import os
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.identity import ClassIdentity
from imagenet_wiki.decisions.pages import ChosenPage
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support import Error

# The newest format of a line. Only a line with a section or a broader article is written in it,
# since a reader of format 1 would take those for the class's own article.
FORMAT = 2

# An entry's action says what it does. The first two are decisions.
CHOOSE = "choose"  # A person chose the class's articles, or said that it has none.
BULK = "bulk"  # `review --accept-above` accepted the matcher's best candidate unseen.
NOTE = "note"  # A person wrote a note on the class.
UNDO = "undo"  # A person took back an earlier entry.
ACTIONS = (CHOOSE, BULK, NOTE, UNDO)

# An entry's `via` is this if it was made in the browser's grid, which shows many classes at once.
GRID = "grid"

# The length of an entry's random id. It keeps a line short, and makes a clash very unlikely.
_ID_HEX_DIGITS = 12
# A page id must fit a signed 64-bit integer to be looked up in the index.
_MAX_PAGE_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One line of the decision log."""

    # A random id for this entry, by which later entries refer to it.
    id: str
    # The id of the class that it applies to. If the list of classes has been numbered anew, the
    # log puts the present id here, and `identity` keeps the one that was written.
    wnid: str
    # One of ACTIONS.
    action: str
    # When it was made, with a time zone.
    at: datetime
    # The first of the class's `names`. It identifies the class, and is not for showing.
    name: str = ""
    # The reviewer's name.
    by: str = ""
    # The name of the dump that the reviewer was looking at.
    dump: str = ""
    # The chosen articles. A decision with none says that the class has no article.
    pages: tuple[ChosenPage, ...] = ()
    # The text of a note, or for BULK, the confidence.
    note: str = ""
    # The ids of the decisions that this one overrides, or for UNDO, of the entry that it undoes.
    replaces: tuple[str, ...] = ()
    # The name of the sheet or list that the answer was read from, if any.
    file: str = ""
    # A hash of that file's path, since colleagues' files often have the same name.
    file_id: str = ""
    # GRID, or "" for an answer that was given in any other way.
    via: str = ""
    # The size of the audit's random sample, if the class was decided in an audit. Otherwise 0.
    audit: int = 0
    # The class as it was when the line was written. `DecisionLog.append` fills this in.
    identity: ClassIdentity = field(default=ClassIdentity(""), compare=False)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(page.title for page in self.pages)

    @property
    def written(self) -> tuple[str, ...]:
        """Return the chosen articles as people write them: `Dog`, `Dog#Breeds`, `Dog [broader]`."""
        return tuple(page.label for page in self.pages)

    def to_line(self) -> bytes:
        """Return the entry as a line of JSON in UTF-8, in the oldest format that can hold it."""
        fits_format_1 = all(page.relation == Relation.SAME for page in self.pages)
        is_decision = self.action in (CHOOSE, BULK)
        # A field that is None here is left out of the line.
        fields = {
            "format": 1 if fits_format_1 else FORMAT,
            "wnid": self.wnid,
            "name": self.name,
            "kind": self.identity.kind,
            "action": self.action,
            "titles": self.titles if is_decision else None,
            "relations": None if fits_format_1 else [page.relation for page in self.pages],
            "sections": None if fits_format_1 else [page.section for page in self.pages],
            "note": self.note or None,
            "by": self.by,
            "at": self.at.isoformat(timespec="microseconds").replace("+00:00", "Z"),
            "dump": self.dump,
            "file": self.file or None,
            "file_id": self.file_id or None,
            "via": self.via or None,
            "audit": self.audit or None,
            "id": self.id,
            "replaces": self.replaces or None,
            "page_ids": [page.page_id for page in self.pages] or None,
            "openings": [page.opening for page in self.pages] or None,
            "neighbours": self.identity.neighbours or None,
            "has_namesake": self.identity.has_namesake or None,
        }
        present = {key: value for key, value in fields.items() if value is not None}
        return json.dumps(present, ensure_ascii=False).encode(errors="replace") + b"\n"


@dataclass(frozen=True)
class Author:
    """A reviewer, who signs new entries."""

    name: str
    dump: str  # the name of the dump that the reviewer is looking at

    def record(
        self,
        action: str,
        c: ImageClass,
        pages: Sequence[ChosenPage] = (),
        replaces: Sequence[LogEntry] = (),
        note: str = "",
    ) -> LogEntry:
        """Make an entry on the class `c`, signed by this author and dated now. Nothing is saved.

        `action` is one of ACTIONS, and `pages` are the chosen articles. `replaces` are the entries
        that the new one overrides or undoes.
        """
        return LogEntry(
            id=uuid.uuid4().hex[:_ID_HEX_DIGITS],
            wnid=c.wnid,
            action=action,
            at=datetime.now(UTC),
            name=c.names[0],
            by=self.name,
            dump=self.dump,
            pages=tuple(pages),
            note=note,
            replaces=tuple(entry.id for entry in replaces),
        )


def current_author(origin: Origin, index: Index, reviewer: str | None = None) -> Author:
    """Return the author of new entries on the dump that `origin` describes and `index` holds.

    The name is `reviewer`, or else IMAGENET_WIKI_REVIEWER, or else the user's login name.
    """
    try:
        name = reviewer or os.environ.get("IMAGENET_WIKI_REVIEWER") or getpass.getuser()
    except (KeyError, OSError):
        # A container's user may have no name.
        name = "unknown"
    newest_edit_date = index.newest_revision[: len("YYYY-MM-DD")]
    if newest_edit_date and not origin.date:
        # A name such as enwiki-latest does not say which dump it was.
        return Author(name, f"{origin.name} ({newest_edit_date})")
    return Author(name, origin.name)


def parse_entry(fields: Any, place: str) -> LogEntry:
    """Make an entry from `fields`, the parsed JSON of the line that `place` names.

    Raise ValueError, with the cause, if the JSON is not a valid entry. Raise Error if it is in a
    newer format than this release can read.
    """
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if _typed_field(fields, "format", int) > FORMAT:
        raise Error(
            f"{place} is in format {fields['format']}, which a newer imagenet-wiki wrote. "
            "Upgrade imagenet-wiki to read it."
        )
    action = _typed_field(fields, "action", str)
    if action not in ACTIONS:
        raise ValueError(f"its action is none of {', '.join(ACTIONS)}")
    pages = _parse_pages(fields, is_decision=action in (CHOOSE, BULK))
    at = datetime.fromisoformat(_typed_field(fields, "at", str))

    # Format 1 allows unknown fields, and these were added later. So a value of another type may be
    # someone's own field, and is ignored.
    audit = fields.get("audit")
    file_id = fields.get("file_id")
    return LogEntry(
        id=_typed_field(fields, "id", str),
        wnid=_typed_field(fields, "wnid", str),
        action=action,
        at=at if at.tzinfo else at.replace(tzinfo=UTC),
        name=_typed_field(fields, "name", str, default=""),
        by=_typed_field(fields, "by", str, default=""),
        dump=_typed_field(fields, "dump", str, default=""),
        pages=pages,
        note=_typed_field(fields, "note", str, default=""),
        replaces=tuple(_typed_list(fields, "replaces", str, default=[])),
        file=_typed_field(fields, "file", str, default=""),
        file_id=file_id if isinstance(file_id, str) else "",
        via=GRID if fields.get("via") == GRID else "",
        audit=max(audit, 0) if type(audit) is int else 0,
        identity=_parse_identity(fields),
    )


def _parse_pages(fields: dict[str, Any], is_decision: bool) -> tuple[ChosenPage, ...]:
    """Join a line's parallel lists, such as `titles` and `page_ids`, into its articles.

    Only a decision must have `titles`. Raise ValueError if the lists do not fit together.
    """
    titles = _typed_list(fields, "titles", str, default=None if is_decision else [])
    page_ids = _typed_list(fields, "page_ids", int, default=[0] * len(titles))
    openings = _typed_list(fields, "openings", str, default=[""] * len(titles))
    if not len(titles) == len(page_ids) == len(openings):
        raise ValueError("its titles, page_ids and openings differ in number")
    if not all(0 <= page_id <= _MAX_PAGE_ID for page_id in page_ids):
        raise ValueError("a page id is out of range")
    if fields["format"] <= 1:
        return tuple(map(ChosenPage, titles, page_ids, openings))
    relations, sections = _parse_relations(fields, len(titles))
    return tuple(map(ChosenPage, titles, page_ids, openings, relations, sections))


def _parse_relations(fields: dict[str, Any], title_count: int) -> tuple[list[Relation], list[str]]:
    """Return each title's relation to the class, and each title's section heading or ""."""
    relations = _typed_list(fields, "relations", str, default=[Relation.SAME] * title_count)
    sections = _typed_list(fields, "sections", str, default=[""] * title_count)
    if not title_count == len(relations) == len(sections):
        raise ValueError("its titles, relations and sections differ in number")
    if not set(relations) <= set(Relation):
        raise ValueError(f"a relation is none of {', '.join(Relation)}")
    for relation, section in zip(relations, sections, strict=True):
        if (relation == Relation.SECTION) != bool(section):
            raise ValueError("its sections do not go with its relations")
    return list(map(Relation, relations)), sections


def _parse_identity(fields: dict[str, Any]) -> ClassIdentity:
    """Return the class as a line describes it. A later field of another type is ignored."""
    kind = fields.get("kind")
    neighbours = fields.get("neighbours")
    return ClassIdentity(
        id=_typed_field(fields, "wnid", str),
        name=_typed_field(fields, "name", str, default=""),
        kind=kind if isinstance(kind, str) else None,
        neighbours=tuple(map(str, neighbours)) if isinstance(neighbours, list) else (),
        has_namesake=fields.get("has_namesake") is True,
    )


def _typed_field(fields: dict[str, Any], key: str, value_type: type, default: Any = None) -> Any:
    """Return a field's value. Raise ValueError if it has another type, or is missing.

    A missing field is allowed if there is a `default`.
    """
    value = fields.get(key, default)
    if not isinstance(value, value_type):
        raise ValueError(f"`{key}` is missing or of the wrong type")
    return value


def _typed_list(
    fields: dict[str, Any], key: str, item_type: type, default: list[Any] | None
) -> list[Any]:
    """Return a field that must be a list of `item_type`. It is required if `default` is None."""
    items = _typed_field(fields, key, list, default)
    if not all(isinstance(item, item_type) for item in items):
        raise ValueError(f"`{key}` holds an item of the wrong type")
    return items
