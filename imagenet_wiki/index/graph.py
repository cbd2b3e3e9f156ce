"""The graph of a wiki's categories, in which a category links up to the categories that it is in.

A full wiki has two million categories, and cycles among them. So each category gets a number, and
the graph is held and walked in arrays of these numbers.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from imagenet_wiki.index.database import storage_errors_explained
from imagenet_wiki.index.store import Index

# The names of categories, each followed by one of its parents.
CategoryPath = tuple[str, ...]

# This stands in an array of category numbers where there is no category.
_NONE = -1


class CategoryGraph:
    """The categories of an index, and the links between them."""

    def __init__(self, index: Index):
        path = index.folder / "categories.parquet"
        with storage_errors_explained(), pq.ParquetFile(path) as file:
            self._names, children, parents = _number_categories(file.read())
        pa.default_memory_pool().release_unused()
        count = len(self._names)
        self._numbers = dict(zip(self._names, range(count), strict=True))
        self._up = _Edges(children, parents, count)
        self._down = _Edges(parents, children, count)
        # During `paths_up`, this holds the parent through which each category was reached. It is
        # made once and cleared after each walk, since most walks touch little of it.
        self._reached_from = np.full(count, _NONE, np.int32)

    def __contains__(self, category: str) -> bool:
        return category in self._numbers

    def parents(self, category: str) -> list[str]:
        """Return the categories that this one is directly in; none if it is not in the graph."""
        number = self._numbers.get(category)
        if number is None:
            return []
        return [self._names[parent] for parent in self._up.targets(number).tolist()]

    def sieve(
        self, test: Callable[[str], object], steps: int
    ) -> Callable[[Sequence[str]], set[str]]:
        """Return a filter that keeps the categories at or below one whose name passes `test`.

        The filter takes the names of categories, and returns those from which a path of at most
        `steps` categories leads up to a name that passes. With `steps` = 2, a category is kept if
        its own name or a parent's passes. Over all its calls, no name in the graph is tested twice.
        """
        is_tested = np.zeros(len(self._names), bool)
        passes = np.zeros(len(self._names), bool)

        def test_all(numbers: np.ndarray) -> np.ndarray:
            """Return whether the name of each of these categories passes the test."""
            untested = np.unique(numbers[~is_tested[numbers]])
            passes[untested] = [bool(test(self._names[number])) for number in untested.tolist()]
            is_tested[untested] = True
            return passes[numbers]

        def sift(categories: Sequence[str]) -> set[str]:
            """Return the categories to keep. All of them are walked up together, level by level."""
            numbers = np.array([self._numbers.get(name, _NONE) for name in categories], int)
            is_kept = np.zeros(len(categories), bool)
            # The walk from categories[origins[i]] has reached the category numbered reached[i].
            origins = np.flatnonzero(numbers != _NONE)
            reached = numbers[origins]
            for _ in range(steps):
                is_kept[origins[test_all(reached)]] = True
                goes_on = ~is_kept[origins]
                reached = reached[goes_on]
                origins = origins[goes_on].repeat(self._up.counts(reached))
                _, reached = self._up.edges_from(reached)
            # A category that is not in the graph has only its own name to go by.
            unknown = compress(categories, numbers == _NONE)
            return {*compress(categories, is_kept), *filter(test, unknown)}

        return sift

    def paths_up(
        self, categories: Iterable[str], top: str, steps: int, widest: int | None = None
    ) -> dict[str, CategoryPath]:
        """Return a shortest path up to `top` from each of the categories that has one.

        A path holds at most `steps` categories, counting both its ends. One walk down from `top`
        serves all the categories. That walk stops early at a level with over `widest` links down.
        """
        top_number = self._numbers.get(top)
        if top_number is None:
            return {top: (top,)} if top in categories else {}
        reached = self._walk_down(top_number, steps, widest)
        paths = {}
        for category in categories:
            number = self._numbers.get(category)
            if number is None or self._reached_from[number] == _NONE:
                continue
            path = [category]
            while number != top_number:
                number = self._reached_from[number]
                path.append(self._names[number])
            paths[category] = tuple(path)
        self._reached_from[reached] = _NONE
        return paths

    def _walk_down(self, top: int, max_levels: int, max_links: int | None) -> np.ndarray:
        """Walk breadth first down from the category numbered `top`, and fill in `_reached_from`.

        Returns the numbers of all the categories reached. `top` is the first level. The walk ends
        after `max_levels`, or at a level from which more than `max_links` links lead down.
        """
        self._reached_from[top] = top
        levels = [np.array([top], np.int32)]
        while len(levels) < max_levels and len(levels[-1]) > 0:
            if max_links and self._down.counts(levels[-1]).sum() > max_links:
                break
            parents, children = self._down.edges_from(levels[-1])
            is_new = self._reached_from[children] == _NONE
            level, first_links = np.unique(children[is_new], return_index=True)
            self._reached_from[level] = parents[is_new][first_links]
            levels.append(level)
        return np.concatenate(levels)


@lru_cache(maxsize=1)
def category_graph(index: Index) -> CategoryGraph:
    """Return the index's category graph, which is cached: a whole wiki's takes many seconds."""
    return CategoryGraph(index)


def _number_categories(table: pa.Table) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Give a number to every category in a table with the columns `title` and `parents`.

    Returns the names in the order of their numbers, and two arrays with an item for each link: the
    number of its child, and the number of its parent.
    """
    parent_lists = table["parents"]
    # The titles come first in this column, and then every parent of every title.
    chunks = [*table["title"].chunks, *pc.list_flatten(parent_lists).chunks]
    encoded = pa.chunked_array(chunks, pa.string()).dictionary_encode().combine_chunks()
    names = encoded.dictionary.to_numpy(zero_copy_only=False).tolist()
    title_numbers, parent_numbers = np.split(encoded.indices.to_numpy(), [len(table)])
    parent_counts = pc.list_value_length(parent_lists).fill_null(0).to_numpy()
    return names, title_numbers.repeat(parent_counts), parent_numbers


class _Edges:
    """The directed edges from sources[i] to targets[i], stored as compressed sparse rows."""

    def __init__(self, sources: np.ndarray, targets: np.ndarray, node_count: int):
        # The targets of node n are _targets[_starts[n] : _starts[n + 1]].
        self._targets = targets[np.argsort(sources, kind="stable")]
        self._starts = np.concatenate([[0], np.bincount(sources, minlength=node_count).cumsum()])

    def targets(self, node: int) -> np.ndarray:
        """Return the nodes to which the edges from one node lead."""
        return self._targets[self._starts[node] : self._starts[node + 1]]

    def counts(self, nodes: np.ndarray) -> np.ndarray:
        """Return how many edges leave each of the nodes."""
        return self._starts[nodes + 1] - self._starts[nodes]

    def edges_from(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the sources and the targets of all the edges that leave `nodes`, in order."""
        counts = self.counts(nodes)
        starts_in_result = counts.cumsum() - counts
        # For each edge, this is how much further on it lies in `_targets` than in the result.
        shifts = (self._starts[nodes] - starts_in_result).repeat(counts)
        return nodes.repeat(counts), self._targets[shifts + np.arange(len(shifts))]
