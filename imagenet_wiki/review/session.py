"""One reviewer's pass through the queue: which class they get next, and what each answer writes.

A class that a reviewer has been shown is reserved, and no one else is handed it until they leave.

In the browser, a grid shows a screenful of classes with their likely answers. The reviewer rejects
("clicks out") the wrong ones, and confirms the others together. A rejected class gets a note, and
is "doubted" until someone decides it. A log entry that was written from a grid has `via` set.
"""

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
from imagenet_wiki.decisions.pages import to_chosen_page
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.candidates import label_of
from imagenet_wiki.review.claims import Claims, Holder
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Bookmarks, Filters

# The key under which `Session.action_counts` counts skips. A skip writes nothing to the log.
SKIP = "skip"

# So many classes after the current class are looked up in advance, for a fast reviewer.
_PREFETCHED_CLASSES = 8
# The reviewer's pace is the mean over this many of the latest classes.
_PACE_WINDOW_CLASSES = 30
# With fewer classes than this, the pace is too uncertain to show.
_PACE_MIN_CLASSES = 3
# A longer time on one class is taken for a break, and counts as only this long.
_MAX_SECONDS_PER_CLASS = 60


@dataclass(frozen=True)
class Step:
    """What one undo takes back: a decision, a note, a skip, a click-out or a confirmed grid."""

    image_class: ImageClass  # the first class, in the case of a grid
    entries: tuple[LogEntry, ...] = ()  # none for a skip, and one for each class of a grid

    @property
    def is_grid(self) -> bool:
        return bool(self.entries and self.entries[0].via)


class Session:
    """One reviewer's queue, place, reserved classes and steps to undo."""

    def __init__(
        self,
        live: LiveBuild,
        filters: Filters,
        queue: Sequence[ImageClass],
        reviewer: str | None = None,
        scope: Sequence[ImageClass] = (),
        browser_id: str = "",
    ):
        """Begin a pass through `queue`. There is no current class until `resume` is called.

        `scope` holds all the classes that the filters allow. Any of them joins the queue when it
        becomes doubted. `browser_id` is empty in a terminal. Otherwise it starts the id of each
        log entry, so that two people who give one name do not undo each other's work.
        """
        self.live = live
        self.workspace = live.workspace
        self.filters = filters
        self.author = live.workspace.author(reviewer)
        self.current: ImageClass | None = None
        self.reserved_by_others: dict[str, Holder] = {}  # by class id
        self.receipt = ""  # the id that the browser gave the answer that is being written

        self._bookmarks = Bookmarks(live.workspace.work, filters.order)
        self.queue = list(queue) if filters.names else self._bookmarks.put_passed_last(queue)
        self._queued_wnids = {c.wnid for c in queue}
        self._audited_wnids = set(self._queued_wnids) if filters.audit else set()
        self._wnids_to_queue_if_doubted: set[str] = set()
        if filters.includes_doubted:
            self._wnids_to_queue_if_doubted = {c.wnid for c in scope}
        self._wnids_queued_for_doubt: set[str] = set()  # these were not in the queue otherwise
        self._changes_seen = 0  # how much of `live.changed_wnids` was checked for doubted classes

        self._claims = Claims(live.log.path, uuid.uuid4().hex, browser_id)
        self._shown_wnids: set[str] = set()
        self._skipped_wnids: set[str] = set()
        self._grid: list[ImageClass] = []
        self._steps: list[Step] = []
        self._browser_id = browser_id
        self._started_at = datetime.now(UTC)
        self._shown_at = time.monotonic()  # when the current class appeared
        self._recent_seconds: deque[float] = deque(maxlen=_PACE_WINDOW_CLASSES)

    @property
    def done_count(self) -> int:
        """Count the classes of the queue that anyone has decided, or this reviewer has skipped."""
        return len(self._queued_wnids & (self.live.newly_decided | self._skipped_wnids))

    @property
    def skipped_count(self) -> int:
        """Count the classes that this reviewer has skipped, and no one has decided since."""
        return len(self._skipped_wnids - self.live.newly_decided)

    @property
    def seconds_per_class(self) -> float | None:
        """Return the mean time that the latest classes took, or None if there are too few."""
        if len(self._recent_seconds) < _PACE_MIN_CLASSES:
            return None
        return sum(self._recent_seconds) / len(self._recent_seconds)

    @property
    def action_counts(self) -> Counter[str]:
        """Count this session's decisions (CHOOSE), notes (NOTE) and skips (SKIP) that stand."""
        counts = Counter[str]()
        for step in self._steps:
            if step.entries:
                counts.update(entry.action for entry in step.entries)
            else:
                counts[SKIP] += 1
        return counts

    def resume(self) -> None:
        """Stay on the current class if it is still to do, and otherwise move to the next class.

        `current` becomes None when no class is left.
        """
        with self._updating_reservations():
            self._grid = []
            self._follow_doubts()
            if self.current is None or not self._is_available(self.current):
                self.current = next(filter(self._is_available, self.queue), None)
                self._shown_at = time.monotonic()

    def return_to(self, image_class: ImageClass | None) -> None:
        """Make current the class that a page still shows, even if it was decided or taken since."""
        with self._updating_reservations():
            self._grid = []
            self.current = image_class

    def set_reviewer(self, name: str) -> None:
        """Sign later answers with this name. A new person cannot undo the last person's steps."""
        if name != self.author.name:
            self.author = replace(self.author, name=name)
            self._steps = []

    def renew_reservations(self, on_screen: Sequence[ImageClass] = ()) -> None:
        """Keep this reviewer's classes reserved for longer.

        `on_screen` holds the classes that the page shows. They matter only to a session that has
        done nothing yet, which is what a page finds after the server was restarted.
        """
        with self._updating_reservations():
            if not (self._shown_wnids or self._grid or self._steps):
                self._grid = list(on_screen)

    def close(self) -> None:
        """Release all the classes that this reviewer has reserved."""
        with self._claims.locked():
            self._claims.reserve(self.author.name, ())

    def prefetch_next_classes(self) -> None:
        """Start looking up the candidates of the current class and the next few."""
        available = filter(self._is_available, self.queue)
        self.live.prefetch_offers(islice(available, 1 + _PREFETCHED_CLASSES))

    def decide(self, image_class: ImageClass, candidates: Sequence[Candidate]) -> None:
        """Record that the class has these articles. An empty list means that it has no article."""
        entry = self._decision_entry(image_class, candidates)
        if self.filters.audit and image_class.wnid in self._audited_wnids:
            entry = replace(entry, audit=self.filters.audit)
        self._write_step(image_class, [entry])
        self._move_past(image_class)

    def add_note(self, image_class: ImageClass, text: str) -> None:
        """Record a note on the class, unless it repeats this reviewer's note just before it."""
        notes = self.live.log.notes(image_class.wnid)
        if notes and notes[-1].by == self.author.name and notes[-1].note == text:
            return
        self._write_step(image_class, [self.author.record(NOTE, image_class, note=text)])

    def skip(self, image_class: ImageClass) -> None:
        """Move past the class without deciding it."""
        self._steps.append(Step(image_class))
        self._skipped_wnids.add(image_class.wnid)
        self._move_past(image_class)

    def take_back_skips(self) -> None:
        """Make the skipped classes available again. Raise Refusal if there are none."""
        if not self.skipped_count:
            raise Refusal("No skipped class is left.")
        self._skipped_wnids = set()
        self._steps = [step for step in self._steps if step.entries]

    def reserve_grid(self, classes: Iterable[ImageClass], size: int) -> list[ImageClass]:
        """Reserve and return the first `size` of these classes that are still available."""
        with self._updating_reservations():
            self._grid = list(islice(filter(self._is_available, classes), size))
        return self._grid

    def decide_grid(
        self, answers: Mapping[str, Sequence[Candidate]], rejected: Collection[str]
    ) -> None:
        """Record cards of a grid as one step. `answers` has their articles, by class id.

        Each class gets those articles, unless its id is in `rejected`. A rejected class gets a
        note instead, which makes it doubted, and it moves to the front of the queue.
        """
        if not answers:
            return
        classes = [self.live.classes[wnid] for wnid in answers]
        entries = []
        for image_class in classes:
            candidates = answers[image_class.wnid]
            if image_class.wnid in rejected:
                note = f"Clicked out of the grid: {join_labels(map(label_of, candidates))}"
                entries.append(self.author.record(NOTE, image_class, note=note))
            else:
                entries.append(self._decision_entry(image_class, candidates))
        # The entries share one time, by which a later review's undo knows them for one grid.
        entries = [replace(entry, via=GRID, at=entries[0].at) for entry in entries]
        self._write_step(classes[0], entries)
        doubted = [c for c in classes if c.wnid in rejected]
        if doubted:
            self._queue_doubted(doubted)
            self._shown_wnids -= set(rejected)
            self.current = None

    def own_rejections(self, image_class: ImageClass) -> list[LogEntry]:
        """Return the notes by which this reviewer has made the class doubted, if it still is."""
        log = self.live.log
        if not log.is_doubted(image_class.wnid):
            return []
        return [
            note for note in log.notes(image_class.wnid) if note.via and self.is_own_entry(note)
        ]

    def take_back_rejection(self, image_class: ImageClass) -> None:
        """Undo this reviewer's click-out of the class, whatever steps have followed it."""
        notes = self.own_rejections(image_class)
        if notes:
            undo_entry = self.author.record(UNDO, image_class, replaces=notes)
            self.live.write(self._with_browser_ids([undo_entry]))
            self._steps = [step for step in self._steps if step.entries != tuple(notes)]

    def undo(self, keep_place: bool = False) -> Step:
        """Take back the reviewer's last step, and return it. Raise Refusal if there is none.

        An undo is a further entry in the log, and erases nothing. The step's class becomes the
        current class, unless `keep_place` is set.
        """
        step = self._steps[-1] if self._steps else self._last_step_of_earlier_review()
        image_class = step.image_class
        with self._updating_reservations():
            undo_entries = [
                self.author.record(UNDO, self.live.classes[entry.wnid], replaces=[entry])
                for entry in step.entries
            ]
            self.live.write(self._with_browser_ids(undo_entries))
            if self._steps:
                self._steps.pop()
            if not step.entries or step.entries[0].action == CHOOSE:
                self._skipped_wnids.discard(image_class.wnid)
            if image_class.wnid not in self._queued_wnids and not step.is_grid:
                self._put_first([image_class])
            if not keep_place:
                self.current = image_class
                self._shown_at = time.monotonic()
        self._bookmarks.mark(image_class.wnid, passed=False)
        return step

    def entries_for_receipt(self, receipt: str) -> list[LogEntry]:
        """Return what was written for the answer to which this browser gave the id `receipt`."""
        prefix = f"{self._browser_id}-{receipt}-"
        return [entry for entry in self.live.log.live(*ACTIONS) if entry.id.startswith(prefix)]

    def is_own_entry(self, entry: LogEntry) -> bool:
        """Tell whether this reviewer wrote a log entry, and not someone else with the same name."""
        if entry.by != self.author.name:
            return False
        entry_browser_id = entry.id.partition("-")[0] if "-" in entry.id else ""
        if entry_browser_id and self._browser_id:
            return entry_browser_id == self._browser_id
        # An entry that arrived from elsewhere while this review was open is a namesake's.
        return entry.at < self._started_at

    def _last_step_of_earlier_review(self) -> Step:
        """Find this reviewer's latest decision or grid in the log. Raise Refusal if none stands."""
        log = self.live.log
        decisions = [entry for entry in log.standing().values() if entry.action == CHOOSE]
        grid_rejections = [entry for entry in log.live(NOTE) if entry.via]
        own_entries = [
            entry
            for entry in decisions + grid_rejections
            if self.is_own_entry(entry) and entry.wnid in self.live.classes
        ]
        if not own_entries:
            raise Refusal("There is nothing to undo.")
        latest = max(own_entries, key=lambda entry: entry.at)
        entries = [latest]
        if latest.via:
            entries = [entry for entry in own_entries if entry.via and entry.at == latest.at]
        return Step(self.live.classes[latest.wnid], tuple(entries))

    def _decision_entry(self, image_class: ImageClass, candidates: Sequence[Candidate]) -> LogEntry:
        """Make a log entry that gives the class these articles, in place of earlier decisions."""
        pages = [to_chosen_page(candidate) for candidate in candidates]
        earlier_decisions = self.live.log.decisions(image_class.wnid)
        return self.author.record(CHOOSE, image_class, pages, earlier_decisions)

    def _with_browser_ids(self, entries: Sequence[LogEntry]) -> list[LogEntry]:
        """Give entries from a browser the ids BROWSER-RECEIPT-0, BROWSER-RECEIPT-1, and so on."""
        if not self._browser_id:
            return list(entries)
        return [
            replace(entry, id=f"{self._browser_id}-{self.receipt}-{number}")
            for number, entry in enumerate(entries)
        ]

    def _write_step(self, image_class: ImageClass, entries: Sequence[LogEntry]) -> None:
        """Write entries to the log, and remember them as one step to undo."""
        entries = self._with_browser_ids(entries)
        self.live.write(entries)
        self._steps.append(Step(image_class, tuple(entries)))

    def _move_past(self, image_class: ImageClass) -> None:
        """Bookmark a class that was decided or skipped. If it is current, time it and leave it."""
        self._bookmarks.mark(image_class.wnid)
        if image_class is self.current:
            seconds = time.monotonic() - self._shown_at
            self._recent_seconds.append(min(seconds, _MAX_SECONDS_PER_CLASS))
            self.current = None

    def _follow_doubts(self) -> None:
        """Update the queue for the click-outs that anyone made or took back since the last call."""
        log = self.live.log
        changed = dict.fromkeys(self.live.changed_wnids[self._changes_seen :])
        self._changes_seen = len(self.live.changed_wnids)
        doubted = [
            self.live.classes[wnid]
            for wnid in changed
            if wnid in self._wnids_to_queue_if_doubted and log.is_doubted(wnid)
        ]
        if doubted:
            self._queue_doubted(doubted)
        cleared = {
            wnid
            for wnid in self._wnids_queued_for_doubt & changed.keys()
            if not any(note.via for note in log.notes(wnid))
        }
        if cleared:
            self._wnids_queued_for_doubt -= cleared
            self._queued_wnids -= cleared
            self.queue = [c for c in self.queue if c.wnid not in cleared]

    def _queue_doubted(self, classes: Sequence[ImageClass]) -> None:
        self._wnids_queued_for_doubt |= {c.wnid for c in classes} - self._queued_wnids
        self._put_first(classes)

    def _put_first(self, classes: Sequence[ImageClass]) -> None:
        """Move these classes to the front of the queue, and add any that it lacks."""
        wnids = {c.wnid for c in classes}
        self._queued_wnids |= wnids
        self.queue = [*classes, *(c for c in self.queue if c.wnid not in wnids)]

    @contextmanager
    def _updating_reservations(self) -> Iterator[None]:
        """Lock the reservations and read the log. After the block, reserve what was shown.

        The log is read under the lock because a reviewer decides a class before releasing it. So
        a class that is neither reserved nor decided is really free.
        """
        with self._claims.locked() as reserved_by_others:
            self.reserved_by_others = reserved_by_others
            self.live.refresh()
            yield
            if self.current:
                self._shown_wnids.add(self.current.wnid)
            shown = self._shown_wnids | {c.wnid for c in self._grid}
            undecided = shown - self.live.newly_decided
            self._claims.reserve(self.author.name, undecided - reserved_by_others.keys())

    def _is_available(self, image_class: ImageClass) -> bool:
        """Tell whether the class is still to do, and may be handed to this reviewer."""
        wnid = image_class.wnid
        if wnid in self.live.newly_decided or wnid in self._skipped_wnids:
            return False
        # Classes that were asked for by name are shown even if someone else has them open.
        return bool(self.filters.names) or wnid not in self.reserved_by_others


def join_labels(labels: Iterable[str]) -> str:
    """Write an answer's articles as "Hoist + Crane (machine)", or "no article" if it has none."""
    return " + ".join(labels) or "no article"
