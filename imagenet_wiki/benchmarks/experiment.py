"""What a run is to do. The command line, recipes and records all speak in these types."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from imagenet_wiki.errors import Error

Text = Literal["article", "abstract", "names", "gloss", "names+gloss", "visual"]
Eval = Literal[
    "holdout", "validation", "test", "ilsvrc", "hops2", "hops3", "all",
    "mp500", "mp1000", "mp5000", "lp500", "lp1000", "lp5000",
]  # fmt: skip
Group = Literal["animal", "plant", "other"]
Preset = Literal["default", "paper"]
BackboneSaw = Literal["ilsvrc", "21k", "none", "unknown"]


class Strict(BaseModel):
    """A misspelt key is an error, not a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Input(Strict):
    """One text under one encoder. A run may join several."""

    encoder: str = Field(min_length=1)
    text: Text = "article"
    weight: float = Field(1.0, gt=0)
    # Word vectors
    idf: bool = False
    # Transformers
    max_tokens: int | None = Field(None, gt=0)
    token_pooling: Literal["mean", "sum", "cls"] = "mean"
    window_pooling: Literal["mean", "sum"] = "mean"
    # Both
    article_pooling: Literal["mean", "sum"] = "mean"


class Experiment(Strict):
    inputs: list[Input] = []
    model: Literal["simple", "cada-vae", "grounded", "eszsl", "conse", "ridge"] = "simple"
    preset: Preset = "default"
    settings: dict[str, Any] = {}
    eval: Eval = "validation"
    generalized: bool = False
    # Train without this group's classes or, as a control, without as many others.
    leave_out: Group | None = None
    control: bool = False
    images_per_class: int | None = Field(None, gt=0)


M = TypeVar("M", bound=BaseModel)


def parse(kind: type[M], values: Any, where: str) -> M:
    """Validate `values`, and turn the first complaint into one line."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        place = problem["loc"]
        key = ".".join(str(p + 1 if isinstance(p, int) else p) for p in place)
        if problem["type"] == "extra_forbidden":
            known = f" Choose from: {', '.join(kind.model_fields)}." if len(place) == 1 else ""
            raise Error(f"{where}: there is no {key}.{known}") from None
        if problem["type"] == "missing":
            raise Error(f"{where}: {key} is missing.") from None
        given = repr(problem["input"])[:80]
        raise Error(f"{where}: {key or 'it'} cannot be {given}. {problem['msg']}.") from None
