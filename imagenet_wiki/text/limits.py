"""What a page may cost. Limits are counts, not timers, so every build skips the same pages."""

from imagenet_wiki.support import Error

MAX_CHARACTERS = 4_000_000  # MediaWiki itself stores at most 2 MB.
MAX_HTML_CHARACTERS = 20_000_000  # HTML is several times as long as its wikitext.
MAX_HTML_NESTING = 1_000  # Each level of a cladogram is four elements.
MAX_NESTING = 100  # Cladograms go deep, but are dropped unparsed.
MAX_RENDERED_NESTING = 25  # Deeper than about 30, mwparserfromhell gives markup back as text.
MAX_UNCLOSED = 1_000
MAX_LINES = 100_000  # Outside tables.
MAX_BRACKETS = 100_000  # Templates and links that are paired up. Plain links are not.
MAX_PARSED = 100_000  # Each template, link and argument costs mwparserfromhell a node or more.


class PageTooComplex(Error):
    """The page is past one of the renderer's limits."""


def enforce(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise PageTooComplex(f"the page is past the limit of {limit:,} {what}")
