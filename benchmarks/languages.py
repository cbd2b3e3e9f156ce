"""Measure `build --languages` on two real MediaWikis that run on this machine.

    python -m benchmarks.languages DATA

It compares our names for ILSVRC's classes with Babel-ImageNet's, and checks that a build of French
texts resumes after it is killed. The English wiki has the testbed's pages, and DATA/languages has
its links to other languages and the French wiki's pages. docs/languages.md has the figures.
"""

import argparse
import contextlib
import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import opencc
import pyarrow.parquet as pq

import imagenet_wiki
from benchmarks.whole_pool import load_pool
from imagenet_wiki.support import progress
from imagenet_wiki.text.names import split_qualifier
from tests import made_dumps
from tests.sources.mediawiki import MediaWiki, Proxy
from tests.sources.server import running

LANGUAGE_CODES = ("de", "fr", "es", "it", "ru", "ja", "zh", "ar")
ILSVRC_CLASSES = 1000
# The build is killed once it has asked the French wiki for so many pages.
PAGES_BEFORE_KILL = 10
POLL_SECONDS = 0.05
# The build writes its config `languages` here.
LANGUAGES_CONFIG = "imagenet-wiki/languages"


def read_table(path: Path) -> list[dict[str, str]]:
    """Return the rows of a gzipped file of tab-separated values."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def make_french_wiki(folder: Path, pages_file: Path) -> MediaWiki:
    """Set up a MediaWiki in a folder, and load it with the file's French articles on classes."""
    with gzip.open(pages_file, "rt", encoding="utf-8") as file:
        pages = [json.loads(line) for line in file]
    xml = "".join(
        made_dumps.page(page["title"], page["wikitext"], 1)
        for page in pages
        if page["lang"] == "fr" and page["kind"] == "class"
    )
    wiki = MediaWiki(folder, "fr")
    wiki.load(made_dumps.header() + xml + made_dumps.FOOTER)
    return wiki


def babel_names(published_names: list[dict[str, str]], code: str) -> dict[str, str]:
    """Return Babel-ImageNet's name for each wnid in one language, from the rows of names.tsv."""
    names = {
        row["wnid"]: row["name"]
        for row in published_names
        if row["source"] == "babel" and row["lang"] == code
    }
    if code == "zh":
        # Theirs are in both scripts, and ours are in simplified characters.
        simplify = opencc.OpenCC("t2s").convert
        return {wnid: simplify(name) for wnid, name in names.items()}
    return names


def print_agreement(rows: list[dict], published_names: list[dict[str, str]]) -> None:
    """Print, for each language, how many classes we name and how often Babel-ImageNet agrees.

    `rows` are those of our config `languages`.
    """
    print(
        "| | with a name | in both | the same, case aside | the bare title is | the same case too |"
    )
    for code in LANGUAGE_CODES:
        ours = {row["wnid"]: row for row in rows if row["language"] == code}
        theirs = babel_names(published_names, code)
        pairs = [(ours[wnid], theirs[wnid]) for wnid in ours.keys() & theirs.keys()]
        counts = (
            sum(row["name"].lower() == name.lower() for row, name in pairs),
            sum(split_qualifier(row["title"])[0].lower() == name.lower() for row, name in pairs),
            sum(row["name"] == name for row, name in pairs),
        )
        shares = " | ".join(f"{count / len(pairs):.0%}" for count in counts)
        print(f"| {code} | {len(ours) / ILSVRC_CLASSES:.0%} | {len(pairs)} | {shares} |")


def measure_names(options: dict, english_proxy: Proxy, data: Path) -> None:
    """Build with names in all languages, and print what they cost and how good they are.

    `options` are keywords of `build`. The proxy counts the requests to the English wiki.
    """
    # A first build fetches the English pages, so that the second asks only for the names.
    imagenet_wiki.build(**options)
    requests_before = len(english_proxy.requests)
    imagenet_wiki.build(**options, languages="all")
    rows = pq.read_table(LANGUAGES_CONFIG).to_pylist()
    requests = len(english_proxy.requests) - requests_before
    languages = len({row["language"] for row in rows})
    print(f"{len(rows):,} names in {languages} languages: {requests} requests")
    print_agreement(rows, read_table(data / "languages" / "names.tsv.gz"))


def measure_resuming(options: dict, french_proxy: Proxy) -> None:
    """Kill a build of French texts and run it again. Print how many pages were asked for.

    `options` are keywords of `build`. The proxy counts the requests to the French wiki.
    """

    def count_html_requests() -> int:
        return sum("rest.php" in request.path for request in french_proxy.requests)

    command = [sys.executable, "-m", "imagenet_wiki", "build", "--languages", "fr", "--texts"]
    for name, value in options.items():
        command += [f"--{name}", str(value)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        while count_html_requests() < PAGES_BEFORE_KILL and process.poll() is None:
            time.sleep(POLL_SECONDS)
        process.kill()
    requests_at_kill = count_html_requests()
    subprocess.run(command, check=True, capture_output=True)
    rows = pq.read_table(LANGUAGES_CONFIG).to_pylist()
    rows_with_text = [row for row in rows if row["text"]]
    revisions = {row["revision_id"] for row in rows_with_text}
    print(f"French: {len(rows)} names, and {len(revisions)} articles with text.")
    print(f"Killed after {requests_at_kill} requests for HTML; {count_html_requests()} in all.")
    for row in rows_with_text[:3]:
        print(f"  {row['name']}: {row['abstract'][:150]!r}")


def main() -> None:
    """Serve the two wikis from a temporary folder, and take both measurements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), progress.silenced():
        os.environ["IMAGENET_WIKI_CACHE"] = f"{scratch}/cache"
        for code in ("en", "fr"):
            Path(code).mkdir()
        english = MediaWiki(Path(scratch, "en"))
        load_pool(english, next(data.glob("testbed/*multistream.xml.bz2")))
        french = make_french_wiki(Path(scratch, "fr"), data / "languages" / "pages.jsonl.gz")
        with (
            english.serving() as english_server,
            french.serving() as french_server,
            running(Proxy(english_server)) as english_proxy,
            running(Proxy(french_server)) as french_proxy,
        ):
            links = [
                (row["english_title"], row["lang"], row["title"])
                for row in read_table(data / "languages/links.tsv.gz")
            ]
            english.link(links, {"fr": f"{french_proxy.url}/api.php"})
            options = {
                "dump": "enwiki-live",
                "classes": "1k",
                "api": english_proxy.url,
                "render": "local",
                "correspondences": data / "published",
                "links": "none",
            }
            measure_names(options, english_proxy, data)
            measure_resuming(options, french_proxy)


if __name__ == "__main__":
    main()
