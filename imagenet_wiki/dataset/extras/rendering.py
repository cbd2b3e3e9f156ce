"""Articles from their wiki's own HTML."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from imagenet_wiki.support import say
from imagenet_wiki.text import Article, PageTooComplex
from imagenet_wiki.text.html import has_error, read_html
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.rendered import fetch_html, not_yet_fetched

_VARIANTS = {"zh": "zh-hans"}  # Its articles mix two scripts.


def as_the_wiki_renders(
    client: WikiClient, url: str, articles: Mapping[str, Article], only_cached: bool = False
) -> tuple[dict[str, Article], list[str]]:
    """The same articles, and the titles of those that stay as our templates rendered them."""
    by_revision = {article.revision_id: article for article in articles.values()}
    for revision in not_yet_fetched(client, url, by_revision) if only_cached else ():
        del by_revision[revision]
    say_cost(client, {url: list(by_revision)})
    rendered = {}
    for revision, page in fetch_html(client, url, by_revision):
        ours = by_revision[revision]
        # Another wiki's revision of that number would be another page.
        is_same_page = page and (page.title == ours.title or page.page_id == ours.page_id)
        read = _read(page.html, ours.title, ours.language) if page and is_same_page else None
        if read and not _is_worse(read, ours):
            rendered[ours.title] = replace(
                ours, sections=read.sections, dropped_templates=read.dropped_templates
            )
    return {**articles, **rendered}, sorted(articles.keys() - rendered.keys())


def _is_worse(theirs: Article, ours: Article) -> bool:
    """A wiki that is not Wikipedia may lack its templates, or its extension for footnotes."""
    lacks_more = theirs.dropped_templates.total() > ours.dropped_templates.total()
    return has_error(theirs) or lacks_more or theirs.text.count("<ref") > ours.text.count("<ref")


def foreign_articles(
    client: WikiClient, apis: Mapping[str, str], revisions: Mapping[str, list[int]]
) -> Iterator[tuple[tuple[str, int], Article]]:
    """By language and revision, of those that have any text."""
    say_cost(client, {apis[code]: ids for code, ids in revisions.items()})
    for code, ids in revisions.items():
        for revision, page in fetch_html(client, apis[code], ids, _VARIANTS.get(code, "")):
            if page and (article := _read(page.html, page.title, code)):
                yield (code, revision), article


def say_cost(client: WikiClient, revisions: Mapping[str, list[int]]) -> None:
    requests = sum(len(not_yet_fetched(client, url, ids)) for url, ids in revisions.items())
    if requests and not client.web.offline:
        say("The wiki renders one article a request. What has been fetched is kept.")
        client.budget.announce(requests)


def _read(html: str, title: str, language: str) -> Article | None:
    try:
        article = read_html(html, title, language)
    except PageTooComplex:
        return None
    return article if article.text.strip() else None
