import subprocess
import sys

import pytest

from imagenet_wiki.benchmarks import extra
from tests.helpers import REPOSITORY


def test_the_first_command_runs_on_the_sample_and_says_what_is_made_up(cli):
    cli("build", "--dump", "sample", "--offline", "--workers", 1)
    result = cli("bench", "run", "--features", "made-up", "--encoder", "tfidf", "--offline")
    assert "top-5" in result.stdout
    assert "made up" in result.stderr


@pytest.mark.parametrize(
    "command",
    [
        "run --features x",
        "tune --features x",
        "recipe x --features x",
        "report",
        "predict x y",
        "features .",
        "encode --encoder x",
        "words x",
    ],
)
def test_without_the_extra_one_line_says_how_to_install_it(cli, monkeypatch, command):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    (line,) = cli("bench", *command.split(), code=1).stderr.splitlines()
    assert "pip install '.[benchmarks]'" in line


def test_the_command_line_loads_without_the_extra():
    code = (
        "import sys, imagenet_wiki.cli, imagenet_wiki.benchmarks\n"
        "sys.exit(any(m in sys.modules for m in ['torch', 'pydantic', 'optuna']))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=REPOSITORY).returncode == 0
