"""Time `export` of the testbed after one decision, `--help`, and the start of a review.

    python benchmarks/export_speed.py DATA [--against CHECKOUT ...]

Each round gives a class an article that no export has rendered yet. With --against, other
checkouts of this project take turns with this one, and their times are given as ratios to its own.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from imagenet_wiki.workspace import open_workspace

THIS_CHECKOUT = Path(__file__).resolve().parents[1]


def run(checkout: Path, folder: Path, *arguments: object) -> float:
    """Run a checkout's command in a folder, and return its seconds."""
    command = [sys.executable, "-m", "imagenet_wiki", *map(str, arguments)]
    environment = os.environ | {
        "PYTHONPATH": str(checkout),
        "PYTHONDONTWRITEBYTECODE": "",
        "IMAGENET_WIKI_OFFLINE": "1",
    }
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, input=b"", capture_output=True, check=True)
    return time.perf_counter() - start


def unused_articles(work: Path) -> list[tuple[str, str]]:
    """Return the id and the first candidate of each class for which that is not yet exported."""
    workspace = open_workspace(work)
    used = {title for choice in workspace.choices().values() for title in choice.titles}
    firsts = {m.candidates[0].title: w for w, m in workspace.matches.items() if m.candidates}
    return [(wnid, title) for title, wnid in firsts.items() if title not in used]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/")
    parser.add_argument("--against", type=Path, nargs="*", default=[], metavar="CHECKOUT")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()

    [dump] = (args.data / "testbed").resolve().glob("*.xml.bz2")
    checkouts = [THIS_CHECKOUT, *(checkout.resolve() for checkout in args.against)]
    times: dict[tuple[str, Path], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folders = {checkout: Path(tempfile.mkdtemp(dir=scratch)) for checkout in checkouts}
        for checkout, folder in folders.items():
            run(checkout, folder, "build", "--dump", dump, "--correspondences", "none")
        fresh = unused_articles(folders[THIS_CHECKOUT] / ".imagenet-wiki")
        for wnid, title in fresh[: args.rounds]:
            for checkout, folder in folders.items():
                run(checkout, folder, "decide", wnid, title, "--reviewer", "benchmark")
                for command in ("export", "--help", "review"):
                    times[command, checkout].append(run(checkout, folder, command))

    for (command, checkout), seconds in sorted(times.items()):
        median = statistics.median(seconds)
        ratio = statistics.median(times[command, THIS_CHECKOUT]) / median
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{command}, {checkout.name}: {median:.2f} s ({spread}); ours is {ratio:.2f} ×")


if __name__ == "__main__":
    main()
