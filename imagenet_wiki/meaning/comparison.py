"""Comparing two words for what a class is, such as "bird" and "machine", by WordNet.

A synset is one meaning in WordNet, and goes by its offset. A realm is one of a few broad sorts of
thing, such as animals or artifacts. Without WordNet, or for a word that it lacks, every question
here is answered with no.
"""

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.lexicon import ANIMAL, PLANTS
from imagenet_wiki.meaning.kinds import ARTIFACT, FOODS, choose_kind_synset, everyday_kind
from imagenet_wiki.support import Error

# The offsets of two synsets in WordNet 3.0.
_PERSON = 7846
_PLACE = 27167
# Nothing is in two of these realms. Food is not among them, since a leek is also a plant.
_EXCLUSIVE_REALMS = {
    "animal": {ANIMAL},
    "plant": PLANTS,
    "artifact": {ARTIFACT},
    "person": {_PERSON},
    "place": {_PLACE},
}


def are_related(word: str, other_word: str, taxonomy: Taxonomy | None) -> bool:
    """Say whether either word names a kind of the other, as "bird" does of "animal"."""
    if taxonomy is None:
        return False
    synset = _usual_synset(word, taxonomy)
    other_synset = _usual_synset(other_word, taxonomy)
    if synset is None or other_synset is None:
        return False
    return _is_either_under_other(synset, other_synset, taxonomy)


def contradicts(word: str, kind: str, taxonomy: Taxonomy | None, only_plainly: bool) -> bool:
    """Say whether what `word` names cannot be of this `kind`.

    Things of different realms plainly contradict: a bird is no machine. Unless `only_plainly` is
    set, so do unrelated animals, such as a bird and a fish, and a food and an artifact. Within the
    other realms WordNet's tree is too loose to tell: it files no crane under machine.
    """
    if taxonomy is None:
        return False
    word_synset = _usual_synset(word, taxonomy)
    kind_synset = _usual_synset(kind, taxonomy)
    if word_synset is None or kind_synset is None:
        return False
    # Any meaning of the word may fit. A warbler is usually a singer, but may be a bird.
    meanings = taxonomy.meanings(word)
    if any(_is_either_under_other(meaning, kind_synset, taxonomy) for meaning in meanings):
        return False

    realms = {_realm_of(word_synset, taxonomy), _realm_of(kind_synset, taxonomy)}
    if realms == {"animal"}:
        return not only_plainly and not _is_either_under_other(word_synset, kind_synset, taxonomy)
    if "food" in realms:
        return not only_plainly and "artifact" in realms
    return len(realms) == 2 and "" not in realms


def are_alike(word: str, kind: str | int, taxonomy: Taxonomy) -> bool:
    """Say whether `word` and `kind` are known to be the same sort of thing, such as two plants.

    `kind` is a word, or a synset's offset. For animals, and for things that are in no realm, one
    of the two must be a kind of the other.
    """
    word_synset = _usual_synset(word, taxonomy)
    kind_synset = kind if isinstance(kind, int) else _usual_synset(kind, taxonomy)
    if word_synset is None or kind_synset is None:
        return False
    realm = _realm_of(word_synset, taxonomy)
    if realm in ("", "animal"):
        return _is_either_under_other(word_synset, kind_synset, taxonomy)
    return realm == _realm_of(kind_synset, taxonomy)


def _usual_synset(word: str, taxonomy: Taxonomy) -> int | None:
    """Return what the word would mean as `--kind`, or None if WordNet lacks it."""
    try:
        return choose_kind_synset(word, [], taxonomy)
    except Error:
        return None


def _is_either_under_other(first: int, second: int, taxonomy: Taxonomy) -> bool:
    """Say whether either synset is the other, or a kind of it, as `--kind` would judge that."""

    def is_under(lower: int, upper: int) -> bool:
        return everyday_kind(taxonomy.names(upper)[0], upper, taxonomy).includes(lower, taxonomy)

    return is_under(first, second) or is_under(second, first)


def _realm_of(synset: int, taxonomy: Taxonomy) -> str:
    """Return "food", or the name of one of the exclusive realms, or "" if it is in none."""
    lineage = set(taxonomy.lineage(synset))
    if lineage & FOODS:
        return "food"
    return next((realm for realm, roots in _EXCLUSIVE_REALMS.items() if lineage & roots), "")
