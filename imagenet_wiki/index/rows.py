"""What the index holds of a title, and of a page. Tuples are quick to make, hash and send."""

from typing import NamedTuple

from imagenet_wiki.dumps.pages import Location
from imagenet_wiki.text.outline import DISAMBIGUATION


class TitleRow(NamedTuple):
    """A row of the `titles` table: an article or a redirect."""

    key: str
    title: str
    redirect: str | None
    fragment: str | None
    kind: str | None  # "disambiguation", "set index" or None
    shard: int
    row: int

    @property
    def is_disambiguation(self) -> bool:
        return self.kind == DISAMBIGUATION


class Target(NamedTuple):
    """The page that a title leads to, and the section if a redirect on the way named one."""

    entry: TitleRow
    fragment: str | None


class Outline(NamedTuple):
    """What the scan kept of a page: enough to match it, and to fetch it as an Article."""

    title: str
    page_id: int
    revision_id: int
    categories: tuple[str, ...]
    templates: tuple[str, ...]  # lower-case names of those above the lead
    description: str  # the short description
    opening: str  # wikitext, cut off anywhere; of a disambiguation or set-index page, its list
    file: int
    location: Location
