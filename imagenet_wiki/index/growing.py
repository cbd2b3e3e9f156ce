"""Indexes that take in more pages from a wiki: during a build, and when a reviewer asks.

An extract is a small dump that holds only the pages that a build fetched from a wiki's API.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.ranges import plan_ranges
from imagenet_wiki.index.ingest import finish_index, index_folder
from imagenet_wiki.index.rows import Outline, TitleRow
from imagenet_wiki.index.shards import scan, shard_path
from imagenet_wiki.index.store import Index
from imagenet_wiki.sources.on_demand import OnDemand
from imagenet_wiki.wiki.current import CurrentPages


class ScratchIndex:
    """The index of the pages that a build has gathered so far, in a folder that it throws away.

    Each page is scanned once: those that have come since the last update become a further file.
    """

    def __init__(self, wiki: CurrentPages, folder: Path):
        self._wiki = wiki
        self._folder = folder
        self._titles: set[str] = set()
        self._index: Index | None = None

    @property
    def page_count(self) -> int:
        """Return how many pages the last update left in the index."""
        return len(self._titles)

    def updated(self) -> Index:
        """Return an index of all the wiki's pages so far. An earlier one must not be used again."""
        pages = self._wiki.known
        new = {
            title: page for title, page in pages.items() if page.xml and title not in self._titles
        }
        if self._index and not new:
            return self._index
        self._titles |= new.keys()
        dump = self._wiki.extract.write(new, self._folder)
        if self._index:
            dump = replace(dump, files=self._index.dump.files + dump.files)
            # An index's folder is named for its dump's files.
            self._index.folder.rename(index_folder(dump, self._folder))
        self._index = _index_quietly(dump, self._folder)
        return self._index


def _index_quietly(dump: Dump, work: Path) -> Index:
    """Scan a dump's last file, whose others have their shards already, and index the whole."""
    folder = index_folder(dump, work)
    (folder / "shards").mkdir(parents=True, exist_ok=True)
    shard_count = len(list(folder.glob("shards/*.parquet")))
    for task in plan_ranges(replace(dump, files=dump.files[-1:])):
        scan(folder, replace(task, number=shard_count, file_number=len(dump.files) - 1))
        shard_count += 1
    finish_index(folder, [shard_path(folder, number) for number in range(shard_count)])
    return Index(dump, work)


class GrowingIndex(Index):
    """An index that fetches the pages that it lacks from `source`, and then answers for them too.

    Their rows are held in memory. Only the source's copies of the pages outlive the process.
    """

    def __init__(self, dump: Dump, work: Path, source: OnDemand):
        super().__init__(dump, work)
        self._source = source
        # The browser's review asks from several threads.
        self._lock = threading.Lock()
        self._scratch = TemporaryDirectory(prefix="imagenet-wiki-")
        # There is one small index for each batch of added pages.
        self._added_indexes: list[Index] = []
        self._added_outlines: dict[TitleRow, Outline] = {}
        self._added_rows_by_key: dict[str, list[TitleRow]] = defaultdict(list)

    def fetch(self, titles: Iterable[str]) -> None:
        """Add the pages at these titles, and those that they redirect to, if they are lacking."""
        with self._lock:
            wanted = set(titles)
            pages = self._source.pages_at(wanted - self.entries(wanted).keys())
            present = self.entries(pages)
            new = {title: p for title, p in pages.items() if p.xml and title not in present}
            if new:
                dump = self._source.kept.write(new, Path(self._scratch.name))
                self._add(_index_quietly(dump, Path(self._scratch.name)), new)

    def ask_wiki(self, query: str) -> list[str]:
        """Search the wiki itself, add the pages that it finds, and return their titles."""
        with self._lock:
            titles = self._source.search(query)
        self.fetch([query, *titles])
        return titles

    def revised_after(self, day: str) -> dict[str, str]:
        """Return what `Index.revised_after` does, for the added pages as well."""
        revised = super().revised_after(day)
        for index in self._added_indexes:
            revised |= index.revised_after(day)
        return revised

    def by_page_id(self, page_ids: Collection[int]) -> dict[int, TitleRow]:
        """Return the row of each of these page ids that is stored or was added."""
        added = {
            outline.page_id: row
            for row, outline in self._added_outlines.items()
            if not row.redirect and outline.page_id in page_ids
        }
        return added | super().by_page_id(page_ids)

    def outlines_by_batch(
        self, batches: Sequence[Collection[TitleRow]]
    ) -> Iterator[dict[str, Outline]]:
        """Yield each batch's outlines by title, from the store and from the added pages."""
        added = self._added_outlines
        stored = super().outlines_by_batch([set(batch) - added.keys() for batch in batches])
        for batch, outlines in zip(batches, stored, strict=True):
            yield outlines | {row.title: added[row] for row in batch if row in added}

    def _rows(self, values: Iterable[str]) -> list[Any]:
        """Return the stored and the added rows whose title has one of these keys."""
        keys = set(values)
        added = [row for key in keys for row in self._added_rows_by_key.get(key, ())]
        return super()._rows(keys) + added

    def _add(self, index: Index, titles: Iterable[str]) -> None:
        """Take over the rows of these titles from a small index, and its dump's one file."""
        self._added_indexes.append(index)
        file_number = len(self.dump.files)
        self.dump = replace(self.dump, files=self.dump.files + index.dump.files)
        rows = set(index.entries(titles).values())
        outlines = index.outlines(rows)
        # The dictionary is replaced and not changed, since another thread may be reading it.
        self._added_outlines = self._added_outlines | {
            row: outlines[row.title]._replace(file=file_number) for row in rows
        }
        for row in rows:
            self._added_rows_by_key[row.key].append(row)
