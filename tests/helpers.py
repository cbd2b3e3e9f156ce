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
