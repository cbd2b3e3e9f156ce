"""Classes that share a text. Across splits, that lets a model train on what it is tested on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from imagenet_wiki.classes import ImageClass


class Sharing(NamedTuple):
    with_any: set[str]  # the ids of the classes that share a text with another
    across_splits: set[str]  # and of those among them where the other is in another split


def shared_texts(
    parts: Mapping[str, Iterable[tuple[str, str]]], classes: Mapping[str, ImageClass]
) -> Sharing:
    """`parts` has each class's titles, each with its section's heading or "" for the whole.

    Two sections of an article are different texts, but the whole holds either.
    """
    users: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for wnid, of_class in parts.items():
        for title, section in of_class:
            users[title][section].add(wnid)
    found = Sharing(set(), set())
    for by_section in users.values():
        for wnids in by_section.values():
            if len(wnids := wnids | by_section.get("", set())) > 1:
                found.with_any.update(wnids)
                if len({classes[wnid].split for wnid in wnids}) > 1:
                    found.across_splits.update(wnids)
    return found
