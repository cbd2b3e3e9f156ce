"""Getting whole articles: their pages are read from the dump, and rendered to text on every core.

A `markup` parameter is a key of MARKUPS, and says how the dump's pages are written.

Rendering is slow, so its results are cached in the work folder, in two steps. A page's text key, a
hash of its text, maps to what that text renders to. So another dump with the same text needs no
rendering. A page's location key, a hash of its place in the dump, maps to its text key. So the same
dump need not even be read, which would cost a whole bz2 block for each page.
"""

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
from imagenet_wiki.index.catalogue import RENDERED_CACHE_FILE
from imagenet_wiki.index.rows import Outline
from imagenet_wiki.support import join_first_few, progress
from imagenet_wiki.support.disk_cache import DiskCache, code_version, make_cache_key
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text import Article, PageTooComplex, Section
from imagenet_wiki.text.paper import read_paper_text
from imagenet_wiki.text.passes.expansion import PARSER_VERSION
from imagenet_wiki.text.renderer import render_page
from imagenet_wiki.text.site import Site

# The workers import this module, and have no need of the database.
if TYPE_CHECKING:
    from imagenet_wiki.index.store import Index

# The function that makes an Article of a page's text, for each value of `Origin.markup`.
MARKUPS = {"wikitext": render_page, "paper": read_paper_text}
# Larger batches share more bz2 blocks, and smaller ones spread better over the workers.
_PAGES_PER_BATCH = 40

# What a page renders to, in the built-in types that the cache can store. A string is the reason
# why the page gives no article. A tuple is an article, as `_render` packs it.
Rendering = tuple[Any, ...] | str


def fetch_articles(
    index: Index, titles: Iterable[str], markup: str, workers: int | None = None
) -> tuple[dict[str, Article], dict[str, str]]:
    """Render the pages with these titles, or take them from the cache.

    Returns two dicts by title: the articles, and the reason why each other page gave none. A title
    that the index lacks is in neither.
    """
    pages = index.outlines(index.entries(titles).values())
    renderings = _render_with_cache(index, pages, markup, workers)
    articles = {}
    skipped = {}
    for title, rendering in renderings.items():
        if isinstance(rendering, str):
            skipped[title] = rendering
        else:
            articles[title] = _unpack_article(rendering, pages[title])
    return articles, dict(sorted(skipped.items()))


def render_pages(dump: Dump, markup: str, pages: Sequence[Outline]) -> dict[str, Article | str]:
    """Render a few pages that lie in one of the dump's files, in this process and with no cache.

    Returns, by title, the article or else the reason why the page gives none.
    """
    batch = _render_batch(dump, markup, None, pages)
    results: dict[str, Article | str] = {}
    for page in pages:
        _, rendering = batch[page.title]
        if isinstance(rendering, str):
            results[page.title] = rendering
        else:
            results[page.title] = _unpack_article(rendering, page)
    return results


def _render_with_cache(
    index: Index, pages: dict[str, Outline], markup: str, workers: int | None
) -> dict[str, Rendering]:
    """Return each page's rendering by title. Those that the cache lacks are made, and stored."""
    renderer_version = code_version(Path(text.__file__).parent, PARSER_VERSION)
    cache = DiskCache(index.folder.parent / RENDERED_CACHE_FILE, renderer_version)
    location_keys = {
        title: make_cache_key(index.folder.name, markup, title, page.revision_id, page.location)
        for title, page in pages.items()
    }
    renderings = _read_cached(cache, location_keys)
    uncached = [page for title, page in pages.items() if title not in renderings]
    if not uncached:
        return renderings
    render = partial(_render_batch, index.dump, markup, cache)
    with progress.bar("Rendering articles", len(uncached)) as advance:
        for _, batch in run_tasks(render, _make_batches(index.dump, uncached), workers):
            new_entries: dict[str, Any] = {}
            for title, (text_key, rendering) in batch.items():
                renderings[title] = rendering
                new_entries[text_key] = rendering
                new_entries[location_keys[title]] = text_key
            cache.put(new_entries)
            advance(len(batch))
    return renderings


def _read_cached(cache: DiskCache, location_keys: dict[str, str]) -> dict[str, Rendering]:
    """Return the renderings that the cache has, by title, given each title's location key."""
    text_keys = cache.get(location_keys.values())
    cached = cache.get(text_keys.values())
    renderings = {}
    for title, location_key in location_keys.items():
        text_key = text_keys.get(location_key)
        if text_key in cached:
            renderings[title] = cached[text_key]
    return renderings


def _make_batches(dump: Dump, pages: Iterable[Outline]) -> Iterator[list[Outline]]:
    """Divide pages into batches for the workers, each batch within one of the dump's files.

    The pages are in the dump's order, so that those in one bz2 block cost one decompression. A gz
    or xz file can only be read from its start, so all its pages make one batch.
    """
    in_dump_order = sorted(pages, key=lambda page: (page.file, page.location))
    for file_number, group in groupby(in_dump_order, key=lambda page: page.file):
        file_pages = list(group)
        size = _PAGES_PER_BATCH if dump.files[file_number].seekable else len(file_pages)
        for start in range(0, len(file_pages), size):
            yield file_pages[start : start + size]


def _render_batch(
    dump: Dump, markup: str, cache: DiskCache | None, pages: Sequence[Outline]
) -> dict[str, tuple[str, Rendering]]:
    """Read pages from one of the dump's files, and return each title's text key and rendering.

    A text that `cache` knows is not rendered again. Nothing is written to the cache.
    """
    wikitexts = read_wikitexts(dump.files[pages[0].file], [page.location for page in pages])
    text_keys = [
        make_cache_key(markup, wikitexts[page.location], page.title, dump.site, page.revision_id)
        for page in pages
    ]
    cached = cache.get(text_keys) if cache else {}
    results = {}
    for page, text_key in zip(pages, text_keys, strict=True):
        if text_key in cached:
            rendering = cached[text_key]
        else:
            wikitext = wikitexts[page.location]
            rendering = _render(markup, wikitext, page.title, dump.site, page.revision_id)
        results[page.title] = (text_key, rendering)
    return results


def _render(markup: str, wikitext: str, title: str, site: Site, revision_id: int) -> Rendering:
    """Render one page. Return the article packed as a tuple, or the reason why there is none.

    The tuple holds its sections, the counts of its dropped templates, its other fields by name, and
    its visual text (what it says of its subject's looks).
    """
    try:
        article = MARKUPS[markup](wikitext, title, site, revision_id)
    except PageTooComplex as error:
        return str(error)
    if not article.text.strip():
        templates = ["{{" + name + "}}" for name in article.dropped_templates]
        if templates:
            return f"it renders to no text, and holds only {join_first_few(templates)}"
        return "it renders to no text"
    sections = [
        (section.heading, section.level, section.paragraphs) for section in article.sections
    ]
    other_fields = {
        "title": article.title,
        "url": article.url,
        "verbatim": article.verbatim,
        "language": article.language,
    }
    return sections, dict(article.dropped_templates), other_fields, article.visual_text


def _unpack_article(packed: tuple[Any, ...], page: Outline) -> Article:
    """Rebuild the Article that `_render` packed, and add the ids and categories of its page."""
    sections, dropped_templates, other_fields, visual_text = packed
    article = Article(
        tuple(starmap(Section, sections)),
        Counter(dropped_templates),
        page_id=page.page_id,
        revision_id=page.revision_id,
        categories=page.categories,
        **other_fields,
    )
    # `visual_text` is a cached property, and this fills its cache so that it is not computed again.
    vars(article)["visual_text"] = visual_text
    return article
