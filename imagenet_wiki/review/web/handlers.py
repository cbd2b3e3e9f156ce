"""Carry out each request of the review page.

The server owns the review. With each answer the page sends the state that it showed, and the
answer is refused as "stale" if the class or its candidates have changed since. A class's stamp is
a short hash of its history in the decision log. A receipt is the random id that the page gives to
each answer, so that the answer counts only once.
"""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.review import Refusal, messages
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web import bodies, replies, views
from imagenet_wiki.review.web.exports import Exporter
from imagenet_wiki.review.web.grid import confirm_grid, next_grid, record_click
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.tab_state import TabState
from imagenet_wiki.review.web.table import DatasetTable
from imagenet_wiki.support import Error


class UnknownClassError(Error):
    """A request named a class that the build does not have."""


@dataclass
class Tab:
    """One tab of a browser. Each has its own session, so closing it frees no other's classes."""

    session: Session
    state: TabState | None = None
    spent_receipts: set[str] = field(default_factory=set)  # used, or given up by the page
    lock: threading.Lock = field(default_factory=threading.Lock)  # guards `state`


@dataclass
class WebReview:
    """The review that all browsers share. A handler takes a tab and a request, and returns a reply.

    Requests run in several threads. `lock` is held for everything that touches the log or a
    session, and for nothing that is slow.
    """

    live: LiveBuild
    filters: Filters
    scope: Sequence[ImageClass]  # the classes that the filters allow, whatever their status
    queue: Sequence[ImageClass]  # the classes to review, in order
    photos: Photos
    exporter: Exporter
    tabs: dict[tuple[str, str], Tab] = field(default_factory=dict)  # by browser id and tab id

    def __post_init__(self) -> None:
        self.lock = threading.RLock()
        self._table = DatasetTable(self.live)
        self._server_id = secrets.token_hex(4)

    def get_tab(self, browser_id: str, tab_id: str, reviewer: str) -> Tab:
        """Return this browser's tab, which is created at first use, and set its reviewer's name."""
        key = (browser_id, tab_id)
        with self.lock:
            if key not in self.tabs:
                session = Session(
                    self.live, self.filters, self.queue, reviewer, self.scope, browser_id
                )
                self.tabs[key] = Tab(session)
            self.tabs[key].session.set_reviewer(reviewer)
            return self.tabs[key]

    def prefetch_next_classes(self, tab: Tab) -> None:
        with self.lock:
            if tab.session.current:
                tab.session.prefetch_next_classes()

    def warm_up_table(self) -> None:
        """Compute in advance what the first request for the table would have to wait for."""
        # Reading these cached properties fills them. That is slow, so it happens outside the lock.
        _ = self.live.tree.nodes
        _ = self._table.top_candidate_labels
        with self.lock:
            self._table.update(self.exporter.dataset_options())

    def show(self, tab: Tab, request: bodies.ShowRequest) -> replies.Screen:
        """Return the screen to draw when the page opens or reloads.

        That is the screen that the page had before, unless this reviewer has answered it since.
        Otherwise it is the class to visit, or else the next class of the queue.
        """
        session = tab.session
        shown = request.shown
        with tab.lock, self.lock:
            session.renew_reservations()
            if shown and self._is_still_unanswered(session, shown):
                state = self._state_for_page(tab, shown)
                return self._stale_screen(state, shown, is_answer=False) or self._screen(state)
            if request.visit is None:
                session.resume()
                tab.state = TabState(session)
            else:
                tab.state = TabState(session, visited=self._find_class(request.visit))
            return self._screen(tab.state)

    def act(self, tab: Tab, intent: bodies.Intent) -> replies.Screen:
        """Carry out a key or a click on a class's screen, and return the screen that results."""
        with tab.lock:
            with self._accepting_once(tab, intent):
                state = self._state_for_page(tab, intent.shown)
                if stale_screen := self._stale_screen(state, intent.shown, is_answer=True):
                    return stale_screen
                if not _is_slow_lookup(intent):
                    return self._carry_out(state, intent)
            # A lookup writes nothing, so it runs without the shared lock and holds up no one else.
            return self._carry_out(state, intent)

    def add_note(self, tab: Tab, request: bodies.NoteRequest) -> replies.MessageReply:
        """Append a note to the log as one line, unless it repeats the reviewer's last note.

        `NoteRequest` has refused a text that is blank or too long.
        """
        with self._accepting_once(tab, request):
            tab.session.add_note(self._find_class(request.id), " ".join(request.text.split()))
        return replies.MessageReply("Noted")

    def undo(self, tab: Tab, request: bodies.WriteRequest) -> replies.UndoReply:
        """Take back the tab's last step, for a grid. A class's screen sends the key u instead."""
        with self._accepting_once(tab, request):
            step = tab.session.undo(keep_place=True)
        return replies.UndoReply(
            [entry.wnid for entry in step.entries], messages.describe_undo(step)
        )

    def grid(self, tab: Tab, request: bodies.GridRequest) -> replies.Grid:
        """Reserve and return the next screenful of classes to confirm together."""
        with self.lock:
            cards = next_grid(tab.session, self.scope, request, self.photos)
            return replies.Grid(cards, views.progress_view(tab.session))

    def click(self, tab: Tab, request: bodies.ClickRequest) -> replies.ClickReply:
        """Record that a card of a grid was clicked out, or put back."""
        with self._accepting_once(tab, request):
            return record_click(tab.session, self._find_class(request.card.id), request.card)

    def confirm(self, tab: Tab, request: bodies.ConfirmRequest) -> replies.MessageReply:
        """Record the answers to a grid, and say how many classes were confirmed or rejected."""
        cards = {self._find_class(card.id): card for card in request.cards}
        with self._accepting_once(tab, request):
            return replies.MessageReply(confirm_grid(tab.session, cards))

    def ping(self, tab: Tab, request: bodies.PingRequest) -> replies.PingReply:
        """Keep a page's classes reserved, and say if an answer whose reply was lost was saved."""
        session = tab.session
        classes = self.live.classes
        on_screen = [classes[wnid] for wnid in request.on_screen if wnid in classes]
        saved = ""
        options = self.exporter.dataset_options()
        with self.lock:
            session.renew_reservations(on_screen)
            if request.unsettled:
                # The answer may still be on its way. It must not count after we deny it here.
                tab.spent_receipts.add(request.unsettled)
                entries = session.entries_for_receipt(request.unsettled)
                if entries:
                    saved = messages.describe_saved_answer(self.live, entries)
            progress = views.progress_view(session)
            return replies.PingReply(progress, session.author.name, self._version(options), saved)

    def leave(self, tab: Tab, _request: bodies.EmptyRequest) -> replies.MessageReply:
        """Release the classes of a tab that is being closed."""
        with self.lock:
            tab.session.close()
        return replies.MessageReply("")

    def guidelines(self, _tab: Tab, _request: bodies.EmptyRequest) -> replies.ProseView:
        return views.guidelines_view(messages.read_guidelines(self.live.workspace.curation))

    def table(self, _tab: Tab, query: bodies.TableQuery) -> replies.TableView:
        """Return one page of the table of all classes, with the log as it is now."""
        options = self.exporter.dataset_options()
        with self.lock:
            self.live.refresh()
            return self._table.view(query, options, self._version(options))

    def start_export(self, _tab: Tab, options: ExportOptions) -> replies.ExportState:
        self.exporter.start(options)
        return self.exporter.state()

    def export_state(self, _tab: Tab, _request: bodies.EmptyRequest) -> replies.ExportState:
        return self.exporter.state()

    def _version(self, options: ExportOptions) -> str:
        """Return a string that changes with the log, the export's options, and each restart."""
        change_count = len(self.live.changed_wnids)
        return f"{self._server_id}.{change_count}.{options.best_guess}.{options.broader}"

    @contextmanager
    def _accepting_once(self, tab: Tab, request: bodies.WriteRequest) -> Iterator[None]:
        """Hold the shared lock for a request that may write, with the log freshly read.

        Raise Refusal if the request's receipt was used before, or the page has given it up.
        """
        with self.lock:
            if request.receipt in tab.spent_receipts:
                raise Refusal(
                    "That answer came twice, or too late. Reload the page to see the class."
                )
            tab.spent_receipts.add(request.receipt)
            tab.session.receipt = request.receipt
            self.live.refresh()
            yield

    def _state_for_page(self, tab: Tab, shown: bodies.ScreenState) -> TabState:
        """Return the tab's state, with its last message cleared.

        If the page shows something else, as after a restart or the Back button, the state is
        first rebuilt from `shown`.
        """
        if tab.state is None or not tab.state.matches_page(shown):
            image_class = None if shown.id is None else self._find_class(shown.id)
            if shown.is_visit:
                tab.state = TabState(tab.session, visited=image_class)
            else:
                tab.session.return_to(image_class)
                tab.state = TabState(tab.session)
            if image_class:
                tab.state.restore(shown)
        tab.state.message = ""
        return tab.state

    def _stale_screen(
        self, state: TabState, shown: bodies.ScreenState, is_answer: bool
    ) -> replies.Screen | None:
        """Return a screen that says what has changed since the page drew `shown`, or else None.

        The screen keeps the list and the marks, for a second try. With `is_answer`, it also says
        that the reviewer's answer was not saved.
        """
        if not state.current:
            return None
        state.stamp = self.live.log.stamp(state.image_class.wnid)
        if state.screen_state == shown:
            return None
        not_saved = " Nothing was saved." if is_answer else ""
        if state.stamp == shown.stamp:
            state.message = f"The build has changed, and with it the candidates.{not_saved}"
        else:
            change = messages.describe_last_change(state.session, state.image_class)
            state.message = f"{change}{not_saved} Answer to replace it."
        return self._screen(state, "stale")

    def _is_still_unanswered(self, session: Session, shown: bodies.ScreenState) -> bool:
        """Tell whether the build has `shown`'s class, and this reviewer has not since answered."""
        if shown.id is None or shown.id not in self.live.classes:
            return False
        change = self.live.log.last_change(shown.id)
        if change is None or self.live.log.stamp(shown.id) == shown.stamp:
            return True
        return not session.is_own_entry(change)

    def _carry_out(self, state: TabState, intent: bodies.Intent) -> replies.Screen:
        """Apply a key or a click to the state. A Refusal becomes the screen's message."""
        try:
            state.carry_out(intent)
            article = views.article_view(state) if intent.act == "read" else None
        except Refusal as refusal:
            state.message = str(refusal)
            return self._screen(state, "refused")
        return self._screen(state, article=article)

    def _screen(
        self,
        state: TabState,
        outcome: replies.AnswerOutcome = "done",
        article: replies.ArticleView | None = None,
    ) -> replies.Screen:
        with self.lock:
            return views.screen_view(state, self.photos, outcome, article)

    def _find_class(self, wnid: str) -> ImageClass:
        if wnid not in self.live.classes:
            raise UnknownClassError(f"This build has no class {wnid}.")
        return self.live.classes[wnid]


def _is_slow_lookup(intent: bodies.Intent) -> bool:
    """Tell whether the intent only searches the index or renders an article, and writes nothing."""
    if intent.act != "key":
        return intent.act in ("search", "sections", "read")
    # The way back from a result's sections repeats the search.
    if intent.text in ("escape", "backspace"):
        return bool(intent.shown.query and intent.shown.sections_of)
    return intent.text == "c"
