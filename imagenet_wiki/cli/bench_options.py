"""Options that several `bench` commands share."""

from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from imagenet_wiki.errors import Error

RESULTS = Path("results")
BACKBONE = "microsoft/resnet-101"
_EXTRA = ("torch", "transformers", "optuna", "pydantic", "scipy", "h5py", "matplotlib", "PIL")


def _panel(title: str) -> Any:
    def option(name: str, help: str, metavar: str | None = None, **more: Any) -> Any:
        return Option(name, help=help, metavar=metavar, rich_help_panel=title, **more)

    return option


_data, _text, _model, _machine = map(_panel, ("Data", "Text", "Model and protocol", "Machine"))

Dataset = Annotated[Path, _data("--dataset", "The exported dataset.", "DIR")]
Features = Annotated[
    str, _data("--features", "Image features: an .npz, Xian et al.'s folder, or made-up.", "PATH")
]
BackboneSaw = Annotated[
    Literal["ilsvrc", "21k", "none"] | None,
    _data(
        "--backbone-saw", "The classes that trained the features' network, if the file lacks it."
    ),
]
Corpus = Annotated[
    Path | None,
    _data(
        "--corpus", "Count words in this dump, not in the dataset's articles.", "DUMP", exists=True
    ),
]
Results = Annotated[Path, _data("--results", "The folder of records and reports.", "DIR")]

Encoders = Annotated[
    list[str] | None,
    _text("--encoder", "A word-vector file, a Hugging Face model, or tfidf. Repeatable.", "SPEC"),
]
Texts = Annotated[
    list[str] | None,
    _text(
        "--text",
        "article, abstract, names, gloss, names+gloss or visual. Repeatable.",
        "SOURCE",
        show_default="article",
    ),
]
Idf = Annotated[bool, _text("--idf", "Weight word vectors by inverse document frequency.")]
MaxTokens = Annotated[
    int | None, _text("--max-tokens", "A transformer reads only a text's first tokens.", "N", min=1)
]
TokenPooling = Annotated[
    Literal["mean", "sum", "cls"] | None,
    _text("--token-pooling", "Over a window's tokens.", show_default="mean"),
]
WindowPooling = Annotated[
    Literal["mean", "sum"] | None,
    _text("--window-pooling", "Over a text's windows.", show_default="mean"),
]
ArticlePooling = Annotated[
    Literal["mean", "sum"] | None,
    _text("--article-pooling", "Over a class's articles.", show_default="mean"),
]

Model = Annotated[
    str, _model("--model", "simple, cada-vae, grounded, eszsl, conse or ridge.", "NAME")
]
Preset = Annotated[
    Literal["default", "paper"] | None, _model("--preset", "Our settings, or the paper's.")
]
Settings = Annotated[
    list[str] | None, _model("--set", "One of the model's settings. Repeatable.", "NAME=VALUE")
]
Eval = Annotated[
    str | None,
    _model("--eval", "holdout, validation, test, ilsvrc, or a split of Xian et al.'s.", "SPLIT"),
]
Seeds = Annotated[int | None, _model("--seeds", "Runs, from seed 0.", "N", min=1)]
Generalized = Annotated[bool, _model("--generalized", "Score seen and unseen classes together.")]
LeaveOut = Annotated[
    Literal["animal", "plant", "other"] | None, _model("--leave-out", "Train without this group.")
]
Control = Annotated[
    bool, _model("--control", "With --leave-out: drop as many other classes instead.")
]
ImagesPerClass = Annotated[
    int | None, _model("--images-per-class", "Train on no more than this.", "N", min=1)
]

Device = Annotated[str, _machine("--device", "auto, cpu, cuda or cuda:N.", "NAME")]
Plain = Annotated[bool, _machine("--plain", "Eager float32, with nothing fused or captured.")]
Storage = Annotated[
    str | None,
    _machine("--storage", "The search's journal file or database URL, to share it.", "PLACE"),
]


class Analysis(StrEnum):
    groups = "groups"
    overlap = "overlap"
    confusion = "confusion"
    length = "length"


def require_extra() -> None:
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise Error(
            f"`bench` needs {missing[0]}, from the benchmarks extra. "
            "In the checkout: pip install '.[benchmarks]'"
        )
