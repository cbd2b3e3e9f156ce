"""Articles from their wiki's own HTML."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from imagenet_wiki.support import say
from imagenet_wiki.text import Article, PageTooComplex
from imagenet_wiki.text.html import has_error, read_html
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.rendered import fetch_html, not_yet_fetched

# The Chinese Wikipedia's articles mix two scripts, so it is asked for one of them.
_VARIANTS = {"zh": "zh-hans"}


def as_the_wiki_renders(
    client: WikiClient, url: str, articles: Mapping[str, Article], only_cached: bool = False
) -> tuple[dict[str, Article], list[str]]:
    """Return the articles with the text that the wiki at `url` renders for their revisions.

    Also return the titles of those that keep our own rendering, since the wiki's is missing or
    worse. With `only_cached`, that is also so for those that would need a request.
    """
    by_revision = {article.revision_id: article for article in articles.values()}
    if only_cached:
        for revision in not_yet_fetched(client, url, by_revision):
            del by_revision[revision]
    rendered = {}
    with _announcing_cost(client, {url: list(by_revision)}):
        for revision, page in fetch_html(client, url, by_revision):
            ours = by_revision[revision]
            # Another wiki's revision of that number would be another page.
            if page is None or (page.title != ours.title and page.page_id != ours.page_id):
                continue
            theirs = _read_article(page.html, ours.title, ours.language)
            if theirs and not _is_worse(theirs, ours):
                rendered[ours.title] = replace(
                    ours, sections=theirs.sections, dropped_templates=theirs.dropped_templates
                )
    return {**articles, **rendered}, sorted(articles.keys() - rendered.keys())


def _is_worse(theirs: Article, ours: Article) -> bool:
    """Say whether the wiki's rendering shows an error, or has more gaps or raw markup than ours.

    A wiki that is not Wikipedia may lack its templates, or its extension for footnotes.
    """
    lacks_more = theirs.dropped_templates.total() > ours.dropped_templates.total()
    return has_error(theirs) or lacks_more or theirs.text.count("<ref") > ours.text.count("<ref")


def foreign_articles(
    client: WikiClient, apis: Mapping[str, str], revisions: Mapping[str, list[int]]
) -> Iterator[tuple[tuple[str, int], Article]]:
    """Yield each revision that has any text as an article, after its language and id.

    `apis` has each wiki's api.php, and `revisions` the ids to fetch from it, both by language.
    """
    with _announcing_cost(client, {apis[code]: ids for code, ids in revisions.items()}):
        for code, ids in revisions.items():
            for revision, page in fetch_html(client, apis[code], ids, _VARIANTS.get(code, "")):
                article = _read_article(page.html, page.title, code) if page else None
                if article:
                    yield (code, revision), article


@contextmanager
def _announcing_cost(client: WikiClient, revisions: Mapping[str, list[int]]) -> Iterator[None]:
    """Tell the user how long the block takes to fetch these revisions, which are by api.php."""
    requests = sum(len(not_yet_fetched(client, url, ids)) for url, ids in revisions.items())
    with client.budget.expecting(requests):
        if requests and not client.web.offline:
            say("The wiki renders one article a request. What has been fetched is kept.")
            # This may ask for a contact, which must not be left to one of the fetching threads.
            client.budget.announce()
        yield


def _read_article(html: str, title: str, language: str) -> Article | None:
    """Turn a page's HTML into an article. Return None if it has no text or is too complex."""
    try:
        article = read_html(html, title, language)
    except PageTooComplex:
        return None
    return article if article.text.strip() else None
