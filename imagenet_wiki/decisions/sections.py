"""The sections of articles, and how much text each has.

Only rendering a page shows them, which is too slow to repeat in every command. So they are kept
beside the index, and go when it does.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from imagenet_wiki.index.articles import render_pages
from imagenet_wiki.index.store import Index
from imagenet_wiki.text import Article

Lengths = dict[str, int]  # characters, by heading; under "", those of the whole article


def section_lengths(index: Index, markup: str, titles: Iterable[str]) -> dict[str, Lengths]:
    """By title. An article that cannot be rendered has no entry under any heading."""
    known, titles = known_lengths(index), set(titles)
    pages = index.choosable(titles - known.keys()).values()
    for file in {page.file for page in pages}:
        remember_lengths(
            index, render_pages(index.dump, markup, [p for p in pages if p.file == file])
        )
    return {title: known.get(title, {}) for title in titles}


@lru_cache(2)
def known_lengths(index: Index) -> dict[str, Lengths]:
    """Of the articles that have been rendered."""
    known: dict[str, Lengths] = {}
    with suppress(OSError):
        for line in _path(index).read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                known |= json.loads(line)
    return known


def remember_lengths(index: Index, articles: Mapping[str, Article | str]) -> None:
    known = known_lengths(index)
    measured = {
        title: _measure(a) if isinstance(a, Article) else {}
        for title, a in articles.items()
        if not isinstance(a, Article) or known.get(title, {}).get("") != len(a.text)
    }
    if new := {title: found for title, found in measured.items() if known.get(title) != found}:
        known |= new
        with suppress(OSError), _path(index).open("ab") as file:
            file.write(b"\n" + json.dumps(new, sort_keys=True).encode())


def sections_of(article: Article) -> dict[str, Article]:
    """Those that can be chosen: they have text, and are the first with their heading."""
    first = {s.heading.casefold(): s.heading for s in reversed(article.sections)}
    headings = (s.heading for s in article.sections if first[s.heading.casefold()] == s.heading)
    parts = {heading: article.section(heading) for heading in headings if heading}
    return {heading: part for heading, part in parts.items() if part and part.text.strip()}


def _measure(article: Article) -> Lengths:
    return {heading: len(a.text) for heading, a in {"": article, **sections_of(article)}.items()}


def _path(index: Index) -> Path:
    return index.folder / "sections.jsonl"
