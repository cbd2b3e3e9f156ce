"""The page's table of all classes: its rows, filters and order, and the summary above it.

A class's text is the one that an export would give it, with the options of the dataset that was
last exported. A class can have these flags, which the page calls problems:

- "shared": another class has the same text.
- "leak": a class of another split has the same text.
- "short": its text has very few characters.
- "disputed": reviewers, lists or the matcher disagree about its article.
- "lapsed": articles were chosen for it that no longer hold in this dump.
- "noted": it has a note.
"""

import math
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.dataset.leaks import shared_texts
from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.decisions.audit import Audit, audited_precision
from imagenet_wiki.decisions.entries import BULK, LogEntry
from imagenet_wiki.decisions.pages import extract_title, parse_page
from imagenet_wiki.decisions.sections import (
    SectionLengths,
    cached_section_lengths,
    section_lengths,
    store_section_lengths,
)
from imagenet_wiki.decisions.status import QUEUED, STATUSES, Choice
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.review.candidates import label_of
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.names import all_names
from imagenet_wiki.review.tree import Subtree, key_of
from imagenet_wiki.review.web import replies
from imagenet_wiki.review.web.bodies import TableQuery
from imagenet_wiki.review.web.views import class_summary
from imagenet_wiki.support import Error
from imagenet_wiki.text.sections import find_heading
from imagenet_wiki.workspace import Workspace

_ROWS_PER_PAGE = 50
# A text with fewer characters, which is only a sentence or two, gets the flag "short".
_SHORT_TEXT_CHARACTERS = 200
# The summary counts each reviewer's decisions within this time as recent.
_RECENT_PERIOD = timedelta(days=1)
# When the table is filtered by one of these flags, this column brings like rows together.
_DEFAULT_SORT_BY_FLAG = {"leak": "article", "shared": "article", "short": "length"}

_ONE_PERCENT = 0.01
# This keeps floating-point error from moving a confidence such as 0.79 across a filter's bound.
_ROUNDING_TOLERANCE = 1e-8

# Articles are rendered in batches of this size, so that their lengths appear as they come.
_ARTICLES_PER_BATCH = 1000
# A larger batch goes to other processes, since in this one every key would wait for it.
_MAX_ARTICLES_IN_PROCESS = 40
_RENDERING_PROCESSES = 2
# A request waits this long for the rendering, so that a few new articles are in its own reply.
_RENDERING_WAIT_SECONDS = 0.02


class DatasetTable:
    """Caches facts about each class, and recomputes them only when the log changes for it."""

    def __init__(self, live: LiveBuild):
        self._live = live
        self._changes_seen = 0  # how much of `live.changed_wnids` the caches have taken in
        self._options: ExportOptions | None = None  # those that the caches were filled with

        # These five caches are by class id.
        self._decisions: dict[str, LogEntry] = {}  # the decision in force
        self._search_texts: dict[str, str] = {}  # everything that a search looks in, in lower case
        self._name_lines: dict[str, str] = {}  # its names in lower case, each between line breaks
        self._exported: dict[str, Choice] = {}  # only of the classes that have a text
        self._text_lengths: dict[str, int] = {}  # in characters

        self._is_sharing_outdated = True
        self._wnids_by_flag: dict[str, set[str]] = defaultdict(set)
        self._unmeasured_wnids: set[str] = set()  # classes with a text of unknown length
        self._rendering_thread: threading.Thread | None = None
        self._cached_audit_order: Mapping[str, Choice] | None = None
        self._bulk_ids_of_audit_order: set[str] = set()

    def view(
        self, query: TableQuery, options: ExportOptions, data_version: str
    ) -> replies.TableView:
        """Return the page of rows that `query` asks for, and a summary that agrees with them.

        `data_version` changes with the log and the export's `options`. The summary is left out if
        the page has it already.
        """
        self.update(options)
        self._measure_texts()
        self._flag_shared_texts()
        version = f"{data_version}.{len(self._unmeasured_wnids)}"
        try:
            meanings = self._live.tree.subtrees(query.under) if query.under.strip() else []
        except Error as error:
            problem = str(error)
            meanings = []
            classes = []
        else:
            problem = ""
            classes = self._sort(self._filter(query, meanings[0] if meanings else None), query)
        page_count = max(1, math.ceil(len(classes) / _ROWS_PER_PAGE))
        page = min(query.page, page_count)
        first_row = (page - 1) * _ROWS_PER_PAGE
        return replies.TableView(
            version=version,
            summary=None if query.known == version else self._summary(options),
            count=len(classes),
            page=page,
            page_size=_ROWS_PER_PAGE,
            under=[self._subtree_view(subtree) for subtree in meanings],
            rows=[self._row(c) for c in classes[first_row : first_row + _ROWS_PER_PAGE]],
            problem=problem,
        )

    def update(self, options: ExportOptions) -> None:
        """Refresh the caches for the classes that the log has changed, or with new options all."""
        live = self._live
        changed = set(live.changed_wnids[self._changes_seen :])
        if options != self._options:
            changed = set(live.classes)
        self._changes_seen = len(live.changed_wnids)
        self._options = options
        if not changed:
            return
        logged_wnids = set(live.log.wnids())
        for wnid, choice in live.exported_choices(changed, options).items():
            self._update_class(live.classes[wnid], choice, is_in_log=wnid in logged_wnids)
        self._is_sharing_outdated = True

    @cached_property
    def top_candidate_labels(self) -> dict[str, str]:
        """Return the label of each class's top candidate by class id, or "" where there is none."""
        return {
            wnid: label_of(match.candidates[0]) if match.candidates else ""
            for wnid, match in self._live.workspace.matches.items()
        }

    def _update_class(self, image_class: ImageClass, choice: Choice, is_in_log: bool) -> None:
        """Recompute one class's cached facts and flags, and forget the length of its text.

        `choice` is what an export would give the class. `is_in_log` says whether the log has a
        line on it. Most have none, and then the log need not be asked.
        """
        live = self._live
        wnid = image_class.wnid
        notes = [entry.note for entry in live.log.notes(wnid)] if is_in_log else []
        names = all_names(image_class)
        words = [wnid, *names, image_class.gloss, *choice.written]
        self._search_texts[wnid] = " ".join([*words, self._guess(image_class), *notes]).casefold()
        self._name_lines[wnid] = "\n".join(["", *names, ""]).casefold()

        self._decisions.pop(wnid, None)
        self._exported.pop(wnid, None)
        self._text_lengths.pop(wnid, None)
        decision = live.standing_decision(wnid) if is_in_log else None
        if decision:
            self._decisions[wnid] = decision
        if choice.titles:
            self._exported[wnid] = choice

        may_be_disputed = (
            is_in_log
            or live.workspace.matches[wnid].is_disputed
            or any(wnid in titles_by_wnid for titles_by_wnid in live.title_lists.values())
        )
        self._set_flag(wnid, "short", False)
        self._set_flag(wnid, "noted", bool(notes))
        self._set_flag(wnid, "lapsed", bool(choice.lapsed))
        self._set_flag(wnid, "disputed", may_be_disputed and live.is_disputed(wnid))

    def _set_flag(self, wnid: str, flag: str, is_set: bool) -> None:
        """Give the class this flag, or take the flag away."""
        if is_set:
            self._wnids_by_flag[flag].add(wnid)
        else:
            self._wnids_by_flag[flag].discard(wnid)

    def _measure_texts(self) -> None:
        """Fill in the lengths of the classes' texts, and flag the short ones.

        An export records its articles' lengths. Articles that were chosen since are rendered in
        the background, and their classes stay unmeasured until a later call.
        """
        lengths_by_title = cached_section_lengths(self._live.workspace.index)
        to_measure = self._exported.keys() - self._text_lengths.keys()
        titles = {title for wnid in to_measure for title in self._exported[wnid].titles}
        self._start_rendering([title for title in titles if title not in lengths_by_title])
        for wnid in to_measure:
            choice = self._exported[wnid]
            if all(title in lengths_by_title for title in choice.titles):
                parts = _exported_parts(choice, lengths_by_title)
                length = sum(lengths_by_title[title].get(heading, 0) for title, heading in parts)
                self._text_lengths[wnid] = length
                self._set_flag(wnid, "short", length < _SHORT_TEXT_CHARACTERS)
                self._is_sharing_outdated = True
        self._unmeasured_wnids = to_measure - self._text_lengths.keys()

    def _flag_shared_texts(self) -> None:
        """Find the classes that share a text anew, if any class's text has changed."""
        if not self._is_sharing_outdated:
            return
        lengths_by_title = cached_section_lengths(self._live.workspace.index)
        parts = {
            wnid: _exported_parts(choice, lengths_by_title)
            for wnid, choice in self._exported.items()
        }
        sharing = shared_texts(parts, self._live.classes)
        self._wnids_by_flag["shared"] = sharing.with_any
        self._wnids_by_flag["leak"] = sharing.across_splits
        self._is_sharing_outdated = False

    def _start_rendering(self, titles: Sequence[str]) -> None:
        """Measure these articles in a thread, unless the last thread is still at work."""
        if not titles or (self._rendering_thread and self._rendering_thread.is_alive()):
            return
        self._rendering_thread = threading.Thread(
            target=_record_article_lengths, args=[self._live.workspace, titles], daemon=True
        )
        self._rendering_thread.start()
        self._rendering_thread.join(_RENDERING_WAIT_SECONDS)

    def _filter(self, query: TableQuery, subtree: Subtree | None) -> list[ImageClass]:
        """Return the classes that pass every filter of the query, and are in `subtree` if given."""
        live = self._live
        classes = live.workspace.classes
        if subtree:
            classes = [c for c in classes if c.wnid in subtree.wnids]
        if query.problem:
            classes = [c for c in classes if c.wnid in self._wnids_by_flag[query.problem]]
        if query.status:
            classes = [c for c in classes if live.choices[c.wnid].status == query.status]
        if query.split:
            classes = [c for c in classes if c.split == query.split]
        if query.by:
            classes = [c for c in classes if self._decided_by(c) == query.by]
        for word in _search_words(query.q):
            classes = [c for c in classes if word in self._search_texts[c.wnid]]
        if query.low is not None or query.high is not None:
            classes = self._filter_by_confidence(classes, query.low, query.high)
        return classes

    def _filter_by_confidence(
        self, classes: Sequence[ImageClass], low: float | None, high: float | None
    ) -> list[ImageClass]:
        """Keep the classes whose confidence, as the table shows it, is from `low` to `high`.

        The table shows whole percent, rounded down, so 0.79 to 0.79 keeps a confidence of 0.796.
        """
        start = (low or 0) - _ROUNDING_TOLERANCE
        end = (1 if high is None else high) + _ONE_PERCENT - _ROUNDING_TOLERANCE
        kept = []
        for image_class in classes:
            confidence = self._confidence(image_class)
            if confidence is not None and start <= confidence < end:
                kept.append(image_class)
        return kept

    def _sort(self, classes: list[ImageClass], query: TableQuery) -> list[ImageClass]:
        """Sort by the column that was asked for, or else by one that suits the query's filters."""
        column = query.sort or _DEFAULT_SORT_BY_FLAG.get(query.problem or "")
        if column:
            return _sort_with_missing_last(classes, self._sort_key(column), query.descending)
        search = query.q.casefold().strip()
        if search:
            return sorted(classes, key=lambda c: self._search_rank(c, search))
        return classes

    def _sort_key(self, column: str) -> Callable[[ImageClass], Any]:
        """Return a function that gives a class's value in this column, or None if it is blank."""
        choices = self._live.choices
        keys: dict[str, Callable[[ImageClass], Any]] = {
            "id": lambda c: c.wnid,
            "name": lambda c: c.name.casefold(),
            "split": lambda c: SPLITS.index(c.split),
            "status": lambda c: STATUSES.index(choices[c.wnid].status),
            "article": self._article_sort_key,
            "confidence": self._confidence,
            "length": lambda c: self._text_lengths.get(c.wnid),
            "by": self._decided_by,
        }
        return keys[column]

    def _article_sort_key(self, image_class: ImageClass) -> str | None:
        choice = self._exported.get(image_class.wnid)
        titles = " ".join(choice.titles) if choice else ""
        return (titles or self._guess(image_class)).casefold() or None

    def _search_rank(self, image_class: ImageClass, search: str) -> int:
        """Return 0 if `search` is one of the class's names, 1 if it is part of one, or else 2."""
        names = self._name_lines[image_class.wnid]
        if f"\n{search}\n" in names:
            return 0
        return 1 if search in names else 2

    def _confidence(self, image_class: ImageClass) -> float | None:
        """Return the confidence of the class's match or top candidate, or None if people chose."""
        choice = self._live.choices[image_class.wnid]
        if choice.status in QUEUED:
            return self._live.best_confidence(image_class.wnid)
        return choice.confidence

    def _decided_by(self, image_class: ImageClass) -> str | None:
        decision = self._decisions.get(image_class.wnid)
        return decision.by if decision else None

    def _guess(self, image_class: ImageClass) -> str:
        """Return the top candidate's label if the class is undecided, and otherwise ""."""
        if self._live.choices[image_class.wnid].status in QUEUED:
            return self.top_candidate_labels[image_class.wnid]
        return ""

    def _stand_in(self, image_class: ImageClass) -> str:
        """Return the label of an article that only the export's options give the class, or ""."""
        exported = self._exported.get(image_class.wnid)
        if exported and not self._live.choices[image_class.wnid].titles:
            return exported.written[0]
        return ""

    def _row(self, image_class: ImageClass) -> replies.TableRow:
        """Gather what the table shows of one class."""
        wnid = image_class.wnid
        decision = self._decisions.get(wnid)
        return replies.TableRow(
            brief=class_summary(self._live, image_class),
            gloss=image_class.gloss,
            guess=self._guess(image_class),
            stand_in=self._stand_in(image_class),
            confidence=self._confidence(image_class),
            length=self._text_lengths.get(wnid),
            by=self._decided_by(image_class),
            via=_way_of_deciding(decision) if decision else None,
            problems=[flag for flag, wnids in self._wnids_by_flag.items() if wnid in wnids],
        )

    def _subtree_view(self, subtree: Subtree) -> replies.SubtreeView:
        """Describe one meaning of a name, with its parent's name to tell it from other meanings.

        A node's key is its id, or else its name in lower case. An ancestor's depth counts the steps
        up from a class, so a class's own depth is 0.
        """
        # The subtree's root may be no class. Any class under it then has its ancestors.
        member = self._live.classes.get(subtree.key) or self._live.classes[min(subtree.wnids)]
        depths = (
            ancestor.depth for ancestor in member.ancestors if key_of(ancestor) == subtree.key
        )
        parent_depth = next(depths, 0) + 1
        # A class may have several parents. An ancestor on another branch lacks some of the subtree.
        wnids_below = self._live.tree.nodes.wnids_below
        parents = [
            ancestor
            for ancestor in member.ancestors
            if ancestor.depth == parent_depth
            and subtree.wnids.issubset(wnids_below[key_of(ancestor)])
        ]
        parent_name = parents[0].names[0] if parents else ""
        return replies.SubtreeView(subtree.key, subtree.name, parent_name, len(subtree.wnids))

    def _summary(self, options: ExportOptions) -> replies.DatasetSummary:
        """Count the classes by status, by reviewer and by flag, and add any audit's result."""
        live = self._live
        audit = audited_precision(self._audit_order, live.choices, live.log)
        return replies.DatasetSummary(
            counts=live.workspace.counts(live.choices),
            reviewers=self._reviewer_counts(),
            audit=_audit_view(audit) if audit else None,
            problems={flag: len(wnids) for flag, wnids in self._wnids_by_flag.items()},
            options=options,
            short_text=_SHORT_TEXT_CHARACTERS,
            unmeasured=len(self._unmeasured_wnids),
        )

    def _reviewer_counts(self) -> list[replies.ReviewerCounts]:
        """Count each person's decisions that are in force, in order of their names."""
        recent_since = datetime.now(UTC) - _RECENT_PERIOD
        counts_by_name = defaultdict[str, Counter[str]](Counter)
        for decision in self._decisions.values():
            counts = counts_by_name[decision.by]
            counts[_way_of_deciding(decision) or "single"] += 1
            if decision.at > recent_since:
                counts["recent"] += 1
        return [
            replies.ReviewerCounts(name, **counts_by_name[name]) for name in sorted(counts_by_name)
        ]

    def _audit_order(self) -> Mapping[str, Choice]:
        """Return the automatic matches by class id, in the order in which an audit samples them.

        That is slow to compute, and only an acceptance in bulk changes it, so it is cached.
        """
        bulk_ids = {entry.id for entry in self._live.log.live(BULK)}
        if self._cached_audit_order is None or bulk_ids != self._bulk_ids_of_audit_order:
            self._cached_audit_order = self._live.workspace.audit_order(self._live.log)
            self._bulk_ids_of_audit_order = bulk_ids
        return self._cached_audit_order


def _sort_with_missing_last(
    classes: Sequence[ImageClass], key: Callable[[ImageClass], Any], descending: bool
) -> list[ImageClass]:
    """Sort the classes by `key`. Those for which it gives None come last, in either direction."""
    values = {c.wnid: key(c) for c in classes}
    with_value = [c for c in classes if values[c.wnid] is not None]
    without_value = [c for c in classes if values[c.wnid] is None]
    return sorted(with_value, key=lambda c: values[c.wnid], reverse=descending) + without_value


def _way_of_deciding(decision: LogEntry) -> str:
    """Return "bulk" or "grid" for a decision that was made that way, and otherwise ""."""
    return BULK if decision.action == BULK else decision.via


def _audit_view(audit: Audit) -> replies.AuditView:
    """Write an audit's figures as text, rounded as the `status` command prints them."""
    return replies.AuditView(
        precision=f"{audit.precision:.1%}",
        interval=f"{audit.low:.1%} to {audit.high:.1%}",
        sample=f"{audit.right:,} right of {audit.checked:,}, drawn at random from "
        f"{audit.automatic:,} automatic matches.",
        advice=audit.advice,
    )


def _record_article_lengths(workspace: Workspace, titles: Sequence[str]) -> None:
    """Render these articles, and add their lengths to the cache."""
    index = workspace.index
    markup = workspace.origin.markup
    for start in range(0, len(titles), _ARTICLES_PER_BATCH):
        batch = titles[start : start + _ARTICLES_PER_BATCH]
        with suppress(Error, OSError):
            if len(batch) > _MAX_ARTICLES_IN_PROCESS:
                articles, skipped = fetch_articles(
                    index, batch, markup, workers=_RENDERING_PROCESSES
                )
                store_section_lengths(index, {**articles, **skipped})
            # This renders whatever is still unknown. A missing article gets an empty entry, so
            # that it is not tried again.
            cached_section_lengths(index).update(section_lengths(index, markup, batch))


def _exported_parts(
    choice: Choice, lengths_by_title: Mapping[str, SectionLengths]
) -> list[tuple[str, str]]:
    """Return each title of a choice, with the heading that an export takes, or "" for the whole."""
    parts = []
    for title, _relation, heading in choice.parts:
        if heading and title in lengths_by_title:
            # The matcher's section may be an anchor that is no heading. Then the whole is taken.
            heading = find_heading(lengths_by_title[title], heading) or ""
        parts.append((title, heading))
    return parts


def _search_words(search: str) -> list[str]:
    """Split a search into words in lower case. It may be an article's address, or a section."""
    page = parse_page(search.replace("§", "#"))
    return f"{extract_title(page.title)} {page.section}".casefold().split()
