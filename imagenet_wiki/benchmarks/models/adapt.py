"""Better scores for a set of unlabelled pictures, from how they lie together.

Pictures that look alike share their scores, and each class is drawn towards the pictures that it
has. Where nearly all classes seem to be present, one that takes too many pictures is held back.
The numbers were chosen on the first three datasets of benchmarks/classifying.py.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize

FEWEST = 20  # pictures
_SCALE = 100  # from a cosine to a logit
_MOST_PICTURES, _MOST_SCORES = 5000, 20_000_000  # that are adapted together, for the memory
_ROUNDS = 10
_SHARING, _VOTES, _MEANS = 0.55, 3.2, 8.0  # the weights of neighbours' scores and votes, and means
_CENTRING, _EVENING = 0.35, 2.7  # and of the two ways to even the classes out


def groups(pictures: int, classes: int) -> list[slice]:
    """Each takes every nth picture, so that it has all of the folders' classes."""
    count = -(-pictures // max(FEWEST, min(_MOST_PICTURES, _MOST_SCORES // classes)))
    return [slice(start, None, count) for start in range(count)]


def adapted(images: Tensor, cosines: Tensor) -> Tensor:
    """Scores on the scale of `cosines`. Each of the `images` has unit length."""
    count, classes = cosines.shape
    logits = _SCALE * cosines
    if count < FEWEST or classes < 2:
        return cosines
    company, evenness = _how_they_lie(logits)
    if company == 0:
        return cosines
    centred = normalize(images - images.mean(0) / 2)
    links = company * _links(centred, logits)
    logits = logits - _CENTRING * evenness * (logits.mean(0) - logits.mean())
    shared = (1 - _SHARING * links.sum(1, keepdim=True)) * logits + _SHARING * links @ logits
    scores, held_back = shared, torch.zeros_like(shared[0])
    for _ in range(_ROUNDS):
        chances = (0.7 * scores).softmax(1)
        excess = (chances.mean(0) * classes + 0.12).log()
        held_back = 0.7 * held_back + _EVENING * evenness * excess
        near_mean = _likeness_to_means(centred, chances)
        scores = shared - held_back + _VOTES * links @ chances + _MEANS * company * near_mean
    return scores / _SCALE


def _per_class(logits: Tensor) -> float:
    return len(logits) / len(logits.argmax(1).unique())


def _how_they_lie(logits: Tensor) -> tuple[float, float]:
    """From 0 to 1: whether a picture has others of its class, and whether all classes are there."""
    count, classes = logits.shape
    shares = (0.7 * logits).softmax(1).mean(0)
    spread = torch.special.entr(shares).sum().exp().item() / classes
    chosen_if_even = classes * (1 - (1 - 1 / classes) ** count)
    chosen = count / _per_class(logits) / chosen_if_even
    evenness = _ramp(spread * chosen, 0.7, 0.9) * _ramp(count / classes, 3.5, 6.5)
    return _ramp(_per_class(logits), 2.5, 6), evenness


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def _links(centred: Tensor, logits: Tensor) -> Tensor:
    """Each picture's weight for its nearest others. One that seems another class's has little."""
    profiles = logits - logits.mean(1, keepdim=True)
    profiles = normalize(profiles - profiles.mean(0) / 2)
    likeness = (centred @ centred.T + 0.3 * profiles @ profiles.T).fill_diagonal_(-torch.inf)
    neighbours = min(max(round(0.3 * _per_class(logits)), 2), 10)
    near = torch.zeros_like(likeness).scatter_(1, likeness.topk(neighbours).indices, 1)
    roots = logits.softmax(1).sqrt()
    return near * (1 + near.T) / 2 * (roots @ roots.T) ** 1.5 / neighbours


def _likeness_to_means(centred: Tensor, chances: Tensor) -> Tensor:
    """Of each picture to the mean of each class's other pictures."""
    sums = chances.T @ centred
    dots = centred @ sums.T - chances
    squares = sums.square().sum(1) - 2 * chances * dots - chances.square()
    return dots / (squares.clamp(min=0).sqrt() + 0.4)
