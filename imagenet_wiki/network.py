"""Whether we may open a connection."""

import os


def is_offline(flag: bool = False) -> bool:
    """True for `--offline`, and for IMAGENET_WIKI_OFFLINE=1, which binds the Python API too."""
    return flag or os.environ.get("IMAGENET_WIKI_OFFLINE", "").lower() in {"1", "true", "yes", "on"}
