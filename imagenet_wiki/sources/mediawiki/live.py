"""`--dump enwiki-live`: the pages that a list's classes may need, from the wiki as it is today."""

import re
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.sources.extract import Extract, extract_to_fill, extracts_of, from_newest
from imagenet_wiki.sources.mediawiki.client import Api, begin_extract, failures_named, usual_api
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST, CurrentPages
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
        if web.offline:
            # One that has lost its record of the API stays among them, to be named as damaged.
            kept = [e for e in extracts_of(self.name, LIVE) if not given or e.api in (given, "")]
            if pages := from_newest(kept, lambda e: self._pages(Api(web, e.api), e, known)):
                return pages
            raise Error(
                f"The cache lacks pages of {self.name} that these classes need, and --offline "
                "forbids a request. Run the same command once without it."
            )
        most = int(known.allowance(known.wnids)) + len(known.titles) // TITLES_PER_REQUEST + 10
        api = Api(web, given or usual_api(self.wiki), most_requests=most)
        seconds = 0 if self.options.refresh else _FRESH_SECONDS
        extract = extract_to_fill(self.name, LIVE, api.url, seconds)
        say(f"Gathering candidates from {api.url}. What is fetched is kept for 24 hours.")
        with failures_named(api):
            begin_extract(extract, api, self.wiki)
            return self._pages(api, extract, known)

    def _pages(self, api: Api, extract: Extract, known: KnownTitles) -> Pages:
        if not extract.api:
            raise Error(f"{extract.folder} is damaged.")
        wiki = CurrentPages(api, extract)
        # Known titles come last, so that no class's candidates follow from what was chosen for it.
        known.gather(wiki, known.wnids)
        wiki.add(known.titles)
        origin = Origin(self.name, LIVE, extract.day, _DESCRIPTION, api=api.url)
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
