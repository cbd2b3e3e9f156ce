"""Wikitext to sections of plain text, as a reader sees them. docs/text.md has the rules."""

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.limits import PageTooComplex
from imagenet_wiki.text.renderer import plain_text, render
from imagenet_wiki.text.sections import Section

__all__ = ["Article", "PageTooComplex", "Section", "plain_text", "render"]
