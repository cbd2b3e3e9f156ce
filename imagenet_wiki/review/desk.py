"""What lies before the reviewer, and what each answer does to it, by key or by line."""

import webbrowser
from collections.abc import Sequence

from imagenet_wiki.review.offers import MAX_OFFERS, Offer, Refusal, load_offers
from imagenet_wiki.review.records import CHOOSE
from imagenet_wiki.review.search import search_offers
from imagenet_wiki.review.session import Session
from imagenet_wiki.sources.resolve import SAMPLE


class Desk:
    """An answer that cannot be carried out raises Refusal. Any other error ends the review."""

    def __init__(self, session: Session, offline: bool = False):
        self.session, self.offline = session, offline
        self.message = ""
        if damaged := session.log.damaged:
            self.message = f"Line {damaged[-1]} of the log is half-written. The rest is kept."
        self._open_class()

    def _open_class(self) -> None:
        self.offers = self.session.offers()
        self.query = ""  # while the offers are a search's results
        self.cursor = 0
        self.is_marking = False  # Digits then mark, and do not pick.
        self.marked: list[Offer] = []
        if c := self.session.current:
            self._preselect(self.session.choices[c.wnid].titles)

    @property
    def names(self) -> tuple[str, ...]:
        return self.session.queue[self.session.position].names

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def selection(self) -> list[Offer]:
        """What Enter accepts."""
        return self.marked if self.marked or self.is_marking else self.offers[self.cursor :][:1]

    def offer(self, number: int | None = None) -> Offer:
        """The one with this number, counted from 1, or else the highlighted one."""
        if not self.offers:
            raise Refusal("There is no candidate. Search with /, or press n for no article.")
        if number is not None and not 1 <= number <= len(self.offers):
            raise Refusal(f"There is no candidate {number}.")
        return self.offers[self.cursor if number is None else number - 1]

    def move(self, by: int) -> None:
        self.cursor = max(0, min(self.cursor + by, len(self.offers) - 1))

    def toggle(self, number: int | None = None) -> None:
        offer = self.offer(number)
        others = [marked for marked in self.marked if marked.title != offer.title]
        self.marked = others if len(others) < len(self.marked) else [*others, offer]
        self.cursor, self.is_marking = self.offers.index(offer), True

    def accept(self) -> None:
        if self.is_marking and not self.marked:
            raise Refusal("Nothing is marked. Mark with the digits, or leave with Esc.")
        self.choose(self.selection or [self.offer()])

    def choose(self, offers: Sequence[Offer]) -> None:
        """No offers: the class has no article."""
        c = self.session.queue[self.session.position]
        self.session.decide(offers)
        self.message = f"{c.names[0]} → {titles_text([offer.title for offer in offers])}"
        if self.session.log.is_contested(c.wnid):
            self.message += ". Another reviewer has just chosen otherwise: see --disputed."
        self._open_class()

    def skip(self) -> None:
        self.message = f"Skipped {self.name}"
        self.session.skip()
        self._open_class()

    def note(self, text: str) -> None:
        if text := " ".join(text.split()):
            self.session.note(text)
            self.message = "Noted"

    def undo(self) -> None:
        record = self.session.undo()
        self._open_class()
        if record is None:
            self.message = f"Back at {self.name}"
        elif record.action == CHOOSE:
            self.message = f"Undid {self.name} → {titles_text(record.titles)}"
            if lost := [t for t in record.titles if t not in {o.title for o in self.offers}]:
                found = load_offers(self.session.workspace.index, lost)  # by a search
                self.offers = [*found.values(), *self.offers]
            self._preselect(record.titles)
        else:
            self.message = f"Undid the note on {self.name}"

    def search(self, query: str) -> None:
        """Show the nearest titles, below any articles that the reviewer has marked."""
        query = query.strip() or self.name
        if not (found := search_offers(self.session.workspace.index, query)):
            raise Refusal(f"No title in the dump is like {query!r}.")
        self._show(found, query)

    def back(self) -> None:
        """From a search's results to the candidates, and from there out of marking."""
        if self.query and self.is_marking:
            self._show(self.session.offers(), "")
        else:
            self._open_class()

    def open_in_browser(self, number: int | None = None) -> None:
        offer, workspace = self.offer(number), self.session.workspace
        if workspace.origin.route == SAMPLE:
            raise Refusal("The sample wiki is made up, and on no site. Read the article with r.")
        url = workspace.index.site.permalink(offer.title, offer.summary.revision_id)
        # A dump's header gives the address, and only a web address goes to the browser.
        is_open = not self.offline and url.startswith(("http://", "https://"))
        self.message = f"Opened {offer.title}" if is_open and webbrowser.open(url) else url

    def _show(self, offers: Sequence[Offer], query: str) -> None:
        self.marked = self.marked if self.is_marking else []
        others = [o for o in offers if o.title not in {marked.title for marked in self.marked}]
        self.offers = [*self.marked, *others][: max(MAX_OFFERS, len(self.marked) + 1)]
        self.query, self.cursor = query, min(len(self.marked), len(self.offers) - 1)

    def _preselect(self, titles: Sequence[str]) -> None:
        chosen = [offer for title in titles for offer in self.offers if offer.title == title]
        self.cursor = self.offers.index(chosen[0]) if chosen else 0
        self.marked = chosen if len(chosen) > 1 else []


def titles_text(titles: Sequence[str]) -> str:
    return " + ".join(titles) or "no article"
