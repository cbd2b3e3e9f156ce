"""`--links`: other people's links from classes to articles, which are evidence and not answers."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.correspondences import Correspondences, key_by_class_id
from imagenet_wiki.options import NONE
from imagenet_wiki.support import Error, warn
from imagenet_wiki.wiki.cache import Unanswered
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.wikidata import linked_titles

WIKIDATA = "wikidata"
# A lock file of an earlier release says this where Wikidata's links were not to be had.
UNAVAILABLE = "unavailable"


def load_links(
    option: str | Path | None,
    classes: Sequence[ImageClass],
    wiki: str,
    client: WikiClient,
) -> tuple[Correspondences, str | Path]:
    """Return the linked titles by class id, and what a lock file records as their source.

    `option` is the value of `--links`. Of Wikidata's links, those to `wiki` are taken.
    """
    if option is None or option == NONE:
        return {}, NONE
    if option != WIKIDATA:
        return _read_links(option, classes), option
    items_by_class = {
        c.wnid: wikidata_items()[c.synset] for c in classes if c.synset in wikidata_items()
    }
    if not items_by_class:
        warn("--links wikidata is not used: it has links only for classes that are given by wnid.")
    all_items = sorted({item for items in items_by_class.values() for item in items})
    try:
        titles = linked_titles(client, all_items, wiki)
    except Unanswered as error:
        raise Error(
            f"Wikidata's links could not be fetched: {error.cause}. Try again later, or build "
            "with --links none."
        ) from None
    links = {}
    for wnid, items in items_by_class.items():
        linked = tuple(filter(None, (titles[item] for item in items)))
        if linked:
            links[wnid] = linked
    return links, WIKIDATA


def _read_links(path: str | Path, classes: Sequence[ImageClass]) -> Correspondences:
    """Return the titles that a file or folder of the user's gives these classes, by class id."""
    if not Path(path).exists():
        raise Error(f"--links {path} is neither `wikidata`, `none`, a file nor a folder.")
    listed = key_by_class_id(read_alignment(path), classes, str(path))
    empty = sum(not titles for titles in listed.values())
    if empty:
        warn(f"{path}: lines that give no title are no links, and are not used ({empty:,}).")
    return {wnid: titles for wnid, titles in listed.items() if titles}


@cache
def wikidata_items() -> dict[str, list[str]]:
    """Return the ids of the Wikidata items of each wnid that the bundled table links."""
    table = files("imagenet_wiki.classes").joinpath("wikidata.toml").read_text(encoding="utf-8")
    # An entry is `wnid=item`, with a + between several items.
    pairs = (entry.split("=") for entry in tomllib.loads(table)["items"].split())
    return {wnid: items.split("+") for wnid, items in pairs}
