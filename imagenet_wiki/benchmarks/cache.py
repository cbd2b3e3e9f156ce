"""Encodings and file digests, kept in the work folder under a digest of what produced them."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.support import file_digest
from imagenet_wiki.support.memo import Memo

_FORMAT = 2


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Cache:
    """Arrays by key. Each write is committed, so an interrupted encoding resumes."""

    def __init__(self, work: Path) -> None:
        self.folder = work / f"bench-{_FORMAT}"
        self._memo = Memo(self.folder / "cache.sqlite", str(_FORMAT), needs_room=True)

    def get(self, keys: list[str]) -> dict[str, np.ndarray]:
        return {
            key: np.frombuffer(bytearray(data), dtype).reshape(shape)
            for key, (dtype, shape, data) in self._memo.get(keys).items()
        }

    def put(self, arrays: dict[str, np.ndarray]) -> None:
        self._memo.put({key: (a.dtype.str, a.shape, a.tobytes()) for key, a in arrays.items()})

    def file_digest(self, path: Path) -> str:
        """A digest of the file's bytes. Gigabytes are read once, not at every run."""
        status = path.stat()
        key = digest([str(path.resolve()), status.st_size, status.st_mtime_ns])
        if not (value := self._memo.get([key]).get(key)):
            self._memo.put({key: (value := file_digest(path)[:16])})
        return value
