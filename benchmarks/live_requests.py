"""Count and time the requests of `--dump enwiki-live`, against a stand-in for Wikipedia.

python -m benchmarks.live_requests DATA [--lists 1k birds 21k] [--seconds 0.4 1.5]
python -m benchmarks.live_requests DATA --pool [--lists birds 21k]

The stand-in enforces Wikimedia's limits on a simulated clock. It holds the pool's pages, and a
made-up page for each proposed or listed title that the pool lacks. With --pool it holds the pool
alone, and what a build settles there is compared with a scan of the same pages.
"""

import argparse
import bz2
import contextlib
import os
import re
import tempfile
import time
from collections.abc import Iterator
from html import unescape
from pathlib import Path

import imagenet_wiki
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.curated import nearest_titles
from imagenet_wiki.classes.proposals import SAME, bundled_proposals
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import progress
from imagenet_wiki.workspace import open_workspace
from tests.sources.wikimedia import CONTACT, Wikimedia

POOL = "pool/enwiki-pool-openings.xml.bz2"
BIRDS = "class-lists/cub200_classes.txt"
BIRD_TITLES = "class-lists/cub200_titles.csv"
LISTS = ("1k", "birds", "21k")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--lists", nargs="+", choices=LISTS, default=LISTS)
    parser.add_argument("--seconds", nargs="+", type=float, default=[0.4, 1.5], help="an answer")
    parser.add_argument("--pool", action="store_true", help="compare with a scan of the pool")
    arguments = parser.parse_args()
    pages = read_pages(arguments.data / POOL)
    if arguments.pool:
        compare_with_scan(arguments.data, pages, arguments.lists)
        return
    pages = made_up_pages(arguments.data) | pages
    print("list   answer  requests  for HTML  on the wiki  our CPU  with text  violations")
    for name in arguments.lists:
        for seconds in arguments.seconds:
            time_build(arguments.data, pages, name, seconds)


def read_pages(dump: Path) -> dict[str, str]:
    """Return the wikitext of a dump's pages, by title."""
    xml = bz2.decompress(dump.read_bytes()).decode()
    found = re.findall(r"(?s)<title>(.*?)</title>.*?<text\b[^>]*>(.*?)</text>", xml)
    return {unescape(title): unescape(text) for title, text in found}


def made_up_pages(data: Path) -> dict[str, str]:
    """Return a page for each title that a proposal or a list gives a class, or that birds have.

    A class's own page is the class's definition, and any other is no more than its title.
    """
    classes = load_classes("21k", offline=True)
    published = read_alignment(data / "published")
    pages = {title: f"'''{title}'''." for title in nearest_titles(classes).values()}
    for c in classes:
        proposal = bundled_proposals()[c.wnid]
        for title in (*proposal.titles[:1], *published.get(c.wnid, ())):
            if proposal.relation == SAME or c.wnid in published:
                pages[title] = f"The '''{title.partition(' (')[0]}''' is {c.gloss}."
            else:
                pages.setdefault(title, f"'''{title}'''.")
    for titles in read_alignment(data / BIRD_TITLES).values():
        for title in titles:
            pages.setdefault(title, f"The '''{title}''' is a species of bird.")
    return {title[0].upper() + title[1:]: text for title, text in pages.items()}


@contextlib.contextmanager
def fresh_project() -> Iterator[None]:
    """Work in an empty folder, with an empty cache, and without the build's messages."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), progress.silenced():
        os.environ["IMAGENET_WIKI_CACHE"] = f"{folder}/cache"
        yield


def list_options(data: Path, name: str, published: Path) -> dict[str, object]:
    """Return the options of `build` for one of LISTS. ImageNet's take the `published` titles."""
    options = {"classes": name, "correspondences": published}
    if name == "birds":
        options = {"classes": data / BIRDS, "kind": "bird"}
    return options | {"workers": 1, "out": name}


def time_build(data: Path, pages: dict[str, str], name: str, seconds: float) -> None:
    """Build one list with the default options, and print its line of the table."""
    options = list_options(data, name, data / "published")
    with fresh_project(), Wikimedia(pages, seconds).standing_in() as wiki:
        cpu_before = time.thread_time()
        imagenet_wiki.build("enwiki-live", api=wiki.api, contact=CONTACT, **options)
        cpu_seconds = time.thread_time() - cpu_before
        with_text = sum(bool(c.titles) for c in open_workspace(offline=True).choices().values())
    for_html = sum("rest.php" in request.path for request in wiki.requests)
    print(
        f"{name:<6} {seconds:4.1f} s {len(wiki.requests):9,} {for_html:9,} "
        f"{wiki.clock.now / 60:8.1f} min {cpu_seconds:6.0f} s {with_text:10,} "
        f"{len(wiki.violations):11}",
        flush=True,
    )


def compare_with_scan(data: Path, pages: dict[str, str], lists: list[str]) -> None:
    """Print how many classes are settled on the pool, and how rightly, by the API and by a scan."""
    birds = load_classes(data / BIRDS, offline=True)
    bird_titles = read_alignment(data / BIRD_TITLES).values()
    references = {
        "birds": {c.wnid: titles for c, titles in zip(birds, bird_titles, strict=True)},
        "21k": read_alignment(data / "pool/reference.csv"),
    }
    print("list   route  requests  automatic  also by scan  with reference  right")
    with fresh_project():
        for name in filter(references.get, lists):
            options = list_options(data, name, data / "pool/published.csv")
            imagenet_wiki.build(data / POOL, offline=True, **options)
            by_scan = automatic_titles()
            right_titles = open_workspace(offline=True).index.articles_of(references[name])
            print(f"{name:<6} scan  {0:9} {scores(by_scan, by_scan, right_titles)}", flush=True)
            with Wikimedia(pages).standing_in() as wiki:
                live = {"api": wiki.api, "contact": CONTACT, "render": "local"}
                imagenet_wiki.build("enwiki-live", **live, **options)
            line = scores(automatic_titles(), by_scan, right_titles)
            print(f"{name:<6} live  {len(wiki.requests):9,} {line}", flush=True)


def scores(
    titles: dict[str, str], by_scan: dict[str, str], right_titles: dict[str, tuple[str, ...]]
) -> str:
    """Return the last columns of a line of the comparison. Each argument is by class id."""
    judged = [titles[wnid] in right_titles[wnid] for wnid in titles.keys() & right_titles.keys()]
    shared = len(titles.items() & by_scan.items())
    return f"{len(titles):10,} {shared:13,} {len(judged):15,} {sum(judged) / len(judged):6.1%}"


def automatic_titles() -> dict[str, str]:
    """Return the article of each class that the last build settled automatically."""
    choices = open_workspace(offline=True).choices()
    return {wnid: c.titles[0] for wnid, c in choices.items() if c.status == "automatic"}


if __name__ == "__main__":
    main()
