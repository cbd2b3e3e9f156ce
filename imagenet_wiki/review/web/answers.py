"""What each request of the page does."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import CHOOSE, ChosenPage
from imagenet_wiki.decisions.status import Status, choice_of
from imagenet_wiki.decisions.titles import (
    articles_meant,
    find_titles,
    load_candidates,
    search_candidates,
)
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.review import remarks
from imagenet_wiki.review.candidates import (
    Refusal,
    as_parts,
    label,
    read_article,
    section_candidates,
    stubs,
)
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.web import bodies, views
from imagenet_wiki.review.web.exports import export_lines
from imagenet_wiki.review.web.grid import next_grid
from imagenet_wiki.review.web.photos import Photos
from imagenet_wiki.review.web.table import DatasetTable, TableQuery
from imagenet_wiki.review.web.views import Json
from imagenet_wiki.support import Error, some


class NoSuchClass(Error):
    pass


@dataclass
class WebReview:
    """`lock` is held for all that touches the log or a session, and for nothing that is slow."""

    live: LiveBuild
    filters: Filters
    scope: Sequence[ImageClass]
    queue: Sequence[ImageClass]
    photos: Photos
    out: Path
    offline: bool
    sessions: dict[str, Session] = field(default_factory=dict)  # by browser

    def __post_init__(self) -> None:
        self.lock, self._exporting = threading.RLock(), threading.Lock()
        self.dataset = DatasetTable(self.live)

    def session_of(self, browser: str, name: str | None) -> Session:
        with self.lock:
            if browser not in self.sessions:
                self.sessions[browser] = Session(self.live, self.filters, self.queue, name)
            return self.sessions[browser]

    def look_ahead(self, session: Session) -> None:
        with self.lock:
            if session.current:
                session.look_ahead()

    def warm_up(self) -> None:
        """Do now what the table's first answer would otherwise wait for."""
        _ = self.live.tree.kinds
        with self.lock:
            self.dataset.update()

    def next(self, session: Session, _: bodies.Nothing) -> Json:
        with self.lock:
            session.resume()
            return self._screen(session, session.current)

    def show(self, session: Session, asked: bodies.OfClass) -> Json:
        with self.lock:
            session.renew()
            return self._screen(session, self._class(asked.id))

    def decide(self, session: Session, answer: bodies.Deciding) -> Json:
        c = self._class(answer.id)
        with self.lock:
            offered = self.live.offers(c).candidates
        [candidates] = self._meant([answer.articles], offered)
        with self.lock:
            self.live.refresh()
            session.decide(c, candidates, answer.seen)
            message = remarks.decided(session, c, candidates)
            screen = (
                self._screen(session, c) if answer.stay else self.next(session, bodies.Nothing())
            )
            return screen | {"message": message}

    def skip(self, session: Session, asked: bodies.OfClass) -> Json:
        with self.lock:
            session.skip(c := self._class(asked.id))
            return self.next(session, bodies.Nothing()) | {"message": f"Skipped {c.names[0]}"}

    def note(self, session: Session, note: bodies.Noting) -> Json:
        with self.lock:
            session.note(c := self._class(note.id), " ".join(note.text.split()))
            return self._screen(session, c) | {"message": "Noted"}

    def undo(self, session: Session, _: bodies.Nothing) -> Json:
        """`undone` has the articles that were taken back, for the page to offer again."""
        with self.lock:
            step = session.undo()
            screen = self._screen(session, step.c) | {"message": remarks.undone(step)}
            if len(step.entries) == 1 and step.entries[0].action == CHOOSE:
                offered = {label(c): c for c in self.live.offers(step.c).candidates}
                found = [
                    offered.get(label(stub)) or as_parts(self.live.workspace, [stub])[0]
                    for stub in stubs(choice_of(step.entries[0]))
                ]
                screen["undone"] = views.candidate_views(self.live, step.c, [*filter(None, found)])
            return screen

    def ping(self, session: Session, _: bodies.Nothing) -> Json:
        """While the page is open, its classes stay its own."""
        with self.lock:
            session.renew()
            c = session.current
            return {
                "progress": views.progress_view(session),
                "lost": c and c.wnid in session.held and c.wnid,
            }

    def leave(self, session: Session, _: bodies.Nothing) -> Json:
        with self.lock:
            session.close()
        return {}

    def search(self, _: Session, asked: bodies.Searching) -> Json:
        c, workspace = self._class(asked.id), self.live.workspace
        query = asked.q.strip() or c.names[0]
        if not (found := search_candidates(workspace.index, query)):
            raise Refusal(f"No title in the dump is like “{query}”.")
        with self.lock:
            return {"query": query, "candidates": views.candidate_views(self.live, c, found)}

    def article(self, _: Session, asked: bodies.Reading) -> Json:
        c, workspace = self._class(asked.id), self.live.workspace
        article = read_article(workspace, asked.title)
        [page] = load_candidates(workspace.index, [asked.title]).values()
        parts, prose = (
            section_candidates(page, article),
            views.prose_view(self.live, article.sections, c),
        )
        with self.lock:
            return {"prose": prose, "sections": views.candidate_views(self.live, c, parts)}

    def guidelines(self, _: Session, __: bodies.Nothing) -> Json:
        return {
            "prose": views.prose_view(self.live, remarks.guidelines(self.live.workspace.curation))
        }

    def grid(self, session: Session, wanted: bodies.GridWanted) -> Json:
        with self.lock:
            cards = next_grid(session, self.scope, wanted.kind, wanted.size)
            cards = [card | {"photos": self.photos.addresses(card["id"])[:1]} for card in cards]
            return {"cards": cards, "progress": views.progress_view(session)}

    def confirm(self, session: Session, grid: bodies.Confirming) -> Json:
        classes = [self._class(card.id) for card in grid.cards]
        meant = self._meant([card.articles for card in grid.cards])
        with self.lock:
            self.live.refresh()
            # A glance overrides no one who has decided a class in the meantime.
            late = [c for c in classes if self.live.choices[c.wnid].status == Status.REVIEWED]
            answers = {c.wnid: of for c, of in zip(classes, meant, strict=True) if c not in late}
            wrong = {card.id for card in grid.cards if card.is_wrong} & answers.keys()
            session.decide_grid(answers, wrong)
        message = f"Confirmed {len(answers) - len(wrong)}."
        message += f" Clicked out, and now first in your queue: {len(wrong)}." if wrong else ""
        message += f" Already decided: {some([c.names[0] for c in late])}." if late else ""
        return {"message": message}

    def table(self, _: Session, query: TableQuery) -> Json:
        with self.lock:
            self.live.refresh()
            return self.dataset.rows(query)

    def summary(self, _: Session, __: bodies.Nothing) -> Json:
        with self.lock:
            self.live.refresh()
            return self.dataset.summary() | {"out": str(self.out)}

    def export(self, _: Session, options: bodies.Exporting) -> Json:
        if not self._exporting.acquire(blocking=False):
            raise Refusal("Someone's export is still running.")
        try:
            flags = options.model_dump() | {"offline": self.offline}
            return {"lines": export_lines(self.live.workspace, self.out, **flags)}
        finally:
            self._exporting.release()

    def _screen(self, session: Session, c: ImageClass | None) -> Json:
        return {
            "class": c and views.class_view(session, c, self.photos.addresses(c.wnid)),
            "end": "" if c else remarks.at_the_end(session),
            "progress": views.progress_view(session),
        }

    def _class(self, wnid: str) -> ImageClass:
        if wnid not in self.live.classes:
            raise NoSuchClass(f"This build has no class {wnid}.")
        return self.live.classes[wnid]

    def _meant(
        self, answers: Sequence[Sequence[bodies.Part]], offered: Sequence[Candidate] = ()
    ) -> list[list[Candidate]]:
        """Checked as `decide` checks them, but what was on offer needs no looking up."""
        parts = [part for answer in answers for part in answer]
        if any(bool(part.section) != (part.relation == Relation.SECTION) for part in parts):
            raise Refusal("The relation `section` and a section's heading go together.")
        known = {(c.title, c.section): c for c in offered}
        if (
            len(keys := {(part.title, part.section) for part in parts}) == len(parts)
            and keys <= known.keys()
        ):
            return [
                [replace(known[p.title, p.section], relation=p.relation) for p in of]
                for of in answers
            ]
        index, origin = self.live.workspace.index, self.live.workspace.origin
        targets = find_titles(index, {part.title for part in parts})
        try:
            typed = (
                [ChosenPage(p.title, 0, "", p.relation, p.section) for p in of] for of in answers
            )
            meant = [articles_meant(index, pages, targets, origin) for pages in typed]
        except Error as error:
            raise Refusal(str(error)) from None
        found = load_candidates(index, (page.title for pages in meant for page in pages))
        return [
            [replace(found[p.title], relation=p.relation, section=p.section) for p in pages]
            for pages in meant
        ]
