"""The options that several `bench` commands share.

Each constant is a group of one or more options, as options.py defines it, and `|` joins groups.
Nothing here may import torch, so that `--help` is quick and works without the benchmarks extra.
"""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, Literal

from imagenet_wiki.benchmarks.extra import require_extra
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.cli import options as o
from imagenet_wiki.support import DEFAULT_OUT_FOLDER

# Each of these makes an option in one panel of `--help`.
_data_option = partial(o.option, rich_help_panel="Data")
_text_option = partial(o.option, rich_help_panel="Text")
_model_option = partial(o.option, rich_help_panel="Model and protocol")
_machine_option = partial(o.option, rich_help_panel="Machine")

_FEATURES_HELP = (
    "Image features: an .npz from `bench features`, a folder of Xian et al.'s published features, "
    "or made-up to try the command without images."
)

DATASET = _data_option("--dataset", Path, DEFAULT_OUT_FOLDER, "The exported dataset.", "DIR")
CORPUS = _data_option(
    "--corpus",
    Path | None,
    None,
    "Count words in this Wikipedia dump instead of the dataset's articles.",
    "DUMP",
    exists=True,
)
FORCE = _data_option("--force", bool, False, o.FORCE_HELP)
RESULTS = _data_option(
    "--results", Path, Path("results"), "The folder of records and reports.", "DIR"
)
BY_POSITION = _data_option(
    "--by-position",
    bool,
    False,
    "Read class numbers in the input files as positions in the dataset's class list.",
)
_UNSEEN = _data_option(
    "--unseen",
    Path | None,
    None,
    "The classes to test on, one id or name per line. The rest are trained on.",
    "FILE",
)
_BACKBONE_SAW = _data_option(
    "--backbone-saw",
    Literal["ilsvrc", "21k", "web", "none"] | None,
    None,
    "What the image network was trained on, if the features file does not say.",
)
# What a run reads, and where it writes.
DATA = (
    _data_option("--features", str, o.REQUIRED, _FEATURES_HELP, "PATH")
    | DATASET
    | _UNSEEN
    | BY_POSITION
    | CORPUS
    | RESULTS
    | _BACKBONE_SAW
)
# For a command that can save its model. This makes `--features` optional, since CLIP needs none.
SAVING = (
    _data_option("--features", str | None, None, _FEATURES_HELP, "PATH")
    | _data_option("--save", Path | None, None, "Save the model, for `bench predict`.", "FILE")
    | FORCE
)
# For a command that writes a report.
REPORT = (
    o.option("--format", Literal["markdown", "latex", "csv"], "markdown", "The report's format.")
    | o.option(
        "--apart",
        str | None,
        None,
        "Also score some classes separately: a file of ids, or a table's column marking them.",
        "FILE[:COLUMN]",
    )
    | o.option(
        "--name",
        list[str] | None,
        None,
        "Call a model or a text by your own name, as in mine:fit=Ours. Repeatable.",
        "OLD=NEW",
        keyword="names",
    )
    | FORCE
)

# Which texts describe a class, and how they become vectors.
TEXT = (
    _text_option(
        "--encoder",
        list[str] | None,
        None,
        "What turns text into vectors: tfidf, a Hugging Face model, a file of vectors, or "
        "MODULE:FUNCTION. Repeatable.",
        "SPEC",
    )
    | _text_option(
        "--text",
        list[str] | None,
        None,
        "What describes a class: article (the default), abstract, names, gloss, names+gloss, "
        "visual, prompts, or a .json file of prompts. Repeatable.",
        "SOURCE",
    )
    | _text_option("--idf", bool, False, "Weight word vectors by inverse document frequency.")
    | _text_option("--max-tokens", int | None, None, "Read only a text's first tokens.", "N", min=1)
    | _text_option(
        "--token-pooling",
        Literal["mean", "sum", "cls"] | None,
        None,
        "How to combine the tokens' vectors. By default, mean.",
    )
    | _text_option(
        "--window-pooling",
        Literal["mean", "sum"] | None,
        None,
        "How to combine the pieces of a long text. By default, mean.",
    )
    | _text_option(
        "--article-pooling",
        Literal["mean", "sum"] | None,
        None,
        "How to combine a class's articles. By default, mean.",
    )
)

_MODEL = _model_option(
    "--model", str, "simple", f"{', '.join(MODELS)}, or MODULE:FUNCTION.", "NAME"
)
_SETTINGS = _model_option(
    "--set",
    list[str] | None,
    None,
    "Change a model setting. Repeatable.",
    "NAME=VALUE",
    keyword="settings",
)
# The options of `bench run` that a search has no use for.
SCORING = (
    _model_option(
        "--generalized",
        bool,
        False,
        "Let seen and unseen classes compete, and calibrate between them.",
    )
    | _model_option(
        "--leave-out",
        Literal["animal", "plant", "other"] | None,
        None,
        "Train without this group of classes.",
    )
    | _model_option(
        "--control", bool, False, "With --leave-out: drop as many other classes instead."
    )
    | _model_option(
        "--tuned-on",
        str | None,
        None,
        "The split that the settings were tuned on, so that reports can warn of it.",
        "SPLIT",
    )
)

DEVICE = _machine_option("--device", str, "auto", "auto, cpu, cuda or cuda:N.", "NAME")
MACHINE = DEVICE | _machine_option(
    "--plain",
    bool,
    False,
    "Turn off speed optimisations: CUDA graphs, fused kernels and reduced precision.",
)
STORAGE = _machine_option(
    "--storage",
    str | None,
    None,
    "Where to keep the tuning search: a journal file or an Optuna database URL.",
    "PLACE",
)


def protocol_options(preset: str | None = None, seeds: int | None = None) -> o.Options:
    """Return `--preset`, `--eval`, `--seeds` and `--images-per-class`, with these two defaults.

    `bench recipe` leaves the defaults at None, so that the recipe's own values stand.
    """
    return (
        _model_option(
            "--preset",
            Literal["default", "paper"] | None,
            preset,
            "Start from our settings, or from those of the model's paper.",
        )
        | _model_option(
            "--eval",
            str | None,
            None,
            "The classes to score: validation (the default), holdout, subtrees, test, ilsvrc, or a "
            "split of Xian et al.'s benchmark, such as mp500. --model clip scores all by default.",
            "SPLIT",
        )
        | _model_option(
            "--seeds", int | None, seeds, "Repeat with this many random seeds.", "N", min=1
        )
        | _model_option(
            "--images-per-class",
            int | None,
            None,
            "Train on at most this many images of each class.",
            "N",
            min=1,
        )
    )


# All that describes an experiment, for `bench run` and `bench tune`.
EXPERIMENT = DATA | TEXT | _MODEL | _SETTINGS | protocol_options("default", seeds=1)
# Where the work is done and cached.
RESOURCES = MACHINE | o.CLUSTER | o.CACHE


class AnalysisName(StrEnum):
    """The values of `--analysis`."""

    groups = "groups"
    overlap = "overlap"
    confusion = "confusion"
    length = "length"


class BenchCommand(o.Command):
    """A command that needs the benchmarks extra to run, but not to show its help."""

    def invoke(self, ctx: Any) -> Any:
        require_extra("bench")
        return super().invoke(ctx)
