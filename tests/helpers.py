import os
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "imagenet_wiki"]


def require(present, reason):
    """Skip a test that lacks data or a system package; where all must run, fail it."""
    if not present:
        (pytest.fail if os.environ.get("IMAGENET_WIKI_NO_SKIPS") else pytest.skip)(reason)


def files_in(folder):
    """The bytes of every file under `folder`, by relative path."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
