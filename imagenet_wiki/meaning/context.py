"""What a list of bare names is about, and which articles have those names.

A synset is one meaning in WordNet, and goes by its offset.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lexicon import ANIMAL
from imagenet_wiki.matching.subject import read_subjects
from imagenet_wiki.meaning.kinds import EVENT, REALMS, all_above, possible_meanings
from imagenet_wiki.meaning.senses import Guess, assuming_guess, guess_meanings
from imagenet_wiki.meaning.spellings import whole_spellings
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS
from imagenet_wiki.text.names import title_key

# A word such as "cat" is tried after each name if this share of the list, and this many of its
# classes, can be of that kind. Oxford Pets has 12 cats, but few are known as such by name alone.
_MIN_KIND_WORD_SHARE = 0.08
_MIN_KIND_WORD_CLASSES = 2
_MAX_KIND_WORDS = 3
# The words are tried only if something is known of this share of the list,
_MIN_KNOWN_SHARE = 0.2
# and if they cover this share of those classes together.
_MIN_COVERED_SHARE = 0.5
# Titles do not add a kind with more synsets than this: there is no "Bombay animal".
_MAX_KIND_WORD_SYNSETS = 1000
# The numbers of WordNet's topic files of locations and of landforms.
_PLACE_FILES = (15, 17)

# For each class, the articles that have one of its spellings as title or redirect, by their titles.
# Each article comes with those titles, such as "Crane (bird)".
NamedArticles = dict[str, dict[str, list[str]]]


class Sort(Enum):
    """The broadest differences between the things that lists have."""

    ANIMAL = auto()
    PLACE = auto()  # one with a name, such as a city or an island
    ACTIVITY = auto()
    OTHER = auto()


@dataclass(frozen=True)
class ListContext:
    """All that is guessed about a list before it is matched. The mappings are keyed by class id."""

    classes: list[ImageClass]  # as the matcher is to take them
    guesses: dict[str, Guess]
    named_articles: NamedArticles  # by a class's whole spellings
    articles_of_parts: NamedArticles
    sorts: dict[str, Sort]  # of each class whose name WordNet has, or whose article is on an animal
    kind_words: list[str]  # what most of the list is, such as "dog" and "cat"

    @cached_property
    def _sort_counts(self) -> Counter[Sort]:
        return Counter(self.sorts.values())

    def sorts_of_others(self, wnid: str) -> Counter[Sort]:
        """Count the sorts of all the classes but one."""
        return self._sort_counts - Counter([self.sorts[wnid]] if wnid in self.sorts else [])


def read_context(index: Index, classes: Sequence[ImageClass], taxonomy: Taxonomy) -> ListContext:
    """Guess what the list's bare names mean, and what kinds of thing the list has."""
    named = _find_named_articles(index, {c.wnid: whole_spellings(c) for c in classes if c.given})
    possible_kinds = _possible_kinds(index, classes, named, taxonomy)
    kind_words = []
    if len(possible_kinds) >= _MIN_KNOWN_SHARE * len(classes):
        kind_words = _find_kind_words(list(possible_kinds.values()), taxonomy)
    guesses = guess_meanings(classes, taxonomy)
    unclear = [c for c in classes if c.given and not _is_known_thing(c, guesses[c.wnid], taxonomy)]
    lengthened = _with_longer_names(index, unclear, kind_words)
    if lengthened:
        classes = [lengthened.get(c.wnid, c) for c in classes]
        guesses = guess_meanings(classes, taxonomy)
        named |= _find_named_articles(index, {i: whole_spellings(c) for i, c in lengthened.items()})
    parts = {c.wnid: c.parts for c in classes if c.parts}
    sorts = {}
    for wnid, guess in guesses.items():
        if guess.is_own:
            sorts[wnid] = _sort_of(guess.likeliest, taxonomy)
        elif ANIMAL in possible_kinds.get(wnid, ()):
            sorts[wnid] = Sort.ANIMAL
    return ListContext(
        classes=classes_to_match(classes, guesses, taxonomy),
        guesses=guesses,
        named_articles=named,
        articles_of_parts=_find_named_articles(index, parts),
        sorts=sorts,
        kind_words=kind_words,
    )


def titles_with_kinds(image_class: ImageClass, kind_words: Sequence[str]) -> list[str]:
    """Return titles such as "Bombay (cat)", for a wiki's API, which finds only exact spellings."""
    name = image_class.names[0]
    qualified = [f"{name} ({word})" for word in _words_after_name(image_class, kind_words)]
    return [*_longer_names(image_class, kind_words), *qualified]


def _sort_of(synset: int, taxonomy: Taxonomy) -> Sort:
    lineage = taxonomy.lineage(synset)
    if ANIMAL in lineage:
        return Sort.ANIMAL
    if EVENT in lineage:
        return Sort.ACTIVITY
    if taxonomy.is_instance(synset) and taxonomy.file(synset) in _PLACE_FILES:
        return Sort.PLACE
    return Sort.OTHER


def _is_known_thing(image_class: ImageClass, guess: Guess, taxonomy: Taxonomy) -> bool:
    """Say whether WordNet has the name as a living thing, food or artifact, or in its kind.

    Such a name needs no kind after it: among birds and cats, a cat is no catbird.
    """
    if not guess.is_own:
        return False
    lineage = taxonomy.lineage(guess.likeliest)
    return bool(image_class.ancestors) or any(realm.intersection(lineage) for realm in REALMS)


def _with_longer_names(
    index: Index, classes: Sequence[ImageClass], kind_words: Sequence[str]
) -> dict[str, ImageClass]:
    """Return, by id, each class that gains a longer name which is a title, such as Bombay cat."""
    longer = {c.wnid: _longer_names(c, kind_words) for c in classes}
    rows_by_key = index.by_key(title_key(name) for names in longer.values() for name in names)
    lengthened = {}
    for c in classes:
        if titles := [name for name in longer[c.wnid] if title_key(name) in rows_by_key]:
            lengthened[c.wnid] = replace(c, names=(*titles, *c.names))
    return lengthened


def classes_to_match(
    classes: Sequence[ImageClass], guesses: Mapping[str, Guess], taxonomy: Taxonomy
) -> list[ImageClass]:
    """Return the classes, each bare name with all its spellings and in its likeliest meaning."""
    return [_class_to_match(c, guesses[c.wnid], taxonomy) for c in classes]


def _class_to_match(image_class: ImageClass, guess: Guess, taxonomy: Taxonomy) -> ImageClass:
    given = image_class.given
    if given is None:
        return image_class
    spellings = dict.fromkeys([*whole_spellings(image_class), *image_class.parts])
    guessed = assuming_guess(replace(image_class, names=tuple(spellings)), guess, taxonomy)
    if guessed.gloss or guessed.ancestors or guessed.taxa:
        return guessed
    return replace(guessed, gloss=given.hint)


def _longer_names(image_class: ImageClass, kind_words: Sequence[str]) -> list[str]:
    """Return fuller forms of a name: "Bombay cat" for Bombay, "Bewick's Wren" for Bewick Wren."""
    name = image_class.names[0]
    names = [f"{name} {word}" for word in _words_after_name(image_class, kind_words)]
    if " " in name and not image_class.taxa:
        names.append(name.replace(" ", "'s ", 1))
    return names


def _words_after_name(image_class: ImageClass, kind_words: Sequence[str]) -> list[str]:
    """Return the kinds that a title may add to a bare name: the user's, and the list's."""
    given = image_class.given
    if given is None or image_class.taxa:
        return []
    if given.bracketed:
        return [given.bracketed]
    return [word for word in dict.fromkeys([given.kind, *kind_words]) if word]


def _find_named_articles(index: Index, spellings: Mapping[str, Iterable[str]]) -> NamedArticles:
    """Return the articles that have each class's `spellings`, in the singular or the plural."""
    if not spellings:
        return {}
    grammar = ENGLISH.grammar
    keys_by_class = {
        wnid: dict.fromkeys(
            title_key(form)
            for name in map(str.lower, names)
            for form in (name, grammar.singular(name), *grammar.plurals(name))
        )
        for wnid, names in spellings.items()
    }
    rows_by_key = index.by_key(key for keys in keys_by_class.values() for key in keys)
    targets = index.resolve(row.title for rows in rows_by_key.values() for row in rows)
    named: NamedArticles = {}
    for wnid, keys in keys_by_class.items():
        named[wnid] = defaultdict(list)
        for row in (row for key in keys for row in rows_by_key.get(key, ())):
            target = targets.get(row.title)
            if target and not target.entry.kind:
                named[wnid][target.entry.title].append(row.title)
    return named


def _possible_kinds(
    index: Index, classes: Sequence[ImageClass], named: NamedArticles, taxonomy: Taxonomy
) -> dict[str, set[int]]:
    """Return the synsets that each class may lie under, going by its meanings and its articles.

    They are keyed by class id. A class that nothing is known of is left out.
    """
    subjects = read_subjects(index, (t for titles in named.values() for t in titles), taxonomy)
    possible = {}
    for c in classes:
        synsets = set(possible_meanings(c.names[0], taxonomy))
        for title in named.get(c.wnid, {}).keys() & subjects.keys():
            synsets |= subjects[title].all_kinds
        if synsets:
            possible[c.wnid] = all_above(synsets, taxonomy)
    return possible


def _find_kind_words(possible_kinds: Sequence[set[int]], taxonomy: Taxonomy) -> list[str]:
    """Return the few everyday kinds that most of the list can be, the commonest first, or none.

    `possible_kinds` has, for each class, the synsets that it may lie under.
    """
    word_by_synset = {}
    for synset in sorted(set().union(*possible_kinds)):
        word = taxonomy.names(synset)[0].removeprefix("domestic ")
        is_narrow = taxonomy.size(synset) <= _MAX_KIND_WORD_SYNSETS and word != "animal"
        if word in EVERYDAY_KINDS and is_narrow:
            word_by_synset[synset] = word
    uncovered = [
        sorted({word_by_synset[synset] for synset in kinds & word_by_synset.keys()})
        for kinds in possible_kinds
    ]
    fewest = max(_MIN_KIND_WORD_CLASSES, _MIN_KIND_WORD_SHARE * len(possible_kinds))
    kind_words: list[str] = []
    while len(kind_words) < _MAX_KIND_WORDS and any(uncovered):
        [(word, count)] = Counter(word for words in uncovered for word in words).most_common(1)
        if count < fewest:
            break
        kind_words.append(word)
        uncovered = [words for words in uncovered if word not in words]
    covered_count = len(possible_kinds) - len(uncovered)
    return kind_words if covered_count >= _MIN_COVERED_SHARE * len(possible_kinds) else []
