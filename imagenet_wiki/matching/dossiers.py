"""Everything known of each class's candidates, before it is weighed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from imagenet_wiki import progress
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.outline import SET_INDEX
from imagenet_wiki.index.store import Index, Summary
from imagenet_wiki.matching.candidates import Shortlist, shortlists
from imagenet_wiki.matching.concept import Concept, describe
from imagenet_wiki.matching.evidence import name_evidence, text_evidence
from imagenet_wiki.matching.graph import CategoryGraph
from imagenet_wiki.matching.kinds import KindFilter, Sign
from imagenet_wiki.matching.pages import Profile, profile, shown_sentence
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.matching.settings import Rules
from imagenet_wiki.matching.ties import Closeness, closest, nearest_ties, tied_categories
from imagenet_wiki.parallel import run_tasks

_PAGES_AT_ONCE = 60_000  # Bounds the memory. Each batch is one pass over the index's openings.
_PAGES_PER_TASK = 1000
_WORTH_A_POOL = 10_000  # Fewer pages are read before a worker has started.

_Batch = list[tuple[Concept, Shortlist]]


@dataclass(frozen=True, slots=True)
class Dossier:
    candidates: list[Candidate]  # without confidence or evidence
    evidence: np.ndarray  # a row for each candidate, a column for each weight
    rejected: list[Candidate]


@dataclass(frozen=True, slots=True)
class _Page:
    profile: Profile
    sentence: str
    signs: list[Sign]
    reads_like: list[str]
    is_in_graph: bool


def gather(
    index: Index, classes: Sequence[ImageClass], rules: Rules, workers: int | None = None
) -> list[Dossier]:
    """A dossier for each class, in their order."""
    progress.say("Looking for candidates...")
    graph = CategoryGraph(index)
    kinds = KindFilter(rules, graph)
    concepts = [describe(c, rules) for c in classes]
    found = shortlists(index, concepts, kinds)
    dossiers = []
    with progress.bar("Weighing candidates", len(classes)) as advance:
        for batch in _batches(concepts, found):
            pages = _read(index, batch, kinds, graph, workers)
            dossiers += _examine(batch, pages, kinds, graph, rules)
            advance(len(batch))
    return dossiers


def _examine(
    batch: _Batch, pages: dict[str, _Page], kinds: KindFilter, graph: CategoryGraph, rules: Rules
) -> list[Dossier]:
    ties = [tied_categories(concept.source, rules) for concept, _ in batch]
    categories = [
        {category for entry in shortlist for category in pages[entry.title].profile.categories}
        for _, shortlist in batch
    ]
    nearest = nearest_ties(graph, ties, categories, rules.categories["tie_steps"])
    return [
        _dossier(concept, shortlist, pages, near, kinds.allowed(concept), rules)
        for (concept, shortlist), near in zip(batch, nearest, strict=True)
    ]


def _batches(concepts: list[Concept], found: list[Shortlist]) -> Iterator[_Batch]:
    batch, titles = [], set[str]()
    for concept, shortlist in zip(concepts, found, strict=True):
        batch.append((concept, shortlist))
        titles.update(entry.title for entry in shortlist)
        if len(titles) >= _PAGES_AT_ONCE:
            yield batch
            batch, titles = [], set()
    yield batch


def _read(
    index: Index, batch: _Batch, kinds: KindFilter, graph: CategoryGraph, workers: int | None
) -> dict[str, _Page]:
    """Workers read the openings. What needs the category graph stays in this process."""
    entries = {entry for _, shortlist in batch for entry in shortlist}
    summaries = list(index.summaries(entries).values())
    tasks = [
        summaries[at : at + _PAGES_PER_TASK] for at in range(0, len(summaries), _PAGES_PER_TASK)
    ]
    return {
        page.title: _Page(
            page,
            sentence,
            kinds.of_page(page),
            kinds.of_wording(page),
            any(map(graph.parents, page.categories)),
        )
        for _, read in run_tasks(
            _read_openings, tasks, workers if len(summaries) >= _WORTH_A_POOL else 1
        )
        for page, sentence in read
    }


def _read_openings(summaries: list[Summary]) -> list[tuple[Profile, str]]:
    return [(page := profile(summary), shown_sentence(summary, page)) for summary in summaries]


def _dossier(
    concept: Concept,
    shortlist: Shortlist,
    pages: dict[str, _Page],
    nearest: dict[str, Closeness],
    allowed: frozenset[str],
    rules: Rules,
) -> Dossier:
    candidates, rejected, rows = [], [], []
    for entry, hits in shortlist.items():
        page, how = pages[entry.title], hits[0].describe(entry.title)
        tie = closest(nearest, page.profile.categories)
        signs = [sign for sign in page.signs if sign.kind not in allowed]
        # A tied category that is as near as the unwanted one overrules it.
        against = [s for s in signs if s.rejects and not 0 < len(tie.path) <= len(s.path)]
        if entry.is_disambiguation:
            rejected.append(Candidate(entry.title, 0, how, rejected="a disambiguation page"))
        elif against:
            reason = f"a {against[0].kind}: {against[0].reason}"
            rejected.append(Candidate(entry.title, 0, how, page.sentence, rejected=reason))
        else:
            candidates.append(Candidate(entry.title, 0, how, page.sentence, tie.path))
            found = name_evidence(concept, page.profile, hits) | text_evidence(
                concept, page.profile
            )
            found |= {
                "baseline": 1,
                "set_index": entry.kind == SET_INDEX,
                "reads_unwanted": not allowed.issuperset(page.reads_like),
                "unwanted_category": bool(signs),
                "category_near": tie.value,
                # Only where a rival shows that the graph reaches the class's ties at all.
                "category_far": page.is_in_graph and bool(nearest) and not tie.path,
            }
            rows.append([found.get(name, 0) for name in rules.weights])
    evidence = np.array(rows, np.float32).reshape(len(rows), len(rules.weights))
    return Dossier(candidates, evidence, rejected)
