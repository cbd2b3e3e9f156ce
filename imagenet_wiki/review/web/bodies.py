"""The requests that the review page may send. The fields' names are the keys of their JSON.

Every limit here only bounds what the server will read. An `id` is a class's id. A `stamp` is a
short hash of a class's history in the decision log: by sending it back, the page lets the server
notice that someone else has decided the class in the meantime.
"""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from imagenet_wiki.decisions.status import Status
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.support.validation import StrictModel

# The page's scripts repeat these four limits, so that the page sends nothing too large.
MAX_NAME_CHARACTERS = 60
_MAX_NOTE_CHARACTERS = 2000
_MAX_QUERY_CHARACTERS = 255
_MAX_GRID_CARDS = 60
# A list may hold every section of a long article.
_MAX_LISTED_CANDIDATES = 1000
_MAX_ARTICLES_PER_CARD = 30
_MAX_TEXT_CHARACTERS = 500

ShortText = Annotated[str, StringConstraints(max_length=_MAX_TEXT_CHARACTERS)]
Receipt = Annotated[str, StringConstraints(pattern="^[0-9a-f]{12}$")]
GridKind = Literal["matches", "none"]  # the grids "Likely matches" and "Likely none"


class EmptyRequest(StrictModel):
    """A request that has no parameters."""


class NameRequest(StrictModel):
    """A request to record this browser's decisions under a name."""

    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_CHARACTERS)
    ]


class ArticlePart(StrictModel):
    """What identifies a candidate: a whole article or one section, and its relation to a class."""

    title: ShortText
    relation: Relation = Relation.SAME
    section: ShortText = ""  # the heading, where the relation is SECTION

    @classmethod
    def from_candidate(cls, candidate: Candidate) -> "ArticlePart":
        relation = Relation(candidate.relation)
        return cls(title=candidate.title, relation=relation, section=candidate.section)

    def as_placeholder(self) -> Candidate:
        """Return a candidate with only these three fields, whose page is yet to be looked up."""
        return Candidate(self.title, confidence=0, relation=self.relation, section=self.section)


class ScreenState(StrictModel):
    """Everything on screen that an answer's meaning depends on. The page returns it unchanged."""

    id: ShortText | None  # None at the end of the queue
    is_visit: bool = False  # whether the class was opened by its address, outside the queue
    stamp: ShortText = ""
    query: ShortText = ""  # the search that led to the list, if any
    sections_of: ShortText = ""  # the title of the article whose sections the list holds, if any
    candidates: list[ArticlePart] = Field(default=[], max_length=_MAX_LISTED_CANDIDATES)
    # These three hold indexes into `candidates`: the highlighted candidate, the ticked ones, and
    # those that Enter would accept.
    cursor: int = Field(default=0, ge=0)
    marked: list[int] = Field(default=[], max_length=_MAX_LISTED_CANDIDATES)
    selection: list[int] = Field(default=[], max_length=_MAX_LISTED_CANDIDATES)
    is_marking: bool = False  # whether a digit ticks a candidate instead of accepting it


class ShowRequest(StrictModel):
    """A request for the screen to draw."""

    visit: ShortText | None = None  # the id of a class to show outside the queue
    shown: ScreenState | None = None  # what the page showed before a reload or a visit


class WriteRequest(StrictModel):
    """A request that may write to the decision log."""

    receipt: Receipt  # a random id, by which the page can ask later whether this was saved


class Intent(WriteRequest):
    """A key or a click on the screen of one class, with what that screen showed."""

    shown: ScreenState
    act: Literal["key", "highlight", "tick", "choose", "sections", "read", "search"]
    text: ShortText = ""  # the key, the words to search for, or the heading of a section to choose
    number: int | None = None  # a candidate's number, from 1; by default the highlighted one's
    relation: Relation | None = None  # for "choose"; by default as the candidate is offered


class NoteRequest(WriteRequest):
    """A request to add a note to a class."""

    id: ShortText
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_MAX_NOTE_CHARACTERS)
    ]


class GridRequest(StrictModel):
    """A request for a screenful of classes to confirm together."""

    kind: GridKind
    size: int = Field(12, ge=1, le=_MAX_GRID_CARDS)  # how many cards fit the window
    # These are the ids of the classes that the page had before, which come first if still open.
    first: list[ShortText] = Field([], max_length=2 * _MAX_GRID_CARDS)


class CardAnswer(StrictModel):
    """What one card of a grid showed, and whether the reviewer rejected it."""

    id: ShortText
    stamp: ShortText
    articles: list[ArticlePart] = Field(max_length=_MAX_ARTICLES_PER_CARD)  # empty for no article
    is_wrong: bool = False


class ClickRequest(WriteRequest):
    """A request to record that a card was clicked out, or that it was put back."""

    card: CardAnswer


class ConfirmRequest(WriteRequest):
    """A request to record a whole grid."""

    cards: list[CardAnswer] = Field(min_length=1, max_length=_MAX_GRID_CARDS)


class PingRequest(StrictModel):
    """The page's regular sign of life, which keeps its classes reserved."""

    on_screen: list[ShortText] = Field([], max_length=_MAX_GRID_CARDS)  # the classes' ids
    unsettled: Receipt | None = None  # the receipt of an answer whose reply never came


class TableQuery(StrictModel):
    """The filters, order and page of the table of classes, as the page's address has them."""

    q: str = Field("", max_length=_MAX_QUERY_CHARACTERS)  # words to search for
    status: Status | None = None
    split: Literal["train", "validation", "test", "extra"] | None = None
    under: str = Field("", max_length=_MAX_QUERY_CHARACTERS)  # an ancestor's name or id
    low: float | None = Field(None, ge=0, le=1)  # the lowest confidence
    high: float | None = Field(None, ge=0, le=1)  # the highest confidence
    by: str | None = None  # the reviewer who decided
    problem: Literal["leak", "shared", "short", "disputed", "lapsed", "noted"] | None = None
    sort: Literal["", "id", "name", "split", "status", "article", "confidence", "length", "by"] = ""
    descending: bool = False
    page: int = Field(1, ge=1)
    known: str = ""  # the version of the summary that the page has already
