"""A wiki's own HTML, by Parsoid or by the older parser, as the `Article` that wikitext gives."""

from dataclasses import replace

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.html.blocks import read_parts
from imagenet_wiki.text.html.closing import without_closing
from imagenet_wiki.text.html.document import read_document
from imagenet_wiki.text.html.inline import WIKI_ERROR
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.layout import without_empty
from imagenet_wiki.text.sections import Section
from imagenet_wiki.text.site import Site


def read_html(html: str, title: str = "", language: str | None = None) -> Article:
    """The title and language default to those that the HTML states. Raises `PageTooComplex`."""
    page = read_document(html)
    code = language or page.language or "en"
    context = Context(title, frozenset(), language_of(code))
    parts = without_closing(read_parts(page.content, context), context.language.pages)
    sections = [Section(p.heading, p.level, tuple(b.text for b in p.blocks)) for p in parts]
    return Article(
        without_empty(sections),
        context.dropped_templates,
        title=title or page.title,
        categories=page.categories,
        language=code,
    )


def has_error(article: Article) -> bool:
    """Say whether the wiki showed an error in the place of some of the article's words."""
    return WIKI_ERROR in article.dropped_templates


def render_html_page(html: str, title: str, site: Site, revision_id: int = 0) -> Article:
    """A page of a wiki, with the address of its revision."""
    article = read_html(html, title, site.language_code)
    return replace(article, url=site.permalink(title, revision_id))
