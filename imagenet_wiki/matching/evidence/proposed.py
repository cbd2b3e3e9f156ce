"""Looking proposals up in the wiki, and the signals that they give.

A proposal is the title that someone expects a class's article to have. It may also say that the
class has only a section, only a broader article, or none. weights.toml explains each signal.
"""

from collections.abc import Mapping
from typing import NamedTuple

from imagenet_wiki.classes.proposals import SAME, Proposal, Proposals
from imagenet_wiki.index.rows import Target, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.evidence.signals import Signals, is_in_subject
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.text.names import split_qualifier, title_key


class ResolvedProposal(NamedTuple):
    """A proposal, and the article that it leads to in this wiki."""

    proposal: Proposal
    page: TitleRow | None = None  # None if it leads nowhere, or only to a disambiguation page
    title: str = ""  # the proposed title that led there
    section: str = ""  # the heading that was proposed, or that the title redirects to

    @property
    def is_own_article(self) -> bool:
        """Say whether the proposal leads to a whole article that it claims as the class's own."""
        return self.proposal.relation == SAME and bool(self.page) and not self.section


def resolve_proposals(index: Index, proposals: Proposals) -> dict[str, ResolvedProposal]:
    """Look each class's proposal up in the wiki. Both mappings are keyed by class id."""
    titles_by_class = {
        wnid: [index.site.normalise(title) for title in proposal.titles]
        for wnid, proposal in proposals.items()
    }
    # Wikipedia has changed its mind on the capitals of species, and dumps are of any age.
    targets = index.resolve_in_any_case(t for titles in titles_by_class.values() for t in titles)
    return {
        wnid: _resolve(proposal, titles_by_class[wnid], targets)
        for wnid, proposal in proposals.items()
    }


def proposal_signals(resolved: ResolvedProposal, lead: Lead, is_found_by_matcher: bool) -> Signals:
    """Return what a class's proposal says about the candidate article whose lead is `lead`.

    `is_found_by_matcher` says whether the article is a candidate even without the proposal.
    """
    proposal = resolved.proposal
    is_proposed = resolved.page is not None and resolved.page.title == lead.title
    if is_proposed and resolved.is_own_article:
        has_proposed_title = title_key(lead.title) in map(title_key, proposal.titles)
        names = (split_qualifier(title)[0] for title in proposal.titles)
        goes_by_title = has_proposed_title or any(is_in_subject(name, lead) for name in names)
        return {
            # ranking.py keeps this signal only if the matcher also puts the article first.
            "matcher_agrees": proposal.is_sure and is_found_by_matcher,
            "proposed": 1,
            "proposed_surely": proposal.is_sure,
            "proposed_second": title_key(resolved.title) != title_key(proposal.titles[0]),
            "proposed_redirect": not goes_by_title,
            "only_proposed": not is_found_by_matcher,
        }
    if proposal.relation == SAME and not is_proposed:
        return {"another_proposed": 1, "another_proposed_surely": proposal.is_sure}
    return {
        "none_proposed": 1,
        "none_proposed_surely": proposal.is_sure,
        "proposed_as_broader": is_proposed,
    }


def _resolve(
    proposal: Proposal, titles: list[str], targets: Mapping[str, Target]
) -> ResolvedProposal:
    """Choose the best of the proposal's `titles`. `targets` has the page that each leads to."""
    usable = [t for t in titles if t in targets and not targets[t].entry.is_disambiguation]
    if not usable:
        return ResolvedProposal(proposal)

    def preference(title: str) -> tuple[bool, bool]:
        """Put a whole article first, and then a title that is no redirect to something broader."""
        target = targets[title]
        return bool(target.fragment), title != target.entry.title

    title = min(usable, key=preference)
    target = targets[title]
    section = proposal.section or target.fragment or ""
    return ResolvedProposal(proposal, target.entry, title, section)
