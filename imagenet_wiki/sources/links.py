"""`--links`: other people's links from classes to articles, which are evidence and not answers."""

import json
import tomllib
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences, for_classes
from imagenet_wiki.sources.mediawiki.client import Api
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST
from imagenet_wiki.support import Error, address, cache_folder, progress, warn, write_json
from imagenet_wiki.support.http import Web, WebError

WIKIDATA, NONE = "wikidata", "none"
WIKIDATA_API = "https://www.wikidata.org/w/api.php"

Titles = dict[str, str | None]  # by item; None where the wiki has no article on it


def load_links(
    links: str | Path | None,
    classes: Sequence[ImageClass],
    undecided: Collection[str],
    wiki: str,
    web: Web,
) -> Correspondences:
    """None is the default: Wikidata's, if they could settle some class."""
    if links == NONE:
        return {}
    if links not in (None, WIKIDATA):
        if not Path(links or "").exists():
            raise Error(f"--links {links} is neither `wikidata`, `none`, a file nor a folder.")
        listed = for_classes(read_alignment(links or ""), classes, str(links))
        if empty := sum(not titles for titles in listed.values()):
            warn(f"{links}: lines that give no title are no links, and are not used ({empty:,}).")
        return {wnid: titles for wnid, titles in listed.items() if titles}
    items = {c.wnid: found for c in classes if (found := wikidata_items().get(c.synset))}
    if links is None and items.keys().isdisjoint(undecided):
        return {}
    if not items:
        warn("--links wikidata is not used: it has links only for classes that are given by wnid.")
    titles = _titles(sorted({i for found in items.values() for i in found}), wiki, web, bool(links))
    linked = {w: tuple(filter(None, map(titles.get, found))) for w, found in items.items()}
    return {wnid: found for wnid, found in linked.items() if found}


@cache
def wikidata_items() -> dict[str, list[str]]:
    table = files("imagenet_wiki.classes").joinpath("wikidata.toml").read_text(encoding="utf-8")
    pairs = (pair.split("=") for pair in tomllib.loads(table)["items"].split())
    return {wnid: items.split("+") for wnid, items in pairs}


def _titles(items: list[str], wiki: str, web: Web, is_asked_for: bool) -> Titles:
    """All of them or none, so that a dataset does not depend on where a connection failed."""
    path, titles = cache_folder() / "links-v1" / f"{wiki}.json", Titles()
    with suppress(OSError, ValueError):
        titles = json.loads(path.read_bytes())
    lacking = [item for item in items if item not in titles]
    batches = [
        lacking[n : n + TITLES_PER_REQUEST] for n in range(0, len(lacking), TITLES_PER_REQUEST)
    ]
    if not batches:
        return titles
    if web.offline:
        if is_asked_for or titles:
            warn("The cache lacks some of Wikidata's links, so with --offline none is used.")
        return {}
    api = Api(web, address(None, WIKIDATA) or WIKIDATA_API, most_requests=len(batches))
    progress.say(f"Fetching Wikidata's links, once ({len(lacking):,}). --links none does without.")
    try:
        for batch in batches:
            titles |= _ask(api, batch, wiki)
            write_json(path, titles)
    except (WebError, LookupError, TypeError, AttributeError) as error:
        cause = error if isinstance(error, WebError) else f"{api.url} answers strangely ({error!r})"
        warn(f"Wikidata's links could not be fetched: {cause}. Going on with the matcher alone.")
        return {}
    return titles


def _ask(api: Api, items: list[str], wiki: str) -> Titles:
    # Wikidata counts its query service's lag too, and maxlag is meant for those who edit.
    query = {"ids": "|".join(items), "props": "sitelinks", "sitefilter": wiki, "maxlag": "600"}
    titles: Titles = dict.fromkeys(items)
    for key, entity in api.call(action="wbgetentities", **query)["entities"].items():
        item = entity.get("redirects", {}).get("from", key)
        titles[item] = (entity.get("sitelinks") or {}).get(wiki, {}).get("title")
    return titles
