import hashlib
import random
import shutil
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest

from imagenet_wiki.support.download import RemoteFile, download
from imagenet_wiki.support.http import Web
from imagenet_wiki.support.messages import Error
from tests.sources.server import Reply

DATA = random.Random(0).randbytes(100_000)


@pytest.fixture
def fetch(server):
    server.files["/file"] = DATA

    def fetch(size=100_000):
        file = RemoteFile(f"{server.url}/file", size, f"md5:{hashlib.md5(DATA).hexdigest()}")
        with Web() as web:
            return download(web, [file], Path("folder"), "the file")[0].read_bytes()

    return fetch


def test_a_file_is_announced_with_its_size_and_fetched_once(server, fetch, capsys):
    assert fetch() == fetch() == DATA
    assert len(server.requests) == 1
    assert "the file (100.0 kB)" in capsys.readouterr().err


def test_the_user_agent_names_us_and_the_contact(server, fetch, monkeypatch):
    monkeypatch.setenv("IMAGENET_WIKI_CONTACT", "lab@lab.ac.uk")
    fetch()
    agent = server.requests[0].headers["User-Agent"]
    assert agent.startswith("imagenet-wiki/") and "lab@lab.ac.uk" in agent


def test_any_number_of_drops_is_survived_while_there_is_progress(server, fetch):
    server.faults["/file"] = [10_000] * 9
    assert fetch() == DATA
    assert server.ranges("/file") == [None, *(f"bytes={n}0000-" for n in range(1, 10))]


def test_a_later_run_resumes(server, fetch):
    server.faults["/file"] = [40_000, Reply(403)]
    with pytest.raises(Error, match="403"):
        fetch()
    assert not Path("folder/file").exists()
    assert fetch() == DATA
    assert server.ranges("/file")[-1] == "bytes=40000-"


@pytest.mark.parametrize("size", [len(DATA), 0])
def test_a_server_that_ignores_range_is_read_from_the_start(server, fetch, size):
    server.ignores_range, server.faults["/file"] = True, [40_000, 20_000]
    assert fetch(size) == DATA


def test_a_server_that_never_gets_further_is_given_up(server, fetch):
    server.ignores_range, server.faults["/file"] = True, [40_000] * 100
    with pytest.raises(Error, match=r"connection .* failed"):
        fetch()
    assert len(server.requests) < 10


def test_retry_after_is_honoured_as_seconds_and_as_a_date(server, fetch, pauses):
    date = formatdate(time.time() + 300, usegmt=True)
    server.faults["/file"] = [Reply(429, headers={"Retry-After": when}) for when in ("7", date)]
    assert fetch() == DATA
    assert pauses[0] == 7 and 200 < pauses[1] <= 300


def test_a_wait_of_hours_is_reported_not_sat_out(server, fetch, pauses):
    server.faults["/file"] = [Reply(429, headers={"Retry-After": "7200"})]
    with pytest.raises(Error, match="120 minutes"):
        fetch()
    assert pauses == []


def test_server_errors_are_retried_ever_more_slowly(server, fetch, pauses):
    server.faults["/file"] = [Reply(503)] * 100
    with pytest.raises(Error, match="503"):
        fetch()
    assert pauses == [5, 10, 20, 40, 80, 160, 320]


@pytest.mark.parametrize(
    ("served", "fault"),
    [(DATA[::-1], "md5 checksum"), (DATA[:-1], "size"), (DATA + b"more", "size")],
    ids=["changed", "short", "long"],
)
def test_a_corrupt_file_is_discarded(server, fetch, served, fault):
    server.files["/file"] = served
    with pytest.raises(Error, match=f"corrupt.*{fault}"):
        fetch()
    server.files["/file"] = DATA
    assert fetch() == DATA
    assert server.ranges("/file") == [None, None]


def test_the_disk_is_checked_first(server, fetch, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2000))
    with pytest.raises(Error, match=r"needs 100.0 kB.*only 2.0 kB free"):
        fetch()
    assert server.requests == []
