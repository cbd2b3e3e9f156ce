"""Reading a bz2 file from any of its blocks.

A bz2 file is one or more streams, and a stream is a header and a run of blocks that decode
independently. Each block starts with a 48-bit marker, at any bit offset, and another marker ends
the stream. Finding the markers lets each worker take a byte range of its own, in a single-stream
file as in a multistream one, and lets us seek to a page later.
"""

import bz2
import io
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import BinaryIO, NamedTuple

import numpy as np

# This decoder is a fifth faster than the standard library's, but has no wheel for every Python.
try:
    from indexed_bzip2 import IndexedBzip2File
except ImportError:
    IndexedBzip2File = None

# A block holds 900 kB, and no encoder comes near doubling that. A longer gap is damage.
MAX_BLOCK_BYTES = 2**21

# These come from the bz2 format.
_BLOCK_MAGIC = 0x314159265359  # the marker that starts a block
_END_MAGIC = 0x177245385090  # the marker that ends a stream
_MAGIC_BITS = 48
_CHECKSUM_BITS = 32  # a checksum follows each marker
_STREAM_SIGNATURE = b"BZh"
_STREAM_HEADER = b"BZh9"  # the signature, and the largest block size
# After a block's checksum come one bit that is 0, and a 24-bit pointer into the block's content.
_POINTER_BITS = 25
_MAX_POINTER = 900_000

# How much of the file is searched for markers at a time.
_READ_BYTES = 2**18
# We read this much more, so as to have all of a marker at the edge, and what we check after it.
_LOOKAHEAD_BYTES = 20
# How much is taken from the decoder at a time.
_DECODE_BYTES = 2**20

# What a copy or a transfer may add at the end of a file.
_PADDING = b"\0\r\n \t\x1a"
# We give up on finding the end of the padding after this much.
_MAX_PADDING_BYTES = 2**24
_PADDING_STEP_BYTES = 2**12

# The decoder allocates and frees some megabytes for each block, and glibc hands them back to the
# system each time, which doubles the cost. Once it has seen a larger buffer freed, it keeps them.
bytes(2**24)


class DamagedError(Exception):
    """The file cannot be decoded at this bit offset. `byte` is the same place, in bytes."""

    def __init__(self, bit: int):
        self.byte = bit // 8


class Marker(NamedTuple):
    """The start of a block, or the end of a stream."""

    bit: int  # the offset of the marker's first bit
    ends_stream: bool

    @property
    def next_stream(self) -> int:
        """Return the offset of the first byte after the stream that this marker ends."""
        return (self.bit + _MAGIC_BITS + _CHECKSUM_BITS + 7) // 8


def _make_probes() -> dict[int, list[tuple[int, int]]]:
    """Return the pairs of bytes that can lie inside a marker, each as a 16-bit number.

    Each maps to a list of (the marker's magic number, how many bits before the pair it starts).
    Wherever a marker starts, it covers five whole bytes, so it holds a pair that starts at a
    multiple of four. A search therefore needs to look only at every fourth byte and the next.
    """
    probes = defaultdict(list)
    for magic, bit_in_byte, byte in product((_BLOCK_MAGIC, _END_MAGIC), range(8), range(1, 5)):
        shifted = (magic << (8 - bit_in_byte)).to_bytes(7)
        pair = int.from_bytes(shifted[byte : byte + 2])
        probes[pair].append((magic, 8 * byte - bit_in_byte))
    return probes


_PROBES = _make_probes()
# For every 16-bit number, whether it is a key of _PROBES.
_IS_PROBE = np.isin(np.arange(2**16), list(_PROBES))


def content_end(file: BinaryIO) -> int:
    """Return the file's size, less any padding at its end.

    A stream's own last bytes may look like padding too, so the result may be a little too small.
    """
    size = end = file.seek(0, io.SEEK_END)
    while end > 0 and size - end < _MAX_PADDING_BYTES:
        start = file.seek(max(0, end - _PADDING_STEP_BYTES))
        content = file.read(end - start).rstrip(_PADDING)
        if content:
            return start + len(content)
        end = start
    return size


def read_blocks(file: BinaryIO, start_bit: int, stop_bit: int = -1) -> Iterator[tuple[int, bytes]]:
    """Yield the bit offset and the decoded content of each block from `start_bit` to the end.

    `stop_bit`, unless it is -1, does not end the reading. The first marker at or after it is
    announced by an extra pair with no content, so that a caller who needs nothing from there on can
    leave before another block is decoded.
    """
    end = content_end(file)
    markers = find_markers(file, start_bit)
    current = next(markers, None)
    while current:
        if 0 <= stop_bit <= current.bit:
            stop_bit = -1
            yield current.bit, b""
        following = next(markers, None)
        if current.ends_stream:
            _check_after_stream(current, following, end)
        elif following is None:
            raise DamagedError(current.bit)
        else:
            yield current.bit, _decode_block(file, current.bit, following.bit)
        current = following


def _check_after_stream(stream_end: Marker, following: Marker | None, file_end: int) -> None:
    """Raise DamagedError unless a stream is followed at once by another, or by the file's end.

    `following` is the marker after `stream_end`, if there is one. `file_end` is in bytes.
    """
    if stream_end.next_stream >= file_end:
        is_sound = following is None
    else:
        expected_bit = (stream_end.next_stream + len(_STREAM_HEADER)) * 8
        is_sound = following is not None and following.bit == expected_bit
    if not is_sound:
        raise DamagedError(stream_end.next_stream * 8)


def find_markers(file: BinaryIO, start_bit: int) -> Iterator[Marker]:
    """Yield the file's markers from `start_bit` on, in order.

    Raises DamagedError at a stretch without a marker that is longer than any block.
    """
    offset = last_marker_byte = start_bit // 8
    end = content_end(file)
    while offset - last_marker_byte <= MAX_BLOCK_BYTES:
        if offset >= end:
            return
        file.seek(offset)
        data = file.read(_READ_BYTES + _LOOKAHEAD_BYTES)
        for marker in sorted(_markers_in(data)):
            bit = offset * 8 + marker.bit
            if bit >= start_bit:
                last_marker_byte = bit // 8
                yield Marker(bit, marker.ends_stream)
        offset += _READ_BYTES
    raise DamagedError(last_marker_byte * 8)


def _markers_in(data: bytes) -> Iterator[Marker]:
    """Yield the markers that start in the first _READ_BYTES of `data`, with offsets within it."""
    # These are the first two bytes of every four, so one pair starts 32 bits after the last.
    pairs = np.frombuffer(data, ">u2", len(data) // 2)[::2]
    for position in np.flatnonzero(_IS_PROBE.take(pairs)).tolist():
        for magic, bits_before in _PROBES[int(pairs[position])]:
            bit = position * 32 - bits_before
            if 0 <= bit < _READ_BYTES * 8 and _read_bits(data, bit, _MAGIC_BITS) == magic:
                marker = Marker(bit, ends_stream=magic == _END_MAGIC)
                if _is_plausible(data, marker):
                    yield marker


def _is_plausible(data: bytes, marker: Marker) -> bool:
    """Return whether what follows a marker in `data` is what the format puts after one.

    One dump in a thousand holds a marker's bits by chance, in the middle of a block.
    """
    if marker.ends_stream:
        after = data[marker.next_stream : marker.next_stream + len(_STREAM_SIGNATURE)]
        return after == _STREAM_SIGNATURE or not after.strip(_PADDING)
    pointer = _read_bits(data, marker.bit + _MAGIC_BITS + _CHECKSUM_BITS, _POINTER_BITS)
    return pointer <= _MAX_POINTER


def _read_bits(data: bytes, start_bit: int, count: int) -> int:
    """Return `count` bits from `start_bit` on, as a number. Bits past the end of `data` are 0."""
    start_byte = start_bit // 8
    end_byte = (start_bit + count + 7) // 8
    value = int.from_bytes(data[start_byte:end_byte].ljust(end_byte - start_byte, b"\0"))
    surplus_bits = end_byte * 8 - start_bit - count
    return (value >> surplus_bits) & ((1 << count) - 1)


def _decode_block(file: BinaryIO, start_bit: int, end_bit: int) -> bytes:
    """Return the content of the block between two bit offsets, or raise DamagedError."""
    stream = io.BytesIO(_block_as_stream(file, start_bit, end_bit))
    try:
        if IndexedBzip2File is None:
            return bz2.decompress(stream.getbuffer())
        # This decoder never lets go of its file, so only closing `stream` frees the block.
        with stream, IndexedBzip2File(stream, parallelization=1) as decoder:
            return b"".join(iter(lambda: decoder.read(_DECODE_BYTES), b""))
    except (ValueError, RuntimeError, OSError, IndexError):
        raise DamagedError(start_bit) from None


def _block_as_stream(file: BinaryIO, start_bit: int, end_bit: int) -> bytes:
    """Return a whole bz2 stream that holds only the block between two bit offsets of the file."""
    block_bits = end_bit - start_bit
    file.seek(start_bit // 8)
    # The block may start and end in the middle of a byte.
    data = file.read(block_bits // 8 + 2)
    block = _read_bits(data, start_bit % 8, block_bits)
    # The checksum of a stream with one block is the checksum of that block.
    checksum = _read_bits(data, start_bit % 8 + _MAGIC_BITS, _CHECKSUM_BITS)
    trailer = _END_MAGIC << _CHECKSUM_BITS | checksum
    trailer_bits = _MAGIC_BITS + _CHECKSUM_BITS
    padding_bits = -block_bits % 8
    body = (block << trailer_bits | trailer) << padding_bits
    return _STREAM_HEADER + body.to_bytes((block_bits + trailer_bits + padding_bits) // 8)
