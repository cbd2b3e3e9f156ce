"""From a class's evidence to its match: its candidates in order, and whether the first is sure.

The evidence is a matrix with a row for each candidate and a column for each signal. A proposal is
the title that someone expects the class's article to have. A class that has one is scored once
more, by a share of the matcher's own score and by the proposal's signals.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imagenet_wiki.classes import proposals
from imagenet_wiki.matching.evidence.features import FeatureTable, ProposalTable
from imagenet_wiki.matching.evidence.proposed import ResolvedProposal
from imagenet_wiki.matching.result import (
    MAX_CONFIDENCE,
    MAX_KEPT_CANDIDATES,
    Candidate,
    ChosenBy,
    Match,
    Relation,
)
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.matching.training import confidences

# If the matcher alone gives a proposed article this confidence, `chosen_by` credits both of them.
_MIN_CONFIDENCE_TO_BACK_PROPOSAL = 0.1

# The first two of the [proposal_weights] in weights.toml.
_MATCHER_SHARE_COLUMN = 0
_MATCHER_AGREES_COLUMN = 1


def rank_candidates(table: FeatureTable, weights: np.ndarray, rules: Rules) -> Match:
    """Return the match of the class whose evidence is in `table`.

    `weights` has a number for each signal of `rules.weights`, and may have been refitted.
    """
    if table.with_proposal:
        return _rank_with_proposal(table, table.with_proposal, weights, rules)
    ranked = _sort_by_confidence(table.candidates, table.evidence, weights, list(rules.weights))
    return apply_threshold(ranked[:MAX_KEPT_CANDIDATES], table.rejected, rules.threshold)


def complete_proposal_signals(table: ProposalTable, weights: np.ndarray) -> np.ndarray:
    """Return the proposal's signals, with the two that depend on the matcher's `weights` filled in.

    `matcher_share` becomes the matcher's own score. `matcher_agrees` is kept only for the
    candidate that the matcher scores highest.
    """
    scores = table.evidence @ weights
    signals = table.proposal_signals.copy()
    signals[:, _MATCHER_SHARE_COLUMN] = scores
    signals[:, _MATCHER_AGREES_COLUMN] *= scores == scores.max(initial=-np.inf)
    return signals


def _sort_by_confidence(
    candidates: Sequence[Candidate],
    evidence: np.ndarray,
    weights: np.ndarray,
    signal_names: list[str],
) -> list[Candidate]:
    """Return the candidates, best first, each with its confidence and its signals' points."""
    confidence = confidences(evidence, weights)
    # Rounding keeps equal candidates in their order, whatever the last digits of a float are.
    order = np.argsort(-confidence.round(12), kind="stable")
    all_points = (evidence[order] * weights).round(2).tolist()
    return [
        replace(
            candidates[row],
            confidence=min(round(float(confidence[row]), 4), MAX_CONFIDENCE),
            evidence={
                name: value for name, value in zip(signal_names, points, strict=True) if value
            },
        )
        for row, points in zip(order.tolist(), all_points, strict=True)
    ]


def apply_threshold(ranked: list[Candidate], rejected: list[Candidate], threshold: float) -> Match:
    """Return a match that is automatic if the first candidate's confidence reaches `threshold`."""
    automatic = bool(ranked) and ranked[0].confidence >= threshold
    if automatic:
        verdict = f"the best confidence reaches the threshold of {threshold * 100:g}%"
    elif ranked:
        verdict = f"the best confidence is under the threshold of {threshold * 100:g}%"
    elif rejected:
        verdict = "every page found was rejected"
    else:
        verdict = "no page was found"
    return Match(tuple(ranked), tuple(rejected[:MAX_KEPT_CANDIDATES]), automatic, verdict)


def _rank_with_proposal(
    alone: FeatureTable, table: ProposalTable, weights: np.ndarray, rules: Rules
) -> Match:
    """Return the match of a class that has a proposal.

    `alone` is the class's evidence without the proposal, and `table` with it. Where the proposal
    contradicts a match that would be automatic, the class is marked as disputed, for review.
    """
    resolved = table.resolved
    proposed_title = resolved.page.title if resolved.page else None
    favourite = _matchers_favourite(alone, weights)
    # Where the matcher has come to a section too, a proposal of that section agrees with it.
    are_both_sections = bool(resolved.section and favourite.section)
    agrees = proposed_title == favourite.title and (resolved.is_own_article or are_both_sections)
    is_backed = agrees and favourite.confidence >= _MIN_CONFIDENCE_TO_BACK_PROPOSAL

    ranked = []
    broader: tuple[Candidate, ...] = ()
    for position, candidate in enumerate(_sort_with_proposal(table, weights, rules)):
        if candidate.title == proposed_title:
            candidate = _mark_as_proposed(candidate, resolved, is_backed)
            if not resolved.is_own_article:
                broader = (replace(candidate, confidence=0, evidence={}),)
        # Two places are saved for the proposed article and the matcher's favourite.
        if position < MAX_KEPT_CANDIDATES - 2 or candidate.title in (
            favourite.title,
            proposed_title,
        ):
            ranked.append(candidate)
    match = replace(apply_threshold(ranked, alone.rejected, rules.threshold), broader=broader)

    is_matcher_sure = favourite.confidence >= rules.threshold
    if agrees or not _is_disputed(match, resolved, is_matcher_sure):
        return match
    verdict = (
        f"the matcher alone takes {favourite.title}, and {_describe_proposal(resolved, match)}"
    )
    return replace(match, automatic=False, verdict=verdict, is_disputed=True)


def _matchers_favourite(table: FeatureTable, weights: np.ndarray) -> Candidate:
    """Return the best candidate with its confidence, or one with no title if there is none."""
    if not table.candidates:
        return Candidate(title="", confidence=0)
    confidence = confidences(table.evidence, weights)
    return replace(table.candidates[confidence.argmax()], confidence=float(confidence.max()))


def _sort_with_proposal(table: ProposalTable, weights: np.ndarray, rules: Rules) -> list[Candidate]:
    """Return the candidates, best first, as scored by both the matcher and the proposal."""
    # The matcher's share is spread over its own signals, so that `show` can still list each.
    matcher_share, *other_weights = rules.proposal_weights.values()
    _, *other_names = rules.proposal_weights
    other_signals = complete_proposal_signals(table, weights)[:, _MATCHER_SHARE_COLUMN + 1 :]
    return _sort_by_confidence(
        table.candidates,
        evidence=np.hstack([table.evidence, other_signals]),
        weights=np.concatenate([matcher_share * weights, other_weights]),
        signal_names=[*rules.weights, *other_names],
    )


def _is_disputed(match: Match, resolved: ResolvedProposal, is_matcher_sure: bool) -> bool:
    """Say whether a person must choose between the matcher and a proposal that differs from it.

    `match` is scored with the proposal. `is_matcher_sure` says whether the class would be
    automatic without the proposal.
    """
    if not match.automatic:
        return is_matcher_sure
    proposal = resolved.proposal
    if proposal.is_sure and proposal.relation != proposals.SAME:
        return True  # The proposal is sure that the class has no article of its own.
    if not _has_proposed_article(match, resolved):
        return False
    if resolved.is_own_article:
        return is_matcher_sure  # Each of the two has an article for the class.
    # The proposal offers its article only as a substitute, so that must not win as the class's own.
    return match.candidates[0].title == match.broader[0].title


def _has_proposed_article(match: Match, resolved: ResolvedProposal) -> bool:
    """Say whether the proposal's article exists and was not rejected."""
    page = resolved.page
    return page is not None and any(c.title == page.title for c in match.candidates)


def _mark_as_proposed(
    candidate: Candidate, resolved: ResolvedProposal, is_backed: bool
) -> Candidate:
    """Return the proposed article's candidate, with the relation that the proposal gives it.

    `is_backed` says whether the matcher alone would choose it too.
    """
    how = candidate.how
    if not how.startswith("a proposal"):
        how += ", and a proposal"
    if resolved.is_own_article:
        relation = Relation.SAME
    elif resolved.section:
        relation = Relation.SECTION
    else:
        relation = Relation.BROADER
    chosen_by = ChosenBy.BOTH if is_backed else ChosenBy.PROPOSAL
    return replace(
        candidate, how=how, chosen_by=chosen_by, relation=relation, section=resolved.section
    )


def _describe_proposal(resolved: ResolvedProposal, match: Match) -> str:
    """Say what the proposal claims, as a clause for the verdict of a disputed match."""
    proposal = resolved.proposal
    section = resolved.section or proposal.section
    if proposal.relation == proposals.NONE:
        return "a proposal says that the class has no article"
    if proposal.relation == proposals.BROADER:
        return f"a proposal says that the class has only a broader article, {proposal.titles[0]}"
    if section:
        return f"a proposal leads only to the section {section} of an article"
    if resolved.page is None:
        return f"a proposal names {proposal.titles[0]}, which is not an article of this source"
    if _has_proposed_article(match, resolved):
        return f"a proposal names {resolved.page.title}"
    return f"a proposal names {proposal.titles[0]}, which is another kind of thing"
