"""Which meaning in WordNet a bare name has. The rest of its list settles it.

A list keeps to a few kinds of thing, and often to an order. So a meaning is likely where many of
the list's other names, its neighbours above all, have a meaning close by in WordNet's tree.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from imagenet_wiki.classes.model import ListEntry
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.lexicon import PHYSICAL
from imagenet_wiki.meaning.bounds import Bounds, words_of
from imagenet_wiki.text.names import name_key

_ROUNDS = 4
_NEIGHBOURS, _NEIGHBOUR_WEIGHT = 3, 0.5  # on each side, and their share beside the whole list's
_RARER = 0.7  # how likely a meaning is, beside the one before it in WordNet
_NICKNAME = 0.3  # and a later one that usually goes by another name: a bus, for an old car
_ABSTRACT = 0.3  # and one that cannot be photographed, beside one that can
_STUFF, _SUBSTANCES = 0.1, 27  # and a material, such as an otter's fur; WordNet's file of those
_PEOPLE = 18  # WordNet's file of them. An ostrich or a toaster is a person only as a nickname.
_NESTED = 0.2  # and one that is a kind of another class of the list
_HINTED = 30.0  # and one that agrees with the list's hint
_SMOOTHING = 50  # synsets added to each branch, so that a twig with two names in it does not win

Chances = dict[int, float]  # by synset


def prior(
    given: ListEntry, bounds: Sequence[Bounds], kind_words: Sequence[str], taxonomy: Taxonomy
) -> tuple[Chances, bool]:
    """The meanings of a class's names or else of their last words, and whether they are its own.

    Among cats, `Persian` also means what `Persian cat` does.
    """
    words = given.names[0].split()
    words = words[
        : next((n for n, w in enumerate(words) if n and w in ("of", "with", "and")), None)
    ]
    own = [given.names, *([f"{given.names[0]} {word}"] for word in kind_words)]
    heads = [[" ".join(words[n:])] for n in range(1, len(words))]
    hint = words_of(f"{given.hint} {given.gloss}")
    for names in [*own, *heads]:
        weights: Chances = {}
        for name in names:
            for rank, offset in enumerate(taxonomy.meanings(name)):
                is_usual = not rank or name_key(taxonomy.names(offset)[0])[:4] == name_key(name)[:4]
                weight = _RARER**rank * (1 if is_usual else _NICKNAME)
                weight *= _NICKNAME if rank and taxonomy.file(offset) == _PEOPLE else 1
                # A meaning that two of the names share is all but certain.
                weights[offset] = weights[offset] * _HINTED if offset in weights else weight
        weights = {
            offset: weight
            * (1 if PHYSICAL in taxonomy.lineage(offset) else _ABSTRACT)
            * (_STUFF if taxonomy.file(offset) == _SUBSTANCES else 1)
            * _HINTED ** (min(2, len(hint & taxonomy.words(offset))) if hint else 0)
            for offset, weight in weights.items()
            if all(b.hold(offset, taxonomy) for b in bounds)
        }
        if weights:
            return weights, names in own
    return {}, False


def in_context(
    priors: dict[int, Chances], own: Collection[int], taxonomy: Taxonomy
) -> dict[int, Chances]:
    """By place in the list. A meaning gains by how densely the other classes lie round it.

    `own` are the places whose meanings are the classes' own, and not broader kinds.
    """
    chances = {n: _normalised(of_class) for n, of_class in priors.items()}
    for _ in range(_ROUNDS):
        below = {n: _spread(of_class, taxonomy) for n, of_class in chances.items()}
        total: Counter[int] = Counter()
        for shares in below.values():
            total.update(shares)
        taken = {o: n for n in own for o, chance in chances[n].items() if chance > 0.5}
        for n, before in priors.items():
            near = [
                below[m]
                for m in range(n - _NEIGHBOURS, n + _NEIGHBOURS + 1)
                if m != n and m in below
            ]
            if len(before) > 1 and near:
                weights = {}
                for offset, weight in before.items():
                    density = 0.0
                    for up in taxonomy.lineage(offset)[1:]:
                        others = max(0.0, total[up] - below[n].get(up, 0)) / (len(below) - 1)
                        close = sum(shares.get(up, 0) for shares in near) / len(near)
                        density += (others + _NEIGHBOUR_WEIGHT * close) / (
                            taxonomy.size(up) + _SMOOTHING
                        )
                    weights[offset] = weight * (density + 1e-9)
                    if any(taken.get(up, n) != n for up in taxonomy.lineage(offset)[1:]):
                        weights[offset] *= _NESTED
                chances[n] = _normalised(weights)
    return chances


def _spread(chances: Chances, taxonomy: Taxonomy) -> Chances:
    """How likely a class is to lie under each synset."""
    shares: Chances = defaultdict(float)
    for offset, chance in chances.items():
        for up in taxonomy.lineage(offset):
            shares[up] += chance
    return shares


def _normalised(weights: Chances) -> Chances:
    total = math.fsum(weights.values())
    return {offset: weight / total for offset, weight in weights.items()}
