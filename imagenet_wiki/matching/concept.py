"""A class, taken apart into the words and names that the matcher compares."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from imagenet_wiki.classes import Ancestor, ImageClass
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.text.names import is_latin, without_brackets

_HYPERNYM_DEPTH = 2
_LIVING = {"organism", "animal", "plant", "fungus"}
_CONCRETE = {"artifact", "person", "organism", "animal", "plant"}
_FROM_LIVING = {"plant part", "fruit", "vegetable", "food"}
_GROUP = re.compile(r"any |one of |\w+ of the (?:genus|family)")
_GLOSS_HEAD = re.compile(r"[;:,]| (?:that|which|who|where|used|having|made|consisting) ")


class Meaning(NamedTuple):
    is_usual: bool  # whether the class is what the name most often means
    is_only: bool
    rivals: tuple[frozenset[str], ...]  # the stems that tell each other meaning from the class


@dataclass(frozen=True, slots=True)
class Concept:
    source: ImageClass
    language: Language  # of the wiki, by whose grammar both sides are taken apart
    scientific: frozenset[str]  # those of its names that are Latin
    meanings: dict[str, Meaning]  # by name
    hypernyms: tuple[str, ...]  # the names of its direct hypernyms
    lineage: frozenset[str]  # ids and lower-case names, of itself and its ancestors
    is_person: bool
    is_living: bool  # an animal, plant or fungus
    is_lifeless: bool  # known to be neither that, nor a part of one, nor a food
    gloss_head: str  # the gloss up to the noun that says what kind of thing it is
    name_stems: tuple[frozenset[str], ...]
    gloss_stems: frozenset[str]  # without those of the names
    near_stems: frozenset[str]  # of the nearest ancestors
    far_stems: frozenset[str]  # of the others
    context: frozenset[str]  # all of those stems
    is_concrete: bool  # a thing, and not an activity or an idea
    is_group: bool  # of species: `any of several finches`
    # Offsets in WordNet, or 0: its own, its hypernym's, its ancestors', and its names' meanings.
    offset: int = 0
    parent: int = 0
    above: frozenset[int] = frozenset()
    named: frozenset[int] = frozenset()


def describe(c: ImageClass, rules: Rules, language: Language) -> Concept:
    stems = language.grammar.stems
    ancestors = [a for a in c.ancestors if a.names[0] not in rules.too_general]
    lineage = frozenset(label.lower() for a in lineage_of(c) for label in (a.wnid, *a.names))
    first_names = {a.names[0].lower() for a in c.ancestors}
    is_living = bool(first_names & _LIVING) and "person" not in first_names
    may_be_taxon = is_living or not c.ancestors
    name_stems = tuple(map(stems, c.names))
    named = frozenset().union(*name_stems)
    near = stems(" ".join(n for a in ancestors if a.depth <= _HYPERNYM_DEPTH for n in a.names))
    far = stems(" ".join(a.names[0] for a in ancestors if a.depth > _HYPERNYM_DEPTH)) - near
    gloss = stems(c.gloss) - named
    definition = _GLOSS_HEAD.split(without_brackets(c.gloss), maxsplit=1)[0]
    return Concept(
        source=c,
        language=language,
        scientific=_latin_names(c) if may_be_taxon else frozenset(),
        meanings=_meanings(c, named | gloss | near, language.grammar),
        hypernyms=tuple(name for a in ancestors if a.depth == 1 for name in a.names),
        lineage=lineage,
        is_person="person" in first_names,
        is_living=is_living,
        is_lifeless=bool(c.ancestors) and not is_living and first_names.isdisjoint(_FROM_LIVING),
        gloss_head=language.grammar.head_phrase(definition).strip(),
        name_stems=name_stems,
        gloss_stems=gloss,
        near_stems=near,
        far_stems=far,
        context=named | gloss | near | far,
        is_concrete=not first_names.isdisjoint(_CONCRETE),
        is_group=is_living and bool(_GROUP.match(c.gloss)),
    )


def placed(concept: Concept, lexicon: Lexicon) -> Concept:
    """With its place in WordNet."""
    c, taxonomy = concept.source, lexicon.taxonomy
    above = [int(a.wnid[1:]) for a in c.ancestors if a.wnid and int(a.wnid[1:]) in taxonomy]
    return replace(
        concept,
        offset=int(c.meaning[1:] or 0),
        parent=above[0] if above else 0,
        above=frozenset(above),
        named=frozenset(() if c.meaning else (m for n in c.names for m in lexicon.meanings(n))),
    )


def lineage_of(c: ImageClass) -> tuple[Ancestor, ...]:
    """The class itself, at depth 0, and its ancestors."""
    return Ancestor(c.wnid, c.names, 0), *c.ancestors


def _meanings(c: ImageClass, own: frozenset[str], grammar: Grammar) -> dict[str, Meaning]:
    if not c.senses:  # Outside WordNet, guess that a compound has no other meaning.
        return {name: Meaning(True, " " in name, ()) for name in c.names}
    return {
        name: Meaning(rank == 1, not others, tuple(grammar.stems(other) - own for other in others))
        for name, (rank, others) in zip(c.names, c.senses, strict=True)
    }


def _latin_names(c: ImageClass) -> frozenset[str]:
    """WordNet lists a scientific name after the English ones, whose nouns it does not repeat."""
    english = " ".join([c.names[0], c.gloss, *(n for a in c.ancestors for n in a.names)]).split()
    return frozenset(name for name in c.names if " " in name and is_latin(name, c.taxa, english))
