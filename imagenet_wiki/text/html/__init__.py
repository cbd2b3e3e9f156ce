"""Read a page's HTML, as the wiki rendered it, into the same `Article` that its wikitext gives.

The HTML may come from either of MediaWiki's parsers: Parsoid, or the older one.
"""

from dataclasses import replace

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.html.closing import drop_closing_sections
from imagenet_wiki.text.html.document import read_document
from imagenet_wiki.text.html.prose import WIKI_ERROR, read_sections
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.sections import Section, drop_empty_sections
from imagenet_wiki.text.site import Site


def read_html(html: str, title: str = "", language: str | None = None) -> Article:
    """Return the article in a page's HTML. Raise `PageTooComplex` if it is past a limit.

    The title and the language's code default to those that the HTML states.
    """
    document = read_document(html)
    language_code = language or document.language or "en"
    context = RenderContext(title, frozenset(), language_of(language_code))
    html_sections = read_sections(document.content, context)
    sections = [
        Section(section.heading, section.level, tuple(block.text for block in section.blocks))
        for section in drop_closing_sections(html_sections, context.language.pages)
    ]
    return Article(
        drop_empty_sections(sections),
        context.dropped_templates,
        title=title or document.title,
        categories=document.categories,
        language=language_code,
    )


def has_error(article: Article) -> bool:
    """Say whether the wiki showed an error in the place of some of the article's words."""
    return WIKI_ERROR in article.dropped_templates


def render_html_page(html: str, title: str, site: Site, revision_id: int = 0) -> Article:
    """Read a page's HTML in its wiki's language, and give the article its revision's address."""
    article = read_html(html, title, site.language_code)
    return replace(article, url=site.permalink(title, revision_id))
