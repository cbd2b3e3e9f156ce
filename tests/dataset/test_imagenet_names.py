"""ImageNet's classes as a researcher meets them: by one name, with a text, in a flat table."""

import re
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import datasets
import numpy as np
import pytest
import torch
from PIL import Image

import imagenet_wiki
from imagenet_wiki.classes.curated import curated_classes
from imagenet_wiki.classes.sets import wnids_in_set
from imagenet_wiki.dataset.card import with_hub_address
from imagenet_wiki.dataset.card_file import read_card
from imagenet_wiki.dataset.prompts import list_prompts
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.text.languages.english.grammar import singular_key
from tests.benchmarks.world import write_pictures
from tests.helpers import REPOSITORY
from tests.made_dumps import write_dump

HEN, GRAND_PIANO, TENCH = "n01514859", "n03452741", "n01440764"
PAGES = {
    "Tench": "The '''tench''' is a freshwater fish of Europe.",
    "Bird": "'''Birds''' are feathered animals.",
    "Chicken": "The '''chicken''' is a domestic bird.",
    "Piano": "The '''piano''' is an instrument.\n\n== Grand ==\nIts strings lie flat.",
}


def load(config, folder="imagenet-wiki"):
    return datasets.load_dataset(str(Path(folder).absolute()), config, cache_dir="hf")["train"]


@pytest.fixture
def three_classes():
    write_dump("dump.xml", PAGES, "enwiki")
    Path("wnids.txt").write_text(f"{TENCH}\n{HEN}\n{GRAND_PIANO}\nn09428293\n")
    Path("list.csv").write_text(f"{TENCH}, Tench\n{HEN}, -\n{GRAND_PIANO}, -\n")
    options = {"classes": "wnids.txt", "correspondences": "list.csv", "links": "none"}
    imagenet_wiki.build("dump.xml", broader=True, offline=True, workers=1, **options)


def test_each_of_the_1500_has_a_name_of_its_own():
    assert sorted(curated_classes()) == wnids_in_set("imagenet-wiki")
    assert len({singular_key(line.name) for line in curated_classes().values()}) == 1500


def test_the_1000_have_prompts_of_their_own_that_name_no_other_class():
    classes = load_classes("1k", offline=True)
    prompts = list_prompts(classes, {}, Style())
    assert max(Counter(p for of_class in prompts.values() for p in of_class).values()) == 1
    any_name = "|".join(re.escape(c.name.lower()) for c in classes)
    for c in classes:
        assert c.name in next(iter(prompts[c.wnid]))
        rest = " ".join(prompts[c.wnid]).replace(c.name, "").lower()
        assert not re.findall(rf"\b(?:{any_name})\b", rest.replace(c.name.lower(), "")), c.name
    assert list(prompts[classes[836].wnid]) == ["a photo of dark glasses.", "dark glasses."]


def test_broader_takes_the_nearest_article_and_says_whose_choice_it_is(three_classes):
    splits = datasets.load_dataset("imagenet-wiki", cache_dir="hf").values()
    rows = {row["wnid"]: row for split in splits for row in split}
    assert (rows[HEN]["titles"], rows[HEN]["relations"]) == (["Chicken"], ["broader"])
    assert (rows[HEN]["status"], rows[HEN]["chosen_by"]) == ("published", "model-labelled list")
    assert "lie flat" in rows[GRAND_PIANO]["texts"][0]
    assert rows[GRAND_PIANO]["relations"] == ["section"]
    assert imagenet_wiki.rebuild("imagenet-wiki", dump="dump.xml", out="again", workers=1)
    imagenet_wiki.export(broader=False, workers=1)
    assert list(load("plain")["title"]) == ["Tench", "", "", ""]


class ImageFolder(list):
    """Does what torchvision's does. That library cannot be installed beside torch's CPU build."""

    def __init__(self, root, transform):
        self.classes = sorted(folder.name for folder in Path(root).iterdir())
        for label, name in enumerate(self.classes):
            self.extend((transform(Image.open(file)), label) for file in Path(root, name).iterdir())


def test_the_manuals_training_loop_runs(three_classes, monkeypatch):
    transforms = SimpleNamespace(ToTensor=lambda: lambda picture: torch.tensor(np.array(picture)))
    transforms.Resize = lambda size: lambda picture: picture.resize(size)
    transforms.Compose = lambda steps: lambda picture: steps[1](steps[0](picture))
    monkeypatch.setitem(
        sys.modules, "torchvision.datasets", SimpleNamespace(ImageFolder=ImageFolder)
    )
    monkeypatch.setitem(sys.modules, "torchvision.transforms", transforms)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", "hf")
    plain = load("plain")
    assert plain.features["label"].names == ["tench", "hen", "grand piano", "seashore"]
    assert list(plain["label"]) == [0, 1, 2, 3] and None not in plain[3].values()
    write_pictures([{"wnid": wnid} for wnid in plain["wnid"]], count=2)
    page = (REPOSITORY / "docs/dataset.md").read_text(encoding="utf-8")
    code = re.search(r"## A training loop.*?```python\n(.*?)```", page, re.DOTALL)[1]
    last = {}
    exec(code, last)
    assert last["texts"] == [plain[int(label)]["text"] for label in last["labels"]]
    assert last["rows"]["label"].tolist() == [0, 1, 2, 3] and last["rows"]["title"][1] == "Chicken"


def test_the_card_of_a_users_list_is_its_own(cli):
    Path("pond_life.txt").write_text("tench\n")
    write_dump("dump.xml", PAGES, "enwiki")
    cli("build", "--dump", "dump.xml", "--classes", "pond_life.txt", "--offline", "--workers", 1)
    card = read_card(Path("imagenet-wiki"))
    assert card.metadata["pretty_name"] == "Wikipedia articles for the classes of pond life.txt"
    assert "imagenet" not in card.metadata["tags"] and "year   = {20" in card.prose
    for unused in ("`correspondences`", "`proposals`", "`broader` |", "`label` |", "`taxonomy`"):
        assert unused not in card.prose
    assert "ILSVRC" not in card.prose

    for owner in ("old", "new"):
        card = with_hub_address(card, f"https://hub.invalid/{owner}")
    card.write(Path("imagenet-wiki"))
    cli("decide", "tench", "Bird")
    cli("export", "--workers", 1)
    prose = read_card(Path("imagenet-wiki")).prose
    assert re.findall(r"@misc.*\n  url += (.*)", prose) == ["{https://hub.invalid/new},"]
