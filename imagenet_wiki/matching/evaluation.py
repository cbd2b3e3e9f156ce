"""The matcher's own matches against a reference list. Lists, links and decisions play no part."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import groupby
from statistics import fmean

from imagenet_wiki.classes import SPLITS, ImageClass
from imagenet_wiki.classes.correspondences import Correspondences
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Match

TOTAL = "total"
_BANDS = (0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
_ABSENT = "not in the source"


@dataclass(frozen=True)
class Score:
    """Counts of classes, and the shares that follow from them. A share of nothing is None."""

    classes: int  # with a reference article that the source has
    first: int  # of those: it is the first candidate
    among_ten: int
    automatic: int
    automatic_right: int
    no_article: int  # that the reference says have none
    no_article_automatic: int
    absent: int  # whose reference articles the source lacks
    absent_automatic: int
    top1: float | None
    top10: float | None
    coverage: float | None
    precision: float | None  # An automatic match of a class that has no article is wrong.
    precision_with_absent: float | None  # So is one of a class whose article the source lacks.


@dataclass(frozen=True)
class Difference:
    wnid: str
    name: str
    split: str
    problem: str
    automatic: bool
    confidence: float | None
    ours: str | None
    theirs: tuple[str, ...]


@dataclass(frozen=True)
class Point:
    threshold: float
    coverage: float
    precision: float


@dataclass(frozen=True)
class Band:
    """The classes whose first candidates have about the same confidence."""

    confidence: float  # their mean
    classes: int
    right: int  # A class whose article is absent is not among these.


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, Score]  # by split, and TOTAL
    differences: list[Difference]  # the surest first, and last those that the source cannot settle
    curves: dict[str, list[Point]]  # what each threshold would give
    unlisted: int  # classes that the reference says nothing of
    calibration: list[Band] = field(default_factory=list)
    is_own_output: bool = False  # whether the reference seems to be a copy of the matches


def compare(
    index: Index,
    classes: Sequence[ImageClass],
    matches: Mapping[str, Match],
    reference: Correspondences,
) -> Evaluation:
    listed = [c for c in classes if c.wnid in reference]
    index.fetch(title for c in listed for title in reference[c.wnid])
    articles = index.articles_of({c.wnid: reference[c.wnid] for c in listed})
    splits = [split for split in SPLITS if any(c.split == split for c in listed)]
    counts: dict[str, Counter[str]] = {split: Counter() for split in (*splits, TOTAL)}
    outcomes: dict[str, list[tuple[float, bool, bool]]] = {split: [] for split in counts}
    differences, firsts = [], []
    for c in listed:
        match = matches[c.wnid].before_links or matches[c.wnid]
        right, theirs = articles[c.wnid], reference[c.wnid]
        candidates = match.candidates[:10]
        found = [candidate.title in right for candidate in candidates]
        is_first = any(found[:1])
        firsts += [(candidate.confidence, is_first) for candidate in candidates[:1]]
        if right:
            tally = {
                "classes": 1,
                "first": is_first,
                "among_ten": any(found),
                "automatic": match.automatic,
                "automatic_right": match.automatic and is_first,
            }
        else:
            group = "absent" if theirs else "no_article"
            tally = {group: 1, f"{group}_automatic": match.automatic}
        for split in (c.split, TOTAL):
            counts[split].update({name: int(count) for name, count in tally.items()})
            if candidates and (right or not theirs):
                outcomes[split].append((candidates[0].confidence, bool(right), is_first))
        if not is_first and (right or match.automatic):
            ours, sure = (candidates[0].title, candidates[0].confidence) if found else (None, None)
            problem = _problem(match, right, theirs, any(found))
            differences.append(
                Difference(
                    c.wnid, c.names[0], c.split, problem, match.automatic, sure, ours, theirs
                )
            )
    return Evaluation(
        {split: _score(count) for split, count in counts.items()},
        sorted(differences, key=lambda d: (d.problem == _ABSENT, -(d.confidence or 0), d.wnid)),
        {split: _curve(outcomes[split], count["classes"]) for split, count in counts.items()},
        len(classes) - len(listed),
        calibration(firsts),
    )


def calibration(firsts: Sequence[tuple[float, bool]]) -> list[Band]:
    """From each first candidate's confidence, and whether it is right."""
    bands = groupby(sorted(firsts), key=lambda first: bisect(_BANDS, first[0]))
    return [
        Band(round(fmean(sure), 4), len(right), sum(right))
        for sure, right in (zip(*band, strict=True) for _, band in bands)
    ]


def is_own_output(own: Mapping[str, Sequence[str]], reference: Correspondences) -> bool:
    """`own` has the title of each class that only the matcher settled.

    No list by people agrees with hundreds of those, or has each of them and adds to none.
    """
    same = [tuple(reference[wnid]) == tuple(own[wnid]) for wnid in own if wnid in reference]
    is_all = len(same) == len(own) >= 5 and all(same)
    return is_all or (len(same) >= 200 and sum(same) >= 0.998 * len(same))


def _problem(match: Match, right: Sequence[str], theirs: Sequence[str], is_ranked: bool) -> str:
    if not right:
        return _ABSENT if theirs else "no article"
    if is_ranked:
        return "ranked lower"
    return "rejected" if any(c.title in right for c in match.rejected) else "not found"


def _score(count: Counter[str]) -> Score:
    def share(part: str, whole: int) -> float | None:
        return round(count[part] / whole, 4) if whole else None

    return Score(
        **{f.name: count[f.name] for f in fields(Score) if f.type is int},
        top1=share("first", count["classes"]),
        top10=share("among_ten", count["classes"]),
        coverage=share("automatic", count["classes"]),
        precision=share("automatic_right", count["automatic"] + count["no_article_automatic"]),
        precision_with_absent=share(
            "automatic_right",
            sum(count[f"{group}automatic"] for group in ("", "no_article_", "absent_")),
        ),
    )


def _curve(outcomes: list[tuple[float, bool, bool]], classes: int) -> list[Point]:
    points: dict[float, Point] = {}
    covered = right = 0
    for taken, (confidence, has_article, is_right) in enumerate(sorted(outcomes)[::-1], start=1):
        covered, right = covered + has_article, right + is_right
        if classes:
            shares = round(covered / classes, 4), round(right / taken, 4)
            points[confidence] = Point(confidence, *shares)
    return list(points.values())
