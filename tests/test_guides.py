"""The guides' commands, with local stand-ins for Wikipedia and for what they download."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import datasets

from imagenet_wiki.classifier import towers
from tests.benchmarks.world import write_image_text, write_pictures
from tests.helpers import REPOSITORY


def follow(cli, monkeypatch, guide, stand_ins):
    """Run each command. Gives what it printed, and the lines that the guide shows under it."""
    monkeypatch.setenv("IMAGENET_WIKI_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_CACHE", "hf")
    text = (REPOSITORY / "docs" / f"guide-{guide}.md").read_text(encoding="utf-8")
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", text))
    done = []
    for step in re.split(r"(?m)^\$ ", blocks)[1:]:
        command, *shown = step.splitlines()
        program, *words = (stand_ins.get(word, word) for word in shlex.split(command))
        if program == "python":
            printed = subprocess.check_output([sys.executable, *words], text=True)
        else:
            printed = cli(*words).output
        done.append((printed, shown))
    return done


def test_your_own_dataset(cli, monkeypatch, shared_data):
    suite = shared_data / "suite"
    stand_ins = {
        "enwiki-live": suite / "enwiki-suite.xml.bz2",
        "pets.txt": suite / "pets/classes.txt",
    }
    done = follow(cli, monkeypatch, "dataset", stand_ins)
    assert len(done) == 9
    assert [line for printed, shown in done for line in shown if line not in printed] == []


def test_reproducing_the_paper(cli, monkeypatch):
    recipe = (REPOSITORY / "benchmarks/recipes/table3.toml").read_text()
    Path("table3.toml").write_text(recipe.replace('"paper"', '"default"'))  # Fewer epochs.
    stand_ins = {"enwiki-20200120": "sample", "xian/": "made-up", "glove.840B.300d.txt": "tfidf"}
    stand_ins["glove=glove.840B.300d.txt"] = "glove=tfidf"
    stand_ins["benchmarks/recipes/table3.toml"] = "table3.toml"
    done = follow(cli, monkeypatch, "paper", stand_ins)
    assert "unseen   top-1" in done[2][0] and "### Against" in done[3][0]
    assert "Simple ZSL, GloVe article" in Path("results/table3.md").read_text()


def test_classifying_photographs(cli, monkeypatch):
    monkeypatch.setattr(towers, "DEFAULT_MODEL", str(write_image_text(Path("model"), "Siglip")))
    write_pictures([{"wnid": "emu"}, {"wnid": "comma"}], count=10)
    Path("wildlife.txt").write_text("emu\ncomma\nluna moth\n")
    done = follow(cli, monkeypatch, "classify", {"holiday/": "images", "examples/": "images"})
    assert "images/comma/1.png" in done[0][0] and "Accuracy: " in done[1][0]
    assert Path("results.html").read_text().count("<article") == 20
    assert len(Path("results.csv").read_text().splitlines()) == 21


def test_the_readmes_commands_work_in_order_in_one_folder(cli, monkeypatch):
    monkeypatch.setenv("IMAGENET_WIKI_OFFLINE", "1")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", "hf")
    monkeypatch.setattr(towers, "DEFAULT_MODEL", str(write_image_text(Path("model"), "Siglip")))
    write_pictures([{"wnid": "emu"}])
    stand_ins = {"enwiki-20200120": "sample", "enwiki-live": "sample", "holiday/": "images"}
    text = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", text)).splitlines():
        program, *words = (stand_ins.get(word, word) for word in shlex.split(line, comments=True))
        if program == "imagenet-wiki":
            cli(*words, input="")
        elif program == "python":
            exec(words[-1], {})
        elif program == "printf":
            subprocess.run(line, shell=True, check=True)
        else:
            assert program in ("pip", "scripts/sample", "scripts/test")
    assert list(json.loads(Path("prompts.json").read_text())) == ["emu", "kite", "crane"]
    assert Path("imagenet-wiki/plain").is_dir() and Path("results.html").is_file()
