"""Scanning one range of a dump into a shard: a Parquet file with a row for each of its pages.

A shard appears only once it is whole, so it is also the checkpoint from which a scan resumes.
"""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.dumps.fields import read_fields
from imagenet_wiki.dumps.ranges import DumpRange, read_raw_pages
from imagenet_wiki.support import atomic_write
from imagenet_wiki.text.names import title_key
from imagenet_wiki.text.outline import RawOutline, read_outline

# Looking one page up reads its whole row group, so the groups are small.
ROWS_PER_GROUP = 2048

SCHEMA = pa.schema(
    [
        # Where the row is, and the key by which its title is looked up.
        ("shard", pa.int32()),
        ("row", pa.int32()),
        ("key", pa.string()),
        # The fields of `PageFields`, but for the text.
        ("title", pa.string()),
        ("namespace", pa.int16()),
        ("page_id", pa.int64()),
        ("revision_id", pa.int64()),
        ("timestamp", pa.string()),
        ("redirect", pa.string()),
        ("fragment", pa.string()),
        # The fields of `RawOutline`. Three stay XML-escaped bytes, since few pages are ever read.
        ("kind", pa.string()),
        ("categories", pa.list_(pa.string())),
        ("templates", pa.list_(pa.binary())),
        ("description", pa.binary()),
        ("opening", pa.binary()),
        ("name_keys", pa.list_(pa.string())),
        # Where the page lies in the dump: the number of its file, and the fields of `Location`.
        ("file", pa.int32()),
        ("anchor", pa.int64()),
        ("skip", pa.int64()),
        ("size", pa.int64()),
    ]
)
_REDIRECT_OUTLINE = RawOutline(
    kind=None, categories=[], templates=[], description=b"", opening=b"", name_keys=[]
)


def shard_path(folder: Path, number: int) -> Path:
    """Return the path of the shard with this number, in the index's folder."""
    return folder / "shards" / f"{number:06d}.parquet"


def scan(folder: Path, task: DumpRange) -> None:
    """Read the articles, redirects and categories in one range of a dump, and write its shard.

    `folder` is the index's folder. The shard takes the range's number.
    """
    rows: list[tuple[object, ...]] = []
    for page in read_raw_pages(task):
        fields = read_fields(task.site, task.file, page)
        if fields is None:
            continue
        if fields.redirect is None:
            page_outline = read_outline(task.site, fields.title, fields.text)
        else:
            page_outline = _REDIRECT_OUTLINE
        fields_without_text = fields[:-1]
        # The values are in the order of SCHEMA.
        row = (
            task.number,
            len(rows),
            title_key(fields.title),
            *fields_without_text,
            *page_outline,
            task.file_number,
            *page.location,
        )
        rows.append(row)
    columns = zip(*rows, strict=True) if rows else [[]] * len(SCHEMA)
    write_shard(folder, task.number, pa.table(list(columns), schema=SCHEMA))


def write_shard(folder: Path, number: int, table: pa.Table) -> None:
    """Write a table with the columns of SCHEMA as the index's shard with this number."""
    with atomic_write(shard_path(folder, number)) as temporary:
        pq.write_table(
            table,
            temporary,
            row_group_size=ROWS_PER_GROUP,
            use_dictionary=["kind"],
            write_statistics=False,
        )
