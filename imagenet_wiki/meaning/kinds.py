"""The kind that a user states for a class, by `--kind` or in brackets as in `kite (bird)`.

A synset is one meaning in WordNet, and goes by its offset. A realm is one of a few broad sorts of
thing, such as animals or foods.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes.model import Ancestor, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up_synset
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.matching.lexicon import ANIMAL, LIVING, PLANTS
from imagenet_wiki.matching.subject import DEFINITION_START_CHARACTERS, Subject
from imagenet_wiki.support import Error
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS
from imagenet_wiki.text.names import words

# The offsets of some synsets in WordNet 3.0.
ARTIFACT = 21939
FOODS = frozenset({21265, 7555863, 13134947})  # nutrient, solid food and fruit
EVENT = 29378  # It includes acts, activities and sports.
_FLOWER = 11669921
_PLANT = 17222
REALMS = (frozenset({ANIMAL}), PLANTS, FOODS, frozenset({ARTIFACT}))

# A kind with more synsets than this is as broad as "animal" or "activity".
_BROAD_KIND_SYNSETS = 1000
# An artifact with this many synsets under it is a category, as "machine" is and "computer" is not.
_MIN_CATEGORY_SYNSETS = 100
# Only so many words at the start of a definition say what its subject is.
_OPENING_WORDS = 5
# A dog breed is a dog.
_RANK_WORD = re.compile(r"(?i) (breed|species|model|type|variet(y|ie)|cultivar)s?$")


@dataclass(frozen=True)
class Kind:
    """What a word such as "food" covers in everyday use."""

    word: str
    synsets: frozenset[int]  # A thing is of the kind if it lies under one of these.

    def includes(self, synset: int, taxonomy: Taxonomy) -> bool:
        return not self.synsets.isdisjoint(taxonomy.lineage(synset))

    def fits(self, subject: Subject, taxonomy: Taxonomy) -> bool | None:
        """Say whether an article is about a thing of this kind, or None if it does not show."""
        if any(self.includes(synset, taxonomy) for synset in subject.all_kinds):
            return True
        lead = subject.lead
        above = all_above(self.synsets, taxonomy)
        if above & FOODS:
            # The article on a leek is about a plant. That on a salmon may not say that it is eaten.
            above_subject = all_above(subject.all_kinds, taxonomy)
            if above_subject & PLANTS:
                return True
            if lead.is_living or ANIMAL in above_subject:
                return None
        is_kind_living = bool(above & LIVING)
        if lead.is_living and not is_kind_living:
            return False

        if lead.is_living == is_kind_living and self._is_named_in(lead, taxonomy):
            return True
        # An article that says only "a vehicle" may still be about a car.
        is_vaguer = not above.isdisjoint(subject.all_kinds)
        return None if is_vaguer or not subject.all_kinds else False

    def _is_named_in(self, lead: Lead, taxonomy: Taxonomy) -> bool:
        """Say whether a lead has the kind's word, or opens with a noun that is usually of the kind.

        That covers definitions whose main noun says nothing, as in "a series of automobiles".
        """
        texts = [lead.title, lead.definition[:DEFINITION_START_CHARACTERS], lead.description]
        if lead.is_living:
            # A flower's article may define it as a plant, and speak of its flowers later on.
            texts.append(lead.words)
        if words_of(_RANK_WORD.sub("", self.word)) & words_of(" ".join(texts)):
            return True
        return any(
            self.includes(synset, taxonomy)
            for word in words(lead.definition)[:_OPENING_WORDS]
            if word not in ENGLISH.grammar.stop_words
            for synset in taxonomy.meanings(word)[:1]
        )


def kind_of_class(image_class: ImageClass, taxonomy: Taxonomy) -> Kind | None:
    """Return the kind that the user stated for a bare name, or None."""
    given = image_class.given
    if not (given and image_class.ancestors):
        return None
    synset = int(image_class.ancestors[0].wnid[1:])
    return everyday_kind(given.bracketed or given.kind, synset, taxonomy)


def choose_kind_synset(word: str, names: Sequence[str], taxonomy: Taxonomy) -> int:
    """Return the meaning of `word` that most of the `names` can be: a plant is seldom a factory.

    Raise Error if WordNet lacks the word.
    """
    last_word = word.rpartition(" ")[2]
    for spelling in (word, _RANK_WORD.sub("", word), last_word):
        if synsets := taxonomy.meanings(spelling):
            break
    else:
        raise Error(f"--kind {word} is not a noun of WordNet. Give a word such as bird or food.")
    above_each_name = [_above_meanings(name, taxonomy) for name in names]

    def preference(synset: int) -> tuple[int, bool]:
        members = sum(synset in above for above in above_each_name)
        return members, taxonomy.size(synset) > _BROAD_KIND_SYNSETS

    return max(synsets, key=preference)


def everyday_kind(word: str, synset: int, taxonomy: Taxonomy) -> Kind:
    """Return the kind for one meaning of `word`, widened to what people take that word to cover."""
    lineage = taxonomy.lineage(synset)
    realm = next((realm for realm in REALMS if realm.intersection(lineage)), frozenset())
    synsets = {synset}
    if ARTIFACT not in realm:
        # WordNet has two kinds of food, and a fruit both grows and is eaten.
        meanings = taxonomy.meanings(_RANK_WORD.sub("", word))
        synsets.update(m for m in meanings if realm.intersection(taxonomy.lineage(m)))
    if realm and taxonomy.size(synset) == 1:
        # It lists no kinds of pet, so any animal may be one.
        parents = taxonomy.parents(synset)
        synsets.update(up for up in parents if taxonomy.size(up) > _BROAD_KIND_SYNSETS)
    if synset == _FLOWER:
        # It has neither the rose nor the lily among its flowers.
        synsets.add(_PLANT)
    if EVENT in lineage and taxonomy.size(synset) > _BROAD_KIND_SYNSETS:
        # It tells an action from an activity and an event, as people do not.
        synsets.add(EVENT)
    return Kind(word, frozenset(synsets))


def is_kind_of(word: str, name: str, taxonomy: Taxonomy) -> bool:
    """Say whether `word` names a kind of thing that `name` is, as in `kite (bird)`.

    It does not in `Bald Eagle (Adult)`, `mouse (computer)` or `Speed limit (20km/h)`.
    """
    if word.lower() in EVERYDAY_KINDS:
        return True
    above = _above_meanings(name, taxonomy)
    synsets = taxonomy.meanings(word)
    if above.intersection(synsets):
        return True
    # WordNet's tree of artifacts is loose: it files no crane under machine.
    return ARTIFACT in above and any(
        ARTIFACT in taxonomy.lineage(synset) and taxonomy.size(synset) >= _MIN_CATEGORY_SYNSETS
        for synset in synsets[:1]
    )


def ancestors_under(synset: int, taxonomy: Taxonomy) -> tuple[Ancestor, ...]:
    """Return the ancestors of a thing that is a kind of this synset, which is itself the first."""
    wnid = f"n{synset:08d}"
    found = look_up_synset(taxonomy, wnid)
    assert found is not None
    above = (replace(ancestor, depth=ancestor.depth + 1) for ancestor in found.ancestors)
    return Ancestor(wnid, found.names, 1), *above


def words_of(text: str) -> frozenset[str]:
    """Return a text's words as `Taxonomy.words` has them: in lower case, with no final s."""
    found = {word.rstrip("s") for word in re.findall("[a-z]{3,}", text.lower())}
    return frozenset(found - {"the", "and", "for", "with"})


def all_above(synsets: Iterable[int], taxonomy: Taxonomy) -> set[int]:
    """Return these synsets and all their ancestors."""
    return {up for synset in synsets for up in taxonomy.lineage(synset)}


def possible_meanings(name: str, taxonomy: Taxonomy) -> list[int]:
    """Return a name's synsets. With a capital, it may also be one thing, as Turkey is."""
    synsets = taxonomy.meanings(name)
    if name[:1].isupper():
        synsets += [synset for synset in taxonomy.offsets(name) if synset not in synsets]
    return synsets


def _above_meanings(name: str, taxonomy: Taxonomy) -> set[int]:
    """Return the ancestors of all the meanings of a name, or else of its last word."""
    meanings = possible_meanings(name, taxonomy)
    if not meanings:
        return all_above(taxonomy.meanings(name.rpartition(" ")[2]), taxonomy)
    return {up for synset in meanings for up in taxonomy.lineage(synset)[1:]}
