"""Matching bare names, each in the light of the rest of its list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import Hypothesis
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match
from imagenet_wiki.matching.subject import Subject, read_subjects
from imagenet_wiki.meaning.bounds import Bounds
from imagenet_wiki.meaning.infer import ListReading, as_guessed, assuming, read_list
from imagenet_wiki.meaning.models import with_models
from imagenet_wiki.support import progress
from imagenet_wiki.text.names import title_key

Matching = Callable[[Sequence[ImageClass]], Mapping[str, Match]]

_UNLIKE = 0.09  # times the confidence, so that not even --best-guess takes such an article
_AGREED = 0.7  # the chance that the meanings which lead to an automatic match must have together
# How much a rival meaning counts: little if it has no article, and much if it has another.
_NO_ARTICLE, _OTHER_ARTICLE = 0.15, 1.6
_LEADS_TO = 0.4  # the confidence from which a meaning leads to an article


def match_in_context(
    index: Index,
    classes: Sequence[ImageClass],
    match: Matching,
    taxonomy: Taxonomy,
) -> tuple[ListReading, dict[str, Match]]:
    """The articles of the clear names show what the list is, and that settles the others."""
    first = [as_guessed(c, taxonomy) for c in classes]
    matches = dict(match(first))
    reading = read_with_articles(index, classes, matches, taxonomy)
    open_classes = [c for c in reading.classes if c.given]
    wanted = with_kind_words(index, reading, taxonomy)
    tried = set(first)
    again = [wanted[c.wnid] for c in open_classes if wanted[c.wnid] not in tried]
    rivals = {
        (c.wnid, guess): replace(assuming(c, guess, taxonomy), wnid=f"{c.wnid} as {guess.wnid}")
        for c in open_classes
        for guess in c.guesses[1:]
        if guess.is_own and c.certainty < _AGREED
    }
    if again or rivals:
        with progress.silenced():
            matches |= match([*again, *rivals.values()])
    titles = (r.title for c in open_classes for r in matches[c.wnid].candidates)
    articles = read_subjects(index, titles, taxonomy)
    for c in open_classes:
        found = _within(c, matches[c.wnid], reading.bounds[c.wnid], articles, taxonomy)
        others = {g: matches.pop(r.wnid) for g in c.guesses if (r := rivals.get((c.wnid, g)))}
        chance = _chance_of_article(c, found, others)
        if (
            found.automatic
            and chance < _AGREED
            and found.candidates[0].chosen_by == ChosenBy.MATCHER
        ):
            found = _in_doubt(found, c, chance)
        matches[c.wnid] = found if c.meaning else _without_guessed_kinds(found, c)
    return reading, matches | with_models(index, reading, matches, taxonomy)


def read_with_articles(
    index: Index, classes: Sequence[ImageClass], matches: Mapping[str, Match], taxonomy: Taxonomy
) -> ListReading:
    named = {
        c.wnid: list(_named(matches[c.wnid])) for c in classes if c.given and c.wnid in matches
    }
    articles = read_subjects(index, (t for titles in named.values() for t in titles), taxonomy)
    kinds = {
        wnid: {kind for title in titles if title in articles for kind in articles[title].all_kinds}
        for wnid, titles in named.items()
    }
    return read_list(classes, taxonomy, kinds)


def _named(match: Match) -> Iterator[str]:
    """The articles that go by the class's name, whichever of them it may mean."""
    return (r.title for r in match.candidates if "title_or_redirect" in r.evidence)


def with_kind_words(
    index: Index, reading: ListReading, taxonomy: Taxonomy
) -> dict[str, ImageClass]:
    """As guessed. Among cats, Bombay is also called `Bombay cat`, if the wiki has that title."""
    guessed = {c.wnid: as_guessed(c, taxonomy) for c in reading.classes if c.given}
    longer = {
        wnid: [
            *(f"{c.names[0]} {word}" for word in reading.kind_words),
            *([c.names[0].replace(" ", "'s ", 1)] if " " in c.names[0] else []),  # Bewick Wren
        ]
        for wnid, c in guessed.items()
        if not c.meaning
    }
    keys = {name: title_key(name) for names in longer.values() for name in names}
    present = index.by_key(keys.values())
    for wnid, names in longer.items():
        c = guessed[wnid]
        guessed[wnid] = replace(c, names=(*(n for n in names if keys[n] in present), *c.names))
    return guessed


def _within(
    c: ImageClass,
    match: Match,
    bounds: Sequence[Bounds],
    articles: Mapping[str, Subject],
    taxonomy: Taxonomy,
) -> Match:
    """An article that is of another kind goes to the end, unless a proposal names it."""

    def broken(r: Candidate) -> Bounds | None:
        if r.title not in articles or r.chosen_by != ChosenBy.MATCHER:
            return None
        # Where it does not show its kind, the matcher has compared it with a sure meaning's gloss.
        allowed = (True, None) if c.meaning else (True,)
        return next(
            (b for b in bounds if b.admit(articles[r.title], taxonomy) not in allowed), None
        )

    ranked = list(match.candidates)
    against = {r.title: b for r in ranked if (b := broken(r))}
    if not against:
        return match
    weighed = [
        replace(
            r,
            confidence=round(r.confidence * _UNLIKE, 4),
            how=f"{r.how}; but it is not what {against[r.title].reason}",
        )
        if r.title in against
        else r
        for r in ranked
    ]
    weighed.sort(key=lambda r: -r.confidence)
    match = replace(match, candidates=tuple(weighed))
    if (first := ranked[0].title) in against:
        return replace(
            match, automatic=False, verdict=f"{first} is not what {against[first].reason}"
        )
    return match


def _chance_of_article(c: ImageClass, match: Match, rivals: Mapping[Hypothesis, Match]) -> float:
    """That the class means something whose article this is. A mouse has two, and a dam one."""
    agreeing, otherwise = c.certainty, 0.0
    for guess, rival in rivals.items():
        for found, best in zip(rival.candidates[:1], match.candidates[:1], strict=False):
            if found.confidence >= _LEADS_TO and found.title == best.title:
                agreeing += guess.chance
            elif found.confidence >= _LEADS_TO:
                otherwise += guess.chance
    if not rivals:  # It is sure, or is a proper name that stands for what WordNet lacks.
        return agreeing
    without = max(0, 1 - agreeing - otherwise)
    return agreeing / (agreeing + _OTHER_ARTICLE * otherwise + _NO_ARTICLE * without)


def _in_doubt(match: Match, c: ImageClass, chance: float) -> Match:
    ranked = [replace(r, confidence=round(r.confidence * chance, 4)) for r in match.candidates]
    verdict = f"{ranked[0].title} fits one meaning of {c.names[0]}, and the list may mean another"
    return replace(match, candidates=tuple(ranked), automatic=False, verdict=verdict)


def _without_guessed_kinds(match: Match, c: ImageClass) -> Match:
    """A soccer penalty is no kind of punishment, though the matcher was told so."""
    if c.guesses and c.ancestors and c.guesses[0].wnid == c.ancestors[0].wnid:
        return match
    offers = [r for r in match.broader if r.evidence or r.chosen_by != ChosenBy.MATCHER]
    return replace(match, broader=tuple(offers))
