"""Fetching articles: their pages are read from the dump, and rendered on every core."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imagenet_wiki import text
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.pages import read_wikitexts
from imagenet_wiki.index.catalogue import RENDERED
from imagenet_wiki.index.rows import Outline
from imagenet_wiki.support import progress, some
from imagenet_wiki.support.memo import Memo, code_version, key_of
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text import Article, PageTooComplex, Section
from imagenet_wiki.text.paper import read_paper_text
from imagenet_wiki.text.passes.tree import PARSER_VERSION
from imagenet_wiki.text.renderer import render_page

if TYPE_CHECKING:  # The workers import this module, and need no database.
    from imagenet_wiki.index.store import Index

MARKUPS = {"wikitext": render_page, "paper": read_paper_text}  # by `Origin.markup`
_BATCH_PAGES = 40

Record = tuple[Any, ...] | str  # an article in plain types, or why the page gives none


def fetch_articles(
    index: Index, titles: Iterable[str], markup: str, workers: int | None = None
) -> tuple[dict[str, Article], dict[str, str]]:
    """By title: the articles, and why each of the others was skipped."""
    outlines = index.outlines(index.entries(titles).values())
    memo = _memo(index.folder.parent)
    # Reading a page costs its whole bz2 block, so we also keep which text stands at each place.
    places = {
        t: key_of(index.folder.name, markup, t, p.revision_id, p.location)
        for t, p in outlines.items()
    }
    keys = memo.get(places.values())
    kept = memo.get(keys.values())
    records = {t: kept[keys[place]] for t, place in places.items() if keys.get(place) in kept}
    if lacking := [page for title, page in outlines.items() if title not in records]:
        render = partial(_records, index.dump, markup, memo)
        with progress.bar("Rendering articles", len(lacking)) as advance:
            for _, results in run_tasks(render, _batches(index.dump, lacking), workers):
                records |= {title: record for title, (_, record) in results.items()}
                memo.put(
                    dict(results.values()) | {places[t]: key for t, (key, _) in results.items()}
                )
                advance(len(results))
    found = {title: _article(record, outlines[title]) for title, record in records.items()}
    return (
        {title: article for title, article in found.items() if isinstance(article, Article)},
        {title: reason for title, reason in sorted(found.items()) if isinstance(reason, str)},
    )


def render_pages(dump: Dump, markup: str, pages: Sequence[Outline]) -> dict[str, Article | str]:
    """Of pages in one file, by title: the article, or the reason that it cannot be rendered."""
    records = _records(dump, markup, None, pages)
    return {page.title: _article(records[page.title][1], page) for page in pages}


def _memo(indexes: Path) -> Memo:
    version = code_version(Path(text.__file__).parent, PARSER_VERSION)
    return Memo(indexes / RENDERED, version)


def _records(
    dump: Dump, markup: str, memo: Memo | None, pages: Sequence[Outline]
) -> dict[str, tuple[str, Record]]:
    """By title, the key of each page's text, and what it renders to."""
    texts = read_wikitexts(dump.files[pages[0].file], [page.location for page in pages])
    given = {p.title: (texts[p.location], p.title, dump.site, p.revision_id) for p in pages}
    keys = {title: key_of(markup, *arguments) for title, arguments in given.items()}
    kept = memo.get(keys.values()) if memo else {}
    return {t: (key, kept.get(key) or _render(markup, *given[t])) for t, key in keys.items()}


def _render(markup: str, *arguments: Any) -> Record:
    try:
        article = MARKUPS[markup](*arguments)
    except PageTooComplex as error:
        return str(error)
    if not article.text.strip():
        held = some([f"{{{{{name}}}}}" for name in article.dropped_templates])
        return "it renders to no text" + (held and f", and holds only {held}")
    sections = [(s.heading, s.level, s.paragraphs) for s in article.sections]
    plain = {name: getattr(article, name) for name in ("title", "url", "verbatim", "language")}
    return sections, dict(article.dropped_templates), plain, article.visual_text


def _article(record: Record, page: Outline) -> Article | str:
    if isinstance(record, str):
        return record
    sections, dropped, plain, visual_text = record
    plain = plain | {name: getattr(page, name) for name in ("page_id", "revision_id", "categories")}
    article = Article(tuple(starmap(Section, sections)), Counter(dropped), **plain)
    vars(article)["visual_text"] = visual_text  # as its cached property keeps it
    return article


def _batches(dump: Dump, outlines: Iterable[Outline]) -> Iterator[list[Outline]]:
    """In the dump's order, so that pages in one bz2 block cost one decompression."""
    in_order = sorted(outlines, key=lambda page: (page.file, page.location))
    for number, group in groupby(in_order, key=lambda page: page.file):
        pages = list(group)
        size = _BATCH_PAGES if dump.files[number].seekable else len(pages)
        yield from (pages[start : start + size] for start in range(0, len(pages), size))
