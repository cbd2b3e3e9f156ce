"""Class lists as datasets distribute them, and bare names."""

import gzip
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from imagenet_wiki import Error, load_classes
from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.wordnet import DEBIAN_FOLDER, open_wordnet
from imagenet_wiki.meaning.senses import guess_meanings
from tests.helpers import require
from tests.made_dumps import write_dump

BIRDS = "cardinal\nmallard\nblue jay\nbobolink\nhouse sparrow\ngadwall\nzzyzx warbler\nxyzzy\n"


@pytest.fixture(autouse=True)
def wordnet():
    require(DEBIAN_FOLDER.is_dir(), "needs Debian's wordnet-base")


def written(content, name="classes.txt"):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return Path(name)


def load(content, **options):
    return load_classes(written(content), offline=True, **options)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("red_fox\nsea+lion\n", ["red_fox", "sea+lion"]),
        ("RedFox\r\nSeaLion", ["RedFox", "SeaLion"]),
        ("2 002.sea_lion\n1 001.red_fox\n", ["001.red_fox", "002.sea_lion"]),
        ("002.sea_lion\n001.red_fox\n", ["001.red_fox", "002.sea_lion"]),
        ("    1\tred+fox\n    2\tsea+lion\n", ["red+fox", "sea+lion"]),
        ('0,"red fox"\n1,"sea lion"\n', ["red fox", "sea lion"]),
        ("sea_lion 1\nred_fox 0\n", ["red_fox", "sea_lion"]),
        ("/f/fox/red 0\n/l/lion/sea 1", ["fox-red", "lion-sea"]),
        ("/m/0306r,red fox\n/m/02l8p,sea lion\n", ["/m/0306r", "/m/02l8p"]),
        ("Name\nred fox\nsea lion\n", ["red fox", "sea lion"]),
        ("label;class name\n1;sea lion\n0;red fox\n", ["red fox", "sea lion"]),
        (["red fox", "sea lion"], ["red fox", "sea lion"]),
        ({"2": "sea lion", "1": "red fox"}, ["1", "2"]),
        ({"id2label": {"1": "sea_lion", "0": "red_fox"}}, ["red_fox", "sea_lion"]),
        ({"sea lion": 1, "red fox": 0}, ["red fox", "sea lion"]),
        (
            {"categories": [{"id": 2, "name": "sea lion"}, {"id": 1, "name": "red fox"}]},
            ["red fox", "sea lion"],
        ),
    ],
)
def test_a_list_in_any_form_gives_the_same_classes_in_label_order(content, ids, capsys):
    listed = read_class_file(written(content))
    assert [(c.wnid, c.names) for c in listed] == [(ids[0], ("red fox",)), (ids[1], ("sea lion",))]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "count", "position", "wnid", "first_name"),
    [
        ("LOC_synset_mapping.txt", 1000, 0, "n01440764", "tench"),
        ("aircraft_variants.txt", 100, 0, "707-320", "707-320"),
        ("awa2_classes.txt", 50, 1, "grizzly+bear", "grizzly bear"),
        ("categories_places365.txt", 365, 15, "arena-hockey", "hockey arena"),
        ("coco_to_synset.json", 80, 79, "toothbrush", "toothbrush"),
        ("cub200_classes.txt", 200, 8, "009.Brewer_Blackbird", "Brewer Blackbird"),
        ("flowers102_cat_to_name.json", 102, 20, "21", "fire lily"),
        ("food-101_classes.txt", 101, 0, "apple_pie", "apple pie"),
        ("imagenet_class_index.json", 1000, 2, "n01484850", "great white shark"),
        ("inat2018_categories.json.gz", 8142, 0, "0", "Hermodice carunculata"),
        ("openai_imagenet_names.json", 1000, 744, "missile (2)", "missile"),
    ],
)
def test_real_lists(shared_data, name, count, position, wnid, first_name):
    classes = load_classes(shared_data / "class-lists" / name, offline=True)
    assert len({c.wnid for c in classes}) == count
    assert (classes[position].wnid, classes[position].names[0]) == (wnid, first_name)


def test_a_folder_of_folders_and_yaml_and_gzip():
    for name in ("b/n02085620-Chihuahua", "b/apple_pie", "b/.git"):
        Path(name).mkdir(parents=True)
    pie, dog = load_classes("b", offline=True)
    assert (pie.wnid, dog.wnid, dog.label) == ("apple_pie", "n02085620-Chihuahua", 151)
    Path("numbered/7").mkdir(parents=True)
    with pytest.raises(Error, match="do not name"):
        load_classes("numbered")
    assert len(read_class_file(written("names:\n  0: no\n  1: cat\n", "data.yaml"))) == 2
    Path("a.txt.gz").write_bytes(gzip.compress(b"cat\ndog\n"))
    assert len(read_class_file(Path("a.txt.gz"))) == 2


def test_categories_bring_their_synonyms_definitions_synsets_and_taxa():
    bat = {"id": 1, "name": "bat_(animal)", "synonyms": ["flittermouse"], "synset": "bat.n.01"}
    [c] = load([bat | {"def": "it flies"}])
    assert (c.names[:2], c.gloss, c.group) == (("bat", "flittermouse"), "it flies", "animal")
    [c] = load([{"id": 0, "name": "Aa bb", "genus": "Aa", "class": "Aves", "kingdom": "Animalia"}])
    assert (c.names, c.taxa[0], c.group) == (("Aa bb",), "Aa", "animal")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 cat 1\n2 dog 0\n", "both ends"),
        ("1 cat\n2 dog\nfox\n4 owl\n", "line 3: 'fox' has no number"),
        ("1 cat\n1 dog\n", "another class has the number 1"),
        ("cat, dog, fox\n", "one class or several"),
        ("cat\tanimal\nrose\tplant\n", "several columns"),
        ("My classes\nname\ncat\n", "a header or a class"),
        ("1\n2\n", "no name"),
        ('{"0": "cat", "0": "dog"}', "twice"),
        ('{"0": "cat",', "not valid JSON"),
        ("[" * 5000 + "\n", "limit|JSON|no name"),
        ("id,names\nn2084071,dog\n", "meant as n02084071"),
        ("wnid,name\nn02084071,tench\n", "n02084071 is dog in WordNet"),
        ("id,names\nx," + "|".join(f"a{n}" for n in range(10_000)), "limit of 100 names"),
        ("word " * 3000, "limit of 255 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_ambiguous_or_too_large_gets_a_message(content, message):
    with pytest.raises(Error, match=message):
        load(content)


def test_a_wnid_beside_a_name_keeps_wordnet():
    for content in ("wnid,name\nn01514668,rooster\n", "id,wnid,name\n7,n01514668,rooster\n"):
        [c] = load(content)
        assert (c.names, c.gloss, c.group) == (("rooster", "cock"), "adult male bird", "animal")
        assert (c.label, c.synset) == (7, "n01514668")


def test_plain_columns_are_used_and_the_others_named(capsys):
    [c] = load("id,name,description,set,colour\na,hat,worn high,test,red\n")
    assert (c.gloss, c.split) == ("worn high", "test")
    assert "not used: colour" in capsys.readouterr().err


def test_the_list_steers_the_guess_at_a_name():
    taxonomy = open_wordnet(offline=True)

    def guess(content, name):
        return taxonomy.definition(guess_meanings(load(content), taxonomy)[name].likeliest)

    assert "finch" in guess(BIRDS, "cardinal") and "songbird" in guess(BIRDS, "zzyzx warbler")
    assert "bishops" in guess("cardinal\npope\nmonk\nnun\nvicar\n", "cardinal")


def test_kind_says_it_outright():
    assert load("cardinal\n", kind="bird")[0].ancestors[0].names == ("bird",)
    assert load("xyzzy\n", kind="flower")[0].group == "plant"
    with pytest.raises(Error, match="--kind brid"):
        load("cardinal\n", kind="brid")


def test_a_build_shows_its_reading_and_exports_positions(cli):
    write_dump("dump.xml", {"Mallard": "The '''mallard''' is a wild duck."})
    written("2 cardinal\n1 mallard\n")
    build = ("build", "--dump", "dump.xml", "--classes", "classes.txt", "--offline")
    assert "0  mallard  mallard: a kind of bird" in cli(*build, "--kind", "bird").stderr
    rows = pq.read_table("imagenet-wiki/data").to_pylist()
    assert [(row["wnid"], row["position"]) for row in rows] == [("mallard", 0), ("cardinal", 1)]
    assert rows[0]["ancestors"][0] == "duck"

    written("cub-001, Mallard\n", "list.csv")
    assert "none of the classes" in cli(*build, "--correspondences", "list.csv", code=1).stderr
    written("Mallard, Mallard\ncub-001, Mallard\n", "list.csv")
    assert (
        "no class of this build (1): cub-001" in cli(*build, "--correspondences", "list.csv").stderr
    )
