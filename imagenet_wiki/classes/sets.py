"""The sets of ImageNet's classes that `--classes` takes by name, and each class's usual split.

A wnid, such as n01440764, is ImageNet's id for a class. splits.toml lists them, with its sources.
"""

import tomllib
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.model import SPLITS

DEFAULT_SET = "imagenet-wiki"
# The splits that each set is made of.
SETS = {
    DEFAULT_SET: ("train", "validation", "test"),
    "1k": ("train", "validation"),
    "mp500": ("test",),
    "21k": SPLITS,
}


def wnids_in_set(name: str) -> list[str]:
    """Return the sorted wnids of one of SETS, such as "1k"."""
    return [wnid for wnid, split in usual_splits().items() if split in SETS[name]]


@cache
def usual_splits() -> dict[str, str]:
    """Return the split of each of ImageNet's classes, keyed by wnid and in the wnids' order."""
    table = tomllib.loads(Path(__file__).with_name("splits.toml").read_text(encoding="utf-8"))
    split_by_wnid = {wnid: split for split in SPLITS for wnid in table[split].split()}
    return dict(sorted(split_by_wnid.items()))
