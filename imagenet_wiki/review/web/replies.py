"""The replies that the server sends to the review page. The fields' names are their JSON keys.

`scripts/check-page` checks the page's scripts against these types. An `id` is a class's id. A
`stamp` is a short hash of a class's history in the decision log. A label is an article as people
type it: `Dog`, `Dog#Breeds` or `Dog [broader]`.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.review.web.bodies import ArticlePart, Intent, ScreenState

# An answer is "stale" if the class or its candidates have changed since the page drew them.
AnswerOutcome = Literal["done", "refused", "stale"]
# Each piece of a text comes with what it matches in the class: "name", "gloss", or "" for nothing.
HighlightedText = list[tuple[str, str]]


@dataclass(frozen=True)
class ServerInfo:
    """What the page learns once, when it opens."""

    source: str  # the name of the dump
    wiki_api: str | None  # the api.php to ask for articles' pictures; None if offline
    token: str
    audit: int | None  # the size of the sample, if this review is an audit
    damaged: list[int]  # the numbers of half-written lines in the decision log
    reviewer: str | None = None  # None until the person has given a name


@dataclass(frozen=True)
class MessageReply:
    message: str


@dataclass(frozen=True)
class Progress:
    """How many classes of the queue are decided or skipped."""

    done: int
    total: int
    seconds_per_class: float | None


@dataclass(frozen=True)
class PingReply:
    progress: Progress
    reviewer: str
    version: str  # changes whenever the log does, or the options of the exported dataset
    saved: str  # what the answer whose reply was lost wrote, or "" if it wrote nothing


@dataclass(frozen=True)
class AncestorView:
    id: str
    name: str


@dataclass(frozen=True)
class ClassSummary:
    """A class and its present answer, as lists and tables show it."""

    id: str
    name: str
    split: str
    status: str
    articles: tuple[str, ...] | None  # their labels, or None while the class is undecided


@dataclass(frozen=True)
class SharingClass:
    """Another class that already has a candidate's article."""

    c: ClassSummary
    what: str  # "its parent", or else the class's id


@dataclass(frozen=True)
class CandidateView:
    label: str
    part: ArticlePart
    confidence: float | None  # None if the matcher did not rank it
    is_long_shot: bool  # whether neither the matcher, a list nor a reviewer speaks for it
    opening: HighlightedText
    depth: int  # in a list of sections, how many others hold this one
    nesting: str  # there, which section holds it and which ones it holds
    how: str  # how it was found
    pros: list[str]  # the matcher's reasons for it
    cons: list[str]  # the matcher's reasons against it
    categories: str
    named_by: list[str]  # the reviewers and lists that give it to the class
    others: list[SharingClass]
    more_others: int  # how many further classes have the article
    url: str | None


@dataclass(frozen=True)
class RelativeGroup:
    """A class's parents, siblings or children."""

    heading: str
    count: int  # how many there are, which may be more than `classes` holds
    classes: list[ClassSummary]


@dataclass(frozen=True)
class ClassView:
    """Everything that the page shows of the class under review."""

    brief: ClassSummary
    other_names: tuple[str, ...]
    gloss: str
    path: list[AncestorView]  # the most general first
    photos: list[str]  # their addresses
    by: str  # who decided the class, or ""
    verdict: str  # why the matcher is sure or unsure
    warnings: list[str]
    notes: list[tuple[str, str]]  # each note's author and text
    family: list[RelativeGroup]
    rejected: list[tuple[str, str]]  # each title that the matcher turned down, and why


@dataclass(frozen=True)
class SectionView:
    heading: str
    level: int
    name: str  # by which it can be chosen, or "" if it cannot
    subsection_count: int
    paragraphs: list[HighlightedText]


@dataclass(frozen=True)
class ProseView:
    """The text of an article, or of the guidelines."""

    passages: list[SectionView]


@dataclass(frozen=True)
class ArticleView:
    """A candidate's whole article, which the reviewer asked to read."""

    number: int  # the candidate's number, from 1
    prose: ProseView


@dataclass(frozen=True)
class Screen:
    """The review of one class, or the end of the queue."""

    shown: ScreenState
    scene: str  # a hash of the class, its stamp and its list, but not of the highlight or ticks
    c: ClassView | None  # None at the end of the queue
    heading: str  # set only while the list holds search results or an article's sections
    candidates: list[CandidateView]
    end: list[str]  # what to say at the end of the queue
    skipped: int  # how many classes the reviewer has skipped, and can go through at the end
    progress: Progress
    message: str
    outcome: AnswerOutcome
    reading: ArticleView | None


@dataclass(frozen=True)
class Card:
    """One class of a grid."""

    brief: ClassSummary
    stamp: str
    other_names: tuple[str, ...]
    gloss: str
    photos: list[str]
    candidates: list[CandidateView]  # the answer to confirm; in "Likely none", the nearest miss
    is_wrong: bool  # whether this reviewer has clicked it out


@dataclass(frozen=True)
class ClickReply:
    """What a card is after it was clicked out or put back."""

    stamp: str
    is_wrong: bool
    message: str


@dataclass(frozen=True)
class UndoReply:
    ids: list[str]  # the classes of the step that was taken back
    message: str


@dataclass(frozen=True)
class Grid:
    """A screenful of classes whose likely answers the reviewer confirms together."""

    cards: list[Card]
    progress: Progress


@dataclass(frozen=True)
class ReviewerCounts:
    """How many of the decisions in force one person made, and in what way."""

    name: str
    single: int = 0  # one class at a time
    grid: int = 0
    bulk: int = 0  # with `--accept-above`
    recent: int = 0  # in any way, within the last 24 hours


@dataclass(frozen=True)
class AuditView:
    """An audit's result as text, rounded here so that it reads as `status` prints it."""

    precision: str
    interval: str
    sample: str
    advice: str


@dataclass(frozen=True)
class DatasetSummary:
    """The figures above the table of classes."""

    counts: dict[str, dict[str, int]]  # how many classes, by split and then by status
    reviewers: list[ReviewerCounts]
    audit: AuditView | None
    problems: dict[str, int]  # how many classes have each flag
    options: ExportOptions  # those of the exported dataset, which the texts and flags follow
    short_text: int  # a text with fewer characters than this is flagged as short
    unmeasured: int  # how many classes' texts are still being measured


@dataclass(frozen=True)
class TableRow:
    brief: ClassSummary
    gloss: str
    guess: str  # the top candidate's label, if the class is undecided
    stand_in: str  # the label of an article that only the export's options give the class
    confidence: float | None
    length: int | None  # the characters of its text, once they are measured
    by: str | None  # who decided it
    via: str | None  # "grid" or "bulk", if it was decided that way
    problems: list[str]  # its flags


@dataclass(frozen=True)
class SubtreeView:
    """One meaning of the name in the table's "Under" filter."""

    id: str
    name: str
    parent: str  # its parent's name, which tells it from the other meanings
    count: int  # how many classes are under it


@dataclass(frozen=True)
class TableView:
    """One page of the table of classes."""

    version: str
    summary: DatasetSummary | None  # None if the page has this version's summary already
    count: int  # how many classes pass the filters
    page: int
    page_size: int
    under: list[SubtreeView]  # the meaning that was used, and then the others
    rows: list[TableRow]
    problem: str  # why the filters cannot be applied, or ""


@dataclass(frozen=True)
class ExportState:
    out: str  # the folder that an export writes to
    options: ExportOptions  # those of the export that is in that folder
    is_running: bool
    lines: list[str]  # the report of the last export
    has_failed: bool
    ended_at: str  # when the last export ended, in ISO 8601, or "" if there was none


@dataclass(frozen=True)
class _Protocol:
    """A root that leads to every type that the page uses, so that one schema has them all."""

    about: ServerInfo
    message: MessageReply
    ping: PingReply
    screen: Screen
    grid: Grid
    click: ClickReply
    undo: UndoReply
    table: TableView
    export: ExportState
    intent: Intent


class _SchemaForTypeScript(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """Require every field, since a reply includes even those that have a default."""
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        """Give no field a title, since each title would become a type of its own."""
        return False


def json_schema() -> str:
    """Return the JSON Schema of the replies, from which `scripts/check-page` makes TypeScript."""
    adapter = TypeAdapter(_Protocol)
    schema = adapter.json_schema(mode="serialization", schema_generator=_SchemaForTypeScript)
    return json.dumps(schema)
