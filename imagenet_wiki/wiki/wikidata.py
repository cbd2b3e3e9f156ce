"""Wikidata's items: their labels, their links to articles, and what they say of a taxon."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from imagenet_wiki.support import say, warn
from imagenet_wiki.wiki.cache import FRESH_DAYS, SECONDS_PER_DAY, CachedAnswer, Question, Unanswered
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, WikiClient

WIKIDATA_API = "https://www.wikidata.org/w/api.php"
# These badges mark a link to a redirect: the item is only a part of some other article.
_REDIRECT_BADGES = {"Q70893996", "Q70894304"}
RANKS = {
    "Q36732": "kingdom", "Q38348": "phylum", "Q334460": "phylum", "Q37517": "class",
    "Q36602": "order", "Q35409": "family", "Q34740": "genus", "Q7432": "species",
}  # fmt: skip
_TAXON_NAME, _RANK, _PARENT, _COMMON_NAME, _PICTURE = "P225", "P105", "P171", "P1843", "P18"
_FILES = "https://commons.wikimedia.org/wiki/Special:FilePath/"


class Item(NamedTuple):
    labels: dict[str, str]  # by Wikidata's code of a language
    other_names: dict[str, list[str]]  # a taxon's common names, then aliases
    scientific_name: str
    rank: str
    parent: str
    picture: str


def fetch_items(client: WikiClient, ids: Iterable[str], with_names: bool = True) -> dict[str, Item]:
    """Of those that exist."""

    def ask(batch: list[str]) -> dict[str, Any]:
        props = "labels|aliases|claims" if with_names else "claims"
        entities = _get_entities(client, batch, props=props)
        return {id: None if "missing" in e else (*_item(e),) for id, e in entities.items()}

    what = "Wikidata's items" if with_names else "Wikidata's taxa"
    found = client.cache.get_or_fetch(
        Question(_api_url(client), what), sorted(ids), ask, TITLES_PER_REQUEST
    )
    return {id: Item(*item) for id, item in found.items() if item}


def taxonomies(client: WikiClient, items: Mapping[str, Item]) -> dict[str, dict[str, str]]:
    """Each taxon's scientific names by rank, from its own upwards."""
    known, asked = dict(items), set(items)
    while parents := {item.parent for item in known.values() if item.parent} - asked:
        known |= fetch_items(client, parents, with_names=False)
        asked |= parents

    def ranks(id: str) -> dict[str, str]:
        found, seen = dict[str, str](), set()
        while id in known and id not in seen:
            seen.add(id)
            if (item := known[id]).rank in RANKS and item.scientific_name:
                found.setdefault(RANKS[item.rank], item.scientific_name)
            id = item.parent
        return found

    return {id: ranks(id) for id in items}


def linked_titles(client: WikiClient, ids: list[str], wiki: str) -> dict[str, str | None]:
    """Return the title of each item's article in `wiki`, or None where it has no article there.

    If Wikidata cannot be asked, expired answers serve with a warning. If some item has none, this
    raises `Unanswered`, so that a dataset does not depend on where a connection failed.
    """
    question = Question(_api_url(client), f"Wikidata's links to {wiki}")

    def ask(batch: list[str]) -> dict[str, str | None]:
        entities = _get_entities(client, batch, props="sitelinks", sitefilter=wiki)
        return {item: _linked_title(entity, wiki) for item, entity in entities.items()}

    due = len(ids) - len(client.cache.fresh(question, ids))
    if due and not client.web.offline:
        say(f"Asking Wikidata for {due:,} links, as evidence. --links none does without.")
    try:
        with client.budget.expecting(math.ceil(due / TITLES_PER_REQUEST)):
            titles = client.cache.get_or_fetch(question, ids, ask, TITLES_PER_REQUEST)
    except Unanswered as error:
        expired = client.cache.stored(question, ids)
        if len(expired) < len(ids):
            raise
        days = _age_in_days(expired.values())
        warn(f"Wikidata's links could not be renewed: {error.cause}. They are {days:.0f} days old.")
        return {item: answer.value for item, answer in expired.items()}
    if client.web.offline:
        days = _age_in_days(client.cache.stored(question, ids).values())
        if days > FRESH_DAYS:
            warn(f"Wikidata's links are {days:.0f} days old, and --offline does not renew them.")
    return titles


def _age_in_days(answers: Iterable[CachedAnswer]) -> float:
    """Return the age of the oldest answer, or 0 if there is none."""
    now = time.time()
    return (now - min((answer.fetched_at for answer in answers), default=now)) / SECONDS_PER_DAY


def _linked_title(entity: dict[str, Any], wiki: str) -> str | None:
    """Return the title of an item's own article in `wiki`, or None."""
    link = (entity.get("sitelinks") or {}).get(wiki, {})
    if _REDIRECT_BADGES.intersection(link.get("badges", ())):
        return None
    return link.get("title")


def _api_url(client: WikiClient) -> str:
    """Return Wikidata's api.php, or the copy that IMAGENET_WIKI_WIKIDATA names."""
    return client.web.address(None, "wikidata") or WIKIDATA_API


def _get_entities(client: WikiClient, ids: list[str], **wanted: str) -> dict[str, dict[str, Any]]:
    """Return Wikidata's record of each item, with the parts that the `wanted` parameters name."""
    # Wikidata counts its query service's lag too, and maxlag is meant for those who edit.
    query = {"action": "wbgetentities", "ids": "|".join(ids), "maxlag": "600", **wanted}

    def find_missing(answer: dict[str, Any]) -> list[str]:
        return sorted(set(ids) - _entities(answer).keys())

    return _entities(client.api(_api_url(client)).request(query, find_missing))


def _entities(answer: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """An item that was merged into another answers under both ids."""
    entities = answer.get("entities", {})
    return {id: e for key, e in entities.items() for id in (key, *e.get("redirects", {}).values())}


def _item(entity: dict[str, Any]) -> Item:
    def first(claim: str) -> Any:
        return next(_values(entity, claim), None)

    others: dict[str, list[str]] = {}
    for name in _values(entity, _COMMON_NAME):
        others.setdefault(name["language"], []).append(name["text"])
    for code, aliases in (entity.get("aliases") or {}).items():
        others.setdefault(code, []).extend(alias["value"] for alias in aliases)
    picture = first(_PICTURE)
    return Item(
        labels={code: label["value"] for code, label in (entity.get("labels") or {}).items()},
        other_names=others,
        scientific_name=first(_TAXON_NAME) or "",
        rank=_id(first(_RANK)),
        parent=_id(first(_PARENT)),
        picture=_FILES + quote(picture.replace(" ", "_")) if picture else "",
    )


def _id(value: dict[str, Any] | None) -> str:
    return (value.get("id") or f"Q{value['numeric-id']}") if value else ""


def _values(entity: dict[str, Any], claim: str) -> Iterator[Any]:
    """The preferred ones first, and none that is deprecated or unknown."""
    statements = (entity.get("claims") or {}).get(claim, [])
    for statement in sorted(statements, key=lambda s: s.get("rank") != "preferred"):
        if statement.get("rank") != "deprecated" and "datavalue" in statement["mainsnak"]:
            yield statement["mainsnak"]["datavalue"]["value"]
