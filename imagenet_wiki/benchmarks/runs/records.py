"""The stored result of one run: a JSON record that says what produced it, and a table of classes.

Users keep these files, so the fields' names and `Setup.key` must not change. A model trains on the
*seen* classes and is scored on the *unseen* ones. The *backbone* made the image features.
"""

import json
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED, BackboneSaw, Input
from imagenet_wiki.support import Error, atomic_write, write_json
from imagenet_wiki.support.validation import validate_as

FORMAT = 1
# Our default settings were chosen on splits of ILSVRC that have 250 unseen classes. A run with at
# least this many of ILSVRC's classes unseen is taken to be one of those, and a smaller one is not.
_MIN_CLASSES_OF_TUNING_SPLIT = 200


class Fingerprint(BaseModel):
    """What identifies a dataset, a features file or a corpus."""

    name: str
    digest: str  # of its content


class EncodedInput(Input):
    """An input as a record has it: with its encoder's name in place of a path, and its version."""

    encoder_version: str


class Setup(BaseModel):
    """All that decides a run's result, except for its seed. Most fields are the Experiment's."""

    dataset: Fingerprint
    features: Fingerprint
    backbone: str
    backbone_saw: BackboneSaw
    inputs: list[EncodedInput]
    corpus: Fingerprint | None  # only for a model that counts words
    model: str
    preset: str
    settings: dict[str, Any]  # all of them, the defaults too
    eval: str
    generalized: bool
    leave_out: str | None
    control: bool
    images_per_class: int | None
    plain: bool  # whether speed optimisations were off
    code: str | None = None  # the version of a user's own model

    @property
    def key(self) -> str:
        """Return a digest of the set-up, which is part of each of its runs' names.

        The names of files and encoders are left out, so that the same data under other names, as on
        another machine, give the same key.
        """
        excluded: dict[str, Any] = {
            "dataset": {"name"},
            "features": {"name"},
            "corpus": {"name"},
            "inputs": {"__all__": {"encoder"}},
        }
        if not self.code:
            excluded["code"] = True
        return digest(self.model_dump(exclude=excluded))


class Scores(BaseModel):
    """Mean per-class accuracies in percent, and how many classes they are over."""

    classes: int
    top1: float
    top5: float
    top10: float


class Record(BaseModel):
    """The result of one set-up with one seed."""

    format: int = FORMAT
    version: str  # of imagenet-wiki
    created: str
    device: str
    setup: Setup
    seed: int
    seen_classes: int
    training_images: int
    unseen_without_text: int  # These are scored as 0.
    unseen_without_images: int  # These are left out.
    unseen_in_ilsvrc: int  # how many are among ImageNet's usual 1,000 classes
    # The scores by subset of the classes. "unseen" is the main result. The rest are the groups, the
    # subsets without overlap and, in a generalised run, "seen" and "harmonic".
    scores: dict[str, Scores]
    # The first release's records lack the last three fields.
    without_text: list[str] = []  # the ids of the unseen classes without text
    image_text: bool = False  # whether an encoder was trained on pictures
    tuned_on: list[str] = []  # the splits on which the settings were chosen

    @property
    def name(self) -> str:
        """Return the name of the run's files, without a suffix."""
        return run_name(self.setup, self.seed)

    @property
    def caveats(self) -> list[str]:
        """Return the warnings that anyone who quotes this run's figures must know."""
        caveats = [
            self._backbone_caveat(),
            self._two_models_caveat(),
            self._tuning_caveat(),
            self._missing_images_caveat(),
        ]
        return [caveat for caveat in caveats if caveat]

    def _backbone_caveat(self) -> str | None:
        """Return a warning if the features are made up, or their backbone knew unseen classes."""
        setup = self.setup
        if setup.backbone == "made-up":
            return "The image features are made up: these scores say nothing of real images."
        if self.image_text or setup.backbone_saw == "web" or setup.model == "clip":
            return (
                "An image-text model has probably seen every class, with its name, among its "
                "training pictures: no class here is truly unseen."
            )
        unseen = self.scores["unseen"].classes
        leaked = unseen if setup.backbone_saw == "21k" else self.unseen_in_ilsvrc
        if not leaked or setup.backbone_saw == "none":
            return None
        if setup.backbone_saw == "unknown":
            return (
                f"{leaked} of the {unseen} unseen classes are in ILSVRC, which most backbones were "
                "trained on: the scores are probably optimistic. --backbone-saw states what yours "
                "was trained on."
            )
        return (
            f"The backbone was trained on {leaked} of the {unseen} unseen classes, "
            "so the scores are optimistic."
        )

    def _two_models_caveat(self) -> str | None:
        """Return a warning if `--model clip` seems to compare the vectors of different models."""
        if self.setup.model != "clip" or not self.image_text:
            return None
        backbone = self.setup.backbone
        encoder = self.setup.inputs[0].encoder
        if backbone == "unknown" or encoder.endswith(".npz"):
            return None
        # A model may be named with its owner, or by its folder alone.
        if backbone.rpartition("/")[2].lower() == encoder.rpartition("/")[2].lower():
            return None
        return (
            f"The images are from {backbone} and the texts from "
            f"{encoder}. Unless those are one model, cosines mean nothing."
        )

    def _tuning_caveat(self) -> str | None:
        """Return a warning if the settings were chosen on the classes that the run scores."""
        setup = self.setup
        for split in self.tuned_on:
            if _share_classes(split, setup.eval):
                return (
                    f"The settings were tuned on {split}, whose classes are scored here, "
                    "so the scores are optimistic."
                )
        has_our_defaults = setup.preset == "default" and self.seen_classes > 0 and not setup.code
        is_our_tuning_split = (
            setup.eval in ("validation", *CROSS_VALIDATED)
            and self.unseen_in_ilsvrc >= _MIN_CLASSES_OF_TUNING_SPLIT
        )
        if has_our_defaults and is_our_tuning_split:
            return "The default settings were chosen on these classes of ILSVRC."
        return None

    def _missing_images_caveat(self) -> str | None:
        """Return a warning if some unseen classes were left out, which makes the task easier."""
        if not self.unseen_without_images:
            return None
        return (
            f"{self.unseen_without_images} unseen classes have no images and are left out: "
            f"this is a choice among {self.scores['unseen'].classes}."
        )


def _share_classes(tuned_split: str, scored_split: str) -> bool:
    """Tell whether the split that a run scores has classes of the split that it was tuned on."""
    # "ilsvrc" takes in the training and validation classes.
    if scored_split in (tuned_split, "ilsvrc"):
        return True
    return tuned_split in CROSS_VALIDATED and scored_split in CROSS_VALIDATED


def run_name(setup: Setup, seed: int) -> str:
    """Return the name of a run's files, without a suffix: MODEL-SPLIT-KEY-SEED."""
    # Not every file system takes the colon of MODULE:FUNCTION.
    model = re.sub(r"[^\w.-]", ".", setup.model)
    return f"{model}-{setup.eval}-{setup.key}-{seed}"


def record_path(results: Path, name: str) -> Path:
    return results / "runs" / f"{name}.json"


def classes_path(results: Path, name: str) -> Path:
    return results / "classes" / f"{name}.parquet"


def save_run(results: Path, record: Record, class_rows: list[dict[str, Any]]) -> None:
    """Write a run's table of classes and its record into the folder `results`.

    The record is written last, so a run that has one is finished.
    """
    with atomic_write(classes_path(results, record.name)) as temporary:
        table = pa.Table.from_pylist(class_rows, metadata={"format": str(FORMAT)})
        pq.write_table(table, temporary)
    save_record(results, record)


def save_record(results: Path, record: Record) -> None:
    """Write the record as JSON, with its caveats spelt out for whoever opens the file."""
    values = record.model_dump() | {"caveats": record.caveats}
    write_json(record_path(results, record.name), values)


def read_record(path: Path) -> Record:
    """Read a record. Raise an Error if the file is none, or is from a newer release."""
    try:
        values = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not a result record ({error}). Move it away, and retry.") from None
    if isinstance(values, dict) and values.get("format", FORMAT) != FORMAT:
        raise Error(f"{path} has format {values['format']}. Upgrade imagenet-wiki to read it.")
    return validate_as(Record, values, f"{path} is not a result record")


def read_classes(results: Path, record: Record) -> list[dict[str, Any]]:
    """Read the run's table of classes, which has a row for each unseen class with text.

    A row has `wnid`, `name`, `group`, `characters`, `top1`, `top5`, `top10` and `predicted`.
    """
    path = classes_path(results, record.name)
    try:
        return pq.read_table(path).to_pylist()
    except pa.ArrowInvalid:
        raise Error(f"{path} is damaged. Delete it, and repeat the run to make it.") from None
