"""Whether we may open a connection, and where what it brings is kept."""

import os
from pathlib import Path


def is_offline(flag: bool = False) -> bool:
    """True for `--offline`, and for IMAGENET_WIKI_OFFLINE=1, which binds the Python API too."""
    return flag or os.environ.get("IMAGENET_WIKI_OFFLINE", "").lower() in {"1", "true", "yes", "on"}


def cache_folder() -> Path:
    """Where downloads are kept, for every project of this user."""
    from platformdirs import user_cache_path

    folder = os.environ.get("IMAGENET_WIKI_CACHE") or user_cache_path("imagenet-wiki", False)
    return Path(folder).expanduser().absolute()
