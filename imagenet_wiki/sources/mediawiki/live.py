"""`--dump enwiki-live`: the pages that a list's classes may need, from the wiki as it is today."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from imagenet_wiki.sources.extract import Extract, extracts_of
from imagenet_wiki.sources.mediawiki.client import Api, begin_extract, failures_named, usual_api
from imagenet_wiki.sources.mediawiki.current import CurrentPages
from imagenet_wiki.sources.source import (
    API,
    AUTO,
    KnownTitles,
    Origin,
    Pages,
    Source,
    SourceOptions,
)
from imagenet_wiki.support import Error, say
from imagenet_wiki.support.http import WebError

LIVE = "live"

_FRESH_SECONDS = 24 * 3600
_DESCRIPTION = """\
The text is from the MediaWiki API of $wiki, as it stood on $date (UTC) or within a day of it, and
not from a dump. The column `revision_ids` names each revision, and `urls` leads to it."""


@dataclass
class Live(Source):
    name: str
    options: SourceOptions

    @property
    def wiki(self) -> str:
        return self.name.removesuffix(f"-{LIVE}")

    def open(self, known: KnownTitles) -> Pages:
        web, given = self.options.web, self.options.api
        if not known.wnids:
            raise Error(f"{self.name} has no dump to index. Give it to `imagenet-wiki build`.")
        kept = extracts_of(self.name, LIVE)
        if web.offline:
            for extract in (e for e in kept if given in (None, e.api)):
                with suppress(WebError):
                    return self._pages(Api(web, extract.api), extract, known)
            raise Error(
                f"The cache lacks pages of {self.name} that these classes need, and --offline "
                "forbids a request. Run the same command once without it."
            )
        api = Api(web, given or usual_api(self.wiki), most_requests=len(known.wnids) + 10)
        fresh = (e for e in kept if e.api == api.url and time.time() - e.begun < _FRESH_SECONDS)
        extract = next(fresh, None) or Extract.of(self.name, LIVE, f"{api.url} {time.time()}")
        say(f"Gathering candidates from {api.url}. What was fetched in the last 24 hours is kept.")
        with failures_named(api):
            begin_extract(extract, api, self.wiki)
            return self._pages(api, extract, known)

    def _pages(self, api: Api, extract: Extract, known: KnownTitles) -> Pages:
        wiki = CurrentPages(api, extract)
        # Known titles come last, so that no class's candidates follow from what was chosen for it.
        known.gather(wiki, known.wnids)
        wiki.add(known.titles)
        date = datetime.fromtimestamp(extract.begun, UTC).date().isoformat()
        origin = Origin(self.name, LIVE, date, _DESCRIPTION, api=api.url)
        return Pages(extract.write(wiki.known), origin, gathered_for=frozenset(known.wnids))


def recognise(given: str | Path, options: SourceOptions) -> Source | None:
    if (
        not (isinstance(given, str) and re.fullmatch(rf"\w+-{LIVE}", given))
        or Path(given).is_file()
    ):
        return None
    if options.route not in (AUTO, API):
        raise Error(f"--route {options.route} reads a dump, and {given} has none. Leave it out.")
    return Live(given, options)
