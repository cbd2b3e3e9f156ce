"""The authors' release: its correspondences by default, and the paper's text as a source."""

import hashlib
import pickle
import shutil
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.classes import published as release
from imagenet_wiki.classes.correspondences import read_correspondences
from imagenet_wiki.classes.published import LISTS_FOLDER, TEXTS_FOLDER
from imagenet_wiki.support import file_digest
from imagenet_wiki.text.paper import escape_paper_text, unescape_paper_text
from tests.helpers import files_in
from tests.made_dumps import write_classes, write_dump
from tests.sources.hosting import about, card, rows

TENCH, GOLDFISH, SHARK, HAMMERHEAD, PENGUIN = (
    "n01440764", "n01443537", "n01484850", "n01494475", "n02056228",
)  # fmt: skip
LISTED = {
    "trainval": f"{TENCH}, Tench\n{GOLDFISH}, Carp, Tench\n{SHARK}, -\n{HAMMERHEAD}, Tench\n",
    "mp500": f"{PENGUIN}, Adélie penguin\n",
}
LEAD = "Tench\n\nThe ''tench'' is {{not}} [[wikitext]] <ref>&amp; &#65;</ref>\r\n\x0b* at all.  "
TEXT = f"{LEAD}\n\nSection::::Description.\nIt is olive green.\n\n"
ARTICLES = {
    "trainval": {
        TENCH: [TEXT],
        GOLDFISH: [TEXT, "Carp\n\nA fish."],
        HAMMERHEAD: ["Tench\n\nOther."],
    },
    "mp500": {PENGUIN: ["#REDIRECT [[A text with no title]]"]},
}
OPTIONS = ("--classes", "classes.csv", "--workers", 1)
BUILD = ("build", "--dump", "dump.xml", *OPTIONS)


def records(half):
    return [{"wnid": w, "phrases": ["a"], "articles": texts} for w, texts in ARTICLES[half].items()]


def use_classes(*wnids):
    write_classes(
        "classes.csv", [(wnid, "" if wnid[1].isdigit() else wnid, "", "") for wnid in wnids]
    )


@pytest.fixture
def copy(server, monkeypatch):
    """A made-up release, in a folder and on the server, pinned in the place of the real one."""
    folder, halves = Path("copy"), []
    for kind in (LISTS_FOLDER, TEXTS_FOLDER):
        (folder / kind).mkdir(parents=True)
    for half in release.HALVES:
        (path := folder / LISTS_FOLDER / f"{LISTS_FOLDER}_{half.name}.csv").write_bytes(
            LISTED[half.name].encode()
        )
        (folder / TEXTS_FOLDER / f"{TEXTS_FOLDER}_{half.name}.pkl").write_bytes(
            pickle.dumps(records(half.name))
        )
        pins = {
            "size": path.stat().st_size,
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "blob": file_digest(folder / TEXTS_FOLDER / f"{TEXTS_FOLDER}_{half.name}.pkl", "git"),
            "content": release.content_digest(read_correspondences(path), half.wnids),
        }
        halves.append(replace(half, **pins))
    monkeypatch.setattr(release, "HALVES", halves)
    server.files.update({f"/release/{name}": data for name, data in files_in(folder).items()})
    use_classes(TENCH, GOLDFISH, SHARK, HAMMERHEAD, PENGUIN)
    write_dump("dump.xml", {"Tench": "A fish."})
    return folder


def test_the_list_is_downloaded_once_by_default(cli, server, copy):
    for options in ((), (), ("--offline",)):
        assert "Warning" not in cli(*BUILD, *options).stderr
        assert (rows()[TENCH]["status"], rows()[TENCH]["titles"]) == ("published", ["Tench"])
        assert len(server.requests) == 2
    assert "Josephine Sullivan, who verified" in card()


def test_a_cached_list_that_was_altered_is_downloaded_again(cli, copy):
    cli(*BUILD)
    next(Path("download-cache").rglob("*trainval.csv")).write_text(f"{TENCH}, -\n")
    cli(*BUILD)
    assert rows()[TENCH]["titles"] == ["Tench"]


@pytest.mark.parametrize("served", [None, LISTED["trainval"].upper().encode()])
def test_a_failed_download_stops_the_build_at_its_start(cli, server, copy, served):
    server.files[f"/release/{LISTS_FOLDER}/{LISTS_FOLDER}_trainval.csv"] = served
    message = cli(*BUILD, code=1).stderr
    assert "--correspondences PATH" in message and "--correspondences none" in message
    assert not Path(".imagenet-wiki").exists()


def test_offline_with_no_copy_stops_and_names_the_way_out(cli, copy):
    assert "--correspondences none" in cli(*BUILD, "--offline", code=1).stderr
    assert not Path("imagenet-wiki").exists()


def test_nothing_is_downloaded_where_it_is_of_no_use(cli, server, copy):
    cli("build", "--dump", "sample", *OPTIONS)
    cli("build", "--dump", "mistyped.xml", *OPTIONS, code=1)
    use_classes("kettle", "n00015388")
    cli(*BUILD, "--force")
    assert server.connections == 0


def test_the_releases_address_can_be_set(cli, server, copy):
    server.files = {name.replace("/release", "/mine"): data for name, data in server.files.items()}
    cli(*BUILD, "--release", f"{server.url}/mine/")
    assert rows()[SHARK]["status"] == "published"


def test_the_card_credits_the_authors_by_the_lists_content(cli, copy):
    resaved = "\r\n".join(reversed(LISTED["trainval"].replace(", ", ";").splitlines()))
    Path("mine.csv").write_bytes(resaved.encode("utf-8-sig"))
    for path in ("mine.csv", copy):
        cli(*BUILD, "--correspondences", path)
        assert about()["published_correspondences"] and "who verified it" in card()
    Path("mine.csv").write_text(f"{TENCH}, Tench\n")
    cli(*BUILD, "--correspondences", "mine.csv")
    assert not about()["published_correspondences"] and "who verified it" not in card()
    assert "a list that the maker of this dataset supplied" in card()


def test_the_pins_are_those_of_the_real_lists(shared_data):
    for half in release.HALVES:
        path = shared_data / "published" / f"{LISTS_FOLDER}_{half.name}.csv"
        data, listed = path.read_bytes(), read_correspondences(path)
        assert (len(data), hashlib.sha256(data).hexdigest()) == (half.size, half.sha256)
        assert (set(listed), release.content_digest(listed, listed)) == (half.wnids, half.content)


@pytest.mark.parametrize("source", ["published", "copy"])
def test_the_papers_text_comes_through_exactly_and_by_class(cli, server, copy, source):
    cli("build", "--dump", source, *OPTIONS)
    found = rows()
    expected = {SHARK: [], **ARTICLES["trainval"], **ARTICLES["mp500"]}
    assert {wnid: row["texts"] for wnid, row in found.items()} == expected
    assert {row["status"] for row in found.values()} == {"published"}
    assert found[GOLDFISH]["titles"] == ["Tench", "Carp"]
    assert found[PENGUIN]["titles"] == ["Adélie penguin"]
    assert found[HAMMERHEAD]["urls"] == found[TENCH]["urls"]
    assert found[TENCH]["abstracts"] == [LEAD.rstrip()]
    assert "It is olive green." in found[TENCH]["visual_texts"][0]
    table = pq.read_table(sorted(Path("imagenet-wiki/articles").iterdir())).to_pylist()
    [sections] = [article["sections"] for article in table if article["title"] == "Tench"]
    assert [section["heading"] for section in sections] == ["", "Description"]
    assert about()["route"] == "published" and "CC BY-SA 3.0" in card()
    assert "Bujwid and Sullivan's own" in card() and "who verified it" in card()

    server.requests.clear()
    cli("build", "--dump", source, *OPTIONS, "--out", "again")
    cli("export", "--workers", 1)
    assert rows() == rows("again") == found and server.requests == []


@given(st.text())
def test_any_text_survives_packing(text):
    assert unescape_paper_text(escape_paper_text(text)) == text


@pytest.mark.parametrize("kind", [dict, OrderedDict])
def test_records_may_be_keyed_by_class_id(cli, copy, kind):
    keyed = kind(enumerate({**record, "phrases": "a, b"} for record in records("trainval")))
    (copy / TEXTS_FOLDER / f"{TEXTS_FOLDER}_trainval.pkl").write_bytes(
        pickle.dumps(keyed, protocol=2)
    )
    cli("build", "--dump", copy, *OPTIONS)
    assert rows()[TENCH]["texts"] == [TEXT]


def test_a_class_outside_the_release_is_not_matched_among_its_articles(cli, server, copy):
    write_classes("classes.csv", [(TENCH, "tench", "", ""), ("carp", "carp", "", "train")])
    shutil.rmtree(copy / LISTS_FOLDER)
    assert "needs a whole dump" in cli("build", "--dump", copy, *OPTIONS, "--best-guess").stderr
    assert (rows()["carp"]["status"], rows()[TENCH]["titles"]) == ("unmatched", ["Tench"])
    assert server.connections == 0


class Touching:
    def __reduce__(self):
        return open, ("touched", "w")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pickle.dumps([Touching()]), "only plain data"),
        (pickle.dumps(records("trainval"))[:-30], "cannot be read"),
        (pickle.dumps([{"wnid": TENCH, "articles": [1]}]), "does not hold"),
        (pickle.dumps([{"wnid": TENCH, "text": "Under another key."}]), "does not hold"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
    ],
    ids=["code", "cut", "numbers", "another key", "pointer"],
)
def test_a_bad_pickle_is_refused_and_not_cached(cli, server, copy, data, message):
    name = f"{TEXTS_FOLDER}/{TEXTS_FOLDER}_trainval.pkl"
    sound, server.files[f"/release/{name}"] = (copy / name).read_bytes(), data
    (copy / name).write_bytes(data)
    for source, cause in [(copy, message), ("published", "git checksum")]:
        assert cause in cli("build", "--dump", source, *OPTIONS, code=1).stderr
    assert not Path("touched").exists()
    server.files[f"/release/{name}"] = sound
    cli("build", "--dump", "published", *OPTIONS)
