"""Finding the articles of one answer that hold each other's text, which would be exported twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from imagenet_wiki.decisions.pages import ChosenPage
from imagenet_wiki.decisions.sections import enclosing_sections
from imagenet_wiki.index.articles import render_pages
from imagenet_wiki.index.store import Index
from imagenet_wiki.text import Article


class Overlap(NamedTuple):
    """Two chosen pages, of which `outer` holds all the text of `inner`."""

    outer: ChosenPage
    inner: ChosenPage

    @property
    def description(self) -> str:
        return f"{self.outer.label} holds {self.inner.label}, so they have the same text"


def find_overlaps(index: Index, markup: str, pages: Sequence[ChosenPage]) -> list[Overlap]:
    """Return an overlap for each of these distinct pages whose text another of them holds.

    `markup` is the form of the dump's pages, such as "wikitext". An article is rendered only if
    several of its sections are chosen.
    """
    section_counts = Counter(page.title for page in pages if page.section)
    enclosing_by_title = {
        title: _read_enclosing_sections(index, markup, title)
        for title, count in section_counts.items()
        if count > 1
    }
    overlaps = []
    for inner in pages:
        # A whole article, whose section is "", holds every part of itself.
        holding_sections = ("", *enclosing_by_title.get(inner.title, {}).get(inner.section, ()))
        for outer in pages:
            if outer != inner and outer.title == inner.title and outer.section in holding_sections:
                overlaps.append(Overlap(outer, inner))
                break
    return overlaps


def _read_enclosing_sections(index: Index, markup: str, title: str) -> Mapping[str, Sequence[str]]:
    """Render an article, and return the sections that hold each of its sections."""
    rendered = render_pages(index.dump, markup, list(index.choosable([title]).values()))
    article = rendered.get(title)
    return enclosing_sections(article) if isinstance(article, Article) else {}
