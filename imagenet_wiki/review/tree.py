"""The classes as a tree: each class's parents, siblings and children, and everything under a name.

A node of the tree is a class, or an ancestor that need not be a class of the build. A node's key
is its id, or its name in lower case where a class file gives an ancestor only a name. An
ancestor's depth is 1 for a parent, 2 for a grandparent, and so on.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from imagenet_wiki.classes import Ancestor, ImageClass, find_class
from imagenet_wiki.review.names import all_names
from imagenet_wiki.support import Error
from imagenet_wiki.text.languages.english import ENGLISH
from imagenet_wiki.text.names import typed_key

# Children and siblings are looked for this many levels down. In a small set of classes, few have
# a child or sibling only one level away.
_MAX_RELATIVE_DEPTH = 2
# This bounds how much of a user's query an error message repeats.
_MAX_QUOTED_CHARACTERS = 255
# These ancestors in WordNet are shared by so many classes that they tell a reviewer nothing.
_TOO_GENERAL = {
    "entity", "physical entity", "object", "whole", "living thing", "organism", "abstraction",
    "psychological feature", "event",
}  # fmt: skip


@dataclass(frozen=True)
class Subtree:
    """A node, with the ids of all the classes at or under it."""

    key: str
    name: str
    wnids: frozenset[str]


class Nodes(NamedTuple):
    """All the nodes of the tree. Both mappings are by a node's key."""

    names: dict[str, tuple[str, ...]]
    wnids_below: dict[str, list[str]]  # the ids of the classes at or under the node


class ClassTree:
    def __init__(self, classes: Sequence[ImageClass]):
        self._classes = classes
        # Where classes share a name, the first one wins. An id always leads to its own class.
        self._class_by_key = {key: c for c in reversed(classes) for key in _keys_of_class(c)}
        self._class_by_key |= {c.wnid: c for c in classes}
        # By a node's key and a depth, the classes that are so many levels below that node.
        self._classes_below: dict[tuple[str, int], list[ImageClass]] = defaultdict(list)
        for image_class in classes:
            for ancestor in image_class.ancestors:
                if ancestor.depth > _MAX_RELATIVE_DEPTH:
                    break
                self._classes_below[key_of(ancestor), ancestor.depth].append(image_class)
        self.sort_key = cache(self._sort_key)

    def parents(self, image_class: ImageClass) -> list[ImageClass]:
        """Return those of the class's direct parents that are themselves classes of the build."""
        parents = (self._class_by_key.get(key) for key in _parent_keys(image_class))
        return [parent for parent in parents if parent and parent is not image_class]

    def relatives(self, image_class: ImageClass) -> dict[str, list[ImageClass]]:
        """Return the related classes under the headings "Parent", "Siblings" and "Children".

        A heading with no class is left out.
        """
        children = self._nearest_below(_keys_of_class(image_class), [image_class])
        siblings = self._nearest_below(_parent_keys(image_class), [image_class, *children])
        groups = {"Parent": self.parents(image_class), "Siblings": siblings, "Children": children}
        return {heading: classes for heading, classes in groups.items() if classes}

    def subtrees(self, query: str) -> list[Subtree]:
        """Return the subtree of each node whose id or name is `query`, the largest first.

        A name with several meanings, such as "crane", gives several. Raise Error if there is none.
        """
        keys = self._find_keys(query)
        if not keys:
            # This raises an error that suggests the nearest names.
            find_class(self._classes, query)
            raise Error(f"No class is under {query[:_MAX_QUOTED_CHARACTERS]!r}.")
        # Nodes that have the same classes under them count as one meaning.
        by_classes = {}
        for key in keys:
            wnids = frozenset(self.nodes.wnids_below[key])
            by_classes[wnids] = Subtree(key, self.nodes.names[key][0], wnids)
        return sorted(by_classes.values(), key=lambda subtree: -len(subtree.wnids))

    @cached_property
    def nodes(self) -> Nodes:
        """Collect the names of every class and ancestor, and the classes at or under each."""
        names = {}
        wnids_below = defaultdict(list)
        for image_class in self._classes:
            for ancestor in image_class.ancestors:
                key = key_of(ancestor)
                names[key] = ancestor.names
                wnids_below[key].append(image_class.wnid)
        for image_class in self._classes:
            # Other classes may name this class as their ancestor by any of its keys.
            keys_as_ancestor = [key for key in _keys_of_class(image_class) if key in names]
            names[image_class.wnid] = all_names(image_class)
            subtree = [image_class.wnid]
            for key in keys_as_ancestor:
                subtree += wnids_below[key]
            for key in (image_class.wnid, *keys_as_ancestor):
                wnids_below[key] = subtree
        return Nodes(names, wnids_below)

    def _find_keys(self, query: str) -> list[str]:
        """Return the keys of the nodes that `query` means: as a key, a name, or a name's plural."""
        wanted = typed_key(query)
        spellings = (wanted, query.casefold())
        keys = [key for key in self.nodes.names if key.casefold() in spellings]
        if not keys:
            keys = self._keys_named(wanted)
        if not keys:
            keys = self._keys_named(ENGLISH.grammar.singular(wanted))
        return keys

    def _keys_named(self, name: str) -> list[str]:
        """Return the keys of the nodes that have this name, which must be in lower case."""
        return [key for key, names in self.nodes.names.items() if name in map(str.casefold, names)]

    def _sort_key(self, wnid: str) -> tuple[str, ...]:
        """Return the class's path from the root of the tree, with one string for each level.

        Sorted by this, each class is directly followed by all the classes under it.
        """
        image_class = self._class_by_key[wnid]
        last_level = _path_step(image_class.names[0], image_class.synset or image_class.wnid)
        for parent in self.parents(image_class):
            # A parent must have fewer ancestors, or two classes could be each other's parent.
            if len(parent.ancestors) < len(image_class.ancestors):
                return (*self.sort_key(parent.wnid), last_level)
        ancestors = reversed(_one_ancestor_per_level(image_class))
        path = [_path_step(ancestor.names[0], ancestor.wnid) for ancestor in ancestors]
        return (*path, last_level)

    def _nearest_below(
        self, keys: Sequence[str], excluded: Sequence[ImageClass]
    ) -> list[ImageClass]:
        """Return the classes one level below these nodes or, if there are none, two levels below.

        The `excluded` classes do not count.
        """
        excluded_wnids = {c.wnid for c in excluded}
        for depth in range(1, _MAX_RELATIVE_DEPTH + 1):
            below = (c for key in keys for c in self._classes_below.get((key, depth), ()))
            by_wnid = {c.wnid: c for c in below if c.wnid not in excluded_wnids}
            if by_wnid:
                return list(by_wnid.values())
        return []


def lineage(image_class: ImageClass) -> list[Ancestor]:
    """Return one ancestor for each level, nearest first, without general ones such as "entity"."""
    ancestors = _one_ancestor_per_level(image_class)
    return [ancestor for ancestor in ancestors if ancestor.names[0] not in _TOO_GENERAL]


def key_of(ancestor: Ancestor) -> str:
    """Return the ancestor's id, or its name in lower case if the class file gave it no id."""
    return ancestor.wnid or ancestor.names[0].casefold()


def _keys_of_class(image_class: ImageClass) -> list[str]:
    """Return every key by which another class may name this class as its ancestor."""
    keys = (image_class.wnid, image_class.synset, image_class.names[0].casefold())
    return [key for key in keys if key]


def _parent_keys(image_class: ImageClass) -> list[str]:
    return [key_of(ancestor) for ancestor in image_class.ancestors if ancestor.depth == 1]


def _one_ancestor_per_level(image_class: ImageClass) -> list[Ancestor]:
    """Return the class's first ancestor of each depth, nearest first."""
    by_depth = {ancestor.depth: ancestor for ancestor in reversed(image_class.ancestors)}
    return [by_depth[depth] for depth in sorted(by_depth)]


def _path_step(name: str, wnid: str) -> str:
    """Return a string that sorts by name, and then by id among nodes with the same name."""
    return f"{name.casefold()}\0{wnid}"
