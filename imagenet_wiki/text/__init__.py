"""Wikitext to sections of plain text."""

import re
from collections.abc import Iterable

import mwparserfromhell

from imagenet_wiki.errors import Error
from imagenet_wiki.text.article import Article, Section

__all__ = ["Article", "PageTooComplex", "Section", "plain_text", "render"]


class PageTooComplex(Error):
    """The page is past one of the renderer's limits."""


def render(wikitext: str, *, title: str = "", hidden_namespaces: Iterable[str] = ()) -> Article:
    wikitext = re.sub(r"(?s)<ref[^>]*/>|<ref.*?</ref>|'{2,}", "", wikitext)
    parts = ["=", "", *re.split(r"(?m)^(={1,6})(.+?)\1[ \t]*$", wikitext)]
    sections = []
    for marks, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        text = mwparserfromhell.parse(body).strip_code()
        paragraphs = tuple(" ".join(p.split()) for p in text.split("\n\n") if p.strip())
        sections.append(Section(heading.strip(), len(marks), paragraphs))
    return Article(tuple(sections))


def plain_text(wikitext: str) -> str:
    return render(wikitext).text
