"""The signals that compare a class's names and gloss with an article's title and lead.

A signal is a piece of evidence, as a number from 0 to 1. weights.toml explains each one, and says
whether it counts for or against the article. A gloss is a class's definition, and a stem is a word
without its ending. A hit is one way in which the search came to the article.
"""

from collections.abc import Sequence

from imagenet_wiki.matching.candidates import NAME_STRATEGIES, Hit
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.lead import GROUP, SPECIES, Lead
from imagenet_wiki.text.names import split_qualifier, words

Signals = dict[str, float]  # by name. A signal that is left out counts as 0.

# The signal that an article gets for having been found by each of these search strategies.
_SIGNAL_BY_STRATEGY = {
    "plural": "plural",
    "opening": "opening_name",
    "list": "list_entry",
    "spelling": "near_spelling",
    "taxon": "taxon",
    "longer": "longer_title",
    "head": "head_noun",
    "hypernym": "hypernym",
    "words": "title_words",
}
# If a name led to the article, it is no news that one of these strategies found it too.
_WEAK_STRATEGIES = ("longer", "head", "hypernym", "words")

# A signal that counts something reaches 1 at these counts. The weights were fitted with them.
_FULL_GLOSS_WORDS = 5
_FULL_GLOSS_WORDS_IN_DEFINITION = 3
_FULL_ANCESTOR_WORDS = 3
_FULL_RIVAL_WORDS = 4
_FULL_RIVAL_MEANINGS = 4

# A species that moves to another genus keeps its epithet, but these last letters may change.
_EPITHET_ENDING_LETTERS = 2


def name_signals(concept: Concept, lead: Lead, hits: Sequence[Hit]) -> Signals:
    """Return the signals for how the article was found. `hits` has the best hit first."""
    name_hits = [hit for hit in hits if hit.strategy in NAME_STRATEGIES]
    strategies = {hit.strategy for hit in hits} & _SIGNAL_BY_STRATEGY.keys()
    if name_hits:
        strategies.difference_update(_WEAK_STRATEGIES)
    signals: Signals = {_SIGNAL_BY_STRATEGY[strategy]: 1 for strategy in strategies}
    signals["section_redirect"] = hits[0].is_to_section
    if _lacks_latin_name(concept, lead, name_hits):
        signals["other_species" if lead.latin_name else "no_latin_name"] = 1
    if name_hits:
        signals |= _matched_name_signals(concept, lead, name_hits)
    return signals


def text_signals(concept: Concept, lead: Lead) -> Signals:
    """Return the signals for how well the title, lead and short description fit the class."""
    return (
        _shared_word_signals(concept, lead)
        | _title_signals(concept, lead)
        | _kind_of_thing_signals(concept, lead)
    )


def signals_without_wordnet(concept: Concept, lead: Lead, earlier: Signals) -> Signals:
    """Return the signals that stand in for WordNet's, from the list's own gloss and ancestors.

    `earlier` is what `text_signals` returned for the same class and article.
    """
    stem = concept.language.grammar.stem
    defining_stems = {stem(phrase[-1]) for phrase in lead.defining_nouns}
    is_defined_as_near_ancestor = bool(defining_stems & concept.near_stems)
    is_defined_as_ancestor = is_defined_as_near_ancestor or bool(defining_stems & concept.far_stems)
    has_support = is_defined_as_ancestor or earlier["gloss_words"]
    return {
        "without_wordnet": 1,
        # As the defining noun, a hypernym counts even if it is also a word of the class's name.
        "hypernym_in_definition": earlier["hypernym_in_definition"] or is_defined_as_near_ancestor,
        "defined_as_ancestor": is_defined_as_ancestor,
        "only_the_name_fits": bool(concept.gloss_stems) and not has_support,
    }


def _lacks_latin_name(concept: Concept, lead: Lead, name_hits: list[Hit]) -> bool:
    """Say whether the class has a Latin name that neither led to the article nor is in its lead."""
    if not concept.scientific or any(hit.phrase in concept.scientific for hit in name_hits):
        return False
    epithets = (name.split()[-1][:-_EPITHET_ENDING_LETTERS] for name in concept.scientific)
    return not any(f" {epithet}" in lead.words for epithet in epithets)


def _matched_name_signals(concept: Concept, lead: Lead, name_hits: list[Hit]) -> Signals:
    """Return the signals for which names led to the article, and how clear they are."""
    names = concept.source.names
    matched_names = {hit.phrase for hit in name_hits}
    title_hits = [hit for hit in name_hits if hit.strategy != "opening"]
    ambiguities = [concept.ambiguity[name] for name in matched_names]
    # A title with no qualifier is about the usual meaning of its word.
    unqualified = [
        concept.ambiguity[hit.phrase] for hit in title_hits if not hit.title.endswith(")")
    ]
    # Where several names matched, the clearest of them counts.
    rival_meanings = min(len(ambiguity.rival_stems) for ambiguity in ambiguities)
    rival_words = min(
        max((len(rival & lead.stems) for rival in ambiguity.rival_stems), default=0)
        for ambiguity in ambiguities
    )
    adds_capitals = bool(title_hits) and all(map(_title_adds_capitals, title_hits))
    return {
        "title_or_redirect": bool(title_hits),
        "own_title": any(hit.title == lead.title for hit in title_hits),
        "first_name": names[0] in matched_names,
        "names_agreeing": len(matched_names) / len(names),
        "compound_name": any(" " in name for name in matched_names - concept.scientific),
        "scientific_name": not matched_names.isdisjoint(concept.scientific),
        "only_meaning": any(ambiguity.is_only_meaning for ambiguity in ambiguities),
        "rarer_meaning": bool(unqualified) and not any(a.is_usual_meaning for a in unqualified),
        "other_meaning_fits": _scale(rival_words, _FULL_RIVAL_WORDS),
        "many_meanings": _scale(rival_meanings, _FULL_RIVAL_MEANINGS),
        "named_as_subject": any(is_in_subject(name, lead) for name in matched_names),
        "other_capitals": adds_capitals and not lead.is_living,
    }


def is_in_subject(name: str, lead: Lead) -> bool:
    """Say whether the name stands before the verb of the article's first sentence."""
    return f" {' '.join(words(name))}" in lead.subject_words


def _shared_word_signals(concept: Concept, lead: Lead) -> Signals:
    """Return the signals for the words that the article shares with the class."""
    name_stems = frozenset().union(*concept.name_stems)
    ancestor_stems = concept.near_stems | concept.far_stems
    meaning_stems = concept.gloss_stems | ancestor_stems
    # The short description counts as a part both of the lead and of its definition.
    lead_stems = lead.stems | lead.description_stems
    definition_stems = lead.definition_stems | lead.description_stems
    gloss_words = len(concept.gloss_stems & lead_stems)
    gloss_words_in_definition = len(concept.gloss_stems & definition_stems)
    ancestor_words = len((ancestor_stems - name_stems) & lead_stems)
    return {
        "no_gloss": not concept.source.gloss,
        "gloss_words": _scale(gloss_words, _FULL_GLOSS_WORDS),
        "gloss_in_definition": _scale(gloss_words_in_definition, _FULL_GLOSS_WORDS_IN_DEFINITION),
        "hypernym_in_definition": not definition_stems.isdisjoint(concept.near_stems - name_stems),
        "ancestors_in_lead": _scale(ancestor_words, _FULL_ANCESTOR_WORDS),
        "nothing_shared": bool(meaning_stems) and lead_stems.isdisjoint(meaning_stems - name_stems),
        "name_words_in_lead": max(_share_in(name, lead_stems) for name in concept.name_stems),
        "description_fits": _fits_meaning(lead.description_stems, concept),
    }


def _title_signals(concept: Concept, lead: Lead) -> Signals:
    """Return the signals for the words and the look of the article's title."""
    names = concept.source.names
    title_stems = lead.title_stems
    has_foreign_word = not title_stems <= concept.all_stems
    abstract_endings = concept.language.openings.abstract_endings
    signals: Signals = {
        "name_words_in_title": max(_share_in(name, title_stems) for name in concept.name_stems),
        "title_is_part_of_name": title_stems < concept.name_stems[0],
        "title_adds_words": has_foreign_word and any(n < title_stems for n in concept.name_stems),
        "list_page": bool(concept.language.pages.overview_title.match(lead.title)),
    }
    if concept.is_concrete and lead.title.endswith(abstract_endings):
        signals["abstract_title"] = not any(name.endswith(abstract_endings) for name in names)
    if not lead.is_living and _looks_like_proper_name(lead.title):
        signals["proper_title"] = not any(name[:1].isupper() for name in names)
    if _fits_meaning(lead.qualifier_stems, concept):
        signals["qualifier_fits"] = 1
    elif lead.qualifier_stems:
        signals["qualifier_differs"] = 1
    return signals


def _kind_of_thing_signals(concept: Concept, lead: Lead) -> Signals:
    """Return the signals for whether class and article are both living things, people and so on."""
    image_class = concept.source
    is_food_or_plant_part = bool(image_class.ancestors) and not (
        concept.is_living or concept.is_lifeless
    )
    signals: Signals = {
        "not_living": concept.is_living and not lead.is_living,
        "living": lead.is_living and concept.is_lifeless,
        "organism_for_food": lead.is_living and is_food_or_plant_part,
        "group_for_species": lead.rank == GROUP and bool(concept.scientific),
        "species_for_group": lead.rank == SPECIES and concept.is_living and not concept.scientific,
        "species_for_any": lead.rank == SPECIES and concept.is_species_group,
        "individual": lead.is_individual and not image_class.names[0][:1].isupper(),
        "person": concept.is_person,
    }
    if concept.is_person and not lead.is_role:
        definition_stems = lead.definition_stems | lead.description_stems
        signals["not_a_person"] = definition_stems.isdisjoint(
            concept.near_stems | concept.far_stems
        )
    return signals


def _fits_meaning(stems: frozenset[str], concept: Concept) -> bool:
    """Say whether any of the stems is in the class's gloss or in the name of an ancestor."""
    return bool(
        stems & concept.gloss_stems or stems & concept.near_stems or stems & concept.far_stems
    )


def _title_adds_capitals(hit: Hit) -> bool:
    """Say whether the title has more inner capitals than the name: Meat Loaf is no meat loaf."""
    title = split_qualifier(hit.title)[0]
    return sum(map(str.isupper, title[1:])) > sum(map(str.isupper, hit.phrase[1:]))


def _looks_like_proper_name(title: str) -> bool:
    """Say whether any word of the title but the first starts with a capital or a digit."""
    later_words = split_qualifier(title)[0].split()[1:]
    return any(word[0].isupper() or word[0].isdigit() for word in later_words)


def _share_in(stems: frozenset[str], text_stems: frozenset[str]) -> float:
    """Return the share of `stems` that the text has, or 0 if there are no `stems`."""
    return len(stems & text_stems) / len(stems) if stems else 0.0


def _scale(count: int, full_count: int) -> float:
    """Turn a count into a signal, which reaches 1 at `full_count` and stays there."""
    return min(count, full_count) / full_count
