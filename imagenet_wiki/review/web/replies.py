"""What the page is told. `scripts/check-page` holds the page's scripts to these types."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from imagenet_wiki.review.web import bodies
from imagenet_wiki.review.web.bodies import Part, Shown

Outcome = Literal["done", "refused", "stale"]
Marked = list[tuple[str, str]]  # pieces of text, each with what it matches: name, gloss or nothing


@dataclass(frozen=True)
class Welcome:
    source: str
    wiki_api: str | None
    token: str
    audit: int | None
    damaged: list[int]  # lines of the log
    reviewer: str | None = None


@dataclass(frozen=True)
class Said:
    message: str


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    seconds_per_class: float | None


@dataclass(frozen=True)
class Pong:
    progress: Progress
    reviewer: str
    version: str  # It changes with the log.
    saved: str  # what the unsettled answer wrote, if it wrote anything


@dataclass(frozen=True)
class Named:
    id: str
    name: str


@dataclass(frozen=True)
class Brief:
    id: str
    name: str
    split: str
    status: str
    articles: tuple[str, ...] | None  # None while the class is undecided


@dataclass(frozen=True)
class Sharer:
    c: Brief
    what: str


@dataclass(frozen=True)
class CandidateView:
    label: str
    part: Part
    confidence: float | None
    is_long_shot: bool
    opening: Marked
    how: str
    pros: list[str]
    cons: list[str]
    categories: str
    named_by: list[str]
    others: list[Sharer]
    more_others: int
    url: str | None


@dataclass(frozen=True)
class Kin:
    heading: str
    count: int
    classes: list[Brief]


@dataclass(frozen=True)
class ClassView:
    brief: Brief
    names: tuple[str, ...]
    gloss: str
    path: list[Named]
    photos: list[str]
    by: str
    verdict: str
    warnings: list[str]
    notes: list[tuple[str, str]]  # who wrote each, and what
    family: list[Kin]
    rejected: list[tuple[str, str]]  # titles, and why


@dataclass(frozen=True)
class Passage:
    heading: str
    level: int
    paragraphs: list[Marked]


@dataclass(frozen=True)
class ProseView:
    passages: list[Passage]


@dataclass(frozen=True)
class Reading:
    number: int  # of the candidate
    prose: ProseView
    sections: list[str]  # the headings that can be chosen


@dataclass(frozen=True)
class Screen:
    shown: Shown
    scene: str  # It changes with the class, its stamp and its list, and not with the marks.
    c: ClassView | None
    candidates: list[CandidateView]
    end: list[str]  # what to say when the queue has ended
    progress: Progress
    message: str
    outcome: Outcome
    reading: Reading | None


@dataclass(frozen=True)
class Card:
    brief: Brief
    stamp: str
    names: tuple[str, ...]
    gloss: str
    photos: list[str]
    candidates: list[CandidateView]  # the answer on offer, or else the nearest miss


@dataclass(frozen=True)
class Grid:
    cards: list[Card]
    progress: Progress


@dataclass(frozen=True)
class Reviewer:
    name: str
    single: int = 0
    grid: int = 0
    bulk: int = 0
    recent: int = 0


@dataclass(frozen=True)
class AuditView:
    precision: str  # These two are rounded here, so that they read as `status` prints them.
    interval: str
    sample: str
    advice: str


@dataclass(frozen=True)
class Summary:
    counts: dict[str, dict[str, int]]  # by split and status
    reviewers: list[Reviewer]
    audit: AuditView | None
    problems: dict[str, int]
    short_text: int
    unmeasured: int


@dataclass(frozen=True)
class TableRow:
    brief: Brief
    gloss: str
    guess: str
    confidence: float | None
    length: int | None
    by: str | None
    via: str | None
    problems: list[str]


@dataclass(frozen=True)
class Branch:
    id: str
    name: str
    parent: str
    count: int


@dataclass(frozen=True)
class TableView:
    version: str
    summary: Summary | None  # None if the page has that of this version
    count: int
    page: int
    page_size: int
    under: list[Branch]  # of the word that was given: the one that was taken, and the others
    rows: list[TableRow]
    problem: str  # why these filters give no rows


@dataclass(frozen=True)
class ExportState:
    out: str
    options: bodies.Exporting  # of the export that is there
    is_running: bool
    lines: list[str]  # how the last one went
    has_failed: bool


@dataclass(frozen=True)
class _Protocol:
    about: Welcome
    said: Said
    pong: Pong
    screen: Screen
    grid: Grid
    table: TableView
    export: ExportState
    intent: bodies.Intent


class _ForTypeScript(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        return True  # A reply has every field, default or not.

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> str:
    adapter = TypeAdapter(_Protocol)
    return json.dumps(adapter.json_schema(mode="serialization", schema_generator=_ForTypeScript))
