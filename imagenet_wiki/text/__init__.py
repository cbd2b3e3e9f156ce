"""Wikitext to sections of plain text, as a reader sees them. docs/text.md has the rules."""

from imagenet_wiki.text.article import Article, Section
from imagenet_wiki.text.limits import PageTooComplex
from imagenet_wiki.text.renderer import plain_text, render

__all__ = ["Article", "PageTooComplex", "Section", "plain_text", "render"]
