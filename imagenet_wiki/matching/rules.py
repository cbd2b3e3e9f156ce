"""The matcher's settings: the shipped rules.toml and weights.toml, and a user's changes to them.

Those two files explain every field of the models here.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.support import Error, warn
from imagenet_wiki.support.tables import read_toml
from imagenet_wiki.support.validation import StrictModel, check_keys, validate_as

METHODS = ("ranked", "paper")
RULES_FILE = Path(__file__).with_name("rules.toml")
WEIGHTS_FILE = Path(__file__).with_name("evidence") / "weights.toml"

# The rules files of earlier releases give weights to these signals, and must still open.
_RETIRED_SIGNALS = ("gloss_title", "gloss_in_lead")


def any_of(patterns: list[str]) -> str:
    """Return a regular expression for any of `patterns`. With no patterns, it never matches."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def _check_pattern(pattern: str) -> str:
    """Return the pattern, or raise ValueError unless it compiles both alone and within a group."""
    try:
        re.compile(pattern)
        re.compile(any_of([pattern]))
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{pattern[:80]!r} is not a regular expression ({error}).") from None
    return pattern


_NonBlank = Annotated[str, StringConstraints(pattern=r"\S")]
_Pattern = Annotated[_NonBlank, AfterValidator(_check_pattern)]

_Weight = Annotated[float, Field(ge=-100, le=100)]


class _Table(StrictModel, strict=True):
    """A table of a rules file. TOML has types, so `"0.5"` or `true` for a number is a mistake."""


class CategoryRules(_Table):
    tie_steps: int = Field(ge=1, le=20)
    kind_steps: int = Field(ge=1, le=5)
    kind_share: float = Field(ge=0.01, le=1)


class KindRules(_Table):
    unless: list[_NonBlank] = Field([])
    nouns: list[_Pattern] = Field([])
    categories: list[_Pattern] = Field([])
    certain: list[_Pattern] = Field([])
    infoboxes: list[_Pattern] = Field([])


class PaperRules(_Table):
    unwanted_steps: int = Field(ge=1, le=5)
    unwanted: list[_Pattern]
    spared: list[_Pattern]
    tie_steps: int = Field(ge=1, le=20)
    ties: dict[str, list[_NonBlank]]


class Rules(_Table):
    """The content of rules.toml and weights.toml."""

    threshold: float = Field(ge=0, le=1)
    refit_from: int = Field(ge=10)
    too_general: list[_NonBlank]
    categories: CategoryRules
    ties: dict[str, list[_NonBlank]]
    kinds: dict[str, KindRules]
    paper: PaperRules
    weights: dict[str, _Weight]
    proposal_weights: dict[str, _Weight]
    photograph_weights: dict[str, _Weight]

    @field_validator("weights", "proposal_weights", "photograph_weights")
    @classmethod
    def _check_names(cls, weights: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        """Refuse a weight for a signal that the shipped file does not have."""
        check_keys(weights, read_toml(WEIGHTS_FILE)[str(info.field_name)])
        return weights


@dataclass(frozen=True)
class MatchSettings:
    """All that the matcher needs to know besides the classes and the wiki."""

    method: str  # one of METHODS
    rules: Rules
    taxonomy: Taxonomy | None = None  # WordNet, if it describes the classes


def load_settings(
    method: str = "ranked", rules: str | Path | None = None, threshold: float | None = None
) -> MatchSettings:
    """Return the shipped settings, with the user's changes checked and applied.

    `rules` is the path of the user's own rules file. `threshold` overrides that file's and ours.
    """
    if method not in METHODS:
        raise Error(f"--method {method} is none of {', '.join(METHODS)}.")
    table = read_toml(RULES_FILE) | read_toml(WEIGHTS_FILE)
    if rules is not None:
        if not Path(rules).is_file():
            raise Error(f"--rules {rules}: there is no such file.")
        table = _merge(table, read_toml(Path(rules)))
        _drop_retired_weights(table, rules)
    checked = validate_as(Rules, table, str(rules or RULES_FILE))
    if threshold is not None:
        if method == "paper":
            raise Error("--method paper has no confidence, so --threshold does not apply to it.")
        checked = validate_as(Rules, table | {"threshold": threshold}, "--threshold")
    return MatchSettings(method, checked)


def _drop_retired_weights(table: dict[str, Any], path: str | Path) -> None:
    """Remove the weights of signals that the matcher does not have, and warn of each."""
    if not isinstance(table["weights"], dict):
        return  # Validation reports this mistake.
    for signal in _RETIRED_SIGNALS:
        if table["weights"].pop(signal, None) is not None:
            warn(f"{path}: the matcher no longer has the signal {signal}. Its weight is ignored.")


def _merge(shipped: Any, given: Any) -> Any:
    """Lay the user's `given` value over the shipped one. Tables merge by key; all else replaces."""
    if not (isinstance(shipped, dict) and isinstance(given, dict)):
        return given
    return shipped | {key: _merge(shipped.get(key), value) for key, value in given.items()}
