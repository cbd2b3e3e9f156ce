"""How to match: the shipped rules and weights, under what a user overrides."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.support import Error, warn
from imagenet_wiki.support.tables import read_toml
from imagenet_wiki.support.validation import Strict, check_keys, parse

METHODS = ("ranked", "paper")
RULES_FILE = Path(__file__).with_name("rules.toml")
WEIGHTS_FILE = Path(__file__).with_name("evidence") / "weights.toml"

# The rules files of earlier releases give weights to these signals, and must still open.
_RETIRED_SIGNALS = ("gloss_title", "gloss_in_lead")


def any_of(patterns: list[str]) -> str:
    """A regular expression for any of `patterns`. If there are none, it matches nothing."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
        re.compile(any_of([pattern]))
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{pattern[:80]!r} is not a regular expression ({error}).") from None
    return pattern


_Word = Annotated[str, StringConstraints(pattern=r"\S")]
_Pattern = Annotated[_Word, AfterValidator(_compiles)]


class _Table(Strict, strict=True):
    """TOML has types, so `"0.5"` and `true` are mistakes for a number."""


class CategoryRules(_Table):
    tie_steps: int = Field(ge=1, le=20)
    kind_steps: int = Field(ge=1, le=5)
    kind_share: float = Field(ge=0.01, le=1)


class KindRules(_Table):
    unless: list[_Word] = Field([])
    nouns: list[_Pattern] = Field([])
    categories: list[_Pattern] = Field([])
    certain: list[_Pattern] = Field([])
    infoboxes: list[_Pattern] = Field([])


class PaperRules(_Table):
    unwanted_steps: int = Field(ge=1, le=5)
    unwanted: list[_Pattern]
    spared: list[_Pattern]
    tie_steps: int = Field(ge=1, le=20)
    ties: dict[str, list[_Word]]


class Rules(_Table):
    """The content of rules.toml and weights.toml, which explain each."""

    threshold: float = Field(ge=0, le=1)
    refit_from: int = Field(ge=10)
    too_general: list[_Word]
    categories: CategoryRules
    ties: dict[str, list[_Word]]
    kinds: dict[str, KindRules]
    paper: PaperRules
    weights: dict[str, Annotated[float, Field(ge=-100, le=100)]]
    proposal_weights: dict[str, Annotated[float, Field(ge=-100, le=100)]]

    @field_validator("weights", "proposal_weights")
    @classmethod
    def _of_known_signals(cls, weights: dict[str, float], info: ValidationInfo) -> dict[str, float]:
        check_keys(weights, read_toml(WEIGHTS_FILE)[str(info.field_name)])
        return weights


@dataclass(frozen=True)
class MatchSettings:
    method: str
    rules: Rules
    taxonomy: Taxonomy | None = None  # WordNet, where the classes were described by it


def load_settings(
    method: str = "ranked", rules: str | Path | None = None, threshold: float | None = None
) -> MatchSettings:
    if method not in METHODS:
        raise Error(f"--method {method} is none of {', '.join(METHODS)}.")
    table = read_toml(RULES_FILE) | read_toml(WEIGHTS_FILE)
    if rules is not None:
        if not Path(rules).is_file():
            raise Error(f"--rules {rules}: there is no such file.")
        table = _merged(table, read_toml(Path(rules)))
        _drop_retired_weights(table, rules)
    checked = parse(Rules, table, str(rules or RULES_FILE))
    if threshold is not None:
        if method == "paper":
            raise Error("--method paper has no confidence, so --threshold does not apply to it.")
        checked = parse(Rules, table | {"threshold": threshold}, "--threshold")
    return MatchSettings(method, checked)


def _drop_retired_weights(table: dict[str, Any], path: str | Path) -> None:
    """Remove the weights of signals that the matcher does not have, and warn of each."""
    if not isinstance(table["weights"], dict):
        return  # Validation reports this mistake.
    for signal in _RETIRED_SIGNALS:
        if table["weights"].pop(signal, None) is not None:
            warn(f"{path}: the matcher no longer has the signal {signal}. Its weight is ignored.")


def _merged(shipped: Any, given: Any) -> Any:
    """Tables are merged key by key. Anything else replaces what was shipped."""
    if not (isinstance(shipped, dict) and isinstance(given, dict)):
        return given
    return shipped | {key: _merged(shipped.get(key), value) for key, value in given.items()}
