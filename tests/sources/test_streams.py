import bz2
from pathlib import Path

import pytest

from imagenet_wiki.dumps import stream_index
from tests.sources.hosting import (
    DUMP,
    INDEX,
    NAME,
    PAGES,
    about,
    card,
    host_at_wikimedia,
    known,
    multistream,
    rows,
    usual_files,
)
from tests.sources.server import Reply

DECIDED = {"fox": "vulpes_vulpes", "shaker": '"Salt & ""pepper"": a set"', "thing": "-"}
OFFSETS = multistream()[2]


def stream(number):
    return f"bytes={OFFSETS[number]}-{OFFSETS[number + 1] - 1}"


@pytest.fixture
def local():
    for name, data in usual_files().items():
        Path(name).write_bytes(data)
    return Path(DUMP)


def test_only_the_needed_streams_are_fetched_and_only_once(cli, server):
    path = host_at_wikimedia(server)
    needed = [f"bytes=0-{OFFSETS[0] - 1}", stream(1), stream(4), stream(3), stream(0)]
    for _ in range(2):
        cli("build", "--dump", NAME, *known(**DECIDED))
        assert server.ranges(path) == needed
    assert rows()["fox"]["titles"] == ["Red fox"]
    assert about()["route"] == "streams" and "Only the streams" in card()

    cli("build", "--dump", NAME, *known(**DECIDED, yak="Yak"))
    assert server.ranges(path)[len(needed) :] == [f"bytes={OFFSETS[5]}-{OFFSETS[-1] - 1}"]
    cli("build", "--dump", NAME, *known(yak="Yak"), "--offline", "--force")
    assert rows()["yak"]["texts"] == ["The yak has long hair."]


def test_the_dataset_is_that_of_a_full_scan(cli, local):
    cli("build", "--dump", local, *known(**DECIDED), "--out", "some")
    cli("build", "--dump", local, *known(**DECIDED), "--out", "all", "--route", "scan")
    assert (about("some")["route"], about("all")["route"]) == ("streams", "dump")
    assert rows("some") == rows("all")
    assert rows("some")["shaker"]["texts"] == ["A set of shakers."]


def test_a_local_files_other_streams_are_not_decompressed(cli, local):
    filler = {f"Filler {n}": "x" * 200_000 for n in range(2)}  # Opening a dump reads its start.
    dump, index, offsets = multistream({**filler, **PAGES})
    data = bytearray(dump)
    data[offsets[3] + 40] ^= 0xFF
    local.write_bytes(data)
    Path(INDEX).write_bytes(index)
    cli("build", "--dump", local, *known(**DECIDED))
    assert rows()["fox"]["texts"] == ["The red fox is a fox."]
    assert (
        "corrupt" in cli("build", "--dump", local, *known(cello="Cello"), "--force", code=1).stderr
    )


@pytest.mark.parametrize("title", [None, "Missing", "Dangling", "Loop"])
def test_an_undecided_class_brings_the_full_scan(cli, local, title):
    cli("build", "--dump", local, *known(fox="Red fox", anvil=title), "--best-guess")
    assert about()["route"] == "dump"
    assert rows()["anvil"]["titles"] == ["Anvil"]


def test_a_missing_title_is_seen_in_the_index_before_any_page_is_fetched(cli, server):
    path = host_at_wikimedia(server)
    cli("build", "--dump", NAME, *known(fox="Red fox", anvil="Missing"))
    assert server.ranges(path) == [f"bytes=0-{OFFSETS[0] - 1}", None]


def test_streams_on_request_match_no_class_among_the_others_articles(cli, local):
    options = known(first="Anvil", anvil=None)
    result = cli("build", "--dump", local, *options, "--route", "streams", "--best-guess")
    assert (rows()["anvil"]["status"], rows()["anvil"]["titles"]) == ("unmatched", [])
    assert "(1): anvil" in result.stderr and "--route scan" in result.stderr


def test_reviewed_titles_count_and_a_whole_index_is_kept(cli, local):
    options = known(fox="Red fox", tool=None)
    cli("build", "--dump", local, *options)
    cli("decide", "tool", "Anvil")
    assert "skipping the scan" in cli("build", "--dump", local, *options).stderr
    assert about()["route"] == "dump"
    cli("build", "--dump", local, *options, "--work", "elsewhere")
    assert (about()["route"], rows()["tool"]["status"]) == ("streams", "reviewed")


def test_an_unreadable_log_is_refused_before_the_download(cli, server):
    host_at_wikimedia(server)
    Path("curation").mkdir()
    Path("curation/enwiki.jsonl").write_text("not a log\n")
    assert "enwiki.jsonl" in cli("build", "--dump", NAME, *known(yak=None), code=1).stderr
    assert server.connections == 0


def test_classes_that_all_have_no_article(cli, local):
    cli("build", "--dump", local, *known(thing="-"))
    assert rows()["thing"]["status"] == "published"


def test_ranges_survive_drops_and_429_and_resume_after_a_failure(cli, server, pauses):
    path = host_at_wikimedia(server)
    server.faults[path] = [Reply(429, headers={"Retry-After": "9"}), 10, None, None, Reply(403)]
    assert "again to resume" in cli("build", "--dump", NAME, *known(**DECIDED), code=1).stderr
    assert pauses[0] == 9
    server.requests.clear()
    cli("build", "--dump", NAME, *known(**DECIDED))
    assert server.ranges(path) == [stream(4), stream(3), stream(0)]


def test_a_server_that_ignores_range_gives_the_whole_dump(cli, server):
    host_at_wikimedia(server)
    server.ignores_range = True
    options = ("build", "--dump", NAME, *known(**DECIDED))
    assert "ignores requests for a range" in cli(*options, "--route", "streams", code=1).stderr
    assert "Reading all of it instead" in cli(*options).stderr
    assert (about()["route"], rows()["fox"]["titles"]) == ("dump", ["Red fox"])


def test_a_corrupt_stream_never_reaches_the_dataset(cli, server):
    path = host_at_wikimedia(server)
    data = bytearray(server.files[path])
    data[OFFSETS[1] + 40] ^= 0xFF
    server.files[path] = bytes(data)
    message = cli("build", "--dump", NAME, *known(**DECIDED), code=1).stderr
    assert f"stream at byte {OFFSETS[1]:,}" in message and "sha1 checksum" in message
    assert not Path("imagenet-wiki").exists()


@pytest.mark.parametrize(
    "index",
    [
        multistream(dict(reversed(PAGES.items())))[1],
        bz2.compress(f"{OFFSETS[0]}:1:Yak\n{OFFSETS[1]}:2:Anvil\n".encode()),
        multistream()[1][:-20],
        bz2.compress(b"no index\n"),
        bz2.compress(b""),
    ],
    ids=["another dump's", "wrong stream", "cut", "no index", "empty"],
)
def test_a_bad_index_costs_only_time(cli, local, index):
    Path(INDEX).write_bytes(index)
    assert "Reading all of it instead" in cli("build", "--dump", local, *known(yak="Yak")).stderr
    assert rows()["yak"]["titles"] == ["Yak"]


def test_redirects_are_followed_between_parts(cli, server):
    files = {}
    for number, pages in enumerate(({"Fox": "#REDIRECT [[Red fox]]"}, {"Red fox": "A fox."}), 1):
        dump, index, _ = multistream(pages, number)
        start, end = f"{NAME}-pages-articles-multistream", f"-p{number}p{number}.bz2"
        files |= {f"{start}{number}.xml{end}": dump, f"{start}-index{number}.txt{end}": index}
    host_at_wikimedia(server, files)
    cli("build", "--dump", NAME, *known(fox="Fox"))
    assert (about()["route"], rows()["fox"]["texts"]) == ("streams", ["A fox."])


def test_a_long_index_is_read_in_batches_of_whole_lines(cli, local, monkeypatch):
    monkeypatch.setattr(stream_index, "_BATCH_BYTES", 20)
    cli("build", "--dump", local, *known(**DECIDED, yak="Yak"))
    assert (about()["route"], rows()["yak"]["titles"]) == ("streams", ["Yak"])


def test_a_real_multistream_file(cli, shared_data):
    dump = shared_data / "dumps/pages-articles-p2566p2583.multistream.xml.bz2"
    options = ("build", "--dump", dump, *known(province="Νότια Ολλανδία"))
    cli(*options, "--out", "some", "--route", "streams")
    cli(*options, "--out", "all", "--route", "scan")
    assert rows("some") == rows("all") and rows("some")["province"]["texts"][0]
