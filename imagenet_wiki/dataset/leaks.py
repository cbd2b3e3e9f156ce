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
    """Find the classes that share a text with another, and those that share one across splits.

    `parts` has each class's titles by its id, each with a section's heading, or "" for the whole
    article. Two sections of an article are different texts, but the whole holds either.
    """
    wnids_by_title_and_section: dict[str, dict[str, set[str]]] = defaultdict(
        lambda: defaultdict(set)
    )
    for wnid, own_parts in parts.items():
        for title, section in own_parts:
            wnids_by_title_and_section[title][section].add(wnid)
    sharing = Sharing(set(), set())
    for wnids_by_section in wnids_by_title_and_section.values():
        with_whole_article = wnids_by_section.get("", set())
        for with_section in wnids_by_section.values():
            wnids = with_section | with_whole_article
            if len(wnids) > 1:
                sharing.with_any.update(wnids)
            if len({classes[wnid].split for wnid in wnids}) > 1:
                sharing.across_splits.update(wnids)
    return sharing
