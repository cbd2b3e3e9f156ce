"""`--route api`: the pages that a list's classes need, as they stood on a past date."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from imagenet_wiki.dumps.names import DumpName, parse_dump_name
from imagenet_wiki.options import API
from imagenet_wiki.sources.source import (
    ApiRoute,
    GatheredTitles,
    Gathering,
    KnownTitles,
    Origin,
    Pages,
    Source,
    SourceContext,
)
from imagenet_wiki.support import Error, join_first_few, say, warn
from imagenet_wiki.text.site import CATEGORY
from imagenet_wiki.wiki.client import usual_api
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, Fetched, begin_extract, extract_to_fill
from imagenet_wiki.wiki.past import fetch_as_of

# The estimate allows for a search and two candidates.
_REQUESTS_PER_UNDECIDED_CLASS = 3
# Nothing else records which articles are older than the date, so many are named.
_OLDER_TEXTS_NAMED = 100
_DESCRIPTION = """\
The text is from the MediaWiki API of $wiki, not from a dump: each article is the revision that
stood at the end of $date (UTC), and may differ a little from that in the dump $source.
A class with no known title was matched among articles that were found by today's titles. \
Pages deleted since are missing."""


@dataclass
class History(Source):
    """The revisions that a wiki's pages had on the date of a dump, from its API."""

    name: DumpName
    context: SourceContext

    @property
    def wiki(self) -> str:
        return self.name.wiki

    def open(self, known: KnownTitles) -> ApiRoute:
        """Choose the extract in which the pages of that date are kept, or are to be."""
        name = self.name
        options = self.context.options
        if name.date >= datetime.now(UTC).date().isoformat():
            raise Error(
                f"--dump {name}: the day {name.date} is not over yet. Try {name.wiki}-latest."
            )
        url = options.api or usual_api(name.wiki)
        say(f"Fetching the articles from {url}, as they stood on {name.date}.")
        extract = extract_to_fill(str(name), API, url, 0 if options.refresh else math.inf)
        requests = len(known.titles) + _REQUESTS_PER_UNDECIDED_CLASS * len(known.undecided())
        return ApiRoute(url, [extract], partial(self.start, known, url), requests)

    def start(self, known: KnownTitles, url: str, extract: Extract) -> Gathering:
        """Fetch the known titles into `extract`, and ask for the other classes' candidates.

        A wiki can search only its pages of today. So candidates are gathered among those, and the
        likely ones are then fetched as they stood on the date.
        """
        api = self.context.client.api(url)
        begin_extract(extract, api, self.wiki)
        fetch = partial(fetch_as_of, api, self.name.date)
        known_pages = extract.collect(known.titles, fetch)
        absent = extract.absences(known.titles, known_pages)
        if absent:
            reasons = [f"{title} ({reason})" for title, reason in absent.items()]
            warn(
                f"Titles that the API has no text for ({len(absent):,}): {join_first_few(reasons)}."
            )
        undecided = known.undecided(absent)
        today = CurrentPages(api, today_of(extract))
        if undecided:
            begin_extract(today.extract, api, self.wiki)

        def finish(gathered: GatheredTitles) -> Pages:
            pages = known_pages
            if undecided:
                api.client.budget.revise(len(gathered.likely))
                candidates = extract.collect(gathered.likely, fetch)
                pages = _pages_for_matching(today, gathered.lists) | candidates | known_pages
            _warn_of_older_texts(pages)
            origin = Origin(str(self.name), API, self.name.date, _DESCRIPTION, api=url)
            return Pages(extract.write(pages), origin, gathered_for=frozenset(undecided))

        return Gathering(today, undecided, finish)


def _warn_of_older_texts(pages: dict[str, Fetched]) -> None:
    """Name the pages whose revision of the date is hidden, so that an earlier one was taken."""
    notes = [f"{title} ({page.note})" for title, page in sorted(pages.items()) if page.note]
    if notes:
        warn(
            f"Articles whose text is older than the date ({len(notes):,}): "
            f"{join_first_few(notes, _OLDER_TEXTS_NAMED)}."
        )


def today_of(extract: Extract) -> Extract:
    """Return the extract, within that of a past date, for the pages of today that were searched."""
    return Extract(extract.folder / "today")


def _pages_for_matching(today: CurrentPages, lists: Sequence[str]) -> dict[str, Fetched]:
    """Return today's redirects and categories, and the disambiguation pages titled `lists`.

    They help to match, and can never be a class's text, so their date does not matter.
    """
    site = today.extract.site
    list_titles = set(lists)
    return {
        title: page
        for title, page in today.known.items()
        if page.redirect or title in list_titles or site.namespace_of(title) == CATEGORY
    }


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return this source for `--route api`, and else None. `--dump` must then name a date."""
    if context.options.route != API:
        return None
    name = parse_dump_name(given) if isinstance(given, str) else None
    if name is None or not name.date:
        raise Error("--route api needs a name with a date, as in --dump enwiki-20200120.")
    return History(name, context)
