import csv
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import nltk
import pytest

from imagenet_wiki.classes import find_class, usual_splits, wordnet
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support.messages import Error
from tests.helpers import require

DEBIAN = wordnet.DEBIAN_FOLDER


@pytest.fixture
def debian_wordnet():
    require(DEBIAN.is_dir(), "needs Debian's wordnet-base")
    return DEBIAN


@pytest.fixture
def no_wordnet(monkeypatch, tmp_path):
    monkeypatch.setattr(wordnet, "DEBIAN_FOLDER", tmp_path / "nothing")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])


def test_the_table_has_every_class_once():
    sizes = {"train": 750, "validation": 250, "test": 500, "extra": 20_342}
    assert Counter(usual_splits().values()) == sizes


def test_splits_and_groups_are_the_papers(shared_data, debian_wordnet):
    names = {"val": "validation", "mp500": "test", "animals": "animal", "plants": "plant"}
    with (shared_data / "classes" / "splits.tsv").open() as file:
        expected = {
            row["wnid"]: tuple(names.get(row[key], row[key]) for key in ("split", "group"))
            for row in csv.DictReader(file, delimiter="\t")
        }
    assert {c.wnid: (c.split, c.group) for c in load_classes(offline=True)} == expected


def test_the_1k_set(debian_wordnet):
    classes = load_classes("1k", offline=True)
    assert [c.label for c in classes] == list(range(1000))
    tench = classes[0]
    assert (tench.wnid, tench.names) == ("n01440764", ("tench", "Tinca tinca"))
    assert (tench.ancestors[0].names[0], tench.ancestors[-1].names) == ("cyprinid", ("entity",))
    assert find_class(classes, " Tinca_tinca") == find_class(classes, "N01440764") == tench
    with pytest.raises(Error, match="2 classes are named 'crane'"):
        find_class(classes, "crane")
    with pytest.raises(Error, match="The nearest: goldfish"):
        find_class(classes, "goldfsh")


def test_an_unseen_wnid_never_falls_into_train(debian_wordnet):
    Path("classes.txt").write_text("n01440764 tench, Tinca tinca\nn00288000\nn00015388\n")
    found = [(c.split, c.label) for c in load_classes("classes.txt", offline=True)]
    assert found == [(usual_splits()["n01440764"], 0), ("test", None), ("extra", None)]


@pytest.mark.parametrize("wnid", ["n01440765", "n99999999", "n00000000"])
def test_an_offset_that_is_no_synset_is_refused(wnid, debian_wordnet):
    Path("classes.txt").write_text(f"n01440764\n{wnid}\n")
    with pytest.raises(Error, match=f"line 2: {wnid} is not a noun of WordNet 3.0"):
        load_classes("classes.txt", offline=True)


def test_an_unknown_set_lists_the_sets():
    with pytest.raises(Error, match="1k, mp500, 21k"):
        load_classes("22k")


def test_no_wordnet_while_offline_gives_the_command(no_wordnet):
    with pytest.raises(Error, match=r"--offline.*python -m nltk.downloader wordnet"):
        load_classes(offline=True)


def test_a_failed_download_gives_the_command(no_wordnet, monkeypatch):
    def refuse(package, print_error_to, **options):
        print_error_to.write("[nltk_data] Opt in via\n[nltk_data]    NLTK_ALLOW_PROXIED_URLOPEN=1.")

    monkeypatch.setattr(nltk, "download", refuse)
    with pytest.raises(Error, match=r"failed.*via NLTK_ALLOW.*apt-get install") as raised:
        load_classes()
    assert "python -m nltk.downloader" not in str(raised.value)


def test_a_gloss_keeps_no_scrap_of_its_examples(debian_wordnet):
    Path("list.txt").write_text("n02402425\nn06277280\nn10077879\n")
    assert [c.gloss.split()[-1] for c in load_classes("list.txt")] == ["age", "objects", "cause)"]


def test_nltks_zip_is_read_once_downloaded(debian_wordnet, no_wordnet, monkeypatch):
    def download(package, **options):
        Path("nltk_data/corpora").mkdir(parents=True)
        with zipfile.ZipFile(f"nltk_data/corpora/{package}.zip", "w") as archive:
            archive.mkdir("wordnet")
            for file in debian_wordnet.iterdir():
                archive.write(file, f"wordnet/{file.name}")

    monkeypatch.setattr(nltk, "download", download)
    assert load_classes("mp500")[0].names == ("dressage",)


def test_another_version_is_refused(debian_wordnet):
    copy = Path(shutil.copytree(debian_wordnet, "other/dict"))
    for file in copy.glob("data.*"):
        file.write_bytes(file.read_bytes().replace(b"WordNet 3.0 Copy", b"WordNet 3.1 Copy"))
    with pytest.raises(Error, match=r"holds WordNet 3\.1.*nltk\.downloader"):
        load_classes(wordnet=Path("other"))


def test_a_folder_without_wordnet_is_refused():
    with pytest.raises(Error, match="holds no WordNet"):
        load_classes(wordnet=Path())
