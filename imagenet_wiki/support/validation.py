"""Checking what users write against a pydantic model, with a one-line message for a mistake."""

import reprlib
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from imagenet_wiki.support.messages import Error

ModelT = TypeVar("ModelT", bound=BaseModel)


class StrictModel(BaseModel):
    """A frozen pydantic model that refuses unknown keys, so that a misspelt key is not ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        """Check the keys before pydantic does, since our message suggests the right spelling."""
        if isinstance(values, dict):
            check_keys(values, cls.model_fields)
        return values


def check_keys(given: Iterable[str], known: Collection[str]) -> None:
    """Raise ValueError for the first given key that is not known, and suggest what was meant."""
    for key in given:
        if key not in known:
            nearest = get_close_matches(str(key), known, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(known)}."
            raise ValueError(f"there is no {key}. {hint}")


def validate_as(kind: type[ModelT], values: Any, where: str) -> ModelT:
    """Return `values` as an instance of the pydantic model `kind`, or raise a one-line Error.

    `where` opens the error's message, and says where the values came from: a file or an option.
    """
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise Error(_describe_problem(error.errors()[0], where)) from None


def _describe_problem(problem: Mapping[str, Any], where: str) -> str:
    """Word one of the problems that pydantic lists as a line for the user."""
    # People count a list's items from 1.
    steps = [step + 1 if isinstance(step, int) else step for step in problem["loc"]]
    key = ".".join(map(str, steps))
    if problem["type"] == "missing":
        return f"{where}: {key} is missing."
    if problem["type"] == "value_error":
        # This is one of our own checks, which words its own message.
        place = f"{where}, {key}" if key else where
        return f"{place}: {problem['ctx']['error']}"
    given = reprlib.repr(problem["input"])
    return f"{where}: {key or 'it'} cannot be {given}. {problem['msg']}."
