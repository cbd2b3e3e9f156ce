"""What the index knows of a title, and of a page. They are tuples, to be quick to hash and send."""

from typing import NamedTuple

from imagenet_wiki.dumps.pages import Location
from imagenet_wiki.text.outline import DISAMBIGUATION


class TitleRow(NamedTuple):
    """A row of the `titles` table: an article or a redirect."""

    key: str  # the title without case, accents, spaces or qualifier: `redfox`
    title: str
    redirect: str | None  # the title that a redirect points to; None for an article
    fragment: str | None  # the section that a redirect points to
    kind: str | None  # "disambiguation", "set index", or None for an ordinary page
    shard: int  # the number of the index's file that holds the page's outline
    row: int  # the page's row in that file

    @property
    def is_disambiguation(self) -> bool:
        """Return whether the page only lists the meanings of its title."""
        return self.kind == DISAMBIGUATION


class Target(NamedTuple):
    """The page to which a title leads, once its redirects have been followed."""

    entry: TitleRow
    fragment: str | None  # the section, if a redirect on the way named one


class Outline(NamedTuple):
    """What the scan kept of a page: enough to match it to a class, and to find its whole text."""

    title: str
    page_id: int
    revision_id: int
    categories: tuple[str, ...]
    templates: tuple[str, ...]  # the lower-case names of the templates above the first paragraph
    description: str  # the page's short description
    # The first wikitext, cut off anywhere. For a disambiguation or set-index page, its list.
    opening: str
    file: int  # the place of the page's file in `Dump.files`
    location: Location  # where the page lies in that file
