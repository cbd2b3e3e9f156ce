"""From evidence to confidence: a softmax over the candidates and "none of them", and its fit.

A candidate's score is its evidence times the weights, and "none" scores 0. So the confidence is
high only for an article that is both good in itself and clearly ahead of its rivals.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.matching.evidence.features import FeatureTable

FOLDS = 5
_MOST_STEPS = 50
# People decide mostly classes that have an article, and the undecided ones often have none. So each
# decision also gives examples whose answer is "none of them". These are their weights:
WITHHELD = 0.3  # the class with its articles taken out, so that a runner-up does not look sure
_HOMONYM = 0.2  # another meaning of its name, offered those articles
_ANCHORED = 8  # the most that all the undecided classes weigh, beside all the decided ones
_MOST_ANCHORS, _ANCHOR_CANDIDATES = 3000, 3


class Example(NamedTuple):
    evidence: np.ndarray  # candidates by weights
    right: np.ndarray  # for each candidate, whether people chose it
    worth: float = 1.0


ExampleGroup = list[Example]  # all that follow from one decision, and so are held out together


def training_examples(
    classes: Sequence[ImageClass],
    tables: Mapping[str, FeatureTable],
    decided: Mapping[str, tuple[str, ...]],
) -> dict[str, ExampleGroup]:
    """By the id of each decided class, in sorted order."""
    in_order = sorted(classes, key=lambda c: c.wnid)
    undecided = defaultdict(list)
    for c in in_order:
        if c.wnid not in decided:
            for name in {name.lower() for name in c.names}:
                undecided[name].append(tables[c.wnid])
    return {
        c.wnid: _examples(tables[c.wnid], decided[c.wnid], undecided[c.names[0].lower()])
        for c in in_order
        if c.wnid in decided
    }


def _examples(
    table: FeatureTable, titles: tuple[str, ...], homonyms: list[FeatureTable]
) -> ExampleGroup:
    def chosen(among: FeatureTable) -> np.ndarray:
        return np.array([candidate.title in titles for candidate in among.candidates], bool)

    def none_of(evidence: np.ndarray, worth: float) -> Example:
        return Example(evidence, np.zeros(len(evidence), bool), worth)

    right = chosen(table)
    group = [Example(table.evidence, right)]
    if right.any():
        group.append(none_of(table.evidence[~right], WITHHELD))
    return group + [none_of(other.evidence[chosen(other)], _HOMONYM) for other in homonyms]


def anchors(undecided: Sequence[FeatureTable], weights: np.ndarray, decided: int) -> ExampleGroup:
    """The undecided classes, answered as the shipped weights would answer them.

    People decide the easy classes. Without these, a refit would be as sure of the hard ones.
    """
    tables = [table for table in undecided if table.candidates]
    sample = tables[:: 1 + len(tables) // _MOST_ANCHORS]
    worth = min(len(tables), _ANCHORED * decided) / max(len(sample), 1)
    group = []
    for table in sample:
        sureness = confidences(table.evidence, weights)
        best = np.argsort(-sureness, kind="stable")[:_ANCHOR_CANDIDATES]
        evidence, answers = table.evidence[best], np.eye(len(best) + 1, len(best), dtype=bool)
        chances = [*sureness[best], 1 - sureness[best].sum()]
        likely = ((right, p) for right, p in zip(answers, chances, strict=True) if p > 0.005)
        group += [Example(evidence, right, worth * p) for right, p in likely]
    return group


def confidences(evidence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = (evidence * weights).sum(axis=1)
    top = scores.max(initial=0.0)
    odds = np.exp(scores - top)
    return odds / (odds.sum() + np.exp(-top))


def fit(groups: Sequence[ExampleGroup], prior: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    """The likeliest weights under a Gaussian prior. Evidence that never occurs keeps its prior."""
    if not (cases := [example for group in groups for example in group]):
        return prior
    none = np.zeros((1, len(prior)))
    x = np.concatenate([part for case in cases for part in (case.evidence, none)])
    right = np.concatenate([part for _, y, _ in cases for part in (y, [not y.any()])])
    sizes = np.array([len(case.right) + 1 for case in cases])
    starts, worth = sizes.cumsum() - sizes, np.array([case.worth for case in cases])
    row_worth = worth.repeat(sizes)

    def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        top = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - top.repeat(sizes))
        total = np.add.reduceat(odds, starts)
        return odds / total.repeat(sizes), top + np.log(total)

    def assess(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        scores = x @ weights
        of_all, log_all = softmax(scores)
        of_right, log_right = softmax(np.where(right, scores, -np.inf))
        loss = worth @ (log_all - log_right) + stiffness @ (weights - prior) ** 2 / 2
        return float(loss), of_all, of_right

    weights = prior
    loss, of_all, of_right = assess(weights)
    for _ in range(_MOST_STEPS):  # Newton's method, with halved steps where it overshoots
        gradient = (row_worth * (of_all - of_right)) @ x + stiffness * (weights - prior)
        weighted = x * of_all[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ (x * row_worth[:, None]) - means.T @ (means * worth[:, None])
        step = np.linalg.solve(curvature + np.diag(stiffness), gradient)
        while (trial := assess(weights - step))[0] > loss and np.abs(step).max() > 1e-6:
            step /= 2
        weights, (loss, of_all, of_right) = weights - step, trial
        if np.abs(step).max() < 1e-3:
            break
    return weights.round(2) + 0.0  # No last digits to differ between machines, and no -0.


def fit_folds(
    groups: Sequence[ExampleGroup], prior: np.ndarray, stiffness: np.ndarray, always: ExampleGroup
) -> list[np.ndarray]:
    """For each group, weights that were fitted without it."""
    folds = [
        fit([always, *(g for n, g in enumerate(groups) if n % FOLDS != fold)], prior, stiffness)
        for fold in range(FOLDS)
    ]
    return [folds[number % FOLDS] for number in range(len(groups))]
