"""For each class, a table of its candidates' signals, before they are weighed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import compress, repeat

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.graph import CategoryGraph, category_graph
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.candidates import BY_NAME, Hit, Shortlist, shortlists
from imagenet_wiki.matching.concept import Concept, describe, placed
from imagenet_wiki.matching.evidence.kinds import KindFilter, Sign
from imagenet_wiki.matching.evidence.openings import Openings, openings_by_batch
from imagenet_wiki.matching.evidence.proposed import Checked, check_proposals, proposal_signals
from imagenet_wiki.matching.evidence.rivals import rival_signals
from imagenet_wiki.matching.evidence.signals import (
    name_signals,
    signals_without_wordnet,
    text_signals,
)
from imagenet_wiki.matching.evidence.ties import Closeness, closest, nearest_ties, tied_categories
from imagenet_wiki.matching.lead import Lead
from imagenet_wiki.matching.lexicon import Lexicon
from imagenet_wiki.matching.result import Candidate, Relation
from imagenet_wiki.matching.rules import Rules
from imagenet_wiki.matching.subject import Subject
from imagenet_wiki.support import Error, progress, say
from imagenet_wiki.text.outline import SET_INDEX

_PAGES_AT_ONCE = 50_000  # Bounds the memory.

_Batch = list[tuple[Concept, Shortlist]]


@dataclass(frozen=True, slots=True)
class FeatureTable:
    candidates: list[Candidate]  # without confidence or evidence
    evidence: np.ndarray  # a row for each candidate, a column for each weight
    rejected: list[Candidate]
    proposed: "ProposedTable | None" = None


@dataclass(frozen=True, slots=True)
class ProposedTable:
    """The same class with its proposal, whose article may be one more candidate."""

    checked: Checked
    candidates: list[Candidate]
    evidence: np.ndarray
    signals: np.ndarray  # a column for each of the proposal's weights


@dataclass(frozen=True, slots=True)
class _Examined:
    """What is worked out once for an article, however many classes it is a candidate of."""

    candidate: Candidate
    lead: Lead
    signs: list[Sign]
    reads_like: list[str]
    is_in_graph: bool
    subject: Subject | None


def feature_tables(
    index: Index,
    classes: Sequence[ImageClass],
    rules: Rules,
    workers: int | None = None,
    lexicon: Lexicon | None = None,
    by_name_only: bool = False,
    proposals: Proposals | None = None,
) -> list[FeatureTable]:
    """One for each class, in their order."""
    say("Looking for candidates...")
    graph = category_graph(index)
    kinds = KindFilter(rules, graph)
    concepts = [describe(c, rules, index.site.language) for c in classes]
    concepts = [placed(concept, lexicon) for concept in concepts] if lexicon else concepts
    found, checked = (
        shortlists(index, concepts, kinds, by_name_only),
        check_proposals(index, proposals or {}),
    )
    for c, shortlist in zip(classes, found, strict=True):
        if (of_class := checked.get(c.wnid)) and of_class.entry:
            shortlist.setdefault(of_class.entry, [Hit("proposal", "", of_class.title)])
    batches = list(_batches(concepts, found))
    wanted = [{entry for _, found in batch for entry in found} for batch in batches]
    tables = []
    with (
        progress.bar("Weighing candidates", len(classes)) as advance,
        closing(openings_by_batch(index, wanted, workers)) as openings,
    ):
        for read, batch in zip(openings, batches, strict=True):
            pages = _pages(read, kinds, graph, lexicon)
            tables += _examine(batch, pages, kinds, graph, rules, lexicon, checked)
            del pages  # before the next batch's are made
            advance(len(batch))
    return tables


def _examine(
    batch: _Batch,
    pages: dict[str, _Examined],
    kinds: KindFilter,
    graph: CategoryGraph,
    rules: Rules,
    lexicon: Lexicon | None,
    checked: Mapping[str, Checked],
) -> list[FeatureTable]:
    ties = [tied_categories(concept, rules) for concept, _ in batch]
    categories = [
        {category for entry in shortlist for category in pages[entry.title].lead.categories}
        for _, shortlist in batch
    ]
    nearest = nearest_ties(graph, ties, categories, rules.categories.tie_steps)
    tables = []
    for (concept, shortlist), near in zip(batch, nearest, strict=True):
        table = _table(concept, shortlist, pages, near, kinds.allowed(concept), rules, lexicon)
        if proposal := checked.get(concept.source.wnid):
            table = _with_proposal(table, proposal, shortlist, pages, rules)
        tables.append(table)
    return tables


def _with_proposal(
    table: FeatureTable,
    checked: Checked,
    shortlist: Shortlist,
    pages: dict[str, _Examined],
    rules: Rules,
) -> FeatureTable:
    """The matcher's own table goes without a candidate that only the proposal brought."""
    found = {entry.title for entry, hits in shortlist.items() if hits[0].strategy != "proposal"}
    is_own = np.array([c.title in found for c in table.candidates], bool)
    signals = (
        proposal_signals(checked, pages[c.title].lead, c.title in found) for c in table.candidates
    )
    rows = [[of.get(name, 0) for name in rules.proposal_weights] for of in signals]
    array = np.array(rows, np.float32).reshape(len(rows), len(rules.proposal_weights))
    proposed = ProposedTable(checked, table.candidates, table.evidence, array)
    own = list(compress(table.candidates, is_own))
    return FeatureTable(own, table.evidence[is_own], table.rejected, proposed)


def _batches(concepts: list[Concept], found: list[Shortlist]) -> Iterator[_Batch]:
    batch, titles = [], set[str]()
    for concept, shortlist in zip(concepts, found, strict=True):
        batch.append((concept, shortlist))
        titles.update(entry.title for entry in shortlist)
        if len(titles) >= _PAGES_AT_ONCE:
            yield batch
            batch, titles = [], set()
    yield batch


def _pages(
    read: Iterable[Openings], kinds: KindFilter, graph: CategoryGraph, lexicon: Lexicon | None
) -> dict[str, _Examined]:
    """What needs the category graph is done in this process."""
    return {
        page.title: _Examined(
            candidate,
            page,
            signs,
            kinds.of_wording(page),
            any(map(graph.parents, page.categories)),
            Subject(page, lexicon) if lexicon else None,
        )
        for some in read
        for (page, candidate), signs in zip(some, kinds.of_pages([p for p, _ in some]), strict=True)
    }


def _table(
    concept: Concept,
    shortlist: Shortlist,
    pages: dict[str, _Examined],
    nearest: dict[str, Closeness],
    allowed: frozenset[str],
    rules: Rules,
    lexicon: Lexicon | None,
) -> FeatureTable:
    candidates, rejected, rows = [], [], []
    for entry, hits in shortlist.items():
        page, how = pages[entry.title], hits[0].describe(entry.title)
        tie = closest(nearest, page.lead.categories)
        signs = [sign for sign in page.signs if sign.kind not in allowed]
        # An article stays if it is as close to the class's own category as to the unwanted one.
        against = [s for s in signs if s.rejects and not 0 < len(tie.path) <= len(s.path)]
        if entry.is_disambiguation:
            rejected.append(Candidate(entry.title, 0, how, rejected="a disambiguation page"))
        elif against:
            reason = f"a {against[0].kind}: {against[0].reason}"
            rejected.append(replace(page.candidate, how=how, rejected=reason))
        else:
            candidates.append(replace(page.candidate, how=how, category_path=tie.path))
            if (
                hits[0].heading
                and hits[0].strategy in BY_NAME
                and all(h.section or h.strategy not in BY_NAME for h in hits)
            ):
                candidates[-1] = replace(
                    candidates[-1], relation=Relation.SECTION, section=hits[0].heading
                )
            signals = name_signals(concept, page.lead, hits) | text_signals(concept, page.lead)
            signals |= {
                "baseline": 1,
                "set_index": entry.kind == SET_INDEX,
                "reads_unwanted": not allowed.issuperset(page.reads_like),
                "unwanted_category": bool(signs),
                "category_near": tie.value,
                # Being far from the class's categories counts only if some rival is near them.
                "category_far": page.is_in_graph and bool(nearest) and not tie.path,
            }
            if lexicon and page.subject:
                signals |= rival_signals(concept, page.lead, hits, page.subject, lexicon)
            else:
                signals |= signals_without_wordnet(concept, page.lead, signals)
            if unweighted := signals.keys() - rules.weights.keys():
                raise Error(f"The signal {min(unweighted)} has no weight. Add it to weights.toml.")
            rows.append(list(map(signals.get, rules.weights, repeat(0))))
    evidence = np.array(rows, np.float32).reshape(len(rows), len(rules.weights))
    return FeatureTable(candidates, evidence, rejected)
