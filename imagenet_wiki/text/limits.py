"""Limits on the size and complexity of a page, which bound the time that rendering takes.

They are counts and not timers, so every machine skips the same pages. docs/text.md lists them.
"""

from imagenet_wiki.support import Error

# Characters of wikitext. MediaWiki itself stores at most 2 MB.
MAX_CHARACTERS = 4_000_000
# A page's HTML is several times as long as its wikitext.
MAX_HTML_CHARACTERS = 20_000_000
# Levels of HTML elements. Each level of a cladogram (a family tree of species) takes four.
MAX_HTML_NESTING = 1_000
# Levels of templates and links, or of the HTML elements that are rendered. Cladograms go deep,
# but are dropped without being parsed.
MAX_NESTING = 100
# Levels of templates and links that are parsed. Deeper than about 30, mwparserfromhell gives
# markup back as text.
MAX_RENDERED_NESTING = 25
# Templates, links, tables and tags that are opened and never closed.
MAX_UNCLOSED = 1_000
# Lines outside tables.
MAX_LINES = 100_000
# Templates and links whose brackets are paired up. Plain links to articles need no pairing.
MAX_BRACKETS = 100_000
# Templates, links and arguments that are parsed. Each costs mwparserfromhell a node or more.
MAX_PARSED = 100_000


class PageTooComplex(Error):
    """The page is past one of the renderer's limits."""


def enforce_limit(count: int, limit: int, what: str) -> None:
    """Raise `PageTooComplex` if `count` is over `limit`. `what` names the things counted."""
    if count > limit:
        raise PageTooComplex(f"the page is past the limit of {limit:,} {what}")
