"""One task of the scan: a range of the dump becomes a Parquet shard, its own checkpoint."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.dumps.fields import read_fields
from imagenet_wiki.dumps.ranges import DumpRange, raw_pages
from imagenet_wiki.support import replacing
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.outline import RawOutline, outline

ROWS_PER_GROUP = 2048  # what looking one page up has to read

SCHEMA = pa.schema(
    [
        ("shard", pa.int32()),
        ("row", pa.int32()),
        ("key", pa.string()),
        ("title", pa.string()),
        ("namespace", pa.int16()),
        ("page_id", pa.int64()),
        ("revision_id", pa.int64()),
        ("timestamp", pa.string()),
        ("redirect", pa.string()),
        ("fragment", pa.string()),
        ("kind", pa.string()),
        ("categories", pa.list_(pa.string())),
        # These three stay escaped bytes: few pages are ever looked at.
        ("templates", pa.list_(pa.binary())),
        ("description", pa.binary()),
        ("opening", pa.binary()),
        ("name_keys", pa.list_(pa.string())),
        ("file", pa.int32()),
        ("anchor", pa.int64()),
        ("skip", pa.int64()),
        ("size", pa.int64()),
    ]
)
_NO_OUTLINE = RawOutline(None, [], [], b"", b"", [])


def shard_path(folder: Path, number: int) -> Path:
    return folder / "shards" / f"{number:06d}.parquet"


def scan(folder: Path, task: DumpRange) -> None:
    rows: list[tuple[object, ...]] = []
    for page in raw_pages(task):
        if fields := read_fields(task.site, task.file, page):
            title, is_redirect = fields.title, fields.redirect is not None
            kept = _NO_OUTLINE if is_redirect else outline(task.site, title, fields.text)
            place = task.file_number, *page.location
            rows.append((task.number, len(rows), title_key(title), *fields[:-1], *kept, *place))
    columns = zip(*rows, strict=True) if rows else [[]] * len(SCHEMA)
    write_shard(folder, task.number, pa.table(list(columns), schema=SCHEMA))


def write_shard(folder: Path, number: int, table: pa.Table) -> None:
    with replacing(shard_path(folder, number)) as temporary:
        pq.write_table(
            table, temporary, ROWS_PER_GROUP, use_dictionary=["kind"], write_statistics=False
        )
