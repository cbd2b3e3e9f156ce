"""What the page may send."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from imagenet_wiki.matching.result import Relation
from imagenet_wiki.support.validation import Strict

MAX_GRID = 60
Short = Annotated[str, StringConstraints(max_length=500)]
Receipt = Annotated[str, StringConstraints(pattern="^[0-9a-f]{12}$")]


class Nothing(Strict):
    pass


class Naming(Strict):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class Part(Strict):
    title: Short
    relation: Relation = Relation.SAME
    section: Short = ""


class Shown(Strict):
    """All that an answer's meaning depends on. The page sends it back as it came."""

    id: Short | None  # None at the end of the queue
    is_visit: bool = False
    stamp: Short = ""  # of the class in the log
    heading: Annotated[str, StringConstraints(max_length=600)] = ""
    candidates: list[Part] = Field(default=[], max_length=1000)
    cursor: int = Field(default=0, ge=0)
    marked: list[int] = Field(default=[], max_length=1000)  # places among the candidates, from 0
    selection: list[int] = Field(default=[], max_length=1000)  # what Enter accepts
    is_marking: bool = False


class Showing(Strict):
    visit: Short | None = None  # a class to show outside the queue
    shown: Shown | None = None  # where the page was before a reload or a visit


class Answering(Strict):
    """It may write to the log. The page makes up a `receipt`, to ask later whether it did."""

    receipt: Receipt


class Intent(Answering):
    shown: Shown
    act: Literal["key", "highlight", "tick", "choose", "sections", "read", "search"]
    text: Short = ""  # the key, the words to search for, or the heading of the section to choose
    number: int | None = None  # of a candidate, from 1; by default the highlighted one
    relation: Relation | None = None  # to choose it in; by default that in which it is offered


class Noting(Answering):
    id: Short
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class GridWanted(Strict):
    kind: Literal["matches", "none"]
    size: int = Field(12, ge=1, le=MAX_GRID)
    first: list[Short] = Field([], max_length=2 * MAX_GRID)  # the classes that the page had


class CardAnswer(Strict):
    id: Short
    stamp: Short
    articles: list[Part] = Field(max_length=30)  # none, for no article
    is_wrong: bool = False


class Confirming(Answering):
    cards: list[CardAnswer] = Field(min_length=1, max_length=MAX_GRID)


class Pinging(Strict):
    on_screen: list[Short] = Field([], max_length=MAX_GRID)
    unsettled: Receipt | None = None  # of an answer whose reply never came


class Exporting(Strict):
    best_guess: bool = False
    broader: bool = False
