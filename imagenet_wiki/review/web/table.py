"""The dataset as a whole: a row for every class, who has done what, and what looks wrong."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.dataset.leaks import shared_texts
from imagenet_wiki.decisions.audit import Audit, audited_precision
from imagenet_wiki.decisions.entries import BULK, LogEntry
from imagenet_wiki.decisions.sections import known_lengths, remember_lengths, section_lengths
from imagenet_wiki.decisions.status import QUEUED, STATUSES, Choice, Status
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.review.candidates import label
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.tree import Subtree, key_of
from imagenet_wiki.review.web import replies
from imagenet_wiki.review.web.views import brief
from imagenet_wiki.support import Error
from imagenet_wiki.support.validation import Strict
from imagenet_wiki.text.sections import heading_in
from imagenet_wiki.workspace import Workspace

SHORT_TEXT = 200  # characters
PAGE = 50
_PERCENT, _ROUNDING = 0.01, 1e-8
_FEW, _MEASURED_AT_ONCE, _MEASURING_SECONDS = 40, 1000, 0.02


class TableQuery(Strict):
    q: str = Field("", max_length=255)
    status: Status | None = None
    split: Literal["train", "validation", "test", "extra"] | None = None
    under: str = Field("", max_length=255)
    low: float | None = Field(None, ge=0, le=1)  # of the confidence
    high: float | None = Field(None, ge=0, le=1)
    by: str | None = None
    problem: Literal["leak", "shared", "short", "disputed", "lapsed", "noted"] | None = None
    sort: Literal["", "id", "name", "split", "status", "article", "confidence", "length", "by"] = ""
    descending: bool = False
    page: int = Field(1, ge=1)
    known: str = ""  # the version whose summary the page has


class DatasetTable:
    """What it knows of a class is worked out again only when the log has more on that class."""

    def __init__(self, live: LiveBuild):
        self._live, self._read = live, 0
        self._standing: dict[str, LogEntry] = {}
        self._words: dict[str, str] = {}  # what a search looks in
        self._names: dict[str, str] = {}  # each between line breaks
        self._parts: dict[str, list[tuple[str, str]]] = {}  # titles and sections, where it has any
        self._flagged: dict[str, set[str]] = defaultdict(set)  # classes, by problem
        self._lengths: dict[str, int] = {}
        self._unmeasured: set[str] = set()
        self._measuring: threading.Thread | None = None
        self._audit_order: tuple[set[str], Mapping[str, Choice]] | None = None

    def view(self, query: TableQuery, version: str) -> replies.TableView:
        """The rows and the summary together, so that the two never disagree."""
        self.update()
        self._measure()
        version = f"{version}.{len(self._unmeasured)}"
        under, problem = [], ""
        try:
            under = self._live.tree.subtrees(query.under) if query.under.strip() else []
        except Error as error:
            problem = str(error)
        classes = [] if problem else self._sorted(self._filtered(query, under), query)
        page = min(query.page, max(1, -(-len(classes) // PAGE)))
        return replies.TableView(
            version=version,
            summary=None if query.known == version else self._summary(),
            count=len(classes),
            page=page,
            page_size=PAGE,
            under=[replies.Branch(s.key, s.name, self._parent(s), len(s.wnids)) for s in under],
            rows=[self._row(c) for c in classes[(page - 1) * PAGE : page * PAGE]],
            problem=problem,
        )

    def _parent(self, subtree: Subtree) -> str:
        """What tells one meaning of a name from another."""
        c = self._live.classes.get(subtree.key) or self._live.classes[min(subtree.wnids)]
        depth = next((a.depth for a in c.ancestors if key_of(a) == subtree.key), 0)
        return next((a.names[0] for a in c.ancestors if a.depth == depth + 1), "")

    def _filtered(self, query: TableQuery, under: Sequence[Subtree]) -> list[ImageClass]:
        live, classes = self._live, self._live.workspace.classes
        if under:
            classes = [c for c in classes if c.wnid in under[0].wnids]
        if query.problem:
            classes = [c for c in classes if c.wnid in self._flagged[query.problem]]
        if query.status:
            classes = [c for c in classes if live.choices[c.wnid].status == query.status]
        if query.split:
            classes = [c for c in classes if c.split == query.split]
        if query.by:
            classes = [c for c in classes if self._by(c) == query.by]
        for word in query.q.casefold().split():
            classes = [c for c in classes if word in self._words[c.wnid]]
        if query.low is not None or query.high is not None:
            low, high = query.low or 0, 1 if query.high is None else query.high
            known = ((c, self._confidence(c)) for c in classes)
            # A row shows whole percent, rounded down, and 79 to 79 finds those that show 79%.
            end = high + _PERCENT - _ROUNDING
            classes = [c for c, v in known if v is not None and low - _ROUNDING <= v < end]
        return classes

    def _summary(self) -> replies.Summary:
        live, since = self._live, datetime.now(UTC) - timedelta(days=1)
        reviewers = defaultdict[str, Counter[str]](Counter)
        for entry in self._standing.values():
            reviewers[entry.by][BULK if entry.action == BULK else entry.via or "single"] += 1
            reviewers[entry.by]["recent"] += entry.at > since
        audit = audited_precision(self._order_of_audit, live.choices, live.log)
        return replies.Summary(
            counts=live.workspace.counts(live.choices),
            reviewers=[replies.Reviewer(name, **of) for name, of in sorted(reviewers.items())],
            audit=_audit_view(audit) if audit else None,
            problems={problem: len(wnids) for problem, wnids in self._flagged.items()},
            short_text=SHORT_TEXT,
            unmeasured=len(self._unmeasured),
        )

    def update(self) -> None:
        live = self._live
        changed = set(live.changes[self._read :] if self._words else live.classes)
        self._read = len(live.changes)
        logged = set(live.log.wnids()) if changed else set()
        for wnid in changed:
            self._take_in(live.classes[wnid], wnid in logged)
        if changed:
            self._flagged["shared"], self._flagged["leak"] = shared_texts(self._parts, live.classes)

    def _take_in(self, c: ImageClass, is_logged: bool) -> None:
        live, wnid, choice = self._live, c.wnid, self._live.choices[c.wnid]
        notes = [note.note for note in live.log.notes(wnid)] if is_logged else []
        words = [wnid, *c.names, c.gloss, *choice.titles, self._guess(c), *notes]
        self._words[wnid] = " ".join(words).casefold()
        self._names[wnid] = "\n".join(["", *c.names, ""]).casefold()
        for known in (self._standing, self._parts, self._lengths):
            known.pop(wnid, None)
        if is_logged and (decisions := live.log.decisions(wnid)):
            self._standing[wnid] = decisions[-1]
        if choice.titles:
            self._parts[wnid] = [(title, section) for title, _, section in choice.parts]
        self._flag(wnid, "short", False)
        self._flag(wnid, "noted", bool(notes))
        self._flag(wnid, "lapsed", bool(choice.lapsed))
        is_known = is_logged or any(wnid in listed for listed in live.alignments.values())
        is_known |= live.workspace.matches[wnid].is_disputed
        self._flag(wnid, "disputed", is_known and live.is_disputed(wnid))

    def _flag(self, wnid: str, problem: str, is_so: bool) -> None:
        (self._flagged[problem].add if is_so else self._flagged[problem].discard)(wnid)

    def _measure(self) -> None:
        """An export has measured its texts. Any that were chosen since are rendered on the side."""
        workspace = self._live.workspace
        known = known_lengths(workspace.index)
        waiting = {wnid: self._parts[wnid] for wnid in self._parts.keys() - self._lengths.keys()}
        titles = [title for parts in waiting.values() for title, _ in parts if title not in known]

        if titles and not (self._measuring and self._measuring.is_alive()):
            self._measuring = threading.Thread(
                target=_render, args=[workspace, titles], daemon=True
            )
            self._measuring.start()
            self._measuring.join(_MEASURING_SECONDS)
        for wnid, parts in waiting.items():
            if all(title in known for title, _ in parts):
                self._lengths[wnid] = sum(_length(known[title], part) for title, part in parts)
                self._flag(wnid, "short", self._lengths[wnid] < SHORT_TEXT)
        self._unmeasured = waiting.keys() - self._lengths.keys()

    def _order_of_audit(self) -> Mapping[str, Choice]:
        bulk = {entry.id for entry in self._live.log.live(BULK)}
        if not self._audit_order or self._audit_order[0] != bulk:
            self._audit_order = bulk, self._live.workspace.audit_order(self._live.log)
        return self._audit_order[1]

    def _confidence(self, c: ImageClass) -> float | None:
        """None where a person or a list chose."""
        choice = self._live.choices[c.wnid]
        return self._live.best_confidence(c.wnid) if choice.status in QUEUED else choice.confidence

    def _by(self, c: ImageClass) -> str | None:
        return self._standing[c.wnid].by if c.wnid in self._standing else None

    def _sorted(self, classes: list[ImageClass], query: TableQuery) -> list[ImageClass]:
        choices, typed = self._live.choices, query.q.casefold().strip()
        keys: dict[str, Callable[[ImageClass], Any]] = {
            "id": lambda c: c.wnid,
            "name": lambda c: c.names[0].casefold(),
            "split": lambda c: SPLITS.index(c.split),
            "status": lambda c: STATUSES.index(choices[c.wnid].status),
            "article": lambda c: (
                (" ".join(choices[c.wnid].titles) or self._guess(c)).casefold() or None
            ),
            "confidence": self._confidence,
            "length": lambda c: self._lengths.get(c.wnid),
            "by": self._by,
        }
        # Unless another order is asked for, what is being looked for comes first, or together.
        usual = {"leak": "article", "shared": "article", "short": "length"}
        if key := keys.get(query.sort or usual.get(query.problem or "", "")):
            pairs = [(key(c), c) for c in classes]
            known = [pair for pair in pairs if pair[0] is not None]
            known.sort(key=lambda pair: pair[0], reverse=query.descending)
            return [c for _, c in known] + [c for value, c in pairs if value is None]
        if typed:
            names, whole = self._names, f"\n{typed}\n"
            return sorted(
                classes, key=lambda c: (whole not in names[c.wnid], typed not in names[c.wnid])
            )
        return classes

    def _guess(self, c: ImageClass) -> str:
        return self.top_candidates[c.wnid] if self._live.choices[c.wnid].status in QUEUED else ""

    @cached_property
    def top_candidates(self) -> dict[str, str]:
        matches = self._live.workspace.matches
        return {wnid: "".join(map(label, m.candidates[:1])) for wnid, m in matches.items()}

    def _row(self, c: ImageClass) -> replies.TableRow:
        entry = self._standing.get(c.wnid)
        return replies.TableRow(
            brief=brief(self._live, c),
            gloss=c.gloss,
            guess=self._guess(c),
            confidence=self._confidence(c),
            length=self._lengths.get(c.wnid),
            by=self._by(c),
            via=(BULK if entry.action == BULK else entry.via) if entry else None,
            problems=[problem for problem, wnids in self._flagged.items() if c.wnid in wnids],
        )


def _audit_view(audit: Audit) -> replies.AuditView:
    return replies.AuditView(
        precision=f"{audit.precision:.1%}",
        interval=f"{audit.low:.1%} to {audit.high:.1%}",
        sample=f"{audit.right:,} right of {audit.checked:,}, drawn at random from "
        f"{audit.automatic:,} automatic matches.",
        advice=audit.advice,
    )


def _render(workspace: Workspace, titles: list[str]) -> None:
    index, markup = workspace.index, workspace.origin.markup
    for start in range(0, len(titles), _MEASURED_AT_ONCE):
        batch = titles[start : start + _MEASURED_AT_ONCE]
        with suppress(Error, OSError):
            if len(batch) > _FEW:  # In other processes: in this one, every key would wait for it.
                articles, skipped = fetch_articles(index, batch, markup, workers=2)
                remember_lengths(index, {**articles, **skipped})
            known_lengths(index).update(section_lengths(index, markup, batch))


def _length(lengths: Mapping[str, int], section: str) -> int:
    """The matcher's section may be a mere anchor, for which an export takes the whole article."""
    return lengths.get(section and (heading_in(lengths, section) or ""), 0)
