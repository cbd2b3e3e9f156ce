"""`build --images`, with a model that sees in a picture only its colour."""

import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

from imagenet_wiki.classifier import towers
from tests.made_dumps import write_dump
from tests.matching.test_meanings import PAGES

# A sentence is of the first colour whose word it has. The last colour is for all others.
WORDS = ("kitchen appliance", "hedgehog", "")
RED, GREEN = (255, 0, 0), (0, 255, 0)
BUILD = ("build", "--dump", "dump.xml", "--offline", "--workers", "1")


class ColourModel:
    name = version = "colours"
    batch = 8
    compute = SimpleNamespace(bfloat16=False)

    def load(self):
        pass

    def prepare(self, path):
        return {"colour": np.array(Image.open(path).getpixel((0, 0)), np.float32)}

    def features(self, pictures):
        return np.stack([picture["colour"] for picture in pictures])

    def vectors(self, texts):
        return np.eye(3)[[[word in text for word in WORDS].index(True) for text in texts]]

    def scale(self):
        return 15.0


@pytest.fixture(autouse=True)
def world(monkeypatch):
    monkeypatch.setattr(towers, "open_towers", lambda *_: ColourModel())
    write_dump("dump.xml", PAGES)


def titles():
    return {row["name"]: row["titles"] for row in pq.read_table("imagenet-wiki/data").to_pylist()}


def write_features(colour_by_label):
    features = np.array(list(colour_by_label.values()), np.float32)
    np.savez("features.npz", features=features, wnids=list(colour_by_label), backbone="colours")


def test_they_settle_a_name_and_send_a_misfit_to_review_and_rebuild_needs_none(cli):
    for name, colour in {"microwave": RED, "hedgehog": GREEN, "Eiffel Tower": GREEN}.items():
        Path("pictures", name).mkdir(parents=True)
        Image.new("RGB", (4, 4), colour).save(f"pictures/{name}/1.png")
    advice = cli(*BUILD, "--classes", "pictures").stderr.splitlines()[-1]
    assert titles()["microwave"] == [] and titles()["Eiffel Tower"] == ["Eiffel Tower"]

    cli(*shlex.split(advice, comments=True)[1:])
    assert titles() == {
        "microwave": ["Microwave oven"],
        "hedgehog": ["Hedgehog"],
        "Eiffel Tower": [],
    }
    assert "photographs favour Microwave oven" in " ".join(cli("show", "microwave").stdout.split())
    shutil.rmtree("pictures")
    cli("rebuild", "imagenet-wiki", "--dump", "dump.xml", "--out", "again", "--offline")


def test_they_outweigh_neither_a_latin_name_nor_a_stated_kind(cli):
    Path("names.txt").write_text("Aramus guarauna\nhedgehog (aircraft)\n")
    write_features({"Aramus guarauna": GREEN, "hedgehog (aircraft)": GREEN})
    cli(*BUILD, "--classes", "names.txt", "--images", "features.npz")
    assert list(titles().values()) == [["Limpkin"], []]


def test_a_wnid_finds_its_name_and_what_fits_no_class_is_refused(cli):
    Path("names.txt").write_text("microwave\n")
    build = (*BUILD, "--classes", "names.txt", "--images")
    write_features({"toaster": RED})
    assert "no picture of any class" in cli(*build, "features.npz", code=1).stderr
    assert "neither a folder nor" in cli(*build, "names.txt", code=1).stderr
    write_features({"n03761084": RED})
    cli(*build, "features.npz")
    assert titles() == {"microwave": ["Microwave oven"]}
