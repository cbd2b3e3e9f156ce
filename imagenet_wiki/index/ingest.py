"""Making the index of a dump, or finishing one whose scan was interrupted.

The scan divides the dump into ranges, and a worker turns each range into a shard: a Parquet file
with a row for each page. The shards are then sorted into the tables of TABLES. Last comes the
manifest, a JSON file that marks the index as complete.
"""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.ranges import DumpRange, plan_ranges
from imagenet_wiki.index.catalogue import (
    DUMP_INFO_FILE,
    MANIFEST_FILE,
    list_indexes,
    write_dump_info,
)
from imagenet_wiki.index.database import add_view, connect, query
from imagenet_wiki.index.shards import scan, shard_path
from imagenet_wiki.support import Error, atomic_write, progress, say, warn, write_json
from imagenet_wiki.support.parallel import run_tasks
from imagenet_wiki.text.site import ARTICLE, CATEGORY

# The version of an index's files. Raise it when the shards' content or the ranges change.
FORMAT = 4

# Looking up one key in a sorted table reads one row group, so the groups are small.
_TABLE_OPTIONS = "FORMAT parquet, ROW_GROUP_SIZE 16384"
# The last bytes of every whole Parquet file.
_PARQUET_ENDING = b"PAR1"

# Where a title occurs twice, as in parts that overlap, this keeps only the later revision.
_NEWEST = "QUALIFY row_number() OVER (PARTITION BY title ORDER BY revision_id DESC, shard, row) = 1"
# The query that makes each of an index's tables, by the table's name.
TABLES = {
    # Every article and redirect.
    "titles": f"""SELECT key, title, redirect, fragment, kind, shard, row FROM shards
                  WHERE namespace = {ARTICLE} {_NEWEST} ORDER BY key, title""",
    # The titles' keys spelled backwards, so that keys that end alike lie together.
    "endings": "SELECT reverse(key) AS key FROM titles ORDER BY 1",
    # Every category, with the categories that it is in.
    "categories": f"""SELECT title, categories AS parents FROM shards
                      WHERE namespace = {CATEGORY} {_NEWEST} ORDER BY title""",
    # The other names that each article's opening gives its subject.
    "names": f"SELECT unnest(name_keys) AS key, title FROM shards WHERE namespace = {ARTICLE}",
}
_COUNT_PAGES = """SELECT count(*) - count(redirect), count(redirect),
                         (SELECT count(*) FROM categories), (SELECT max(timestamp) FROM shards)
                  FROM titles"""


def index_folder(dump: Dump, work: Path) -> Path:
    """Return the folder that the index of a dump has, or will have, in the work folder.

    It is named for the dump's fingerprint, so a changed dump gets a new folder, and a stray worker
    cannot write into another dump's index.
    """
    return work.absolute() / "index" / f"v{FORMAT}-{dump.fingerprint()}"


def indexed_dumps(work: Path) -> frozenset[str]:
    """Return the fingerprints of the dumps with an index in the work folder, complete or not."""
    return frozenset(path.name.partition("-")[2] for path in work.glob(f"index/v{FORMAT}-*"))


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """Return the manifest of the index in `folder`, or None if the index is unfinished or damaged.

    Its keys are `counts` (of articles, redirects and categories), `newest_revision` (a timestamp)
    and `shards` (how many there are).
    """
    try:
        manifest = dict(json.loads((folder / MANIFEST_FILE).read_bytes()))
    except (FileNotFoundError, ValueError):
        return None
    shard_count = manifest.get("shards") or len(list(folder.glob("shards/*.parquet")))
    tables = [folder / f"{name}.parquet" for name in TABLES]
    # Every index has at least one shard.
    shards = [shard_path(folder, number) for number in range(max(shard_count, 1))]
    return manifest if all(map(_is_whole_parquet, tables + shards)) else None


def build_index(
    dump: Dump, work: Path, workers: int | None = None, scheduler: str | None = None
) -> None:
    """Make the dump's index in the work folder, or finish or repair it. A complete one is left.

    `workers` is the number of processes, and `scheduler` the address of a Dask cluster to scan on
    instead. The caller holds the work folder's lock.
    """
    folder = index_folder(dump, work)
    if read_manifest(folder):
        say("The pages are unchanged since they were indexed: skipping the scan.")
        return
    if (folder / MANIFEST_FILE).exists():
        warn(f"The index of {dump.name} is damaged. Its damaged files will be made again.")
        (folder / MANIFEST_FILE).unlink()
    elif not folder.exists():
        _mention_other_indexes(work)

    (folder / "shards").mkdir(parents=True, exist_ok=True)
    # Shards from a scan during the download come without this file, and are no interruption.
    was_interrupted = (folder / DUMP_INFO_FILE).exists()
    write_dump_info(folder, dump)
    for leftover in folder.rglob(".*.tmp"):
        leftover.unlink(missing_ok=True)
    finished_shards = set(filter(_is_whole_parquet, (folder / "shards").iterdir()))
    if finished_shards and was_interrupted:
        say("Resuming the scan.")

    shards = []
    with progress.bar("Scanning the pages", dump.size) as advance:

        def unfinished_ranges() -> Iterator[DumpRange]:
            """Yield the ranges that have no shard yet, and list every range's shard in `shards`."""
            for task in plan_ranges(dump):
                shard = shard_path(folder, task.number)
                shards.append(shard)
                if shard in finished_shards:
                    advance(task.size)
                else:
                    yield task

        for task, _ in run_tasks(partial(scan, folder), unfinished_ranges(), workers, scheduler):
            if not shard_path(folder, task.number).exists():
                raise Error(f"The cluster's workers do not share {work} with this machine.")
            advance(task.size)

    if index_folder(dump, work) != folder:
        raise Error(f"{dump.path} changed while it was read. Is its download still running?")
    finish_index(folder, shards)


def finish_index(folder: Path, shards: list[Path]) -> None:
    """Sort the pages of all the shards into the index's tables, and then write its manifest."""
    with connect(folder) as database:
        add_view(database, "shards", shards)
        for name, select in TABLES.items():
            path = folder / f"{name}.parquet"
            with atomic_write(path) as temporary:
                query(database, f"COPY ({select}) TO ? ({_TABLE_OPTIONS})", [str(temporary)])
            add_view(database, name, [path])
        [(articles, redirects, categories, newest_revision)] = query(database, _COUNT_PAGES)
    manifest = {
        "counts": {"articles": articles, "redirects": redirects, "categories": categories},
        "newest_revision": newest_revision or "",
        "shards": len(shards),
    }
    write_json(folder / MANIFEST_FILE, manifest)


def _mention_other_indexes(work: Path) -> None:
    """Tell the user how much room the work folder's indexes take, if it has any."""
    others = list_indexes(work)
    if others:
        size = decimal(sum(other.size for other in others))
        say(f"{work} keeps its other indexes ({size}). `imagenet-wiki indexes` lists them.")


def _is_whole_parquet(path: Path) -> bool:
    """Return whether a Parquet file exists and has its end.

    A power cut can empty a file that was just renamed into place.
    """
    try:
        with path.open("rb") as file:
            file.seek(-len(_PARQUET_ENDING), os.SEEK_END)
            return file.read() == _PARQUET_ENDING
    except OSError:
        return False
