"""Time `build` of a named dump from a throttled server, beside its download and its scan alone.

    python benchmarks/download_speed.py DATA FOLDER --megabytes 2000

The server is on loopback, and has the dump in Wikimedia's successor layout: 19 parts, each one
bz2 stream, with no index. The parts are made in FOLDER, and kept there for the next run.
"""

import argparse
import bz2
import re
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, build_opener

from make_dump import FOOTER, HEADER, xml_pages
from measure import measure

from imagenet_wiki.support import file_digest
from imagenet_wiki.support.http import CONNECTIONS
from imagenet_wiki.support.parallel import run_tasks

DUMP_NAME = "enwiki-2026-03-01"
# Where that dump lies on a mirror of Wikimedia's server.
DUMP_FOLDER = "other/mediawiki_content_current/enwiki/2026-03-01/xml/bzip2"
PART_COUNT = 19
# The server pauses after each piece of this size, to keep to its rate.
PIECE_BYTES = 2**16


class Part(NamedTuple):
    """One file of the dump, before it is compressed and written."""

    path: Path
    xml: bytes


def make_parts(data: Path, folder: Path, size: int) -> list[Path]:
    """Write a dump with `size` bytes of XML into `folder`, in parts, and return their paths.

    `data` is the folder that holds testbed/ and dumps/. The file of checksums is written last, and
    nothing is done if it exists.
    """
    checksums = folder / "SHA256SUMS"
    if not checksums.exists():
        folder.mkdir(parents=True, exist_ok=True)
        paths = [part.path for part, _ in run_tasks(write_part, split_dump(data, folder, size))]
        checksums.write_text("".join(f"{file_digest(path)}  {path.name}\n" for path in paths))
    return sorted(folder.glob("*.bz2"))


def split_dump(data: Path, folder: Path, size: int) -> Iterator[Part]:
    """Yield PART_COUNT parts of about equal size, which together have `size` bytes of XML."""
    pages: list[bytes] = []
    bytes_so_far = 0
    part_number = 1
    for page in xml_pages(data, size):
        if part_number < PART_COUNT and bytes_so_far >= size * part_number / PART_COUNT:
            yield join_pages(pages, folder)
            pages = []
            part_number += 1
        pages.append(page)
        bytes_so_far += len(page)
    yield join_pages(pages, folder)


def join_pages(pages: list[bytes], folder: Path) -> Part:
    """Join pages' XML into a part, whose file in `folder` is named for its first and last id."""
    path = folder / f"{DUMP_NAME}-p{page_id(pages[0])}p{page_id(pages[-1])}.xml.bz2"
    return Part(path, b"".join([HEADER.encode(), *pages, FOOTER.encode()]))


def page_id(page_xml: bytes) -> int:
    return int(re.findall(rb"<id>(\d+)", page_xml)[0])


def write_part(part: Part) -> None:
    part.path.write_bytes(bz2.compress(part.xml))


class ThrottledHandler(SimpleHTTPRequestHandler):
    """A handler that serves files at a limited rate, and logs nothing."""

    bytes_per_second: float  # for each connection

    def copyfile(self, source: Any, outputfile: Any) -> None:
        """Send a file in pieces, each no sooner than the rate allows."""
        started = time.perf_counter()
        bytes_sent = 0
        while piece := source.read(PIECE_BYTES):
            bytes_sent += len(piece)
            due = started + bytes_sent / self.bytes_per_second
            time.sleep(max(0, due - time.perf_counter()))
            outputfile.write(piece)

    def log_message(self, *_: Any) -> None:
        pass


def time_bare_download(urls: list[str]) -> float:
    """Fetch and discard the files over as many connections as we use. Return the seconds taken."""
    opener = build_opener(ProxyHandler({}))
    started = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        list(threads.map(lambda url: len(opener.open(url).read()), urls))
    return time.perf_counter() - started


def time_command(arguments: list[object], scratch: Path) -> float:
    """Empty `scratch`, run imagenet-wiki with its work folder there, and return the seconds."""
    shutil.rmtree(scratch, ignore_errors=True)
    command = [sys.executable, "-m", "imagenet_wiki", *arguments, "--work", scratch / "work"]
    return measure(command).seconds


def main() -> None:
    """Make and serve the dump, and print a Markdown table with a row of timings for each rate."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/ and dumps/")
    parser.add_argument("folder", type=Path, help="where the dump is made and kept")
    parser.add_argument("--megabytes", type=int, default=200, help="size of the XML; at least 100")
    parser.add_argument(
        "--rates", type=float, nargs="+", default=[2, 5], help="MB/s, of both connections together"
    )
    args = parser.parse_args()

    root = args.folder / f"mirror-{args.megabytes}MB"
    scratch = args.folder / "download-scratch"
    parts = make_parts(args.data, root / DUMP_FOLDER, args.megabytes * 10**6)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(ThrottledHandler, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    mirror = f"http://127.0.0.1:{server.server_port}"

    urls = [f"{mirror}/{DUMP_FOLDER}/{part.name}" for part in parts]
    ingest = ["ingest", "--dump", root / DUMP_FOLDER, "--offline"]
    build = ["build", "--dump", DUMP_NAME, "--mirror", mirror, "--dump-dir", scratch / "dumps"]
    build += ["--correspondences", "none", "--best-guess", "--out", scratch / "dataset"]
    print("| MB/s | download alone | scan alone | `build` | × the longer |\n|--:|--:|--:|--:|--:|")
    for rate in args.rates:
        ThrottledHandler.bytes_per_second = rate * 1e6 / CONNECTIONS
        download_seconds = time_bare_download(urls)
        scan_seconds = time_command(ingest, scratch)
        build_seconds = time_command(build, scratch)
        ratio = build_seconds / max(download_seconds, scan_seconds)
        print(
            f"| {rate:g} | {download_seconds:.0f} s | {scan_seconds:.0f} s "
            f"| {build_seconds:.0f} s | {ratio:.2f} |"
        )
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
