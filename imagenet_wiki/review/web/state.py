"""The review of one browser tab. It is the terminal's, and can also visit and be restored."""

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.review.actions import ReviewState
from imagenet_wiki.review.candidates import Refusal, as_parts, label
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web.bodies import Intent, Part, Shown


class TabState(ReviewState):
    def __init__(self, session: Session, visited: ImageClass | None = None):
        """With `visited`, answers are for that class, and the place in the queue stays."""
        self.session, self.live, self.visited = session, session.live, visited
        self.message = ""
        self._open_class()

    @property
    def current(self) -> ImageClass | None:
        return self.visited or self.session.current

    def shows(self, shown: Shown) -> bool:
        """A grid or an undo may have moved the session on since this was opened."""
        return self._opened is self.current and self.shown == shown

    @property
    def shown(self) -> Shown:
        if not self.current:
            return Shown(id=None)
        place = {label(candidate): n for n, candidate in enumerate(self.candidates)}
        return Shown(
            id=self.c.wnid,
            is_visit=bool(self.visited),
            stamp=self.stamp,
            heading=self.heading,
            candidates=list(map(part_of, self.candidates)),
            cursor=self.cursor,
            marked=[place[label(candidate)] for candidate in self.marked],
            selection=[place[label(candidate)] for candidate in self.selection],
            is_marking=self.is_marking,
        )

    def restore(self, shown: Shown) -> None:
        """The list and the marks that a page shows, if this build can offer them all."""
        offered = {part_of(candidate): candidate for candidate in self.candidates}
        found = [
            offered.get(part) or as_parts(self.live.workspace, [stub_of(part)])[0]
            for part in shown.candidates
        ]
        pages = [page for page in found if page]
        places = [*shown.marked, *shown.selection, *([shown.cursor] if pages else [])]
        if list(map(part_of, pages)) != shown.candidates or set(places) - set(range(len(pages))):
            return
        self.candidates, self.heading, self.cursor = pages, shown.heading, shown.cursor
        self.marked, self.is_marking = [pages[n] for n in shown.marked], shown.is_marking
        if shown.selection:
            self.long_shots -= {label(pages[n]) for n in shown.selection if not self.heading}
        elif pages and not (self.heading or self.is_marking):
            self.long_shots.add(label(pages[0]))

    def do(self, intent: Intent) -> None:
        act, number = intent.act, intent.number
        if (act, intent.text) == ("key", "u"):
            self.undo()
        elif not self.current:
            raise Refusal("The queue has ended. u undoes.")
        elif act == "key":
            keys = {key: do for names, do in self.answer_keys().items() for key in names.split()}
            keys.get(intent.text, _refuse)()
        elif act in ("highlight", "read"):
            self.cursor = self.candidates.index(self.candidate(number))
        elif act == "tick":
            self.toggle(number)
            self.is_marking = bool(self.marked)
        elif act == "choose":
            self.choose_too(number, intent.relation, intent.text)
        elif act == "sections":
            self.sections(number)
        else:
            self.search(intent.text)

    def undo(self) -> None:
        step = self.session.undo(keep_place=bool(self.visited))
        self.visited = self.visited and step.c
        self._reopen(step)

    def _next_class(self) -> None:
        """The next ones are looked up after the reply has gone."""
        if not self.visited:
            self.session.resume()
        self._open_class()

    def _open_class(self) -> None:
        super()._open_class()
        self._opened = self.current
        self.stamp = self.live.log.stamp(self.c.wnid) if self.current else ""


def part_of(candidate: Candidate) -> Part:
    return Part(
        title=candidate.title, relation=Relation(candidate.relation), section=candidate.section
    )


def stub_of(part: Part) -> Candidate:
    return Candidate(part.title, 0, relation=part.relation, section=part.section)


def _refuse() -> None:
    raise Refusal("That key does nothing here. Press ? for help.")
