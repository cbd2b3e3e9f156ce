"""Ranking each class's candidates, and deciding when the first is sure."""

from collections.abc import Mapping, Sequence

import numpy as np

from imagenet_wiki import progress
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.dossiers import Dossier, gather
from imagenet_wiki.matching.lessons import lessons
from imagenet_wiki.matching.model import FOLDS, confidences, fit, fit_folds
from imagenet_wiki.matching.paper import match_as_paper
from imagenet_wiki.matching.result import Candidate, Match, Packed
from imagenet_wiki.matching.settings import MatchSettings, Rules

KEPT = 10  # candidates, and as many rejected pages
_STIFFNESS = 4.0  # how hard a refit pulls each weight towards the shipped one


def match_classes(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
) -> dict[str, Match]:
    """A match for every class. `decided` has the articles that people chose, to learn from.

    No class's match depends on what was chosen for it, nor on `workers`.
    """
    rules = settings.rules
    if settings.method == "paper":
        return match_as_paper(index, classes, rules)
    gathered = gather(index, classes, rules, workers)
    dossiers = dict(zip((c.wnid for c in classes), gathered, strict=True))
    weights = np.array(list(rules.weights.values()), float)
    held_out: dict[str, np.ndarray] = {}
    known = lessons(classes, dossiers, decided)
    if len(known) >= rules.refit_from:
        taught, stiffness = list(known.values()), np.full(len(weights), _STIFFNESS)
        held_out = dict(zip(known, fit_folds(taught, weights, stiffness), strict=True))
        weights = fit(taught, weights, stiffness)
    matches = {
        c.wnid: rank(dossiers.pop(c.wnid), held_out.get(c.wnid, weights), rules) for c in classes
    }
    if held_out:
        _report_refit({wnid: matches[wnid] for wnid in known}, decided)
    return matches


def rank(dossier: Dossier, weights: np.ndarray, rules: Rules) -> Match:
    sureness = confidences(dossier.evidence, weights)
    order = np.argsort(-sureness.round(12), kind="stable")[:KEPT]
    points = (dossier.evidence[order] * weights).round(2).tolist()
    ranked = []
    for number, row in zip(order.tolist(), points, strict=True):
        c = dossier.candidates[number]
        evidence = {name: value for name, value in zip(rules.weights, row, strict=True) if value}
        confidence = min(round(float(sureness[number]), 4), 0.9999)  # So a threshold of 1 is never.
        ranked.append(Candidate(c.title, confidence, c.how, c.opening, c.category_path, evidence))
    automatic = bool(ranked) and ranked[0].confidence >= rules.threshold
    if ranked:
        outcome = "reaches" if automatic else "is under"
        verdict = f"the best confidence {outcome} the threshold of {rules.threshold * 100:g}%"
    else:
        verdict = "every page found was rejected" if dossier.rejected else "no page was found"
    return Match(Packed.of(ranked), Packed.of(dossier.rejected[:KEPT]), automatic, verdict)


def _report_refit(matches: Mapping[str, Match], decided: Mapping[str, tuple[str, ...]]) -> None:
    right = [m.candidates[0].title in decided[wnid] for wnid, m in matches.items() if m.automatic]
    precision = f", at {sum(right) / len(right):.1%} precision" if right else ""
    progress.say(
        f"Refitted the matcher to {len(matches):,} decided classes. In {FOLDS}-fold "
        f"cross-validation, {len(right) / len(matches):.1%} of them are automatic{precision}."
    )
