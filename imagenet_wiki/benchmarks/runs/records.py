"""The result of one run: a JSON record that says what gave it, and a table of its classes."""

import json
import re
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.experiment import FOLDED, BackboneSaw, Input
from imagenet_wiki.support import Error, replacing, write_json
from imagenet_wiki.support.validation import parse

FORMAT = 1


class Fingerprint(BaseModel):
    name: str
    digest: str


class EncodedInput(Input):
    encoder_version: str


class Setup(BaseModel):
    """All that decides a run's result, but for its seed."""

    dataset: Fingerprint
    features: Fingerprint
    backbone: str
    backbone_saw: BackboneSaw
    inputs: list[EncodedInput]
    corpus: Fingerprint | None
    model: str
    preset: str
    settings: dict[str, Any]
    eval: str
    generalized: bool
    leave_out: str | None
    control: bool
    images_per_class: int | None
    plain: bool
    code: str | None = None  # the version of a model that is not ours

    @property
    def key(self) -> str:
        """The same for the same data under other names, as on another machine."""
        nameless: dict[str, Any] = {
            source: {"name"} for source in ("dataset", "features", "corpus")
        }
        nameless |= {"inputs": {"__all__": {"encoder"}}, **({} if self.code else {"code": True})}
        return digest(self.model_dump(exclude=nameless))


class Scores(BaseModel):
    """Mean per-class accuracies in percent, and how many classes they are over."""

    classes: int
    top1: float
    top5: float
    top10: float


class Record(BaseModel):
    format: int = FORMAT
    version: str
    created: str
    device: str
    setup: Setup
    seed: int
    seen_classes: int
    training_images: int
    unseen_without_text: int
    unseen_without_images: int
    unseen_in_ilsvrc: int
    # "unseen" is the result. The rest are the groups, the overlap subsets and, in a generalised
    # run, "seen" and "harmonic".
    scores: dict[str, Scores]
    # The first release's records lack these.
    without_text: list[str] = []
    image_text: bool = False  # whether an encoder was trained on pictures
    tuned_on: list[str] = []  # the splits on which the settings were chosen

    @property
    def name(self) -> str:
        return run_name(self.setup, self.seed)

    @property
    def caveats(self) -> list[str]:
        """What anyone who quotes this run's figures must know."""
        setup, unseen, notes = self.setup, self.scores["unseen"].classes, []
        leaked = unseen if setup.backbone_saw == "21k" else self.unseen_in_ilsvrc
        if setup.backbone == "made-up":
            notes.append("The image features are made up: these scores say nothing of real images.")
        elif self.image_text or setup.backbone_saw == "web" or setup.model == "clip":
            notes.append(
                "An image-text model has probably seen every class, with its name, among its "
                "training pictures: no class here is truly unseen."
            )
        elif leaked and setup.backbone_saw == "unknown":
            notes.append(
                f"{leaked} of the {unseen} unseen classes are in ILSVRC, which most backbones were "
                "trained on: the scores are probably optimistic. --backbone-saw states what yours "
                "was trained on."
            )
        elif leaked and setup.backbone_saw != "none":
            notes.append(
                f"The backbone was trained on {leaked} of the {unseen} unseen classes, "
                "so the scores are optimistic."
            )
        if setup.model == "clip" and self.image_text and self._has_two_models():
            notes.append(
                f"The images are from {setup.backbone} and the texts from "
                f"{setup.inputs[0].encoder}. Unless those are one model, cosines mean nothing."
            )
        if split := next((name for name in self.tuned_on if _overlap(name, setup.eval)), None):
            notes.append(
                f"The settings were tuned on {split}, whose classes are scored here, "
                "so the scores are optimistic."
            )
        elif self._scores_what_chose_the_defaults():
            notes.append("The default settings were chosen on these classes of ILSVRC.")
        if self.unseen_without_images:
            notes.append(
                f"{self.unseen_without_images} unseen classes have no images and are left out: "
                f"this is a choice among {unseen}."
            )
        return notes

    def _has_two_models(self) -> bool:
        backbone, encoder = self.setup.backbone, self.setup.inputs[0].encoder
        names = {name.rpartition("/")[2].lower() for name in (backbone, encoder)}
        return backbone != "unknown" and len(names) > 1 and not encoder.endswith(".npz")

    def _scores_what_chose_the_defaults(self) -> bool:
        setup = self.setup
        is_ours = setup.preset == "default" and self.seen_classes > 0 and not setup.code
        return is_ours and setup.eval in ("validation", *FOLDED) and self.unseen_in_ilsvrc >= 200


def _overlap(tuned: str, scored: str) -> bool:
    return tuned == scored or scored == "ilsvrc" or {tuned, scored} <= set(FOLDED)


def run_name(setup: Setup, seed: int) -> str:
    model = re.sub(r"[^\w.-]", ".", setup.model)  # Not every disk takes MODULE:FUNCTION's colon.
    return f"{model}-{setup.eval}-{setup.key}-{seed}"


def save(folder: Path, record: Record, classes: list[dict[str, Any]]) -> None:
    """The record is written last: a run that has one is finished."""
    with replacing(classes_path(folder, record.name)) as temporary:
        table = pa.Table.from_pylist(classes, metadata={"format": str(FORMAT)})
        pq.write_table(table, temporary)
    save_record(folder, record)


def save_record(folder: Path, record: Record) -> None:
    values = record.model_dump() | {"caveats": record.caveats}
    write_json(record_path(folder, record.name), values)


def record_path(folder: Path, name: str) -> Path:
    return folder / "runs" / f"{name}.json"


def classes_path(folder: Path, name: str) -> Path:
    return folder / "classes" / f"{name}.parquet"


def read_record(path: Path) -> Record:
    try:
        values = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not a result record ({error}). Move it away, and retry.") from None
    if isinstance(values, dict) and values.get("format", FORMAT) != FORMAT:
        raise Error(f"{path} has format {values['format']}. Upgrade imagenet-wiki to read it.")
    return parse(Record, values, f"{path} is not a result record")


def read_classes(folder: Path, record: Record) -> list[dict[str, Any]]:
    """A row for each unseen class that has text."""
    try:
        return pq.read_table(path := classes_path(folder, record.name)).to_pylist()
    except pa.ArrowInvalid:
        raise Error(f"{path} is damaged. Delete it, and repeat the run to make it.") from None


def spread(records: list[Record], subset: str, metric: str) -> tuple[float, float | None] | None:
    """The mean over seeds and, where there are several, their standard deviation."""
    values = [getattr(r.scores[subset], metric) for r in records if subset in r.scores]
    return (mean(values), stdev(values) if len(values) > 1 else None) if values else None


def with_spread(records: list[Record], subset: str, metric: str) -> str:
    if not (found := spread(records, subset, metric)):
        return "–"
    return f"{found[0]:.1f}" + (f" ± {found[1]:.1f}" if found[1] is not None else "")
