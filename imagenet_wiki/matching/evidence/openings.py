"""Reading the candidates' openings on every core, while the caller weighs those before them."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, starmap

from imagenet_wiki.index.rows import Outline, TitleRow
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.lead import Lead, read_openings
from imagenet_wiki.matching.result import Candidate, candidate_of
from imagenet_wiki.support.parallel import run_tasks

_PAGES_PER_TASK = 1000
_TASKS_AHEAD = 30  # About what a core reads while a batch is weighed. Each holds some 6 MB.
_WORTH_A_POOL = 10_000  # Fewer pages are read before a worker has started.

Openings = list[tuple[Lead, Candidate]]


def openings_by_batch(
    index: Index, batches: Sequence[Collection[TitleRow]], workers: int | None
) -> Generator[Iterator[Openings], None, None]:
    """Each batch in pieces, which must all be taken before the next batch is."""
    pieces = [_pieces(batch) for batch in batches]
    outlines = index.outlines_by_batch([piece for of_batch in pieces for piece in of_batch])
    tasks = (list(found.values()) for found in outlines)
    workers = workers if sum(map(len, batches)) >= _WORTH_A_POOL else 1
    read = partial(read_openings, index.site)
    with closing(run_tasks(read, tasks, workers, ahead=_TASKS_AHEAD)) as results:
        for of_batch in pieces:
            yield starmap(_with_candidates, islice(results, len(of_batch)))


def _with_candidates(outlines: list[Outline], read: list[tuple[Lead, str]]) -> Openings:
    return [(lead, candidate_of(o, shown)) for o, (lead, shown) in zip(outlines, read, strict=True)]


def _pieces(batch: Collection[TitleRow]) -> list[list[TitleRow]]:
    rows = sorted(batch, key=lambda entry: entry.shard)  # A piece then draws on few shards.
    return [rows[at : at + _PAGES_PER_TASK] for at in range(0, len(rows), _PAGES_PER_TASK)]
