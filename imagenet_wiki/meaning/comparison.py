"""Comparing two words for what a class is, such as "bird" and "machine", by WordNet.

Without WordNet, or for a word that it lacks, no question can be answered with yes.
"""

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.lexicon import ANIMAL, PLANTS
from imagenet_wiki.meaning.bounds import ARTIFACT, FOODS, kind_meant, of_kind
from imagenet_wiki.support import Error

_PERSON = 7846
_PLACE = 27167
# Nothing is in two of these. Food is none of them: a leek is a plant, and a salmon an animal.
_EXCLUSIVE_REALMS = {
    "animal": {ANIMAL},
    "plant": PLANTS,
    "artifact": {ARTIFACT},
    "person": {_PERSON},
    "place": {_PLACE},
}


def are_related(one: str, other: str, taxonomy: Taxonomy | None) -> bool:
    """Say whether either word is a kind of the other, as a bird is of animal."""
    if taxonomy is None:
        return False
    first, second = _meaning(one, taxonomy), _meaning(other, taxonomy)
    return first is not None and second is not None and _are_related(first, second, taxonomy)


def contradicts(word: str, kind: str, taxonomy: Taxonomy | None, only_plainly: bool) -> bool:
    """Say whether what `word` names cannot be of this kind.

    A bird is plainly no machine. That it is no fish counts too, unless `only_plainly`. Other than
    for animals, WordNet's tree is too loose for that: it files no crane under machine.
    """
    if taxonomy is None:
        return False
    first, second = _meaning(word, taxonomy), _meaning(kind, taxonomy)
    if first is None or second is None:
        return False
    # A warbler is usually a singer, but one of its meanings is a bird.
    if any(_are_related(meaning, second, taxonomy) for meaning in taxonomy.meanings(word)):
        return False
    realms = _realm(first, taxonomy), _realm(second, taxonomy)
    if realms == ("animal", "animal"):
        return not (only_plainly or _are_related(first, second, taxonomy))
    if "food" in realms:
        return "artifact" in realms and not only_plainly
    return all(realms) and realms[0] != realms[1]


def are_alike(word: str, kind: str | int, taxonomy: Taxonomy) -> bool:
    """Say whether the two are known to be the same sort of thing, such as plants or artifacts.

    `kind` is a word, or a synset's offset.
    """
    first, second = _meaning(word, taxonomy), _meaning(kind, taxonomy)
    if first is None or second is None:
        return False
    realm = _realm(first, taxonomy)
    if realm in ("", "animal"):
        return _are_related(first, second, taxonomy)
    return realm == _realm(second, taxonomy)


def _meaning(word: str | int, taxonomy: Taxonomy) -> int | None:
    if isinstance(word, int):
        return word
    try:
        return kind_meant(word, [], taxonomy)
    except Error:
        return None


def _are_related(first: int, second: int, taxonomy: Taxonomy) -> bool:
    def is_under(lower: int, upper: int) -> bool:
        return of_kind(taxonomy.names(upper)[0], upper, taxonomy).hold(lower, taxonomy)

    return is_under(first, second) or is_under(second, first)


def _realm(offset: int, taxonomy: Taxonomy) -> str:
    lineage = set(taxonomy.lineage(offset))
    if lineage & FOODS:
        return "food"
    return next((realm for realm, roots in _EXCLUSIVE_REALMS.items() if lineage & roots), "")
