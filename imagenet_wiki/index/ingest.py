"""The pass over a dump that makes its index, or finishes one that was interrupted."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.ranges import DumpRange, plan
from imagenet_wiki.index.catalogue import ABOUT, MANIFEST, list_indexes
from imagenet_wiki.index.database import add_view, connect, query
from imagenet_wiki.index.shards import scan, shard_path
from imagenet_wiki.support import Error, progress, replacing, say, warn, write_json
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text.site import ARTICLE, CATEGORY

FORMAT = 4  # Raise it when the shards' content or the division into tasks changes.
_PARQUET = "FORMAT parquet, ROW_GROUP_SIZE 16384"  # A look-up reads one group of a sorted table.

# Where a title occurs twice, as in parts that overlap, the later revision stands.
_NEWEST = "QUALIFY row_number() OVER (PARTITION BY title ORDER BY revision_id DESC, shard, row) = 1"
TABLES = {
    "titles": f"""SELECT key, title, redirect, fragment, kind, shard, row FROM shards
                  WHERE namespace = {ARTICLE} {_NEWEST} ORDER BY key, title""",
    # Sorted by their reverse, keys that end alike lie together.
    "endings": "SELECT reverse(key) AS key FROM titles ORDER BY 1",
    "categories": f"""SELECT title, categories AS parents FROM shards
                      WHERE namespace = {CATEGORY} {_NEWEST} ORDER BY title""",
    "names": f"SELECT unnest(name_keys) AS key, title FROM shards WHERE namespace = {ARTICLE}",
}


def index_folder(dump: Dump, work: Path) -> Path:
    """Named for the dump's state, so that a stray worker cannot write into another dump's index."""
    return work.absolute() / "index" / f"v{FORMAT}-{dump.fingerprint()}"


def indexed_dumps(work: Path) -> frozenset[str]:
    """The fingerprints of the dumps whose index the work folder holds, or has begun."""
    return frozenset(path.name.partition("-")[2] for path in work.glob(f"index/v{FORMAT}-*"))


def _is_whole(path: Path) -> bool:
    """Whether a Parquet file has its end. A power cut can empty one that was just renamed."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-4, os.SEEK_END)
        return file.read() == b"PAR1"
    return False


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """None unless the index is complete, and all its files are whole."""
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError):
        return None
    count = manifest.get("shards") or len(list(folder.glob("shards/*.parquet")))
    files = [folder / f"{name}.parquet" for name in TABLES]
    files += [shard_path(folder, number) for number in range(max(count, 1))]
    return manifest if all(map(_is_whole, files)) else None


def build_index(
    dump: Dump, work: Path, workers: int | None = None, scheduler: str | None = None
) -> None:
    """The caller holds the work folder's lock."""
    folder = index_folder(dump, work)
    if read_manifest(folder):
        say(f"{dump.name} is unchanged since it was indexed: skipping the scan.")
        return
    if (folder / MANIFEST).exists():
        warn(f"The index of {dump.name} is damaged. What it has lost is made again.")
        (folder / MANIFEST).unlink()
    elif not folder.exists() and (others := list_indexes(work)):
        size = decimal(sum(other.size for other in others))
        say(f"{work} keeps its other indexes ({size}). `imagenet-wiki indexes` lists them.")
    (folder / "shards").mkdir(parents=True, exist_ok=True)
    was_begun = (folder / ABOUT).exists()
    write_json(folder / ABOUT, {"name": dump.name, "path": str(dump.path)})
    for leftover in folder.rglob(".*.tmp"):
        leftover.unlink(missing_ok=True)

    shards: list[Path] = []
    finished = set(filter(_is_whole, (folder / "shards").iterdir()))
    if finished and was_begun:
        say("Resuming the scan.")
    with progress.bar("Scanning the dump", dump.size) as advance:

        def unfinished() -> Iterator[DumpRange]:
            for task in plan(dump):
                shards.append(shard_path(folder, task.number))
                if shards[-1] in finished:
                    advance(task.size)
                else:
                    yield task

        for task, _ in run_tasks(partial(scan, folder), unfinished(), workers, scheduler):
            if not shard_path(folder, task.number).exists():
                raise Error(f"The cluster's workers do not share {work} with this machine.")
            advance(task.size)
    if index_folder(dump, work) != folder:
        raise Error(f"{dump.path} changed while it was read. Is its download still running?")
    finish_index(folder, shards)


def finish_index(folder: Path, shards: list[Path]) -> None:
    """Sort the titles and categories into tables of their own, then mark the index complete."""
    with connect(folder) as database:
        add_view(database, "shards", shards)
        for name, select in TABLES.items():
            with replacing(folder / f"{name}.parquet") as temporary:
                query(database, f"COPY ({select}) TO ? ({_PARQUET})", [str(temporary)])
            add_view(database, name, [folder / f"{name}.parquet"])
        [(articles, redirects, categories, newest)] = query(
            database,
            """SELECT count(*) - count(redirect), count(redirect),
                      (SELECT count(*) FROM categories), (SELECT max(timestamp) FROM shards)
               FROM titles""",
        )
    counts = {"articles": articles, "redirects": redirects, "categories": categories}
    write_json(
        folder / MANIFEST,
        {"counts": counts, "newest_revision": newest or "", "shards": len(shards)},
    )
