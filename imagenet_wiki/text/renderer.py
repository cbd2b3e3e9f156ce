"""Turn a page into an article, by running the passes of passes/ over its wikitext in order.

Each pass takes time linear in the page's length. The parser, mwparserfromhell, is slow, and is
quadratic on unclosed markup. So it sees only the balanced templates and links whose text is wanted.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.html import read_html
from imagenet_wiki.text.languages import ENGLISH, Language
from imagenet_wiki.text.limits import MAX_CHARACTERS, MAX_LINES, enforce_limit
from imagenet_wiki.text.marks import CONTROLS
from imagenet_wiki.text.passes import links
from imagenet_wiki.text.passes.brackets import defer_templates_and_links
from imagenet_wiki.text.passes.expansion import expand_deferred
from imagenet_wiki.text.passes.layout import lay_out_sections
from imagenet_wiki.text.passes.non_prose import drop_closing_sections, drop_tables
from imagenet_wiki.text.passes.tags import strip_extension_tags, strip_html_tags
from imagenet_wiki.text.sections import Section
from imagenet_wiki.text.site import Site
from imagenet_wiki.text.variants import resolve_variant_rules

# The group is the word that starts a redirect, such as "#REDIRECT".
_REDIRECT = re.compile(r"\s*+([#＃][^\s:\[]++)\s*+:?\s*+\[\[")
# The opening of a page may have been cut off inside a heading, a character reference or a pair of
# brackets. This matches what is left of those.
_CUT_OFF_MARKUP = re.compile(r"(?:\n==+[^=\n]*|&(?:nbs?p?|[nm]da?s?h?|#[0-9]+)|(?<![\[{])[\[{])\Z")
# Only the page's end is searched for that, to save time.
_CUT_OFF_CHARACTERS = 100
# MediaWiki's behaviour switches, such as __NOTOC__, show nothing.
_BEHAVIOUR_SWITCH = re.compile(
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
    """Render a page, or the opening of one. Raise `PageTooComplex` if it is past a limit.

    `hidden_namespaces` are the wiki's own names for File, Media and Category. With `html`, the
    page is the wiki's HTML and not its wikitext. `language` is the wiki's code. It defaults to the
    one that the HTML states, or else to English. A redirect gives an article with no sections.
    """
    if html:
        return read_html(wikitext, title, language)
    site = Site(language_code=language or "en")
    enforce_limit(len(wikitext), MAX_CHARACTERS, "characters")
    text = CONTROLS.sub("", wikitext).removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _is_redirect(text, site.language):
        return Article((), title=title, language=site.language_code)
    hidden = links.namespace_keys((*hidden_namespaces, *site.hidden_namespaces))
    context = RenderContext(CONTROLS.sub("", title), hidden, site.language)
    sections = _run_passes(text, context, site.language_code)
    return Article(sections, context.dropped_templates, title, language=site.language_code)


def plain_text(wikitext: str, *, html: bool = False, language: str | None = None) -> str:
    """Return the text of a page as a reader sees it, without references, captions or tables.

    With `html`, the page is the wiki's HTML. `language` is the wiki's code, such as "fr".
    """
    return render(wikitext, html=html, language=language).text


def render_page(wikitext: str, title: str, site: Site, revision_id: int = 0) -> Article:
    """Render a page by its wiki's language and namespaces, and give it its revision's address."""
    article = render(
        wikitext, title=title, hidden_namespaces=site.hidden_namespaces, language=site.language_code
    )
    return replace(article, url=site.permalink(title, revision_id))


def _run_passes(text: str, context: RenderContext, language_code: str) -> tuple[Section, ...]:
    """Turn a page's wikitext into sections of plain text. `context` collects what is dropped."""
    text = text[:-_CUT_OFF_CHARACTERS] + _CUT_OFF_MARKUP.sub("", text[-_CUT_OFF_CHARACTERS:])
    text = strip_extension_tags(text, context)
    text = resolve_variant_rules(text, language_code)
    text = _BEHAVIOUR_SWITCH.sub("", text)
    text = context.language.typography.behaviour_switch.sub("", text)
    text = links.resolve_plain_links(text)
    text = defer_templates_and_links(text, context)
    text = drop_tables(text, context)
    _enforce_line_limit(text)
    text = drop_closing_sections(text, context.language.pages)
    text = expand_deferred(text, context)
    text = strip_html_tags(text, context)
    text = links.resolve_external_links(text, context)
    # The templates that were expanded may have added lines.
    _enforce_line_limit(text)
    return lay_out_sections(text, context)


def _is_redirect(text: str, language: Language) -> bool:
    """Say whether wikitext starts as a redirect does, as in `#REDIRECT [[Title]]`."""
    start = _REDIRECT.match(text)
    if not start:
        return False
    if language is not ENGLISH and not language.pages.redirect_words:
        # We do not know this language's word, so any will do: no article opens on a numbered list.
        return True
    return start[1].lower() in ("#redirect", *language.pages.redirect_words)


def _enforce_line_limit(text: str) -> None:
    enforce_limit(text.strip("\n").count("\n") + 1, MAX_LINES, "lines outside tables")
