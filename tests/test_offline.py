"""`--offline` opens no connection: Python's audit hook sees every one that a process tries."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from imagenet_wiki.classes.wordnet import DEBIAN_FOLDER
from tests.helpers import require
from tests.made_dumps import write_classes, write_dump
from tests.sources.server import FileServer, running

# Runs the commands on its input. The hook stops a connection before it is made.
WATCHED = """
import shlex, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("NETWORK", event, flush=True)
        raise SystemExit(99)

sys.addaudithook(watch)
from imagenet_wiki.cli import app

for line in sys.stdin:
    try:
        app(shlex.split(line))
    except SystemExit as exit:
        print("EXIT", exit.code, flush=True)
"""
OWN = "--classes classes.csv --workers 1"
# With its exit code offline. Each would use the network otherwise.
COMMANDS = {
    f"build --dump dump.xml {OWN}": 1,
    f"build --dump enwiki-20200120 {OWN} --correspondences list.csv": 1,
    f"build --dump enwiki-20200120 {OWN} --correspondences list.csv --route api": 1,
    f"build --dump published {OWN}": 1,
    "ingest --dump enwiki-latest": 1,
    "publish lab/data": 1,
}


@pytest.fixture
def watched(tmp_path):
    write_dump("dump.xml", {"Tench": "A fish."})
    write_classes("classes.csv", [("n01440764", "tench", "a fish", "train")])
    Path("list.csv").write_text("n01440764, Tench\n")
    with running(FileServer()) as server:
        names = (
            "IMAGENET_WIKI_MIRROR",
            "IMAGENET_WIKI_API",
            "IMAGENET_WIKI_RELEASE",
            "HF_ENDPOINT",
        )
        environment = {name: value for name, value in os.environ.items() if "HF_" not in name}
        environment |= dict.fromkeys(names, server.url)
        environment |= {"HF_TOKEN": "hf_made_up", "HF_HOME": str(tmp_path / "hf")}

        def run(commands, **variables):
            return subprocess.run(
                [sys.executable, "-c", WATCHED],
                input="\n".join(commands),
                env=environment | variables,
                capture_output=True,
                encoding="utf-8",
            )

        yield run
        assert server.connections == 0


def exits(done):
    return [int(line[5:]) for line in done.stdout.splitlines() if line.startswith("EXIT ")]


@pytest.mark.parametrize(("flag", "variable"), [("--offline", "0"), ("", "1")])
def test_no_command_opens_a_connection(watched, flag, variable):
    commands = {
        f"build --dump dump.xml {OWN} --correspondences none": 0,
        **COMMANDS,
        "status": 0,
        "export --workers 1": 0,
        "build --dump sample --workers 1 --force": 0,
    }
    done = watched([f"{command} {flag}" for command in commands], IMAGENET_WIKI_OFFLINE=variable)
    assert "NETWORK" not in done.stdout
    assert exits(done) == list(commands.values()), done.stderr
    errors = [line for line in done.stderr.splitlines() if line.startswith("Error")]
    assert len(errors) == 6 and all("--offline" in line for line in errors)


def test_the_watch_sees_each_command_that_is_online(watched):
    require(DEBIAN_FOLDER.is_dir(), "needs wordnet-base")
    done = watched([f"build --dump dump.xml {OWN} --correspondences none", *COMMANDS])
    assert exits(done) == [0, *[99] * len(COMMANDS)], done.stderr
