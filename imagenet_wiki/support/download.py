"""Downloads that resume, and that get their final name only once they are verified.

Until then, a file's bytes are in a hidden partial file in the same folder. A file is verified when
it has the size and the checksum that were published for it, where there are any.
"""

import hashlib
import re
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import unquote

from rich.filesize import decimal

from imagenet_wiki.support import progress
from imagenet_wiki.support.files import file_digest, file_lock
from imagenet_wiki.support.http import CONNECTIONS, UNENCODED, TryAgain, Web, WebError, retrying
from imagenet_wiki.support.messages import Error, say

# How often the main thread looks at what the downloading threads have done.
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class RemoteFile:
    """A file on a server."""

    url: str
    size: int = 0  # in bytes; 0 if it is not known
    checksum: str = ""  # as `sha1:HEX`; empty if none is published

    @property
    def name(self) -> str:
        """Return the file's name, which is the last part of its URL."""
        return Path(unquote(self.url)).name


@dataclass
class FileDownload:
    """The state of one file's download. One thread writes these fields, and another reads them."""

    file: RemoteFile
    path: Path  # where the file is once it is verified
    partial_path: Path  # where it is until then
    readable_bytes: int = 0  # how much of the file is on disk
    is_verified: bool = False
    # Whether the download had to start again from byte 0. If so, what was read before is void.
    was_restarted: bool = False


@dataclass
class DownloadBatch:
    """The downloads of one call of `download`, which run in background threads."""

    downloads: list[FileDownload]
    failure: BaseException | None = None  # the first exception in any of the threads
    is_abandoned: bool = False  # set to make the threads stop

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        """Block until `is_ready()` is true. If a download fails before that, raise its error."""
        while not is_ready():
            if self.failure:
                raise self.failure
            time.sleep(_POLL_SECONDS)

    def wait_for_all(self) -> None:
        """Block until every file is verified. If a download fails, raise its error."""
        self.wait_until(lambda: all(state.is_verified for state in self.downloads))


def download(
    web: Web,
    files: Sequence[RemoteFile],
    folder: Path,
    what: str,
    meanwhile: Callable[[DownloadBatch], None] = lambda _: None,
) -> list[Path]:
    """Download those of `files` that `folder` lacks, in order, and return the paths of all `files`.

    `what` names the files in messages. `meanwhile` is called once, in this thread, when the
    downloads have started, and may read the files as they arrive.
    """
    paths = [folder / file.name for file in files]
    if all(path.exists() for path in paths):
        return paths
    folder.mkdir(parents=True, exist_ok=True)
    with file_lock(folder / ".lock", str(folder)):
        batch = DownloadBatch([_state_on_disk(file, folder) for file in files])
        queue = deque(state for state in batch.downloads if not state.is_verified)
        total_bytes = sum(state.file.size for state in queue)
        resumed_bytes = sum(state.readable_bytes for state in queue)
        needed_bytes = total_bytes - resumed_bytes
        _check_disk_space(folder, needed_bytes, what)

        size = f" ({decimal(total_bytes)})" if total_bytes else ""
        resuming = f", resuming after {decimal(resumed_bytes)}" if resumed_bytes else ""
        say(f"Fetching {what}{size} into {folder}{resuming}.")
        with progress.bar("Downloading", max(needed_bytes, 1)) as advance:
            # The threads are daemons, so that Ctrl-C does not wait for a server that has stalled.
            for _ in range(min(CONNECTIONS, len(queue))):
                Thread(target=_work_through, args=(web, queue, batch, advance), daemon=True).start()
            try:
                meanwhile(batch)
                batch.wait_for_all()
            finally:
                batch.is_abandoned = True
    return paths


def content_range_start(content_range: str) -> int | None:
    """Return the first byte that a Content-Range header names: 100 for `bytes 100-199/500`."""
    match = re.match(r"bytes (\d+)-", content_range)
    return int(match[1]) if match else None


def _state_on_disk(file: RemoteFile, folder: Path) -> FileDownload:
    """Return the state of a file's download, as any earlier run left it in `folder`."""
    path = folder / file.name
    # The name depends on the content that is expected, so that two versions are never spliced.
    partial_path = folder / f".{file.name}.{file.checksum[-8:] or file.size}.part"
    readable_bytes = _size_or_zero(path) or _size_or_zero(partial_path)
    return FileDownload(file, path, partial_path, readable_bytes, is_verified=path.exists())


def _size_or_zero(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _check_disk_space(folder: Path, needed_bytes: int, what: str) -> None:
    """Raise Error if the folder's disk has too little room. `what` names the download."""
    free_bytes = shutil.disk_usage(folder).free
    if free_bytes < needed_bytes:
        raise Error(
            f"Downloading {what} needs {decimal(needed_bytes)}, and {folder} has only "
            f"{decimal(free_bytes)} free. Make room, or choose another disk with --dump-dir "
            "(for a dump) or IMAGENET_WIKI_CACHE."
        )


def _work_through(
    web: Web, queue: deque[FileDownload], batch: DownloadBatch, advance: Callable[[float], None]
) -> None:
    """Download and verify files from a queue that several threads share, until it is empty.

    An exception is left in `batch.failure`, for the main thread to raise. `advance` moves the
    progress bar by a number of bytes.
    """
    try:
        while not batch.is_abandoned:
            try:
                state = queue.popleft()
            except IndexError:
                return
            digest = _Transfer(web, state, batch, advance).run()
            _verify(state.file, state.partial_path, digest)
            state.partial_path.replace(state.path)
            state.is_verified = True
    except BaseException as error:
        batch.failure = batch.failure or error


class _Transfer:
    """The requests that fill one partial file, each resuming where the last one broke off."""

    def __init__(
        self, web: Web, state: FileDownload, batch: DownloadBatch, advance: Callable[[float], None]
    ):
        self._web = web
        self._state = state
        self._batch = batch
        self._advance = advance
        # The greatest length that the partial file has had, even if it was restarted since.
        self._most_bytes = _size_or_zero(state.partial_path)
        self._published_algorithm = state.file.checksum.partition(":")[0]
        is_in_hashlib = self._published_algorithm in hashlib.algorithms_guaranteed
        self._algorithm = self._published_algorithm if is_in_hashlib else "sha1"
        # The hash is worked out as the bytes come, since hashing a large file takes minutes.
        with state.partial_path.open("a+b") as partial_file:
            partial_file.seek(0)
            self._digest: Any = hashlib.file_digest(partial_file, self._algorithm)

    def run(self) -> str:
        """Download the rest of the file, and return the hash to compare with its checksum."""
        is_complete = False
        while not is_complete:
            is_complete = retrying(self._attempt)
        if self._published_algorithm == "git":
            # git hashes a file's size before its content, so this cannot be done on the way.
            return file_digest(self._state.partial_path, "git")
        return self._digest.hexdigest()

    def _attempt(self) -> bool:
        """Make one request for the rest of the file, and return whether the file is complete.

        A request that breaks off raises TryAgain only if it got no further than those before it.
        So the limit on retries does not end a download that is still making progress.
        """
        self._stop_if_abandoned()
        size = self._state.file.size
        # A file of unknown size is not resumed.
        start = _size_or_zero(self._state.partial_path) if size else 0
        if 0 < size <= start:
            return True
        most_bytes_before = self._most_bytes
        try:
            self._request_from(start)
        except TryAgain:
            if self._most_bytes == most_bytes_before:
                raise
            return False
        return True

    def _request_from(self, start: int) -> None:
        """Request the file from byte `start` on, and save what comes to the partial file."""
        file = self._state.file
        headers = {**UNENCODED, "Range": f"bytes={start}-"} if start else UNENCODED
        with self._web.request(file.url, headers=headers) as response:
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                # The server sends the whole file, whatever range we asked for.
                start = 0
            elif content_range_start(response.headers.get("Content-Range", "")) != start:
                raise WebError(f"{file.url} answered with another range than we asked for")
            if start == 0:
                self._forget_earlier_bytes()
            self._save(response.iter_bytes(), start)
            is_short = self._state.readable_bytes < file.size
            # Where there is a Content-Length, the HTTP client notices an early end itself.
            if is_short and "Content-Length" not in response.headers:
                raise TryAgain(f"the connection to {file.url} ended early")

    def _forget_earlier_bytes(self) -> None:
        """Reset the hash and the download's state, for a response that starts at byte 0."""
        if self._state.readable_bytes > 0:
            self._state.was_restarted = True
        self._state.readable_bytes = 0
        self._digest = hashlib.new(self._algorithm)

    def _save(self, pieces: Iterable[bytes], start: int) -> None:
        """Write the pieces of a response that begins at byte `start` to the partial file."""
        length = start
        with self._state.partial_path.open("ab" if start else "wb") as partial_file:
            for piece in pieces:
                self._stop_if_abandoned()
                length += partial_file.write(piece)
                partial_file.flush()
                self._digest.update(piece)
                self._state.readable_bytes = length
                self._advance(max(0, length - self._most_bytes))
                self._most_bytes = max(length, self._most_bytes)
                if 0 < self._state.file.size < length:
                    # The file is longer than was published, so it will fail its check anyway.
                    break

    def _stop_if_abandoned(self) -> None:
        if self._batch.is_abandoned:
            raise WebError("the download was abandoned")


def _verify(file: RemoteFile, partial_path: Path, digest: str) -> None:
    """Delete a download and raise WebError, unless its size and hash are the published ones."""
    algorithm, _, expected = file.checksum.partition(":")
    if file.size and _size_or_zero(partial_path) != file.size:
        fault = f"its size is not the published {file.size:,} bytes"
    elif algorithm and digest != expected.lower():
        fault = f"its {algorithm} checksum is {digest}, not {expected}"
    else:
        return
    partial_path.unlink()
    raise WebError(f"{file.url} came corrupt, and was discarded: {fault}")
