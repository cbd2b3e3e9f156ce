"""The names that we give to ImageNet's classes, where their list gives none of its own.

WordNet's first name for a class often misleads: a rooster is a "cock", and a rose hip a "hip".
curation/names.tsv has a model-labelled everyday name for each of ILSVRC's 1,000 classes and of
mp500. curation/names-brief.md describes its columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.proposals import bundled_proposals
from imagenet_wiki.support import read_table

# A wheel carries the file beside this module, and a checkout keeps it with the logs.
_PATHS = (Path(__file__).with_name("names.tsv"), Path(__file__).parents[2] / "curation/names.tsv")


@dataclass(frozen=True, slots=True)
class CuratedClass:
    """One line of names.tsv."""

    name: str
    is_bare: bool  # True if the name takes no "a", as "jeans" and "guacamole" do not
    photographs_show: str  # what they show instead, if that is not what the gloss says; else ""
    # Where the published list has no article, these give the nearest one, and any section of it.
    nearest_title: str
    nearest_section: str


@cache
def curated_classes() -> dict[str, CuratedClass]:
    """Return the lines of names.tsv, by WordNet id."""
    path = next(path for path in _PATHS if path.is_file())
    curated = {}
    for row in read_table(path, ["wnid", "name"]) or []:
        cells = row.cells
        title, _, section = cells["nearest_article"].partition("#")
        is_bare = cells["bare"] == "yes"
        curated[cells["wnid"]] = CuratedClass(
            cells["name"], is_bare, cells["photographs_show"], title, section
        )
    return curated


def curated_line(c: ImageClass) -> CuratedClass | None:
    """Return the line of names.tsv that names this class, or None if something else names it."""
    return None if c.is_named_by_list else curated_classes().get(c.synset)


def with_curated_name(c: ImageClass) -> ImageClass:
    """Return the class under the name that it should go by, unless its list has named it.

    That is the name in names.tsv, or else its proposal's plain name, or else WordNet's first.
    """
    if c.is_named_by_list:
        return c
    if line := curated_line(c):
        return replace(c, written_name=line.name)
    proposal = bundled_proposals().get(c.synset)
    return replace(c, written_name=proposal.plain_name if proposal else "")


def nearest_titles(classes: Sequence[ImageClass]) -> dict[str, str]:
    """Return the title of the nearest article for each of these classes that has one, by its id."""
    lines = {c.wnid: curated_classes().get(c.synset) for c in classes}
    return {wnid: line.nearest_title for wnid, line in lines.items() if line and line.nearest_title}
