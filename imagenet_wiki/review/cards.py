"""What the screen shows of a class, looked up before the reviewer gets there."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from imagenet_wiki.review.choices import Choice
from imagenet_wiki.review.offers import MAX_OFFERS, Offer, load_offers
from imagenet_wiki.review.queue import Opinions
from imagenet_wiki.review.records import Record
from imagenet_wiki.workspace import Workspace

_KEPT = 200  # cards, for undo


@dataclass(frozen=True)
class Question:
    """A class, and the answers that it has had."""

    wnid: str
    choice: Choice
    decisions: tuple[Record, ...]


class Cards:
    """A class's offers. A large index is too slow to ask between two screens."""

    def __init__(self, workspace: Workspace, opinions: Opinions):
        self._workspace, self._opinions = workspace, opinions
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._loaded: dict[Question, Future[list[Offer]]] = {}

    def get(self, question: Question, ahead: Sequence[Question] = ()) -> list[Offer]:
        for wanted in (question, *ahead):
            found = self._loaded.pop(wanted, None)
            self._loaded[wanted] = found or self._thread.submit(self._load, wanted)
        while len(self._loaded) > _KEPT:
            del self._loaded[next(iter(self._loaded))]
        return self._loaded[question].result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _load(self, question: Question) -> list[Offer]:
        """The class's present articles, then the matcher's, with room kept for others' picks."""
        named_by = defaultdict(list)
        for decision in question.decisions:
            for title in decision.titles:
                named_by[title].append(decision.by)
        for name, listed in self._opinions.items():
            for title in listed.get(question.wnid, ()):
                named_by[title].append(name)
        match = self._workspace.matches[question.wnid]
        ranked = [candidate.title for candidate in match.candidates]
        kept = dict.fromkeys([*question.choice.titles, *ranked[:1], *named_by])
        room = max(0, MAX_OFFERS - len(kept))
        kept |= dict.fromkeys([title for title in ranked if title not in kept][:room])
        titles = [t for t in (*question.choice.titles, *ranked, *named_by) if t in kept]
        offers = load_offers(self._workspace.index, titles, match.candidates)
        return [replace(offer, named_by=tuple(named_by[t])) for t, offer in offers.items()]
