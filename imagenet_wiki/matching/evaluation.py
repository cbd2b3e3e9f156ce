"""Scoring the matcher against a reference list of right titles, as `evaluate` does.

Only the matcher's own choices are scored: imported lists, links and decisions play no part.
A class falls in one of three groups. Its reference article is in the source; or the reference says
that it has no article; or its reference article is absent, which means that the source lacks it.
"""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Match

TOTAL = "total"  # stands beside the splits, for all the classes together

# Calibration groups the classes by their confidence. Most are sure, so the top bands are narrow.
_BAND_EDGES = (0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
_ABSENT_PROBLEM = "not in the source"
_TOP_CANDIDATES = 10  # for `Score.among_ten` and `Score.top10`

# A reference is taken for the matcher's own output if it repeats all of at least this many matches,
_MIN_MATCHES_IF_ALL_AGREE = 5
# or if it has this many of the matched classes and agrees on this share. No list by people does.
_MIN_MATCHES_IF_MOST_AGREE = 200
_SUSPICIOUS_AGREEMENT = 0.998


@dataclass(frozen=True)
class Score:
    """Counts of classes, and the shares that follow from them. A share of no classes is None."""

    classes: int  # those whose reference article is in the source
    first: int  # of those, how many have it as their first candidate
    among_ten: int  # how many have it among their first ten
    automatic: int  # how many are matched automatically
    automatic_right: int  # how many are matched automatically, and rightly
    no_article: int  # the classes that the reference says have no article
    no_article_automatic: int
    absent: int  # the classes whose reference article the source lacks
    absent_automatic: int
    top1: float | None  # first / classes
    top10: float | None  # among_ten / classes
    coverage: float | None  # automatic / classes
    precision: float | None  # An automatic match of a class that has no article counts as wrong.
    precision_with_absent: float | None  # So does that of a class whose article is absent.


@dataclass(frozen=True)
class Difference:
    """A class on which the matcher and the reference disagree."""

    wnid: str
    name: str
    split: str
    problem: str  # what became of the reference's article, such as "ranked lower"
    automatic: bool
    confidence: float | None
    ours: str | None  # the matcher's first candidate
    theirs: tuple[str, ...]  # the reference's titles


@dataclass(frozen=True)
class CurvePoint:
    """The coverage and precision that the automatic matches would have at one threshold."""

    threshold: float
    coverage: float
    precision: float


@dataclass(frozen=True)
class ConfidenceBand:
    """The classes whose first candidates have about the same confidence."""

    confidence: float  # their mean
    classes: int
    right: int  # A class whose article is absent is never right.


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, Score]  # by split, and for TOTAL
    differences: list[Difference]  # the surest first; those whose article is absent come last
    curves: dict[str, list[CurvePoint]]  # by split, and for TOTAL
    unlisted: int  # the number of classes that the reference says nothing of
    calibration: list[ConfidenceBand] = field(default_factory=list)
    is_own_output: bool = False  # whether the reference seems to be a copy of the matches


@dataclass(frozen=True)
class _Outcome:
    """How the matcher did on one class."""

    image_class: ImageClass
    match: Match
    reference_titles: tuple[str, ...]  # as the reference has them; none if there is no article
    right_titles: tuple[str, ...]  # those that the source has, with redirects followed
    best_title: str | None  # None if the class has no candidate
    confidence: float  # of the best candidate
    is_first_right: bool
    is_among_ten: bool

    @property
    def is_absent(self) -> bool:
        return bool(self.reference_titles) and not self.right_titles


def evaluate_matches(
    index: Index,
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    reference: Correspondences,
) -> Evaluation:
    """Score the matches against `reference`, which has the right titles by class id."""
    listed = [c for c in classes if c.wnid in reference]
    index.fetch(title for c in listed for title in reference[c.wnid])
    right_titles = index.articles_of({c.wnid: reference[c.wnid] for c in listed})
    outcomes = [_judge(c, matches[c.wnid], reference[c.wnid], right_titles[c.wnid]) for c in listed]

    by_split = {}
    for split in SPLITS:
        if in_split := [outcome for outcome in outcomes if outcome.image_class.split == split]:
            by_split[split] = in_split
    by_split[TOTAL] = outcomes
    firsts = [(o.confidence, o.is_first_right) for o in outcomes if o.best_title is not None]
    return Evaluation(
        scores={split: _score(in_split) for split, in_split in by_split.items()},
        differences=_list_differences(outcomes),
        curves={split: _precision_curve(in_split) for split, in_split in by_split.items()},
        unlisted=len(classes) - len(listed),
        calibration=calibration_bands(firsts),
    )


def calibration_bands(firsts: Sequence[tuple[float, bool]]) -> list[ConfidenceBand]:
    """Group first candidates by their confidence, and count the right ones in each group.

    `firsts` has a pair for each class: its first candidate's confidence, and whether that is right.
    """
    bands = []
    for _, members in groupby(sorted(firsts), key=lambda first: bisect(_BAND_EDGES, first[0])):
        confidences, are_right = zip(*members, strict=True)
        bands.append(ConfidenceBand(round(fmean(confidences), 4), len(are_right), sum(are_right)))
    return bands


def is_own_output(automatic: Mapping[str, Sequence[str]], reference: Correspondences) -> bool:
    """Say whether the reference agrees so well with the matcher that it must be a copy of it.

    `automatic` has the titles of each class that only the matcher settled, by class id.
    """
    shared = [wnid for wnid in automatic if wnid in reference]
    agreeing = sum(tuple(reference[wnid]) == tuple(automatic[wnid]) for wnid in shared)
    if agreeing == len(automatic) and agreeing >= _MIN_MATCHES_IF_ALL_AGREE:
        return True
    is_large = len(shared) >= _MIN_MATCHES_IF_MOST_AGREE
    return is_large and agreeing >= _SUSPICIOUS_AGREEMENT * len(shared)


def _judge(
    image_class: ImageClass,
    match: Match,
    reference_titles: tuple[str, ...],
    right_titles: tuple[str, ...],
) -> _Outcome:
    """Compare a class's match, as it was before any link changed it, with its right titles."""
    match = match.before_links or match
    candidates = match.candidates[:_TOP_CANDIDATES]
    best_title = candidates[0].title if candidates else None
    return _Outcome(
        image_class=image_class,
        match=match,
        reference_titles=reference_titles,
        right_titles=right_titles,
        best_title=best_title,
        confidence=candidates[0].confidence if candidates else 0,
        is_first_right=best_title in right_titles,
        is_among_ten=any(candidate.title in right_titles for candidate in candidates),
    )


def _score(outcomes: Sequence[_Outcome]) -> Score:
    """Count the outcomes, and work out the shares."""
    in_source = [outcome for outcome in outcomes if outcome.right_titles]
    no_article = [outcome for outcome in outcomes if not outcome.reference_titles]
    absent = [outcome for outcome in outcomes if outcome.is_absent]
    first = sum(outcome.is_first_right for outcome in in_source)
    among_ten = sum(outcome.is_among_ten for outcome in in_source)
    automatic = sum(outcome.match.automatic for outcome in in_source)
    right = sum(outcome.match.automatic and outcome.is_first_right for outcome in in_source)
    no_article_automatic = sum(outcome.match.automatic for outcome in no_article)
    absent_automatic = sum(outcome.match.automatic for outcome in absent)
    return Score(
        classes=len(in_source),
        first=first,
        among_ten=among_ten,
        automatic=automatic,
        automatic_right=right,
        no_article=len(no_article),
        no_article_automatic=no_article_automatic,
        absent=len(absent),
        absent_automatic=absent_automatic,
        top1=_share(first, len(in_source)),
        top10=_share(among_ten, len(in_source)),
        coverage=_share(automatic, len(in_source)),
        precision=_share(right, automatic + no_article_automatic),
        precision_with_absent=_share(right, automatic + no_article_automatic + absent_automatic),
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _list_differences(outcomes: Sequence[_Outcome]) -> list[Difference]:
    """Return the classes whose right article is not first, or whose automatic match is wrong."""
    differences = [
        Difference(
            wnid=outcome.image_class.wnid,
            name=outcome.image_class.names[0],
            split=outcome.image_class.split,
            problem=_name_problem(outcome),
            automatic=outcome.match.automatic,
            confidence=None if outcome.best_title is None else outcome.confidence,
            ours=outcome.best_title,
            theirs=outcome.reference_titles,
        )
        for outcome in outcomes
        if not outcome.is_first_right and (outcome.right_titles or outcome.match.automatic)
    ]
    differences.sort(key=lambda d: (d.problem == _ABSENT_PROBLEM, -(d.confidence or 0), d.wnid))
    return differences


def _name_problem(outcome: _Outcome) -> str:
    """Say what became of the reference's article, given that it is not the first candidate."""
    if not outcome.reference_titles:
        return "no article"
    if outcome.is_absent:
        return _ABSENT_PROBLEM
    if outcome.is_among_ten:
        return "ranked lower"
    if any(page.title in outcome.right_titles for page in outcome.match.rejected):
        return "rejected"
    return "not found"


def _precision_curve(outcomes: Sequence[_Outcome]) -> list[CurvePoint]:
    """Return a point for each confidence that occurs, from the highest down.

    Classes whose article is absent are left out, as they are from `Score.precision`.
    """
    in_source_count = sum(bool(outcome.right_titles) for outcome in outcomes)
    if not in_source_count:
        return []
    counted = [o for o in outcomes if o.best_title is not None and not o.is_absent]
    counted.sort(key=lambda outcome: -outcome.confidence)
    points = {}  # Of the classes with the same confidence, the last one's point stands.
    covered = 0
    right = 0
    for accepted, outcome in enumerate(counted, start=1):
        covered += bool(outcome.right_titles)
        right += outcome.is_first_right
        points[outcome.confidence] = CurvePoint(
            threshold=outcome.confidence,
            coverage=round(covered / in_source_count, 4),
            precision=round(right / accepted, 4),
        )
    return list(points.values())
