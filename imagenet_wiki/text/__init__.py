"""Turn a page's wikitext or HTML into sections of plain text. docs/text.md is the manual."""

from imagenet_wiki.text.article import Article, opening_sentence
from imagenet_wiki.text.limits import PageTooComplex
from imagenet_wiki.text.renderer import plain_text, render
from imagenet_wiki.text.sections import Section

__all__ = ["Article", "PageTooComplex", "Section", "opening_sentence", "plain_text", "render"]
