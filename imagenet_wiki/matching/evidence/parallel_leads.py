"""Reading the candidates' leads in worker processes, while the caller weighs those already read."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, starmap

from imagenet_wiki.index.rows import Outline, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import Lead, read_leads
from imagenet_wiki.matching.result import Candidate, candidate_of
from imagenet_wiki.support.parallel import run_tasks

# A chunk is one task for a worker, and holds some 6 MB.
_PAGES_PER_CHUNK = 1000
# This is about as many chunks as a core reads while the caller weighs one batch.
_CHUNKS_READ_AHEAD = 30
# Fewer pages than this are read in less time than a worker takes to start.
_MIN_PAGES_FOR_WORKERS = 10_000

LeadChunk = list[tuple[Lead, Candidate]]  # some pages, each also as an unranked candidate


def read_leads_by_batch(
    index: Index, batches: Sequence[Collection[TitleRow]], workers: int | None
) -> Generator[Iterator[LeadChunk], None, None]:
    """Yield, for each batch of pages, an iterator over their leads, in chunks.

    The iterators share one stream, so the caller must use each up before it takes the next.
    """
    if sum(map(len, batches)) < _MIN_PAGES_FOR_WORKERS:
        workers = 1
    chunks_by_batch = [_split_into_chunks(batch) for batch in batches]
    all_chunks = [chunk for chunks in chunks_by_batch for chunk in chunks]
    tasks = (list(outlines.values()) for outlines in index.outlines_by_batch(all_chunks))
    read = partial(read_leads, index.site)
    with closing(run_tasks(read, tasks, workers, ahead=_CHUNKS_READ_AHEAD)) as tasks_and_results:
        for chunks in chunks_by_batch:
            yield starmap(_pair_with_candidates, islice(tasks_and_results, len(chunks)))


def _pair_with_candidates(outlines: list[Outline], leads: list[tuple[Lead, str]]) -> LeadChunk:
    """Pair each lead with its page's candidate. `leads` has each with the sentence to show."""
    return [
        (lead, candidate_of(outline, sentence))
        for outline, (lead, sentence) in zip(outlines, leads, strict=True)
    ]


def _split_into_chunks(pages: Collection[TitleRow]) -> list[list[TitleRow]]:
    """Split pages into chunks, each of which draws on as few of the index's shards as it can."""
    in_order = sorted(pages, key=lambda page: page.shard)
    starts = range(0, len(in_order), _PAGES_PER_CHUNK)
    return [in_order[start : start + _PAGES_PER_CHUNK] for start in starts]
