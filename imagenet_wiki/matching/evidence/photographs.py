"""The evidence of a class's photographs: how well each candidate's first sentence describes them.

An image-text model such as SigLIP gives a sentence and a picture a logit, which is higher the
better they fit. Only differences of logits are used, since their level depends on the model.
weights.toml explains each signal.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.matching.evidence.signals import Signals
from imagenet_wiki.matching.result import Candidate, Match, score_of
from imagenet_wiki.text.languages.english.captions import indefinite_article

# A sentence takes a tenth of a second on a CPU, so only the candidates with a chance are compared:
# those that have the class's name, and those among the first few whose score is above this.
_MAX_COMPARED = 6
_MAX_RANK_WITHOUT_NAME = 4
_MIN_SCORE_WITHOUT_NAME = -3.0
# An article that has one of these signals goes by a name of the class.
_NAME_SIGNALS = {"title_or_redirect", "opening_name", "near_spelling"}

# These are in logits. The weights were fitted with them.
# The model cannot tell two finches apart, so an article this close to the best is as good.
_TIE_LOGITS = 2.0
# A caption such as "a photo of a zebra" is usually this far ahead of even the right article.
_USUAL_CAPTION_LEAD = 5.0
# An article that is further than this behind the best caption does not fit.
_MAX_CAPTION_LEAD = 8.0
# A signal reaches 1 this far beyond the tie, or beyond the caption's usual lead.
_FULL_LOGITS = 10.0


@dataclass(frozen=True)
class Photographs:
    """The classes' photographs, as an image-text model sees them."""

    vectors: Mapping[str, np.ndarray]  # the mean of each class's unit vectors, by its id
    # This returns a row for each sentence, whose product with a picture's vector is their logit.
    encode: Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class PhotographFit:
    """How well one article describes a class's photographs."""

    behind_best_article: float  # in logits, among those that go by a name of the class
    behind_best_caption: float  # in logits, among those made of the list's names

    @property
    def is_favoured(self) -> bool:
        """Say whether the article fits the photographs, and no other fits them clearly better."""
        is_best = self.behind_best_article <= _TIE_LOGITS
        return is_best and self.behind_best_caption <= _MAX_CAPTION_LEAD


def compare_with_photographs(
    photographs: Photographs, classes: Sequence[ImageClass], matches: Mapping[str, Match]
) -> dict[str, dict[str, PhotographFit]]:
    """Return the fit of each candidate that is worth comparing, by class id and then by title."""
    pictured = [c for c in classes if c.wnid in photographs.vectors]
    compared = {c.wnid: _worth_comparing(c, matches[c.wnid]) for c in pictured}
    sentences = list(dict.fromkeys(_sentence(c) for some in compared.values() for c in some))
    if not sentences:
        return {}
    captions = [f"a photo of {indefinite_article(c.name)} {c.name}." for c in pictured]
    rows = photographs.encode([*captions, *sentences])
    caption_rows = rows[: len(captions)]
    row_by_sentence = dict(zip(sentences, rows[len(captions) :], strict=True))

    fits = {}
    for wnid, candidates in compared.items():
        if candidates:
            vector = photographs.vectors[wnid]
            logits = {c.title: float(row_by_sentence[_sentence(c)] @ vector) for c in candidates}
            best_caption = float((caption_rows @ vector).max())
            # An article on one species fits better than that on all albatrosses, and is no rival.
            named = [logits[c.title] for c in candidates if _is_found_by_name(c)]
            best_article = max(named or logits.values())
            fits[wnid] = {
                title: PhotographFit(best_article - logit, best_caption - logit)
                for title, logit in logits.items()
            }
    return fits


def photograph_signals(candidate: Candidate, fit: PhotographFit, is_bare_name: bool) -> Signals:
    """Return what the photographs say of a candidate.

    Where the list says what a class means, they can only speak against an article.
    """
    signals: Signals = {
        "photographs_favour_another": _scale(fit.behind_best_article - _TIE_LOGITS),
        "photographs_differ": _scale(fit.behind_best_caption - _USUAL_CAPTION_LEAD),
    }
    if is_bare_name:
        signals |= {
            "with_photographs": 1,
            "guess_discount": score_of(candidate),
            "listed_name": _has_listed_name(candidate),
            "photographs_favour": _is_found_by_name(candidate) and fit.is_favoured,
        }
    return signals


def _worth_comparing(image_class: ImageClass, match: Match) -> list[Candidate]:
    """Return the candidates to compare. There are none if a Latin name has settled the class."""
    # A bare name's Latin name counts only if the list gave it, and not if it came with a guess.
    may_have_latin_name = image_class.taxa or not image_class.given
    if (
        match.automatic
        and may_have_latin_name
        and "scientific_name" in match.candidates[0].evidence
    ):
        return []
    worth = [
        candidate
        for rank, candidate in enumerate(match.candidates)
        if _has_listed_name(candidate)
        or (rank < _MAX_RANK_WITHOUT_NAME and score_of(candidate) > _MIN_SCORE_WITHOUT_NAME)
    ]
    return worth[:_MAX_COMPARED]


def _is_found_by_name(candidate: Candidate) -> bool:
    return not _NAME_SIGNALS.isdisjoint(candidate.evidence)


def _has_listed_name(candidate: Candidate) -> bool:
    """Say whether the class's first name leads to the article, and some name is its title."""
    return {"first_name", "title_or_redirect"} <= candidate.evidence.keys()


def _sentence(candidate: Candidate) -> str:
    return f"{candidate.title}. {candidate.opening}"


def _scale(logits: float) -> float:
    return min(max(logits / _FULL_LOGITS, 0.0), 1.0)
