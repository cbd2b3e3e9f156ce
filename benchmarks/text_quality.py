"""Measure the renderer against wikiextractor and mwparserfromhell's strip_code.

    pip install wikiextractor
    python benchmarks/text_quality.py DATA

The data folder holds extraction/, testbed/ and dumps/.
"""

import argparse
import bz2
import gzip
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import mwparserfromhell
import mwxml
from wikiextractor.extract import Extractor

from imagenet_wiki.text import plain_text, render
from imagenet_wiki.text.marks import OMISSION

# This seed picks the third of the template calls that is held out.
HELD_OUT_SEED = 13
# Each time is the least of so many runs.
TIMED_RUNS = 3
# The smaller of each two hostile pages is about this long.
HOSTILE_PAGE_CHARACTERS = 18_000
# The content of these elements is shown as typed, so markup in it is no fault.
VERBATIM = re.compile(
    r"<(nowiki|math|code|pre|source|syntaxhighlight|chem|ce)\b[^>/]*>.*?</\1>", re.S
)
# This finds leftover markup, and brackets that are empty or open on a comma or a semicolon.
LEFTOVER_MARKUP = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|<ref|thumb\||''|&nbsp;|^Category:|\(\s*[),;]|\[\s*[\],;]", re.M
)
# These pages are slow or worse in a parser. Each is (its start, what repeats, its end).
HOSTILE = {
    "templates": ("", "{{convert|3|to|5|kg}} ", ""),
    "one long quotation": ("{{quote|", "[[a|''b'']] <x> {{lang|fr|c}} [d ", "}}"),
    "one long list": ("{{hlist", "|a", "}}"),
    "deep nesting": ("", "{{nowrap|" * 20 + "x" + "}}" * 20, ""),
    "unknown tags": ("", "<x>y", ""),
    "stray closers": ("", "}} ]] </div> ", ""),
    "emphasis": ("", "'''a'' ", ""),
    "empty brackets": ("", "a ({{cn}}; ) (", ""),
    "lost words": ("", "It is red, and weighs {{odd}}. ", ""),
    "wrappers": ("", "It is {{odd|bright red}} above. ", ""),
    "headings": ("", "==a==\nb\n", ""),
}


def wikiextractor(wikitext: str) -> str:
    extractor = Extractor("1", "1", "", "Page", [])
    return "\n".join(extractor.clean_text(wikitext, html_safe=False))


def strip_code(wikitext: str) -> str:
    return mwparserfromhell.parse(wikitext).strip_code()


RENDERERS = {"imagenet-wiki": plain_text, "wikiextractor": wikiextractor, "strip_code": strip_code}


def dump_articles(dump: Path) -> Iterator[tuple[str, str]]:
    """Yield the (title, wikitext) of each article in a dump, without the redirects."""
    with bz2.open(dump) as file:
        for page in mwxml.Dump.from_file(file):
            for revision in page:
                if page.namespace == 0 and not page.redirect:
                    yield page.title, revision.text or ""


def real_pages(data: Path) -> list[tuple[str, str]]:
    """Return (title, wikitext) for extraction/'s pages and the testbed's that are real wikitext."""
    lines = (data / "testbed/articles.tsv").read_text(encoding="utf-8").splitlines()
    origins = dict(line.split("\t") for line in lines)
    dump = data / "testbed/enwiki-testbed-pages-articles-multistream.xml.bz2"
    pages = [
        (title, wikitext)
        for title, wikitext in dump_articles(dump)
        if origins[title].startswith("wikitext")
    ]
    for file_name, title_key in (("pages", "name"), ("recent", "title")):
        with gzip.open(data / f"extraction/{file_name}.jsonl.gz") as file:
            pages += [(page[title_key], page["wikitext"]) for page in map(json.loads, file)]
    return pages


def read_cases(data: Path, name: str) -> list[dict]:
    """Return the records of extraction/NAME.jsonl."""
    lines = (data / f"extraction/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def normalise(text: str) -> str:
    """Return text with single spaces, and with a plain slash in its fractions."""
    return " ".join(text.split()).replace("\u2044", "/")


def passes(case: dict, renderer: Callable[[str], str]) -> bool:
    """Say whether a case's rendered text has all that it must, and nothing that it must not."""
    text = normalise(renderer(case["wikitext"]))
    has_wanted = all(part in text for part in case["must_contain"])
    return has_wanted and not any(part in text for part in case["must_not_contain"])


def print_match_rates(name: str, calls: list[dict]) -> None:
    """Print the share of template calls that render as on Wikipedia: of all, and of a third."""
    matches = []
    for call in calls:
        text = render(call["wikitext"], title=call.get("title", "")).text
        matches.append(normalise(text) == normalise(call["expected"]))
    # Nobody who works on the rules should read these calls, so the misses are not printed.
    held_out = random.Random(HELD_OUT_SEED).sample(matches, len(matches) // 3)
    print(f"{name}.jsonl")
    for label, part in (("all calls", matches), ("held out", held_out)):
        print(f"  {label:<14} {sum(part):,} of {len(part):,} ({sum(part) / len(part):.1%})")


def time_renderer(renderer: Callable[[str], str], sources: list[str]) -> tuple[float, list[str]]:
    """Render all the pages a few times. Return the least CPU seconds of a run, and the texts."""
    seconds = []
    for _ in range(TIMED_RUNS):
        start = time.process_time()
        texts = [renderer(source) for source in sources]
        seconds.append(time.process_time() - start)
    return min(seconds), texts


def is_clean(text: str, source: str, renderer: Callable[[str], str]) -> bool:
    """Say whether `text`, which the renderer made of `source`, has no leftover markup."""
    if not LEFTOVER_MARKUP.search(text):
        return True
    # Markup may stand inside nowiki, math and code, so the page is judged again without those.
    return not LEFTOVER_MARKUP.search(renderer(VERBATIM.sub("x", source)))


def print_comparison(pages: list[tuple[str, str]]) -> None:
    """Print each renderer's share of clean pages, and its length and time against wikiextractor's.

    Each page is (title, wikitext).
    """
    sources = [source for _, source in pages]
    megabytes = sum(len(source.encode()) for source in sources) / 1e6
    print(f"\n{len(pages):,} pages, {megabytes:.1f} MB")
    runs = {name: time_renderer(renderer, sources) for name, renderer in RENDERERS.items()}
    base_seconds, base_texts = runs["wikiextractor"]
    for name, (seconds, texts) in runs.items():
        unclean = [
            title
            for (title, source), text in zip(pages, texts, strict=True)
            if not is_clean(text, source, RENDERERS[name])
        ]
        length = sum(map(len, texts)) / sum(map(len, base_texts))
        print(
            f"  {name:<14} clean {1 - len(unclean) / len(pages):6.1%}   against wikiextractor: "
            f"length {length:.1%}, CPU time {seconds / base_seconds:.2f}x"
        )
        if name == "imagenet-wiki" and unclean:
            print("    not clean:", "; ".join(unclean))


def print_losses(pages: list[tuple[str, str]]) -> None:
    """Print how many omissions our renderer marks, and which templates it drops most often."""
    articles = [render(source) for _, source in pages]
    dropped = sum((article.dropped_templates for article in articles), Counter())
    print(f"  {sum(article.text.count(OMISSION) for article in articles)} omissions marked")
    print(f"  {dropped.total():,} unknown templates dropped; most often", dropped.most_common(8))


def print_scaling(pages: list[tuple[str, str]]) -> None:
    """Print how our time grows with ten times the text, for a real page and for hostile ones."""
    print("\nCPU time for ten times the text")
    longest = max((source for _, source in pages), key=len)
    small_and_large = {"the longest real page": (longest, longest * 10)}
    for name, (start, repeated, end) in HOSTILE.items():
        body = repeated * (HOSTILE_PAGE_CHARACTERS // len(repeated))
        small_and_large[name] = (start + body + end, start + body * 10 + end)
    for name, (small, large) in small_and_large.items():
        small_seconds, _ = time_renderer(plain_text, [small])
        large_seconds, _ = time_renderer(plain_text, [large])
        print(f"  {name:<22} {large_seconds / small_seconds:4.1f}x")


def main() -> None:
    """Print the figures of docs/text.md for wikitext."""
    parser = argparse.ArgumentParser(description="Measure the wikitext renderer.")
    parser.add_argument("data", type=Path, help="the folder of real data")
    data = parser.parse_args().data
    for file in ("cases", "cases-templates"):
        cases = read_cases(data, file)
        print(f"{file}.jsonl: {len(cases)} cases")
        for name, renderer in RENDERERS.items():
            print(f"  {name:<14} {sum(passes(case, renderer) for case in cases)}")
    for file in ("convert", "templates"):
        print_match_rates(file, read_cases(data, file))
    pages = real_pages(data)
    print_comparison(pages)
    print_losses(pages)
    print("\nOther real pages: dumps/enwiki-10k.xml.bz2 and dumps/enwiki-latest-*", end="")
    dumps = [data / "dumps/enwiki-10k.xml.bz2", *data.glob("dumps/enwiki-latest-*.bz2")]
    print_comparison([page for dump in dumps for page in dump_articles(dump)])
    print_scaling(pages)


if __name__ == "__main__":
    main()
