"""A named dump is scanned while it downloads."""

import bz2
import random
import threading
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from imagenet_wiki.dumps import ranges
from imagenet_wiki.index import early
from tests import made_dumps
from tests.sources.hosting import NAME, host_at_wikimedia, known, rows
from tests.sources.server import Reply


def part(number):
    rng = random.Random(number)
    pages = (
        made_dumps.page(f"Page {number} {n}", rng.randbytes(600).hex(), 1000 * number + n)
        for n in range(900)
    )
    xml = made_dumps.header("enwiki") + "".join(pages) + made_dumps.FOOTER
    return f"{NAME}-pages-articles{number}.xml-p{number}000p{number}999.bz2", bz2.compress(
        xml.encode(), 1
    )


PARTS = dict(map(part, (1, 2, 3)))


@pytest.fixture
def build(cli, server, monkeypatch):
    monkeypatch.setattr(ranges, "_MIN_TASK_BYTES", 2**17)
    monkeypatch.setattr(early, "_MARGIN_BYTES", 2**16)
    host_at_wikimedia(server, PARTS)
    options = known(first="Page 1 5", middle="Page 2 450", last="Page 3 899")
    return lambda *more, code=0: cli("build", "--dump", NAME, *options, *more, code=code).stderr


def path_of(number):
    return f"/wikimedia/enwiki/20200120/{list(PARTS)[number - 1]}"


def shards(work=".imagenet-wiki"):
    return {p.name: p.read_bytes() for p in Path(work).glob("index/*/shards/*.parquet")}


def test_a_part_is_scanned_before_it_has_all_come(server, build, monkeypatch):
    scanned, answer, scan = threading.Event(), server.answer, early.scan

    def slowly(request):
        if request.path == path_of(1) and "Range" in request.headers:
            waited.append(scanned.wait(20))
        return answer(request)

    def watched(folder, task):
        scan(folder, task)
        if task.file_number == 0:
            scanned.set()

    waited = []
    server.faults[path_of(1)] = [400_000]
    monkeypatch.setattr(server, "answer", slowly)
    monkeypatch.setattr(early, "scan", watched)
    assert "Resuming" not in build()
    assert waited == [True] and len(list(Path(".imagenet-wiki/index").glob("v*"))) == 1

    first = rows()
    build("--offline", "--work", "later")
    assert shards() == shards("later") and rows() == first and len(shards()) > 9


def test_a_file_that_fails_its_checksum_leaves_nothing_in_the_index(server, build):
    other = bz2.decompress(PARTS[list(PARTS)[2]]).replace(b"Page 3 ", b"Fake 3 ")
    size = len(PARTS[list(PARTS)[2]])
    server.faults[path_of(3)] = [Reply(200, bz2.compress(other, 1)[:size].ljust(size, b"\0"))]
    assert "came corrupt" in build(code=1)
    left = list(Path(".imagenet-wiki").rglob("*.parquet"))
    assert not any("Fake" in str(pq.read_table(path)["title"].to_pylist()) for path in left)
    build()
    assert rows()["last"]["titles"] == ["Page 3 899"]
    build("--offline", "--work", "later")
    assert shards() == shards("later")
