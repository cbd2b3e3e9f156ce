"""The titles that people have chosen for a build's classes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from imagenet_wiki.sources.correspondences import Correspondences


@dataclass(frozen=True)
class Wanted:
    wnids: Sequence[str] = ()
    published: Correspondences = field(default_factory=dict)
    reviewed: Correspondences = field(default_factory=dict)

    @property
    def titles(self) -> list[str]:
        """With those that a review overrode: undoing it brings them back."""
        lists = (self.published, self.reviewed)
        return sorted({t for wnid in self.wnids for listed in lists for t in listed.get(wnid, ())})

    def undecided(self, absent: Collection[str] = ()) -> list[str]:
        """The classes that are left to the matcher, in a source that lacks the `absent` titles."""
        return [wnid for wnid in self.wnids if not self._is_decided(wnid, absent)]

    def _is_decided(self, wnid: str, absent: Collection[str]) -> bool:
        if (titles := self.reviewed.get(wnid)) is not None:
            return not any(title in absent for title in titles)
        titles = self.published.get(wnid)
        return titles == () or any(title not in absent for title in titles or ())
