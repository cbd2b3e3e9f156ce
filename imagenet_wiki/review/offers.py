"""Select the candidate articles to offer for a class, and look them up ahead of the reviewer.

A large index is too slow to query between two screens, so a thread loads the next classes while
the reviewer looks at the current class. A candidate's label is the text that identifies it on
screen, such as `Dog`, `Dog#Breeds` or `Dog [broader]`.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.decisions.candidates import MAX_CANDIDATES
from imagenet_wiki.decisions.status import Choice
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match, Relation
from imagenet_wiki.review.candidates import (
    LONG_SHOT_CONFIDENCE,
    label_of,
    look_up_candidates,
    placeholders_for,
    rivals_from_wiki,
)
from imagenet_wiki.workspace import Workspace

# Past classes stay in the cache so that an undo is quick. This bounds the memory that they take.
_MAX_CACHED_CLASSES = 300


@dataclass(frozen=True)
class OfferRequest:
    """A class, with everything that its offers depend on and that can change during a review."""

    wnid: str
    choice: Choice  # the articles that the class has now
    suggestions: tuple[Choice, ...]  # what each reviewer and each list of titles gives the class
    parent_article: tuple[str, str] | None  # a parent class's name, and its article's title


@dataclass(frozen=True)
class Offers:
    """The candidates to show for a class, and the titles that cannot be shown."""

    candidates: list[Candidate]
    missing_titles: dict[str, list[str]]  # by the name of a list, its titles that the dump lacks


class OfferCache:
    """Loads classes' offers in background threads, and keeps the most recent."""

    def __init__(self, workspace: Workspace, title_lists: Mapping[str, Correspondences]):
        """`title_lists` maps the name of each list of titles to its titles by class id."""
        self._workspace = workspace
        self._title_lists = title_lists
        # With two threads, the class that is needed now never waits behind the prefetched ones.
        self._prefetch_thread = ThreadPoolExecutor(1)
        self._urgent_thread = ThreadPoolExecutor(1)
        self._futures: dict[OfferRequest, Future[Offers]] = {}  # least recently used first

    def get(self, request: OfferRequest) -> Offers:
        """Return a class's offers, and wait for them if they are not loaded yet."""
        future = self._futures.pop(request, None)
        # Cancelling succeeds only if the prefetch has not begun.
        if future is None or future.cancel():
            future = self._urgent_thread.submit(self._load, request)
        offers = future.result()
        self._futures[request] = future
        return offers

    def prefetch(self, requests: Sequence[OfferRequest]) -> None:
        """Start loading these classes' offers without waiting, and evict the oldest offers."""
        for request in requests:
            if request not in self._futures:
                self._futures[request] = self._prefetch_thread.submit(self._load, request)
        for old_request in list(self._futures)[:-_MAX_CACHED_CLASSES]:
            del self._futures[old_request]

    def close(self) -> None:
        self._prefetch_thread.shutdown(cancel_futures=True)
        self._urgent_thread.shutdown()

    def _load(self, request: OfferRequest) -> Offers:
        """Select a class's candidates, and look them up. Leave out those that the dump lacks."""
        match = self._workspace.matches[request.wnid]
        # A build from a live wiki does not match a class that was decided already.
        if rivals := rivals_from_wiki(self._workspace, request.wnid):
            match = replace(match, candidates=rivals)
        selected = _select_candidates(request, match)
        # A build from a live wiki may not have downloaded the pages that people chose.
        choices = (request.choice, *request.suggestions)
        self._workspace.index.fetch(title for choice in choices for title in choice.titles)
        by_label = {
            label_of(candidate): candidate
            for candidate in look_up_candidates(self._workspace, selected)
            if candidate
        }
        return Offers(list(by_label.values()), self._missing_titles(request.wnid))

    def _missing_titles(self, wnid: str) -> dict[str, list[str]]:
        """Return the titles that lists give this class and the dump lacks, by the list's name."""
        listed = {name: by_wnid.get(wnid, ()) for name, by_wnid in self._title_lists.items()}
        all_titles = [title for titles in listed.values() for title in titles]
        in_dump = self._workspace.index.resolve(all_titles)
        missing_by_list = {}
        for list_name, titles in listed.items():
            missing = [title for title in titles if title not in in_dump]
            if missing:
                missing_by_list[list_name] = missing
        return missing_by_list


def _select_candidates(request: OfferRequest, match: Match) -> list[Candidate]:
    """Return the candidates to offer for a class, in the order of the screen.

    The order is: the class's present articles, the matcher's likely candidates, what reviewers
    and lists suggest, a broader article, and the matcher's long shots. To stay within
    MAX_CANDIDATES, only the matcher's own lower-ranked candidates are dropped.
    """
    present = placeholders_for(request.choice)
    suggested = [page for choice in request.suggestions for page in placeholders_for(choice)]
    ranked = list(match.candidates)

    # An article that is offered as broader is not offered again as the class's own.
    broader = list(match.broader)
    likely = [
        candidate
        for candidate in _without_titles_of(ranked, broader)
        if candidate.confidence >= LONG_SHOT_CONFIDENCE
    ]
    if not broader and request.parent_article:
        broader = _without_titles_of([_parent_candidate(*request.parent_article)], present + likely)
    long_shots = [page for page in _without_titles_of(ranked, broader) if page not in likely]

    proposed = [candidate for candidate in ranked if candidate.chosen_by != ChosenBy.MATCHER]
    always_offered = set(map(label_of, present + likely[:1] + suggested + broader + proposed))
    optional = [
        label for label in map(label_of, likely + long_shots) if label not in always_offered
    ]
    free_places = max(0, MAX_CANDIDATES - len(always_offered))
    offered = always_offered | set(optional[:free_places])

    # Where two candidates have one label, the matcher's wins, since it carries the evidence.
    by_label = {label_of(page): page for page in suggested + present + ranked + broader}
    in_order = dict.fromkeys(map(label_of, present + likely + suggested + broader + long_shots))
    return [by_label[label] for label in in_order if label in offered]


def _without_titles_of(
    candidates: Sequence[Candidate], excluded: Sequence[Candidate]
) -> list[Candidate]:
    excluded_titles = {candidate.title for candidate in excluded}
    return [candidate for candidate in candidates if candidate.title not in excluded_titles]


def _parent_candidate(parent_name: str, title: str) -> Candidate:
    """Return a candidate that offers a parent class's article as a broader article."""
    how = f"the article of its parent, {parent_name}"
    return Candidate(title, confidence=0, how=how, relation=Relation.BROADER)
