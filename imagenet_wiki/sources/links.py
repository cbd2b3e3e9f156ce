"""`--links`: other people's links from classes to articles, which are evidence and not answers."""

import json
import time
import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences, for_classes
from imagenet_wiki.sources.mediawiki.client import Api
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST
from imagenet_wiki.sources.source import SourceOptions
from imagenet_wiki.support import Error, cache_folder, progress, warn, write_json
from imagenet_wiki.support.http import Web, WebError

WIKIDATA, NONE = "wikidata", "none"
UNAVAILABLE = "unavailable"  # Nobody asked for links, and Wikidata's were not to be had.
WIKIDATA_API = "https://www.wikidata.org/w/api.php"

_FRESH_DAYS, _DAY = 30, 24 * 3600
# The badges of a sitelink to a redirect: the item is only a part of some other article.
_TO_A_REDIRECT = {"Q70893996", "Q70894304"}

Titles = dict[str, str | None]  # by item; None where the wiki has no article on it


def load_links(
    links: str | Path | None,
    classes: Sequence[ImageClass],
    undecided: Collection[str],
    wiki: str,
    options: SourceOptions,
) -> tuple[Correspondences, str | Path]:
    """Return the links, and what a lock file records as their source.

    None is the default: Wikidata's, if they could settle some class and are to be had.
    """
    if links == NONE:
        return {}, NONE
    if links not in (None, WIKIDATA):
        if not Path(links or "").exists():
            raise Error(f"--links {links} is neither `wikidata`, `none`, a file nor a folder.")
        listed = for_classes(read_alignment(links or ""), classes, str(links))
        if empty := sum(not titles for titles in listed.values()):
            warn(f"{links}: lines that give no title are no links, and are not used ({empty:,}).")
        return {wnid: titles for wnid, titles in listed.items() if titles}, links or ""
    items = {c.wnid: found for c in classes if (found := wikidata_items().get(c.synset))}
    if links is None and items.keys().isdisjoint(undecided):
        return {}, NONE
    if not items:
        warn("--links wikidata is not used: it has links only for classes that are given by wnid.")
    wanted = sorted({item for found in items.values() for item in found})
    try:
        titles = _titles(wanted, wiki, options)
    except WebError as error:
        failure = f"Wikidata's links could not be fetched: {error}."
        if links == WIKIDATA:
            raise Error(f"{failure} Try again later, or build with --links none.") from None
        if not options.web.offline:
            warn(f"{failure} Going on without them, which the lock file records.")
        return {}, UNAVAILABLE
    linked = {w: tuple(filter(None, map(titles.get, found))) for w, found in items.items()}
    return {wnid: found for wnid, found in linked.items() if found}, WIKIDATA


@cache
def wikidata_items() -> dict[str, list[str]]:
    table = files("imagenet_wiki.classes").joinpath("wikidata.toml").read_text(encoding="utf-8")
    pairs = (pair.split("=") for pair in tomllib.loads(table)["items"].split())
    return {wnid: items.split("+") for wnid, items in pairs}


def _titles(items: list[str], wiki: str, options: SourceOptions) -> Titles:
    """All of them or none, so that a dataset does not depend on where a connection failed."""
    path, now = cache_folder() / "links-v2" / f"{wiki}.json", time.time()
    kept: dict[str, tuple[str | None, float]] = {}  # each title, and when it was fetched
    with suppress(OSError, ValueError):
        kept = json.loads(path.read_bytes())
    oldest = now if options.refresh else now - _FRESH_DAYS * _DAY
    due = [item for item in items if item not in kept or kept[item][1] < oldest]
    try:
        for titles in _fetch(due, wiki, options.web):
            kept |= {item: (title, now) for item, title in titles.items()}
            write_json(path, kept)
    except WebError as error:
        if not all(item in kept for item in items):
            raise
        days = (now - min(kept[item][1] for item in items)) / _DAY
        warn(f"Wikidata's links could not be renewed: {error}. They are {days:.0f} days old.")
    return {item: kept[item][0] for item in items}


def _fetch(items: list[str], wiki: str, web: Web) -> Iterator[Titles]:
    starts = range(0, len(items), TITLES_PER_REQUEST)
    api = Api(web, web.address(None, WIKIDATA) or WIKIDATA_API, most_requests=len(starts))
    if items and not web.offline:
        progress.say(f"Fetching Wikidata's links ({len(items):,}). --links none does without.")
    try:
        for start in starts:
            yield _ask(api, items[start : start + TITLES_PER_REQUEST], wiki)
    except (LookupError, TypeError, AttributeError) as error:
        raise WebError(f"{api.url} answers strangely ({error!r})") from None


def _ask(api: Api, items: list[str], wiki: str) -> Titles:
    # Wikidata counts its query service's lag too, and maxlag is meant for those who edit.
    query = {"ids": "|".join(items), "props": "sitelinks", "sitefilter": wiki, "maxlag": "600"}
    query["action"] = "wbgetentities"
    answer = api.call(lambda a: sorted(set(items) - _titles_in(a, wiki).keys()), query)
    return _titles_in(answer, wiki)


def _titles_in(answer: dict[str, Any], wiki: str) -> Titles:
    titles: Titles = {}
    for key, entity in answer.get("entities", {}).items():
        link = (entity.get("sitelinks") or {}).get(wiki, {})
        title = None if _TO_A_REDIRECT.intersection(link.get("badges", ())) else link.get("title")
        titles |= dict.fromkeys([key, *entity.get("redirects", {}).values()], title)
    return titles
