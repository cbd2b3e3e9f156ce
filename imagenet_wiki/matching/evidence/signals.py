"""The signals for and against an article, each from 0 to 1. weights.toml explains them."""

from collections.abc import Sequence

from imagenet_wiki.matching.candidates import BY_NAME, Hit
from imagenet_wiki.matching.concept import Concept
from imagenet_wiki.matching.lead import GROUP, SPECIES, Lead
from imagenet_wiki.text.names import split_qualifier, words

Signals = dict[str, float]  # One that is left out counts as 0.

_LAST_RESORTS = ("longer", "head", "hypernym", "words")
_STRATEGY_SIGNALS = {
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


def name_signals(concept: Concept, page: Lead, hits: Sequence[Hit]) -> Signals:
    """Which of the class's names led to the article, and how."""
    names = concept.source.names
    direct = [hit for hit in hits if hit.strategy in BY_NAME]
    # If a name led to the article, it is no news that a weaker strategy found it too.
    strategies = {hit.strategy for hit in hits} - {
        "name",
        "gloss",
        "proposal",
        *(_LAST_RESORTS if direct else ()),
    }
    found: Signals = {_STRATEGY_SIGNALS[strategy]: 1 for strategy in strategies}
    if concept.scientific and concept.scientific.isdisjoint(hit.phrase for hit in direct):
        # A species that moves to another genus keeps its epithet, though the ending may change.
        epithets = (f" {name.split()[-1][:-2]}" for name in concept.scientific)
        if not any(epithet in page.lead for epithet in epithets):
            found["other_species" if page.latin_name else "no_latin_name"] = 1
    found["section_redirect"] = hits[0].section
    if not direct:
        return found
    matched = {hit.phrase for hit in direct}
    titled = [hit for hit in direct if hit.strategy != "opening"]
    meanings = concept.meanings
    bare = [meanings[hit.phrase] for hit in titled if not hit.title.endswith(")")]
    # How well the lead fits another meaning of the name. Of several names, the clearest counts.
    rivalry = min(
        max((len(rival & page.lead_stems) for rival in meanings[name].rivals), default=0)
        for name in matched
    )
    return found | {
        "title_or_redirect": bool(titled),
        "own_title": any(hit.title == page.title for hit in titled),
        "first_name": names[0] in matched,
        "names_agreeing": len(matched) / len(names),
        "compound_name": any(" " in name for name in matched - concept.scientific),
        "scientific_name": not matched.isdisjoint(concept.scientific),
        "only_meaning": any(meanings[name].is_only for name in matched),
        "rarer_meaning": bool(bare) and not any(meaning.is_usual for meaning in bare),
        "other_meaning_fits": min(rivalry, 4) / 4,
        "named_as_subject": any(f" {' '.join(words(n))}" in page.subject for n in matched),
        "many_meanings": min(min(len(meanings[name].rivals) for name in matched), 4) / 4,
        "other_capitals": bool(titled) and all(map(_adds_capitals, titled)) and not page.is_living,
    }


def text_signals(concept: Concept, page: Lead) -> Signals:
    """How far the title, the lead and the short description agree with the class."""
    gloss, near, far = concept.gloss_stems, concept.near_stems, concept.far_stems
    named = frozenset().union(*concept.name_stems)
    meaning = gloss | near | far
    said = page.lead_stems | page.description_stems
    defined = page.definition_stems | page.description_stems
    abstract = concept.language.openings.abstract_endings
    found: Signals = {
        "gloss_words": min(len(gloss & said), 5) / 5,
        "gloss_in_definition": min(len(gloss & defined), 3) / 3,
        "hypernym_in_definition": not defined.isdisjoint(near - named),
        "ancestors_in_lead": min(len(((near | far) - named) & said), 3) / 3,
        "nothing_shared": bool(meaning) and said.isdisjoint(meaning - named),
        "name_words_in_lead": max(_share(name, said) for name in concept.name_stems),
        "name_words_in_title": max(_share(name, page.title_stems) for name in concept.name_stems),
        "not_living": concept.is_living and not page.is_living,
        "person": concept.is_person,
        "living": page.is_living and concept.is_lifeless,
        "not_a_person": concept.is_person and not page.is_role and defined.isdisjoint(near | far),
        "group_for_species": page.rank == GROUP and bool(concept.scientific),
        "species_for_group": page.rank == SPECIES and concept.is_living and not concept.scientific,
        "species_for_any": page.rank == SPECIES and concept.is_group,
        "organism_for_food": page.is_living
        and not (concept.is_living or concept.is_lifeless)
        and bool(concept.source.ancestors),
        "abstract_title": page.title.endswith(abstract)
        and concept.is_concrete
        and not any(n.endswith(abstract) for n in concept.source.names),
        "list_page": bool(concept.language.pages.overview_title.match(page.title)),
        "proper_title": not page.is_living
        and _is_proper(page.title)
        and not any(n[:1].isupper() for n in concept.source.names),
        "title_is_part_of_name": page.title_stems < concept.name_stems[0],
        "title_adds_words": bool(page.title_stems - concept.context)
        and any(name < page.title_stems for name in concept.name_stems),
        "no_gloss": not concept.source.gloss,
        "individual": page.is_individual and not concept.source.names[0][:1].isupper(),
    }
    if page.qualifier_stems:
        fits = not page.qualifier_stems.isdisjoint(meaning)
        found["qualifier_fits" if fits else "qualifier_differs"] = 1
    if page.description_stems:
        found["description_fits"] = not page.description_stems.isdisjoint(meaning)
    return found


def signals_without_wordnet(concept: Concept, page: Lead, found: Signals) -> Signals:
    """The list's own gloss and ancestors must do the work of rivals.py."""
    kinds = {concept.language.grammar.stem(phrase[-1]) for phrase in page.defining_nouns}
    is_of_kind = not kinds.isdisjoint(concept.near_stems | concept.far_stems)
    return {
        "without_wordnet": 1,
        # As the defining noun, a hypernym counts though it is a word of a name too.
        "hypernym_in_definition": found["hypernym_in_definition"]
        or bool(kinds & concept.near_stems),
        "defined_as_ancestor": is_of_kind,
        "only_the_name_fits": bool(concept.gloss_stems)
        and not (is_of_kind or found["gloss_words"]),
    }


def _adds_capitals(hit: Hit) -> bool:
    """`Meat Loaf` is not meat loaf."""
    title = split_qualifier(hit.title)[0]
    return sum(map(str.isupper, title[1:])) > sum(map(str.isupper, hit.phrase[1:]))


def _is_proper(title: str) -> bool:
    return any(
        word[0].isupper() or word[0].isdigit() for word in split_qualifier(title)[0].split()[1:]
    )


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0
