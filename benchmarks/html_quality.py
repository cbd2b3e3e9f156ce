"""Measure the reading of Wikipedia's HTML, and the templates of its other languages.

    python benchmarks/html_quality.py DATA [--misses]

The data folder holds languages/. Each of its pages has its HTML and the paragraphs that a reader
sees. A paragraph is whole if our text contains it. A page leaks if our text has something that is
not prose. docs/text.md has the figures.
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

# This seed picks the quarter of the pages that is held out.
HELD_OUT_SEED = 29
# These two find what leaked into the text: a style sheet, and the mark of a footnote.
STYLE = re.compile(r"mw-parser-output|\{[\w -]+:[^{}]+\}|@media|\bdisplay:\s*none")
FOOTNOTE_MARK = re.compile(r"\[(?:\w{1,5} )?[0-9]{1,3}\]|↑")
# These two XPaths find pronunciations, and notices such as "[citation needed]".
PRONUNCIATIONS = (
    "//*[contains(@class, 'IPA') or contains(@class, 'API') or contains(@class, 'audio')]"
)
NOTICES = "//p//*[self::sup[starts-with(normalize-space(), '[')] or contains(@class, 'noprint')]"
# Shorter texts than these could turn up in the prose by chance, so they are not looked for.
MIN_PRONUNCIATION_CHARACTERS = 4
MIN_NOTICE_CHARACTERS = 3
MIN_LINK_LIST_CHARACTERS = 61
LANGUAGES_WITH_RULES = ("fr", "de", "es", "ja")


def read_records(data: Path, name: str) -> list[dict]:
    """Return the records of languages/NAME.jsonl.gz."""
    with gzip.open(data / "languages" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def normalise(text: str) -> str:
    """Return text to compare: without white space, invisible signs, or our way of raising text."""
    text = unicodedata.normalize("NFKC", re.sub(r"\^\(([^()]*)\)", r"\1", text))
    return re.sub(r"[\s^\u00ad\u200b-\u200f\u2060\ufeff]", "", re.sub("[−–]", "-", text))


def texts_at(tree, xpath: str, min_characters: int) -> list[str]:
    """Return the distinct normalised texts of the elements at an XPath, the longest first."""
    texts = {normalise(element.text_content()) for element in tree.xpath(xpath)}
    return sorted((text for text in texts if len(text) >= min_characters), key=len, reverse=True)


def remove_all(text: str, pieces: list[str]) -> str:
    for piece in pieces:
        text = text.replace(piece, "")
    return text


def link_lists(tree) -> list[str]:
    """Return the texts of navigation boxes, and of lists whose items all link to other sites."""
    external = "a[contains(@class, 'external')][not(ancestor::sup)]"
    external_lists = f"//ul[count(li) > 1][not(li[not(.//{external})])]"
    navigation_lists = "//*[contains(@class, 'navbox')]//ul"
    return texts_at(tree, f"{external_lists} | {navigation_lists}", MIN_LINK_LIST_CHARACTERS)


def find_leaks(text: str, page: dict, tree) -> list[str]:
    """Return the styles, footnote marks and lists of links in `text`, our rendering of a page."""
    true_text = " ".join(page["paragraphs"])
    marks = STYLE.findall(text) + FOOTNOTE_MARK.findall(text)
    normalised = normalise(text)
    leaked_marks = [mark for mark in marks if mark not in true_text]
    return leaked_marks + [links for links in link_lists(tree) if links in normalised]


def score_page(page: dict, language: str, show_misses: bool) -> Counter:
    """Render a page's HTML, and count how much of it came out right.

    The keys are `pages` (1), `leaking` (1 or 0), `paragraphs` (those that were scored), `whole`
    (those that our text contains, notices aside), `with_notices` (those that it contains even with
    their notices), and `with a pronunciation` (those that were set aside).
    """
    tree = lxml.html.document_fromstring(page["html"])
    for style in tree.xpath("//style"):
        style.drop_tree()
    pronunciations = texts_at(tree, PRONUNCIATIONS, MIN_PRONUNCIATION_CHARACTERS)
    notices = [text for text in texts_at(tree, NOTICES, MIN_NOTICE_CHARACTERS) if text[0] in "[("]
    text = render(page["html"], html=True, language=language).text
    normalised = normalise(text)
    counts = Counter(pages=1)
    for paragraph in page["paragraphs"]:
        expected = normalise(paragraph)
        if any(pronunciation in expected for pronunciation in pronunciations):
            counts["with a pronunciation"] += 1
            continue
        is_whole = expected in normalised or remove_all(expected, notices) in normalised
        counts.update(paragraphs=1, whole=is_whole, with_notices=expected in normalised)
        if show_misses and not is_whole:
            print(f"  {page['title']}: {paragraph}")
    leaks = find_leaks(text, page, tree)
    if show_misses and leaks:
        print(f"  {page['title']} leaks {leaks}")
    return counts + Counter(leaking=bool(leaks))


def report_pages(name: str, pages: list[dict], show_misses: bool, language: str = "") -> None:
    """Print one line of figures for a group of pages. `language` overrides each page's own."""
    scores = (score_page(page, language or page["lang"], show_misses) for page in pages)
    total = sum(scores, Counter())
    print(
        f"{name}: {total['whole'] / total['paragraphs']:.1%} of {total['paragraphs']:,} paragraphs "
        f"whole ({total['with_notices'] / total['paragraphs']:.1%} if notices must stay; "
        f"{total['with a pronunciation']} with a pronunciation set aside); "
        f"{total['leaking']} of {total['pages']} pages leak"
    )


def judge_call(call: dict) -> str:
    """Render a template call, and return "right", "reported" (as dropped) or "silently wrong"."""
    # The brackets keep the call from being taken for a whole line, which would be mended.
    article = render(f"⟦{call['wikitext']}⟧", language=call["lang"])
    if normalise(article.text.strip("⟦⟧")) == normalise(call["expected"]):
        return "right"
    return "reported" if article.dropped_templates else "silently wrong"


def report_calls(calls: list[dict], held_out_titles: set[str], show_misses: bool) -> None:
    """Print how many template calls are right: in all, and by language and held-out pages."""
    groups: defaultdict[str, Counter] = defaultdict(Counter)
    for call in calls:
        if call["lang"] not in LANGUAGES_WITH_RULES:
            group = "other languages"
        elif call["title"] in held_out_titles:
            group = "fr, de, es and ja, held-out pages"
        else:
            group = "fr, de, es and ja, other pages"
        outcome = judge_call(call)
        groups["all"][outcome] += 1
        groups[group][outcome] += 1
        if show_misses and outcome == "silently wrong":
            print(f"  {call['wikitext']} is {call['expected']}")
    for name, counts in sorted(groups.items()):
        print(
            f"Calls, {name}: {counts['right'] / counts.total():.1%} of {counts.total()} right, "
            f"{counts['reported']} reported, {counts['silently wrong']} silently wrong"
        )


def main() -> None:
    """Print the figures of docs/text.md for HTML and for other languages."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each miss and leak")
    arguments = parser.parse_args()
    data = arguments.data
    pages = read_records(data, "rendered") + read_records(data, "english-parsoid")
    held_out = random.Random(HELD_OUT_SEED).sample(pages, round(len(pages) / 4))
    report_pages("Held-out pages", held_out, arguments.misses)
    report_pages("Other pages", [page for page in pages if page not in held_out], arguments.misses)
    report_pages("All pages, as a language with no record", pages, False, language="und")
    held_out_titles = {page["title"] for page in held_out}
    report_calls(read_records(data, "templates"), held_out_titles, arguments.misses)


if __name__ == "__main__":
    main()
