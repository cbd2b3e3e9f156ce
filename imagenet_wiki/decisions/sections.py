"""The sections of articles that can be chosen for a class, and a cache of their lengths.

Only rendering a page shows its sections, which is too slow to repeat in every command. So their
lengths are cached in a file in the index's folder, which is deleted with the index. Each line of
that file is a JSON object of `SectionLengths` by title, and a later line overrides an earlier one.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from imagenet_wiki.index.articles import render_pages
from imagenet_wiki.index.store import Index
from imagenet_wiki.text import Article
from imagenet_wiki.text.sections import section_names

# The number of characters in each section of an article, by heading.
SectionLengths = dict[str, int]
# Under this key, a `SectionLengths` also has the length of the whole article.
_WHOLE_ARTICLE = ""
# Raise this when other sections become choosable, or decisions on them would seem to have lapsed.
_CACHE_FORMAT = 2
# A command works on one index, so a process need keep the lengths of only a few in memory.
_INDEXES_IN_MEMORY = 2


def section_lengths(index: Index, markup: str, titles: Iterable[str]) -> dict[str, SectionLengths]:
    """Return the lengths of these articles' sections, by title. Render any that are not cached.

    `markup` is the form of the dump's pages, such as "wikitext". A title that is not an article,
    or whose page cannot be rendered, gets an empty dict.
    """
    titles = set(titles)
    lengths_by_title = cached_section_lengths(index)
    uncached_pages = index.choosable(titles - lengths_by_title.keys()).values()
    for dump_file in {page.file for page in uncached_pages}:
        pages = [page for page in uncached_pages if page.file == dump_file]
        store_section_lengths(index, render_pages(index.dump, markup, pages))
    return {title: lengths_by_title.get(title, {}) for title in titles}


@lru_cache(_INDEXES_IN_MEMORY)
def cached_section_lengths(index: Index) -> dict[str, SectionLengths]:
    """Return the section lengths of every article that has been rendered so far, by title.

    Each call returns the same dict, which `store_section_lengths` adds to. A missing file or a
    damaged line is ignored, since the articles can be rendered again.
    """
    lengths_by_title: dict[str, SectionLengths] = {}
    with suppress(OSError):
        for line in _cache_path(index).read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                lengths_by_title |= json.loads(line)
    return lengths_by_title


def store_section_lengths(index: Index, articles: Mapping[str, Article | str]) -> None:
    """Measure the sections of rendered articles, and add their lengths to the cache.

    `articles` has, by title, each article or else the reason why its page could not be rendered.
    """
    cached = cached_section_lengths(index)
    new_lengths: dict[str, SectionLengths] = {}
    for title, article in articles.items():
        if isinstance(article, Article):
            if cached.get(title, {}).get(_WHOLE_ARTICLE) != len(article.text):
                new_lengths[title] = _measure_sections(article)
        elif cached.get(title) != {}:
            # The failure is cached too, so that the page is not rendered again.
            new_lengths[title] = {}
    if new_lengths:
        cached.update(new_lengths)
        with suppress(OSError), _cache_path(index).open("ab") as file:
            # The line break comes first, in case the line before was left half-written.
            file.write(b"\n" + json.dumps(new_lengths, sort_keys=True).encode())


def choosable_sections(article: Article) -> dict[str, Article]:
    """Return the sections that have text, each as an article, by the name that a decision uses."""
    sections = {}
    for name in section_names(article.sections):
        part = article.section(name)
        if part and part.text.strip():
            sections[name] = part
    return sections


def enclosing_sections(article: Article) -> dict[str, tuple[str, ...]]:
    """Return, by each section's name, the names of those that hold it, the outermost first."""
    enclosing = {}
    open_levels: dict[str, int] = {}  # the sections that the text so far lies in, by name
    for name, section in zip(section_names(article.sections), article.sections, strict=True):
        # The lead has no name, and holds nothing.
        if name:
            open_levels = {
                outer: level for outer, level in open_levels.items() if level < section.level
            }
            enclosing[name] = tuple(open_levels)
            open_levels[name] = section.level
    return enclosing


def _measure_sections(article: Article) -> SectionLengths:
    parts = {_WHOLE_ARTICLE: article, **choosable_sections(article)}
    return {heading: len(part.text) for heading, part in parts.items()}


def _cache_path(index: Index) -> Path:
    return index.folder / f"sections-{_CACHE_FORMAT}.jsonl"
