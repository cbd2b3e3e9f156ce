"""`--dump enwiki-live`: the pages that a list's classes may need, from the wiki as it is today."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from imagenet_wiki.options import API, AUTO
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
from imagenet_wiki.support import Error, say
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, usual_api
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, begin_extract, extract_to_fill, extracts_of

LIVE = "live"

# Pages are reused for so long, since a card says that all are of one day.
_FRESH_SECONDS = 24 * 3600
_DESCRIPTION = """\
The text is from the MediaWiki API of $wiki, as it stood on $date (UTC) or within a day of it, and
not from a dump. The column `revision_ids` names each revision, and `urls` leads to it."""


@dataclass
class Live(Source):
    """A wiki as it is today, from its API. `name` is as in `--dump`, such as enwiki-live."""

    name: str
    context: SourceContext

    @property
    def wiki(self) -> str:
        return self.name.removesuffix(f"-{LIVE}")

    def open(self, known: KnownTitles) -> ApiRoute:
        """Choose the extracts in which the pages of today are kept, or are to be."""
        options = self.context.options
        if not known.wnids:
            raise Error(f"{self.name} has no dump to index. Give it to `imagenet-wiki build`.")
        if self.context.web.offline:
            return self._from_cache(known)
        url = options.api or usual_api(self.wiki)
        extract = extract_to_fill(self.name, LIVE, url, 0 if options.refresh else _FRESH_SECONDS)
        say(f"Fetching the articles from {url}. What is fetched is kept for 24 hours.")
        for_known_titles = len(known.titles) / TITLES_PER_REQUEST
        requests = math.ceil(for_known_titles + known.allowance(_classes_to_match(known)))
        return ApiRoute(url, [extract], partial(self._start, known, url), requests)

    def _from_cache(self, known: KnownTitles) -> ApiRoute:
        """Offer every cached extract of this wiki, or only those from `--api` if that is given."""
        url = self.context.options.api
        # An extract that has lost its record of the API stays among them, to be named as damaged.
        cached = [e for e in extracts_of(self.name, LIVE) if not url or e.api in (url, "")]
        failure = (
            f"The cache lacks pages of {self.name} that these classes need, and --offline "
            "forbids a request. Run the same command once without it."
        )
        return ApiRoute(
            url or self.name,
            cached,
            lambda extract: self._start(known, extract.api, extract),
            offline_failure=failure,
        )

    def _start(self, known: KnownTitles, url: str, extract: Extract) -> Gathering:
        """Fetch the known titles into `extract`, and ask for the other classes' candidates."""
        api = self.context.client.api(url)
        begin_extract(extract, api, self.wiki)
        if not extract.api:
            raise Error(f"{extract.folder} is damaged.")
        wiki = CurrentPages(api, extract)
        wiki.add(known.titles)
        absent = extract.absences(known.titles, wiki.pages)

        def finish(gathered: GatheredTitles) -> Pages:
            origin = Origin(self.name, LIVE, extract.day, _DESCRIPTION, api=url)
            return Pages(extract.write(wiki.known), origin, gathered_for=gathered.wnids)

        return Gathering(wiki, _classes_to_match(known, absent), finish)


def _classes_to_match(known: KnownTitles, absent: Collection[str] = ()) -> list[str]:
    """Return the ids of the classes that need candidates, if the `absent` titles have no page."""
    wnids = known.undecided(absent)
    if known.has_audit:
        # An audit compares people's decisions with the matcher's choices for the same classes.
        wnids += replace(known, reviewed={}).undecided(absent)
    return list(dict.fromkeys(wnids))


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return this source if `--dump` is a name such as enwiki-live and no file, and else None."""
    if not isinstance(given, str) or Path(given).is_file():
        return None
    if not re.fullmatch(rf"\w+-{LIVE}", given):
        return None
    if context.options.route not in (AUTO, API):
        raise Error(
            f"--route {context.options.route} reads a dump, and {given} has none. Leave it out."
        )
    return Live(given, context)
