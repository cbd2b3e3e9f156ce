"""Reading what an article is about from its lead, which is the text at its start.

The matcher looks at hundreds of thousands of articles, so this strips the wikitext with a few
patterns and does not render it. A first sentence has a subject, a verb and a definition:
"The tench | is | a fish." A stem is a word without its ending.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from imagenet_wiki.index.rows import Outline
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, candidate_of
from imagenet_wiki.text.languages.record import OpeningWords
from imagenet_wiki.text.names import is_latin, split_qualifier, words
from imagenet_wiki.text.opening import Opening, defining_nouns, read_opening
from imagenet_wiki.text.rough import exact_opening, rough_text
from imagenet_wiki.text.site import Site

# The values of `Lead.rank`.
SPECIES = "species"
GROUP = "group"  # a genus, a family or any other group of species

# Every lead is cut to this length, so that a long article has no more chances to fit a class.
_LEAD_CHARACTERS = 600
# Markup takes up room, so it takes more wikitext than that to fill a lead.
_LEAD_WIKITEXT_CHARACTERS = 3 * _LEAD_CHARACTERS
# The longest first sentence that a person is shown, and the wikitext that is rendered for it.
_SHOWN_CHARACTERS = 300
_SHOWN_WIKITEXT_CHARACTERS = 2 * _SHOWN_CHARACTERS

# Each sign below counts only this near the start of the sentence or of its definition.
# Further on, the words are likely to be about something other than the article's subject.
_LATIN_NAME_CHARACTERS = 100
_SUBJECT_CHARACTERS = 80  # of a sentence that has no verb to end its subject
_YEAR_CHARACTERS = 40
_RANK_CHARACTERS = 90
_ONE_SPECIES_CHARACTERS = 60  # "a species of" this early outweighs the "genus" that follows

_YEAR = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_TWO_WORDS_IN_BRACKETS = re.compile(r"\((\w+ \w+)\)")


class Lead(NamedTuple):
    """What the title, the categories and the opening words of an article say about it."""

    title: str
    categories: tuple[str, ...]
    templates: tuple[str, ...]  # the lower-case names of those above the lead
    description: str  # the page's short description
    sentence: str  # the first one
    definition: str  # what follows the first sentence's verb
    # These two are lower-case words with a space on both sides of each: " the tench is a fish ".
    words: str  # of the whole lead
    subject_words: str  # up to the first sentence's verb
    title_stems: frozenset[str]
    qualifier_stems: frozenset[str]  # from the "bird" of the title "Crane (bird)"
    definition_stems: frozenset[str]
    description_stems: frozenset[str]
    stems: frozenset[str]  # of the whole lead
    is_living: bool  # about a taxon or a breed
    is_role: bool  # defined as a kind of person
    is_generic: bool  # starts like "A lake is", as no article on a single lake does
    is_individual: bool  # about one named or dated thing, by the look of its first sentence
    defining_nouns: tuple[tuple[str, ...], ...]  # "a small boat or raft": (small, boat), (raft,)
    latin_name: str  # the species' name in the first sentence, or ""
    rank: str  # SPECIES, GROUP or ""


def read_lead(outline: Outline, site: Site) -> Lead:
    """Read the lead of an article of the wiki `site`."""
    grammar = site.language.grammar
    patterns = site.language.openings
    text = rough_text(outline.opening[:_LEAD_WIKITEXT_CHARACTERS], site)[:_LEAD_CHARACTERS]
    sentence = next(grammar.sentences(text), "")
    opening = read_opening(sentence, site.language)
    name, qualifier = split_qualifier(outline.title)
    lead_words = words(text)
    is_living = _is_living(outline, text, sentence, patterns)
    latin_name = opening.latin_name() if is_living else ""
    is_named = not is_living and _has_proper_name(opening, name, text)
    is_dated = _YEAR.search(f"{opening.subject} {opening.definition[:_YEAR_CHARACTERS]}")
    return Lead(
        title=outline.title,
        categories=outline.categories,
        templates=outline.templates,
        description=outline.description,
        sentence=_shorten(sentence),
        definition=opening.definition,
        words=f" {' '.join(lead_words)} ",
        subject_words=f" {' '.join(words(opening.subject or sentence[:_SUBJECT_CHARACTERS]))} ",
        title_stems=grammar.stems(name),
        qualifier_stems=grammar.stems(qualifier),
        definition_stems=grammar.stems(opening.definition),
        description_stems=grammar.stems(outline.description),
        stems=grammar.stems_of(lead_words),
        is_living=is_living,
        is_role=bool(patterns.role.search(f"{opening.definition} {outline.description.lower()}")),
        is_generic=bool(patterns.generic.match(sentence)),
        is_individual=bool(is_dated or is_named),
        defining_nouns=defining_nouns(opening.definition, site.language) if opening.subject else (),
        latin_name=latin_name,
        rank=_read_rank(outline, opening.definition, latin_name, patterns) if is_living else "",
    )


def read_leads(site: Site, outlines: Iterable[Outline]) -> list[tuple[Lead, str]]:
    """Return each article's lead, paired with its first sentence as a person is to see it."""
    pairs = []
    for outline in outlines:
        lead = read_lead(outline, site)
        pairs.append((lead, _sentence_to_show(outline, lead, site)))
    return pairs


def read_candidates(index: Index, titles: Iterable[str]) -> dict[str, Candidate]:
    """Return an unranked candidate for each title that is an article that a class can have."""
    outlines = index.choosable(dict.fromkeys(titles))
    return {
        lead.title: candidate_of(outlines[lead.title], sentence)
        for lead, sentence in read_leads(index.site, outlines.values())
    }


def _is_living(outline: Outline, text: str, sentence: str, patterns: OpeningWords) -> bool:
    """Say whether the lead's words, a Latin name or a taxobox show a taxon or a breed."""
    if patterns.living.search(text):
        return True
    if any(map(is_latin, _TWO_WORDS_IN_BRACKETS.findall(sentence[:_LATIN_NAME_CHARACTERS]))):
        return True
    return any(map(patterns.taxobox.search, outline.templates))


def _has_proper_name(opening: Opening, name: str, text: str) -> bool:
    """Say whether the lead `text` treats the title's `name` as the name of one thing.

    "Crane is" and "The Crane was" do, unless the lead also has "crane" in lower case.
    "A crane is" and "Cranes are" do not.
    """
    return (
        opening.number == "singular"
        and opening.sentence.startswith((name, f"The {name}"))
        and f" {name.lower()}" not in text
    )


def _read_rank(outline: Outline, definition: str, latin_name: str, patterns: OpeningWords) -> str:
    """Return SPECIES or GROUP for an article on a living thing, or "" if it does not show."""
    if "speciesbox" in outline.templates:
        return SPECIES
    start = definition[:_RANK_CHARACTERS]
    names_a_group = patterns.many_species.search(start)
    if names_a_group and not patterns.one_species.search(definition[:_ONE_SPECIES_CHARACTERS]):
        return GROUP
    if latin_name or patterns.one_species.search(start):
        return SPECIES
    return ""


def _sentence_to_show(outline: Outline, lead: Lead, site: Site) -> str:
    """Return the first sentence as a reader sees it.

    Rendering is slow, so it is done only where the sentence has a template.
    """
    rendered = exact_opening(outline.opening[:_SHOWN_WIKITEXT_CHARACTERS], site)
    if rendered is None:
        return lead.sentence
    return _shorten(next(site.language.grammar.sentences(rendered), ""))


def _shorten(sentence: str) -> str:
    """Cut a sentence that is too long to show, at the end of a word."""
    if len(sentence) <= _SHOWN_CHARACTERS:
        return sentence
    return sentence[:_SHOWN_CHARACTERS].rpartition(" ")[0] + "..."
