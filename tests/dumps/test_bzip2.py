"""Finding and decoding the blocks of a bz2 file, with either decoder."""

import bz2
import io
import random
import tracemalloc

import pytest

from imagenet_wiki.dumps import bzip2

DATA = bytes(random.Random(0).choices(b"abcdefghijklmnop \n", k=1_000_000))
SINGLE = bz2.compress(DATA, 1)  # blocks of 100 kB
MULTI = b"".join(bz2.compress(DATA[at : at + 150_000], 1) for at in range(0, len(DATA), 150_000))


@pytest.fixture(autouse=True, params=["installed", "standard library"])
def decoder(request, monkeypatch):
    if request.param != "installed":
        monkeypatch.setattr(bzip2, "IndexedBzip2File", None)


def read(compressed, start=0):
    """Return the (bit offset, content) of each block from the bit `start` on."""
    return list(bzip2.read_blocks(io.BytesIO(compressed), start))


@pytest.mark.parametrize("compressed", [SINGLE, MULTI, bz2.compress(b"") + MULTI], ids=len)
def test_blocks_join_to_the_data(compressed):
    blocks = read(compressed)
    assert b"".join(data for _, data in blocks) == DATA
    assert len({bit % 8 for bit, _ in blocks}) > 1


def test_a_decoded_block_is_not_kept_in_memory():
    tracemalloc.start()
    read(MULTI)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < len(MULTI) / 10


def test_reading_starts_at_any_block():
    blocks = read(SINGLE)
    assert read(SINGLE, blocks[7][0]) == blocks[7:]
    assert read(SINGLE, blocks[7][0] + 1) == blocks[8:]


def test_markers_are_found_across_reads(monkeypatch):
    expected = list(bzip2.find_markers(io.BytesIO(MULTI), 0))
    for size in (997, 1000, expected[1].bit // 8, expected[1].bit // 8 + 1):
        monkeypatch.setattr(bzip2, "_READ_BYTES", size)
        assert list(bzip2.find_markers(io.BytesIO(MULTI), 0)) == expected


def test_a_markers_bits_by_chance_are_no_marker():
    chance = bytes.fromhex("314159265359") + b"\xff" * 20 + bytes.fromhex("177245385090")
    assert list(bzip2.find_markers(io.BytesIO(b"\xff" + chance + b"\xff" * 20), 0)) == []


@pytest.mark.parametrize("compressed", [SINGLE, MULTI], ids=["single", "multi"])
def test_no_flipped_bit_passes_as_data(compressed):
    rng = random.Random(1)
    markers = [marker.bit // 8 + 2 for marker in bzip2.find_markers(io.BytesIO(compressed), 0)]
    for place in markers[1:4] + markers[-1:] + rng.sample(range(20, len(compressed) - 20), 8):
        damaged = bytearray(compressed)
        damaged[place] ^= 1 << rng.randrange(8)
        with pytest.raises(bzip2.DamagedError) as caught:
            read(bytes(damaged))
        assert 0 <= place - caught.value.byte < 120_000
