"""Changing a finished match by further evidence, such as the class's photographs.

training.py says how the candidates' scores become confidences.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imagenet_wiki.matching.ranking import apply_threshold
from imagenet_wiki.matching.result import MAX_CONFIDENCE, Match, Relation, score_of
from imagenet_wiki.matching.training import confidences


def with_points(match: Match, points: Sequence[dict[str, float]], threshold: float) -> Match:
    """Return the match ranked anew, after each candidate has gained its `points`, by signal."""
    if not any(points):
        return match
    candidates = []
    for candidate, more in zip(match.candidates, points, strict=True):
        rounded = {signal: round(value, 2) for signal, value in more.items() if round(value, 2)}
        candidates.append(replace(candidate, evidence=candidate.evidence | rounded))
    scores = np.array([[score_of(candidate)] for candidate in candidates])
    ranked = [
        replace(candidate, confidence=min(round(float(confidence), 4), MAX_CONFIDENCE))
        for candidate, confidence in zip(candidates, confidences(scores, np.ones(1)), strict=True)
    ]
    ranked.sort(key=lambda candidate: -candidate.confidence)
    rescored = apply_threshold(ranked, list(match.rejected), threshold)
    if match.is_disputed:
        return replace(match, candidates=rescored.candidates)
    if rescored.automatic and ranked[0].relation == Relation.BROADER:
        verdict = f"{ranked[0].title} seems to be on something broader"
        rescored = replace(rescored, automatic=False, verdict=verdict)
    return replace(rescored, broader=() if rescored.automatic else match.broader)
