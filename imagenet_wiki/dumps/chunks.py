"""A dump file as a run of XML chunks, each with an anchor that reading can start from again.

An anchor is a block's bit offset in a bz2 file, and an offset into the XML in any other.
"""

import gzip
import lzma
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from imagenet_wiki.dumps import bzip2
from imagenet_wiki.support import Error

Compression = Literal["none", "bz2", "gz", "xz"]
Chunk = tuple[int, bytes]

_CHUNK_BYTES = 2**18
_AGAIN = "Download it again."


class DamagedDump(Error):
    def __init__(self, path: Path, fault: str):
        super().__init__(path, fault)  # as pickle needs them, to bring it back from a worker
        self.path, self.fault = path, fault

    def __str__(self) -> str:
        return f"{self.path} {self.fault}. {_AGAIN}"


@dataclass(frozen=True)
class DumpFile:
    path: Path
    size: int
    compression: Compression

    @property
    def seekable(self) -> bool:
        return self.compression in ("none", "bz2")

    def anchor_at(self, byte: int) -> int:
        return byte * 8 if self.compression == "bz2" else byte

    def place(self, anchor: int) -> str:
        byte = anchor // 8 if self.compression == "bz2" else anchor
        return f"byte {byte:,}" if self.seekable else f"byte {byte:,} of its XML"

    def damaged(self, place: str, cause: str) -> Error:
        return DamagedDump(self.path, f"is corrupt near {place}: {cause}")

    def truncated(self, cause: str) -> Error:
        return DamagedDump(self.path, f"is truncated at byte {self.size:,}: {cause}")


def dump_file(path: Path) -> DumpFile:
    """The file with its compression, which its first bytes tell more reliably than its name."""
    with path.open("rb") as file:
        magic = file.read(6)
    if not magic:
        raise Error(f"{path} is empty. {_AGAIN}")
    if magic.startswith((b"7z\xbc\xaf", b"PK\x03\x04", b"\x28\xb5\x2f\xfd")):
        raise Error(f"{path} is a 7z, zip or zstd archive. Unpack it, or use a bz2, gz or xz dump.")
    kinds: dict[bytes, Compression] = {b"BZh": "bz2", b"\x1f\x8b": "gz", b"\xfd7zXZ": "xz"}
    compression = next((kind for start, kind in kinds.items() if magic.startswith(start)), None)
    return DumpFile(path.absolute(), path.stat().st_size, compression or "none")


class ChunkReader:
    def __init__(self, file: DumpFile, raw: BinaryIO):
        self.file = file
        self.raw = raw
        self._xml = (
            gzip.GzipFile(fileobj=raw) if file.compression == "gz"
            else lzma.LZMAFile(raw) if file.compression == "xz"  # noqa: SIM115
            else raw
        )  # fmt: skip

    def _read(self, size: int) -> bytes:
        if not isinstance(self._xml, gzip.GzipFile):
            return self._xml.read(size)
        data = b""
        try:
            while len(data) < size and (more := self._xml.read1(size - len(data))):
                data += more
        except gzip.BadGzipFile as error:
            # gzip passes over zeros after its last member, but not over a line break.
            is_after_member = str(error).startswith("Not a gzipped") and self.raw.read(1) == b""
            if not is_after_member:
                raise
        return data

    def chunks(self, start: int = 0, stop: int = -1) -> Generator[Chunk, None, None]:
        """From the first anchor at or after `start` to the end. No chunk straddles `stop`."""
        try:
            if self.file.compression == "bz2":
                yield from bzip2.blocks(self.raw, start, stop)
                return
            self._xml.seek(start)
            while data := self._read(
                _CHUNK_BYTES if start >= stop else min(_CHUNK_BYTES, stop - start)
            ):
                if b"\0" in data:  # the hole that a download in several pieces leaves
                    place = self.file.place(start + data.index(b"\0"))
                    raise self.file.damaged(
                        place, "it holds zero bytes, which UTF-8 XML never does"
                    )
                yield start, data
                start += len(data)
        except bzip2.DamagedError as error:
            raise self.file.damaged(f"byte {error.byte:,}", "a bz2 block does not decode") from None
        except EOFError:
            raise self.file.truncated("the compressed data stops short") from None
        except (gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise self.file.damaged(f"byte {self.raw.tell():,}", str(error)) from None


@contextmanager
def reading(file: DumpFile) -> Iterator[ChunkReader]:
    with file.path.open("rb") as raw:
        yield ChunkReader(file, raw)
