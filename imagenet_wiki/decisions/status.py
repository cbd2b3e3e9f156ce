"""Giving each class its articles and its status, from everything that has a say.

A person's decision comes first. Then comes the list of titles that `--correspondences` imported,
then an acceptance in bulk, and last the matcher's result, which is a `Match`. A class is settled if
one of the first three applies to it. A decision or a listed title has lapsed if it does not hold in
this dump, as when its article is gone. Classes go by their ids, which are called `wnid`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.classes.curated import curated_classes, nearest_titles
from imagenet_wiki.decisions.entries import CHOOSE, LogEntry
from imagenet_wiki.decisions.pages import format_page
from imagenet_wiki.decisions.relink import relink
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match, Relation


class Status(StrEnum):
    """How a class came by its articles. A class has the first status that applies."""

    REVIEWED = "reviewed"  # A person decided it.
    PUBLISHED = "published"  # The imported list has it.
    AUTOMATIC = "automatic"  # The matcher is sure, or its best candidate was accepted in bulk.
    PENDING = "pending"  # It has candidates, but none is sure.
    UNMATCHED = "unmatched"  # The matcher found no candidate.


STATUSES = tuple(status.value for status in Status)
# With these statuses, people chose the articles.
BY_PEOPLE = (Status.REVIEWED, Status.PUBLISHED)
# With these, the class waits in the queue for review.
QUEUED = (Status.PENDING, Status.UNMATCHED)
# `--best-guess` takes no candidate with less confidence, since those are almost always wrong.
MIN_GUESS_CONFIDENCE = 0.1

# The number of classes, by split and then by status.
StatusCounts = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Choice:
    """One class's status and articles. Lock files store these fields, so rename none of them."""

    status: Status
    # The articles' titles in this dump, with redirects followed. It is empty for no article.
    titles: tuple[str, ...] = ()
    # Why the class's decision or its listed titles do not hold in this dump, or "".
    lapsed: str = ""
    # What each title is to the class. It may be empty if each is the class's own article.
    relations: tuple[Relation, ...] = ()
    # Each title's heading where its relation is SECTION, and otherwise "". It may be empty too.
    sections: tuple[str, ...] = ()
    # The matcher's confidence in the first title, or None if it did not rank that title.
    confidence: float | None = None
    # A `ChosenBy` if the first title came from the matcher or a proposal, or "" if people chose it.
    offered_by: str = ""

    @property
    def chosen_by(self) -> str | None:
        """Return who or what made this choice, as a `ChosenBy`, or None if nothing is chosen."""
        if self.status in BY_PEOPLE and not self.offered_by:
            return ChosenBy.PERSON if self.status == Status.REVIEWED else ChosenBy.LIST
        if not self.titles:
            return None
        return self.offered_by or ChosenBy.MATCHER

    @property
    def parts(self) -> list[tuple[str, Relation, str]]:
        """Return a title, a relation and a section heading (or "") for each of the articles."""
        relations = self.relations or [Relation.SAME] * len(self.titles)
        sections = self.sections or [""] * len(self.titles)
        return list(zip(self.titles, relations, sections, strict=True))

    @property
    def written(self) -> tuple[str, ...]:
        """Return the articles as people write them: `Dog`, `Dog#Breeds` or `Dog [broader]`."""
        return tuple(format_page(*part) for part in self.parts)


def choice_from_decision(decision: LogEntry, titles: Sequence[str] | None = None) -> Choice:
    """Return the status and articles that a decision gives its class.

    `titles` are what its pages are called in this dump, if that may differ from the logged titles.
    Two pages that have since been merged count once.
    """
    status = Status.REVIEWED if decision.action == CHOOSE else Status.AUTOMATIC
    relation_by_part = {
        (title, page.section): page.relation
        for title, page in zip(titles or decision.titles, decision.pages, strict=True)
    }
    distinct_titles = tuple(title for title, _section in relation_by_part)
    relations = tuple(relation_by_part.values())
    if all(relation == Relation.SAME for relation in relations):
        return Choice(status, distinct_titles)
    sections = tuple(section for _title, section in relation_by_part)
    return Choice(status, distinct_titles, relations=relations, sections=sections)


def settle_choices(
    index: Index,
    classes: Sequence[ImageClass],
    published: Correspondences,
    turned_down: Mapping[str, str],
    standing: Mapping[str, LogEntry],
    markup: str,
) -> dict[str, Choice]:
    """Return the choices of the classes that a decision or the imported list settles, by class id.

    `published` has the titles in the imported list, and `turned_down` the reason for each class
    whose listed titles were rejected. `standing` has the decision in force for each class. `markup`
    is the form of the dump's pages, such as "wikitext".

    A class whose decision has lapsed, or whose listed titles were rejected, is returned as pending,
    with the reason.
    """
    listed_titles = resolve_listed_titles(index, classes, published)
    settled = {wnid: Choice(Status.PUBLISHED, titles) for wnid, titles in listed_titles.items()}
    decisions = []
    for c in classes:
        if c.wnid in turned_down:
            settled[c.wnid] = Choice(Status.PENDING, lapsed=turned_down[c.wnid])
        decision = standing.get(c.wnid)
        # A person's decision overrides the list, but an acceptance in bulk does not.
        if decision and (decision.action == CHOOSE or c.wnid not in listed_titles):
            decisions.append(decision)

    chosen_pages = [page for decision in decisions for page in decision.pages]
    result_by_page = relink(index, chosen_pages, markup)
    for decision in decisions:
        results = [result_by_page[page] for page in decision.pages]
        problems = [result.problem for result in results if result.problem]
        if problems:
            settled[decision.wnid] = Choice(Status.PENDING, lapsed="; ".join(problems))
        else:
            titles = [result.title for result in results]
            settled[decision.wnid] = choice_from_decision(decision, titles)
    return settled


def resolve_listed_titles(
    index: Index, classes: Sequence[ImageClass], listed: Correspondences
) -> dict[str, tuple[str, ...]]:
    """Return the titles that a list gives these classes, by class id, with redirects followed.

    A title that the dump lacks is left out, and so is a class that loses all its titles that way.
    A class that the list says has no article is kept, with an empty tuple.
    """
    as_listed = {c.wnid: listed[c.wnid] for c in classes if c.wnid in listed}
    in_dump = index.articles_of(as_listed)
    return {wnid: titles for wnid, titles in in_dump.items() if titles or not as_listed[wnid]}


def all_choices(
    classes: Sequence[ImageClass],
    settled: Mapping[str, Choice],
    matches: Mapping[str, Match],
    best_guess: bool = False,
    broader: bool = False,
    nearest: Mapping[str, Candidate] | None = None,
) -> dict[str, Choice]:
    """Return every class's choice, by id: the one in `settled`, or else the matcher's.

    With `best_guess`, a pending class takes its best candidate, and stays pending. With `broader`,
    a class left with no article takes the one in `nearest`, or else the matcher's broader one,
    unless a person decided it.
    """
    choices = {}
    for c in classes:
        choice = settled.get(c.wnid)
        if choice is None:
            choice = _choice_from_match(matches[c.wnid], best_guess)
        elif choice.lapsed:
            # A person must look at the class again, however sure the matcher is.
            unsure_match = replace(matches[c.wnid], automatic=False)
            choice = replace(_choice_from_match(unsure_match, best_guess), lapsed=choice.lapsed)
        elif choice.status == Status.AUTOMATIC:
            # Among settled classes, only those that were accepted in bulk have this status.
            choice = _with_confidence(choice, matches[c.wnid])

        may_take_broader = broader and not choice.titles and choice.status != Status.REVIEWED
        if may_take_broader and nearest and c.wnid in nearest:
            choice = _with_candidate(choice, nearest[c.wnid])
        elif may_take_broader and matches[c.wnid].broader:
            choice = _with_candidate(choice, matches[c.wnid].broader[0])
        choices[c.wnid] = choice
    return choices


def nearest_articles(index: Index, classes: Sequence[ImageClass]) -> dict[str, Candidate]:
    """Return the nearest articles of curation/names.tsv that this wiki has, by class id."""
    if index.site.language_code != "en":
        return {}
    titles = {wnid: (title,) for wnid, title in nearest_titles(classes).items()}
    in_dump = index.articles_of(titles)
    nearest = {}
    for c in classes:
        if in_dump.get(c.wnid):
            section = curated_classes()[c.synset].nearest_section
            relation = Relation.SECTION if section else Relation.BROADER
            [title] = in_dump[c.wnid]
            nearest[c.wnid] = Candidate(
                title, 0, relation=relation, section=section, chosen_by=ChosenBy.NEAREST
            )
    return nearest


def count_statuses(classes: Sequence[ImageClass], choices: Mapping[str, Choice]) -> StatusCounts:
    """Count the classes by split and then by status. A split with no classes is left out."""
    counts = Counter((c.split, str(choices[c.wnid].status)) for c in classes)
    splits = [split for split in SPLITS if any(counts[split, status] for status in STATUSES)]
    return {split: {status: counts[split, status] for status in STATUSES} for split in splits}


def is_worth_guessing(match: Match) -> bool:
    """Say whether a class's best candidate is likely enough for `--best-guess` to take it."""
    return bool(match.candidates) and match.candidates[0].confidence >= MIN_GUESS_CONFIDENCE


def _choice_from_match(match: Match, best_guess: bool) -> Choice:
    """Return the matcher's choice. Only with `best_guess` may a pending class have an article."""
    if not match.candidates:
        return Choice(Status.UNMATCHED)
    if match.automatic:
        return _with_candidate(Choice(Status.AUTOMATIC), match.candidates[0])
    if best_guess and is_worth_guessing(match):
        return _with_candidate(Choice(Status.PENDING), match.candidates[0])
    return Choice(Status.PENDING)


def _with_candidate(choice: Choice, candidate: Candidate) -> Choice:
    """Return the choice with this candidate as its only article, and its status unchanged."""
    return replace(
        choice,
        titles=(candidate.title,),
        relations=(Relation(candidate.relation),),
        sections=(candidate.section,),
        confidence=candidate.confidence or None,
        offered_by=candidate.chosen_by,
    )


def _with_confidence(choice: Choice, match: Match) -> Choice:
    """Add the matcher's confidence in a choice's first title, if that is among its candidates."""
    for candidate in match.candidates:
        if choice.titles and candidate.title == choice.titles[0]:
            choice = replace(
                choice, confidence=candidate.confidence, offered_by=candidate.chosen_by
            )
    return choice
