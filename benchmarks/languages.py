"""Names for ILSVRC's classes against Babel-ImageNet's, and French texts, on real local MediaWikis.

python -m benchmarks.languages DATA

The English wiki has the testbed's pages, and DATA/languages' links. The French one has its pages.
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

CODES = ("de", "fr", "es", "it", "ru", "ja", "zh", "ar")


def table(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def french_wiki(folder: Path, pages: Path) -> MediaWiki:
    with gzip.open(pages, "rt", encoding="utf-8") as file:
        kept = [p for p in map(json.loads, file) if (p["lang"], p["kind"]) == ("fr", "class")]
    xml = "".join(made_dumps.page(page["title"], page["wikitext"], 1) for page in kept)
    (wiki := MediaWiki(folder, "fr")).load(made_dumps.header() + xml + made_dumps.FOOTER)
    return wiki


def compare(rows: list[dict], names: list[dict[str, str]]) -> None:
    print(
        "| | with a name | in both | the same, case aside | the bare title is | the same case too |"
    )
    for code in CODES:
        ours = {row["wnid"]: row for row in rows if row["language"] == code}
        theirs = {
            n["wnid"]: n["name"] for n in names if (n["source"], n["lang"]) == ("babel", code)
        }
        if code == "zh":  # Theirs are in both scripts.
            theirs = {wnid: opencc.OpenCC("t2s").convert(name) for wnid, name in theirs.items()}
        both = [(ours[w], theirs[w]) for w in ours.keys() & theirs.keys()]
        counts = (
            sum(row["name"].lower() == name.lower() for row, name in both),
            sum(split_qualifier(row["title"])[0].lower() == name.lower() for row, name in both),
            sum(row["name"] == name for row, name in both),
        )
        shares = " | ".join(f"{count / len(both):.0%}" for count in counts)
        print(f"| {code} | {len(ours) / 1000:.0%} | {len(both)} | {shares} |")


def killed_and_resumed(options: dict, french: Proxy) -> None:
    def rendered() -> int:
        return sum("action=parse" in request.query for request in french.requests)

    flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    command = [
        sys.executable,
        "-m",
        "imagenet_wiki",
        "build",
        *flags,
        "--languages",
        "fr",
        "--texts",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        while rendered() < 10 and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    before = rendered()
    subprocess.run(command, check=True, capture_output=True)
    rows = pq.read_table("imagenet-wiki/languages").to_pylist()
    texts = {row["revision_id"] for row in rows if row["text"]}
    print(f"French: {len(rows)} names, and {len(texts)} articles with text.")
    print(f"Killed after {before} requests for HTML; {rendered()} in all.")
    print(
        *(f"  {r['name']}: {r['abstract'][:150]!r}" for r in [r for r in rows if r["text"]][:3]),
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), progress.silenced():
        os.environ["IMAGENET_WIKI_CACHE"] = f"{scratch}/cache"
        for code in ("en", "fr"):
            Path(code).mkdir()
        load_pool(
            english := MediaWiki(Path(scratch, "en")),
            next(data.glob("testbed/*multistream.xml.bz2")),
        )
        french = french_wiki(Path(scratch, "fr"), data / "languages" / "pages.jsonl.gz")
        with (
            english.serving() as en,
            french.serving() as fr,
            running(Proxy(en)) as proxy,
            running(Proxy(fr)) as before_french,
        ):
            links = [
                (r["english_title"], r["lang"], r["title"])
                for r in table(data / "languages/links.tsv.gz")
            ]
            english.link(links, {"fr": f"{before_french.url}/api.php"})
            options = {"dump": "enwiki-live", "classes": "1k", "api": proxy.url, "render": "local"}
            options |= {"correspondences": data / "published", "links": "none"}
            imagenet_wiki.build(**options)
            before = len(proxy.requests)
            imagenet_wiki.build(**options, languages="all")
            rows = pq.read_table("imagenet-wiki/languages").to_pylist()
            requests = len(proxy.requests) - before
            languages = len({row["language"] for row in rows})
            print(f"{len(rows):,} names in {languages} languages: {requests} requests")
            compare(rows, table(data / "languages" / "names.tsv.gz"))
            killed_and_resumed(options, before_french)


if __name__ == "__main__":
    main()
