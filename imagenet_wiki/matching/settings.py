"""How to match: the shipped rules and weights, under what a user overrides."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from imagenet_wiki.errors import Error
from imagenet_wiki.tables import read_text

METHODS = ("ranked", "paper")
RULES_FILE = Path(__file__).with_name("rules.toml")
WEIGHTS_FILE = Path(__file__).with_name("weights.toml")

_KIND: dict[str, list[str]] = {
    key: [] for key in ("unless", "nouns", "categories", "certain", "infoboxes")
}
# Tables that take keys of the user's own, and what such a key holds.
_OPEN_TABLES: dict[str, Any] = {"ties": [], "paper.ties": [], "kinds": _KIND}
_PATTERNS = ("nouns", "categories", "certain", "infoboxes", "unwanted", "spared")
_RANGES = {
    "threshold": (0, 1),
    "refit_from": (10, 10**9),
    "categories.tie_steps": (1, 20),
    "categories.kind_steps": (1, 5),
    "categories.kind_share": (0.01, 1),
    "paper.unwanted_steps": (1, 5),
    "paper.tie_steps": (1, 20),
}
_WEIGHT_RANGE = (-100, 100)


@dataclass(frozen=True)
class Rules:
    """The content of rules.toml, which explains each."""

    threshold: float
    refit_from: int
    too_general: list[str]
    categories: dict[str, Any]
    ties: dict[str, list[str]]
    kinds: dict[str, dict[str, list[str]]]
    paper: dict[str, Any]
    weights: dict[str, float]


@dataclass(frozen=True)
class MatchSettings:
    method: str
    rules: Rules


def load_settings(
    method: str = "ranked", rules: Path | None = None, threshold: float | None = None
) -> MatchSettings:
    if method not in METHODS:
        raise Error(f"--method {method} is none of {', '.join(METHODS)}.")
    table = _read(RULES_FILE) | _read(WEIGHTS_FILE)
    if rules is not None:
        if not Path(rules).is_file():
            raise Error(f"--rules {rules}: there is no such file.")
        table = _merged(table, _read(Path(rules)), "", str(rules))
    if threshold is not None:
        if method == "paper":
            raise Error("--method paper has no confidence, so --threshold does not apply to it.")
        table = _merged(table, {"threshold": threshold}, "", "--threshold")
    return MatchSettings(method, Rules(**table))


def any_of(patterns: list[str]) -> str:
    """A regular expression for any of `patterns`. If there are none, it matches nothing."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise Error(f"{path} is not valid TOML: {error}.") from None


def _merged(default: Any, given: Any, name: str, source: str) -> Any:
    """`given` laid over `default`, whose shape it must have."""
    if isinstance(default, list):
        return _checked_list(given, name, source)
    if not isinstance(default, dict):
        low, high = _RANGES.get(name, _WEIGHT_RANGE)
        allowed = (int,) if isinstance(default, int) else (int, float)
        if type(given) not in allowed or not low <= given <= high:
            number = "a whole number" if allowed == (int,) else "a number"
            raise Error(f"{source}: {name} must be {number} from {low} to {high:,}, not {given!r}.")
        return given
    if not isinstance(given, dict):
        raise Error(f"{source}: {name} must be a table, under the heading [{name}].")
    merged = dict(default)
    for key, value in given.items():
        full = f"{name}.{key}".lstrip(".")
        if key not in default and name not in _OPEN_TABLES:
            nearest = get_close_matches(key, default, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else f"{RULES_FILE} has them all."
            raise Error(f"{source}: there is no rule called {full}. {hint}")
        merged[key] = _merged(default.get(key, _OPEN_TABLES.get(name)), value, full, source)
    return merged


def _checked_list(given: Any, name: str, source: str) -> list[str]:
    if not isinstance(given, list) or not all(isinstance(s, str) and s.strip() for s in given):
        raise Error(f'{source}: {name} must be a list of quoted words, such as ["one", "two"].')
    for pattern in given if name.rpartition(".")[2] in _PATTERNS else ():
        try:
            re.compile(pattern)
            re.compile(any_of([pattern]))
        except re.error as error:
            raise Error(
                f"{source}: {pattern!r} in {name} is not a regular expression ({error.msg})."
            ) from None
    return given
