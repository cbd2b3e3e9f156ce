"""Reading pages' outlines: what the scan kept of each page, such as its categories and opening.

The outlines lie in the index's shards, which are Parquet files in the order of the dump. A TitleRow
says in which shard and row its page is. Scattered pages cost a pass over all the shards, so it pays
to ask for many at once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.dumps.pages import Location
from imagenet_wiki.index.database import storage_errors_explained
from imagenet_wiki.index.rows import Outline, TitleRow
from imagenet_wiki.index.shards import ROWS_PER_GROUP, shard_path

_COLUMNS = [
    "title",
    "page_id",
    "revision_id",
    "categories",
    "templates",
    "description",
    "opening",
    "file",
    *Location._fields,
]
# This bounds how many shards are read at once.
_MAX_THREADS = 4


def read_outlines(
    folder: Path, batches: Sequence[Collection[TitleRow]]
) -> Iterator[dict[str, Outline]]:
    """Yield, for each batch of pages, their outlines by title. `folder` is the index's folder.

    One pass over the shards serves all the batches. The rows wait in compact Arrow tables, and
    become Python objects only when their batch is asked for.
    """
    rows_by_shard = _rows_by_shard({page for batch in batches for page in batch})
    tables = _read_shards(folder, rows_by_shard)
    # For each shard, this maps a row's number in the shard to its position in our table.
    positions = {}
    for shard, rows in rows_by_shard.items():
        positions[shard] = {row: position for position, row in enumerate(rows)}
    for batch in batches:
        outlines = {}
        for shard, rows in _rows_by_shard(batch).items():
            table = tables[shard].take([positions[shard][row] for row in rows])
            for record in table.to_pylist():
                outlines[record["title"]] = _to_outline(record)
        yield outlines


def _rows_by_shard(pages: Collection[TitleRow]) -> dict[int, list[int]]:
    """Return the pages' row numbers, by the number of their shard. Both are in rising order."""
    rows = defaultdict(set)
    for page in pages:
        rows[page.shard].add(page.row)
    return {shard: sorted(rows[shard]) for shard in sorted(rows)}


def _read_shards(folder: Path, rows_by_shard: dict[int, list[int]]) -> dict[int, pa.Table]:
    """Read the listed rows of several shards at once, and return a table for each shard."""
    thread_count = min(_MAX_THREADS, pa.cpu_count())
    with storage_errors_explained(), ThreadPoolExecutor(thread_count) as threads:
        paths = [shard_path(folder, shard) for shard in rows_by_shard]
        tables = threads.map(_read_rows, paths, rows_by_shard.values())
        return dict(zip(rows_by_shard, tables, strict=True))


def _read_rows(shard: Path, rows: list[int]) -> pa.Table:
    """Return the rows with these rising numbers, reading only the row groups that hold them."""
    rows_by_group = defaultdict(list)
    for row in rows:
        group, row_in_group = divmod(row, ROWS_PER_GROUP)
        rows_by_group[group].append(row_in_group)
    with pq.ParquetFile(shard) as file:
        tables = [
            file.read_row_group(group, _COLUMNS, use_threads=False).take(rows_in_group)
            for group, rows_in_group in rows_by_group.items()
        ]
    return pa.concat_tables(tables).combine_chunks()


def _to_outline(record: dict[str, Any]) -> Outline:
    """Convert a shard's row, given as its values by column name, to an Outline."""
    return Outline(
        title=record["title"],
        page_id=record["page_id"],
        revision_id=record["revision_id"],
        categories=tuple(record["categories"]),
        templates=tuple(map(_decode_xml_text, record["templates"])),
        description=_decode_xml_text(record["description"]),
        opening=_decode_xml_text(record["opening"]),
        file=record["file"],
        location=Location(record["anchor"], record["skip"], record["size"]),
    )


def _decode_xml_text(xml: bytes) -> str:
    """Return the text of XML-escaped bytes, which may have been cut inside a character."""
    return unescape(xml.decode(errors="ignore"))
