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
from imagenet_wiki.text.passes.holes import OMISSION

HELD_OUT_SEED = 13
VERBATIM = re.compile(
    r"<(nowiki|math|code|pre|source|syntaxhighlight|chem|ce)\b[^>/]*>.*?</\1>", re.S
)
MARKUP = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|<ref|thumb\||''|&nbsp;|^Category:|\(\s*[),;]|\[\s*[\],;]", re.M
)
# Markup that is slow or worse in a parser: what opens the page, what repeats, what closes it.
HOSTILE = {
    "templates": ("", "{{convert|3|to|5|kg}} ", ""),
    "one long quotation": ("{{quote|", "[[a|''b'']] <x> {{lang|fr|c}} [d ", "}}"),
    "one long list": ("{{hlist", "|a", "}}"),
    "deep nesting": ("", "{{nowrap|" * 20 + "x" + "}}" * 20, ""),
    "unknown tags": ("", "<x>y", ""),
    "stray closers": ("", "}} ]] </div> ", ""),
    "emphasis": ("", "'''a'' ", ""),
    "scars": ("", "a ({{cn}}; ) (", ""),
    "stumps": ("", "It is red, and weighs {{odd}}. ", ""),
    "wrappers": ("", "It is {{odd|bright red}} above. ", ""),
    "headings": ("", "==a==\nb\n", ""),
}


def wikiextractor(wikitext: str) -> str:
    extractor = Extractor("1", "1", "", "Page", [])
    return "\n".join(extractor.clean_text(wikitext, html_safe=False))


def strip_code(wikitext: str) -> str:
    return mwparserfromhell.parse(wikitext).strip_code()


RENDERERS = {"imagenet-wiki": plain_text, "wikiextractor": wikiextractor, "strip_code": strip_code}


def articles(dump: Path) -> Iterator[tuple[str, str]]:
    with bz2.open(dump) as file:
        for page in mwxml.Dump.from_file(file):
            for revision in page:
                if page.namespace == 0 and not page.redirect:
                    yield page.title, revision.text or ""


def real_pages(data: Path) -> list[tuple[str, str]]:
    lines = (data / "testbed/articles.tsv").read_text(encoding="utf-8").splitlines()
    origin = dict(line.split("\t") for line in lines)
    dump = data / "testbed/enwiki-testbed-pages-articles-multistream.xml.bz2"
    pages = [page for page in articles(dump) if origin[page[0]].startswith("wikitext")]
    for name, title in (("pages", "name"), ("recent", "title")):
        with gzip.open(data / f"extraction/{name}.jsonl.gz") as file:
            pages += [(page[title], page["wikitext"]) for page in map(json.loads, file)]
    return pages


def rows(data: Path, name: str) -> list[dict]:
    lines = (data / f"extraction/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def flat(text: str) -> str:
    return " ".join(text.split()).replace("\u2044", "/")


def passes(case: dict, renderer: Callable[[str], str]) -> bool:
    text = flat(renderer(case["wikitext"]))
    wanted, unwanted = case["must_contain"], case["must_not_contain"]
    return all(part in text for part in wanted) and not any(part in text for part in unwanted)


def match_rates(name: str, calls: list[dict]) -> None:
    """The share of calls that render exactly as on Wikipedia."""
    matches = [
        flat(render(call["wikitext"], title=call.get("title", "")).text) == flat(call["expected"])
        for call in calls
    ]
    # Nobody who works on the rules should read these calls, so the misses are not printed.
    held_out = random.Random(HELD_OUT_SEED).sample(matches, len(matches) // 3)
    print(f"{name}.jsonl")
    for label, part in (("all calls", matches), ("held out", held_out)):
        print(f"  {label:<14} {sum(part):,} of {len(part):,} ({sum(part) / len(part):.1%})")


def cpu_seconds(renderer: Callable[[str], str], texts: list[str]) -> tuple[float, list[str]]:
    """The least of three runs, and the results."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        results = [renderer(text) for text in texts]
        seconds.append(time.process_time() - start)
    return min(seconds), results


def compare(pages: list[tuple[str, str]]) -> None:
    sources = [source for _, source in pages]
    print(f"\n{len(pages):,} pages, {sum(len(s.encode()) for s in sources) / 1e6:.1f} MB")
    runs = {name: cpu_seconds(renderer, sources) for name, renderer in RENDERERS.items()}
    base_seconds, base_texts = runs["wikiextractor"]
    for name, (seconds, texts) in runs.items():
        # Markup may stand inside nowiki, math and code, so a page is judged without those.
        unclean = [
            title
            for (title, source), text in zip(pages, texts, strict=True)
            if MARKUP.search(text) and MARKUP.search(RENDERERS[name](VERBATIM.sub("x", source)))
        ]
        length = sum(map(len, texts)) / sum(map(len, base_texts))
        print(
            f"  {name:<14} clean {1 - len(unclean) / len(pages):6.1%}   against wikiextractor: "
            f"length {length:.1%}, CPU time {seconds / base_seconds:.2f}x"
        )
        if name == "imagenet-wiki" and unclean:
            print("    not clean:", "; ".join(unclean))


def scaling(pages: list[tuple[str, str]]) -> None:
    print("\nCPU time for ten times the text")
    longest = max((source for _, source in pages), key=len)
    shapes = {"the longest real page": (longest, longest * 10)}
    for name, (start, unit, end) in HOSTILE.items():
        repeats = 18_000 // len(unit)
        shapes[name] = (start + unit * repeats + end, start + unit * repeats * 10 + end)
    for name, texts in shapes.items():
        small, large = (cpu_seconds(plain_text, [text])[0] for text in texts)
        print(f"  {name:<22} {large / small:4.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the wikitext renderer.")
    parser.add_argument("data", type=Path, help="the folder of real data")
    data = parser.parse_args().data
    for file in ("cases", "cases-templates"):
        cases = rows(data, file)
        print(f"{file}.jsonl: {len(cases)} cases")
        for name, renderer in RENDERERS.items():
            print(f"  {name:<14} {sum(passes(case, renderer) for case in cases)}")
    for file in ("convert", "templates"):
        match_rates(file, rows(data, file))
    pages = real_pages(data)
    compare(pages)
    rendered = [render(source) for _, source in pages]
    dropped = sum((article.dropped_templates for article in rendered), Counter())
    print(f"  {sum(article.text.count(OMISSION) for article in rendered)} omissions marked")
    print(f"  {dropped.total():,} unknown templates dropped; most often", dropped.most_common(8))
    print("\nOther real pages: dumps/enwiki-10k.xml.bz2 and dumps/enwiki-latest-*", end="")
    dumps = [data / "dumps/enwiki-10k.xml.bz2", *data.glob("dumps/enwiki-latest-*.bz2")]
    compare([page for dump in dumps for page in articles(dump)])
    scaling(pages)


if __name__ == "__main__":
    main()
