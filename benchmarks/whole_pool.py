"""Count the requests that `21k` takes from a real MediaWiki with all of the pool, and rehearse
scripts/release against that wiki and a stand-in for the Hub.

python -m benchmarks.whole_pool DATA WIKI_FOLDER [--release]
"""

import argparse
import bz2
import contextlib
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from html import unescape
from pathlib import Path

import imagenet_wiki
from imagenet_wiki.workspace import open_workspace
from tests import made_dumps
from tests.dataset.hub import Hub
from tests.helpers import REPOSITORY
from tests.sources.mediawiki import MediaWiki, Proxy
from tests.sources.server import running

TIME = "20200101000000"


def load_pool(wiki: MediaWiki, pool: Path) -> None:
    """Straight into its tables: importDump.php would take hours over 220,000 pages."""
    wiki.load(made_dumps.header() + made_dumps.page("A first page", "x", 1) + made_dumps.FOOTER)
    pages = re.split("<page>", bz2.decompress(pool.read_bytes()).decode())[1:]
    with sqlite3.connect(wiki.database) as db:

        def insert(table: str, **cells: object) -> None:
            marks = ", ".join("?" * len(cells))
            db.execute(
                f"INSERT OR IGNORE INTO {table} ({', '.join(cells)}) VALUES ({marks})",
                [*cells.values()],
            )

        for n, page in enumerate(pages, 100):
            title, text = (
                unescape(re.findall(rf"(?s)<{tag}\b.*?>(.*?)</{tag}>", page)[0])
                for tag in ("title", "text")
            )
            target = "".join(map(unescape, re.findall('<redirect title="(.*?)"', page)))
            size, key = len(text.encode()), title.replace(" ", "_")
            of_page = {"page_random": 0, "page_touched": TIME, "page_is_redirect": bool(target)}
            insert(
                "page",
                page_id=n,
                page_namespace=0,
                page_title=key,
                page_latest=n,
                page_len=size,
                **of_page,
            )
            insert(
                "revision",
                rev_id=n,
                rev_page=n,
                rev_actor=1,
                rev_timestamp=TIME,
                rev_len=size,
                rev_sha1="x",
            )
            insert("revision_comment_temp", revcomment_rev=n, revcomment_comment_id=1)
            insert("text", old_id=n, old_text=text, old_flags="utf-8")
            insert(
                "content",
                content_id=n,
                content_size=size,
                content_sha1="x",
                content_model=1,
                content_address=f"tt:{n}",
            )
            insert("slots", slot_revision_id=n, slot_role_id=1, slot_content_id=n, slot_origin=n)
            if target:
                insert(
                    "redirect",
                    rd_from=n,
                    rd_namespace=0,
                    rd_title=target.replace(" ", "_"),
                    rd_interwiki="",
                    rd_fragment="",
                )
            else:
                insert("searchindex", rowid=n, si_title=title.lower(), si_text=text.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("wiki", type=lambda path: Path(path).resolve(), help="it is kept")
    parser.add_argument("--release", action="store_true")
    given = parser.parse_args()
    pool, is_new = given.data / "pool" / "enwiki-pool-openings.xml.bz2", not given.wiki.exists()
    given.wiki.mkdir(exist_ok=True)
    wiki = MediaWiki(given.wiki)
    if is_new:
        load_pool(wiki, pool)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        wiki.serving() as url,
        running(Proxy(url)) as proxy,
    ):
        os.environ["IMAGENET_WIKI_CACHE"] = f"{scratch}/cache"
        if given.release:
            return rehearse(proxy, given.data)
        settled = {}
        for name, dump, api in (("live", "enwiki-live", proxy.url), ("scan", pool, None)):
            options = {"correspondences": "none", "proposals": "bundled", "api": api}
            imagenet_wiki.build(dump, classes="21k", work=name, **options)
            matches = open_workspace(name, offline=True).matches
            settled[name] = {(w, m.candidates[0].title) for w, m in matches.items() if m.automatic}
        print(
            f"requests: {len(proxy.requests):,}; {len(proxy.requests) / len(matches):.3f} a class"
        )
        both = len(settled["scan"] & settled["live"])
        print(f"settled: { ({n: len(of) for n, of in settled.items()}) }, and {both:,} alike")


def rehearse(proxy: Proxy, data: Path) -> None:
    with running(Hub()) as hub:
        options = ["--api", proxy.url, "--correspondences", data / "pool" / "published.csv"]
        options += ["--links", "none", "--least-share", "0.2"]  # The pool lacks most articles.
        options += ["--ilsvrc-gaps", "1000"]
        command = [
            sys.executable,
            REPOSITORY / "scripts" / "release",
            "lab/data",
            *options,
        ]
        subprocess.run(command, env=hub.environment(Path.cwd()), check=True)
        print(f"the Hub has {sorted(hub.files)}, tagged {list(hub.tags)}")
        print(f"requests to the wiki: {len(proxy.requests):,}")


if __name__ == "__main__":
    main()
