"""Further pages for a finished build whose source was an API: those that a reviewer asks for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from imagenet_wiki.sources.history import today_of
from imagenet_wiki.sources.live import LIVE
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.text.site import Site
from imagenet_wiki.wiki.client import Api, explaining_failures
from imagenet_wiki.wiki.current import CurrentPages
from imagenet_wiki.wiki.extract import Extract, Fetched, begin_extract, header_xml
from imagenet_wiki.wiki.past import fetch_as_of

# A search gives so many articles, and so many completions. On a past date, each costs a request.
_RESULTS_OF_EACH_KIND = 6


@dataclass
class OnDemand:
    """Fetches pages as the build's source did, and keeps them in two extracts (page stores)."""

    origin: Origin
    site: Site
    api: Api
    cached: Extract  # the build's own, which a later build reads, unless the cache was deleted
    kept: Extract  # in the work folder, for the exports of this build

    def __post_init__(self) -> None:
        # A reviewer would rather hear of an outage than sit through it.
        self.api = replace(self.api, waits_out_outages=False)

    def pages_at(self, titles: Iterable[str]) -> dict[str, Fetched]:
        """Return the pages at these titles, and those that they redirect to.

        Offline, only those are returned that were fetched before.
        """
        titles = list(titles)
        if not titles:
            return {}
        with explaining_failures(self.api.url):
            return self._kept_with_header().collect(titles, self._fetch_through_cache)

    def search(self, query: str) -> list[str]:
        """Search the wiki as it is today, and return titles, the likeliest first. None offline."""
        if self.api.client.web.offline:
            return []
        extract = self.cached if self.cached.is_begun else self._kept_with_header()
        today = extract if self.origin.kind == LIVE else today_of(extract)
        with explaining_failures(self.api.url):
            begin_extract(today, self.api, self.site.name)
            result = CurrentPages(self.api, today).search(query, query)
        titles = (
            result.completions[:_RESULTS_OF_EACH_KIND] + result.articles[:_RESULTS_OF_EACH_KIND]
        )
        return list(dict.fromkeys(titles))

    def _kept_with_header(self) -> Extract:
        """Return the work folder's extract, which is begun at its first use."""
        if not self.kept.is_begun:
            self.kept.begin(header_xml(self.site), self.api.url)
        return self.kept

    def _fetch_through_cache(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        """Yield the pages from the build's extract, which gains those that it lacked."""
        if not self.cached.is_begun:
            return self._fetch_from_wiki(titles)
        return iter(self.cached.collect(titles, self._fetch_from_wiki).items())

    def _fetch_from_wiki(self, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
        """Yield the pages as of today or of the source's date. Offline, yield nothing."""
        if self.api.client.web.offline:
            return iter(())
        if self.origin.kind == LIVE:
            return CurrentPages(self.api, self.kept).fetch(titles)
        return fetch_as_of(self.api, self.origin.date, titles)
