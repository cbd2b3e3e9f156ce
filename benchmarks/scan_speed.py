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
from itertools import pairwise, product
from pathlib import Path

from make_dump import FOOTER, HEADER, make_dump
from measure import measure, python_call

from imagenet_wiki.support.parallel import run_tasks

STREAM_START = b"BZh91AY&SY"
RANGE_BYTES = 2**23


def stream_ranges(dump: Path) -> list[tuple[Path, int, int]]:
    """Byte ranges of whole streams, so that the other readers get every core too."""
    starts = [0]
    with dump.open("rb") as file:
        for near in range(RANGE_BYTES, size := dump.stat().st_size, RANGE_BYTES):
            file.seek(near)
            if (found := file.read(2**21).find(STREAM_START)) >= 0:
                starts.append(near + found)
    return [(dump, start, end) for start, end in pairwise([*starts, size])]


def open_range(dump: Path, start: int, end: int) -> bz2.BZ2File:
    with dump.open("rb") as file:
        file.seek(start)
        return bz2.BZ2File(io.BytesIO(file.read(end - start)))


def decompress(task: tuple[Path, int, int]) -> int:
    with open_range(*task) as file:
        return sum(map(len, iter(lambda: file.read(2**20), b"")))


def decompress_start(task: tuple[Path, int, int]) -> int:
    dump, _, end = task
    size = 0
    with dump.open("rb") as raw, bz2.BZ2File(raw) as file:
        while raw.tell() < end and (data := file.read(2**20)):
            size += len(data)
    return size


def scan_with_mwxml(task: tuple[Path, int, int]) -> int:
    import mwxml

    xml = open_range(*task).read().rpartition(b"</siteinfo>")[2].removesuffix(FOOTER.encode())
    dump = mwxml.Dump.from_file(io.BytesIO(HEADER.encode() + xml + FOOTER.encode()))
    return sum((revision.text or "").count("[[Category:") for page in dump for revision in page)


def run_reader(name: str, dump: Path, workers: int) -> None:
    reader = {"decompress": decompress, "mwxml": scan_with_mwxml}[name]
    print(sum(result for _, result in run_tasks(reader, stream_ranges(dump), workers)))


def run_single_stream(dump: Path, workers: int) -> None:
    """Python's bz2 can only read it from the start, so each worker does that for its share."""
    shares = [(dump, 0, dump.stat().st_size // workers)] * workers
    print(sum(size for _, size in run_tasks(decompress_start, shares, workers)))


def steps(dump: Path, scratch: Path, workers: int) -> dict[str, list[object]]:
    def ours(command: str, source: Path, processes: int = workers) -> list[object]:
        shared = ["--dump", source, "--work", scratch / "work", "--workers", processes, "--offline"]
        return [sys.executable, "-m", "imagenet_wiki", command, *shared]

    single = dump.with_name(dump.name.replace("-multistream", ""))
    dataset = ["--correspondences", "none", "--best-guess", "--out", scratch / "dataset"]
    extractor = [sys.executable, "-m", "wikiextractor.WikiExtractor", dump, "-q"]
    extractor += ["--processes", workers, "-o", scratch / "extracted"]
    return {
        "decompress": python_call(run_reader, "decompress", dump, workers),
        "ingest": ours("ingest", dump),
        "ingest-one-worker": ours("ingest", dump, 1),
        "build": ours("build", dump) + dataset,
        "build-again": ours("build", dump) + dataset,
        "decompress-single-stream": python_call(run_single_stream, single, workers),
        "ingest-single-stream": ours("ingest", single),
        "build-single-stream": ours("build", single) + dataset,
        "mwxml": python_call(run_reader, "mwxml", dump, workers),
        "wikiextractor": extractor,
        "wikiextractor-no-templates": [*extractor, "--no-templates"],
    }


def print_table(runs: dict[str, list[tuple[float, int]]]) -> None:
    print("| step | median seconds | range | × the first | peak MB |\n|---|--:|--:|--:|--:|")
    floor = 0.0
    for name, measured in runs.items():
        times, peaks = zip(*measured, strict=True)
        seconds = statistics.median(times)
        floor = floor or seconds
        print(
            f"| {name} | {seconds:.1f} | {min(times):.1f} to {max(times):.1f} "
            f"| {seconds / floor:.2f} | {max(peaks) / 1e6:.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/ and dumps/")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--megabytes", type=int, default=200, help="of XML; at least 100")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--skip", nargs="+", default=[], metavar="WORD", help="steps with this word"
    )
    args = parser.parse_args()

    dump = make_dump(args.data, args.folder, args.megabytes)
    scratch = args.folder / "scan-speed-scratch"
    chosen = {
        name: command
        for name, command in steps(dump, scratch, args.workers).items()
        if not any(word in name for word in args.skip)
    }
    if any("single-stream" in name for name in chosen):
        make_dump(args.data, args.folder, args.megabytes, single_stream=True)
    # Rounds take the steps in turn, so that a slow spell of the machine falls on all of them.
    runs = defaultdict(list)
    for _, (name, command) in product(range(args.rounds), chosen.items()):
        if name != "build-again":
            shutil.rmtree(scratch, ignore_errors=True)
        runs[name].append(measure(command))
        print(f"{name}: {runs[name][-1][0]:.1f} s", file=sys.stderr)
    shutil.rmtree(scratch, ignore_errors=True)
    print_table(runs)


if __name__ == "__main__":
    main()
