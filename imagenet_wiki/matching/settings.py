"""How to match."""

from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.errors import Error

METHODS = ("ranked", "paper")


@dataclass(frozen=True)
class MatchSettings:
    method: str = "ranked"


def load_settings(
    method: str = "ranked", rules: Path | None = None, threshold: float | None = None
) -> MatchSettings:
    if method not in METHODS:
        raise Error(f"--method {method} is none of {', '.join(METHODS)}.")
    return MatchSettings(method)
