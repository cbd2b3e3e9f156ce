"""The passes that turn a page into an article, in order.

Each is linear. mwparserfromhell, which is slow, and quadratic on unclosed markup, sees only
balanced templates and links whose text is wanted.
"""

import re
from collections.abc import Iterable

from imagenet_wiki.text.apparatus import drop_apparatus
from imagenet_wiki.text.article import Article
from imagenet_wiki.text.brackets import defer_brackets
from imagenet_wiki.text.extension_tags import strip_extension_tags
from imagenet_wiki.text.html_tags import strip_html
from imagenet_wiki.text.layout import lay_out
from imagenet_wiki.text.limits import MAX_CHARACTERS, enforce
from imagenet_wiki.text.links import namespace_keys, resolve_external_links, resolve_plain_links
from imagenet_wiki.text.page import CONTROLS, Page
from imagenet_wiki.text.tables import drop_tables
from imagenet_wiki.text.tree import expand_deferred

_REDIRECT = re.compile(r"\s*+#redirect\s*+:?\s*+\[\[", re.IGNORECASE)
# Where an opening was cut off inside a heading, an entity or a pair of brackets.
_CUT_END = re.compile(r"(?:\n==+[^=\n]*|&(?:nbs?p?|[nm]da?s?h?|#[0-9]+)|(?<![\[{])[\[{])\Z")
_SWITCH = re.compile(
    r"__(?:(?:NO|FORCE)?TOC|(?:NO)?(?:INDEX|NEWSECTIONLINK)|NO(?:EDITSECTION|GALLERY|CC|TC)"
    r"|NO(?:CONTENT|TITLE)CONVERT|HIDDENCAT|DISAMBIG|STATICREDIRECT|EXPECTED_UNCONNECTED_PAGE)__",
    re.IGNORECASE,
)


def render(wikitext: str, *, title: str = "", hidden_namespaces: Iterable[str] = ()) -> Article:
    """Render a page, or the opening of one. Raises `PageTooComplex` past a limit.

    `hidden_namespaces` are the wiki's own names for File, Media and Category.
    """
    enforce(len(wikitext), MAX_CHARACTERS, "characters")
    text = CONTROLS.sub("", wikitext).removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _REDIRECT.match(text):
        return Article(())
    text = text[:-100] + _CUT_END.sub("", text[-100:])
    page = Page(CONTROLS.sub("", title), namespace_keys(hidden_namespaces))
    text = strip_extension_tags(text, page)
    text = resolve_plain_links(_SWITCH.sub("", text))
    text = defer_brackets(text, page)
    text = drop_apparatus(drop_tables(text, page))
    text = expand_deferred(text, page)
    text = resolve_external_links(strip_html(text, page), page)
    return Article(lay_out(text, page), page.dropped_templates)


def plain_text(wikitext: str) -> str:
    """The text of a page as a reader sees it, without references, captions or tables."""
    return render(wikitext).text
