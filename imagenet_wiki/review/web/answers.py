"""What each request of the page does."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.review import remarks
from imagenet_wiki.review.candidates import Refusal
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web import bodies, replies, views
from imagenet_wiki.review.web.exports import Exports
from imagenet_wiki.review.web.grid import confirm_grid, next_grid
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.state import TabState
from imagenet_wiki.review.web.table import DatasetTable, TableQuery
from imagenet_wiki.support import Error


class NoSuchClass(Error):
    pass


@dataclass
class Tab:
    """Each tab of a browser has its own place, so that closing one frees no other's classes."""

    session: Session
    state: TabState | None = None
    receipts: set[str] = field(default_factory=set)  # that are used, or were given up by the page
    lock: threading.Lock = field(default_factory=threading.Lock)  # for `state`


@dataclass
class WebReview:
    """`lock` is held for all that touches the log or a session, and for nothing that is slow."""

    live: LiveBuild
    filters: Filters
    scope: Sequence[ImageClass]
    queue: Sequence[ImageClass]
    photos: Photos
    exports: Exports
    tabs: dict[tuple[str, str], Tab] = field(default_factory=dict)  # by browser and tab

    def __post_init__(self) -> None:
        self.lock, self._run = threading.RLock(), secrets.token_hex(4)
        self.dataset = DatasetTable(self.live)

    def tab_of(self, browser: str, tab: str, name: str) -> Tab:
        with self.lock:
            if (browser, tab) not in self.tabs:
                session = Session(self.live, self.filters, self.queue, name, self.scope, browser)
                self.tabs[browser, tab] = Tab(session)
            self.tabs[browser, tab].session.sign(name)
            return self.tabs[browser, tab]

    def look_ahead(self, tab: Tab) -> None:
        with self.lock:
            if tab.session.current:
                tab.session.look_ahead()

    def warm_up(self) -> None:
        """Do now what the table's first answer would otherwise wait for."""
        _ = self.live.tree.kinds, self.dataset.top_candidates
        with self.lock:
            self.dataset.update()

    def show(self, tab: Tab, asked: bodies.Showing) -> replies.Screen:
        """What the page had, unless this reviewer has since answered it; or else a new screen."""
        session, shown = tab.session, asked.shown
        with tab.lock, self.lock:
            session.renew()
            if shown and shown.id in self.live.classes and not self._has_answered(session, shown):
                state = self._state_for(tab, shown)
                return self._if_stale(state, shown, "") or self._screen(state)
            if asked.visit is None:
                session.resume()
            tab.state = TabState(session, None if asked.visit is None else self._class(asked.visit))
            return self._screen(tab.state)

    def act(self, tab: Tab, intent: bodies.Intent) -> replies.Screen:
        is_slow = intent.act in ("search", "sections", "read")
        is_slow |= (intent.act, intent.text) == ("key", "c")
        with tab.lock:
            with self._answering(tab, intent):
                state = self._state_for(tab, intent.shown)
                if stale := self._if_stale(state, intent.shown, " Nothing was saved."):
                    return stale
                if not is_slow:
                    return self._do(state, intent)
            return self._do(state, intent)  # It writes nothing, and holds up no one else.

    def note(self, tab: Tab, note: bodies.Noting) -> replies.Said:
        with self._answering(tab, note):
            tab.session.note(self._class(note.id), " ".join(note.text.split()))
        return replies.Said("Noted")

    def undo(self, tab: Tab, asked: bodies.Answering) -> replies.Said:
        with self._answering(tab, asked):
            return replies.Said(remarks.undone(tab.session.undo()))

    def grid(self, tab: Tab, wanted: bodies.GridWanted) -> replies.Grid:
        with self.lock:
            cards = next_grid(tab.session, self.scope, wanted, self.photos)
            return replies.Grid(cards, views.progress_view(tab.session))

    def confirm(self, tab: Tab, grid: bodies.Confirming) -> replies.Said:
        cards = {self._class(card.id): card for card in grid.cards}
        with self._answering(tab, grid):
            return replies.Said(confirm_grid(tab.session, cards))

    def ping(self, tab: Tab, ping: bodies.Pinging) -> replies.Pong:
        """While the page is open, its classes stay its own."""
        session, classes, saved = tab.session, self.live.classes, []
        with self.lock:
            session.renew([classes[wnid] for wnid in ping.on_screen if wnid in classes])
            if ping.unsettled:
                tab.receipts.add(ping.unsettled)  # If it is still on its way, it comes too late.
                saved = session.written_for(ping.unsettled)
            said = remarks.saved(saved) if saved else ""
            return replies.Pong(
                views.progress_view(session), session.author.name, self._version, said
            )

    def leave(self, tab: Tab, _: bodies.Nothing) -> replies.Said:
        with self.lock:
            tab.session.close()
        return replies.Said("")

    def guidelines(self, _: Tab, __: bodies.Nothing) -> replies.ProseView:
        return views.prose_view(self.live, remarks.guidelines(self.live.workspace.curation))

    def table(self, _: Tab, query: TableQuery) -> replies.TableView:
        with self.lock:
            self.live.refresh()
            return self.dataset.view(query, self._version)

    def export(self, _: Tab, options: bodies.Exporting) -> replies.ExportState:
        self.exports.start(options)
        return self.exports.state()

    def export_state(self, _: Tab, __: bodies.Nothing) -> replies.ExportState:
        return self.exports.state()

    @property
    def _version(self) -> str:
        return f"{self._run}.{len(self.live.changes)}"

    @contextmanager
    def _answering(self, tab: Tab, answer: bodies.Answering) -> Iterator[None]:
        """An answer counts once, and is checked against the log as it is now."""
        with self.lock:
            if answer.receipt in tab.receipts:
                raise Refusal(
                    "That answer came twice, or too late. Reload the page to see the class."
                )
            tab.receipts.add(answer.receipt)
            tab.session.receipt = answer.receipt
            self.live.refresh()
            yield

    def _state_for(self, tab: Tab, shown: bodies.Shown) -> TabState:
        """The tab's own, unless the page shows another, as after a restart or the Back button."""
        if not ((state := tab.state) and state.shows(shown)):
            c = None if shown.id is None else self._class(shown.id)
            if not shown.is_visit:
                tab.session.return_to(c)
            state = tab.state = TabState(tab.session, c if shown.is_visit else None)
            if c:
                state.restore(shown)
        state.message = ""
        return state

    def _if_stale(self, state: TabState, shown: bodies.Shown, tail: str) -> replies.Screen | None:
        """The screen that refuses. It keeps the list and the marks, for a second try."""
        if not state.current:
            return None
        state.stamp = self.live.log.stamp(state.c.wnid)
        if state.shown == shown:
            return None
        if state.stamp == shown.stamp:
            state.message = f"The build has changed, and with it the candidates.{tail}"
        else:
            state.message = f"{remarks.changed(self.live, state.c)}{tail} Answer to replace it."
        return self._screen(state, "stale")

    def _has_answered(self, session: Session, shown: bodies.Shown) -> bool:
        history = self.live.log.history(shown.id or "")
        is_changed = self.live.log.stamp(shown.id or "") != shown.stamp
        return is_changed and any(map(session.is_mine, sorted(history, key=lambda e: e.at)[-1:]))

    def _do(self, state: TabState, intent: bodies.Intent) -> replies.Screen:
        try:
            state.do(intent)
            reading = views.reading_view(state) if intent.act == "read" else None
        except Refusal as refusal:
            state.message = str(refusal)
            return self._screen(state, "refused")
        return self._screen(state, reading=reading)

    def _screen(
        self,
        state: TabState,
        outcome: replies.Outcome = "done",
        reading: replies.Reading | None = None,
    ) -> replies.Screen:
        with self.lock:
            return views.screen_view(state, self.photos, outcome, reading)

    def _class(self, wnid: str) -> ImageClass:
        if wnid not in self.live.classes:
            raise NoSuchClass(f"This build has no class {wnid}.")
        return self.live.classes[wnid]
