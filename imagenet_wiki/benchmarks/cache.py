"""A cache in the work folder for text encodings, image features and the digests of files."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.support import file_digest
from imagenet_wiki.support.disk_cache import DiskCache

# Raise this when the meaning of a cached value changes. Each format has a folder of its own.
_FORMAT = 2
# Digests end up in records and in their file names, so this length must not change.
DIGEST_LENGTH = 16


def digest(value: Any) -> str:
    """Return a short hexadecimal hash of anything that can be written as JSON."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


class Cache:
    """Arrays on disk, each under a key that is usually a digest of what produced it.

    Every write is committed at once, so an interrupted encoding resumes where it stopped.
    """

    def __init__(self, work: Path) -> None:
        self.folder = work / f"bench-{_FORMAT}"
        self._memo = DiskCache(self.folder / "cache.sqlite", str(_FORMAT), needs_room=True)

    def get(self, keys: list[str]) -> dict[str, np.ndarray]:
        """Return the cached array of each key. Keys that are not cached are left out."""
        return {
            key: np.frombuffer(bytearray(data), dtype).reshape(shape)
            for key, (dtype, shape, data) in self._memo.get(keys).items()
        }

    def put(self, arrays: dict[str, np.ndarray]) -> None:
        """Store each array under its key."""
        self._memo.put(
            {key: (array.dtype.str, array.shape, array.tobytes()) for key, array in arrays.items()}
        )

    def file_digest(self, path: Path) -> str:
        """Return a digest of the file's bytes.

        It is cached by the file's path, size and time, so that gigabytes are read only once.
        """
        status = path.stat()
        key = digest([str(path.resolve()), status.st_size, status.st_mtime_ns])
        value = self._memo.get([key]).get(key)
        if not value:
            value = file_digest(path)[:DIGEST_LENGTH]
            self._memo.put({key: value})
        return value
