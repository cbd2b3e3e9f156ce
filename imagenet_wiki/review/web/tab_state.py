"""What is on the screen of one browser tab.

A tab reviews as the terminal does, and can do two more things. It can "visit" a class, which shows
that class without moving in the queue. And it can be restored from the `ScreenState` that the page
sends with each request, as after a restart of the server.
"""

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.sections import enclosing_sections
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.candidates import label_of, look_up_candidates, read_article
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.state import ReviewState, refuse_unknown_key
from imagenet_wiki.review.web.bodies import ArticlePart, Intent, ScreenState


class TabState(ReviewState):
    def __init__(self, session: Session, visited: ImageClass | None = None):
        """Show the queue's current class, or else `visited`, which leaves the queue as it is."""
        self.visited = visited
        super().__init__(session)

    @property
    def current(self) -> ImageClass | None:
        """Return the visited class, or else the queue's current class, or None at the end."""
        return self.visited or self.session.current

    @property
    def screen_state(self) -> ScreenState:
        """Describe the class, the list, the highlight and the marks, for sending to the page."""
        if not self.current:
            return ScreenState(id=None)
        index_by_label = {label_of(page): index for index, page in enumerate(self.candidates)}
        return ScreenState(
            id=self.image_class.wnid,
            is_visit=bool(self.visited),
            stamp=self.stamp,
            query=self.query,
            sections_of=self.sections_of,
            candidates=[ArticlePart.from_candidate(candidate) for candidate in self.candidates],
            cursor=self.cursor,
            marked=[index_by_label[label_of(candidate)] for candidate in self.marked],
            selection=[index_by_label[label_of(candidate)] for candidate in self.selection],
            is_marking=self.is_marking,
        )

    def matches_page(self, shown: ScreenState) -> bool:
        """Tell whether this state is up to date, and is exactly what the page shows."""
        # A grid or an undo may have moved the session to another class since this was filled.
        return self._opened_class is self.current and self.screen_state == shown

    def restore(self, shown: ScreenState) -> None:
        """Take over the list, the highlight and the marks that the page shows.

        Nothing changes if this build cannot offer the same list, or an index is outside that list.
        """
        offered = {ArticlePart.from_candidate(page): page for page in self.candidates}
        candidates = []
        for part in shown.candidates:
            candidate = offered.get(part)
            if candidate is None:
                [candidate] = look_up_candidates(self.live.workspace, [part.as_placeholder()])
            if candidate is None or ArticlePart.from_candidate(candidate) != part:
                return
            candidates.append(candidate)
        indexes = [*shown.marked, *shown.selection]
        if candidates:
            indexes.append(shown.cursor)
        if not all(0 <= index < len(candidates) for index in indexes):
            return
        if shown.sections_of:
            try:
                article = read_article(self.live.workspace, shown.sections_of)
            except Refusal:
                return
            self.enclosing = enclosing_sections(article)
        self.candidates = candidates
        self.query = shown.query
        self.sections_of = shown.sections_of
        self.cursor = shown.cursor
        self.marked = [candidates[index] for index in shown.marked]
        self.is_marking = shown.is_marking
        self._restore_long_shots(shown)

    def carry_out(self, intent: Intent) -> None:
        """Do what a key or a click on the page asks for, or raise Refusal."""
        if intent.act == "key" and intent.text == "u":
            self.undo()
        elif intent.act == "key" and intent.text == "g" and not self.current:
            self.go_through_skipped()
        elif not self.current:
            raise Refusal("The queue has ended. Press u to undo your last step.")
        elif intent.act == "key":
            action = self.key_actions().get(intent.text, refuse_unknown_key)
            action()
        elif intent.act in ("highlight", "read"):
            # For "read", the caller adds the highlighted candidate's article to its reply.
            self.cursor = self.candidates.index(self.candidate(intent.number))
        elif intent.act == "tick":
            self.toggle_mark(intent.number)
            # With a mouse, removing the last tick also ends the marking mode.
            self.is_marking = bool(self.marked)
        elif intent.act == "choose":
            self.accept_with_marked(intent.number, intent.relation, section=intent.text)
        elif intent.act == "sections":
            self.show_sections(intent.number)
        else:
            self.search(intent.text)

    def undo(self) -> None:
        """Take back the last step, and show its class. A visit moves there, and stays a visit."""
        step = self.session.undo(keep_place=bool(self.visited))
        if self.visited:
            self.visited = step.image_class
        self._show_undone_step(step)

    def _restore_long_shots(self, shown: ScreenState) -> None:
        """Make Enter accept exactly what the page says that it accepts.

        Enter refuses a first candidate that is a long shot, which means an unlikely one. An undo
        or a new build may have changed which candidates count as such.
        """
        # In search results and among sections, Enter accepts long shots too.
        if self.heading:
            return
        if shown.selection:
            self.long_shots -= {label_of(self.candidates[index]) for index in shown.selection}
        elif self.candidates and not self.is_marking:
            self.long_shots.add(label_of(self.candidates[0]))

    def _open_first_class(self) -> None:
        """Show the class where the session is, since the caller has chosen the place already."""
        self._open_current_class()

    def _open_next_class(self) -> None:
        """Go on in the queue, or stay on a visited class. The server prefetches after its reply."""
        if not self.visited:
            self.session.resume()
        self._open_current_class()

    def _open_current_class(self) -> None:
        """Reset the screen, and remember which class it has and that class's state in the log."""
        super()._open_current_class()
        self._opened_class = self.current
        self.stamp = self.live.log.stamp(self.image_class.wnid) if self.current else ""
