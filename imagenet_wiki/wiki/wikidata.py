"""Wikidata's items: their labels, their links to articles, and what they say of a taxon."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from imagenet_wiki.support import say, warn
from imagenet_wiki.wiki.cache import FRESH_DAYS, SECONDS_PER_DAY, CachedAnswer, Question, Unanswered
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, AnswerTooLarge, WikiClient
from imagenet_wiki.wiki.properties import THUMBNAIL_PIXELS

WIKIDATA_API = "https://www.wikidata.org/w/api.php"
# These badges mark a link to a redirect: the item is only a part of some other article.
_REDIRECT_BADGES = {"Q70893996", "Q70894304"}
# These are the ranks that an export names, by the id of the rank's item.
RANKS = {
    "Q36732": "kingdom",
    "Q38348": "phylum",
    "Q334460": "phylum",  # Botanists call it a division.
    "Q37517": "class",
    "Q36602": "order",
    "Q35409": "family",
    "Q34740": "genus",
    "Q7432": "species",
}
# These are the ids of Wikidata's properties.
_TAXON_NAME = "P225"
_TAXON_RANK = "P105"
_PARENT_TAXON = "P171"
_COMMON_NAME = "P1843"
_PICTURE = "P18"
# This leads to a thumbnail of the file, which for a drawing is a PNG.
_THUMBNAIL_URL = "https://commons.wikimedia.org/wiki/Special:FilePath/{file}?width={pixels}"


class Item(NamedTuple):
    """What we keep of a Wikidata item. A field is empty if the item does not have it."""

    labels: dict[str, str]  # by Wikidata's code of a language
    other_names: dict[str, list[str]]  # by that code: a taxon's common names, then aliases
    scientific_name: str
    rank: str  # the id of the rank's item
    parent: str  # the id of the parent taxon's item
    picture: str  # the address of its thumbnail


def fetch_items(client: WikiClient, ids: Iterable[str], with_names: bool = True) -> dict[str, Item]:
    """Return the item of each id that has one. `with_names` also asks for labels and aliases."""
    props = "labels|aliases|claims" if with_names else "claims"
    subject = "Wikidata's names and facts" if with_names else "Wikidata's taxa"
    question = Question(_api_url(client), subject)

    def fetch(batch: list[str]) -> dict[str, Any]:
        # The cache keeps plain tuples, which outlast a change to this module.
        return {
            item_id: None if "missing" in entity else tuple(_read_item(entity))
            for item_id, entity in _get_entities(client, batch, props=props).items()
        }

    found = client.cache.get_or_fetch(question, sorted(ids), fetch, TITLES_PER_REQUEST)
    return {item_id: Item(*fields) for item_id, fields in found.items() if fields}


def taxonomies(client: WikiClient, items: Mapping[str, Item]) -> dict[str, dict[str, str]]:
    """Fetch the taxa above these items, and return each item's scientific names by rank."""
    known = dict(items)
    asked = set(items)
    while True:
        parents = {item.parent for item in known.values() if item.parent} - asked
        if not parents:
            return {item_id: _names_by_rank(item_id, known) for item_id in items}
        known |= fetch_items(client, parents, with_names=False)
        asked |= parents


def _names_by_rank(item_id: str, items: Mapping[str, Item]) -> dict[str, str]:
    """Climb from a taxon through its parents, and return the first name met at each rank."""
    names: dict[str, str] = {}
    visited = set()
    while item_id in items and item_id not in visited:
        visited.add(item_id)
        item = items[item_id]
        if item.rank in RANKS and item.scientific_name:
            names.setdefault(RANKS[item.rank], item.scientific_name)
        item_id = item.parent
    return names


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

    try:
        return _entities(client.api(_api_url(client)).request(query, find_missing))
    except AnswerTooLarge:
        # Wikidata cannot continue an answer, and one country's item alone has half a megabyte.
        if len(ids) == 1:
            raise
    middle = len(ids) // 2
    first_half = _get_entities(client, ids[:middle], **wanted)
    return first_half | _get_entities(client, ids[middle:], **wanted)


def _entities(answer: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return an answer's records by id. An item that was merged into another has both ids."""
    entities = {}
    for key, entity in answer.get("entities", {}).items():
        for item_id in (key, *entity.get("redirects", {}).values()):
            entities[item_id] = entity
    return entities


def _read_item(entity: dict[str, Any]) -> Item:
    """Pick out of Wikidata's record of an item what an export may need."""

    def first_value(property_id: str) -> Any:
        return next(_values(entity, property_id), None)

    other_names: dict[str, list[str]] = {}
    for name in _values(entity, _COMMON_NAME):
        other_names.setdefault(name["language"], []).append(name["text"])
    for code, aliases in (entity.get("aliases") or {}).items():
        other_names.setdefault(code, []).extend(alias["value"] for alias in aliases)
    picture = first_value(_PICTURE)
    return Item(
        labels={code: label["value"] for code, label in (entity.get("labels") or {}).items()},
        other_names=other_names,
        scientific_name=first_value(_TAXON_NAME) or "",
        rank=_item_id(first_value(_TAXON_RANK)),
        parent=_item_id(first_value(_PARENT_TAXON)),
        picture=_thumbnail_url(picture) if picture else "",
    )


def _thumbnail_url(file: str) -> str:
    """Return the address of a thumbnail of the file of this name at Wikimedia Commons."""
    return _THUMBNAIL_URL.format(file=quote(file.replace(" ", "_")), pixels=THUMBNAIL_PIXELS)


def _item_id(value: dict[str, Any] | None) -> str:
    """Return the id of the item that a statement's value refers to, or "" if there is no value."""
    if not value:
        return ""
    return value.get("id") or f"Q{value['numeric-id']}"


def _values(entity: dict[str, Any], property_id: str) -> Iterator[Any]:
    """Yield an item's values for a property: preferred ones first, none deprecated or unknown."""
    statements = (entity.get("claims") or {}).get(property_id, [])
    for statement in sorted(statements, key=lambda s: s.get("rank") != "preferred"):
        if statement.get("rank") != "deprecated" and "datavalue" in statement["mainsnak"]:
            yield statement["mainsnak"]["datavalue"]["value"]
