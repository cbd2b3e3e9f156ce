"""Matching a list that may have bare names: classes whose list does not say what they mean.

Each bare name is matched once, in its likeliest meaning. Its photographs then weigh in, and any
reason to doubt an article holds that article's score down.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.evidence.photographs import (
    PhotographFit,
    Photographs,
    compare_with_photographs,
    photograph_signals,
)
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.rescoring import with_points
from imagenet_wiki.matching.result import ChosenBy, Match, score_of
from imagenet_wiki.matching.rules import MatchSettings, Rules
from imagenet_wiki.matching.subject import read_subjects
from imagenet_wiki.meaning.context import read_context
from imagenet_wiki.meaning.doubts import OTHER_KIND, UNLIKE_THE_LIST, Doubter
from imagenet_wiki.meaning.senses import Guess
from imagenet_wiki.meaning.variants import offer_models

# A doubted article's score is at most this, which is a confidence of 27%.
_DOUBTED_SCORE = -1.0
# That of another kind of thing than the user's or the list's is at most this, which is under the
# 10% that `--best-guess` needs.
_OTHER_KIND_SCORE = -3.0


class MatchedList(NamedTuple):
    matches: dict[str, Match]  # by class id
    looks_like: str = ""  # what most of a list of bare names is, such as "kinds of dog and cat"


def match_list(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
    linked: Mapping[str, tuple[str, ...]] | None = None,
    proposals: Proposals | None = None,
    photographs: Photographs | None = None,
    only: Collection[str] | None = None,
) -> MatchedList:
    """Match every class to articles.

    `decided` and `linked` have the titles that people or links give some classes, by class id, and
    the matcher learns from them. `proposals` has the titles that are expected for some classes.
    If `only` has some ids, just those classes are matched, though all show what the list is about.
    """
    taxonomy = settings.taxonomy
    has_bare_names = any(c.given for c in classes)
    context = read_context(index, classes, taxonomy) if taxonomy and has_bare_names else None
    to_match = context.classes if context else classes
    if only is not None:
        classes = [c for c in classes if c.wnid in only]
        to_match = [c for c in to_match if c.wnid in only]
    proposed = {c.wnid: proposals[c.wnid] for c in classes if proposals and c.wnid in proposals}
    matches = match_classes(index, to_match, decided, settings, workers, linked, proposed)
    if settings.method == "paper":
        return MatchedList(matches)

    fits = compare_with_photographs(photographs, classes, matches) if photographs else {}
    for c in classes:
        if c.wnid in fits:
            is_bare_name = bool(c.given) and c.wnid not in proposed
            matches[c.wnid] = _weigh_photographs(
                matches[c.wnid], fits[c.wnid], is_bare_name, settings.rules
            )

    if context and taxonomy:
        bare_names = [c for c in classes if c.given]
        titles = (candidate.title for c in bare_names for candidate in matches[c.wnid].candidates)
        doubter = Doubter(context, read_subjects(index, titles, taxonomy), taxonomy)
        for c in bare_names:
            match = _hold_down(c, matches[c.wnid], doubter, fits.get(c.wnid, {}), settings.rules)
            matches[c.wnid] = _without_guessed_substitute(c, match, context.guesses[c.wnid])
        matches |= offer_models(index, bare_names, context, matches, taxonomy)

    for wnid, fit_by_title in fits.items():
        matches[wnid] = _say_what_photographs_favour(matches[wnid], fit_by_title)
    kind_words = context.kind_words if context else []
    return MatchedList(matches, f"kinds of {' and '.join(kind_words)}" if kind_words else "")


def _weigh_photographs(
    match: Match, fits: Mapping[str, PhotographFit], is_bare_name: bool, rules: Rules
) -> Match:
    """Return the match with the photographs' points. `fits` is keyed by the candidates' titles."""
    points = []
    for candidate in match.candidates:
        fit = fits.get(candidate.title)
        signals = photograph_signals(candidate, fit, is_bare_name) if fit else {}
        points.append({name: rules.photograph_weights[name] * signals[name] for name in signals})
    return with_points(match, points, rules.threshold)


def _hold_down(
    image_class: ImageClass,
    match: Match,
    doubter: Doubter,
    fits: Mapping[str, PhotographFit],
    rules: Rules,
) -> Match:
    """Return the match with a low score for each candidate that there is a reason to doubt.

    A proposal answers every doubt, and photographs that favour an article answer most.
    """
    doubts = doubter.doubts(image_class, match)
    points: list[dict[str, float]] = []
    for candidate in match.candidates:
        doubt = doubts.get(candidate.title, "")
        is_favoured = candidate.title in fits and fits[candidate.title].is_favoured
        is_answered = is_favoured and not doubter.is_beyond_photographs(doubt, image_class)
        if not doubt or is_answered or candidate.chosen_by != ChosenBy.MATCHER:
            points.append({})
        else:
            is_other_kind = doubt in (OTHER_KIND, UNLIKE_THE_LIST)
            ceiling = _OTHER_KIND_SCORE if is_other_kind else _DOUBTED_SCORE
            points.append({doubt: min(0.0, ceiling - score_of(candidate))})
    held = with_points(match, points, rules.threshold)
    if match.automatic and not held.automatic:
        title = match.candidates[0].title
        if title in doubts:
            return replace(held, verdict=doubter.describe(doubts[title], image_class, title))
    return held


def _without_guessed_substitute(image_class: ImageClass, match: Match, guess: Guess) -> Match:
    """Return the match without a broader article that rests only on a guess at the name's meaning.

    The apple Pink Lady is no cocktail. A stated kind or a Latin name makes the guess safe enough.
    """
    if image_class.taxa or not guess.probabilities or (image_class.ancestors and guess.is_own):
        return match
    # An ancestor's article has no evidence of its own, whereas a section or a proposal stands.
    kept = [
        offer for offer in match.broader if offer.evidence or offer.chosen_by != ChosenBy.MATCHER
    ]
    return replace(match, broader=tuple(kept))


def _say_what_photographs_favour(match: Match, fits: Mapping[str, PhotographFit]) -> Match:
    """Return the match with the photographs' opinion at the end of its verdict."""
    best = min(fits, key=lambda title: fits[title].behind_best_article)
    favoured = [title for title in (match.candidates[0].title, best) if title in fits]
    favoured = [title for title in favoured if fits[title].is_favoured]
    opinion = f"favour {favoured[0]}" if favoured else "fit none of the candidates"
    return replace(match, verdict=f"{match.verdict}; the photographs {opinion}")
