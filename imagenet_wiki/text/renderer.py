"""The passes that turn a page into an article, in order.

Each is linear. mwparserfromhell, which is slow, and quadratic on unclosed markup, sees only
balanced templates and links whose text is wanted.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.html import read_html
from imagenet_wiki.text.languages import ENGLISH, Language
from imagenet_wiki.text.limits import MAX_CHARACTERS, MAX_LINES, enforce
from imagenet_wiki.text.marks import CONTROLS
from imagenet_wiki.text.passes import links
from imagenet_wiki.text.passes.apparatus import drop_apparatus
from imagenet_wiki.text.passes.brackets import defer_brackets
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.extension_tags import strip_extension_tags
from imagenet_wiki.text.passes.html_tags import strip_html
from imagenet_wiki.text.passes.layout import lay_out
from imagenet_wiki.text.passes.tables import drop_tables
from imagenet_wiki.text.passes.tree import expand_deferred
from imagenet_wiki.text.site import Site

_REDIRECT = re.compile(r"\s*+([#＃][^\s:\[]++)\s*+:?\s*+\[\[")
# Where an opening was cut off inside a heading, an entity or a pair of brackets.
_CUT_END = re.compile(r"(?:\n==+[^=\n]*|&(?:nbs?p?|[nm]da?s?h?|#[0-9]+)|(?<![\[{])[\[{])\Z")
_SWITCH = re.compile(
    r"__(?:(?:NO|FORCE)?TOC|(?:NO)?(?:INDEX|NEWSECTIONLINK)|NO(?:EDITSECTION|GALLERY|CC|TC)"
    r"|NO(?:CONTENT|TITLE)CONVERT|HIDDENCAT|DISAMBIG|STATICREDIRECT|NO(?:GLOBAL|TALK)|ARCHIVEDTALK"
    r"|EXPECT(?:ED_UNCONNECTED_PAGE|UNUSED(?:CATEGORY|TEMPLATE)|SHORTPAGE|WITHOUTSCANS))__",
    re.IGNORECASE,
)


def render(
    wikitext: str,
    *,
    title: str = "",
    hidden_namespaces: Iterable[str] = (),
    language: str | None = None,
    html: bool = False,
) -> Article:
    """Render a page, or the opening of one. Raises `PageTooComplex` past a limit.

    `hidden_namespaces` are the wiki's own names for File, Media and Category, and `language`
    is its code. With `html`, the page is the wiki's HTML, which may state its language itself.
    Otherwise that is English.
    """
    if html:
        return read_html(wikitext, title, language)
    site = Site(language_code=language or "en")
    enforce(len(wikitext), MAX_CHARACTERS, "characters")
    text = CONTROLS.sub("", wikitext).removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _is_redirect(text, site.language):
        return Article((), title=title, language=site.language_code)
    text = text[:-100] + _CUT_END.sub("", text[-100:])
    hidden = links.namespace_keys((*hidden_namespaces, *site.hidden_namespaces))
    context = Context(CONTROLS.sub("", title), hidden, site.language)
    text = strip_extension_tags(text, context)
    text = site.language.typography.switch.sub("", _SWITCH.sub("", text))
    text = links.resolve_plain_links(text)
    text = defer_brackets(text, context)
    text = drop_apparatus(_few_lines(drop_tables(text, context)), context.language.pages)
    text = expand_deferred(text, context)
    text = links.resolve_external_links(strip_html(text, context), context)
    sections = lay_out(_few_lines(text), context)
    return Article(sections, context.dropped_templates, title, language=site.language_code)


def _is_redirect(text: str, language: Language) -> bool:
    if not (start := _REDIRECT.match(text)):
        return False
    # Where we do not know the word, any will do: no article opens on a numbered list.
    is_known = language is ENGLISH or language.pages.redirect_words
    return not is_known or start[1].lower() in ("#redirect", *language.pages.redirect_words)


def _few_lines(text: str) -> str:
    enforce(text.strip("\n").count("\n") + 1, MAX_LINES, "lines outside tables")
    return text


def plain_text(wikitext: str, *, html: bool = False, language: str | None = None) -> str:
    """The text of a page as a reader sees it, without references, captions or tables."""
    return render(wikitext, html=html, language=language).text


def render_page(wikitext: str, title: str, site: Site, revision_id: int = 0) -> Article:
    """A page of a wiki, with the address of its revision."""
    article = render(
        wikitext, title=title, hidden_namespaces=site.hidden_namespaces, language=site.language_code
    )
    return replace(article, url=site.permalink(title, revision_id))
