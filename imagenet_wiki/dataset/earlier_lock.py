"""Rebuilding from a lock of format 1, which does not hold its dataset's prompts."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq

from imagenet_wiki.classes.curated import with_curated_name
from imagenet_wiki.dataset.folder import is_intact
from imagenet_wiki.dataset.lock import FORMAT, Lock, versions
from imagenet_wiki.dataset.parts import Related, own_articles
from imagenet_wiki.dataset.prompts import list_prompts


def with_exported_prompts(lock: Lock, export: Path) -> Lock:
    """Give a lock that has no prompts those of its own data files, if they are whole in `export`.

    With them, it gives the same bytes as it did in the release that wrote it.
    """
    files = lock.files.get("default", {}).values()
    if lock.prompts or not all(is_intact(export, name) for name in files):
        return lock
    prompts = {}
    for name in files:
        table = pq.read_table(export / name, columns=["wnid", "prompts", "prompt_sources"])
        for row in table.to_pylist():
            prompts[row["wnid"]] = dict(zip(row["prompts"], row["prompt_sources"], strict=True))
    if any(c.wnid not in prompts for c in lock.classes):  # The lock was edited.
        return lock
    return replace(lock, prompts=prompts)


def upgraded(lock: Lock, chosen: Mapping[str, Related]) -> Lock:
    """Return the lock in today's format: the same classes and articles, named and prompted anew."""
    classes = [with_curated_name(c) for c in lock.classes]
    articles = {wnid: own_articles(related) for wnid, related in chosen.items()}
    prompts = list_prompts(classes, articles, lock.style)
    return replace(lock, classes=classes, prompts=prompts, format=FORMAT, versions=versions())
