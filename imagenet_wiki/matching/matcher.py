"""Names against titles and redirects."""

from collections.abc import Mapping, Sequence

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.matching.settings import MatchSettings
from imagenet_wiki.wiki import title_key


def match_classes(
    index: Index,
    classes: Sequence[ImageClass],
    decided: Mapping[str, tuple[str, ...]],
    settings: MatchSettings,
    workers: int | None = None,
) -> dict[str, Match]:
    """A match for every class. `decided` has the articles that people chose, to learn from."""
    entries = index.by_key(title_key(name) for c in classes for name in c.names)
    targets = index.resolve(entry.title for found in entries.values() for entry in found)
    matches = {}
    for c in classes:
        found = [targets.get(e.title) for name in c.names for e in entries.get(title_key(name), [])]
        titles = dict.fromkeys(t.entry.title for t in found if t and not t.entry.is_disambiguation)
        candidates = tuple(Candidate(title, 1 / len(titles)) for title in titles)
        matches[c.wnid] = Match(candidates, automatic=len(titles) == 1)
    return matches
