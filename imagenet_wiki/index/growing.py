"""The index of an extract, which takes in more pages from its wiki when they are asked for."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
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
from imagenet_wiki.wiki.extract import Extract, Fetched


def scratch_index(extract: Extract, pages: Mapping[str, Fetched], folder: Path) -> Index:
    """Of a few pages, in a folder that the caller throws away."""
    dump = extract.write(pages, folder)
    place, tasks = index_folder(dump, folder), list(plan_ranges(dump))
    (place / "shards").mkdir(parents=True, exist_ok=True)
    for task in tasks:
        scan(place, task)
    finish_index(place, [shard_path(place, task.number) for task in tasks])
    return Index(dump, folder)


class GrowingIndex(Index):
    """The added pages are held in memory. Only their source's copies outlive the process."""

    def __init__(self, dump: Dump, work: Path, source: OnDemand):
        super().__init__(dump, work)
        self._source, self._lock = source, threading.Lock()
        self._scratch = TemporaryDirectory(prefix="imagenet-wiki-")
        self._parts: list[Index] = []
        self._added: dict[TitleRow, Outline] = {}
        self._added_by_key: dict[str, list[TitleRow]] = defaultdict(list)

    def fetch(self, titles: Iterable[str]) -> None:
        with self._lock:
            wanted = set(titles)
            pages = self._source.at(wanted - self.entries(wanted).keys())
            present = self.entries(pages)
            if new := {title: p for title, p in pages.items() if p.xml and title not in present}:
                self._take_in(scratch_index(self._source.kept, new, Path(self._scratch.name)), new)

    def ask_wiki(self, query: str) -> list[str]:
        with self._lock:
            titles = self._source.search(query)
        self.fetch([query, *titles])
        return titles

    def revised_after(self, day: str) -> dict[str, str]:
        added = (part.revised_after(day).items() for part in self._parts)
        return super().revised_after(day) | dict(chain.from_iterable(added))

    def by_page_id(self, page_ids: Collection[int]) -> dict[int, TitleRow]:
        added = {o.page_id: row for row, o in self._added.items() if not row.redirect}
        return {n: added[n] for n in page_ids if n in added} | super().by_page_id(page_ids)

    def outlines_by_batch(
        self, batches: Sequence[Collection[TitleRow]]
    ) -> Iterator[dict[str, Outline]]:
        added = self._added
        stored = super().outlines_by_batch([set(batch) - added.keys() for batch in batches])
        for batch, found in zip(batches, stored, strict=True):
            yield found | {row.title: added[row] for row in batch if row in added}

    def _rows(self, values: Iterable[str]) -> list[Any]:
        keys = set(values)
        added = (row for key in keys for row in self._added_by_key.get(key, ()))
        return super()._rows(keys) + list(added)

    def _take_in(self, small: Index, titles: Iterable[str]) -> None:
        self._parts.append(small)
        file = len(self.dump.files)
        self.dump = replace(self.dump, files=self.dump.files + small.dump.files)
        rows = set(small.entries(titles).values())
        outlines = small.outlines(rows)
        self._added = self._added | {row: outlines[row.title]._replace(file=file) for row in rows}
        for row in rows:
            self._added_by_key[row.key].append(row)
