"""Each class's articles and status: people's choices first, then the matcher's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.decisions.entries import CHOOSE, LogEntry, written
from imagenet_wiki.decisions.relink import relink
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match, Relation


class Status(StrEnum):
    """Who chose a class's articles. The first that applies is the class's."""

    REVIEWED = "reviewed"
    PUBLISHED = "published"
    AUTOMATIC = "automatic"
    PENDING = "pending"
    UNMATCHED = "unmatched"


STATUSES = tuple(status.value for status in Status)
BY_PEOPLE = (Status.REVIEWED, Status.PUBLISHED)
QUEUED = (Status.PENDING, Status.UNMATCHED)
LEAST_GUESS = 0.1  # A candidate with less confidence is almost always wrong.
StatusCounts = dict[str, dict[str, int]]  # by split, then status


@dataclass(frozen=True)
class Choice:
    status: Status
    titles: tuple[str, ...] = ()  # of pages in the index, with redirects followed
    lapsed: str = ""  # why its decision, or its listed titles, do not hold in this dump
    # An entry for each title; or none, if each is the class's own article.
    relations: tuple[Relation, ...] = ()
    sections: tuple[str, ...] = ()  # the heading, where the relation is SECTION
    confidence: float | None = None  # of the first title, if the matcher chose it
    offered_by: str = ""  # what the first title rests on, unless people chose it

    @property
    def chosen_by(self) -> str | None:
        if self.status in BY_PEOPLE and not self.offered_by:
            return ChosenBy.PERSON if self.status == Status.REVIEWED else ChosenBy.LIST
        return (self.offered_by or ChosenBy.MATCHER) if self.titles else None

    @property
    def parts(self) -> list[tuple[str, Relation, str]]:
        """Each title with its relation and section."""
        relations = self.relations or [Relation.SAME] * len(self.titles)
        return list(
            zip(self.titles, relations, self.sections or [""] * len(self.titles), strict=True)
        )

    @property
    def written(self) -> tuple[str, ...]:
        return tuple(written(*part) for part in self.parts)


def choice_of(decision: LogEntry, titles: Sequence[str] | None = None) -> Choice:
    """What a decision gives its class. `titles` are its pages', where they have changed since."""
    status = Status.REVIEWED if decision.action == CHOOSE else Status.AUTOMATIC
    pairs = zip(titles or decision.titles, decision.pages, strict=True)
    parts = {(title, page.section): page.relation for title, page in pairs}
    choice = Choice(status, tuple(title for title, _ in parts))
    if set(parts.values()) <= {Relation.SAME}:
        return choice
    return replace(choice, relations=(*parts.values(),), sections=tuple(s for _, s in parts))


def settle(
    index: Index,
    classes: Sequence[ImageClass],
    published: Correspondences,
    turned_down: Mapping[str, str],
    standing: Mapping[str, LogEntry],
    markup: str,
) -> dict[str, Choice]:
    settled = {
        wnid: Choice(Status.PUBLISHED, titles)
        for wnid, titles in titles_in_source(index, classes, published).items()
    }
    decisions = [standing[c.wnid] for c in classes if c.wnid in standing]
    decisions = [d for d in decisions if d.action == CHOOSE or d.wnid not in settled]
    for c in classes:
        if c.wnid in turned_down:
            settled[c.wnid] = Choice(Status.PENDING, lapsed=turned_down[c.wnid])
    relinked = relink(index, (page for decision in decisions for page in decision.pages), markup)
    for decision in decisions:
        pages = [relinked[page] for page in decision.pages]
        if problems := [page.problem for page in pages if page.problem]:
            settled[decision.wnid] = Choice(Status.PENDING, lapsed="; ".join(problems))
        else:
            settled[decision.wnid] = choice_of(decision, [page.title for page in pages])
    return settled


def titles_in_source(
    index: Index, classes: Sequence[ImageClass], listed: Correspondences
) -> dict[str, tuple[str, ...]]:
    """A list with its redirects followed, less the classes of which the source has no title."""
    lists = {c.wnid: listed[c.wnid] for c in classes if c.wnid in listed}
    found = index.articles_of(lists)
    return {wnid: titles for wnid, titles in found.items() if titles or not lists[wnid]}


def all_choices(
    classes: Sequence[ImageClass],
    settled: Mapping[str, Choice],
    matches: Mapping[str, Match],
    best_guess: bool = False,
    broader: bool = False,
) -> dict[str, Choice]:
    choices = {}
    for c in classes:
        choice = settled.get(c.wnid)
        if choice is None:
            choice = _by_matcher(matches[c.wnid], best_guess)
        elif choice.lapsed:  # A person looks again, however sure the matcher is.
            unsure = replace(matches[c.wnid], automatic=False)
            choice = replace(_by_matcher(unsure, best_guess), lapsed=choice.lapsed)
        elif choice.status == Status.AUTOMATIC:  # accepted in bulk
            for r in matches[c.wnid].candidates:
                if r.title in choice.titles[:1]:
                    choice = replace(choice, confidence=r.confidence, offered_by=r.chosen_by)
        if broader and not choice.titles and choice.status != Status.REVIEWED:
            for b in matches[c.wnid].broader:
                choice = _taking(choice, b)
        choices[c.wnid] = choice
    return choices


def count_statuses(classes: Sequence[ImageClass], choices: Mapping[str, Choice]) -> StatusCounts:
    found = Counter((c.split, str(choices[c.wnid].status)) for c in classes)
    splits = [split for split in SPLITS if any(found[split, status] for status in STATUSES)]
    return {split: {status: found[split, status] for status in STATUSES} for split in splits}


def is_worth_guessing(match: Match) -> bool:
    return bool(match.candidates) and match.candidates[0].confidence >= LEAST_GUESS


def _by_matcher(match: Match, best_guess: bool) -> Choice:
    if not match.candidates:
        return Choice(Status.UNMATCHED)
    if not (match.automatic or (best_guess and is_worth_guessing(match))):
        return Choice(Status.PENDING)
    return _taking(
        Choice(Status.AUTOMATIC if match.automatic else Status.PENDING), match.candidates[0]
    )


def _taking(choice: Choice, candidate: Candidate) -> Choice:
    return replace(
        choice,
        titles=(candidate.title,),
        relations=(Relation(candidate.relation),),
        sections=(candidate.section,),
        confidence=candidate.confidence or None,
        offered_by=candidate.chosen_by,
    )
