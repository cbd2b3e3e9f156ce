"""Interrupt the real command at each stage, and break what it depends on."""

import bz2
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import imagenet_wiki
from imagenet_wiki.classes.wordnet import DEBIAN_FOLDER
from tests.helpers import COMMAND, files_in, require
from tests.made_dumps import dump_xml, write_classes

PARTS, PAGES_PER_PART = 8, 12

# The command, with `action` run just before a chosen call: a stage is hit exactly, with no timer.
SABOTAGED = """
import os, pkgutil, signal, sys, psutil
from imagenet_wiki.cli import app

owner, name, nth, action = pkgutil.resolve_name(sys.argv[1]), *sys.argv[2:5]
original, calls = getattr(owner, name), []

def hooked(*args, **options):
    calls.append(None)
    if len(calls) == int(nth):
        exec(action)
    return original(*args, **options)

setattr(owner, name, hooked)
app(sys.argv[5:])
"""
STAGES = {
    "workers starting": ("imagenet_wiki.support.parallel", "wait", 1),
    "scan": ("imagenet_wiki.support.parallel", "wait", 3),
    "sorting the index": ("imagenet_wiki.index.ingest", "atomic_write", 2),
    "matching": ("imagenet_wiki.index.store:Index", "outlines", 1),
    "saving the matches": ("imagenet_wiki.workspace", "write_json", 1),
    "rendering": ("imagenet_wiki.support.parallel", "_keep_busy", 2),
    "writing": ("imagenet_wiki.dataset.writing", "write_card", 1),
    "moving into place": ("imagenet_wiki.dataset.folder", "_data_files", 2),
}
CTRL_C = "os.killpg(0, signal.SIGINT)"
KILL = "os.kill(os.getpid(), signal.SIGKILL)"
KILL_WORKERS = (
    "[child.kill() for child in psutil.Process().children() if 'popen' in str(child.cmdline())]"
)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    """A folder with a dump in parts, its classes, and the dataset of an undisturbed build."""
    folder = tmp_path_factory.mktemp("faults")
    (folder / "dump").mkdir()
    names = [f"thing {n}" for n in range(PARTS * PAGES_PER_PART)]
    for part in range(PARTS):
        pages = {n.capitalize(): f"A '''{n}''' is a tool. " * 50 for n in names[part::PARTS]}
        (folder / "dump" / f"{part}.xml.bz2").write_bytes(bz2.compress(dump_xml(pages)))
    write_classes(folder / "classes.csv", [(name, name, "a tool", "train") for name in names])
    build(folder, out=folder / "expected", work=folder / "work")
    return folder


def build(wiki, **options):
    options = {"correspondences": "none", "best_guess": True, "workers": 1, **options}
    return imagenet_wiki.build(wiki / "dump", classes=wiki / "classes.csv", **options)


def start(wiki, *extra, command=COMMAND, **options):
    arguments = ["build", "--dump", wiki / "dump", "--classes", wiki / "classes.csv"]
    arguments += ["--correspondences", "none", "--best-guess", "--workers", "2", *extra]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*command, *arguments], start_new_session=True, **pipes, **options)


def sabotaged(stage, action):
    return [sys.executable, "-c", SABOTAGED, *map(str, STAGES[stage]), action]


def finish(process):
    """Its stderr, once it and every process that it started have gone."""
    _, errors = process.communicate(timeout=180)
    family = []
    for other in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                family.append(other)
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    return errors


def assert_resumes(wiki):
    build(wiki)
    assert files_in("imagenet-wiki") == files_in(wiki / "expected")


@pytest.mark.parametrize("stage", STAGES)
def test_ctrl_c(wiki, stage):
    process = start(wiki, command=sabotaged(stage, CTRL_C))
    errors = finish(process)
    assert process.returncode == 130
    assert errors.endswith("Run the same command again to resume.\n")
    assert "Traceback" not in errors
    assert_resumes(wiki)


@pytest.mark.parametrize("stage", STAGES)
def test_sigkill(wiki, stage):
    process = start(wiki, command=sabotaged(stage, KILL))
    finish(process)
    assert process.returncode == -signal.SIGKILL
    assert not Path("imagenet-wiki/README.md").exists()
    finished = {path: path.stat().st_mtime_ns for path in Path().rglob("shards/*.parquet")}
    assert finished or stage == "workers starting"
    assert_resumes(wiki)
    assert finished == {path: path.stat().st_mtime_ns for path in finished}


def test_a_dead_worker_is_an_error(wiki):
    process = start(wiki, command=sabotaged("workers starting", KILL_WORKERS))
    errors = finish(process)
    assert process.returncode == 1
    assert "A worker process died" in errors
    assert "Traceback" not in errors
    assert_resumes(wiki)


@pytest.mark.parametrize("stage", ["workers starting", "sorting the index", "rendering"])
def test_a_full_disk_is_an_error(wiki, stage):
    require(sys.platform == "linux", "limits the file size of running processes")
    no_room = """
for process in [psutil.Process(), *psutil.Process().children()]:
    process.rlimit(psutil.RLIMIT_FSIZE, (10, 10))"""
    process = start(wiki, command=sabotaged(stage, no_room))
    errors = finish(process)
    assert process.returncode == 1
    assert "File too large" in errors
    assert "Traceback" not in errors
    assert not Path("imagenet-wiki").exists()
    assert_resumes(wiki)


def test_two_builds_share_a_work_folder(wiki):
    processes = [start(wiki), start(wiki)]
    errors = [finish(process) for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert sum("Scanning the pages..." in text for text in errors) == 1
    assert files_in("imagenet-wiki") == files_in(wiki / "expected")


def test_a_corrupt_part_stops_the_build(wiki):
    shutil.copytree(wiki / "dump", "dump")
    shutil.copy(wiki / "classes.csv", "classes.csv")
    noise = random.Random(0).randbytes(900_000).hex()
    data = bytearray(bz2.compress(dump_xml({"Noise": noise}), 1))
    data[len(data) // 2] ^= 1
    Path("dump/5.xml.bz2").write_bytes(data)
    process = start(Path())
    assert re.search(r"5\.xml\.bz2 is corrupt near byte \d{3},\d{3}", finish(process))
    assert process.returncode == 1
    assert not Path("imagenet-wiki").exists()


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(wiki):
    import distributed

    class KillInMidRun(distributed.SchedulerPlugin):
        killed, has_begun = None, False

        def transition(self, key, start, finish, *args, **options):
            self.has_begun |= finish == "memory"
            if finish == "processing" and self.has_begun and not self.killed:
                self.killed = process_ids[cluster.scheduler.tasks[key].processing_on.address]
                os.kill(self.killed, signal.SIGKILL)

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with cluster.get_client() as client:
            process_ids = client.run(os.getpid)
        cluster.scheduler.add_plugin(plugin := KillInMidRun())
        build(wiki, scheduler=cluster.scheduler_address)
    assert plugin.killed
    assert files_in("imagenet-wiki") == files_in(wiki / "expected")


def test_a_scheduler_that_does_not_answer_is_an_error(wiki, monkeypatch):
    monkeypatch.setattr("imagenet_wiki.support.parallel._CLUSTER_TIMEOUT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound, and not listening
        with pytest.raises(imagenet_wiki.Error, match="No Dask scheduler answers"):
            build(wiki, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_script_needs_no_main_guard(wiki):
    Path("script.py").write_text(
        f"import imagenet_wiki\nprint(imagenet_wiki.ingest({str(wiki / 'dump')!r}, workers=2))"
    )
    output = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True).stdout
    assert output == "{'articles': 96, 'redirects': 0, 'categories': 0}\n"


@pytest.mark.parametrize(("gigabytes", "code"), [(0.5, 1), (1.5, 0)])
def test_a_limit_on_address_space_is_met_or_named(gigabytes, code):
    limit = f'ulimit -v {int(gigabytes * 10**6)}; exec "$@"'
    build = [*COMMAND, "build", "--dump", "sample", "--offline", "--workers", "1"]
    done = subprocess.run(["bash", "-c", limit, "-", *build], capture_output=True, text=True)
    assert done.returncode == code and "`ulimit -v` limits" in done.stderr


@pytest.mark.parametrize("name", ["data.noun", "index.noun"])
def test_a_wordnet_that_is_cut_short_is_refused(cli, name):
    require(DEBIAN_FOLDER.is_dir(), "needs the wordnet-base package")
    shutil.copytree(DEBIAN_FOLDER, "cut")
    lines = Path("cut", name).read_bytes().splitlines(keepends=True)
    Path("cut", name).write_bytes(b"".join(lines[:-5]))
    build = ("build", "--dump", "sample", "--classes", "1k", "--wordnet", "cut", "--offline")
    assert "cut short" in cli(*build, code=1).stderr
