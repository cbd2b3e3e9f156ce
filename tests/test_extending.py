"""The worked examples of docs/extending.md, applied to a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.helpers import REPOSITORY

PAGE = (REPOSITORY / "docs" / "extending.md").read_text(encoding="utf-8")
EDIT = re.compile(r"^In `(\S+)`(?:, after `([^\n]+)`)?:\n\n```\w+\n(.*?)```", re.M | re.S)


def run(command):
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {
        "PATH": folders,
        "PYTHONPATH": "copy",
        "IMAGENET_WIKI_OFFLINE": "1",
        "HF_HUB_OFFLINE": "1",
    }
    return subprocess.run(command, shell=True, env=env, capture_output=True, text=True)


def apply(name, after, code):
    path = Path("copy/imagenet_wiki", name)
    if after:
        before, found, rest = path.read_text(encoding="utf-8").partition(after + "\n")
        assert found and code.count("\n") == 1
        code = before + found + code + rest
    path.write_text(code, encoding="utf-8")


def copy_package():
    shutil.copytree(REPOSITORY / "imagenet_wiki", "copy/imagenet_wiki")
    shutil.copy(REPOSITORY / "dataset_card.md", "copy")
    shutil.copy(REPOSITORY / "curation/names.tsv", "copy/imagenet_wiki/classes")


def test_every_example_is_small_and_does_what_it_shows():
    copy_package()
    examples = PAGE.split("\n## ")[1:]
    assert len(examples) == 8
    for example in examples:
        edits = EDIT.findall(example)
        assert 1 <= len(edits) <= 3
        for edit in edits:
            apply(*edit)
        *commands, shown = re.search(r"```console\n(.*?)\n```", example, re.S)[1].split("\n")
        result = run(" && ".join(command.removeprefix("$ ") for command in commands))
        assert shown in result.stdout, result.stderr


def test_a_signal_without_a_weight_stops_the_build():
    copy_package()
    apply(*next(edit for edit in EDIT.findall(PAGE) if edit[0] == "matching/evidence/signals.py"))
    result = run("imagenet-wiki build --dump sample")
    assert result.returncode == 1 and "The signal extinct has no weight" in result.stderr
