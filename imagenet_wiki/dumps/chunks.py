"""Reading one dump file as a run of chunks of XML, whatever its compression.

Each chunk has an anchor: a number from which reading can start again. In a bz2 file, a chunk is a
block, and its anchor is the block's offset in bits. In any other file, the anchor is the chunk's
offset in the XML, in bytes.
"""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from imagenet_wiki.dumps import bzip2
from imagenet_wiki.support import Error

Compression = Literal["none", "bz2", "gz", "xz"]
Chunk = tuple[int, bytes]  # the anchor, and the XML

# The size of a chunk outside bz2 files. Reading a page back costs at least its whole chunk.
_CHUNK_BYTES = 2**18

# The bytes with which a file of each format starts.
_SIGNATURES: dict[Compression, bytes] = {"bz2": b"BZh", "gz": b"\x1f\x8b", "xz": b"\xfd7zXZ"}
_UNREADABLE_SIGNATURES = (b"7z\xbc\xaf", b"PK\x03\x04", b"\x28\xb5\x2f\xfd")  # 7z, zip and zstd
_LONGEST_SIGNATURE_BYTES = 5


class DamagedDump(Error):
    """A dump file is corrupt or truncated. `fault` says how, as in "is truncated at byte 9"."""

    def __init__(self, path: Path, fault: str):
        # Pickle needs both arguments to be passed on, to bring the error back from a worker.
        super().__init__(path, fault)
        self.path = path
        self.fault = fault

    def __str__(self) -> str:
        return f"{self.path} {self.fault}. Download it again."


@dataclass(frozen=True)
class DumpFile:
    """One file of a dump."""

    path: Path
    size: int  # in bytes, as it lies on disk
    compression: Compression

    @property
    def seekable(self) -> bool:
        """Return whether reading can start in the middle without decompressing all before it."""
        return self.compression in ("none", "bz2")

    def anchor_at(self, byte: int) -> int:
        """Convert a byte offset in a seekable file to the unit of its anchors."""
        return byte * 8 if self.compression == "bz2" else byte

    def describe_place(self, anchor: int) -> str:
        """Return an anchor's place in words for a message, such as "byte 1,024"."""
        byte = anchor // 8 if self.compression == "bz2" else anchor
        return f"byte {byte:,}" if self.seekable else f"byte {byte:,} of its XML"

    def corruption_error(self, place: str, cause: str) -> DamagedDump:
        """Return the error to raise when this file is corrupt. `place` says where, in words."""
        return DamagedDump(self.path, f"is corrupt near {place}: {cause}")

    def truncation_error(self, cause: str) -> DamagedDump:
        """Return the error to raise when this file ends too early."""
        return DamagedDump(self.path, f"is truncated at byte {self.size:,}: {cause}")


def identify_file(path: Path) -> DumpFile:
    """Return the file with its size and compression. Raise Error if we cannot read its format.

    The file's first bytes tell its compression more reliably than its name does.
    """
    with path.open("rb") as file:
        first_bytes = file.read(_LONGEST_SIGNATURE_BYTES)
    if not first_bytes:
        raise Error(f"{path} is empty. Download it again.")
    if first_bytes.startswith(_UNREADABLE_SIGNATURES):
        raise Error(f"{path} is a 7z, zip or zstd archive. Unpack it, or use a bz2, gz or xz dump.")
    size = path.stat().st_size
    for compression, signature in _SIGNATURES.items():
        if first_bytes.startswith(signature):
            return DumpFile(path.absolute(), size, compression)
    return DumpFile(path.absolute(), size, "none")


class ChunkReader:
    """A reader of the XML in an open dump file. `raw` gives the bytes as they are on disk."""

    def __init__(self, file: DumpFile, raw: BinaryIO):
        self.file = file
        self.raw = raw
        self._xml: BinaryIO | gzip.GzipFile | lzma.LZMAFile = raw
        if file.compression == "gz":
            self._xml = gzip.GzipFile(fileobj=raw)
        elif file.compression == "xz":
            self._xml = lzma.LZMAFile(raw)  # noqa: SIM115

    def chunks(self, start: int = 0, stop: int = -1) -> Iterator[Chunk]:
        """Yield the chunks from the first anchor at or after `start` to the end of the file.

        `stop`, unless it is -1, is the anchor at which the caller's share of the file ends. Reading
        goes on past it, since a page may, but each chunk belongs wholly to one side of it.
        """
        try:
            if self.file.compression == "bz2":
                yield from bzip2.read_blocks(self.raw, start, stop)
            else:
                yield from self._fixed_size_chunks(start, stop)
        except bzip2.DamagedError as error:
            place = f"byte {error.byte:,}"
            raise self.file.corruption_error(place, "a bz2 block does not decode") from None
        except EOFError:
            raise self.file.truncation_error("the compressed data stops short") from None
        except (gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise self.file.corruption_error(f"byte {self.raw.tell():,}", str(error)) from None

    def _fixed_size_chunks(self, start: int, stop: int) -> Iterator[Chunk]:
        """Yield the chunks of a plain, gz or xz file from `start` on, with a cut at `stop`."""
        self._xml.seek(start)
        offset = start
        while True:
            size = min(_CHUNK_BYTES, stop - offset) if offset < stop else _CHUNK_BYTES
            data = self._read_xml(size)
            if not data:
                return
            # A download in several pieces leaves zeros where a piece is missing.
            if b"\0" in data:
                place = self.file.describe_place(offset + data.index(b"\0"))
                cause = "it holds zero bytes, which UTF-8 XML never does"
                raise self.file.corruption_error(place, cause)
            yield offset, data
            offset += len(data)

    def _read_xml(self, size: int) -> bytes:
        """Return the next `size` bytes of XML, or fewer at the end of the file."""
        if not isinstance(self._xml, gzip.GzipFile):
            return self._xml.read(size)
        # gzip passes over zeros at the end of a file, but raises an error at a line break there.
        # We read piece by piece, so that the XML before that error is not lost.
        data = b""
        try:
            while len(data) < size and (piece := self._xml.read1(size - len(data))):
                data += piece
        except gzip.BadGzipFile as error:
            is_at_end = str(error).startswith("Not a gzipped") and self.raw.read(1) == b""
            if not is_at_end:
                raise
        return data


@contextmanager
def open_reader(file: DumpFile) -> Iterator[ChunkReader]:
    """Open a dump file for the length of the block, and yield a reader of its chunks."""
    with file.path.open("rb") as raw:
        yield ChunkReader(file, raw)
