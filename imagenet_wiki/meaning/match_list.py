"""Matching a list that may leave the meaning of its names to us."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.proposals import Proposals
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import Match
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.meaning.context import match_in_context
from imagenet_wiki.meaning.infer import as_guessed


class Matched(NamedTuple):
    classes: Sequence[ImageClass]  # with what their articles have shown of the list
    matches: dict[str, Match]
    looks_like: str = ""  # what most of a list of bare names is


def match_list(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
    linked: Mapping[str, tuple[str, ...]] | None = None,
    proposals: Proposals | None = None,
) -> Matched:
    """As `match_classes`, of a list that may leave the meaning of its names to us."""
    taxonomy = settings.taxonomy

    def match(some: Sequence[ImageClass]) -> dict[str, Match]:
        proposed = {c.wnid: proposals[c.wnid] for c in some if proposals and c.wnid in proposals}
        return match_classes(index, some, decided, settings, workers, linked, proposed)

    if settings.method == "paper" or not (taxonomy and any(c.given for c in classes)):
        return Matched(classes, match([as_guessed(c, taxonomy) for c in classes]))
    reading, matches = match_in_context(index, classes, match, taxonomy)
    return Matched(reading.classes, matches, reading.theme.said if reading.theme else "")
