"""From a class's evidence to its match: its candidates in order, and whether the first is sure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imagenet_wiki.classes import proposals
from imagenet_wiki.matching.evidence.features import FeatureTable, ProposedTable
from imagenet_wiki.matching.evidence.proposed import Checked
from imagenet_wiki.matching.result import Candidate, ChosenBy, Match, Relation
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.matching.training import confidences

KEPT = 10  # candidates, and as many rejected pages
_BACKED = 0.1  # From this confidence of its own, the matcher counts as agreeing with a proposal.


def rank(table: FeatureTable, weights: np.ndarray, rules: Rules) -> Match:
    if table.proposed:
        return _rank_with_proposal(table, table.proposed, weights, rules)
    ranked = _in_order(table.candidates, table.evidence, weights, list(rules.weights))
    return _match(ranked[:KEPT], table, rules)


def with_matchers_score(proposed: ProposedTable, weights: np.ndarray) -> np.ndarray:
    """The signals, with the first two filled in from the matcher's scores."""
    signals, scores = proposed.signals.copy(), proposed.evidence @ weights
    signals[:, 0] = scores
    signals[:, 1] *= scores == scores.max(initial=-np.inf)
    return signals


def _in_order(
    candidates: Sequence[Candidate], evidence: np.ndarray, weights: np.ndarray, names: list[str]
) -> list[Candidate]:
    sureness = confidences(evidence, weights)
    order = np.argsort(-sureness.round(12), kind="stable")
    points = (evidence[order] * weights).round(2).tolist()
    return [
        replace(
            candidates[number],
            confidence=min(round(float(sureness[number]), 4), 0.9999),  # --threshold 1 takes none.
            evidence={name: value for name, value in zip(names, row, strict=True) if value},
        )
        for number, row in zip(order.tolist(), points, strict=True)
    ]


def _match(ranked: list[Candidate], table: FeatureTable, rules: Rules) -> Match:
    automatic = bool(ranked) and ranked[0].confidence >= rules.threshold
    if ranked:
        outcome = "reaches" if automatic else "is under"
        verdict = f"the best confidence {outcome} the threshold of {rules.threshold * 100:g}%"
    else:
        verdict = "every page found was rejected" if table.rejected else "no page was found"
    return Match(tuple(ranked), tuple(table.rejected[:KEPT]), automatic, verdict)


def _rank_with_proposal(
    table: FeatureTable, proposed: ProposedTable, weights: np.ndarray, rules: Rules
) -> Match:
    checked, proposal = proposed.checked, proposed.checked.proposal
    of_proposal = np.array(list(rules.proposal_weights.values()))
    ranked = _in_order(
        proposed.candidates,
        np.hstack([proposed.evidence, with_matchers_score(proposed, weights)[:, 1:]]),
        np.concatenate([of_proposal[0] * weights, of_proposal[1:]]),
        [*rules.weights, *list(rules.proposal_weights)[1:]],
    )
    own, own_confidence = Candidate("", 0), 0.0
    if len(alone := confidences(table.evidence, weights)):
        own, own_confidence = table.candidates[alone.argmax()], alone.max()
    named = checked.entry.title if checked.entry else None
    # Where the matcher has come to a section too, a proposal of that section agrees with it.
    agrees = named == own.title and (checked.is_own or bool(checked.section and own.section))
    offers = []
    for place, c in enumerate(ranked):
        if c.title == named:
            ranked[place] = c = _as_proposed(c, checked, agrees and own_confidence >= _BACKED)
            offers = [] if checked.is_own else [replace(c, confidence=0, evidence={})]
    ranked = [c for n, c in enumerate(ranked) if n < KEPT - 2 or c.title in (own.title, named)]
    match = replace(_match(ranked, table, rules), broader=tuple(offers))
    is_offered = any(c.title == named for c in ranked)
    if agrees or not (match.automatic or own_confidence >= rules.threshold):
        return match
    is_rival = is_offered and checked.is_own and own_confidence >= rules.threshold
    is_veto = proposal.is_sure and proposal.relation != proposals.SAME
    if match.automatic and not (is_rival or is_veto or (offers and ranked[0].title == named)):
        return match
    verdict = f"the matcher alone takes {own.title}, and {_says(proposed, is_offered)}"
    return replace(match, automatic=False, verdict=verdict, is_disputed=True)


def _as_proposed(candidate: Candidate, checked: Checked, is_backed: bool) -> Candidate:
    how = candidate.how
    candidate = replace(
        candidate,
        how=how if how.startswith("a proposal") else f"{how}, and a proposal",
        chosen_by=ChosenBy.BOTH if is_backed else ChosenBy.PROPOSAL,
    )
    if checked.is_own:
        return replace(candidate, relation=Relation.SAME, section="")
    relation = Relation.SECTION if checked.section else Relation.BROADER
    return replace(candidate, relation=relation, section=checked.section)


def _says(proposed: ProposedTable, is_offered: bool) -> str:
    checked, proposal = proposed.checked, proposed.checked.proposal
    if proposal.relation == proposals.NONE:
        return "a proposal says that the class has no article"
    if proposal.relation == proposals.BROADER:
        return f"a proposal says that the class has only the broader {proposal.titles[0]}"
    if checked.section or proposal.section:
        return (
            f"a proposal comes to the section {checked.section or proposal.section} of an article"
        )
    if checked.entry and is_offered:
        return f"a proposal names {checked.entry.title}"
    fault = "is another kind of thing" if checked.entry else "is no article of this source"
    return f"a proposal names {proposal.titles[0]}, which {fault}"
