"""What the reviewer sees and has marked, and what each answer does, by key or by line."""

import webbrowser
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.status import choice_of
from imagenet_wiki.decisions.titles import MAX_CANDIDATES
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.review import remarks
from imagenet_wiki.review.candidates import (
    Refusal,
    as_parts,
    label,
    read_article,
    search,
    section_candidates,
    stubs,
)
from imagenet_wiki.review.session import Session, Step
from imagenet_wiki.support.http import WebError
from imagenet_wiki.text import Article


class ReviewState:
    """An answer that cannot be carried out raises Refusal. Any other error ends the review."""

    c: ImageClass  # on screen, unless the queue has ended

    def __init__(self, session: Session, offline: bool = False):
        self.session, self.live, self.offline = session, session.live, offline
        self.message = ""
        self._next_class()

    @property
    def current(self) -> ImageClass | None:
        return self.session.current

    def answer_keys(self) -> dict[str, Callable[[], object]]:
        """The keys that do the same in a terminal and a browser, by prompt_toolkit's names."""
        return {
            "a enter": self.accept,
            **{str(number % 10): partial(self.pick, number) for number in range(1, 11)},
            "space": self.toggle,
            "m": partial(setattr, self, "is_marking", True),
            "up k": partial(self.move, -1),
            "down j": partial(self.move, 1),
            "n": partial(self.choose, []),
            "b": self.broader,
            "c": self.sections,
            "s": self.skip,
            "escape backspace": self.back,
        }

    def _next_class(self) -> None:
        self.session.resume()
        self._open_class()
        self.session.look_ahead()

    def _open_class(self) -> None:
        self.candidates: list[Candidate] = []
        self.heading = ""  # while the candidates are a search's results, or an article's sections
        self.cursor = 0
        self.is_marking = False  # Digits then mark, and do not pick.
        self.marked: list[Candidate] = []
        if c := self.current:
            self.c, self.offers = c, self.live.offers(c)
            self.candidates = list(self.offers.candidates)
            self.confidences, self.named_by = self.live.confidences(c), self.live.named_by(c)
            self.long_shots = self.live.long_shots(c, self.candidates)
            self._preselect(self.live.choices[c.wnid].written)

    @property
    def selection(self) -> list[Candidate]:
        """What Enter accepts. A long shot comes first only for want of a better."""
        if self.marked or self.is_marking:
            return self.marked
        first = self.candidates[self.cursor :][:1]
        is_default = not (self.cursor or self.heading)
        return [c for c in first if not (is_default and label(c) in self.long_shots)]

    def candidate(self, number: int | None = None) -> Candidate:
        """The one with this number, counted from 1, or else the highlighted one."""
        if not self.candidates:
            raise Refusal("There is no candidate. Search with /, or press n for no article.")
        if number is not None and not 1 <= number <= len(self.candidates):
            raise Refusal(f"There is no candidate {number}.")
        return self.candidates[self.cursor if number is None else number - 1]

    def move(self, by: int) -> None:
        self.cursor = max(0, min(self.cursor + by, len(self.candidates) - 1))

    def toggle(self, number: int | None = None) -> None:
        candidate = self.candidate(number)
        others = [marked for marked in self.marked if label(marked) != label(candidate)]
        self.marked = others if len(others) < len(self.marked) else [*others, candidate]
        self.cursor, self.is_marking = self.candidates.index(candidate), True

    def pick(self, number: int) -> None:
        """What a digit does."""
        if self.is_marking:
            self.toggle(number)
        else:
            self.choose([self.candidate(number)])

    def accept(self) -> None:
        if self.is_marking and not self.marked:
            raise Refusal("Nothing is marked. Mark with the digits, or leave with Esc.")
        if not self.selection and self.candidate():
            raise Refusal("No candidate is likely. Pick one by its digit, search, or press n.")
        self.choose(self.selection)

    def broader(self, number: int | None = None) -> None:
        """Accept it, or those that are marked, as an article on more than the class."""
        if number or not self.marked:
            self.choose_too(number, Relation.BROADER)
        else:
            self.choose([self._part(page, Relation.BROADER) for page in self.marked])

    def choose_too(
        self, number: int | None, relation: Relation | None = None, section: str = ""
    ) -> None:
        """Accept a candidate with those that are marked: as it is offered, or in this relation."""
        offered = self.candidate(number)
        page = self._part(offered, relation, section) if relation else offered
        pages = self.marked if offered in self.marked else [*self.marked, offered]
        self.choose([page if other == offered else other for other in pages])

    def choose(self, candidates: Sequence[Candidate]) -> None:
        """No candidates: the class has no article."""
        c, candidates = self.c, list({label(page): page for page in candidates}.values())
        times = Counter(page.title for page in candidates)
        for page in candidates:
            if not page.section and times[page.title] > 1:
                both = " and ".join(label(p) for p in candidates if p.title == page.title)
                raise Refusal(f"{both} have the same text. Choose one of them.")
        self.session.decide(c, candidates)
        self._next_class()
        self.message = remarks.decided(self.session, c, candidates)

    def skip(self) -> None:
        self.message = f"Skipped {self.c.names[0]}"
        self.session.skip(self.c)
        self._next_class()

    def note(self, text: str) -> None:
        if text := " ".join(text.split()):
            self.session.note(self.c, text)
            self.message = "Noted"

    def undo(self) -> None:
        self._reopen(self.session.undo())

    def _reopen(self, step: Step) -> None:
        """Show the class of a step that was undone, with the answer that it had."""
        self._open_class()
        self.message = remarks.undone(step)
        if len(step.entries) == 1 and (entry := step.entries[0]).action == CHOOSE:
            offered = set(map(label, self.candidates))
            if lost := [c for c in stubs(choice_of(entry)) if label(c) not in offered]:
                self.candidates[:0] = filter(None, as_parts(self.live.workspace, lost))
            self.long_shots -= set(entry.written)
            self._preselect(entry.written)

    def search(self, query: str) -> None:
        """Show the nearest titles, below any articles that the reviewer has marked."""
        query = query.strip() or self.c.names[0]
        try:
            found = search(self.live.workspace, query)
        except WebError as error:  # A wiki that does not answer need not end the review.
            raise Refusal(str(error)) from None
        if not found:
            raise Refusal(f"No title in the dump is like {query!r}.")
        self._show(found, f"Titles like “{query}”")

    def sections(self, number: int | None = None) -> None:
        page = self.candidate(number)
        if not (found := section_candidates(page, read_article(self.live.workspace, page.title))):
            raise Refusal(f"{page.title} has no sections.")
        self._show(found, f"Sections of {page.title}", most=len(found) + len(self.marked))

    def back(self) -> None:
        """From a search's results or sections to the candidates, and from there out of marking."""
        if self.heading and self.is_marking:
            self._show(self.offers.candidates, "")
        else:
            self._open_class()

    def read(self, number: int | None = None) -> Article:
        candidate = self.candidate(number)
        article = read_article(self.live.workspace, candidate.title)
        return (candidate.section and article.section(candidate.section)) or article

    def open_in_browser(self, number: int | None = None) -> None:
        candidate, workspace = self.candidate(number), self.live.workspace
        if not workspace.origin.is_on_the_web:
            raise Refusal("This wiki is on no site. Read the article with r.")
        url = workspace.index.site.permalink(candidate.title, candidate.revision_id)
        # A dump's header gives the address, and only a web address goes to the browser.
        is_open = not self.offline and url.startswith(("http://", "https://"))
        self.message = f"Opened {candidate.title}" if is_open and webbrowser.open(url) else url

    def _part(self, page: Candidate, relation: Relation, section: str = "") -> Candidate:
        wanted = replace(page, relation=relation, section=section)
        if page.section == section:
            return wanted
        [found] = as_parts(self.live.workspace, [replace(wanted, opening="")])
        if not found or found.relation != relation:
            raise Refusal(f"{label(wanted)} is not in this dump.")
        return found

    def _show(self, found: Sequence[Candidate], heading: str, most: int = MAX_CANDIDATES) -> None:
        self.marked = self.marked if self.is_marking else []
        others = [c for c in found if label(c) not in set(map(label, self.marked))]
        self.candidates = [*self.marked, *others][: max(most, len(self.marked) + 1)]
        self.heading, self.cursor = heading, min(len(self.marked), len(self.candidates) - 1)

    def _preselect(self, labels: Sequence[str]) -> None:
        chosen = [c for wanted in labels for c in self.candidates if label(c) == wanted]
        self.cursor = self.candidates.index(chosen[0]) if chosen else 0
        self.marked = chosen if len(chosen) > 1 else []
