"""Reserve the classes that each reviewer has open, so that no two are handed the same class.

A claim is one reviewer's reservation. All the claims on a decision log are in one JSON file,
which git ignores. It lies beside the log, since each reviewer may have their own work folder.
"""

import json
import os
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from filelock import FileLock

from imagenet_wiki.support import atomic_write

# A claim ends this long after it was last renewed, so that someone who walks away blocks no one.
_CLAIM_SECONDS = 15 * 60
# After waiting this long for the file's lock, a review goes on without the lock.
_LOCK_TIMEOUT_SECONDS = 2
# Reviewers with different logins share the lock file.
_WRITABLE_BY_ALL = 0o666


class _Claim(TypedDict):
    by: str  # the reviewer's name
    browser: str  # the id of the reviewer's browser, or "" in a terminal
    host: str
    pid: int
    until: float  # when it expires, in seconds since the epoch
    wnids: list[str]  # the ids of the reserved classes


class Holder(NamedTuple):
    """Who has reserved a class."""

    name: str
    is_own_tab: bool  # whether it is only another tab of this reviewer's browser


class Claims:
    """One reviewer's access to the claims. If the file is unusable, a review goes on without it."""

    def __init__(self, log_path: Path, holder_id: str, browser_id: str):
        """`holder_id` is unique to a session, and the key of its claim. Tabs share `browser_id`."""
        self._path = log_path.parent / ".reviewing" / f"{log_path.stem}.json"
        self._holder_id = holder_id
        self._browser_id = browser_id
        lock_path = self._path.with_suffix(".lock")
        self._lock = FileLock(lock_path, _LOCK_TIMEOUT_SECONDS, mode=_WRITABLE_BY_ALL)
        self._other_claims: dict[str, _Claim] = {}  # by holder id

    @contextmanager
    def locked(self) -> Iterator[dict[str, Holder]]:
        """Lock the file, and yield the holders of other sessions' classes, by class id."""
        with ExitStack() as stack:
            # The lock's Timeout is an OSError too.
            with suppress(OSError):
                self._make_folder()
                stack.enter_context(self._lock)
            yield self._read_others()

    def reserve(self, reviewer: str, wnids: Iterable[str]) -> None:
        """Replace this reviewer's claim with a claim on these classes. Call it within `locked`."""
        own_claim = _Claim(
            by=reviewer,
            browser=self._browser_id,
            host=socket.gethostname(),
            pid=os.getpid(),
            until=time.time() + _CLAIM_SECONDS,
            wnids=list(wnids),
        )
        claims = dict(self._other_claims)
        if own_claim["wnids"]:
            claims[self._holder_id] = own_claim
        with suppress(OSError), atomic_write(self._path) as temporary:
            temporary.write_text(json.dumps(claims))

    def _make_folder(self) -> None:
        """Create the folder of the claims, with a .gitignore that hides all of it from git."""
        gitignore = self._path.with_name(".gitignore")
        if not gitignore.exists():
            gitignore.parent.mkdir(parents=True, exist_ok=True)
            gitignore.write_text("*\n")

    def _read_others(self) -> dict[str, Holder]:
        """Load the others' active claims, and return their holders by class id.

        A missing or damaged file counts as empty.
        """
        try:
            self._other_claims = {
                holder_id: claim
                for holder_id, claim in json.loads(self._path.read_bytes()).items()
                if holder_id != self._holder_id and _is_active(claim)
            }
            claims = self._other_claims.values()
            return {wnid: self._holder_of(claim) for claim in claims for wnid in claim["wnids"]}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self._other_claims = {}
            return {}

    def _holder_of(self, claim: _Claim) -> Holder:
        is_own_tab = bool(self._browser_id) and claim.get("browser") == self._browser_id
        return Holder(claim["by"], is_own_tab)


def _is_active(claim: _Claim) -> bool:
    """Tell whether a claim has not expired, and its process still runs as far as we can see."""
    if claim["until"] < time.time():
        return False
    if claim["host"] != socket.gethostname() or claim["pid"] == os.getpid():
        return True
    import psutil

    try:
        return psutil.Process(claim["pid"]).status() != psutil.STATUS_ZOMBIE
    except psutil.AccessDenied:
        # The process exists, and belongs to another user.
        return True
    except psutil.Error:
        return False
