"""A worker's share of an export: read some pages from the dump, and render them."""

import re
from collections import Counter
from dataclasses import dataclass

from imagenet_wiki.sources.chunks import DumpFile
from imagenet_wiki.sources.pages import Location, read_wikitexts
from imagenet_wiki.sources.paper_text import PAPER_SITE, unpack
from imagenet_wiki.text import Article, PageTooComplex, Section, render
from imagenet_wiki.text.visual import visual_text
from imagenet_wiki.wiki import Site


@dataclass(frozen=True)
class Batch:
    site: Site
    file: DumpFile
    titles: dict[Location, str]


@dataclass(frozen=True)
class Rendered:
    sections: tuple[Section, ...]
    text: str
    abstract: str
    visual_text: str
    dropped_templates: Counter[str]


def render_batch(batch: Batch) -> dict[str, Rendered | str]:
    """By title, the article or the reason that it was skipped."""
    results: dict[str, Rendered | str] = {}
    for location, wikitext in read_wikitexts(batch.file, batch.titles).items():
        title = batch.titles[location]
        if batch.site.name == PAPER_SITE.name:
            results[title] = _as_published(unpack(wikitext))
            continue
        try:
            article = render(wikitext, title=title, hidden_namespaces=batch.site.hidden_namespaces)
        except PageTooComplex as error:
            results[title] = str(error)
        else:
            results[title] = Rendered(
                article.sections,
                article.text,
                article.abstract,
                visual_text(article),
                article.dropped_templates,
            )
    return results


def _as_published(text: str) -> Rendered:
    """The paper's text stays as it is: a title, then a line a paragraph or `Section::::Name.`."""
    lead, *rest = re.split(r"(?m)^Section::::(.*?)\.?[ \t\r]*$", text)
    title, _, below = lead.strip().partition("\n\n")
    sections = (
        Section("", 1, _lines(below or title)),
        *(Section(name, 2, _lines(body)) for name, body in zip(rest[::2], rest[1::2], strict=True)),
    )
    return Rendered(sections, text, lead.rstrip(), visual_text(Article(sections)), Counter())


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("\n"))))
