"""What an article's lead says, read cheaply: the matcher looks at hundreds of thousands."""

import re
from typing import NamedTuple

from imagenet_wiki.index.rows import Outline
from imagenet_wiki.text.languages.record import OpeningWords
from imagenet_wiki.text.names import is_latin, split_qualifier, words
from imagenet_wiki.text.opening import defining_nouns, read_opening
from imagenet_wiki.text.rough import exact_opening, rough_text
from imagenet_wiki.text.site import Site

SPECIES, GROUP = "species", "group"

_LEAD_CHARACTERS = 600  # The same for all, so that a long article has no more chances to agree.
_SHOWN_CHARACTERS = 300
_DATED = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_IN_BRACKETS = re.compile(r"\((\w+ \w+)\)")


class Lead(NamedTuple):
    title: str
    categories: tuple[str, ...]
    templates: tuple[str, ...]
    description: str
    sentence: str  # the first
    definition: str  # what follows its verb
    lead: str  # lower-case words, with a space on both sides of each
    subject: str  # the same, up to the first sentence's verb
    title_stems: frozenset[str]
    qualifier_stems: frozenset[str]
    definition_stems: frozenset[str]
    description_stems: frozenset[str]
    lead_stems: frozenset[str]
    is_living: bool  # about a taxon or a breed
    is_role: bool  # defined as a kind of person
    is_generic: bool  # `A lake is`, which no one lake's article says
    is_individual: bool  # about one named or dated thing, by the look of its first sentence
    defining_nouns: tuple[tuple[str, ...], ...]  # the phrases that say what it is, as words
    latin_name: str  # of a species, in its first sentence
    rank: str  # SPECIES, GROUP or nothing


def read_openings(site: Site, outlines: list[Outline]) -> list[tuple[Lead, str]]:
    """Each one's lead, and the first sentence to show."""
    return [(lead := read_lead(o, site), _shown_sentence(o, lead, site)) for o in outlines]


def read_lead(outline: Outline, site: Site) -> Lead:
    grammar, said = site.language.grammar, site.language.openings
    lead = rough_text(outline.opening[: 3 * _LEAD_CHARACTERS], site)[:_LEAD_CHARACTERS]
    sentence = next(grammar.sentences(lead), "")
    opening = read_opening(sentence, site.language)
    name, qualifier = split_qualifier(outline.title)
    latin = opening.latin_name()
    is_living = bool(
        said.living.search(lead)
        or any(map(is_latin, _IN_BRACKETS.findall(sentence[:100])))
        or any(map(said.taxobox.search, outline.templates))
    )
    is_dated = _DATED.search(f"{opening.subject} {opening.definition[:40]}")
    # `A crane is` and `Cranes are`, against `Crane is` and `The Crane was`.
    is_named = opening.number == "singular" and sentence.startswith((name, f"The {name}"))
    is_named = is_named and not is_living and f" {name.lower()}" not in lead
    lead_words = words(lead)
    return Lead(
        title=outline.title,
        categories=outline.categories,
        templates=outline.templates,
        description=outline.description,
        sentence=_shortened(sentence),
        definition=opening.definition,
        lead=f" {' '.join(lead_words)} ",
        subject=f" {' '.join(words(opening.subject or sentence[:80]))} ",
        title_stems=grammar.stems(name),
        qualifier_stems=grammar.stems(qualifier),
        definition_stems=grammar.stems(opening.definition),
        description_stems=grammar.stems(outline.description),
        lead_stems=grammar.stems_of(lead_words),
        is_living=is_living,
        is_role=bool(said.role.search(f"{opening.definition} {outline.description.lower()}")),
        is_generic=bool(said.generic.match(sentence)),
        is_individual=bool(is_dated or is_named),
        defining_nouns=defining_nouns(opening.definition, site.language) if opening.subject else (),
        latin_name=latin if is_living else "",
        rank=_rank(outline, opening.definition, bool(latin), said) if is_living else "",
    )


def _rank(outline: Outline, definition: str, has_latin_name: bool, said: OpeningWords) -> str:
    if "speciesbox" in outline.templates:
        return SPECIES
    if said.many_species.search(definition[:90]) and not said.one_species.search(definition[:60]):
        return GROUP
    return SPECIES if has_latin_name or said.one_species.search(definition[:90]) else ""


def _shown_sentence(outline: Outline, lead: Lead, site: Site) -> str:
    """The first sentence as a reader sees it. Most need no renderer, which is slow."""
    if (text := exact_opening(outline.opening[: 2 * _SHOWN_CHARACTERS], site)) is None:
        return lead.sentence
    return _shortened(next(site.language.grammar.sentences(text), ""))


def _shortened(sentence: str) -> str:
    if len(sentence) <= _SHOWN_CHARACTERS:
        return sentence
    return sentence[:_SHOWN_CHARACTERS].rpartition(" ")[0] + "..."
