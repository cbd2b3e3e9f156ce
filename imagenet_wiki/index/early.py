"""Scanning a dump while it downloads, so that little is left to do when the last byte has come.

The scan turns each range of the dump into a shard, which is one file of the index. A shard is first
written under `unverified/`, and counts only once its dump file has passed its checksum. When the
download ends, the shards are handed over to the usual scan (ingest.py). That scans any range that
could not be read early, and reports any real damage.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from imagenet_wiki.dumps.chunks import DumpFile
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.dumps.header import read_site
from imagenet_wiki.dumps.ranges import DumpRange, plan_ranges
from imagenet_wiki.index.catalogue import DUMP_INFO_FILE, write_dump_info
from imagenet_wiki.index.ingest import FORMAT, index_folder
from imagenet_wiki.index.shards import scan, shard_path
from imagenet_wiki.support import Error
from imagenet_wiki.support.disk_cache import make_cache_key
from imagenet_wiki.support.download import DownloadBatch, FileDownload
from imagenet_wiki.support.parallel import run_tasks

T = TypeVar("T")

# So many bytes past a range's end must have come before we scan it: its last page may run on.
_MARGIN_BYTES = 2**20
_UNVERIFIED_FOLDER = "unverified"


@dataclass
class EarlyScan:
    """The scan of one download. Call `run` while the files come, and `hand_over` afterwards."""

    work: Path  # the work folder
    workers: int | None  # how many processes scan; None for one a core
    lock: Callable[[], AbstractContextManager[None]]  # holds the work folder's lock
    _folder: Path | None = None  # where the shards wait for `hand_over`
    _expected_dump: Dump | None = None  # the dump as it will be once it has all come
    _scanned_inodes: set[int] = field(default_factory=set)

    def run(self, batch: DownloadBatch) -> None:
        """Scan a dump's files as they download, and return when all are verified.

        This returns early, with nothing done, unless the files are bz2 of known sizes and the first
        one has a readable header.
        """
        files = [download.file for download in batch.downloads]
        if not all(file.size and file.name.endswith(".bz2") for file in files):
            return
        dump = _wait_for_header(batch)
        if dump is None:
            return
        # An index is named for its dump's content, which we lack, so this one is named for what
        # the server lists. An interrupted download then finds its shards again.
        listing_key = make_cache_key([(file.name, file.size, file.checksum) for file in files])
        folder = self.work.absolute() / "index" / f"v{FORMAT}-{listing_key[:16]}"
        self._expected_dump = dump
        self._folder = folder
        with self.lock():
            if all(file.checksum for file in files):
                shutil.rmtree(folder / _UNVERIFIED_FOLDER, ignore_errors=True)
            else:
                # Without checksums, we cannot tell that an earlier run scanned the same content.
                shutil.rmtree(folder, ignore_errors=True)
            write_dump_info(folder, dump)
            (folder / "shards").mkdir(exist_ok=True)
            try:
                _scan_while_downloading(batch, dump, folder, self.workers)
                self._scanned_inodes = {download.path.stat().st_ino for download in batch.downloads}
            finally:
                has_shards = any((folder / "shards").iterdir())
                unwanted = folder / _UNVERIFIED_FOLDER if has_shards else folder
                shutil.rmtree(unwanted, ignore_errors=True)

    def hand_over(self, dump: Dump) -> None:
        """Make the early shards the start of the index of `dump`, the finished download.

        They are deleted instead if they are of other files, or if that index exists already.
        """
        if not (self._folder and self._folder.exists()):
            return
        is_what_we_scanned = self._was_scanned(dump)
        with self.lock():
            final_folder = index_folder(dump, self.work)
            if is_what_we_scanned and not final_folder.exists():
                # With this file, the usual scan would say that it resumes after an interruption.
                (self._folder / DUMP_INFO_FILE).unlink()
                self._folder.rename(final_folder)
            else:
                shutil.rmtree(self._folder)

    def _was_scanned(self, dump: Dump) -> bool:
        """Return whether `dump` is made of the very files that `run` scanned, in the same order."""
        expected = self._expected_dump
        if expected is None or expected.site != dump.site or _layout(expected) != _layout(dump):
            return False
        # Where the user has a file of the same name, it is kept in place of the downloaded one.
        return all(file.path.stat().st_ino in self._scanned_inodes for file in dump.files)


def _layout(dump: Dump) -> list[tuple[str, int, str]]:
    """Return the name, size and compression of each of a dump's files."""
    return [(file.path.name, file.size, file.compression) for file in dump.files]


def _wait_for_header(batch: DownloadBatch) -> Dump | None:
    """Wait for the start of the first file, and return the dump that the download will make.

    Returns None if that file's header cannot be read.
    """
    first = batch.downloads[0]
    batch.wait_until(lambda: first.is_verified or first.readable_bytes > 2 * _MARGIN_BYTES)
    site = _try_reading(first, read_site)
    if site is None:
        return None
    files = [DumpFile(download.path, download.file.size, "bz2") for download in batch.downloads]
    return Dump(first.path.parent, tuple(files), site)


def _scan_while_downloading(
    batch: DownloadBatch, dump: Dump, folder: Path, workers: int | None
) -> None:
    """Scan each range that has no shard in `folder` yet, as soon as its bytes have come."""
    unscanned = [task for task in plan_ranges(dump) if not shard_path(folder, task.number).exists()]
    jobs = _ranges_as_they_arrive(batch, unscanned)
    scan_job = partial(_try_scanning, folder / _UNVERIFIED_FOLDER)
    unverified: list[DumpRange] = []
    with closing(run_tasks(scan_job, jobs, workers)) as finished:
        for (task, _download), _result in finished:
            unverified = _accept_verified_shards(batch, folder, [*unverified, task])
    batch.wait_for_all()
    _accept_verified_shards(batch, folder, unverified)


def _ranges_as_they_arrive(
    batch: DownloadBatch, ranges: list[DumpRange]
) -> Iterator[tuple[DumpRange, FileDownload]]:
    """Yield each range once its bytes are on disk, with a snapshot of its file's download."""

    def has_arrived(task: DumpRange) -> bool:
        download = batch.downloads[task.file_number]
        return (
            download.is_verified
            or download.readable_bytes >= task.start + task.size + _MARGIN_BYTES
        )

    waiting = list(ranges)
    while waiting:
        batch.wait_until(lambda: any(map(has_arrived, waiting)))
        # A download may have restarted since, so there may be no such range after all.
        task = next(filter(has_arrived, waiting), None)
        if task:
            waiting.remove(task)
            yield task, replace(batch.downloads[task.file_number])


def _accept_verified_shards(
    batch: DownloadBatch, folder: Path, scanned: list[DumpRange]
) -> list[DumpRange]:
    """Move the shards of the `scanned` ranges into the index, where their file has been verified.

    Returns the ranges whose file is still downloading. A shard is not moved if its file's download
    was restarted, since it may have been made from other bytes than were verified.
    """
    still_unverified = []
    for task in scanned:
        download = batch.downloads[task.file_number]
        shard = shard_path(folder / _UNVERIFIED_FOLDER, task.number)
        if not download.is_verified:
            still_unverified.append(task)
        elif shard.exists() and not download.was_restarted:
            shard.replace(shard_path(folder, task.number))
    return still_unverified


def _try_scanning(folder: Path, job: tuple[DumpRange, FileDownload]) -> None:
    """Write the shard of one range under `folder`. A range that cannot be read gets no shard."""
    task, download = job
    _try_reading(download, lambda file: scan(folder, replace(task, file=file)))


def _try_reading(download: FileDownload, read: Callable[[DumpFile], T]) -> T | None:
    """Call `read` on a file that may still be downloading. Return its result, or None if it fails.

    The file is renamed when it is verified, which may be at any moment, so both paths are tried.
    """
    for path in (download.partial_path, download.path):
        with suppress(FileNotFoundError, Error):
            return read(DumpFile(path, download.file.size, "bz2"))
    return None
