"""Measure the reading of Wikipedia's HTML, and the templates of its other languages.

    python benchmarks/html_quality.py DATA [--misses]

The data folder holds languages/. docs/text.md says what each figure means.
"""

import argparse
import gzip
import json
import random
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import lxml.html

from imagenet_wiki.text import render

HELD_OUT_SEED = 29
STYLE = re.compile(r"mw-parser-output|\{[\w -]+:[^{}]+\}|@media|\bdisplay:\s*none")
NOTE_MARK = re.compile(r"\[(?:\w{1,5} )?[0-9]{1,3}\]|↑")
SOUNDS = "//*[contains(@class, 'IPA') or contains(@class, 'API') or contains(@class, 'audio')]"
NOTICES = "//p//*[self::sup[starts-with(normalize-space(), '[')] or contains(@class, 'noprint')]"


def rows(data: Path, name: str) -> list[dict]:
    with gzip.open(data / "languages" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def plain(text: str) -> str:
    """Without white space, invisible signs, or our way of writing what is raised."""
    text = unicodedata.normalize("NFKC", re.sub(r"\^\(([^()]*)\)", r"\1", text))
    return re.sub(r"[\s^\u00ad\u200b-\u200f\u2060\ufeff]", "", re.sub("[−–]", "-", text))


def texts(tree, path: str) -> list[str]:
    found = {plain(element.text_content()) for element in tree.xpath(path)}
    return sorted(filter(None, found), key=len, reverse=True)


def without(text: str, pieces: list[str]) -> str:
    for piece in pieces:
        text = text.replace(piece, "")
    return text


def link_lists(tree) -> list[str]:
    """Navigation boxes, and lists of which every item leads to another site."""
    away = "a[contains(@class, 'external')][not(ancestor::sup)]"
    lists = f"//ul[count(li) > 1][not(li[not(.//{away})])] | //*[contains(@class, 'navbox')]//ul"
    return [text for text in texts(tree, lists) if len(text) > 60]


def score(page: dict, language: str, show_misses: bool) -> Counter:
    tree = lxml.html.document_fromstring(page["html"])
    for style in tree.xpath("//style"):
        style.drop_tree()
    sounds = [sound for sound in texts(tree, SOUNDS) if len(sound) > 3]
    notices = [notice for notice in texts(tree, NOTICES) if notice[0] in "[(" and len(notice) > 2]
    text = render(page["html"], html=True, language=language).text
    whole, counts = plain(text), Counter(pages=1)
    for paragraph in page["paragraphs"]:
        expected = plain(paragraph)
        if any(sound in expected for sound in sounds):
            counts["with a pronunciation"] += 1
            continue
        is_whole = expected in whole or without(expected, notices) in whole
        counts.update(paragraphs=1, whole=is_whole, with_notices=expected in whole)
        if show_misses and not is_whole:
            print(f"  {page['title']}: {paragraph}")
    typed = " ".join(page["paragraphs"])
    leaks = [mark for mark in STYLE.findall(text) + NOTE_MARK.findall(text) if mark not in typed]
    leaks += [links for links in link_lists(tree) if links in whole]
    if show_misses and leaks:
        print(f"  {page['title']} leaks {leaks}")
    return counts + Counter(leaking=bool(leaks))


def report_pages(name: str, pages: list[dict], show_misses: bool, language: str = "") -> None:
    total = sum((score(page, language or page["lang"], show_misses) for page in pages), Counter())
    print(
        f"{name}: {total['whole'] / total['paragraphs']:.1%} of {total['paragraphs']:,} paragraphs "
        f"whole ({total['with_notices'] / total['paragraphs']:.1%} if notices must stay; "
        f"{total['with a pronunciation']} with a pronunciation set aside); "
        f"{total['leaking']} of {total['pages']} pages leak"
    )


def outcome(call: dict) -> str:
    # Between brackets, so that the call is not taken for a whole line, which is mended.
    article = render(f"⟦{call['wikitext']}⟧", language=call["lang"])
    if plain(article.text.strip("⟦⟧")) == plain(call["expected"]):
        return "right"
    return "reported" if article.dropped_templates else "silently wrong"


def report_calls(calls: list[dict], held_out: set[str], show_misses: bool) -> None:
    groups: defaultdict[str, Counter] = defaultdict(Counter)
    for call in calls:
        has_rules = call["lang"] in ("fr", "de", "es", "ja")
        part = "held-out pages" if call["title"] in held_out else "other pages"
        for group in ("all", f"fr, de, es and ja, {part}" if has_rules else "other languages"):
            groups[group][outcome(call)] += 1
        if show_misses and outcome(call) == "silently wrong":
            print(f"  {call['wikitext']} is {call['expected']}")
    for name, counts in sorted(groups.items()):
        print(
            f"Calls, {name}: {counts['right'] / counts.total():.1%} of {counts.total()} right, "
            f"{counts['reported']} reported, {counts['silently wrong']} silently wrong"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each miss and leak")
    arguments = parser.parse_args()
    pages = rows(arguments.data, "rendered") + rows(arguments.data, "english-parsoid")
    held_out = random.Random(HELD_OUT_SEED).sample(pages, round(len(pages) / 4))
    report_pages("Held-out pages", held_out, arguments.misses)
    report_pages("Other pages", [p for p in pages if p not in held_out], arguments.misses)
    report_pages("All pages, as a language with no record", pages, False, language="und")
    titles = {page["title"] for page in held_out}
    report_calls(rows(arguments.data, "templates"), titles, arguments.misses)


if __name__ == "__main__":
    main()
