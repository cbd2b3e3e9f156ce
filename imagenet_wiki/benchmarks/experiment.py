"""The description of what a run is to do, shared by the command line, recipes and records.

A zero-shot model trains on the images and texts of the *seen* classes, and is scored on the
*unseen* classes, which it knows only by their texts. docs/benchmarks.md explains each option.
"""

from typing import Any, Literal, get_args

from pydantic import Field, field_validator

from imagenet_wiki.benchmarks.plugins import is_plugin_name
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.support.validation import StrictModel, check_keys

# The values of `--text`: what describes a class.
Text = Literal["article", "abstract", "names", "gloss", "names+gloss", "visual", "prompts"]
# The values of `--eval`: which classes are unseen. Those from "hops2" on are Xian et al.'s splits.
Eval = Literal[
    "holdout", "subtrees", "validation", "test", "ilsvrc", "train", "extra", "hops2", "hops3",
    "all", "mp500", "mp1000", "mp5000", "lp500", "lp1000", "lp5000",
]  # fmt: skip
# These values of `--eval` deal the training classes into folds, and each seed holds one fold out.
CROSS_VALIDATED = ("holdout", "subtrees")
Group = Literal["animal", "plant", "other"]
Preset = Literal["default", "paper"]
# What the backbone, the network that made the image features, was trained on.
BackboneSaw = Literal["ilsvrc", "21k", "web", "none", "unknown"]


def is_prompt_file(text: str) -> bool:
    """Tell whether a value of `--text` is the path of a JSON file of prompts."""
    return text.lower().endswith(".json")


class Input(StrictModel):
    """One kind of text, with the encoder that turns it into vectors. A run may join several."""

    encoder: str = Field(min_length=1)
    text: str = "article"  # a `Text`, or the path of a JSON file of prompts
    weight: float = Field(default=1.0, gt=0)  # relative to the run's other inputs
    idf: bool = False  # word vectors only: weight each word by its rarity
    max_tokens: int | None = Field(default=None, gt=0)  # transformers only: cut each text here
    token_pooling: Literal["mean", "sum", "cls"] = "mean"  # transformers only
    window_pooling: Literal["mean", "sum"] = "mean"  # transformers only
    article_pooling: Literal["mean", "sum"] = "mean"  # for a class with several texts

    @field_validator("text")
    @classmethod
    def _check_text(cls, text: str) -> str:
        """Refuse a text that is neither a known kind nor a file of prompts."""
        if text not in get_args(Text) and not is_prompt_file(text):
            known = ", ".join(map(repr, get_args(Text)))
            raise ValueError(f"{text!r} is none of {known}, nor a .json file of prompts.")
        return text


class Experiment(StrictModel):
    """A model, its inputs and settings, and the classes that it is scored on."""

    inputs: list[Input] = Field(default_factory=list)
    model: str = "simple"
    preset: Preset = "default"
    settings: dict[str, Any] = Field(default_factory=dict)  # those that override the preset
    eval: Eval = "validation"
    generalized: bool = False  # Let the seen classes compete with the unseen ones.
    leave_out: Group | None = None  # Train without this group's classes.
    control: bool = False  # Instead of that group, leave out as many other classes.
    images_per_class: int | None = Field(default=None, gt=0)  # the most to train on
    tuned_on: Eval | None = None  # where the settings were chosen; it changes only the record

    @field_validator("model")
    @classmethod
    def _check_model(cls, name: str) -> str:
        """Refuse a model that is neither built in nor a user's MODULE:FUNCTION."""
        if not is_plugin_name(name):
            check_keys([name], MODELS)
        return name
