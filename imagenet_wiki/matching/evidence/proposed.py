"""Signals from a class's proposal: what it says of each candidate, once the wiki is consulted."""

from typing import NamedTuple

from imagenet_wiki.classes import proposals as relations
from imagenet_wiki.classes.proposals import Proposal, Proposals
from imagenet_wiki.index.rows import TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.evidence.signals import Signals
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.text.names import split_qualifier, title_key, words


class Checked(NamedTuple):
    """A proposal, and the article that it comes to in this wiki."""

    proposal: Proposal
    entry: TitleRow | None = None  # None if there is none, or only a disambiguation page
    title: str = ""  # the proposed one that led there
    section: str = ""  # that was proposed, or that the title redirects to

    @property
    def is_own(self) -> bool:
        """Whether it still claims a whole article for the class."""
        return self.proposal.relation == relations.SAME and bool(self.entry) and not self.section


def check_proposals(index: Index, proposals: Proposals) -> dict[str, Checked]:
    normal = {title: index.site.normalise(title) for p in proposals.values() for title in p.titles}
    # Wikipedia has changed its mind on the capitals of species, and dumps are of any age.
    targets = index.resolve_in_any_case(normal.values())

    def checked(proposal: Proposal) -> Checked:
        titles = (normal[title] for title in proposal.titles)
        found = [
            (t, to) for t in titles if (to := targets.get(t)) and not to.entry.is_disambiguation
        ]
        # A title of its own says more than a redirect, which may lead to something broader.
        found.sort(key=lambda pair: (bool(pair[1].fragment), pair[0] != pair[1].entry.title))
        for title, target in found[:1]:
            return Checked(proposal, target.entry, title, proposal.section or target.fragment or "")
        return Checked(proposal)

    return {wnid: checked(proposal) for wnid, proposal in proposals.items()}


def proposal_signals(checked: Checked, page: Lead, is_found: bool) -> Signals:
    """`is_found` if the matcher has this candidate without the proposal. See weights.toml."""
    proposal = checked.proposal
    is_named = bool(checked.entry and checked.entry.title == page.title)
    if is_named and checked.is_own:
        names = (f" {' '.join(words(split_qualifier(title)[0]))}" for title in proposal.titles)
        is_titled = title_key(page.title) in map(title_key, proposal.titles)
        return {
            "matcher_agrees": proposal.is_sure and is_found,  # if it proves to be the first
            "proposed": 1,
            "proposed_surely": proposal.is_sure,
            "proposed_second": title_key(checked.title) != title_key(proposal.titles[0]),
            "proposed_redirect": not (is_titled or any(name in page.subject for name in names)),
            "only_proposed": not is_found,
        }
    if proposal.relation == relations.SAME and not is_named:
        return {"another_proposed": 1, "another_proposed_surely": proposal.is_sure}
    return {
        "none_proposed": 1,
        "none_proposed_surely": proposal.is_sure,
        "proposed_as_broader": is_named,
    }
