"""One reviewer's pass through the queue: what they are handed, and what each answer writes."""

import time
import uuid
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import ACTIONS, CHOOSE, GRID, NOTE, UNDO, LogEntry
from imagenet_wiki.decisions.titles import chosen_page
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review.candidates import Refusal, label
from imagenet_wiki.review.claims import Claims
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Bookmarks, Filters

_AHEAD = 8
_PACE_OVER_CLASSES = 30
_PAUSE_SECONDS = 60  # Longer on one class is a break, and counts as no more.


@dataclass(frozen=True)
class Step:
    """What one undo takes back."""

    c: ImageClass
    entries: tuple[LogEntry, ...] = ()  # none for a skip; several for a grid


class Session:
    """A class that a reviewer has been shown is handed to no one else until they leave."""

    def __init__(
        self,
        live: LiveBuild,
        filters: Filters,
        queue: Sequence[ImageClass],
        reviewer: str | None = None,
        scope: Sequence[ImageClass] = (),
        browser: str = "",
    ):
        """A class of `scope` joins the queue when someone clicks it out of a grid.

        `browser` starts the id of each line that is written, so that two people who give one
        name do not undo each other's work.
        """
        self.live, self.workspace, self.filters = live, live.workspace, filters
        self.author = live.workspace.author(reviewer)
        self._bookmarks = Bookmarks(live.workspace.work, filters.order)
        self.queue = list(queue) if filters.names else self._bookmarks.in_order(queue)
        self._queued = {c.wnid for c in queue}
        self._sample = set(self._queued) if filters.audit else set()
        self.current: ImageClass | None = None
        self.held: dict[str, str] = {}  # by wnid, the other reviewer who has it
        self._shown: set[str] = set()
        self._grid: list[ImageClass] = []
        self._skipped: set[str] = set()
        self._steps: list[Step] = []
        self._claims = Claims(live.log.path, uuid.uuid4().hex)
        self._seconds: deque[float] = deque(maxlen=_PACE_OVER_CLASSES)
        self._shown_at, self._began = time.monotonic(), datetime.now(UTC)
        self._scope = {c.wnid for c in scope} if filters.takes_doubted else set()
        self._changes_read = 0
        self._browser = browser
        self.receipt = ""  # the page's name for the answer that is being written

    @property
    def position(self) -> int:
        """How many classes of the queue anyone has decided, or this reviewer has skipped."""
        return len(self._queued & self.live.decided) + len(
            self._queued & self._skipped - self.live.decided
        )

    @property
    def seconds_per_class(self) -> float | None:
        return sum(self._seconds) / len(self._seconds) if len(self._seconds) >= 3 else None

    @property
    def tally(self) -> Counter[str]:
        actions = ([entry.action for entry in step.entries] or ["skip"] for step in self._steps)
        return Counter(action for of_step in actions for action in of_step)

    def resume(self) -> None:
        """Stay on the current class if it is still to do, and else take the next."""
        with self._claiming():
            self._grid = []
            self._queue_the_doubted()
            if not (self.current and self._is_free(self.current)):
                self.current = next(filter(self._is_free, self.queue), None)
                self._shown_at = time.monotonic()

    def return_to(self, c: ImageClass | None) -> None:
        """The class that a page still shows, whoever has decided or taken it since."""
        with self._claiming():
            self._grid, self.current = [], c

    def sign(self, name: str) -> None:
        """Another person at the same browser has none of the last one's steps to undo."""
        if name != self.author.name:
            self.author, self._steps = replace(self.author, name=name), []

    def renew(self, on_screen: Sequence[ImageClass] = ()) -> None:
        """After a restart, a page that is still open says which classes it has."""
        with self._claiming():
            if not (self._shown or self._grid or self._steps):
                self._grid = list(on_screen)

    def close(self) -> None:
        with self._claims.of_others():
            self._claims.hold(self.author.name, ())

    def look_ahead(self) -> None:
        self.live.look_ahead(islice(filter(self._is_free, self.queue), 1 + _AHEAD))

    def decide(self, c: ImageClass, candidates: Sequence[Candidate]) -> None:
        before = self.live.log.decisions(c.wnid)
        entry = self.author.record(CHOOSE, c, list(map(chosen_page, candidates)), before)
        audit = self.filters.audit if c.wnid in self._sample else 0
        self._write(c, [replace(entry, audit=audit or 0)])
        self._pass(c)

    def note(self, c: ImageClass, text: str) -> None:
        last = [(note.by, note.note) for note in self.live.log.notes(c.wnid)[-1:]]
        if last != [(self.author.name, text)]:
            self._write(c, [self.author.record(NOTE, c, note=text)])

    def skip(self, c: ImageClass) -> None:
        self._steps.append(Step(c))
        self._skipped.add(c.wnid)
        self._pass(c)

    def take_grid(self, classes: Iterable[ImageClass], size: int) -> list[ImageClass]:
        """The first of these that no one else has."""
        with self._claiming():
            self._grid = list(islice(filter(self._is_free, classes), size))
        return self._grid

    def decide_grid(
        self, answers: Mapping[str, Sequence[Candidate]], wrong: Collection[str]
    ) -> None:
        """A class that was clicked out gets a note that says so, and comes first for everyone."""
        entries = []
        for wnid, candidates in answers.items():
            c = self.live.classes[wnid]
            if wnid in wrong:
                note = f"Clicked out of the grid: {titles_text(list(map(label, candidates)))}"
                entries.append(self.author.record(NOTE, c, note=note))
            else:
                pages, before = list(map(chosen_page, candidates)), self.live.log.decisions(wnid)
                entries.append(self.author.record(CHOOSE, c, pages, before))
        if not entries:
            return
        # One time for the screenful, by which a later undo knows what belongs to it.
        entries = [replace(entry, via=GRID, at=entries[0].at) for entry in entries]
        self._write(self.live.classes[entries[0].wnid], entries)
        if doubted := [self.live.classes[wnid] for wnid in answers if wnid in wrong]:
            self._put_first(doubted)
            self._shown -= set(wrong)
            self.current = None

    def undo(self, keep_place: bool = False) -> Step:
        """Go back a step, and return what was taken back. A log line says so; none is erased."""
        step = self._steps[-1] if self._steps else self._earlier_step()
        classes = self.live.classes
        with self._claiming():
            undone = [self.author.record(UNDO, classes[e.wnid], (), [e]) for e in step.entries]
            self.live.write(self._identified(undone))
            del self._steps[-1:]
            if not step.entries or step.entries[0].action == CHOOSE:
                self._skipped.discard(step.c.wnid)
            if step.c.wnid not in self._queued and not (step.entries and step.entries[0].via):
                self._put_first([step.c])
            if not keep_place:
                self.current, self._shown_at = step.c, time.monotonic()
        self._bookmarks.mark(step.c.wnid, passed=False)
        return step

    def _earlier_step(self) -> Step:
        """With no step left in this review, the reviewer's latest earlier decision, or grid."""
        log = self.live.log
        mine = [e for e in log.standing().values() if e.action == CHOOSE]
        mine += [e for e in log.live(NOTE) if e.via]
        mine = [e for e in mine if self.is_mine(e) and e.wnid in self.live.classes]
        if not mine:
            raise Refusal("There is nothing to undo.")
        last = max(mine, key=lambda entry: entry.at)
        entries = [e for e in mine if e.via and e.at == last.at] if last.via else [last]
        return Step(self.live.classes[last.wnid], tuple(entries))

    def written_for(self, receipt: str) -> list[LogEntry]:
        start = f"{self._browser}-{receipt}-"
        return [e for e in self.live.log.live(*ACTIONS) if e.id.startswith(start)]

    def is_mine(self, entry: LogEntry) -> bool:
        """One that came from elsewhere while this review was open is a namesake's."""
        browser = entry.id.partition("-")[0] if "-" in entry.id else ""
        if browser and self._browser:
            return entry.by == self.author.name and browser == self._browser
        return entry.by == self.author.name and entry.at < self._began

    def _identified(self, entries: Sequence[LogEntry]) -> list[LogEntry]:
        if not self._browser:
            return list(entries)
        start = f"{self._browser}-{self.receipt}"
        return [replace(entry, id=f"{start}-{n}") for n, entry in enumerate(entries)]

    def _queue_the_doubted(self) -> None:
        live = self.live
        changed, self._changes_read = live.changes[self._changes_read :], len(live.changes)
        new = (w for w in dict.fromkeys(changed) if w in self._scope and live.log.is_doubted(w))
        if doubted := [live.classes[wnid] for wnid in new]:
            self._put_first(doubted)

    @contextmanager
    def _claiming(self) -> Iterator[None]:
        """The log is read under the lock: a class is decided before its reviewer lets go of it."""
        with self._claims.of_others() as self.held:
            self.live.refresh()
            yield
            self._shown |= {self.current.wnid} if self.current else set()
            mine = self._shown | {c.wnid for c in self._grid}
            self._claims.hold(self.author.name, mine - self.live.decided - self.held.keys())

    def _is_free(self, c: ImageClass) -> bool:
        is_held = c.wnid in self.held and not self.filters.names  # One that is asked for is shown.
        return not (is_held or c.wnid in self.live.decided or c.wnid in self._skipped)

    def _put_first(self, classes: Sequence[ImageClass]) -> None:
        first = {c.wnid for c in classes}
        self._queued |= first
        self.queue = [*classes, *(c for c in self.queue if c.wnid not in first)]

    def _write(self, c: ImageClass, entries: Sequence[LogEntry]) -> None:
        self.live.write(entries := self._identified(entries))
        self._steps.append(Step(c, tuple(entries)))

    def _pass(self, c: ImageClass) -> None:
        self._bookmarks.mark(c.wnid)
        if c is self.current:
            self._seconds.append(min(time.monotonic() - self._shown_at, _PAUSE_SECONDS))
            self.current = None


def titles_text(titles: Sequence[str]) -> str:
    return " + ".join(titles) or "no article"
