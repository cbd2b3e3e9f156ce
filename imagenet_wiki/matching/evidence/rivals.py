"""The signals from WordNet: whether an article fits some other meaning better than the class.

Most wrong matches give a class that has no article the article of its parent, child or namesake.
Such a rival may be any of WordNet's nouns, and need not be a class. A synset is one meaning in
WordNet, and a stem is a word without its ending. weights.toml explains each signal.
"""

import math
from collections.abc import Sequence

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.candidates import NAME_STRATEGIES, Hit
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.evidence.signals import Signals
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.subject import Subject

# A kind with this many synsets below it, such as "artifact", says little about a thing.
_VAGUE_KIND_SYNSETS = 9000

# WordNet sorts its nouns into numbered files, by the sort of thing that they name.
_GENERAL_NOUNS_FILE = 3
_THING_FILES = {5, 6, 8, 13, 18, 20}  # animals, artifacts, body parts, foods, people and plants
_ACTIVITY_FILES = {4, 9, 11, 22}  # acts, fields of knowledge, events and processes
# A noun does not define an activity if one of this many usual meanings is in the class's file.
_USUAL_MEANINGS = 3

# These signals reach 1 at these values. The weights were fitted with them.
_FULL_UNSAID_RARITY = 5
_FULL_RELATED_RARITY = 3
_FULL_FIT_MARGIN = 2

# The terms of `_lesk_fit`, with which the weights were fitted too. Smoothing is added to the size
# of a synset's text, so that a single word shared with a very short text does not decide.
_OWN_WORDS_WEIGHT = 2
_OWN_WORDS_SMOOTHING = 1
_RELATED_WORDS_SMOOTHING = 4
_RIGHT_KIND_BONUS = 0.5


def wordnet_signals(
    concept: Concept, subject: Subject, hits: Sequence[Hit], lexicon: Lexicon
) -> Signals:
    """Return WordNet's signals for the class `concept` and the article about `subject`.

    `hits` are the ways in which the search came to the article.
    """
    lead = subject.lead
    lead_stems = lead.stems | lead.description_stems
    unsaid_rarity = lexicon.total_rarity(concept.gloss_stems - lead_stems)
    signals: Signals = {"gloss_unsaid": min(unsaid_rarity / _FULL_UNSAID_RARITY, 1)}
    if concept.ancestor_synsets:
        signals |= _definition_signals(concept, subject, lexicon.taxonomy)
        signals |= _title_signals(concept, subject, lexicon.taxonomy)
        if subject.qualifier_synsets and lead.qualifier_stems.isdisjoint(concept.all_stems):
            signals["qualifier_is_kin"] = _is_qualifier_kin(concept, subject, lexicon.taxonomy)
    if concept.synset:
        related_stems = (lexicon.related_stems(concept.synset) & lead_stems) - lead.title_stems
        related_rarity = lexicon.total_rarity(related_stems)
        signals["related_words"] = min(related_rarity / _FULL_RELATED_RARITY, 1)
        if matched_names := [hit.phrase for hit in hits if hit.strategy in NAME_STRATEGIES]:
            signals |= _namesake_signals(concept, subject, matched_names, lexicon)
    return signals


def _definition_signals(concept: Concept, subject: Subject, taxonomy: Taxonomy) -> Signals:
    """Compare the kind of thing that the first sentence defines with the kind that the class is."""
    defining = [*subject.defining_synsets, *subject.other_defining_synsets]
    shared = concept.ancestor_synsets.intersection(defining)
    if any(taxonomy.size(synset) < _VAGUE_KIND_SYNSETS for synset in shared):
        return {"defined_as_ancestor": 1}
    if shared or not subject.defining_synsets:
        return {}
    class_file = taxonomy.file(concept.synset or concept.parent_synset)
    noun_files = [taxonomy.file(synset) for synset in subject.defining_synsets]
    is_activity = (
        noun_files[0] in _ACTIVITY_FILES and class_file not in noun_files[:_USUAL_MEANINGS]
    )
    return {
        "defined_otherwise": class_file not in noun_files and noun_files[0] != _GENERAL_NOUNS_FILE,
        "defined_as_activity": class_file in _THING_FILES and is_activity,
    }


def _title_signals(concept: Concept, subject: Subject, taxonomy: Taxonomy) -> Signals:
    """Say what the article's title or Latin name means, if WordNet knows it as another thing's."""
    meanings = {*subject.title_synsets, *subject.latin_synsets}
    if not meanings or concept.synset in meanings or not concept.name_synsets.isdisjoint(meanings):
        return {}
    if not concept.ancestor_synsets.isdisjoint(meanings):
        return {"titled_as_ancestor": 1}
    if any(concept.synset in taxonomy.lineage(meaning) for meaning in meanings):
        return {"titled_as_descendant": 1}
    if taxonomy.file(concept.synset or concept.parent_synset) in map(taxonomy.file, meanings):
        return {"titled_as_kin": 1}
    return {"titled_as_stranger": 1}


def _is_qualifier_kin(concept: Concept, subject: Subject, taxonomy: Taxonomy) -> bool:
    """Say whether the title's qualifier and the class share an ancestor that is not vague."""
    above_qualifier = (
        up for synset in subject.qualifier_synsets for up in taxonomy.lineage(synset)
    )
    shared = concept.ancestor_synsets.intersection(above_qualifier)
    return any(taxonomy.size(synset) < _VAGUE_KIND_SYNSETS for synset in shared)


def _namesake_signals(
    concept: Concept, subject: Subject, matched_names: Sequence[str], lexicon: Lexicon
) -> Signals:
    """Compare how well the lead fits the class with how well it fits the best other meaning.

    The other meanings are those of the article's title, and those of the least ambiguous of
    `matched_names`, which are the class's names that led to the article.
    """
    name_meanings = min(map(lexicon.meanings, matched_names), key=len)
    rivals = {*subject.title_synsets, *subject.latin_synsets, *name_meanings} - {concept.synset}
    if not rivals:
        return {}
    # All these meanings share the name and the title, so those words cannot tell them apart.
    lead = subject.lead
    name_stems = concept.language.grammar.stems(matched_names[0])
    lead_stems = (lead.stems | lead.description_stems) - lead.title_stems - name_stems
    definition_stems = lead.definition_stems | lead.description_stems | lead.qualifier_stems
    definition_stems -= lead.title_stems
    defining = (*subject.defining_synsets, *subject.other_defining_synsets)
    kinds = {kind for kind in defining if lexicon.taxonomy.size(kind) < _VAGUE_KIND_SYNSETS}

    def fit(synset: int) -> float:
        return _lesk_fit(synset, lead_stems, definition_stems, kinds, lexicon)

    margin = (fit(concept.synset) - max(map(fit, rivals))) / _FULL_FIT_MARGIN
    if margin < 0:
        return {"rival_fits_better": min(-margin, 1)}
    return {"fits_better_than_rivals": min(margin, 1)}


def _lesk_fit(
    synset: int,
    lead_stems: frozenset[str],
    definition_stems: frozenset[str],
    kinds: set[int],
    lexicon: Lexicon,
) -> float:
    """Return how well a synset fits an article, by the words that they share (Lesk's measure).

    Rare words count most, and those of the article's definition count twice. A synset also gains
    if it lies under one of the `kinds` that the article defines its subject as.
    """
    rarity = lexicon.total_rarity
    own = lexicon.own_stems(synset)
    related = lexicon.related_stems(synset)
    shared = rarity(own & lead_stems) + rarity(own & definition_stems)
    fit = _OWN_WORDS_WEIGHT * shared / math.sqrt(_OWN_WORDS_SMOOTHING + rarity(own))
    fit += rarity(related & lead_stems) / math.sqrt(_RELATED_WORDS_SMOOTHING + rarity(related))
    if not kinds.isdisjoint(lexicon.taxonomy.lineage(synset)):
        fit += _RIGHT_KIND_BONUS
    return fit
