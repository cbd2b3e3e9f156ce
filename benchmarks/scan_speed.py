"""Time our scan beside decompression alone, mwxml and wikiextractor, on the same cores.

    pip install wikiextractor mwxml
    python benchmarks/scan_speed.py DATA FOLDER --megabytes 2000

The dumps are made in FOLDER, and kept there for the next run. Every step is a process of its own,
timed from start to exit. Memory is the peak, over time, of the sum of its processes' resident sets.
"""

import argparse
import bz2
import io
import shutil
import statistics
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from make_dump import FOOTER, HEADER, make_dump
from measure import Measurement, measure, python_call

from imagenet_wiki.support.parallel import run_tasks

# A bz2 stream's header, and the marker of its first block.
STREAM_START = b"BZh91AY&SY"
# The other readers get tasks of about this size, so that they too can use every core.
RANGE_BYTES = 2**23
# How far we look for the start of a stream, which is far more than a stream's usual size.
SEARCH_BYTES = 2**21
READ_BYTES = 2**20


class ByteRange(NamedTuple):
    dump: Path
    start: int
    end: int


def stream_ranges(dump: Path) -> list[ByteRange]:
    """Divide a multistream dump into ranges of whole bz2 streams."""
    size = dump.stat().st_size
    starts = [0]
    with dump.open("rb") as file:
        for offset in range(RANGE_BYTES, size, RANGE_BYTES):
            file.seek(offset)
            distance = file.read(SEARCH_BYTES).find(STREAM_START)
            if distance >= 0:
                starts.append(offset + distance)
    return [ByteRange(dump, start, end) for start, end in pairwise([*starts, size])]


def open_range(task: ByteRange) -> bz2.BZ2File:
    """Return a file that gives the XML of a range of whole streams."""
    with task.dump.open("rb") as file:
        file.seek(task.start)
        return bz2.BZ2File(io.BytesIO(file.read(task.end - task.start)))


def decompress(task: ByteRange) -> int:
    """Decompress a range of whole streams, and return the size of its XML."""
    with open_range(task) as file:
        return sum(map(len, iter(lambda: file.read(READ_BYTES), b"")))


def decompress_from_start(task: ByteRange) -> int:
    """Decompress a dump from its first byte to the range's end, and return the size of the XML."""
    size = 0
    with task.dump.open("rb") as raw, bz2.BZ2File(raw) as file:
        while raw.tell() < task.end and (data := file.read(READ_BYTES)):
            size += len(data)
    return size


def scan_with_mwxml(task: ByteRange) -> int:
    """Parse a range's pages with mwxml, and count their category links as a token of real work."""
    import mwxml

    # mwxml needs a whole document, so every range gets exactly one header and one footer.
    pages = open_range(task).read().rpartition(b"</siteinfo>")[2].removesuffix(FOOTER.encode())
    dump = mwxml.Dump.from_file(io.BytesIO(HEADER.encode() + pages + FOOTER.encode()))
    return sum((revision.text or "").count("[[Category:") for page in dump for revision in page)


def run_reader(name: str, dump: Path, workers: int) -> None:
    """Read a whole multistream dump in parallel, with the reader called "decompress" or "mwxml"."""
    reader = {"decompress": decompress, "mwxml": scan_with_mwxml}[name]
    print(sum(result for _, result in run_tasks(reader, stream_ranges(dump), workers)))


def run_single_stream(dump: Path, workers: int) -> None:
    """Do as much work as decompressing a single-stream dump in parallel would take.

    Python's bz2 can read such a file only from its start. So each worker decompresses as many
    bytes as its share would have, but from the start.
    """
    tasks = [ByteRange(dump, 0, dump.stat().st_size // workers)] * workers
    print(sum(size for _, size in run_tasks(decompress_from_start, tasks, workers)))


def step_commands(dump: Path, scratch: Path, workers: int) -> dict[str, list[object]]:
    """Return the command of each step to time, by the step's name. They write under `scratch`."""

    def our_command(name: str, source: Path, processes: int = workers) -> list[object]:
        options = ["--dump", source, "--work", scratch / "work", "--workers", processes]
        return [sys.executable, "-m", "imagenet_wiki", name, *options, "--offline"]

    single_stream = dump.with_name(dump.name.replace("-multistream", ""))
    build_options = ["--correspondences", "none", "--best-guess", "--out", scratch / "dataset"]
    wikiextractor = [sys.executable, "-m", "wikiextractor.WikiExtractor", dump, "-q"]
    wikiextractor += ["--processes", workers, "-o", scratch / "extracted"]
    return {
        "decompress": python_call(run_reader, "decompress", dump, workers),
        "ingest": our_command("ingest", dump),
        "ingest-one-worker": our_command("ingest", dump, processes=1),
        "build": our_command("build", dump) + build_options,
        "build-again": our_command("build", dump) + build_options,
        "decompress-single-stream": python_call(run_single_stream, single_stream, workers),
        "ingest-single-stream": our_command("ingest", single_stream),
        "build-single-stream": our_command("build", single_stream) + build_options,
        "mwxml": python_call(run_reader, "mwxml", dump, workers),
        "wikiextractor": wikiextractor,
        "wikiextractor-no-templates": [*wikiextractor, "--no-templates"],
    }


def time_steps(
    commands: dict[str, list[object]], rounds: int, scratch: Path
) -> dict[str, list[Measurement]]:
    """Run each command `rounds` times, and return its measurements by the step's name."""
    runs = defaultdict(list)
    # Each round takes the steps in turn, so that a slow spell of the machine falls on all of them.
    for _ in range(rounds):
        for name, command in commands.items():
            if name != "build-again":
                shutil.rmtree(scratch, ignore_errors=True)
            measurement = measure(command)
            runs[name].append(measurement)
            print(f"{name}: {measurement.seconds:.1f} s", file=sys.stderr)
    shutil.rmtree(scratch, ignore_errors=True)
    return runs


def print_table(runs: dict[str, list[Measurement]]) -> None:
    """Print a Markdown table with a row for each step. The first step is the yardstick."""
    print("| step | median seconds | range | × the first | peak MB |\n|---|--:|--:|--:|--:|")
    first_median = None
    for name, measurements in runs.items():
        times = [measurement.seconds for measurement in measurements]
        peak_bytes = max(measurement.peak_bytes for measurement in measurements)
        median = statistics.median(times)
        if first_median is None:
            first_median = median
        print(
            f"| {name} | {median:.1f} | {min(times):.1f} to {max(times):.1f} "
            f"| {median / first_median:.2f} | {peak_bytes / 1e6:.0f} |"
        )


def main() -> None:
    """Make the dumps, time the steps that the command line does not skip, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/ and dumps/")
    parser.add_argument("folder", type=Path, help="where the dumps are made and kept")
    parser.add_argument("--megabytes", type=int, default=200, help="size of the XML; at least 100")
    parser.add_argument("--workers", type=int, default=2, help="processes for each step")
    parser.add_argument("--rounds", type=int, default=3, help="how often each step is timed")
    parser.add_argument(
        "--skip", nargs="+", default=[], metavar="WORD", help="leave out steps named with this word"
    )
    args = parser.parse_args()

    dump = make_dump(args.data, args.folder, args.megabytes)
    scratch = args.folder / "scan-speed-scratch"
    commands = {
        name: command
        for name, command in step_commands(dump, scratch, args.workers).items()
        if not any(word in name for word in args.skip)
    }
    if any("single-stream" in name for name in commands):
        make_dump(args.data, args.folder, args.megabytes, single_stream=True)
    print_table(time_steps(commands, args.rounds, scratch))


if __name__ == "__main__":
    main()
