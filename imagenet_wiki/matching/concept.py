"""A class, taken apart into the words and names that the matcher compares with an article.

A class's gloss is its definition, and its hypernyms are the kinds that it is directly a kind of.
A stem is a word without its ending. A synset is one meaning in WordNet, and goes by its offset,
which is the number in its wnid.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from imagenet_wiki.classes import Ancestor, ImageClass
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.languages.record import Grammar
from imagenet_wiki.text.names import is_latin, without_brackets

# Ancestors up to this many steps above a class are "near". Further ones say less about it.
_NEAR_ANCESTOR_DEPTH = 2

_LIVING_ANCESTORS = {"organism", "animal", "plant", "fungus"}
_CONCRETE_ANCESTORS = {"artifact", "person", "organism", "animal", "plant"}
# A class under one of these is not alive, but its article may well be about an organism.
_ORGANIC_ANCESTORS = {"plant part", "fruit", "vegetable", "food"}

# The start of a gloss such as "any of several finches", which covers more than one species.
_SPECIES_GROUP_GLOSS = re.compile(r"any |one of |\w+ of the (?:genus|family)")
# Where a gloss has said what kind of thing it defines, and turns to details.
_START_OF_GLOSS_DETAILS = re.compile(
    r"[;:,]| (?:that|which|who|where|used|having|made|consisting) "
)


class NameAmbiguity(NamedTuple):
    """What else one of a class's names can mean."""

    is_usual_meaning: bool  # whether the class is what the name most often means
    is_only_meaning: bool
    rival_stems: tuple[frozenset[str], ...]  # for each other meaning, the stems the class lacks


@dataclass(frozen=True, slots=True)
class Concept:
    """A class in the form that the matcher works with."""

    source: ImageClass
    language: Language  # the wiki's, by whose grammar both class and article are taken apart
    scientific: frozenset[str]  # those of its names that are Latin
    ambiguity: dict[str, NameAmbiguity]  # by name
    hypernyms: tuple[str, ...]  # the names of its direct hypernyms
    lineage: frozenset[str]  # the ids and lower-case names of the class and its ancestors
    gloss_head: str  # the gloss up to the noun that says what kind of thing it is

    is_person: bool
    is_living: bool  # an animal, plant or fungus
    is_lifeless: bool  # known to be no living thing, no part of one, and no food
    is_concrete: bool  # a thing, and not an activity or an idea
    is_species_group: bool  # as in "any of several finches"

    name_stems: tuple[frozenset[str], ...]  # a set for each name
    gloss_stems: frozenset[str]  # without the stems of the names
    near_stems: frozenset[str]  # from the names of the nearest ancestors
    far_stems: frozenset[str]  # from the names of the other ancestors
    all_stems: frozenset[str]  # the four above together

    # `with_synsets` fills these in. They stay 0 or empty where WordNet is not used.
    synset: int = 0  # 0 also if the class's meaning is not known
    parent_synset: int = 0
    ancestor_synsets: frozenset[int] = frozenset()
    name_synsets: frozenset[int] = frozenset()  # all that its names can mean, if `synset` is 0


def build_concept(image_class: ImageClass, rules: Rules, language: Language) -> Concept:
    """Take a class apart by the grammar of the wiki's `language`."""
    grammar = language.grammar
    ancestor_names = {ancestor.names[0].lower() for ancestor in image_class.ancestors}
    is_person = "person" in ancestor_names
    is_living = bool(ancestor_names & _LIVING_ANCESTORS) and not is_person
    is_organic = is_living or bool(ancestor_names & _ORGANIC_ANCESTORS)
    may_be_taxon = is_living or not image_class.ancestors

    specific = [a for a in image_class.ancestors if a.names[0] not in rules.too_general]
    near_names = [name for a in specific if a.depth <= _NEAR_ANCESTOR_DEPTH for name in a.names]
    far_names = [a.names[0] for a in specific if a.depth > _NEAR_ANCESTOR_DEPTH]
    near_stems = grammar.stems(" ".join(near_names))
    far_stems = grammar.stems(" ".join(far_names)) - near_stems
    name_stems = tuple(map(grammar.stems, image_class.names))
    all_name_stems = frozenset().union(*name_stems)
    gloss_stems = grammar.stems(image_class.gloss) - all_name_stems
    own_stems = all_name_stems | gloss_stems | near_stems

    gloss_start = _START_OF_GLOSS_DETAILS.split(without_brackets(image_class.gloss), maxsplit=1)[0]
    lineage = class_and_ancestors(image_class)
    return Concept(
        source=image_class,
        language=language,
        scientific=_find_latin_names(image_class) if may_be_taxon else frozenset(),
        ambiguity=_ambiguity_by_name(image_class, own_stems, grammar),
        hypernyms=tuple(name for a in specific if a.depth == 1 for name in a.names),
        lineage=frozenset(label.lower() for a in lineage for label in (a.wnid, *a.names)),
        gloss_head=grammar.head_phrase(gloss_start).strip(),
        is_person=is_person,
        is_living=is_living,
        is_lifeless=bool(image_class.ancestors) and not is_organic,
        is_concrete=bool(ancestor_names & _CONCRETE_ANCESTORS),
        is_species_group=is_living and bool(_SPECIES_GROUP_GLOSS.match(image_class.gloss)),
        name_stems=name_stems,
        gloss_stems=gloss_stems,
        near_stems=near_stems,
        far_stems=far_stems,
        all_stems=own_stems | far_stems,
    )


def with_synsets(concept: Concept, lexicon: Lexicon) -> Concept:
    """Return the concept with its place in WordNet filled in."""
    image_class = concept.source
    offsets = (int(ancestor.wnid[1:]) for ancestor in image_class.ancestors if ancestor.wnid)
    ancestors = [offset for offset in offsets if offset in lexicon.taxonomy]
    if image_class.meaning:
        synset = int(image_class.meaning[1:])
        name_synsets = []
    else:
        synset = 0
        name_synsets = [offset for name in image_class.names for offset in lexicon.meanings(name)]
    return replace(
        concept,
        synset=synset,
        parent_synset=ancestors[0] if ancestors else 0,
        ancestor_synsets=frozenset(ancestors),
        name_synsets=frozenset(name_synsets),
    )


def class_and_ancestors(image_class: ImageClass) -> tuple[Ancestor, ...]:
    """Return the class itself as an ancestor of depth 0, followed by its ancestors."""
    return Ancestor(image_class.wnid, image_class.names, 0), *image_class.ancestors


def _ambiguity_by_name(
    image_class: ImageClass, own_stems: frozenset[str], grammar: Grammar
) -> dict[str, NameAmbiguity]:
    """Return what else each of the class's names can mean.

    `own_stems` describe the class, and so are no sign of another meaning.
    """
    if not image_class.senses:
        # Without WordNet, guess that a name of several words has no other meaning.
        return {
            name: NameAmbiguity(is_usual_meaning=True, is_only_meaning=" " in name, rival_stems=())
            for name in image_class.names
        }
    return {
        name: NameAmbiguity(
            is_usual_meaning=sense.rank == 1,
            is_only_meaning=not sense.others,
            rival_stems=tuple(grammar.stems(other) - own_stems for other in sense.others),
        )
        for name, sense in zip(image_class.names, image_class.senses, strict=True)
    }


def _find_latin_names(image_class: ImageClass) -> frozenset[str]:
    """Return those of the class's names that are scientific, such as "Tinca tinca".

    WordNet lists an English name first. A later name that ends in a word of that name, of the
    gloss or of an ancestor is English too.
    """
    ancestor_names = [name for ancestor in image_class.ancestors for name in ancestor.names]
    english_words = " ".join([image_class.names[0], image_class.gloss, *ancestor_names]).split()
    return frozenset(
        name
        for name in image_class.names
        if " " in name and is_latin(name, image_class.taxa, english_words)
    )
