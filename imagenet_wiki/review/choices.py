"""Each class's articles and status: people's choices first, then the matcher's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Match
from imagenet_wiki.sources.correspondences import Correspondences

STATUSES = ("reviewed", "published", "automatic", "pending", "unmatched")
BY_PEOPLE = ("reviewed", "published")
QUEUED = ("pending", "unmatched")


@dataclass(frozen=True)
class Choice:
    status: str
    titles: tuple[str, ...] = ()  # of pages in the index, with redirects followed


def settled_choices(
    index: Index, classes: Sequence[ImageClass], published: Correspondences, curation: Path
) -> dict[str, Choice]:
    """The classes that the decision log or the imported list settles, whatever the matcher says."""
    targets = index.resolve(title for titles in published.values() for title in titles)
    settled = {}
    for c in classes:
        if (listed := published.get(c.wnid)) is not None:
            titles = tuple(dict.fromkeys(targets[t].entry.title for t in listed if t in targets))
            if titles or not listed:
                settled[c.wnid] = Choice("published", titles)
    return settled


def all_choices(
    classes: Sequence[ImageClass],
    settled: Mapping[str, Choice],
    matches: Mapping[str, Match],
    best_guess: bool = False,
) -> dict[str, Choice]:
    return {
        c.wnid: settled.get(c.wnid) or _by_matcher(matches[c.wnid], best_guess) for c in classes
    }


def _by_matcher(match: Match, best_guess: bool) -> Choice:
    if not match.candidates:
        return Choice("unmatched")
    top = (match.candidates[0].title,)
    if match.automatic:
        return Choice("automatic", top)
    return Choice("pending", top if best_guess else ())
