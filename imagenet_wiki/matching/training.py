"""The model that turns evidence into confidence, and fitting its weights.

A class's evidence is a matrix with a row for each candidate article and a column for each signal.
A candidate's score is its row times the weights. The confidences are a softmax over those scores
and a "none of them" that scores 0. So a confidence is high only for an article that is both good
in itself and clearly ahead of its rivals.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.matching.evidence.features import FeatureTable

FOLDS = 5  # of the cross-validation

# How hard a refit pulls each weight towards the shipped one: the precision of a Gaussian prior.
_REFIT_PRIOR_PRECISION = 4.0

# People mostly answer classes that have an article, and the others often have none. So each answer
# also gives examples in which "none of them" is right. They count less than the answer's own 1.
WITHHELD_SAMPLE_WEIGHT = 0.3  # the class without its articles, so that no runner-up looks sure
_NAMESAKE_SAMPLE_WEIGHT = 0.2  # another class of the same name, offered those articles

# All the unanswered classes together count at most this many times as much as the answered ones.
_MAX_UNANSWERED_RATIO = 8
# These three bound the time that the unanswered classes add to a fit.
_MAX_UNANSWERED_CLASSES = 3000
_MAX_UNANSWERED_CANDIDATES = 3
_MIN_OUTCOME_PROBABILITY = 0.005

_MAX_NEWTON_STEPS = 50
# The weights are rounded to two decimals, so a step that moves none by this much ends the fit.
_CONVERGED_STEP = 1e-3
# A step that overshoots is halved, but no further than this.
_SMALLEST_STEP = 1e-6


class Example(NamedTuple):
    """A class's candidates and the right answer, to fit the weights to."""

    evidence: np.ndarray
    is_right: np.ndarray  # a flag for each candidate; all False if "none of them" is right
    sample_weight: float = 1.0


ExampleGroup = list[Example]  # all that follow from one answer, and so are held out together


def confidences(evidence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each candidate's probability of being right. What is left of 1 is "none of them"."""
    scores = (evidence * weights).sum(axis=1)
    top_score = scores.max(initial=0.0)  # It is subtracted so that exp() cannot overflow.
    odds = np.exp(scores - top_score)
    return odds / (odds.sum() + np.exp(-top_score))


def refit_weights(
    classes: Sequence[ImageClass],
    tables: Mapping[str, FeatureTable],
    answers: Mapping[str, tuple[str, ...]],
    shipped: np.ndarray,
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Refit the `shipped` weights to the classes whose right titles are in `answers`.

    Return the weights that are fitted to all the answers. Also return, for the id of each answered
    class, weights that were fitted without it. `tables` has every class's evidence, by id.
    """
    groups = _examples_by_answered_class(classes, tables, answers)
    unanswered_tables = [tables[wnid] for wnid in sorted(tables) if wnid not in groups]
    unanswered = _examples_from_unanswered(unanswered_tables, shipped, len(groups))
    precision = np.full(len(shipped), _REFIT_PRIOR_PRECISION)

    fold_of = {wnid: position % FOLDS for position, wnid in enumerate(groups)}
    weights_by_fold = []
    for fold in range(FOLDS):
        training = [group for wnid, group in groups.items() if fold_of[wnid] != fold]
        weights_by_fold.append(fit_weights([unanswered, *training], shipped, precision))
    held_out = {wnid: weights_by_fold[fold] for wnid, fold in fold_of.items()}
    return fit_weights([unanswered, *groups.values()], shipped, precision), held_out


def fit_weights(
    groups: Sequence[ExampleGroup], prior: np.ndarray, prior_precision: np.ndarray
) -> np.ndarray:
    """Return the most probable weights for these examples, by Newton's method.

    Each weight has a Gaussian prior, with its mean in `prior` and its inverse variance in
    `prior_precision`. A signal that never occurs keeps its prior weight.
    """
    examples = [example for group in groups for example in group]
    if not examples:
        return prior
    objective = _Objective(examples, prior, prior_precision)
    current = objective.evaluate(prior)
    for _ in range(_MAX_NEWTON_STEPS):
        step = objective.newton_step(current)
        trial = objective.evaluate(current.weights - step)
        while trial.loss > current.loss and np.abs(step).max() > _SMALLEST_STEP:
            step /= 2
            trial = objective.evaluate(current.weights - step)
        current = trial
        if np.abs(step).max() < _CONVERGED_STEP:
            break
    # Rounding hides the last digits, which differ between machines. Adding 0.0 turns -0.0 into 0.0.
    return current.weights.round(2) + 0.0


class _Estimate(NamedTuple):
    """Some weights, and how well they explain the examples."""

    weights: np.ndarray
    loss: float
    predicted: np.ndarray  # each row's probability within its example
    target: np.ndarray  # the same, given that one of the example's right rows is chosen


class _Objective:
    """The negative log posterior of the weights, which a fit minimises.

    The examples are stacked into one matrix. Each has a row for each of its candidates, and then a
    row of zeros for "none of them".
    """

    def __init__(self, examples: list[Example], prior: np.ndarray, prior_precision: np.ndarray):
        none_of_them = np.zeros((1, len(prior)))
        rows: list[np.ndarray] = []
        flags: list[np.ndarray] = []
        for example in examples:
            rows += [example.evidence, none_of_them]
            flags += [example.is_right, np.array([not example.is_right.any()])]
        self._evidence = np.concatenate(rows)
        self._is_right = np.concatenate(flags)
        self._row_counts = np.array([len(example.is_right) + 1 for example in examples])
        self._first_rows = self._row_counts.cumsum() - self._row_counts
        self._sample_weights = np.array([example.sample_weight for example in examples])
        self._row_weights = self._sample_weights.repeat(self._row_counts)
        self._prior = prior
        self._prior_precision = prior_precision

    def evaluate(self, weights: np.ndarray) -> _Estimate:
        """Return the loss at these weights, with the probabilities that lie behind it."""
        scores = self._evidence @ weights
        predicted, log_total = self._softmax(scores)
        target, log_total_right = self._softmax(np.where(self._is_right, scores, -np.inf))
        data_loss = self._sample_weights @ (log_total - log_total_right)
        prior_loss = self._prior_precision @ (weights - self._prior) ** 2 / 2
        return _Estimate(weights, float(data_loss + prior_loss), predicted, target)

    def newton_step(self, estimate: _Estimate) -> np.ndarray:
        """Return what Newton's method would subtract from the estimate's weights."""
        errors = self._row_weights * (estimate.predicted - estimate.target)
        pull_to_prior = self._prior_precision * (estimate.weights - self._prior)
        gradient = errors @ self._evidence + pull_to_prior

        # The curvature is the covariance of each example's evidence under the prediction.
        weighted = self._evidence * estimate.predicted[:, None]
        means = np.add.reduceat(weighted, self._first_rows)
        second_moment = weighted.T @ (self._evidence * self._row_weights[:, None])
        covariance = second_moment - means.T @ (means * self._sample_weights[:, None])
        return np.linalg.solve(covariance + np.diag(self._prior_precision), gradient)

    def _softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's probability within its example, and each example's log-sum-exp."""
        top_scores = np.maximum.reduceat(scores, self._first_rows)
        odds = np.exp(scores - top_scores.repeat(self._row_counts))
        totals = np.add.reduceat(odds, self._first_rows)
        return odds / totals.repeat(self._row_counts), top_scores + np.log(totals)


def _examples_by_answered_class(
    classes: Sequence[ImageClass],
    tables: Mapping[str, FeatureTable],
    answers: Mapping[str, tuple[str, ...]],
) -> dict[str, ExampleGroup]:
    """Return the examples that each answered class gives, by its id, in sorted order."""
    in_order = sorted(classes, key=lambda c: c.wnid)
    unanswered_by_name = defaultdict(list)
    for image_class in in_order:
        if image_class.wnid not in answers:
            for name in {name.lower() for name in image_class.names}:
                unanswered_by_name[name].append(tables[image_class.wnid])
    groups = {}
    for image_class in in_order:
        wnid = image_class.wnid
        if wnid in answers:
            namesakes = unanswered_by_name[image_class.names[0].lower()]
            groups[wnid] = _examples_from_answer(tables[wnid], answers[wnid], namesakes)
    return groups


def _examples_from_answer(
    table: FeatureTable, right_titles: tuple[str, ...], namesakes: list[FeatureTable]
) -> ExampleGroup:
    """Return the example of an answered class, and those that teach "none of them" beside it.

    `namesakes` are the tables of unanswered classes that share the class's first name. The right
    articles of this class are taken to be wrong for them.
    """

    def has_right_title(candidates_of: FeatureTable) -> np.ndarray:
        return np.array([c.title in right_titles for c in candidates_of.candidates], bool)

    def all_wrong(evidence: np.ndarray, sample_weight: float) -> Example:
        return Example(evidence, np.zeros(len(evidence), bool), sample_weight)

    is_right = has_right_title(table)
    group = [Example(table.evidence, is_right)]
    if is_right.any():
        group.append(all_wrong(table.evidence[~is_right], WITHHELD_SAMPLE_WEIGHT))
    for namesake in namesakes:
        taken = namesake.evidence[has_right_title(namesake)]
        group.append(all_wrong(taken, _NAMESAKE_SAMPLE_WEIGHT))
    return group


def _examples_from_unanswered(
    unanswered: Sequence[FeatureTable], shipped: np.ndarray, answered_count: int
) -> ExampleGroup:
    """Return examples in which unanswered classes are labelled by the `shipped` weights.

    People answer the easy classes. Without these examples, a refit would be as sure of the hard
    ones. A class gives an example for each likely outcome, weighted by that outcome's probability.
    """
    tables = [table for table in unanswered if table.candidates]
    sample = tables[:: 1 + len(tables) // _MAX_UNANSWERED_CLASSES]
    total_weight = min(len(tables), _MAX_UNANSWERED_RATIO * answered_count)
    class_weight = total_weight / max(len(sample), 1)
    group = []
    for table in sample:
        confidence = confidences(table.evidence, shipped)
        best = np.argsort(-confidence, kind="stable")[:_MAX_UNANSWERED_CANDIDATES]
        evidence = table.evidence[best]
        # Row N says that candidate N is right, and the last row that none is.
        outcomes = np.eye(len(best) + 1, len(best), dtype=bool)
        probabilities = [*confidence[best], 1 - confidence[best].sum()]
        for is_right, probability in zip(outcomes, probabilities, strict=True):
            if probability > _MIN_OUTCOME_PROBABILITY:
                group.append(Example(evidence, is_right, class_weight * probability))
    return group
