"""The classes as a tree: who is next to a class, and who is under it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from imagenet_wiki.classes import Ancestor, ImageClass, find_class
from imagenet_wiki.support import Error
from imagenet_wiki.text.languages.english import ENGLISH
from imagenet_wiki.text.names import as_typed

_NEAR = 2  # levels. In a small set of classes, few have a child or sibling one level away.
_TOO_GENERAL = {
    "entity", "physical entity", "object", "whole", "living thing", "organism", "abstraction",
    "psychological feature", "event",
}  # fmt: skip


@dataclass(frozen=True)
class Family:
    parents: list[ImageClass]  # those that are classes of the build
    siblings: list[ImageClass]
    children: list[ImageClass]


@dataclass(frozen=True)
class Subtree:
    key: str
    name: str
    wnids: frozenset[str]


class ClassTree:
    def __init__(self, classes: Sequence[ImageClass]):
        self._classes = classes
        self._by_key = {key: c for c in reversed(classes) for key in _keys(c)}
        self._by_key |= {c.wnid: c for c in classes}
        self._below: dict[tuple[str, int], list[ImageClass]] = defaultdict(list)
        for c in classes:
            for ancestor in c.ancestors:
                if ancestor.depth > _NEAR:
                    break
                self._below[key_of(ancestor), ancestor.depth].append(c)
        self.place = cache(self._place)

    def parents(self, c: ImageClass) -> list[ImageClass]:
        found = (self._by_key.get(key_of(a)) for a in c.ancestors if a.depth == 1)
        return [parent for parent in found if parent and parent is not c]

    def family(self, c: ImageClass) -> Family:
        above = [key_of(ancestor) for ancestor in c.ancestors if ancestor.depth == 1]
        children = self._nearest_below(_keys(c), [c])
        return Family(self.parents(c), self._nearest_below(above, [c, *children]), children)

    def subtrees(self, query: str) -> list[Subtree]:
        """Under each class or ancestor with this id or name, itself included. The largest first."""
        wanted = as_typed(query)
        names, below = self.kinds
        keys = [key for key in names if key.casefold() in (wanted, query.casefold())]
        keys = keys or [key for key, of in names.items() if wanted in map(str.casefold, of)]
        singular = ENGLISH.grammar.singular(wanted)
        keys = keys or [key for key, of in names.items() if singular in map(str.casefold, of)]
        if not keys:
            find_class(self._classes, query)  # It refuses, and names the nearest.
            raise Error(f"No class is under {query[:255]!r}.")
        found = [Subtree(key, names[key][0], frozenset(below[key])) for key in keys]
        found = list({subtree.wnids: subtree for subtree in found}.values())
        return sorted(found, key=lambda subtree: -len(subtree.wnids))

    def _place(self, wnid: str) -> tuple[str, ...]:
        """Sorted by this, a class comes before its kinds, and they stand together."""
        c = self._by_key[wnid]
        own = f"{c.names[0].casefold()}\0{c.synset or c.wnid}"
        if higher := [p for p in self.parents(c) if len(p.ancestors) < len(c.ancestors)]:
            return (*self.place(higher[0].wnid), own)
        line = reversed(_one_a_level(c))
        return (*(f"{a.names[0].casefold()}\0{a.wnid}" for a in line), own)

    def _nearest_below(self, keys: Sequence[str], but: Sequence[ImageClass]) -> list[ImageClass]:
        left_out = {c.wnid for c in but}
        for depth in range(1, _NEAR + 1):
            below = (c for key in keys for c in self._below.get((key, depth), ()))
            if found := {c.wnid: c for c in below if c.wnid not in left_out}:
                return list(found.values())
        return []

    @cached_property
    def kinds(self) -> tuple[dict[str, tuple[str, ...]], dict[str, list[str]]]:
        """The names of every class and ancestor, and the classes at or under it."""
        names, below = {}, defaultdict(list)
        for c in self._classes:
            for ancestor in c.ancestors:
                names[key := key_of(ancestor)] = ancestor.names
                below[key].append(c.wnid)
        for c in self._classes:
            own = [key for key in _keys(c) if key in names]
            names[c.wnid] = c.names
            below[c.wnid] = [c.wnid, *(wnid for key in own for wnid in below[key])]
            below.update(dict.fromkeys(own, below[c.wnid]))
        return names, below


def lineage(c: ImageClass) -> list[Ancestor]:
    """One ancestor from each level, nearest first, short of those that all things share."""
    return [ancestor for ancestor in _one_a_level(c) if ancestor.names[0] not in _TOO_GENERAL]


def key_of(ancestor: Ancestor) -> str:
    """A class file may give an ancestor only a name."""
    return ancestor.wnid or ancestor.names[0].casefold()


def _keys(c: ImageClass) -> list[str]:
    return [key for key in (c.wnid, c.synset, c.names[0].casefold()) if key]


def _one_a_level(c: ImageClass) -> list[Ancestor]:
    levels = {ancestor.depth: ancestor for ancestor in reversed(c.ancestors)}
    return [levels[depth] for depth in sorted(levels)]
