"""Bounds: what a class must be a kind of, by `--kind`, a word in brackets, or the rest of its list.

A synset is one meaning in WordNet, and goes by its offset. The numbers here are such offsets.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.lexicon import ANIMAL, LIVING, PLANTS
from imagenet_wiki.matching.subject import DEFINITION_START_CHARACTERS, Subject
from imagenet_wiki.support import Error

ARTIFACT = 21939
FOODS = frozenset({21265, 7555863, 13134947})
ACTIONS = frozenset({29378})  # WordNet's events include its acts, activities and sports.
REALMS = (frozenset({ANIMAL}), PLANTS, FOODS, frozenset({ARTIFACT}))

_RANK = re.compile(r"(?i) (breed|species|model|type|variet(y|ie)|cultivar)s?$")
_FLOWER, _PLANT = 11669921, 17222
_BROAD = 1000  # synsets


@dataclass(frozen=True)
class Bounds:
    kinds: frozenset[int]  # A meaning is within them if it lies under one of these,
    words: frozenset[str]  # and an article also if it is described by one of these.
    reason: str  # as in: it is not what `reason`
    is_order: bool = True  # the user's, and not our own reading of the list
    by_gloss: bool = False  # `mouse (computer)` names a field, and no kind

    def hold(self, offset: int, taxonomy: Taxonomy) -> bool:
        if not self.kinds.isdisjoint(taxonomy.lineage(offset)):
            return True
        return self.by_gloss and not self.words.isdisjoint(taxonomy.words(offset))

    def admit(self, subject: Subject, taxonomy: Taxonomy) -> bool | None:
        """Say whether an article's subject is within the bounds, or None if it does not show."""
        if any(not self.kinds.isdisjoint(taxonomy.lineage(kind)) for kind in subject.all_kinds):
            return True
        lead = subject.lead
        wants_living = any(LIVING.intersection(taxonomy.lineage(kind)) for kind in self.kinds)
        if lead.is_living != wants_living and not self.by_gloss:
            return False if subject.all_kinds or lead.is_living else None
        texts = [lead.title, lead.definition[:DEFINITION_START_CHARACTERS], lead.description]
        if self.by_gloss or wants_living:
            # A flower's article may define it as a plant, and speak of its flowers later on.
            texts.append(lead.words)
        if not self.words.isdisjoint(words_of(" ".join(texts))):
            return True
        return False if subject.all_kinds else None


def words_of(text: str) -> frozenset[str]:
    """As `Taxonomy.words` has them."""
    found = {word.rstrip("s") for word in re.findall("[a-z]{3,}", text.lower())}
    return frozenset(found - {"the", "and", "for", "with"})


def kind_meant(kind: str, meanings: Sequence[Iterable[int]], taxonomy: Taxonomy) -> int:
    """The meaning of `--kind` that most of the list can be: a plant is seldom a factory."""
    if not (found := taxonomy.meanings(kind) or taxonomy.meanings(_RANK.sub("", kind))):
        found = taxonomy.meanings((kind.split() or [""])[-1])
    if not found:
        raise Error(f"--kind {kind} is not a noun of WordNet. Give a word such as bird or food.")
    above = [{up for offset in of for up in taxonomy.lineage(offset)} for of in meanings]
    return max(
        found,
        key=lambda k: (sum(k in of for of in above), taxonomy.size(k) > _BROAD, -found.index(k)),
    )


def of_kind(kind: str, meant: int, taxonomy: Taxonomy) -> Bounds:
    """With the word's meanings that are close to that one: WordNet has two kinds of food."""
    realm = next((r for r in REALMS if not r.isdisjoint(taxonomy.lineage(meant))), frozenset())
    word = _RANK.sub("", kind)
    kinds = {meant, *(k for k in taxonomy.meanings(word) if realm & {*taxonomy.lineage(k)})}
    kinds = {meant} if ARTIFACT in realm else kinds
    if realm and taxonomy.size(meant) == 1:  # WordNet lists no kinds of pet.
        kinds |= {up for up in taxonomy.parents(meant) if taxonomy.size(up) > _BROAD}
    if meant == _FLOWER:  # Nor is a rose or a lily among its flowers.
        kinds |= {_PLANT}
    if not ACTIONS.isdisjoint(taxonomy.lineage(meant)) and taxonomy.size(meant) > _BROAD:
        kinds |= ACTIONS
    return Bounds(frozenset(kinds), words_of(word), f"--kind {kind} says")


def in_brackets(text: str, taxonomy: Taxonomy) -> Bounds | None:
    if not (words := words_of(text)):
        return None
    head = re.split(r",| of | for | in ", text)[0].split()[-1:]
    kinds = taxonomy.meanings(text) or taxonomy.meanings("".join(head))
    return Bounds(frozenset(kinds), words, f"its list says ({text})", by_gloss=True)
