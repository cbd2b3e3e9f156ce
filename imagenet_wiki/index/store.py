"""Looking up titles and pages in the finished index of a dump.

Each call has a fixed cost, so the methods take many titles at once. Three terms recur:

- A key is a title without case, accents, spaces or qualifier. `Red Fox (film)` has `redfox`.
- A shard is one of the Parquet files that the scan wrote, with a row for each page.
- An outline is what a shard keeps of a page, such as its categories and its opening words.
"""

import glob
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.index.database import add_view, connect, query
from imagenet_wiki.index.ingest import TABLES, build_index, index_folder, read_manifest
from imagenet_wiki.index.outlines import read_outlines
from imagenet_wiki.index.rows import Outline, Target, TitleRow
from imagenet_wiki.support import Error, file_digest, write_text
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.site import ARTICLE

# A longer chain of redirects is taken for a loop.
_MAX_REDIRECT_HOPS = 20
# Up to so many keys are listed in the SQL itself, which lets DuckDB skip most of the sorted table.
_MAX_LISTED_KEYS = 100


class Index:
    """The index of one dump. Opening it raises Error unless the work folder holds it complete."""

    def __init__(self, dump: Dump, work: Path):
        self.dump = dump
        self.site = dump.site
        self.folder = index_folder(dump, work)
        manifest = read_manifest(self.folder)
        if not manifest:
            raise Error(
                f"{work} has no complete index of {dump.path} as it is now, or it is damaged. "
                "Run `imagenet-wiki build` again."
            )
        # The keys are "articles", "redirects" and "categories".
        self.counts: dict[str, int] = manifest["counts"]
        # This is the timestamp of the latest edit in the dump.
        self.newest_revision: str = manifest["newest_revision"]
        self._shards_glob = str(Path(glob.escape(str(self.folder))) / "shards" / "*.parquet")
        self._database = connect(self.folder)
        for table in TABLES:
            add_view(self._database, table, [self.folder / f"{table}.parquet"])

    def sql(
        self, statement: str, parameters: Sequence[Any] = (), **tables: pa.Table
    ) -> list[tuple[Any, ...]]:
        """Run a query and return its rows. It can read each of `tables` by its keyword, and these:

        - `titles`: the fields of TitleRow, sorted by key
        - `endings` (key): the same keys spelled backwards, sorted
        - `categories` (title, parents)
        - `names` (key, title): the other names that an article's opening gives its subject
        """
        with self._database.cursor() as cursor:
            for name, table in tables.items():
                cursor.register(name, table)
            return query(cursor, statement, parameters)

    def fetch(self, titles: Iterable[str]) -> None:
        """Add the pages with these titles to the index, if its source can supply more pages.

        A dump cannot, so this does nothing. GrowingIndex overrides it to ask a live wiki.
        """

    def ask_wiki(self, query: str) -> list[str]:
        """Return the titles that the wiki's own search finds, and add their pages to the index.

        A dump has no such search, so this finds none. GrowingIndex overrides it to ask a live wiki.
        """
        return []

    def by_key(self, keys: Iterable[str]) -> dict[str, list[TitleRow]]:
        """Return the articles and redirects of each key that has any, sorted by title."""
        rows = [TitleRow(*fields) for fields in self._rows(keys)]
        rows_by_key = defaultdict(list)
        for row in sorted(rows, key=lambda row: row.title):
            rows_by_key[row.key].append(row)
        return dict(rows_by_key)

    def entries(self, titles: Iterable[str]) -> dict[str, TitleRow]:
        """Return the article or redirect at each title. Absent titles are left out.

        A title is read as MediaWiki reads it, so `red_fox` finds `Red fox`. The result's keys are
        the titles as they were given. Redirects are not followed.
        """
        normalised = {title: self.site.normalise(title) for title in titles}
        rows_by_key = self.by_key(map(title_key, normalised.values()))
        rows_by_title = {row.title: row for rows in rows_by_key.values() for row in rows}
        entries = {}
        for title, normal_title in normalised.items():
            row = rows_by_title.get(title) or rows_by_title.get(normal_title)
            if row:
                entries[title] = row
        return entries

    def resolve(self, titles: Iterable[str]) -> dict[str, Target]:
        """Follow redirects, and return the page to which each title leads.

        A title is left out if it is absent, or if its redirects end at no page or go in a loop.
        """
        targets = {}
        # For each title still being followed: the title reached, and the last section named.
        pending: dict[str, tuple[str, str | None]] = {title: (title, None) for title in titles}
        for _ in range(_MAX_REDIRECT_HOPS + 1):
            rows = self.entries(reached for reached, _ in pending.values())
            still_pending = {}
            for title, (reached, fragment) in pending.items():
                row = rows.get(reached)
                if row is None:
                    continue
                if row.redirect is None:
                    targets[title] = Target(row, fragment)
                elif row.redirect:
                    still_pending[title] = (row.redirect, row.fragment or fragment)
            pending = still_pending
        return targets

    def resolve_in_any_case(self, titles: Iterable[str]) -> dict[str, Target]:
        """Follow redirects as `resolve` does, and forgive the letter case of an absent title.

        A title whose other spellings lead to several articles is left out, as it could mean any.
        """
        titles = list(titles)
        targets = self.resolve(titles)
        absent = [title for title in titles if title not in targets]
        rows_by_key = self.by_key(map(title_key, absent))
        other_targets = self.resolve(row.title for rows in rows_by_key.values() for row in rows)
        for title in absent:
            spellings = [
                row.title
                for row in rows_by_key.get(title_key(title), ())
                if row.title in other_targets and row.title.casefold() == title.casefold()
            ]
            articles = {other_targets[spelling].entry for spelling in spellings}
            if len(articles) == 1:
                targets[title] = other_targets[spellings[-1]]
        return targets

    def articles_of(self, listed: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
        """Replace each class's titles with those of the articles that they lead to.

        `listed` maps a class's id to its titles, and so does the result. The order is kept. Absent
        titles are dropped, and an article that several titles lead to comes once.
        """
        targets = self.resolve(title for titles in listed.values() for title in titles)
        articles = {}
        for wnid, titles in listed.items():
            article_titles = [targets[title].entry.title for title in titles if title in targets]
            articles[wnid] = tuple(dict.fromkeys(article_titles))
        return articles

    def by_page_id(self, page_ids: Collection[int]) -> dict[int, TitleRow]:
        """Return the article with each page id. Redirects and absent ids are left out.

        This is slow on a large index, since it reads a column of every shard.
        """
        if not page_ids:
            return {}
        # Where an id occurs twice, its newest revision comes last, and so stays in the dict.
        rows = self.sql(
            f"""SELECT page_id, key, title, redirect, fragment, kind, shard, row
                FROM read_parquet(?, hive_partitioning = false)
                WHERE page_id IN (FROM wanted) AND namespace = {ARTICLE} AND redirect IS NULL
                ORDER BY revision_id, shard DESC, row DESC""",
            [self._shards_glob],
            wanted=pa.table({"page_id": sorted(page_ids)}),
        )
        return {page_id: TitleRow(*fields) for page_id, *fields in rows}

    def checksum(self) -> str:
        """Return the SHA-256 of the dump's file, or for several files that of their joined hashes.

        It takes a pass over the dump, so it is saved in the index's folder.
        """
        path = self.folder / "sha256"
        if not path.exists():
            digests = [file_digest(file.path) for file in self.dump.files]
            if len(digests) == 1:
                write_text(path, digests[0])
            else:
                write_text(path, hashlib.sha256("".join(digests).encode()).hexdigest())
        return path.read_text()

    def revised_after(self, day: str) -> dict[str, str]:
        """Return the articles and redirects last edited after `day`, as title: day of that edit.

        Days are written YYYY-MM-DD. This is slow on a large index, since it reads every shard.
        """
        statement = f"""SELECT title, timestamp[:10] FROM read_parquet(?, hive_partitioning = false)
                        WHERE namespace = {ARTICLE} AND timestamp[:10] > ?"""
        return dict(self.sql(statement, [self._shards_glob, day]))

    def choosable(self, titles: Iterable[str]) -> dict[str, Outline]:
        """Return the outlines of the titles that can be chosen as a class's article, in order.

        A title must be spelled exactly, and be neither a redirect nor a disambiguation page.
        """
        titles = list(titles)
        rows = self.entries(titles).values()
        outlines = self.outlines(row for row in rows if not (row.redirect or row.is_disambiguation))
        return {title: outlines[title] for title in titles if title in outlines}

    def outlines(self, entries: Iterable[TitleRow]) -> dict[str, Outline]:
        """Return the outline of each of these pages, by title."""
        return next(self.outlines_by_batch([set(entries)]))

    def outlines_by_batch(
        self, batches: Sequence[Collection[TitleRow]]
    ) -> Iterator[dict[str, Outline]]:
        """Yield the outlines of each batch of pages, by title, from one pass over the shards."""
        return read_outlines(self.folder, batches)

    def _rows(self, values: Iterable[str]) -> list[Any]:
        """Return the rows of the `titles` table whose key is among `values`, as plain tuples."""
        # A command line that is not UTF-8 gives lone surrogates, which are in no title.
        keys = sorted({value.encode(errors="replace").decode() for value in values})
        if not keys:
            return []
        if len(keys) > _MAX_LISTED_KEYS:
            wanted = pa.table({"value": keys})
            return self.sql("SELECT * FROM titles WHERE key IN (FROM wanted)", wanted=wanted)
        placeholders = ", ".join("?" * len(keys))
        return self.sql(f"SELECT * FROM titles WHERE key IN ({placeholders})", keys)


def open_index(
    dump: Dump, work: Path, workers: int | None = None, scheduler: str | None = None
) -> Index:
    """Return the dump's index, after scanning the dump if the work folder lacks a complete one.

    `workers` is the number of processes, and `scheduler` the address of a Dask cluster to scan on
    instead. The caller holds the work folder's lock.
    """
    build_index(dump, work, workers, scheduler)
    return Index(dump, work)
