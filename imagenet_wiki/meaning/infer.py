"""Guessing what each bare name means, and stating only the guesses that are sure.

A bare name is a class whose list does not say what it means; it has `given` set. A guess is a
meaning in WordNet, with its probability. A sure guess becomes the class's gloss and ancestors.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from imagenet_wiki.classes.model import Ancestor, Hypothesis, ImageClass, InferredBy, ListEntry
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import look_up_synset, merge_with_synset
from imagenet_wiki.matching.lexicon import ANIMAL
from imagenet_wiki.meaning.bounds import ACTIONS, Bounds, in_brackets, kind_meant, of_kind
from imagenet_wiki.meaning.senses import Chances, in_context, prior
from imagenet_wiki.meaning.theme import (
    Clue,
    Theme,
    everyday_name,
    theme_by_grammar,
    theme_by_meaning,
)
from imagenet_wiki.text.names import name_key

SURE = 0.95  # the chance from which a meaning is stated
_POSSIBLE = 0.1  # and from which it is worth trying
_NAMESAKE = 0.4  # the most for a meaning that the class may only be named after
_UNUSUAL = 0.9  # times the chance of a rarer meaning that only its neighbours speak for
_KNOWN, _FEWEST_OBSCURE = 0.6, 6
_ALL_OF_IT, _FEWEST = 0.97, 10  # What this share of so many classes is, the rest are too.


@dataclass(frozen=True)
class ListReading:
    """A list, as far as it is understood."""

    classes: list[ImageClass]
    theme: Theme | None
    bounds: dict[str, list[Bounds]]  # by the id of each class that has `given`
    kind_words: tuple[str, ...]  # that may follow a name in a title: Bombay cat


def read_list(
    classes: Sequence[ImageClass],
    taxonomy: Taxonomy,
    by_articles: Mapping[str, Collection[int]] | None = None,
) -> ListReading:
    """`by_articles` are the kinds that the articles under each class's name are about."""
    given = {n: c.given for n, c in enumerate(classes) if c.given}
    known = {
        n: {int(c.meaning[1:]): 1.0} for n, c in enumerate(classes) if c.meaning and not c.given
    }
    kind = next(iter(given.values())).kind
    meant, by_kind = 0, []
    if kind:
        meanings = [prior(g, [], [kind], taxonomy)[0] for g in given.values()]
        by_kind = [of_kind(kind, meant := kind_meant(kind, meanings, taxonomy), taxonomy)]
    orders = {
        n: [*by_kind, *filter(None, [in_brackets(g.bracketed, taxonomy)])] for n, g in given.items()
    }

    def weigh(
        bounds: Mapping[int, list[Bounds]], words: Sequence[str]
    ) -> dict[int, list[Hypothesis]]:
        priors = {n: prior(g, bounds[n], words, taxonomy) for n, g in given.items()}
        own = [*known, *(n for n, (_, is_own) in priors.items() if is_own)]
        chances = in_context({n: p for n, (p, _) in priors.items()} | known, own, taxonomy)
        return {n: _guesses(chances[n], priors[n][1], taxonomy) for n in given}

    words = [kind] if kind else []
    guesses, bounds = weigh(orders, words), orders
    clues = [Clue(of, True) for of in known.values()]
    for n, found in guesses.items():
        clue = _clue(found, (by_articles or {}).get(classes[n].wnid, ()), taxonomy)
        clues.append(clue._replace(usual=_usual(given[n], taxonomy)))
    is_obscure = _is_obscure(
        [_clue(found, (), taxonomy) for found in guesses.values()] + clues[: len(known)]
    )
    theme = theme_by_grammar([g.names[0] for g in given.values()], taxonomy)
    if theme := theme or theme_by_meaning(clues, taxonomy):
        # What the list says of one class outranks what its other classes are.
        bounds = {n: of if given[n].bracketed else [*of, theme.bounds] for n, of in orders.items()}
        words += [everyday_name(k, taxonomy) for k in theme.kinds]
        guesses = weigh(bounds, words)
    common = _common_kind(theme, meant, taxonomy)
    read = list(classes)
    for n, found in guesses.items():
        found = [_tempered(guess, given[n], theme, is_obscure, taxonomy) for guess in found]
        if not found and common and not given[n].bracketed:
            found = _guesses({common: 1.0}, False, taxonomy)
        read[n] = _stated(as_given(classes[n]), found, meant, theme, taxonomy)
    by_id = {classes[n].wnid: of for n, of in bounds.items()}
    return ListReading(read, theme, by_id, tuple(dict.fromkeys(words)))


def _guesses(chances: Chances, is_own: bool, taxonomy: Taxonomy) -> list[Hypothesis]:
    def words(offset: int) -> str:
        name = taxonomy.names(offset)[0]
        return f"{name}: {taxonomy.definition(offset)}" if is_own else f"a kind of {name}"

    best, *others = sorted(chances, key=lambda offset: -chances[offset]) or [0]
    likely = [best, *(offset for offset in others[:2] if chances[offset] >= _POSSIBLE)]
    return [Hypothesis(f"n{o:08d}", round(chances[o], 3), is_own, words(o)) for o in likely if o]


def _clue(guesses: Sequence[Hypothesis], by_articles: Collection[int], taxonomy: Taxonomy) -> Clue:
    offsets = [int(guess.wnid[1:]) for guess in guesses]
    is_clear = bool(guesses) and guesses[0].is_own and not taxonomy.is_proper(offsets[0])
    return Clue({*offsets, *by_articles}, is_clear or bool(by_articles and not guesses))


def _tempered(
    guess: Hypothesis, given: ListEntry, theme: Theme | None, is_obscure: bool, taxonomy: Taxonomy
) -> Hypothesis:
    """WordNet's meanings share all of the chance, though the list may mean one that it lacks."""
    offset, name = int(guess.wnid[1:]), given.names[0]
    lineage, most = taxonomy.lineage(offset), 1.0
    if not guess.is_own or given.bracketed:
        return guess
    is_ordered = bool(given.kind) and ACTIONS.isdisjoint(lineage)
    is_telling = theme and theme.kinds and ACTIONS.isdisjoint(lineage)
    is_usual = _usual(given, taxonomy) in (offset, 0)
    if not (is_ordered or theme) and (is_obscure or taxonomy.is_proper(offset)):
        most = _NAMESAKE  # Breeds, foods and machines are named after other things.
    elif theme and theme.narrow and theme.narrow.isdisjoint(lineage):
        # A Shetland among sheep is no sheepdog, though a tiger among horses is a tiger.
        is_plain = name_key(taxonomy.names(offset)[0]) == name_key(name) and ANIMAL in lineage
        most = 1.0 if is_usual and is_plain else _NAMESAKE
    elif not (is_usual or is_ordered or is_telling):
        return guess._replace(chance=round(guess.chance * _UNUSUAL, 3))
    return guess._replace(chance=min(guess.chance, most))


def _usual(given: ListEntry, taxonomy: Taxonomy) -> int:
    """What the name would mean with no list round it, or 0."""
    chances, is_own = prior(given, [], [], taxonomy)
    return max(chances, key=chances.__getitem__) if is_own else 0


def _is_obscure(clues: Sequence[Clue]) -> bool:
    """Whether so many of the names are unknown or proper that the others are likely names too."""
    return len(clues) >= _FEWEST_OBSCURE and sum(c.is_clear for c in clues) < _KNOWN * len(clues)


def _common_kind(theme: Theme | None, meant: int, taxonomy: Taxonomy) -> int:
    """The narrowest that all of the list is likely to be, or 0."""
    kinds = theme.kinds if theme else ()
    shared = [up for k in kinds[:1] for up in taxonomy.lineage(k)]
    shared = [up for up in shared if all(up in taxonomy.lineage(k) for k in kinds)]
    shared = [up for up in shared if not meant or meant in taxonomy.lineage(up)]
    return min([*shared, *filter(None, [meant])], key=taxonomy.size, default=0)


def _stated(
    c: ImageClass, guesses: list[Hypothesis], meant: int, theme: Theme | None, taxonomy: Taxonomy
) -> ImageClass:
    is_own = bool(guesses) and guesses[0].is_own
    c = replace(c, guesses=tuple(guesses), certainty=guesses[0].chance if is_own else 1.0)
    if is_own and guesses[0].chance >= SURE:
        return replace(assuming(c, guesses[0], taxonomy), inferred_by=InferredBy.WORDNET)
    if meant:
        return replace(c, ancestors=kind_of(meant, taxonomy), inferred_by=InferredBy.KIND)
    is_free = c.given and not c.given.bracketed
    if is_free and theme and theme.share >= _ALL_OF_IT and theme.count >= _FEWEST:
        return replace(c, ancestors=kind_of(theme.kinds[0], taxonomy), inferred_by=InferredBy.LIST)
    return c


def as_given(c: ImageClass) -> ImageClass:
    """Without all that was inferred."""
    if (given := c.given) is None:
        return c
    bare = replace(c, ancestors=(), senses=(), meaning="", inferred_by="")
    return replace(bare, names=given.names, gloss=given.gloss, taxa=given.taxa)


def assuming(c: ImageClass, guess: Hypothesis, taxonomy: Taxonomy) -> ImageClass:
    """The class, if that guess were right."""
    c = as_given(c)
    if guess.is_own and (synset := look_up_synset(taxonomy, guess.wnid)):
        return replace(merge_with_synset(c, synset), meaning=guess.wnid)
    return replace(c, ancestors=kind_of(int(guess.wnid[1:]), taxonomy))


def as_guessed(c: ImageClass, taxonomy: Taxonomy | None) -> ImageClass:
    """For the matcher, which needs a meaning to look for. Nothing of this is exported."""
    if c.given is None:
        return c
    guessed = assuming(c, c.guesses[0], taxonomy) if c.guesses and taxonomy else c
    gloss = guessed.gloss or ("" if guessed.ancestors else c.given.hint)
    return replace(guessed, gloss=gloss, certainty=1.0, guesses=(), inferred_by="")


def kind_of(offset: int, taxonomy: Taxonomy) -> tuple[Ancestor, ...]:
    """The ancestors of something that is a kind of this."""
    synset = look_up_synset(taxonomy, wnid := f"n{offset:08d}")
    assert synset is not None
    above = (replace(a, depth=a.depth + 1) for a in synset.ancestors)
    return Ancestor(wnid, synset.names, 1), *above


def inference(c: ImageClass) -> str:
    """For a person: what we have taken a bare name to mean, and on what grounds."""
    if c.is_in_doubt:
        meanings = "; or ".join(f"{guess.words} ({guess.chance:.0%})" for guess in c.guesses)
        return f"its meaning is in doubt: {meanings}"
    grounds = {
        InferredBy.ARTICLE: "its article",
        InferredBy.WORDNET: "WordNet",
        InferredBy.KIND: "--kind",
        InferredBy.LIST: "the list's other classes",
    }
    return c.inferred_by and f"its meaning is inferred from {grounds[InferredBy(c.inferred_by)]}"
