"""A line of the decision log. docs/decisions.md describes the format."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from imagenet_wiki.decisions.identity import ClassIdentity
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support import Error

FORMAT = 2  # only of a line with a section or a broader article, which format 1 would misread
CHOOSE, BULK, NOTE, UNDO = ACTIONS = ("choose", "bulk", "note", "undo")
GRID = "grid"  # `via`, of an answer that was given for a screenful of classes at once
BROADER_MARK = "[broader]"


def written(title: str, relation: str = Relation.SAME, section: str = "") -> str:
    """An article as people read and type it: `Dog`, `Dog#Breeds` or `Dog [broader]`."""
    if section:
        return f"{title}#{section}"
    return f"{title} {BROADER_MARK}" if relation == Relation.BROADER else title


@dataclass(frozen=True, slots=True)
class ChosenPage:
    """An article, with enough of it to know it again in another dump."""

    title: str
    page_id: int = 0  # 0 where it is not known
    opening: str = ""
    relation: Relation = Relation.SAME
    section: str = ""  # its heading, where the relation is SECTION


@dataclass(frozen=True, slots=True)
class LogEntry:
    id: str
    wnid: str  # of the class that it holds for, which a list may have numbered anew
    action: str
    at: datetime
    name: str = ""  # of the class
    by: str = ""
    dump: str = ""
    pages: tuple[ChosenPage, ...] = ()
    note: str = ""
    replaces: tuple[str, ...] = ()  # the decisions that its author saw, or the record undone
    file: str = ""  # the name of the sheet or list that it was read from
    file_id: str = ""  # a hash of that file's path, since colleagues' files share their names
    via: str = ""
    audit: int = 0  # the size of the random sample, if it was decided as one of those
    # The class as it was when the line was written. The log fills this in.
    identity: ClassIdentity = field(default=ClassIdentity(""), compare=False)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(page.title for page in self.pages)

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(written(page.title, page.relation, page.section) for page in self.pages)

    def to_line(self) -> bytes:
        is_plain = all(page.relation == Relation.SAME for page in self.pages)
        is_decision = self.action in (CHOOSE, BULK)
        fields = {
            "format": 1 if is_plain else FORMAT,
            "wnid": self.wnid,
            "name": self.name,
            "kind": self.identity.kind,
            "action": self.action,
            "titles": self.titles if is_decision else None,
            "relations": None if is_plain else [page.relation for page in self.pages],
            "sections": None if is_plain else [page.section for page in self.pages],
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
        line = json.dumps({k: v for k, v in fields.items() if v is not None}, ensure_ascii=False)
        return line.encode(errors="replace") + b"\n"


def parse_entry(fields: Any, place: str) -> LogEntry:
    """Raises ValueError, with the cause, for JSON that is not a record."""
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    if _field(fields, "format", int) > FORMAT:
        raise Error(
            f"{place} is in format {fields['format']}, which a newer imagenet-wiki wrote. "
            "Upgrade imagenet-wiki to read it."
        )
    if (action := _field(fields, "action", str)) not in ACTIONS:
        raise ValueError(f"its action is none of {', '.join(ACTIONS)}")
    titles = _items(fields, "titles", str, None if action in (CHOOSE, BULK) else [])
    page_ids = _items(fields, "page_ids", int, [0] * len(titles))
    openings = _items(fields, "openings", str, [""] * len(titles))
    if not len(titles) == len(page_ids) == len(openings):
        raise ValueError("its titles, page_ids and openings differ in number")
    if not all(0 <= page_id < 2**63 for page_id in page_ids):
        raise ValueError("a page id is out of range")
    relations, sections = _relations(fields if fields["format"] > 1 else {}, len(titles))
    # Format 1 ignored unknown fields, so these and the identity's may be someone's own.
    via, audit, file_id = fields.get("via"), fields.get("audit"), fields.get("file_id")
    at = datetime.fromisoformat(_field(fields, "at", str))
    return LogEntry(
        id=_field(fields, "id", str),
        wnid=_field(fields, "wnid", str),
        action=action,
        at=at if at.tzinfo else at.replace(tzinfo=UTC),
        pages=tuple(map(ChosenPage, titles, page_ids, openings, relations, sections)),
        via=GRID if via == GRID else "",
        audit=max(audit, 0) if type(audit) is int else 0,
        file_id=file_id if isinstance(file_id, str) else "",
        identity=_identity(fields),
        replaces=tuple(_items(fields, "replaces", str, [])),
        **{key: _field(fields, key, str, "") for key in ("name", "by", "dump", "note", "file")},
    )


def _identity(fields: dict[str, Any]) -> ClassIdentity:
    kind, neighbours = fields.get("kind"), fields.get("neighbours")
    return ClassIdentity(
        id=_field(fields, "wnid", str),
        name=_field(fields, "name", str, ""),
        kind=kind if isinstance(kind, str) else None,
        neighbours=tuple(map(str, neighbours)) if isinstance(neighbours, list) else (),
        has_namesake=fields.get("has_namesake") is True,
    )


def _relations(fields: dict[str, Any], count: int) -> tuple[list[Relation], list[str]]:
    relations = _items(fields, "relations", str, [Relation.SAME] * count)
    sections = _items(fields, "sections", str, [""] * count)
    if not count == len(relations) == len(sections):
        raise ValueError("its titles, relations and sections differ in number")
    if not set(relations) <= set(Relation):
        raise ValueError(f"a relation is none of {', '.join(Relation)}")
    if [relation == Relation.SECTION for relation in relations] != list(map(bool, sections)):
        raise ValueError("its sections do not go with its relations")
    return list(map(Relation, relations)), sections


def _field(fields: dict[str, Any], key: str, kind: type, default: Any = None) -> Any:
    if not isinstance(value := fields.get(key, default), kind):
        raise ValueError(f"`{key}` is missing or of the wrong type")
    return value


def _items(fields: dict[str, Any], key: str, kind: type, default: list[Any] | None) -> list[Any]:
    items = _field(fields, key, list, default)
    if not all(isinstance(item, kind) for item in items):
        raise ValueError(f"`{key}` holds an item of the wrong type")
    return items
