"""Further pages for a finished build whose source was an API: those that a reviewer asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from imagenet_wiki.sources.extract import Extract, Fetched
from imagenet_wiki.sources.mediawiki.client import Api, begin_extract, failures_named
from imagenet_wiki.sources.mediawiki.current import CurrentPages
from imagenet_wiki.sources.mediawiki.history import fetch_as_of, today_of
from imagenet_wiki.sources.mediawiki.live import LIVE
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.support.http import Web

_SHOWN = 6  # of each kind of result. On a past date, each costs a request.


@dataclass
class OnDemand:
    origin: Origin
    extract: Extract
    api: Api

    @classmethod
    def of(cls, origin: Origin, dump: Path, offline: bool) -> "OnDemand | None":
        """None for a source that has no more pages to give."""
        api = Api(Web(offline), origin.api)
        return cls(origin, Extract(dump.parent), api) if origin.api else None

    def at(self, titles: Iterable[str]) -> dict[str, Fetched]:
        """With the pages that they redirect to. Offline, only those that the cache has."""
        if self.api.web.offline:
            return self.extract.collect(titles, lambda _: iter(()))
        today, then = (
            CurrentPages(self.api, self.extract).fetch,
            partial(fetch_as_of, self.api, self.origin.date),
        )
        with failures_named(self.api):
            return self.extract.collect(titles, today if self.origin.kind == LIVE else then)

    def search(self, query: str) -> list[str]:
        """Titles of today, the likeliest first."""
        if self.api.web.offline:
            return []
        today = self.extract if self.origin.kind == LIVE else today_of(self.extract)
        with failures_named(self.api):
            begin_extract(today, self.api, self.extract.site.name)
            articles, completions = CurrentPages(self.api, today).search(query, query)
        return list(dict.fromkeys([*completions[:_SHOWN], *articles[:_SHOWN]]))
