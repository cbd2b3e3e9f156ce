"""From evidence to confidence: a softmax over a class's candidates and "none of them".

A candidate's score is its evidence times the weights, and "none" scores 0. So the confidence is
high only for an article that is both good in itself and clearly ahead of its rivals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

FOLDS = 5
_MOST_STEPS = 50


class Example(NamedTuple):
    evidence: np.ndarray  # candidates by weights
    right: np.ndarray  # for each candidate, whether people chose it
    worth: float = 1.0


Lesson = list[Example]  # all that follow from one decision, and so are held out together


def confidences(evidence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = (evidence * weights).sum(axis=1)
    top = scores.max(initial=0.0)
    odds = np.exp(scores - top)
    return odds / (odds.sum() + np.exp(-top))


def fit(lessons: Sequence[Lesson], prior: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    """The likeliest weights under a Gaussian prior. Evidence that never occurs keeps its prior."""
    if not (cases := [example for lesson in lessons for example in lesson]):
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
    lessons: Sequence[Lesson], prior: np.ndarray, stiffness: np.ndarray
) -> list[np.ndarray]:
    """For each lesson, weights that were fitted without it."""
    folds = [
        fit([lesson for n, lesson in enumerate(lessons) if n % FOLDS != fold], prior, stiffness)
        for fold in range(FOLDS)
    ]
    return [folds[number % FOLDS] for number in range(len(lessons))]
