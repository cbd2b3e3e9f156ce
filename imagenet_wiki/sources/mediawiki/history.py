"""`--route api`: the page that stood at each known title on a date, from a wiki's history.

A revision belongs to a page, not to a title. So the page that has the title today is the right one
only if the title's log shows no move or deletion since. Most titles cost one request, which asks
for the revision and the log together.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from imagenet_wiki.dumps.names import DumpName, parse_name
from imagenet_wiki.sources.extract import Extract, Fetched, extract_to_fill, fetched
from imagenet_wiki.sources.mediawiki.client import (
    Api,
    ApiError,
    begin_extract,
    failures_named,
    usual_api,
)
from imagenet_wiki.sources.mediawiki.current import (
    NO_TITLE,
    WITH_TEXT,
    CurrentPages,
    is_title,
    text_of,
)
from imagenet_wiki.sources.source import API, KnownTitles, Origin, Pages, Source, SourceOptions
from imagenet_wiki.support import Error, progress, say, some, warn
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.text.rough import redirect_target
from imagenet_wiki.text.site import ARTICLE, CATEGORY, Page

Event = dict[str, Any]  # an entry of the wiki's log

_STALE_DAYS = 90
_DESCRIPTION = """\
The text is from the MediaWiki API of $wiki, not from a dump: each article is the revision that
stood at the end of $date (UTC), and may differ a little from that in the dump $source.
A class with no known title was matched among articles that were found by today's titles. \
Pages deleted since are missing."""


@dataclass
class History(Source):
    name: DumpName
    options: SourceOptions

    @property
    def wiki(self) -> str:
        return self.name.wiki

    def open(self, known: KnownTitles) -> Pages:
        name = self.name
        if name.date >= datetime.now(UTC).date().isoformat():
            raise Error(
                f"--dump {name}: the day {name.date} is not over yet. Try {name.wiki}-latest."
            )
        url = self.options.api or usual_api(name.wiki)
        api = Api(self.options.web, url, len(known.titles) + 3 * len(known.undecided()))
        say(f"Fetching the articles from {api.url}, as they stood on {name.date}.")
        extract = extract_to_fill(str(name), API, api.url, 0 if self.options.refresh else math.inf)
        with failures_named(api):
            begin_extract(extract, api, name.wiki)
            return self.pages(api, extract, known)

    def pages(self, api: Api, extract: Extract, known: KnownTitles) -> Pages:
        fetch = partial(fetch_as_of, api, self.name.date)
        pages = extract.collect(known.titles, fetch)
        if absent := extract.absences(known.titles, pages):
            reasons = [f"{title} ({reason})" for title, reason in absent.items()]
            warn(f"Titles that the API has no text for ({len(absent):,}): {some(reasons)}.")
        if unknown := known.undecided(absent):
            begin_extract(today := today_of(extract), api, self.wiki)
            found = known.gather(wiki := CurrentPages(api, today), unknown)
            pages = _signposts(wiki, found.lists) | extract.collect(found.likely, fetch) | pages
        if notes := [
            f"{title} ({page.note})" for title, page in sorted(pages.items()) if page.note
        ]:
            warn(
                f"Articles whose text is older than the date ({len(notes):,}): {some(notes, 100)}."
            )
        origin = Origin(str(self.name), API, self.name.date, _DESCRIPTION, api=api.url)
        return Pages(extract.write(pages), origin, gathered_for=frozenset(unknown))


def today_of(extract: Extract) -> Extract:
    """Where a past date's extract keeps the pages of today by which its titles were found."""
    return Extract(extract.folder / "today")


def _signposts(wiki: CurrentPages, lists: Sequence[str]) -> dict[str, Fetched]:
    """Of today's pages, those that help to match and can never be a class's text."""
    site, wanted = wiki.extract.site, set(lists)
    return {
        title: page
        for title, page in wiki.known.items()
        if page.redirect or title in wanted or site.namespace_of(title) == CATEGORY
    }


def recognise(given: str | Path, options: SourceOptions) -> Source | None:
    if options.route != API:
        return None
    if not (isinstance(given, str) and (name := parse_name(given)) and name.date):
        raise Error("--route api needs a name with a date, as in --dump enwiki-20200120.")
    return History(name, options)


def fetch_as_of(api: Api, date: str, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
    with progress.bar(f"Fetching pages ({len(titles):,})", len(titles)) as advance:
        for title in titles:
            try:
                yield title, retrying(partial(_page_as_of, api, title, f"{date}T23:59:59Z"))
            except ApiError as error:
                if error.code not in ("invalidtitle", "badtitle"):
                    raise
                yield title, NO_TITLE
            advance(1)


def _page_as_of(api: Api, title: str, moment: str) -> Fetched:
    if not is_title(title) or api.site.namespace_of(title) != ARTICLE:
        return NO_TITLE
    page = _follow(api, title, moment, (moment, math.inf))
    if "deleted" in page:
        return Fetched(absence=f"deleted on {page['deleted']}")
    for revision in page.get("revisions", []):
        note = ""
        if text_of(revision) is None:  # An administrator has hidden it since.
            if not (revision := _last_visible(api, page["title"], moment)):
                return Fetched(absence="its text of that date is hidden")
            note = f"hidden on that date, so taken as of {revision['timestamp'][:10]}"
        ids, text = (
            (page["pageid"], revision["revid"], revision["timestamp"]),
            text_of(revision) or "",
        )
        target = redirect_target(api.site, text, api.redirect_words)
        return replace(fetched(Page(title, ARTICLE, *ids, target, text)), note=note)
    # Merging one page's history into another's leaves only a redirect, and no move in the log.
    if page.get("redirect"):
        redirects = api.query(titles=page["title"], redirects="1").get("redirects", [])
        if target := next((r["to"] for r in redirects if r["from"] == page["title"]), None):
            return fetched(Page(title, ARTICLE, page["pageid"], 0, "", target, ""))
    return Fetched(absence="no page on that date" if "pageid" in page else "no such page")


def _follow(api: Api, title: str, moment: str, since: tuple[str, float]) -> dict[str, Any]:
    """The page that had `title` at `since`, wherever it is now, with its revision of `moment`."""
    of_log = _log_query(title, moment)
    batch = api.query("logevents", **_revision_query(title, moment), **of_log)
    events = [e for b in api.rest(batch, "lecontinue", **of_log) for e in b.get("logevents", [])]
    log = sorted((event for event in events if _when(event) > since), key=_when)
    if (departure := _departure(log)) is None:
        return {"title": title} | _page_in(batch)
    if not (target := departure.get("params", {}).get("target_title")):
        return {"deleted": departure["timestamp"][:10]}
    parts = [_follow(api, target, moment, _when(departure))]
    # A history is split by deleting the page, restoring and moving a part, and restoring the rest.
    restores = [_when(event) for event in log if event.get("action") == "restore"]
    if restores and restores[0] < _when(departure) < restores[-1]:
        parts.append(_follow(api, title, moment, min(r for r in restores if r > _when(departure))))
    return max(parts, key=lambda page: [r["timestamp"] for r in page.get("revisions", [])])


def _last_visible(api: Api, title: str, moment: str) -> dict[str, Any] | None:
    """The newest revision that is not hidden, if it still stood shortly before `moment`."""
    listing = _revision_query(title, moment) | {"rvprop": "ids|timestamp|sha1", "rvlimit": "max"}
    oldest = (datetime.fromisoformat(moment) - timedelta(_STALE_DAYS)).isoformat()
    for revision in _page_in(api.query(**listing)).get("revisions", []):
        if not revision.get("sha1hidden"):
            whole = _revision_query(title, moment) | {"rvstartid": str(revision["revid"])}
            del whole["rvstart"]
            found = _page_in(api.query(**whole)).get("revisions", [])
            return next((revision for revision in found if text_of(revision) is not None), None)
        if revision["timestamp"] < oldest:
            break
    return None


def _revision_query(title: str, moment: str) -> dict[str, str]:
    return {
        "titles": title,
        "prop": "revisions|info",
        **WITH_TEXT,
        "rvstart": moment,
        "rvlimit": "1",
    }


def _log_query(title: str, moment: str) -> dict[str, str]:
    return {
        "list": "logevents",
        "letitle": title,
        "leprop": "ids|type|timestamp|details",
        "lestart": moment,
        "ledir": "newer",
        "lelimit": "max",
    }


def _page_in(batch: dict[str, Any]) -> dict[str, Any]:
    if not (batch.get("pages") or "interwiki" in batch):  # An interwiki title has no entry.
        raise TryAgain("the wiki left a page out of its answer")
    return next(iter(batch.get("pages", [])), {})


def _when(event: Event) -> tuple[str, float]:
    return event["timestamp"], event["logid"]


def _departure(log: list[Event]) -> Event | None:
    """The move or deletion by which the page that had a title lost it, if it has.

    A redirect that a move overwrote (`delete_redir`) led to the page that took its place.
    """
    deletion = None
    for event in log:
        if event.get("type") == "move" and not deletion:
            return event
        if event.get("type") == "delete" and event.get("action") in ("delete", "restore"):
            deletion = (deletion or event) if event["action"] == "delete" else None
    return deletion
