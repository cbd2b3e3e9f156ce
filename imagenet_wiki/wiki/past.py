"""The page that stood at a title on a past date, from a wiki's history.

A revision belongs to a page, not to a title. So the page that has the title today is the right one
only if the title's log shows no move or deletion since. Most titles cost one request, which asks
for the revision and the log together. A *moment* is a timestamp as the API writes them.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from imagenet_wiki.support import progress
from imagenet_wiki.support.http import TryAgain, retrying
from imagenet_wiki.text.rough import redirect_target
from imagenet_wiki.text.site import ARTICLE, Page
from imagenet_wiki.wiki.client import Api, ApiError
from imagenet_wiki.wiki.current import NO_TITLE, WITH_TEXT, is_title, text_of
from imagenet_wiki.wiki.extract import Fetched, fetched

LogEvent = dict[str, Any]  # an entry of the wiki's log, as the API gives it
LogPosition = tuple[str, float]  # an event's timestamp and id, by which events are ordered

# In the place of a hidden revision, one is taken that still stood this many days before the date.
_MAX_DAYS_BEFORE_DATE = 90
_BAD_TITLE_CODES = ("invalidtitle", "badtitle")


def fetch_as_of(api: Api, date: str, titles: list[str]) -> Iterator[tuple[str, Fetched]]:
    """Yield each title with what stood there at the end of `date`, which is YYYY-MM-DD."""
    with progress.bar(f"Fetching pages ({len(titles):,})", len(titles)) as advance:
        for title in titles:
            try:
                yield title, retrying(partial(_page_as_of, api, title, f"{date}T23:59:59Z"))
            except ApiError as error:
                if error.code not in _BAD_TITLE_CODES:
                    raise
                yield title, NO_TITLE
            advance(1)


def _page_as_of(api: Api, title: str, moment: str) -> Fetched:
    """Return the page that had this title at `moment`, or the reason that there is none."""
    if not is_title(title) or api.site.namespace_of(title) != ARTICLE:
        return NO_TITLE
    page = _follow_moves(api, title, moment, since=(moment, math.inf))
    if "deleted" in page:
        return Fetched(absence=f"deleted on {page['deleted']}")
    if page.get("revisions"):
        return _with_visible_text(api, title, page, moment)
    # Merging one page's history into another's leaves only a redirect, and no move in the log.
    if page.get("redirect"):
        for redirect in api.query(titles=page["title"], redirects="1").get("redirects", []):
            if redirect["from"] == page["title"]:
                return fetched(Page(title, ARTICLE, page["pageid"], 0, "", redirect["to"], ""))
    return Fetched(absence="no page on that date" if "pageid" in page else "no such page")


def _with_visible_text(api: Api, title: str, page: dict[str, Any], moment: str) -> Fetched:
    """Return the API's `page` under `title`, with an earlier revision if its own is hidden."""
    revision = page["revisions"][0]
    note = ""
    if text_of(revision) is None:  # An administrator has hidden it since.
        revision = _last_visible_revision(api, page["title"], moment)
        if not revision:
            return Fetched(absence="its text of that date is hidden")
        note = f"hidden on that date, so taken as of {_day_of(revision)}"
    text = text_of(revision) or ""
    target = redirect_target(api.site, text, api.redirect_words)
    ids = page["pageid"], revision["revid"], revision["timestamp"]
    return replace(fetched(Page(title, ARTICLE, *ids, target, text)), note=note)


def _follow_moves(api: Api, title: str, moment: str, since: LogPosition) -> dict[str, Any]:
    """Find the page that had `title` at `since`, wherever it is now, with its revision of `moment`.

    Return the API's record of that page, or `{"deleted": day}` if it has been deleted.
    """
    log_query = _log_query(title, moment)
    first = api.query("logevents", **_revision_query(title, moment), **log_query)
    log = []
    for batch in api.batches(log_query, "lecontinue", first):
        log += [event for event in batch.get("logevents", []) if _position(event) > since]
    log.sort(key=_position)

    departure = _first_departure(log)
    if departure is None:
        return {"title": title} | _only_page_in(first)
    new_title = departure.get("params", {}).get("target_title")
    if not new_title:
        return {"deleted": _day_of(departure)}
    moved_at = _position(departure)
    parts = [_follow_moves(api, new_title, moment, moved_at)]
    # A history is split by deleting the page, restoring and moving a part, and restoring the rest.
    restores = [_position(event) for event in log if event.get("action") == "restore"]
    if restores and restores[0] < moved_at < restores[-1]:
        rest_restored_at = min(restore for restore in restores if restore > moved_at)
        parts.append(_follow_moves(api, title, moment, rest_restored_at))
    # The part with the later revision is the one that readers saw at that moment.
    return max(parts, key=lambda page: [r["timestamp"] for r in page.get("revisions", [])])


def _last_visible_revision(api: Api, title: str, moment: str) -> dict[str, Any] | None:
    """Return the newest revision that is not hidden, if it still stood shortly before `moment`."""
    listing = _revision_query(title, moment) | {"rvprop": "ids|timestamp|sha1", "rvlimit": "max"}
    oldest = (datetime.fromisoformat(moment) - timedelta(_MAX_DAYS_BEFORE_DATE)).isoformat()
    for revision in _only_page_in(api.query(**listing)).get("revisions", []):
        if not revision.get("sha1hidden"):
            by_id = _revision_query(title, moment) | {"rvstartid": str(revision["revid"])}
            del by_id["rvstart"]
            with_text = _only_page_in(api.query(**by_id)).get("revisions", [])
            return next((found for found in with_text if text_of(found) is not None), None)
        if revision["timestamp"] < oldest:
            break
    return None


def _revision_query(title: str, moment: str) -> dict[str, str]:
    """Return the parameters that ask for the revision of `moment` of the page now at `title`."""
    return {
        "titles": title,
        "prop": "revisions|info",
        **WITH_TEXT,
        "rvstart": moment,
        "rvlimit": "1",
    }


def _log_query(title: str, moment: str) -> dict[str, str]:
    """Return the parameters that ask for all that has been logged for `title` since `moment`."""
    return {
        "list": "logevents",
        "letitle": title,
        "leprop": "ids|type|timestamp|details",
        "lestart": moment,
        "ledir": "newer",
        "lelimit": "max",
    }


def _only_page_in(batch: dict[str, Any]) -> dict[str, Any]:
    """Return the page in the answer to a query for one title. A title of another wiki has none."""
    if batch.get("pages"):
        return batch["pages"][0]
    if "interwiki" in batch:
        return {}
    raise TryAgain("the wiki left a page out of its answer")


def _position(event: LogEvent) -> LogPosition:
    return event["timestamp"], event["logid"]


def _day_of(record: dict[str, Any]) -> str:
    """Return the date of a revision or of a log's event, as YYYY-MM-DD."""
    return record["timestamp"].partition("T")[0]


def _first_departure(log: list[LogEvent]) -> LogEvent | None:
    """Return the move or deletion by which the page that had a title lost it, or None.

    A deletion that was undone does not count. Nor does `delete_redir`, by which a move overwrites
    a redirect, since that redirect led to the page that took its place.
    """
    deletion = None
    for event in log:
        kind = event.get("type"), event.get("action")
        if event.get("type") == "move" and not deletion:
            return event
        if kind == ("delete", "delete") and not deletion:
            deletion = event
        elif kind == ("delete", "restore"):
            deletion = None
    return deletion
