"""Finding which bz2 stream of a multistream dump holds a title.

A multistream dump is many small bz2 streams in a row, each of which can be read alone. Beside each
file, Wikimedia publishes an index with a line `offset:page_id:title` for every page, where `offset`
is the byte at which the page's stream starts. There are tens of millions of lines, and following
redirects takes several searches, so we convert the index once to a Parquet table.
"""

import bz2
import io
from collections.abc import Iterable, Sequence
from html import unescape
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from imagenet_wiki.support import atomic_write, progress

_SCHEMA = pa.schema([("file", pa.int32()), ("offset", pa.int64()), ("title", pa.string())])
# How much of an index's text is converted at a time, which bounds the memory that this takes.
_BATCH_BYTES = 2**24


class UnusableStreamsError(Exception):
    """Pages cannot be read from single streams. Reading the whole dump may still work."""


class StreamIndex:
    """The published indexes of a dump's files, as one table.

    `indexes` has the path of each file's index, and a file's number is its place in that list.
    `table` is the path of the Parquet table, which is written if it is missing or damaged.
    """

    def __init__(self, indexes: Sequence[Path], table: Path):
        self.table = table
        try:
            pages = pq.read_table(table, columns=["file", "offset"])
        except (OSError, pa.ArrowException):
            _convert_to_parquet(indexes, table)
            pages = pq.read_table(table, columns=["file", "offset"])
        streams = pages.group_by(["file", "offset"]).aggregate([])
        file_numbers = streams["file"].to_numpy()
        offsets = streams["offset"].to_numpy()
        # For each file, the offsets at which its streams start, in rising order.
        self.starts = [np.sort(offsets[file_numbers == number]) for number in range(len(indexes))]
        if any(len(starts) == 0 for starts in self.starts):
            raise UnusableStreamsError("its index is empty")

    def locate(self, titles: Iterable[str]) -> dict[str, tuple[int, int]]:
        """Return the file's number and the stream's offset for each title that the dump has."""
        wanted = pa.array([title.encode(errors="replace") for title in titles], pa.string())
        rows = pq.read_table(self.table, filters=pc.field("title").isin(wanted)).to_pylist()
        return {row["title"]: (row["file"], row["offset"]) for row in rows}

    def end(self, file: int, offset: int) -> int | None:
        """Return the byte at which the stream at `offset` ends, in the file with this number.

        That is where the next stream starts, so the result is None for the file's last stream.
        """
        starts = self.starts[file]
        following = np.searchsorted(starts, offset, side="right")
        return int(starts[following]) if following < len(starts) else None


def _convert_to_parquet(indexes: Sequence[Path], table: Path) -> None:
    """Write the lines of all the index files, plain or bz2, to the Parquet file `table`."""
    total_bytes = sum(path.stat().st_size for path in indexes)
    with (
        atomic_write(table) as temporary,
        pq.ParquetWriter(temporary, _SCHEMA, compression="zstd") as writer,
        progress.bar("Reading the dump's list of titles", total_bytes) as advance,
    ):
        for file_number, path in enumerate(indexes):
            with path.open("rb") as raw:
                text: io.BufferedIOBase = bz2.BZ2File(raw) if path.suffix == ".bz2" else raw
                bytes_read = 0
                while lines := _read_batch(path, text):
                    writer.write_table(_parse_lines(path, file_number, lines))
                    advance(raw.tell() - bytes_read)
                    bytes_read = raw.tell()


def _read_batch(path: Path, text: io.BufferedIOBase) -> bytes:
    """Return the next batch of whole lines from `text`, the open index at `path`."""
    try:
        return text.read(_BATCH_BYTES) + text.readline()
    except (OSError, EOFError):
        raise UnusableStreamsError(f"{path} is corrupt or cut short") from None


def _parse_lines(path: Path, file_number: int, lines: bytes) -> pa.Table:
    """Return lines of the index at `path` as a table of file number, offset and title."""
    try:
        fields = pc.split_pattern(pa.array(lines.splitlines(), pa.string()), ":", max_splits=2)
        offsets = pc.list_element(fields, 0).cast(pa.int64())
        titles = pc.list_element(fields, 2)
    except (pa.ArrowException, UnicodeError):
        raise UnusableStreamsError(f"{path} is not a list of `offset:page_id:title`") from None
    # Titles are XML-escaped. Only the few with an ampersand need to pass through Python.
    is_escaped = pc.match_substring(titles, "&")
    unescaped = pa.array(map(unescape, titles.filter(is_escaped).to_pylist()), pa.string())
    titles = pc.replace_with_mask(titles, is_escaped, unescaped)
    file_numbers = np.full(len(titles), file_number, np.int32)
    return pa.table([file_numbers, offsets, titles], schema=_SCHEMA)
