"""The Python API does what docs/python.md says, and an editor can see its types."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import imagenet_wiki
from imagenet_wiki.cli import app
from tests.helpers import REPOSITORY

# Options that only shape what is printed, or that choose among functions.
NOT_KEYWORDS = {
    "evaluate": {"all"},
    "export": {"csv", "sheet", "prompts", "key", "format", "language", "template"},
    "decide": {"none", "undo", "file", "checked", "force"},
    "review": {"accept_above", "order", "audit", "web", "port", "host", "images", "out"},
}


@pytest.mark.parametrize(
    "name",
    ["build", "ingest", "status", "show", "evaluate", "export", "decide", "publish", "review"],
)
def test_a_function_takes_its_commands_options(name):
    options = {p.name for p in typer.main.get_command(app).commands[name].params}
    function = getattr(imagenet_wiki, "accept_above" if name == "review" else name)
    lacking = options - inspect.signature(function).parameters.keys()
    assert lacking - {"json"} == NOT_KEYWORDS.get(name, set())


def test_the_manuals_example_runs_after_a_bare_import():
    page = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", page, re.S)[1]
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "3 to 5 kilograms (6.6 to 11.0 lb)" in result.stdout, result.stderr
    assert "Section(heading='Diet'" in result.stdout


def test_accept_above_takes_the_filters_of_review():
    imagenet_wiki.build("sample", threshold=1)
    classes = imagenet_wiki.open_workspace().classes
    accepted = imagenet_wiki.accept_above(0.5, split="validation").decided
    assert {c.split for c in classes if c.wnid in accepted} == {"validation"}
    assert list(imagenet_wiki.accept_above(0.5, names=["zebra"]).decided) == ["n02391049"]


def test_mypy_sees_the_types():
    Path("script.py").write_text(
        "import imagenet_wiki\n"
        "reveal_type(imagenet_wiki.build('sample').with_text)\n"
        "reveal_type(imagenet_wiki.text.render('').abstract)\n"
        "imagenet_wiki.export(offlin=True)\n"
        "imagenet_wiki.exprot()\n"
        + "".join(f"reveal_type(imagenet_wiki.{name})\n" for name in imagenet_wiki.__all__)
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages"]
    env = os.environ | {"MYPYPATH": str(REPOSITORY)}
    said = subprocess.run([*command, "script.py"], env=env, capture_output=True, text=True).stdout
    assert 'dict[str, int]"' in said.replace("builtins.", "") and 'str"' in said
    assert 'Unexpected keyword argument "offlin"' in said and 'no attribute "exprot"' in said
    assert 'is "Any"' not in said
