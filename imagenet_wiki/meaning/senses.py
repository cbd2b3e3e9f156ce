"""Guessing which meaning in WordNet each bare name has, so that the matcher knows what to look for.

A guess is never exported. A list keeps to a few kinds of thing, and often to an order. So a meaning
is likely where many of the list's other names, its neighbours above all, have a meaning close by in
WordNet's tree. A synset is one meaning, and goes by its offset.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up_synset, merge_with_synset
from imagenet_wiki.matching.lexicon import LIVING, PHYSICAL
from imagenet_wiki.meaning.kinds import ancestors_under, kind_of_class, possible_meanings, words_of
from imagenet_wiki.text.names import name_key

# Each of these multiplies the prior of a meaning. They are set by judgement.
_LATER_MEANING_FACTOR = 0.7  # for each place that it stands further down among WordNet's
_DOMINANT_FACTOR = 5.0  # if it is by far the commonest meaning of the name in English texts
_NICKNAME_FACTOR = 0.3  # if it usually goes by another name, as an old car does that is a "bus"
_ABSTRACT_FACTOR = 0.3  # if it cannot be photographed
_MATERIAL_FACTOR = 0.1  # if it is a material, such as an otter's fur
_HINT_FACTOR = 30.0  # for each word that it shares with the list's hint, and for a second name
_MAX_HINT_WORDS = 2
# The offset of the synset "physical process", and the numbers of two of WordNet's topic files.
_PROCESS = 29677
_PERSON_FILE = 18
_SUBSTANCE_FILE = 27
# Two names are taken for forms of one word if they start with this many letters in common.
_SAME_WORD_LETTERS = 4

_ROUNDS = 4
_NEIGHBOURS_ON_EACH_SIDE = 3
_NEIGHBOUR_WEIGHT = 0.5  # beside the whole list's, which is 1
# So many synsets are added to each branch, so that a twig with two names in it does not win.
_SMOOTHING_SYNSETS = 50
# Every meaning starts at the density that a mixed list has anywhere, so that the one class that
# happens to lie near a meaning does not make it sure.
_MIN_DENSITY = 5e-4
# A guess counts as sure from this probability.
_MIN_SURE_PROBABILITY = 0.9
# The last word of "Maine Coon" says what it is a kind of only if its meaning is this likely.
_MIN_PROBABILITY_OF_KIND = 0.8

# In "cup of tea" and "fish with chips", the noun that says what it is comes before such a word.
_END_OF_HEAD = re.compile(r" (?:of|with|and) ")

Probabilities = dict[int, float]  # by synset


@dataclass(frozen=True)
class Guess:
    """What a class may be in WordNet."""

    probabilities: Probabilities  # empty if WordNet has nothing for it
    # Whether these are meanings of its own name. If not, they are of its last words, and broader.
    is_own: bool

    @property
    def likeliest(self) -> int:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def is_sure(self) -> bool:
        return max(self.probabilities.values(), default=0) >= _MIN_SURE_PROBABILITY


def guess_meanings(classes: Sequence[ImageClass], taxonomy: Taxonomy) -> dict[str, Guess]:
    """Return a guess for each class by its id. One whose list gives its synset is certain."""
    priors = [_prior(image_class, taxonomy) for image_class in classes]
    probabilities = [prior.probabilities for prior in priors]
    for _ in range(_ROUNDS):
        probabilities = _weigh_by_context(priors, probabilities, taxonomy)
    return {
        image_class.wnid: Guess(of_class, prior.is_own)
        for image_class, prior, of_class in zip(classes, priors, probabilities, strict=True)
    }


def assuming_guess(image_class: ImageClass, guess: Guess, taxonomy: Taxonomy) -> ImageClass:
    """Return the class as it would be if its likeliest meaning were right, for the matcher."""
    if not guess.probabilities:
        return image_class
    if not guess.is_own:
        if guess.probabilities[guess.likeliest] < _MIN_PROBABILITY_OF_KIND:
            return image_class
        return replace(image_class, ancestors=ancestors_under(guess.likeliest, taxonomy))
    wnid = f"n{guess.likeliest:08d}"
    synset = look_up_synset(taxonomy, wnid)
    assert synset is not None
    return merge_with_synset(replace(image_class, ancestors=(), meaning=wnid), synset)


def _probabilities_above(probabilities: Mapping[int, float], taxonomy: Taxonomy) -> Probabilities:
    """Return how likely a thing is to lie at or under each synset."""
    above: Probabilities = defaultdict(float)
    for synset, probability in probabilities.items():
        for up in taxonomy.lineage(synset):
            above[up] += probability
    return above


def is_physical(synset: int, taxonomy: Taxonomy) -> bool:
    """Say whether a synset is a thing or a stuff. WordNet counts radiation as physical too."""
    lineage = taxonomy.lineage(synset)
    return PHYSICAL in lineage and _PROCESS not in lineage


def is_photographable(synset: int, taxonomy: Taxonomy) -> bool:
    """Say whether a synset is such a thing as datasets have: no idea, material or nickname."""
    return is_physical(synset, taxonomy) and taxonomy.file(synset) not in (
        _SUBSTANCE_FILE,
        _PERSON_FILE,
    )


def is_usual_name(name: str, synset: int, taxonomy: Taxonomy) -> bool:
    """Say whether a synset usually goes by this name. An old car does not by "bus".

    An animal or a plant also goes by the last word of its name, as the Old World buffalo does.
    """
    usual_name = taxonomy.names(synset)[0]
    if usual_name.endswith(f" {name.lower()}") and LIVING.intersection(taxonomy.lineage(synset)):
        return True
    return name_key(usual_name)[:_SAME_WORD_LETTERS] == name_key(name)[:_SAME_WORD_LETTERS]


def _prior(image_class: ImageClass, taxonomy: Taxonomy) -> Guess:
    """Return what a class's names may mean, or else their last words, with no list round them."""
    if image_class.meaning:
        return Guess({int(image_class.meaning[1:]): 1.0}, is_own=True)
    if not image_class.given:
        return Guess({}, is_own=False)
    kind = kind_of_class(image_class, taxonomy)
    hint_words = words_of(f"{image_class.given.hint} {image_class.gloss}")

    def weights_of(names: Sequence[str]) -> Probabilities:
        return {
            synset: weight * _weight_of_synset(synset, hint_words, taxonomy)
            for synset, weight in _weights_by_rank(names, taxonomy).items()
            if kind is None or kind.includes(synset, taxonomy)
        }

    if weights := weights_of(image_class.names):
        return Guess(_normalised(weights), is_own=True)
    head = _END_OF_HEAD.split(image_class.names[0])[0].split()
    for start in range(1, len(head)):
        if weights := weights_of([" ".join(head[start:])]):
            return Guess(_normalised(weights), is_own=False)
    return Guess({}, is_own=False)


def _weights_by_rank(names: Sequence[str], taxonomy: Taxonomy) -> Probabilities:
    """Weigh the meanings of a class's names by how usual each is for its name."""
    weights: Probabilities = {}
    for name in names:
        for rank, synset in enumerate(possible_meanings(name, taxonomy)):
            if synset in weights:
                weights[synset] *= _HINT_FACTOR
                continue
            weights[synset] = _LATER_MEANING_FACTOR**rank
            if rank and not is_usual_name(name, synset, taxonomy):
                weights[synset] *= _NICKNAME_FACTOR
            if not rank and taxonomy.has_dominant_meaning(name):
                weights[synset] *= _DOMINANT_FACTOR
    return weights


def _weight_of_synset(synset: int, hint_words: frozenset[str], taxonomy: Taxonomy) -> float:
    """Weigh a meaning by whether it can be photographed, and by whether it fits the list's hint."""
    weight = 1.0
    if not is_physical(synset, taxonomy):
        weight *= _ABSTRACT_FACTOR
    if taxonomy.file(synset) == _SUBSTANCE_FILE:
        weight *= _MATERIAL_FACTOR
    if hint_words:
        weight *= _HINT_FACTOR ** min(len(hint_words & taxonomy.words(synset)), _MAX_HINT_WORDS)
    return weight


def _weigh_by_context(
    priors: Sequence[Guess], probabilities: Sequence[Probabilities], taxonomy: Taxonomy
) -> list[Probabilities]:
    """Return each class's prior, times how densely the other classes lie round each meaning.

    Both sequences have an item for each class. `probabilities` are those of the last round.
    """
    above = [_probabilities_above(of_class, taxonomy) for of_class in probabilities]
    totals: Counter[int] = Counter()
    for of_class in above:
        totals.update(of_class)

    def density(position: int, synset: int) -> float:
        start = max(0, position - _NEIGHBOURS_ON_EACH_SIDE)
        end = position + 1 + _NEIGHBOURS_ON_EACH_SIDE
        neighbours = [*above[start:position], *above[position + 1 : end]]
        total = _MIN_DENSITY
        for up in taxonomy.lineage(synset)[1:]:
            in_list = max(0.0, totals[up] - above[position].get(up, 0)) / (len(above) - 1)
            nearby = sum(neighbour.get(up, 0) for neighbour in neighbours) / len(neighbours)
            share = in_list + _NEIGHBOUR_WEIGHT * nearby
            total += share / (taxonomy.size(up) + _SMOOTHING_SYNSETS)
        return total

    updated = []
    for position, prior in enumerate(priors):
        weights = prior.probabilities
        if len(weights) > 1 and len(priors) > 1:
            weights = {s: weight * density(position, s) for s, weight in weights.items()}
        updated.append(_normalised(weights))
    return updated


def _normalised(weights: Probabilities) -> Probabilities:
    total = math.fsum(weights.values())
    return {synset: weight / total for synset, weight in weights.items()}
