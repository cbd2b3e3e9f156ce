"""`--examples`: correcting the texts' scores with a few labelled pictures, with no training.

Any of the classes may have examples, and one without must not lose by that. So there are two steps.
The classes that have examples are first ranked among themselves, by correction.py. Their winner
then meets the best class without examples on the texts' own terms. It gains only if the picture
is as near to its examples as they are to each other.

A picture's *remoteness* from a class is the log of its squared distance to the class's mean
example, over that of a typical member. So it is about 0 for a member.

Every constant here was chosen on the first three datasets of benchmarks/examples.py.
"""

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from imagenet_wiki.classifier.correction import Correction, Pictures, fit_weights
from imagenet_wiki.classifier.text_scores import TextScores, TextVectors

# Directions in which the classes' texts differ count so much more in a distance than the others.
_TEXT_DIRECTION_EMPHASIS = 0.7
# A picture with at least this cosine to an example is that example, but for rounding.
_SAME_PICTURE_COSINE = 0.9999
# So many pictures are compared with all the examples at a time. It bounds the memory.
_PICTURES_PER_COMPARISON = 1000

# With one example a class, a class's variance is taken as this share of the squared distance from
# an example to the nearest other.
_VARIANCE_PER_NEIGHBOUR_DISTANCE = 0.33
# With one example in all, it is taken to be this small, so that only look-alikes are affected.
_LONE_EXAMPLE_VARIANCE = 0.05
_TINY = 1e-6

# Against the classes without examples, the winner gains this many logits for each unit by which its
# remoteness is under 0. It loses likewise, up to the second remoteness.
_NEARNESS_WEIGHT = 1.5
_MAX_PENALISED_REMOTENESS = 0.3
# If the texts favour the rival even on the winner's examples, that handicap is made up for: wholly
# at the first remoteness, and not at all from the second on.
_HANDICAP_REMOTENESS_RANGE = (0.0, 0.4)
# The handicap of one example may be chance up to this many logits. That of more is surer.
_HANDICAP_NOISE = 1.0
# A class's examples ought to beat the everyday things by this many logits. What they fall short
# by is added to a picture's lead, over this range of remoteness.
_WANTED_LEAD = 2.0
_LEAD_REMOTENESS_RANGE = (0.4, 0.9)
# The examples also choose a factor that makes the texts' logits honest. It tends to be so near 1.
_TEXT_WEIGHT_DEVIATION = 0.2
# People often give as examples just the pictures that were wrong, so the factor has a floor.
_MIN_TEXT_WEIGHT = 0.8


class Examples:
    """Labelled pictures, and what they teach about the classes."""

    def __init__(self, images: Tensor, labels: Tensor, texts: TextVectors) -> None:
        """Learn from pictures, given as unit vectors. A label is a row of `texts.classes`."""
        self._images = images
        self._labels = labels
        # The tensors below have a row for each class that has examples, in this order.
        self._classes, own_labels, self._counts = labels.unique(
            return_inverse=True, return_counts=True
        )
        centred_texts = texts.classes - texts.classes.mean(0)
        self._text_directions = torch.linalg.svd(centred_texts, full_matrices=False).Vh[:-1]

        features = self._emphasise(images)
        scores = texts.score(images)
        averaging = (one_hot(own_labels) / self._counts).T
        self._means = averaging @ features
        self._mean_logits = averaging @ scores.logits
        self._lead_shortfalls = (_WANTED_LEAD - averaging @ scores.leads).clamp(min=0)
        self._is_variance_measured = len(images) > len(self._classes)
        self._variance = max(self._estimate_variance(features, own_labels), _TINY)
        examples = Pictures(features, scores.logits[:, self._classes])
        self._correction = Correction(examples, own_labels)
        [text_weight] = fit_weights(
            scores.logits[:, :, None], labels, (1.0,), (_TEXT_WEIGHT_DEVIATION,)
        )
        self._text_weight = text_weight.clamp(min=_MIN_TEXT_WEIGHT)

    def correct(self, images: Tensor, scores: TextScores) -> tuple[Tensor, Tensor]:
        """Return better logits and leads than those of the pictures' `scores`."""
        features = self._emphasise(images)
        text_logits = scores.logits
        corrected = self._correction.logits(Pictures(features, text_logits[:, self._classes]))
        best_corrected, winners = corrected.max(1)
        remoteness = self._remoteness(features, winners)

        logits = self._text_weight * text_logits
        winner_logits = self._text_weight * self._winner_logits(text_logits, winners, remoteness)
        logits[:, self._classes] = corrected + (winner_logits - best_corrected)[:, None]
        gains = self._lead_shortfalls[winners] * _fade(remoteness, *_LEAD_REMOTENESS_RANGE)
        return logits, scores.leads + gains

    def recognise(self, images: Tensor) -> Tensor:
        """Return, for each picture, its label if it is itself one of the examples, or else -1."""
        labels = []
        for block in images.split(_PICTURES_PER_COMPARISON):
            cosines, nearest = (block @ self._images.T).max(1)
            labels.append(torch.where(cosines >= _SAME_PICTURE_COSINE, self._labels[nearest], -1))
        return torch.cat(labels)

    def _emphasise(self, images: Tensor) -> Tensor:
        """Stretch the pictures' vectors along the directions in which the classes' texts differ."""
        along_texts = images @ self._text_directions.T @ self._text_directions
        return images + _TEXT_DIRECTION_EMPHASIS * along_texts

    def _estimate_variance(self, features: Tensor, own_labels: Tensor) -> float:
        """Return the mean squared distance from a picture to the true centre of its class."""
        if self._is_variance_measured:
            squared_distances = (features - self._means[own_labels]).square().sum()
            return squared_distances.item() / (len(features) - len(self._classes))
        if len(features) == 1:
            return _LONE_EXAMPLE_VARIANCE
        distances = torch.cdist(features, features).fill_diagonal_(torch.inf)
        return _VARIANCE_PER_NEIGHBOUR_DISTANCE * distances.amin(1).median().item() ** 2

    def _remoteness(self, features: Tensor, winners: Tensor) -> Tensor:
        """Return each picture's remoteness from the class that won it."""
        squared_distances = (features - self._means[winners]).square().sum(1)
        # The mean of few examples is itself off the true centre.
        typical = self._variance * (1 + 1 / self._counts[winners])
        return (squared_distances / typical).clamp(min=_TINY).log()

    def _winner_logits(self, text_logits: Tensor, winners: Tensor, remoteness: Tensor) -> Tensor:
        """Return the logit with which each picture's winner meets the classes without examples."""
        winning_classes = self._classes[winners]
        own = text_logits.gather(1, winning_classes[:, None])[:, 0]
        # If the texts preferred another class with examples, the winner inherits half of its edge.
        logits = (own + text_logits[:, self._classes].amax(1)) / 2
        if self._is_variance_measured:
            logits -= _NEARNESS_WEIGHT * remoteness.clamp(max=_MAX_PENALISED_REMOTENESS)

        rivals = text_logits.index_fill(1, self._classes, -torch.inf).argmax(1)
        handicaps = self._mean_logits[winners, rivals] - self._mean_logits[winners, winning_classes]
        handicaps = (handicaps - _HANDICAP_NOISE / self._counts[winners]).clamp(min=0)
        return logits + handicaps * _fade(remoteness, *_HANDICAP_REMOTENESS_RANGE)


def _fade(values: Tensor, start: float, end: float) -> Tensor:
    """Return 1 up to `start`, 0 from `end` on, and a straight line between them."""
    return ((end - values) / (end - start)).clamp(0, 1)
