"""Signals from WordNet: whether an article is another concept's, be that a class or not.

Most wrong matches are of a class that has no article, to that of its parent, child or namesake.
"""

import math
from collections.abc import Sequence

from imagenet_wiki.matching.candidates import BY_NAME, Hit
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.evidence.signals import Signals
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.subject import Subject

_VAGUE = 9000  # A kind with more synsets below it, such as `artifact`, says little.
# By the numbers of WordNet's files: the most general nouns; animals, artifacts, body parts, foods,
# people and plants; and acts, fields of knowledge, events and processes.
_GENERAL, _THINGS, _ACTIVITIES = 3, {5, 6, 8, 13, 18, 20}, {4, 9, 11, 22}


def rival_signals(
    concept: Concept, page: Lead, hits: Sequence[Hit], subject: Subject, lexicon: Lexicon
) -> Signals:
    said = page.lead_stems | page.description_stems
    found: Signals = {"gloss_unsaid": min(lexicon.total_rarity(concept.gloss_stems - said) / 5, 1)}
    if concept.above:
        found |= _by_definition(concept, subject, lexicon) | _by_title(concept, subject, lexicon)
        if subject.qualifier_synsets and page.qualifier_stems.isdisjoint(concept.context):
            shared = (up for q in subject.qualifier_synsets for up in lexicon.taxonomy.lineage(q))
            sizes = map(lexicon.taxonomy.size, concept.above.intersection(shared))
            found["qualifier_is_kin"] = min(sizes, default=_VAGUE) < _VAGUE
    if concept.offset:
        related = lexicon.related_stems(concept.offset) & said
        found["related_words"] = min(lexicon.total_rarity(related - page.title_stems) / 3, 1)
        if names := [hit.phrase for hit in hits if hit.strategy in BY_NAME]:
            found |= _by_namesakes(concept, page, names, subject, lexicon)
    return found


def _by_definition(concept: Concept, subject: Subject, lexicon: Lexicon) -> Signals:
    """What the first sentence says that its subject is, against what the class is."""
    taxonomy = lexicon.taxonomy
    shared = concept.above.intersection(
        [*subject.defining_synsets, *subject.other_defining_synsets]
    )
    if any(taxonomy.size(offset) < _VAGUE for offset in shared):
        return {"defined_as_ancestor": 1}
    if shared or not subject.defining_synsets:
        return {}
    own = taxonomy.file(concept.offset or concept.parent)
    files = [taxonomy.file(kind) for kind in subject.defining_synsets]
    return {
        "defined_otherwise": own not in files and _GENERAL not in files[:1],
        "defined_as_activity": own in _THINGS and files[0] in _ACTIVITIES and own not in files[:3],
    }


def _by_title(concept: Concept, subject: Subject, lexicon: Lexicon) -> Signals:
    """Whose name the article's own title is, if it is not the class's."""
    taxonomy, own = lexicon.taxonomy, concept.offset
    others = {*subject.title_synsets, *subject.latin_synsets}
    if not others or own in others or not concept.named.isdisjoint(others):
        return {}
    if not concept.above.isdisjoint(others):
        return {"titled_as_ancestor": 1}
    if any(own in taxonomy.lineage(other) for other in others):
        return {"titled_as_descendant": 1}
    is_alike = taxonomy.file(own or concept.parent) in map(taxonomy.file, others)
    return {"titled_as_kin" if is_alike else "titled_as_stranger": 1}


def _by_namesakes(
    concept: Concept, page: Lead, names: Sequence[str], subject: Subject, lexicon: Lexicon
) -> Signals:
    """Of all that the title and the clearest name can mean, how well the class fits the lead."""
    taxonomy = lexicon.taxonomy
    rivals = {
        *subject.title_synsets,
        *subject.latin_synsets,
        *min(map(lexicon.meanings, names), key=len),
    }
    if not (rivals := rivals - {concept.offset}):
        return {}
    said = (page.lead_stems | page.description_stems) - page.title_stems
    said -= concept.language.grammar.stems(names[0])
    defined = page.definition_stems | page.description_stems | page.qualifier_stems
    defined -= page.title_stems
    kinds = {
        k
        for k in (*subject.defining_synsets, *subject.other_defining_synsets)
        if taxonomy.size(k) < _VAGUE
    }

    def fit(offset: int) -> float:
        """Lesk's measure, in which rare words and those of the first sentence count most."""
        profile, around = lexicon.own_stems(offset), lexicon.related_stems(offset)
        shared = lexicon.total_rarity(profile & said) + lexicon.total_rarity(profile & defined)
        return (
            2 * shared / math.sqrt(1 + lexicon.total_rarity(profile))
            + lexicon.total_rarity(around & said) / math.sqrt(4 + lexicon.total_rarity(around))
            + (0 if kinds.isdisjoint(taxonomy.lineage(offset)) else 0.5)
        )

    margin = (fit(concept.offset) - max(map(fit, rivals))) / 2
    return {
        "rival_fits_better": min(max(-margin, 0), 1),
        "fits_better_than_rivals": min(max(margin, 0), 1),
    }
