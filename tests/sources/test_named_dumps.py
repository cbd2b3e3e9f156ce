import gzip
import hashlib
import json
from pathlib import Path

import pytest

from imagenet_wiki.dumps.names import parse_dump_name
from imagenet_wiki.sources.hosts import find_remote
from imagenet_wiki.support.http import Web
from tests.made_dumps import write_dump
from tests.sources.hosting import (
    DUMP,
    INDEX,
    NAME,
    about,
    facts,
    host_at_wikimedia,
    known,
    multistream,
    rows,
    usual_files,
)
from tests.sources.server import Reply

FOX, YAK = {"Red fox": "A fox."}, {"Yak": "A yak."}
PARTS = {
    f"{NAME}-pages-articles1.xml-p1p1.bz2": multistream(FOX)[0],
    f"{NAME}-pages-articles2.xml-p2p2.bz2": multistream(YAK, 2)[0],
}


@pytest.fixture
def articles(cli, server):
    def ingest(*options, dump=NAME):
        result = cli("ingest", "--dump", dump, "--workers", 1, "--json", *options)
        return json.loads(result.stdout)["articles"]

    return ingest


@pytest.mark.parametrize(
    "folder", [".", NAME, "disk", "disk/enwiki/20200120", f"download-cache/dumps/{NAME}"]
)
def test_a_name_is_looked_up_on_this_machine_first(server, articles, folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    write_dump(f"{folder}/{NAME}-pages-articles.xml", FOX)
    assert articles("--dump-dir", "disk") == 1
    assert server.connections == 0


def test_parts_are_found_among_other_dumps(server, articles):
    for name, data in PARTS.items():
        Path(name).write_bytes(data)
    write_dump("enwiki-20200101-pages-articles.xml", FOX)
    write_dump(f"{NAME}-stub-articles.xml", FOX)
    assert articles() == articles() == 2


def test_a_build_downloads_the_dump_once_through_faults(cli, server, pauses):
    path = host_at_wikimedia(server)
    server.faults[path] = [Reply(429, headers={"Retry-After": "3"}), 500]
    for _ in range(2):
        cli("build", "--dump", NAME, *known(kettle="Kettle", yak=None))
        assert server.ranges(path) == [None, None, "bytes=500-"]
    assert pauses == [3]
    assert rows()["kettle"]["texts"] == ["A kettle boils water."]
    assert (about()["source"], about()["route"], about()["date"]) == (NAME, "dump", "2020-01-20")


def test_connections_are_few(server, articles):
    host_at_wikimedia(server, PARTS)
    articles()
    assert server.connections <= 3  # Two at a time, and one that an answer of 404 closed.


def test_the_download_goes_to_the_dump_dir(server, articles):
    host_at_wikimedia(server)
    articles("--dump-dir", "disk")
    assert [path.name for path in Path("disk", NAME).iterdir()] == [DUMP]


def test_half_of_the_parts_are_never_taken_for_the_dump(cli, server, articles):
    first = host_at_wikimedia(server, PARTS)
    server.faults[first.replace("1.xml-p1p1", "2.xml-p2p2")] = [Reply(403)]
    assert "again to resume" in cli("ingest", "--dump", NAME, code=1).stderr
    assert "--offline" in cli("ingest", "--dump", NAME, "--offline", code=1).stderr
    assert articles() == 2
    assert server.ranges(first) == [None]


def test_a_corrupt_download_is_refused_and_not_kept(cli, server, articles):
    path = host_at_wikimedia(server)
    sound, server.files[path] = server.files[path], server.files[path][::-1]
    assert "sha1 checksum" in cli("ingest", "--dump", NAME, code=1).stderr
    server.files[path] = sound
    assert articles() == 7


@pytest.mark.parametrize("name", ["enwiki-2026-03-01", "enwiki-20260301", "enwiki-latest"])
def test_the_successor_layout(server, articles, name):
    host_at_wikimedia(server)
    top = "/wikimedia/other/mediawiki_content_current/enwiki/"
    parts = {f"enwiki-2026-03-01-p{n}p{n}.xml.bz2": d for n, d in enumerate(PARTS.values())}
    sums = "".join(f"{hashlib.sha256(d).hexdigest()}  {n}\n" for n, d in parts.items())
    for file, data in {**parts, "SHA256SUMS": sums.encode()}.items():
        server.files[f"{top}2026-03-01/xml/bzip2/{file}"] = data
    server.files[top] = b'<a href="2026-03-01/">x</a> <a href="2026-04-01/">unfinished</a>'
    assert articles(dump=name) == articles("--offline", dump=name) == 2


@pytest.mark.parametrize("options", [(), ("--mirror", "{}/archive/")])
def test_archive_org_has_what_wikimedia_dropped(server, articles, options):
    del server.files[host_at_wikimedia(server)]  # Its status file is left.
    dump = usual_files()[DUMP]
    listed = {"name": DUMP, "size": str(len(dump)), "sha1": facts(dump)["sha1"]}
    server.files[f"/archive/metadata/{NAME}"] = json.dumps({"files": [listed]}).encode()
    server.files[f"/archive/download/{NAME}/{DUMP}"] = dump
    assert articles(*(option.format(server.url) for option in options)) == 7


def test_a_mirror_replaces_both_hosts(cli, server):
    host_at_wikimedia(server)
    result = cli("ingest", "--dump", NAME, "--mirror", f"{server.url}/mirror", code=1)
    assert f"nor at {server.url}/mirror" in result.stderr
    assert all(request.path.startswith("/mirror/") for request in server.requests)


def test_a_mirror_may_be_a_bare_folder(cli, server, monkeypatch):
    monkeypatch.setenv("IMAGENET_WIKI_MIRROR", f"{server.url}/bare")
    server.files[f"/bare/{DUMP}"] = b"<html>Please log in</html>"
    assert "HTML page" in cli("ingest", "--dump", NAME, code=1).stderr
    server.files[f"/bare/{DUMP}"] = usual_files()[DUMP]
    assert "No checksum" in cli("ingest", "--dump", NAME, "--workers", 1).stderr


def test_a_corrupt_download_with_no_checksum_is_fetched_anew(cli, server):
    whole = usual_files()[DUMP]
    server.files[f"/bare/{DUMP}"] = whole[:-60] + bytes(20) + whole[-40:]
    ingest = ("ingest", "--dump", NAME, "--mirror", f"{server.url}/bare", "--workers", 1)
    assert "discarded" in cli(*ingest, code=1).stderr
    server.files[f"/bare/{DUMP}"] = whole
    assert json.loads(cli(*ingest, "--json").stdout)["articles"] == 7


def test_latest_is_the_newest_finished_run(cli, server):
    for stamp, status in (("20200101", "done"), ("20200120", "done"), ("20200201", "in-progress")):
        files = {DUMP.replace("20200120", stamp): multistream(FOX)[0]}
        host_at_wikimedia(server, files, stamp, status)
    cli("build", "--dump", "enwiki-latest", *known(yak=None))
    assert about()["source"] == NAME


def test_another_date_is_offered_but_never_taken(cli, server):
    host_at_wikimedia(server, {DUMP.replace("20200120", "20200201"): b"x"}, "20200201")
    server.files[f"/archive/metadata/{NAME}"] = b"{}"
    message = cli("build", "--dump", NAME, *known(yak=None), "--route", "scan", code=1).stderr
    assert "enwiki-20200201" in message and "enwiki-20200101" in message
    assert not any(
        request.path.endswith(".bz2") for request in server.requests if "0201" in request.path
    )


@pytest.mark.parametrize("reply", [Reply(503), Reply(200, b"<html>Maintenance</html>")])
def test_a_failing_host_is_not_taken_for_a_missing_dump(cli, server, reply):
    server.faults["/wikimedia/enwiki/20200120/dumpstatus.json"] = [reply] * 9
    message = cli("build", "--dump", NAME, *known(yak="Yak"), code=1).stderr
    assert "could not be looked up" in message and "--route api" in message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--dump", "enwiki-20201340"), "not a date"),
        (("--dump", "enwiki"), "no such file"),
        (("--dump", NAME, "--mirror", "example.org"), "not an address"),
        (("--dump", NAME, "--route", "ftp"), "not one of auto"),
        (("--dump", "enwiki-latest", "--route", "api"), "needs a name with a date"),
        (("--dump", "enwiki-29990101", "--route", "api"), "not over yet"),
        (("--dump", "enwikibooks-20200120", "--route", "api"), "--api URL"),
    ],
)
def test_bad_options_are_refused_before_any_request(cli, server, options, message):
    assert message in cli("build", *options, *known(yak="Yak"), code=1).stderr
    assert server.connections == 0


def test_a_real_status_file_gives_the_whole_multistream_dump(server, shared_data):
    status = gzip.decompress(
        (shared_data / "dumps/enwiki-20240801-dumpstatus.json.gz").read_bytes()
    )
    dump, index = (name.replace("20200120", "20240801") for name in (DUMP, INDEX))
    server.files["/wikimedia/enwiki/20240801/dumpstatus.json"] = status
    server.files[f"/wikimedia/enwiki/20240801/{dump}"] = b""
    with Web() as web:
        remote = find_remote(web, parse_dump_name("enwiki-20240801"), None)
    assert [(file.name, file.size) for file in remote.files] == [(dump, 23_851_879_117)]
    assert [file.name for file in remote.indexes] == [index]
