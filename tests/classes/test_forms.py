"""A class file is read rightly or refused: the forms that people have, and files that are none."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from imagenet_wiki import Error, load_classes
from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.dataset.prompts import class_prompts
from imagenet_wiki.dataset.prompts.style import Style
from tests.made_dumps import write_dump

CARD = """---
dataset_info:
  features:
  - name: image
    dtype: image
  - name: label
    dtype:
      class_label:
        names:
          '0': otter
          '1': seal
---
# My pictures
"""
CLASS_LABEL = '{"label": {"names": ["otter", "seal"], "_type": "ClassLabel"}}'


def read(name, text, column=None):
    Path(name).write_bytes(text.encode())
    return read_class_file(Path(name), column)


def names_of(listed):
    return [entry.names[0].lower() for entry in listed]


def test_every_shared_case(shared_data):
    for line in (shared_data / "class-lists" / "cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        Path(case["file"]).write_bytes(case["text"].encode())
        try:
            classes = load_classes(case["file"], offline=True)
        except Error as error:
            assert case["may_refuse"] or case["names"] is None, error
            continue
        assert names_of(classes) == [name.lower() for name in case["names"]], case["file"]
        positions = [c.position for c in classes]
        assert positions == case.get("positions", positions), case["file"]


def test_every_shared_name_is_whole(shared_data):
    for line in (shared_data / "class-lists" / "names.jsonl").read_text().splitlines():
        case = json.loads(line)
        Path(case["file"]).write_bytes(case["text"].encode())
        try:
            classes = load_classes(case["file"], offline=True)
        except Error as error:
            assert case["may_refuse"], error
            continue
        for c, wanted in zip(classes, case["first_prompt_says"], strict=True):
            prompts = [prompt.lower() for prompt in class_prompts(c, [], Style())]
            assert all(words in prompts[0] for words in wanted), prompts
            assert not any(words in " ".join(prompts) for words in case["no_prompt_says"]), prompts


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["1_hammer", "2_saw"], ["hammer", "saw"]),
        (["3-toed sloth", "otter"], ["3-toed sloth", "otter"]),
        (["1_euro", "2_euro"], ["1 euro", "2 euro"]),
        (["1 star", "2 stars", "3 stars"], ["1 star", "2 stars", "3 stars"]),
        (["2 of hearts", "3 of hearts", "ace"], ["2 of hearts", "3 of hearts", "ace"]),
        (["grade 0", "grade 1", "grade 2"], ["grade 0", "grade 1", "grade 2"]),
        (["guineaFowl", "iPod"], ["guinea fowl", "iPod"]),
        (["sea_lion", "sea lion"], ["sea_lion", "sea lion"]),
        (["Pepper,_bell___spot", "Leek___spot"], ["Pepper, bell spot", "Leek spot"]),
    ],
)
def test_a_name_is_its_label_less_its_numbering(labels, names):
    assert [entry.name for entry in read("labels.txt", "\n".join(labels))] == names


@pytest.mark.parametrize("odd", ["a = b", "otter,seal", "n02444819"])
def test_one_odd_line_does_not_refuse_a_long_list(odd):
    lines = [odd, *(f"otter {letter}" for letter in "abcdefghijkl")]
    assert len(read("labels.txt", "\n".join(lines))) == len(lines)


def test_an_empty_name_in_a_long_list_keeps_the_others_positions(capsys):
    listed = read(
        "labels.json", json.dumps(["", *(f"otter {letter}" for letter in "abcdefghijkl")])
    )
    assert (listed[0].name, listed[0].number) == ("otter a", 1)
    assert "entry 1: '' is empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labels.py", "import os\n__all__ = ['x']\nCLASSES = ('otter',\n  'seal',)  # two\n"),
        ("labels.txt", "{0: 'otter',\n 1: 'seal'}"),
        ("README.md", CARD),
        ("dataset_info.json", f'{{"citation": "", "features": {CLASS_LABEL}}}'),
        ("dataset_infos.json", f'{{"default": {{"features": {CLASS_LABEL}}}}}'),
        ("config.json", '{"hidden_size": 8, "label2id": {"seal": "1", "otter": "0"}}'),
        ("en_classnames.json", '{"mammals": ["otter", "seal"]}'),
        ("boxable.csv", "LabelName,DisplayName\n/m/0cn6p,Otter\n/m/02l8p9,Seal\n"),
        ("unknown_header.csv", "nr,tier\n0,otter\n1,seal\n"),
        ("pandas.csv", ",animal\n0,otter\n1,seal\n"),
        ("series.csv", ",0\n0,otter\n1,seal\n"),
        ("no_index.csv", "0\notter\nseal\n"),
        ("pandas.json", '{"name": {"0": "otter", "1": "seal"}}'),
        ("split.json", '{"columns": ["a"], "index": [0, 1], "data": [["otter"], ["seal"]]}'),
        ("records.json", '[{"0": "otter"}, {"0": "seal"}]'),
    ],
)
def test_a_form_that_is_sure_is_read(name, text):
    assert names_of(read(name, text)) == ["otter", "seal"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("info.json", '{"citation": "x", "description": "y"}', "citation, description.*--column"),
        ("sets.json", '{"pets": ["pug", "cat"], "cars": ["van", "bus"]}', "pets, cars.*--column"),
        ("data.yaml", "names:\n  0: otter\n  0: seal\n", "the key '0' twice"),
        ("labels.py", "NAMES = ['otter']\nNAMES.append('seal')\n", "changes NAMES"),
        ("labels.py", "NAMES = {'otter', 'seal'}\n", "no order"),
        ("__init__.py", "__all__ = ['load', 'save']\n", "no classes|no list|mapping"),
        ("requirements.txt", "torch>=2.1\nnumpy\n", "looks like code"),
        ("settings.txt", "epochs: many\nrate: low\n", "looks like a setting"),
        ("val.txt", "otter/1.jpg\nseal/2.jpg\n", "looks like a file's name"),
        ("labels.json", '["", "cat"]', "entry 1: '' is empty"),
        ("counts.txt", "otter 412\nseal 97\n", "a count, a label"),
        ("train.csv", "file,label\n1.jpg,otter\n2.jpg,otter\n", "each picture.*--column label"),
    ],
)
def test_anything_else_is_refused_with_what_was_seen(name, text, message):
    with pytest.raises(Error, match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("sets.json", '{"cars": ["van", "bus"], "sea": ["otter", "seal"]}', "sea"),
        ("table.csv", "Tier,Farbe,Zahl\notter,brown,4\nseal,grey,9\n", "tier"),
        ("table.tsv", "brown\totter\ngrey\tseal\n", "2"),
        ("train.csv", "file,label\n1.jpg,seal\n2.jpg,otter\n3.jpg,seal\n", "label"),
        ("hashes.csv", "id,breed\n0a1f33c09b7e,seal\n0b52d7e11c9a,otter\n0c9e0a7741bd,seal\n", "2"),
        ("shop.csv", "Tier (str),Nr (int),Farbe\notter,0,brown\nseal,1,grey\n", "1"),
        ("counts.json", '{"otter": 412, "seal": 97}', "key"),
        ("words.json", '{"loutre": "otter", "phoque": "seal"}', "value"),
    ],
)
def test_column_is_the_way_out(name, text, column):
    with pytest.raises(Error, match="--column"):
        read(name, text)
    assert names_of(read(name, text, column)) == ["otter", "seal"]
    with pytest.raises(Error, match="--column nothing"):
        read(name, text, "nothing")


def test_a_year_ends_a_name_and_a_wnid_may_stand_anywhere_in_a_folder():
    cars = read("cars.txt", "Audi 100 Sedan 1994\nAcura RL Sedan 2012\n")
    assert names_of(cars) == ["audi 100 sedan 1994", "acura rl sedan 2012"]
    Path("images/otter_n02444819").mkdir(parents=True)
    [otter] = read_class_file(Path("images"))
    assert (otter.wnid, otter.synset) == ("otter_n02444819", "n02444819")


def test_a_blank_line_is_named_and_namesakes_stay_apart(capsys):
    listed = read("classes.txt", "crane (2)\ncrane\n\ncrane\n")
    assert [entry.wnid for entry in listed] == ["crane (2)", "crane", "crane (3)"]
    assert "take no position: line 3" in capsys.readouterr().err


def test_a_lists_numbers_are_its_positions_in_the_export(cli):
    write_dump("dump.xml", {"Mallard": "The '''mallard''' is a wild duck."})
    Path("ducks.csv").write_text("index,Ente\n0,mallard\n1,teal\n7,eider\n3,smew\n")
    build = ("build", "--dump", "dump.xml", "--classes", "ducks.csv", "--offline")
    assert "gaps and all" in cli(*build, "--column", "Ente").stderr
    cli("export")
    rows = pq.read_table("imagenet-wiki/data").to_pylist()
    positions = {row["wnid"]: row["position"] for row in rows}
    assert positions == {"mallard": 0, "teal": 1, "smew": 3, "eider": 7}
