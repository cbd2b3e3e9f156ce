"""Telling apart the classes that have examples, by their examples as well as by their texts.

A class's logit is a weighted sum of four terms:

- *text*: the logit that its prompts give.
- *bias*: minus that logit for the mean example, since some names attract every picture.
- *prototype*: the picture's cosine with the class's mean example, both centred.
- *residual*: the text's error on the picture, as a ridge regression on the examples predicts it.
  It is small where the text is already right.

The examples choose the weights themselves, by cross-validation. Every constant here was chosen on
the first three datasets of benchmarks/examples.py, as they are and with their names blurred.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

# The weights of the four terms, in the order above, until the examples say otherwise,
_PRIOR_WEIGHTS = (1.0, 0.1, 1.5, 11.0)
# and how far from those the best weights of a dataset tend to lie.
_PRIOR_DEVIATIONS = (0.3, 0.25, 6.0, 6.0)
_FOLD_COUNT = 3
# Four weights need no more held-out examples than this in each fold. It bounds the memory.
_MAX_FOLD_EXAMPLES = 1000
_RIDGE_PENALTY = 1.5
# The regression has a constant feature of this size, so it can also raise a class as a whole.
_INTERCEPT = 0.2
# The text's logits are multiplied by this before its errors are taken, so near misses count too.
_SOFTENING = 0.5
_TINY = 1e-9


@dataclass(frozen=True)
class Pictures:
    """Some pictures, as the correction needs them."""

    features: Tensor  # pictures × dimensions
    text_logits: Tensor  # pictures × the classes that have examples

    def select(self, rows: Tensor) -> "Pictures":
        """Return the pictures in these rows."""
        return Pictures(self.features[rows], self.text_logits[rows])


class Correction:
    """Better logits for the classes that have examples."""

    def __init__(self, examples: Pictures, labels: Tensor) -> None:
        """Learn from the examples. `labels` count from 0, and each class has at least one."""
        self._terms = _Terms(examples, labels)
        self._weights = _choose_weights(examples, labels)

    def logits(self, pictures: Pictures) -> Tensor:
        """Return pictures × classes. Only the differences within a row have a meaning."""
        return self._terms.compute(pictures) @ self._weights


class _Terms:
    """The four terms, fitted to some examples."""

    def __init__(self, examples: Pictures, labels: Tensor) -> None:
        is_of_class = one_hot(labels).float()
        counts = is_of_class.sum(0)
        # A class with many examples must not outweigh one with few.
        averaging = (is_of_class / counts).T
        class_means = averaging @ examples.features
        self._centre = class_means.mean(0)
        # One length serves all, since the mean of more examples is shorter but no worse.
        prototypes = class_means - self._centre
        self._prototypes = prototypes / prototypes.norm(dim=1).mean().clamp(min=_TINY)
        self._bias = (averaging @ examples.text_logits).mean(0)

        errors = is_of_class - (_SOFTENING * examples.text_logits).softmax(1)
        inputs = _with_intercept(self._centred(examples.features))
        weighted_inputs = inputs * (counts.log().mean().exp() / counts[labels])[:, None]
        covariance = weighted_inputs.T @ inputs + _RIDGE_PENALTY * torch.eye(inputs.shape[1])
        self._regression = torch.linalg.solve(covariance, weighted_inputs.T @ errors)

    def compute(self, pictures: Pictures) -> Tensor:
        """Return pictures × classes × the four terms."""
        centred = self._centred(pictures.features)
        text = pictures.text_logits
        bias = -self._bias.expand_as(text)
        prototype = centred @ self._prototypes.T
        residual = _with_intercept(centred) @ self._regression
        return torch.stack([text, bias, prototype, residual], dim=2)

    def _centred(self, features: Tensor) -> Tensor:
        return normalize(features - self._centre)


def _with_intercept(features: Tensor) -> Tensor:
    return torch.cat([features, torch.full((len(features), 1), _INTERCEPT)], dim=1)


def _choose_weights(examples: Pictures, labels: Tensor) -> Tensor:
    """Return the terms' likeliest weights, given how they score examples that they did not see.

    Each fold holds out a part of every class, so that no class is at a disadvantage. A class's only
    example cannot be held out, so that class takes no part.
    """
    is_of_class = one_hot(labels)
    place_in_class = (is_of_class.cumsum(0) * is_of_class).sum(1)
    has_several = is_of_class.sum(0) > 1
    terms = []
    held_out_labels = []
    for fold in range(_FOLD_COUNT):
        is_held_out = has_several[labels] & (place_in_class % _FOLD_COUNT == fold)
        if not is_held_out.any():
            continue
        fitted = _Terms(examples.select(~is_held_out), labels[~is_held_out])
        rows = is_held_out.nonzero()[:, 0]
        rows = rows[:: 1 + len(rows) // _MAX_FOLD_EXAMPLES]
        terms.append(fitted.compute(examples.select(rows))[:, has_several])
        held_out_labels.append(is_of_class[rows][:, has_several].argmax(1))
    if not terms:
        return torch.tensor(_PRIOR_WEIGHTS)
    return fit_weights(
        torch.cat(terms), torch.cat(held_out_labels), _PRIOR_WEIGHTS, _PRIOR_DEVIATIONS
    )


def fit_weights(
    terms: Tensor, labels: Tensor, prior: tuple[float, ...], deviations: tuple[float, ...]
) -> Tensor:
    """Return the likeliest weights, none negative, with which the terms add up to logits.

    `terms` is pictures × classes × terms. Each weight has a normal prior, with its mean in `prior`
    and its standard deviation in `deviations`.
    """
    terms = terms.double()
    means = torch.tensor(prior).double()
    precisions = torch.tensor(deviations).double() ** -2
    sum_of_right_terms = terms[torch.arange(len(labels)), labels].sum(0)

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights = torch.from_numpy(values)
        logits = terms @ weights
        loss = cross_entropy(logits, labels, reduction="sum")
        loss += (precisions * (weights - means) ** 2).sum() / 2
        gradient = logits.softmax(1).flatten() @ terms.flatten(0, 1) - sum_of_right_terms
        gradient += precisions * (weights - means)
        return loss.item(), gradient.numpy()

    best = minimize(loss_and_gradient, prior, jac=True, bounds=[(0, None)] * len(prior))
    return torch.from_numpy(best.x).float()
