"""Matching a list that may have bare names, each in the light of the rest of the list.

A bare name is a class whose list does not say what it means; it has `given` set. Its `guesses` are
the meanings that it may have, the likeliest first. Its bounds are what it must be a kind of, by
`--kind`, by a word in brackets, or by what the list's other classes are.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import Hypothesis
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.matching.subject import Subject, read_subjects
from imagenet_wiki.meaning.bounds import Bounds
from imagenet_wiki.meaning.infer import ListReading, as_guessed, assuming, read_list
from imagenet_wiki.meaning.variants import with_models
from imagenet_wiki.support import progress
from imagenet_wiki.text.names import title_key

# An article that is out of bounds keeps this share of its confidence. That puts it under the 10%
# that `--best-guess` asks for.
_OUT_OF_BOUNDS_FACTOR = 0.09
# A match stays automatic only if the meanings that lead to its article are together this probable.
_MIN_AUTOMATIC_PROBABILITY = 0.7
# A meaning leads to an article if the matcher gives that article this confidence for it.
_MIN_LEADING_CONFIDENCE = 0.4
# A rival meaning counts little if the wiki has no article for it, and much if it has another one.
_RIVAL_WITHOUT_ARTICLE_WEIGHT = 0.15
_RIVAL_WITH_ARTICLE_WEIGHT = 1.6

_Matcher = Callable[[Sequence[ImageClass]], dict[str, Match]]


class MatchedList(NamedTuple):
    classes: Sequence[ImageClass]  # with their guesses revised by the articles that were found
    matches: dict[str, Match]  # by class id
    looks_like: str = ""  # what most of a list of bare names is, such as "breeds of cat"


def match_list(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
    linked: Mapping[str, tuple[str, ...]] | None = None,
    proposals: Proposals | None = None,
) -> MatchedList:
    """Match every class to articles, and work out what the list's bare names mean on the way.

    `decided` and `linked` have the titles that people or links give some classes, by class id, and
    the matcher learns from them. `proposals` has the titles that are expected for some classes.
    """
    taxonomy = settings.taxonomy
    all_proposals = proposals or {}

    def run_matcher(subset: Sequence[ImageClass]) -> dict[str, Match]:
        proposed = {c.wnid: all_proposals[c.wnid] for c in subset if c.wnid in all_proposals}
        return match_classes(index, subset, decided, settings, workers, linked, proposed)

    has_bare_names = any(image_class.given for image_class in classes)
    if taxonomy and has_bare_names and settings.method != "paper":
        return _match_in_context(index, classes, run_matcher, taxonomy)
    return MatchedList(classes, run_matcher([as_guessed(c, taxonomy) for c in classes]))


def read_list_with_articles(
    index: Index, classes: Sequence[ImageClass], matches: Mapping[str, Match], taxonomy: Taxonomy
) -> ListReading:
    """Guess the bare names' meanings again, helped by the articles that go by those names.

    `matches` is a first round of matching, by class id, and may lack some classes.
    """
    titles_by_class = {
        c.wnid: _titles_found_by_name(matches[c.wnid])
        for c in classes
        if c.given and c.wnid in matches
    }
    all_titles = (title for titles in titles_by_class.values() for title in titles)
    subjects = read_subjects(index, all_titles, taxonomy)
    kinds_by_class = {
        wnid: {kind for title in titles if title in subjects for kind in subjects[title].all_kinds}
        for wnid, titles in titles_by_class.items()
    }
    return read_list(classes, taxonomy, kinds_by_class)


def guess_with_longer_names(
    index: Index, reading: ListReading, taxonomy: Taxonomy
) -> dict[str, ImageClass]:
    """Return each bare name as its likeliest meaning, ready for the matcher, by class id.

    A class for which WordNet has no meaning gains any longer name that is a title of the wiki.
    In a list of cats, "Bombay" so gains the name "Bombay cat".
    """
    guessed = {c.wnid: as_guessed(c, taxonomy) for c in reading.classes if c.given}
    longer_names = {
        wnid: _longer_names(image_class.names[0], reading.kind_words)
        for wnid, image_class in guessed.items()
        if not image_class.meaning
    }
    rows_by_key = index.by_key(title_key(name) for names in longer_names.values() for name in names)
    for wnid, names in longer_names.items():
        titles = [name for name in names if title_key(name) in rows_by_key]
        guessed[wnid] = replace(guessed[wnid], names=(*titles, *guessed[wnid].names))
    return guessed


def _match_in_context(
    index: Index, classes: Sequence[ImageClass], run_matcher: _Matcher, taxonomy: Taxonomy
) -> MatchedList:
    """Match in two rounds. The first shows what the list is, which settles its unclear names."""
    first_guesses = [as_guessed(image_class, taxonomy) for image_class in classes]
    matches = run_matcher(first_guesses)
    reading = read_list_with_articles(index, classes, matches, taxonomy)
    bare_classes = [image_class for image_class in reading.classes if image_class.given]

    # The second round takes each guess that has changed, and each rival of a doubtful guess.
    already_tried = set(first_guesses)
    second_guesses = guess_with_longer_names(index, reading, taxonomy).values()
    second_round = [guess for guess in second_guesses if guess not in already_tried]
    rivals = {c.wnid: _rivals_as_classes(c, taxonomy) for c in bare_classes}
    second_round += [rival for by_guess in rivals.values() for rival in by_guess.values()]
    if second_round:
        with progress.silenced():
            matches |= run_matcher(second_round)

    titles = (candidate.title for c in bare_classes for candidate in matches[c.wnid].candidates)
    subjects = read_subjects(index, titles, taxonomy)
    for image_class in bare_classes:
        wnid = image_class.wnid
        rival_matches = {guess: matches.pop(rival.wnid) for guess, rival in rivals[wnid].items()}
        bounds = reading.bounds[wnid]
        match = _demote_out_of_bounds(image_class, matches[wnid], bounds, subjects, taxonomy)
        match = _doubt_if_ambiguous(image_class, match, rival_matches)
        if not image_class.meaning:
            match = _drop_guessed_substitutes(image_class, match)
        matches[wnid] = match
    matches |= with_models(index, reading, matches, taxonomy)
    return MatchedList(reading.classes, matches, reading.theme.said if reading.theme else "")


def _titles_found_by_name(match: Match) -> list[str]:
    """Return the candidates whose title or redirect is the class's name, in any of its meanings."""
    return [c.title for c in match.candidates if "title_or_redirect" in c.evidence]


def _longer_names(name: str, kind_words: Sequence[str]) -> list[str]:
    """Return fuller forms of a name: "Bombay cat" for Bombay, "Bewick's Wren" for Bewick Wren."""
    names = [f"{name} {word}" for word in kind_words]
    if " " in name:
        names.append(name.replace(" ", "'s ", 1))
    return names


def _rivals_as_classes(image_class: ImageClass, taxonomy: Taxonomy) -> dict[Hypothesis, ImageClass]:
    """Return each other meaning of a doubtful name as a class to match, under an id of its own."""
    if image_class.certainty >= _MIN_AUTOMATIC_PROBABILITY:
        return {}
    rivals = {}
    for guess in image_class.guesses[1:]:
        if guess.is_own:
            rival = assuming(image_class, guess, taxonomy)
            rivals[guess] = replace(rival, wnid=f"{image_class.wnid} as {guess.wnid}")
    return rivals


def _demote_out_of_bounds(
    image_class: ImageClass,
    match: Match,
    all_bounds: Sequence[Bounds],
    subjects: Mapping[str, Subject],
    taxonomy: Taxonomy,
) -> Match:
    """Return the match with a far lower confidence for each article on the wrong kind of thing.

    An article must be within `all_bounds`, unless a proposal names it. If the first candidate is
    not, the match is no longer automatic. `subjects` has what the articles are about, by title.
    """

    def find_broken_bounds(candidate: Candidate) -> Bounds | None:
        """Return the first of the bounds that the candidate is not within, or None."""
        if candidate.title not in subjects or candidate.chosen_by != ChosenBy.MATCHER:
            return None
        for bounds in all_bounds:
            is_within = bounds.admit(subjects[candidate.title], taxonomy)
            # An article that does not show its kind passes only if the class's meaning is sure,
            # since the matcher has then compared it with the right gloss.
            if is_within is False or (is_within is None and not image_class.meaning):
                return bounds
        return None

    candidates = []
    for position, candidate in enumerate(match.candidates):
        if broken := find_broken_bounds(candidate):
            candidate = replace(
                candidate,
                confidence=round(candidate.confidence * _OUT_OF_BOUNDS_FACTOR, 4),
                how=f"{candidate.how}; but it is not what {broken.reason}",
            )
            if position == 0:
                verdict = f"{candidate.title} is not what {broken.reason}"
                match = replace(match, automatic=False, verdict=verdict)
        candidates.append(candidate)
    candidates.sort(key=lambda candidate: -candidate.confidence)
    return replace(match, candidates=tuple(candidates))


def _doubt_if_ambiguous(
    image_class: ImageClass, match: Match, rival_matches: Mapping[Hypothesis, Match]
) -> Match:
    """Return the match, no longer automatic if the name may well mean something else.

    `rival_matches` has the match of each of the name's other likely meanings.
    """
    if not match.automatic or match.candidates[0].chosen_by != ChosenBy.MATCHER:
        return match
    title = match.candidates[0].title
    probability = _probability_of_article(title, image_class.certainty, rival_matches)
    if probability >= _MIN_AUTOMATIC_PROBABILITY:
        return match
    candidates = tuple(
        replace(candidate, confidence=round(candidate.confidence * probability, 4))
        for candidate in match.candidates
    )
    verdict = (
        f'the first candidate fits the name "{image_class.names[0]}", '
        "but your list may mean something else by that name"
    )
    return replace(match, candidates=candidates, automatic=False, verdict=verdict)


def _probability_of_article(
    title: str, certainty: float, rival_matches: Mapping[Hypothesis, Match]
) -> float:
    """Return the probability that this article is about the class, summed over the name's meanings.

    `certainty` is the probability of the likeliest meaning, which led to the article `title`.
    The meanings of "dam" may all lead to one article, where those of "mouse" lead to two.
    """
    if not rival_matches:
        # The meaning is sure, or is a proper name that may stand for something that WordNet lacks.
        return certainty
    same_article = certainty
    other_article = 0.0
    for guess, match in rival_matches.items():
        if not match.candidates or match.candidates[0].confidence < _MIN_LEADING_CONFIDENCE:
            continue
        if match.candidates[0].title == title:
            same_article += guess.chance
        else:
            other_article += guess.chance
    no_article = max(0, 1 - same_article - other_article)
    return same_article / (
        same_article
        + _RIVAL_WITH_ARTICLE_WEIGHT * other_article
        + _RIVAL_WITHOUT_ARTICLE_WEIGHT * no_article
    )


def _drop_guessed_substitutes(image_class: ImageClass, match: Match) -> Match:
    """Return the match without a broader article that rests only on a guess of the class's kind.

    The matcher may have been told that a "soccer penalty" is a kind of punishment.
    """
    guesses = image_class.guesses
    if guesses and image_class.ancestors and guesses[0].wnid == image_class.ancestors[0].wnid:
        return match  # The guessed kind is the one that the class is known to be of.
    # An ancestor's article has no evidence of its own, whereas a section or a proposal stands.
    kept = [
        offer for offer in match.broader if offer.evidence or offer.chosen_by != ChosenBy.MATCHER
    ]
    return replace(match, broader=tuple(kept))
