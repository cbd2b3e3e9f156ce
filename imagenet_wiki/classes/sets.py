"""ImageNet's sets of classes, and their splits."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.model import SPLITS, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.support import Error

DEFAULT_SET = "imagenet-wiki"
SETS = {
    DEFAULT_SET: ("train", "validation", "test"),
    "1k": ("train", "validation"),
    "mp500": ("test",),
    "21k": SPLITS,
}


def members(name: str) -> list[str]:
    return [wnid for wnid, split in usual_splits().items() if split in SETS[name]]


@cache
def usual_splits() -> dict[str, str]:
    """The split of each of ImageNet's classes, by wnid, in sorted order."""
    table = tomllib.loads(Path(__file__).with_name("splits.toml").read_text(encoding="utf-8"))
    return dict(sorted((wnid, split) for split in SPLITS for wnid in table[split].split()))


def taxonomy_for(
    classes: Sequence[ImageClass], wordnet: str | Path | None = None
) -> Taxonomy | None:
    """WordNet's tree, if that is where `load_classes` found what any of these classes is."""
    if not any(c.meaning or (c.given and c.language == "en") for c in classes):
        return None
    try:
        return open_wordnet(None if wordnet is None else Path(wordnet), offline=True)
    except Error:
        if any(c.meaning or c.guesses for c in classes):
            raise
        return None  # `load_classes` went without it too, and said so.
