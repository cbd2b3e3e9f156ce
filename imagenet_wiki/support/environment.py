"""The default folders, and the settings that come from environment variables."""

import os
from pathlib import Path

# The defaults of --work, --curation and --out, relative to the folder in which a command runs.
DEFAULT_WORK_FOLDER = Path(".imagenet-wiki")  # a cache: indexes, matches and rendered articles
DEFAULT_CURATION_FOLDER = Path("curation")  # people's work, such as the decision logs
DEFAULT_OUT_FOLDER = Path("imagenet-wiki")  # the exported dataset

_TRUE_VALUES = {"1", "true", "yes", "on"}


def is_offline(flag: bool = False) -> bool:
    """Return whether network connections are forbidden.

    `flag` is the value of `--offline`. Setting IMAGENET_WIKI_OFFLINE=1 has the same effect, on the
    commands and on the Python API alike.
    """
    return flag or os.environ.get("IMAGENET_WIKI_OFFLINE", "").lower() in _TRUE_VALUES


def cache_folder() -> Path:
    """Return the folder that holds downloads for all of this user's projects.

    That is IMAGENET_WIKI_CACHE if it is set, or else the system's usual place for a cache.
    """
    from platformdirs import user_cache_path

    folder = os.environ.get("IMAGENET_WIKI_CACHE")
    if folder:
        return Path(folder).expanduser().absolute()
    return user_cache_path("imagenet-wiki", appauthor=False).expanduser().absolute()
