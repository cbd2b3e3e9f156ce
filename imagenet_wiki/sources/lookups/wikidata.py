"""Wikidata's items: their labels, and what they say of a taxon."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

from imagenet_wiki.sources.links import WIKIDATA, WIKIDATA_API
from imagenet_wiki.sources.lookups.kept import Lookups
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST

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


def fetch_items(lookups: Lookups, ids: Iterable[str], with_names: bool = True) -> dict[str, Item]:
    """Of those that exist."""
    url = lookups.web.address(None, WIKIDATA) or WIKIDATA_API

    def ask(batch: list[str]) -> dict[str, Any]:
        query = {"action": "wbgetentities", "ids": "|".join(batch), "maxlag": "600"}
        query["props"] = "labels|aliases|claims" if with_names else "claims"
        answer = lookups.api(url).call(lambda a: sorted(set(batch) - _entities(a).keys()), query)
        return {id: None if "missing" in e else (*_item(e),) for id, e in _entities(answer).items()}

    what = "Wikidata's items" if with_names else "Wikidata's taxa"
    found = lookups.answers(url, what, sorted(ids), ask, TITLES_PER_REQUEST)
    return {id: Item(*item) for id, item in found.items() if item}


def taxonomies(lookups: Lookups, items: Mapping[str, Item]) -> dict[str, dict[str, str]]:
    """Each taxon's scientific names by rank, from its own upwards."""
    known, asked = dict(items), set(items)
    while parents := {item.parent for item in known.values() if item.parent} - asked:
        known |= fetch_items(lookups, parents, with_names=False)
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
