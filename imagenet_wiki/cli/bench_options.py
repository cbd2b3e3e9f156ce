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
_SAW = "The classes that trained the features' network, if the file lacks it."
_ENCODER = "tfidf, a Hugging Face model, a file of vectors, or MODULE:FUNCTION. Repeatable."
_TEXT = "article, abstract, names, gloss, names+gloss, visual, prompts, or a .json. Repeatable."
_EVAL = "validation (for clip, all), holdout, subtrees, test, ilsvrc, or a split of Xian et al.'s."
_FEATURES = "An .npz, a folder of Xian et al.'s or of xlsa17, or made-up."
_BY_POSITION = "Files that only number their classes follow the list that built the dataset."
_APART = "Also score these classes apart: ids, or a table's column that marks them."

DATASET = _data("--dataset", Path, OUT, "The exported dataset.", "DIR")
CORPUS = _data("--corpus", Path | None, None, "Count words in this dump.", "DUMP", exists=True)
FORCE = _data("--force", bool, False, "Replace a file that `bench` did not write.")
RESULTS = _data("--results", Path, Path("results"), "The folder of records and reports.", "DIR")
BY_POSITION = _data("--by-position", bool, False, _BY_POSITION)
DATA = (
    _data("--features", str, o.REQUIRED, _FEATURES, "PATH")
    | DATASET
    | _data("--unseen", Path | None, None, "A list of the test classes. Others are seen.", "FILE")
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
    o.option("--format", Literal["markdown", "latex", "csv"], "markdown", "Of the page.")
    | o.option("--apart", str | None, None, _APART, "FILE[:COLUMN]")
    | FORCE
)
TEXT = (
    _text("--encoder", list[str] | None, None, _ENCODER, "SPEC")
    | _text("--text", list[str] | None, None, _TEXT, "SOURCE")
    | _text("--idf", bool, False, "Weight word vectors by inverse document frequency.")
    | _text("--max-tokens", int | None, None, "Read only a text's first tokens.", "N", min=1)
    | _text("--token-pooling", Literal["mean", "sum", "cls"] | None, None, "Over tokens (mean).")
    | _text("--window-pooling", _Pooling, None, "Over a text's windows (mean).")
    | _text("--article-pooling", _Pooling, None, "Over a class's articles (mean).")
)
MODEL = _model(
    "--model", str, "simple", f"{', '.join(MODELS)}, or MODULE:FUNCTION.", "NAME"
) | _model(
    "--set", list[str] | None, None, "A setting. Repeatable.", "NAME=VALUE", keyword="settings"
)
SCORING = (
    _model("--generalized", bool, False, "Score seen and unseen classes together.")
    | _model("--leave-out", Literal["animal", "plant", "other"] | None, None, "Train without it.")
    | _model("--control", bool, False, "With --leave-out: drop as many other classes instead.")
    | _model("--tuned-on", str | None, None, "Where the settings were chosen.", "SPLIT")
)
DEVICE = _machine("--device", str, "auto", "auto, cpu, cuda or cuda:N.", "NAME")
MACHINE = DEVICE | _machine("--plain", bool, False, "Eager float32: nothing fused or captured.")
STORAGE = _machine("--storage", str | None, None, "The search's journal or database URL.", "PLACE")


def protocol(preset: str | None = None, seeds: int | None = None) -> o.Options:
    """With these defaults. A recipe has none: its file's own stand."""
    return (
        _model("--preset", Literal["default", "paper"] | None, preset, "Ours, or the paper's.")
        | _model("--eval", str | None, None, _EVAL, "SPLIT")
        | _model("--seeds", int | None, seeds, "Runs, from seed 0.", "N", min=1)
        | _model("--images-per-class", int | None, None, "Train on at most so many.", "N", min=1)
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
