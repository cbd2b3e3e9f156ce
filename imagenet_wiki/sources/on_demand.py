"""Further pages for a finished build whose source was an API: those that a reviewer asks for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from imagenet_wiki.sources.history import today_of
from imagenet_wiki.sources.live import LIVE
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.text.site import Site
from imagenet_wiki.wiki.client import Api, explaining_failures
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, Fetched, begin_extract, header_xml
from imagenet_wiki.wiki.past import fetch_as_of

_SHOWN = 6  # of each kind of result. On a past date, each costs a request.


@dataclass
class OnDemand:
    origin: Origin
    site: Site
    api: Api
    cached: Extract  # the build's own, which a later build reads, unless the cache was deleted
    kept: Extract  # in the work folder, for the exports of this build

    def at(self, titles: Iterable[str]) -> dict[str, Fetched]:
        """With the pages that they redirect to. Offline, only those that were fetched before."""
        if not (titles := list(titles)):
            return {}
        with explaining_failures(self.api.url):
            return self._begun().collect(titles, self._through_cache)

    def search(self, query: str) -> list[str]:
        """Titles of today, the likeliest first."""
        if self.api.client.web.offline:
            return []
        extract = self.cached if self.cached.is_begun else self._begun()
        today = extract if self.origin.kind == LIVE else today_of(extract)
        with explaining_failures(self.api.url):
            begin_extract(today, self.api, self.site.name)
            articles, completions = CurrentPages(self.api, today).search(query, query)
        return list(dict.fromkeys([*completions[:_SHOWN], *articles[:_SHOWN]]))

    def _begun(self) -> Extract:
        if not self.kept.is_begun:
            self.kept.begin(header_xml(self.site), self.api.url)
        return self.kept

    def _through_cache(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        if not self.cached.is_begun:
            return self._from_wiki(titles)
        return iter(self.cached.collect(titles, self._from_wiki).items())

    def _from_wiki(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        if self.api.client.web.offline:
            return iter(())
        if self.origin.kind == LIVE:
            return CurrentPages(self.api, self.kept).fetch(titles)
        return fetch_as_of(self.api, self.origin.date, titles)
