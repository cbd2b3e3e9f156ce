"""Options that several `bench` commands share."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, Literal

from imagenet_wiki.benchmarks.extra import require_extra
from imagenet_wiki.benchmarks.registry import MODELS
from imagenet_wiki.cli import options as o
from imagenet_wiki.support import OUT

_PANELS = ("Data", "Text", "Model and protocol", "Machine")
_data, _text, _model, _machine = (partial(o.option, rich_help_panel=name) for name in _PANELS)
_Pooling = Literal["mean", "sum"] | None
_SAW = "What the image network was trained on, if the features file does not say."
_ENCODER = "tfidf, a Hugging Face model, a file of vectors, or MODULE:FUNCTION. Repeatable."
_TEXT = (
    "What describes a class: article (the default), abstract, names, gloss, names+gloss, visual, "
    "prompts, or a .json file of prompts. Repeatable."
)
_EVAL = (
    "The classes to score: validation (the default), holdout, subtrees, test, ilsvrc, or a split "
    "of Xian et al.'s benchmark, such as mp500. --model clip scores all by default."
)
_FEATURES = (
    "Image features: an .npz from `bench features`, a folder of Xian et al.'s published features, "
    "or made-up to try the command without images."
)
_BY_POSITION = "Read class numbers in the input files as positions in the dataset's class list."
_APART = "Also score some classes separately: a file of ids, or a table's column marking them."
_CORPUS = "Count words in this Wikipedia dump instead of the dataset's articles."
_UNSEEN = "The classes to test on, one id or name per line. The rest are trained on."
_TOKENS = "How to combine the tokens' vectors. By default, mean."
_WINDOWS = "How to combine the pieces of a long text. By default, mean."
_ARTICLES = "How to combine a class's articles. By default, mean."
_GROUP = "Train without this group of classes."
_TUNED_ON = "The split that the settings were tuned on, so that reports can warn of it."
_PLAIN = "Turn off speed optimisations: CUDA graphs, fused kernels and reduced precision."
_STORAGE = "Where to keep the tuning search: a journal file or an Optuna database URL."
_PRESET = "Start from our settings, or from those of the model's paper."
_PER_CLASS = "Train on at most this many images of each class."

DATASET = _data("--dataset", Path, OUT, "The exported dataset.", "DIR")
CORPUS = _data("--corpus", Path | None, None, _CORPUS, "DUMP", exists=True)
FORCE = _data("--force", bool, False, o.FORCE_HELP)
RESULTS = _data("--results", Path, Path("results"), "The folder of records and reports.", "DIR")
BY_POSITION = _data("--by-position", bool, False, _BY_POSITION)
DATA = (
    _data("--features", str, o.REQUIRED, _FEATURES, "PATH")
    | DATASET
    | _data("--unseen", Path | None, None, _UNSEEN, "FILE")
    | BY_POSITION
    | CORPUS
    | RESULTS
    | _data("--backbone-saw", Literal["ilsvrc", "21k", "web", "none"] | None, None, _SAW)
)
SAVING = (
    _data("--features", str | None, None, _FEATURES, "PATH")
    | _data("--save", Path | None, None, "Keep the model, for `bench predict`.", "FILE")
    | FORCE
)
PAGE = (
    o.option("--format", Literal["markdown", "latex", "csv"], "markdown", "The report's format.")
    | o.option("--apart", str | None, None, _APART, "FILE[:COLUMN]")
    | FORCE
)
TEXT = (
    _text("--encoder", list[str] | None, None, _ENCODER, "SPEC")
    | _text("--text", list[str] | None, None, _TEXT, "SOURCE")
    | _text("--idf", bool, False, "Weight word vectors by inverse document frequency.")
    | _text("--max-tokens", int | None, None, "Read only a text's first tokens.", "N", min=1)
    | _text("--token-pooling", Literal["mean", "sum", "cls"] | None, None, _TOKENS)
    | _text("--window-pooling", _Pooling, None, _WINDOWS)
    | _text("--article-pooling", _Pooling, None, _ARTICLES)
)
MODEL = _model(
    "--model", str, "simple", f"{', '.join(MODELS)}, or MODULE:FUNCTION.", "NAME"
) | _model(
    "--set",
    list[str] | None,
    None,
    "Change a model setting. Repeatable.",
    "NAME=VALUE",
    keyword="settings",
)
SCORING = (
    _model("--generalized", bool, False, "Score seen and unseen classes together.")
    | _model("--leave-out", Literal["animal", "plant", "other"] | None, None, _GROUP)
    | _model("--control", bool, False, "With --leave-out: drop as many other classes instead.")
    | _model("--tuned-on", str | None, None, _TUNED_ON, "SPLIT")
)
DEVICE = _machine("--device", str, "auto", "auto, cpu, cuda or cuda:N.", "NAME")
MACHINE = DEVICE | _machine("--plain", bool, False, _PLAIN)
STORAGE = _machine("--storage", str | None, None, _STORAGE, "PLACE")


def protocol(preset: str | None = None, seeds: int | None = None) -> o.Options:
    """With these defaults. A recipe has none: its file's own stand."""
    return (
        _model("--preset", Literal["default", "paper"] | None, preset, _PRESET)
        | _model("--eval", str | None, None, _EVAL, "SPLIT")
        | _model("--seeds", int | None, seeds, "Repeat with this many random seeds.", "N", min=1)
        | _model("--images-per-class", int | None, None, _PER_CLASS, "N", min=1)
    )


EXPERIMENT = DATA | TEXT | MODEL | protocol("default", seeds=1)
RESOURCES = MACHINE | o.CLUSTER | o.CACHE


class AnalysisName(StrEnum):
    groups = "groups"
    overlap = "overlap"
    confusion = "confusion"
    length = "length"


class BenchCommand(o.Command):
    def invoke(self, ctx: Any) -> Any:
        require_extra("bench")
        return super().invoke(ctx)
