"""The chosen articles, read from the dump and rendered on every core."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from imagenet_wiki import progress
from imagenet_wiki.dataset.rendering import Batch, Rendered, render_batch
from imagenet_wiki.index.store import Index, Summary
from imagenet_wiki.parallel import run_tasks
from imagenet_wiki.sources.paper_text import wikipedia_title

_BATCH_PAGES = 40


@dataclass(frozen=True)
class ExportedArticle:
    summary: Summary
    url: str
    content: Rendered


def read_articles(
    index: Index, titles: Iterable[str], workers: int | None = None
) -> tuple[dict[str, ExportedArticle], dict[str, str]]:
    """By title: the articles, and why each of the others was skipped."""
    summaries = index.summaries(index.entries(titles).values())
    articles, skipped = {}, {}
    with progress.bar("Rendering articles", len(summaries)) as advance:
        for _, results in run_tasks(render_batch, _batches(index, summaries.values()), workers):
            for title, result in results.items():
                if isinstance(result, str):
                    skipped[title] = result
                else:
                    page = wikipedia_title(title)
                    url = index.site.permalink(page, summaries[title].revision_id)
                    articles[title] = ExportedArticle(summaries[title], url, result)
            advance(len(results))
    return articles, dict(sorted(skipped.items()))


def _batches(index: Index, summaries: Iterable[Summary]) -> Iterator[Batch]:
    """In the dump's order, so that pages in one bz2 block cost one decompression."""
    in_order = sorted(summaries, key=lambda summary: (summary.file, summary.location))
    for number, group in groupby(in_order, key=lambda summary: summary.file):
        file, pages = index.dump.files[number], list(group)
        size = _BATCH_PAGES if file.seekable else len(pages)
        for start in range(0, len(pages), size):
            titles = {page.location: page.title for page in pages[start : start + size]}
            yield Batch(index.site, file, titles)
