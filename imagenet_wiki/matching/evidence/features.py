"""Gathering the evidence on each class's candidate articles into a table, before it is weighed.

A signal is one piece of evidence, as a number from 0 to 1. weights.toml names them all. A class's
shortlist has the pages that a search found for it, each with the hits that led there. A proposal is
the title that someone expects the class's article to have.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import compress, repeat

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.graph import CategoryGraph, category_graph
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import NAME_STRATEGIES, Hit, Shortlist, find_shortlists
from imagenet_wiki.matching.concept import Concept, build_concept, with_synsets
from imagenet_wiki.matching.evidence.kinds import KindFilter, KindSign
from imagenet_wiki.matching.evidence.parallel_leads import LeadChunk, read_leads_by_batch
from imagenet_wiki.matching.evidence.proposed import (
    ResolvedProposal,
    proposal_signals,
    resolve_proposals,
)
from imagenet_wiki.matching.evidence.rivals import wordnet_signals
from imagenet_wiki.matching.evidence.signals import (
    Signals,
    name_signals,
    signals_without_wordnet,
    text_signals,
)
from imagenet_wiki.matching.evidence.ties import (
    TiePath,
    best_tie_path,
    find_tie_paths,
    tied_categories,
)
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.matching.subject import Subject
from imagenet_wiki.support import Error, progress, say
from imagenet_wiki.text.outline import SET_INDEX

# The classes are taken in batches with about this many candidate pages, which bounds the memory.
_PAGES_PER_BATCH = 50_000

_Batch = list[tuple[Concept, Shortlist]]


@dataclass(frozen=True, slots=True)
class FeatureTable:
    """The evidence on one class's candidates, as the matcher alone finds them."""

    candidates: list[Candidate]  # with no confidence or points yet
    evidence: np.ndarray  # a row for each candidate, and a column for each of `Rules.weights`
    rejected: list[Candidate]
    with_proposal: "ProposalTable | None" = None  # None if the class has no proposal


@dataclass(frozen=True, slots=True)
class ProposalTable:
    """The evidence on a class with its proposal, whose article may be one more candidate."""

    resolved: ResolvedProposal
    candidates: list[Candidate]
    evidence: np.ndarray  # as in FeatureTable
    proposal_signals: np.ndarray  # the same rows, and a column for each of `Rules.proposal_weights`


@dataclass(frozen=True, slots=True)
class _Page:
    """What is worked out once for an article, however many classes it is a candidate of."""

    candidate: Candidate
    lead: Lead
    kind_signs: list[KindSign]  # that it is about a work, a person, a place or a brand
    kinds_in_definition: list[str]  # those of these kinds that its first sentence speaks of
    is_in_category_graph: bool  # whether any of its categories has a known parent
    subject: Subject | None  # None without WordNet


def feature_tables(
    index: Index,
    classes: Sequence[ImageClass],
    rules: Rules,
    workers: int | None = None,
    lexicon: Lexicon | None = None,
    by_name_only: bool = False,
    proposals: Proposals | None = None,
) -> list[FeatureTable]:
    """Find each class's candidates, and return a table of their evidence, in the classes' order.

    `workers` is the number of processes that read the articles. Without a `lexicon`, WordNet gives
    no evidence. With `by_name_only`, only the classes' names are searched for, which is quicker.
    """
    say("Looking for candidates...")
    graph = category_graph(index)
    kinds = KindFilter(rules, graph)
    concepts = [build_concept(image_class, rules, index.site.language) for image_class in classes]
    if lexicon:
        concepts = [with_synsets(concept, lexicon) for concept in concepts]
    shortlists = find_shortlists(index, concepts, kinds, by_name_only)
    resolved = resolve_proposals(index, proposals or {})
    for image_class, shortlist in zip(classes, shortlists, strict=True):
        proposal = resolved.get(image_class.wnid)
        if proposal and proposal.page:
            shortlist.setdefault(proposal.page, [Hit("proposal", "", proposal.title)])

    batches = list(_split_into_batches(concepts, shortlists))
    pages_by_batch = [{page for _, shortlist in batch for page in shortlist} for batch in batches]
    builder = _TableBuilder(rules, graph, kinds, lexicon, resolved)
    tables = []
    with (
        progress.bar("Weighing candidates", len(classes)) as advance,
        closing(read_leads_by_batch(index, pages_by_batch, workers)) as leads_by_batch,
    ):
        for chunks, batch in zip(leads_by_batch, batches, strict=True):
            tables += builder.build_tables(batch, chunks)
            advance(len(batch))
    return tables


def _split_into_batches(concepts: list[Concept], shortlists: list[Shortlist]) -> Iterator[_Batch]:
    """Yield runs of classes, each paired with its shortlist, whose pages fit in memory together."""
    batch: _Batch = []
    titles: set[str] = set()
    for concept, shortlist in zip(concepts, shortlists, strict=True):
        batch.append((concept, shortlist))
        titles.update(page.title for page in shortlist)
        if len(titles) >= _PAGES_PER_BATCH:
            yield batch
            batch = []
            titles = set()
    yield batch


@dataclass(frozen=True)
class _TableBuilder:
    """Turns shortlists into feature tables. It holds what is the same for every class."""

    rules: Rules
    graph: CategoryGraph
    kinds: KindFilter
    lexicon: Lexicon | None
    proposals: Mapping[str, ResolvedProposal]  # by class id

    def build_tables(self, batch: _Batch, chunks: Iterable[LeadChunk]) -> list[FeatureTable]:
        """Return a table for each class of the batch. `chunks` has the leads of all its pages."""
        pages = self._examine_pages(chunks)
        ties_by_class = [tied_categories(concept, self.rules) for concept, _ in batch]
        categories_by_class = [
            {category for row in shortlist for category in pages[row.title].lead.categories}
            for _, shortlist in batch
        ]
        paths_by_class = find_tie_paths(
            self.graph, ties_by_class, categories_by_class, self.rules.categories.tie_steps
        )
        tables = []
        for (concept, shortlist), tie_paths in zip(batch, paths_by_class, strict=True):
            table = self._build_table(concept, shortlist, pages, tie_paths)
            if proposal := self.proposals.get(concept.source.wnid):
                table = self._add_proposal(table, proposal, shortlist, pages)
            tables.append(table)
        return tables

    def _examine_pages(self, chunks: Iterable[LeadChunk]) -> dict[str, _Page]:
        """Return what the category graph and WordNet add to each lead, by title.

        The workers that read the leads have neither of the two, so this is done here.
        """
        pages = {}
        for chunk in chunks:
            signs_by_page = self.kinds.signs_in_pages([lead for lead, _ in chunk])
            for (lead, candidate), signs in zip(chunk, signs_by_page, strict=True):
                pages[lead.title] = _Page(
                    candidate=candidate,
                    lead=lead,
                    kind_signs=signs,
                    kinds_in_definition=self.kinds.kinds_in_definition(lead),
                    is_in_category_graph=any(map(self.graph.parents, lead.categories)),
                    subject=Subject(lead, self.lexicon) if self.lexicon else None,
                )
        return pages

    def _build_table(
        self,
        concept: Concept,
        shortlist: Shortlist,
        pages: Mapping[str, _Page],
        tie_paths: Mapping[str, TiePath],
    ) -> FeatureTable:
        """Reject the unsuitable pages of one class's shortlist, and tabulate the others' signals.

        `tie_paths` has, for the pages' categories, the paths up to one that suits the class.
        """
        allowed_kinds = self.kinds.allowed_kinds(concept)
        candidates = []
        rejected = []
        rows = []
        for title_row, hits in shortlist.items():
            title = title_row.title
            how = hits[0].describe(title)
            if title_row.is_disambiguation:
                rejected.append(Candidate(title, 0, how, rejected="a disambiguation page"))
                continue
            page = pages[title]
            tie = best_tie_path(tie_paths, page.lead.categories)
            unwanted_signs = [sign for sign in page.kind_signs if sign.kind not in allowed_kinds]
            if reason := _reason_to_reject(unwanted_signs, tie):
                rejected.append(replace(page.candidate, how=how, rejected=reason))
                continue

            candidate = replace(page.candidate, how=how, category_path=tie.path)
            if _names_lead_only_to_a_section(hits):
                candidate = replace(candidate, relation=Relation.SECTION, section=hits[0].heading)
            candidates.append(candidate)

            signals = self._word_signals(concept, page, hits)
            signals |= {
                "baseline": 1,
                "set_index": title_row.kind == SET_INDEX,
                "reads_unwanted": not allowed_kinds.issuperset(page.kinds_in_definition),
                "unwanted_category": bool(unwanted_signs),
                "category_near": tie.closeness,
                # Being far from the class's categories counts only if some rival is near them.
                "category_far": page.is_in_category_graph and bool(tie_paths) and not tie.path,
            }
            rows.append(signals)
        return FeatureTable(candidates, _as_matrix(rows, self.rules.weights), rejected)

    def _word_signals(self, concept: Concept, page: _Page, hits: list[Hit]) -> Signals:
        """Return the signals that compare the class's words with the page's title and lead."""
        signals = name_signals(concept, page.lead, hits) | text_signals(concept, page.lead)
        if self.lexicon and page.subject:
            signals |= wordnet_signals(concept, page.subject, hits, self.lexicon)
        else:
            signals |= signals_without_wordnet(concept, page.lead, signals)
        return signals

    def _add_proposal(
        self,
        table: FeatureTable,
        proposal: ResolvedProposal,
        shortlist: Shortlist,
        pages: Mapping[str, _Page],
    ) -> FeatureTable:
        """Split a table that includes the proposed article into the matcher's own and a full one.

        The table that is returned lacks any candidate that only the proposal brought. Its
        `with_proposal` has all the candidates, with the proposal's signals for each.
        """
        own_titles = {
            row.title for row, hits in shortlist.items() if hits[0].strategy != "proposal"
        }
        is_own = np.array([candidate.title in own_titles for candidate in table.candidates], bool)
        rows = [
            proposal_signals(proposal, pages[candidate.title].lead, candidate.title in own_titles)
            for candidate in table.candidates
        ]
        signals = _as_matrix(rows, self.rules.proposal_weights)
        return FeatureTable(
            candidates=list(compress(table.candidates, is_own)),
            evidence=table.evidence[is_own],
            rejected=table.rejected,
            with_proposal=ProposalTable(proposal, table.candidates, table.evidence, signals),
        )


def _reason_to_reject(unwanted_signs: list[KindSign], tie: TiePath) -> str:
    """Return why a page is rejected, such as "a work: it has an infobox album", or "" to keep it.

    `tie` is its path up to a category that suits the class. A page is spared if that category is
    no further from it than the unwanted one.
    """
    for sign in unwanted_signs:
        is_spared = 0 < len(tie.path) <= len(sign.path)
        if sign.rejects and not is_spared:
            return f"a {sign.kind}: {sign.reason}"
    return ""


def _names_lead_only_to_a_section(hits: list[Hit]) -> bool:
    """Say whether the best hit is a name that redirects to a section, and no name leads to more."""
    best = hits[0]
    if not best.heading or best.strategy not in NAME_STRATEGIES:
        return False
    return all(hit.is_to_section for hit in hits if hit.strategy in NAME_STRATEGIES)


def _as_matrix(rows: list[Signals], weights: Mapping[str, float]) -> np.ndarray:
    """Return the signals with a column for each name in `weights`, and 0 where one is left out."""
    values = []
    for signals in rows:
        if unweighted := signals.keys() - weights.keys():
            raise Error(f"The signal {min(unweighted)} has no weight. Add it to weights.toml.")
        values.append(list(map(signals.get, weights, repeat(0))))
    return np.array(values, np.float32).reshape(len(rows), len(weights))
