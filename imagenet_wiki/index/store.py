"""Questions to a finished index. Ask about many titles at once: a call has a fixed cost."""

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

_MAX_REDIRECT_HOPS = 20
_FEW = 100  # Up to so many keys, a literal list lets DuckDB skip most of the sorted table.


class Index:
    """Holds `titles` (the fields of TitleRow, sorted by key), `categories` (title, parents), and
    `names` (key, title): the other names that an article's opening gives its subject."""

    def __init__(self, dump: Dump, work: Path):
        self.dump, self.site = dump, dump.site
        self.folder = index_folder(dump, work)
        if not (manifest := read_manifest(self.folder)):
            raise Error(
                f"{work} has no complete index of {dump.path} as it is now, or it is damaged. "
                "Run `imagenet-wiki build` again."
            )
        self.counts: dict[str, int] = manifest["counts"]
        self.newest_revision: str = manifest["newest_revision"]
        self._shards = str(Path(glob.escape(str(self.folder))) / "shards" / "*.parquet")
        self._database = connect(self.folder)
        for table in TABLES:
            add_view(self._database, table, [self.folder / f"{table}.parquet"])

    def sql(
        self, statement: str, parameters: Sequence[Any] = (), **tables: pa.Table
    ) -> list[tuple[Any, ...]]:
        """Run a query, in which each of `tables` goes by its keyword."""
        with self._database.cursor() as cursor:
            for name, table in tables.items():
                cursor.register(name, table)
            return query(cursor, statement, parameters)

    def fetch(self, titles: Iterable[str]) -> None:
        """Take in the pages at these titles, if the source can give more than it has."""

    def ask_wiki(self, query: str) -> list[str]:
        """The titles that such a source's own search finds. Their pages are taken in."""
        return []

    def by_key(self, keys: Iterable[str]) -> dict[str, list[TitleRow]]:
        """The articles and redirects whose `title_key` is one of `keys`."""
        found = defaultdict(list)
        for row in sorted(self._rows(keys), key=lambda row: row[1]):
            found[row[0]].append(TitleRow(*row))
        return dict(found)

    def entries(self, titles: Iterable[str]) -> dict[str, TitleRow]:
        """The page at each title, as MediaWiki reads a title. Absent titles are left out."""
        wanted = {title: self.site.normalise(title) for title in titles}
        found = self.by_key(map(title_key, wanted.values()))
        pages = {entry.title: entry for entries in found.values() for entry in entries}
        return {
            title: entry
            for title, normal in wanted.items()
            if (entry := pages.get(title) or pages.get(normal))
        }

    def resolve(self, titles: Iterable[str]) -> dict[str, Target]:
        """Follow redirects. A title that is absent, dangles or loops is left out."""
        resolved = {}
        trails: dict[str, tuple[str, str | None]] = {title: (title, None) for title in titles}
        for _ in range(_MAX_REDIRECT_HOPS + 1):
            entries = self.entries(at for at, _ in trails.values())
            following = {}
            for title, (at, fragment) in trails.items():
                if (entry := entries.get(at)) and entry.redirect is None:
                    resolved[title] = Target(entry, fragment)
                elif entry and entry.redirect:
                    following[title] = (entry.redirect, entry.fragment or fragment)
            trails = following
        return resolved

    def resolve_in_any_case(self, titles: Iterable[str]) -> dict[str, Target]:
        """Follow redirects as `resolve` does, and forgive the letter case of an absent title.

        A title whose other spellings lead to several articles is left out, as it could mean any.
        """
        titles = list(titles)
        targets = self.resolve(titles)
        absent = [title for title in titles if title not in targets]
        rows_by_key = self.by_key(map(title_key, absent))
        others = self.resolve(row.title for rows in rows_by_key.values() for row in rows)
        for title in absent:
            spellings = [
                row.title
                for row in rows_by_key.get(title_key(title), ())
                if row.title in others and row.title.casefold() == title.casefold()
            ]
            articles = {others[spelling].entry for spelling in spellings}
            if len(articles) == 1:
                targets[title] = others[spellings[-1]]
        return targets

    def articles_of(self, listed: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
        """Each class's titles with their redirects followed, less those that are absent."""
        targets = self.resolve(title for titles in listed.values() for title in titles)
        return {
            wnid: tuple(dict.fromkeys(targets[t].entry.title for t in titles if t in targets))
            for wnid, titles in listed.items()
        }

    def by_page_id(self, page_ids: Collection[int]) -> dict[int, TitleRow]:
        """The articles with these ids. It reads a column of every shard."""
        if not page_ids:
            return {}
        rows = self.sql(
            f"""SELECT page_id, key, title, redirect, fragment, kind, shard, row
                FROM read_parquet(?, hive_partitioning = false)
                WHERE page_id IN (FROM wanted) AND namespace = {ARTICLE} AND redirect IS NULL
                ORDER BY revision_id, shard DESC, row DESC""",
            [self._shards],
            wanted=pa.table({"page_id": sorted(page_ids)}),
        )
        return {page_id: TitleRow(*fields) for page_id, *fields in rows}

    def checksum(self) -> str:
        """SHA-256 of the dump; of several parts, that of their digests. It is worked out once."""
        if not (path := self.folder / "sha256").exists():
            digests = [file_digest(file.path) for file in self.dump.files]
            whole = hashlib.sha256("".join(digests).encode()).hexdigest()
            write_text(path, whole if digests[1:] else digests[0])
        return path.read_text()

    def revised_after(self, day: str) -> dict[str, str]:
        """The day of each article's revision, where it is later. It reads every shard too."""
        statement = f"""SELECT title, timestamp[:10] FROM read_parquet(?, hive_partitioning = false)
                        WHERE namespace = {ARTICLE} AND timestamp[:10] > ?"""
        return dict(self.sql(statement, [self._shards, day]))

    def choosable(self, titles: Iterable[str]) -> dict[str, Outline]:
        """Of these exact titles, in their order, those that are articles that a class can have."""
        titles = list(titles)
        rows = self.entries(titles).values()
        found = self.outlines(row for row in rows if not (row.redirect or row.is_disambiguation))
        return {title: found[title] for title in titles if title in found}

    def outlines(self, entries: Iterable[TitleRow]) -> dict[str, Outline]:
        return next(self.outlines_by_batch([set(entries)]))

    def outlines_by_batch(
        self, batches: Sequence[Collection[TitleRow]]
    ) -> Iterator[dict[str, Outline]]:
        return read_outlines(self.folder, batches)

    def _rows(self, values: Iterable[str]) -> list[Any]:
        # A lone surrogate, from a command line that is not UTF-8, is in no title.
        wanted = sorted({value.encode(errors="replace").decode() for value in values})
        select = "SELECT * FROM titles WHERE key IN"
        if len(wanted) > _FEW:
            return self.sql(f"{select} (FROM wanted)", wanted=pa.table({"value": wanted}))
        return self.sql(f"{select} ({', '.join('?' * len(wanted))})", wanted) if wanted else []


def open_index(
    dump: Dump, work: Path, workers: int | None = None, scheduler: str | None = None
) -> Index:
    """The dump's index, which is made first if need be. The caller holds the work folder's lock."""
    build_index(dump, work, workers, scheduler)
    return Index(dump, work)
