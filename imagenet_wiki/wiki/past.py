"""The page that stood at a title on a past date, from a wiki's history.

A revision belongs to a page, not to a title. So the page that has the title today is the right one
only if the title's log shows no move or deletion since. Most titles cost one request, which asks
for the revision and the log together.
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

Event = dict[str, Any]  # an entry of the wiki's log


_STALE_DAYS = 90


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
    events = [e for b in api.batches(of_log, "lecontinue", batch) for e in b.get("logevents", [])]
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
