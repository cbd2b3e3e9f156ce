"""Finding the pages that were chosen in one dump again in another.

Neither a title nor a page id is enough alone. A title can pass to another subject, and a page
that is deleted and restored, or imported into another wiki, gets a new id. Where the two
disagree, the opening words that the log kept settle it.
"""

import glob
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from imagenet_wiki.index.store import Entry, Index, Summary, Target
from imagenet_wiki.review.records import ChosenPage
from imagenet_wiki.wiki import ARTICLE, title_key

_ALIKE = 0.4  # the share of the old opening's words that the same article still has
_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True)
class Followed:
    title: str = ""  # in this dump
    problem: str = ""  # or why it is lost


def follow_pages(index: Index, pages: Iterable[ChosenPage]) -> dict[ChosenPage, Followed]:
    wanted = set(pages)
    targets = index.resolve(page.title for page in wanted)
    by_id = _entries_by_id(index, {page.page_id for page in wanted if page.page_id})
    followed, doubtful = {}, []
    for page in wanted:
        target = targets.get(page.title)
        if not page.page_id or (target and target.entry == by_id.get(page.page_id)):
            followed[page] = _by_title(page, target)
        else:
            doubtful.append(page)

    entries = [targets[page.title].entry for page in doubtful if page.title in targets]
    summaries = index.summaries(
        entries + [by_id[page.page_id] for page in doubtful if page.page_id in by_id]
    )
    for page in doubtful:
        target, moved = targets.get(page.title), by_id.get(page.page_id)
        result = _by_title(page, target)
        here = _likeness(page, summaries[result.title]) if result.title else 0
        there = 0.0
        if moved and not moved.is_disambiguation and _is_named(page, summaries[moved.title]):
            there = _likeness(page, summaries[moved.title])
        if moved and there >= _ALIKE and there > here:
            result = Followed(moved.title)
        elif result.title == page.title and here < _ALIKE:
            result = Followed(problem=f"another page now has the title {page.title}")
        elif result.title and target and target.fragment:
            result = Followed(problem=f"{page.title} is now only a section of {result.title}")
        followed[page] = result
    return followed


def _by_title(page: ChosenPage, target: Target | None) -> Followed:
    if target is None:
        return Followed(problem=f"{page.title} is not in this dump")
    if target.entry.is_disambiguation:
        return Followed(problem=f"{page.title} is now a disambiguation page")
    return Followed(target.entry.title)


def _is_named(page: ChosenPage, summary: Summary) -> bool:
    """A page that has moved still gives its old name."""
    return any(title_key(page.title) in title_key(t) for t in (summary.title, summary.opening))


def _likeness(page: ChosenPage, summary: Summary) -> float:
    words = _words(page.opening) - _words(page.title)  # A homonym shares the title's words.
    now = _words(f"{summary.description} {summary.opening}")
    return len(words & now) / len(words) if words else 1


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _entries_by_id(index: Index, page_ids: set[int]) -> dict[int, Entry]:
    if not page_ids:
        return {}
    rows = index.sql(
        f"""SELECT page_id, key, title, redirect, fragment, kind, shard, row
            FROM read_parquet(?, hive_partitioning = false)
            WHERE page_id IN (FROM wanted) AND namespace = {ARTICLE} AND redirect IS NULL
            ORDER BY revision_id, shard DESC, row DESC""",
        [str(Path(glob.escape(str(index.folder))) / "shards" / "*.parquet")],
        wanted=pa.table({"page_id": sorted(page_ids)}),
    )
    return {page_id: Entry(*fields) for page_id, *fields in rows}
