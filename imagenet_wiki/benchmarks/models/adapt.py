"""`--adapt`: improving the scores of a set of unlabelled pictures by considering them together.

Three things are added to each picture's own scores:

- Pictures that look alike share their scores and their votes.
- Each class is drawn towards the pictures that it already wins.
- If nearly all classes seem to be present, a class that wins too many pictures is penalised.

Two estimates from 0 to 1 say how far to trust these. *Density* is whether a picture has others of
its class in the set. *Balance* is whether all classes are present in similar numbers.

Every weight and threshold here was chosen on the first three datasets of benchmarks/classifying.py.
"""

import math

import torch
from torch import Tensor
from torch.nn.functional import normalize

# With fewer pictures, the scores are left as they are.
MIN_PICTURES = 20
# These two bound the memory: the most pictures, and pictures × classes, to adapt together.
_MAX_GROUP_PICTURES = 5000
_MAX_GROUP_SCORES = 20_000_000

# A cosine times this is a logit.
_LOGIT_SCALE = 100
# Logits are multiplied by this before a softmax, to soften the probabilities.
_SOFTENING = 0.7
_ITERATIONS = 10

# The weight of the neighbours' logits, in place of a picture's own.
_NEIGHBOUR_LOGIT_WEIGHT = 0.55
# The weight of the neighbours' probabilities, which act as votes.
_NEIGHBOUR_VOTE_WEIGHT = 3.2
# The weight of a picture's similarity to the mean of a class's pictures.
_CLASS_MEAN_WEIGHT = 8.0
# This is added to the length of that mean, so that a class with few pictures draws less.
_CLASS_MEAN_DAMPING = 0.4

# How much of a class's mean logit over all the pictures is subtracted, at full balance.
_CENTRING_WEIGHT = 0.35
# The weight of the penalty on a class that wins more than its share, at full balance.
_PENALTY_WEIGHT = 2.7
# How much of that penalty is carried over to the next iteration.
_PENALTY_MOMENTUM = 0.7
# This is added to a class's share before its log is taken, so that a rare class is not boosted far.
_SHARE_SMOOTHING = 0.12

# Density rises from 0 to 1 over this range of pictures per predicted class.
_DENSITY_RANGE = (2.5, 6)
# Balance rises over this range of how evenly the predictions cover the classes,
_EVENNESS_RANGE = (0.7, 0.9)
# and over this range of pictures per listed class.
_PICTURES_PER_CLASS_RANGE = (3.5, 6.5)

# In finding neighbours, the weight of having similar logits, beside having similar features.
_LOGIT_SIMILARITY_WEIGHT = 0.3
# A picture's neighbours are this share of the pictures per predicted class, within these limits.
_NEIGHBOUR_SHARE = 0.3
_MIN_NEIGHBOURS = 2
_MAX_NEIGHBOURS = 10
# The agreement of two pictures' probabilities is raised to this power to weight their link.
_AGREEMENT_POWER = 1.5


def split_into_groups(picture_count: int, class_count: int) -> list[slice]:
    """Divide the pictures into groups that are small enough to adapt together.

    Each group takes every nth picture, so it has every class even if the pictures are sorted.
    """
    max_size = max(MIN_PICTURES, min(_MAX_GROUP_PICTURES, _MAX_GROUP_SCORES // class_count))
    group_count = math.ceil(picture_count / max_size)
    return [slice(start, None, group_count) for start in range(group_count)]


def adapt_scores(images: Tensor, cosines: Tensor) -> Tensor:
    """Return better scores than `cosines` (pictures × classes), with the same shape and scale.

    `images` has each picture's features, at unit length. If there is too little to learn from, the
    very tensor `cosines` is returned.
    """
    picture_count, class_count = cosines.shape
    if picture_count < MIN_PICTURES or class_count < 2:
        return cosines
    logits = _LOGIT_SCALE * cosines
    density, balance = _estimate_class_sizes(logits)
    if density == 0:
        return cosines

    features = _half_centre(images)
    links = density * _neighbour_weights(features, logits)
    logits = logits - _CENTRING_WEIGHT * balance * (logits.mean(0) - logits.mean())
    own_weight = 1 - _NEIGHBOUR_LOGIT_WEIGHT * links.sum(1, keepdim=True)
    smoothed = own_weight * logits + _NEIGHBOUR_LOGIT_WEIGHT * links @ logits

    scores = smoothed
    penalty = torch.zeros_like(smoothed[0])
    for _ in range(_ITERATIONS):
        probabilities = (_SOFTENING * scores).softmax(1)
        log_share = (probabilities.mean(0) * class_count + _SHARE_SMOOTHING).log()
        penalty = _PENALTY_MOMENTUM * penalty + _PENALTY_WEIGHT * balance * log_share
        votes = _NEIGHBOUR_VOTE_WEIGHT * links @ probabilities
        pull = _CLASS_MEAN_WEIGHT * density * _similarity_to_class_means(features, probabilities)
        scores = smoothed - penalty + votes + pull
    return scores / _LOGIT_SCALE


def _half_centre(rows: Tensor) -> Tensor:
    """Subtract half of the rows' mean from each row, and scale it to unit length."""
    return normalize(rows - rows.mean(0) / 2)


def _pictures_per_predicted_class(logits: Tensor) -> float:
    """Return the mean number of pictures that a class wins, among the classes that win any."""
    return len(logits) / len(logits.argmax(1).unique())


def _estimate_class_sizes(logits: Tensor) -> tuple[float, float]:
    """Return the density and the balance of the pictures, each from 0 to 1."""
    picture_count, class_count = logits.shape
    pictures_per_class = _pictures_per_predicted_class(logits)
    density = _ramp(pictures_per_class, *_DENSITY_RANGE)

    # The perplexity of the classes' shares, over its maximum: 1 if all the shares are equal.
    shares = (_SOFTENING * logits).softmax(1).mean(0)
    spread = torch.special.entr(shares).sum().exp().item() / class_count
    # How many classes win a picture, over how many would if the pictures' classes were uniform.
    expected_winners = class_count * (1 - (1 - 1 / class_count) ** picture_count)
    coverage = picture_count / pictures_per_class / expected_winners
    evenness = _ramp(spread * coverage, *_EVENNESS_RANGE)
    balance = evenness * _ramp(picture_count / class_count, *_PICTURES_PER_CLASS_RANGE)
    return density, balance


def _ramp(value: float, low: float, high: float) -> float:
    """Return 0 up to `low`, 1 from `high` on, and a straight line between them."""
    return min(max((value - low) / (high - low), 0), 1)


def _neighbour_weights(features: Tensor, logits: Tensor) -> Tensor:
    """Return a pictures × pictures matrix of how much each picture heeds its nearest neighbours.

    A row adds up to at most 1. A neighbour counts half unless the picture is its neighbour too, and
    less the more their probabilities disagree.
    """
    profiles = _half_centre(logits - logits.mean(1, keepdim=True))
    similarity = features @ features.T + _LOGIT_SIMILARITY_WEIGHT * profiles @ profiles.T
    similarity.fill_diagonal_(-torch.inf)
    count = round(_NEIGHBOUR_SHARE * _pictures_per_predicted_class(logits))
    count = min(max(count, _MIN_NEIGHBOURS), _MAX_NEIGHBOURS)
    is_neighbour = torch.zeros_like(similarity).scatter_(1, similarity.topk(count).indices, 1)
    # The Bhattacharyya coefficient of two pictures' probabilities: 1 if they are the same.
    roots = logits.softmax(1).sqrt()
    agreement = roots @ roots.T
    return is_neighbour * (1 + is_neighbour.T) / 2 * agreement**_AGREEMENT_POWER / count


def _similarity_to_class_means(features: Tensor, probabilities: Tensor) -> Tensor:
    """Return each picture's damped cosine with each class's mean picture: pictures × classes.

    A class's mean weights the pictures by their probabilities, and leaves out the picture itself.
    """
    class_sums = probabilities.T @ features
    # Features have unit length, so a picture's own part in each dot product is its probability.
    dots = features @ class_sums.T - probabilities
    squared_lengths = class_sums.square().sum(1) - 2 * probabilities * dots - probabilities.square()
    return dots / (squared_lengths.clamp(min=0).sqrt() + _CLASS_MEAN_DAMPING)
