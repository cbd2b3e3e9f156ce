"""The stored result of one run: a JSON record that says what produced it, and a table of classes.

Users keep these files, so the fields' names and `Setup.key` must not change. A model trains on the
*seen* classes and is scored on the *unseen* ones. The *backbone* made the image features.
"""

import json
import re
from dataclasses import dataclass, field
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
# A generalised run has this format, which adds `calibrated`, `ausuc`, `curve` and a table of both
# sides' classes. A generalised run of format 1 has none of them.
GENERALIZED_FORMAT = 2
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


class CalibratedScores(BaseModel):
    """A generalised run's top-1 accuracies, with an offset taken from the seen classes' scores."""

    top1: float  # on the unseen classes
    seen_top1: float
    harmonic_top1: float
    offset: float
    # These two are chosen on the test itself, so they are a bound and not a result.
    best_harmonic_top1: float
    best_offset: float
    held_out_classes: int  # how many training classes `offset` was chosen on
    held_out_in_ilsvrc: int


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
    # The first release's records lack the next three fields.
    without_text: list[str] = []  # the ids of the unseen classes without text
    image_text: bool = False  # whether an encoder was trained on pictures
    tuned_on: list[str] = []  # the splits on which the settings were chosen
    # Only a generalised run has the rest.
    calibrated: CalibratedScores | None = None
    ausuc: float | None = None  # the area under the seen–unseen curve, in percent
    curve: list[tuple[float, float]] | None = None  # its points: (unseen top-1, seen top-1)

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
            self._missing_text_caveat(),
            self._missing_images_caveat(),
            self._calibration_caveat(),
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

    def _missing_text_caveat(self) -> str | None:
        """Return a warning if some unseen classes had no text vector, which lowers the score."""
        if not self.unseen_without_text:
            return None
        return (
            f"The score is 0 for {self.unseen_without_text} of the {self.scores['unseen'].classes} "
            "unseen classes, for lack of a text or of any word in it that the encoder knows."
        )

    def _calibration_caveat(self) -> str | None:
        """Return a warning if a generalised run has no offset, or chose it on familiar classes."""
        if not self.setup.generalized:
            return None
        if self.format < GENERALIZED_FORMAT:
            return "The record has no calibrated scores. Repeat the run to add them."
        if not self.calibrated:
            return (
                "There are no calibrated scores: choosing the offset takes three seen classes or "
                "more, and two training images of a class."
            )
        saw = self.setup.backbone_saw
        held_out = self.calibrated.held_out_classes
        familiar = held_out if saw in ("21k", "web") else self.calibrated.held_out_in_ilsvrc
        if not familiar or saw == "none":
            return None
        verb = "was trained" if saw in ("ilsvrc", "21k") else "was probably trained"
        return (
            f"The backbone {verb} on {familiar} of the {held_out} held-out classes that the offset "
            "was chosen on, so the offset may suit new classes less well."
        )

    def _missing_images_caveat(self) -> str | None:
        """Return a warning if some unseen classes were left out, which makes the task easier."""
        if not self.unseen_without_images:
            return None
        return (
            f"{self.unseen_without_images} unseen classes have no images and are left out: "
            f"this is a choice among {self.scores['unseen'].classes}."
        )


@dataclass(frozen=True)
class Run:
    """All that one run stores."""

    record: Record
    classes: list[dict[str, Any]]  # as `read_classes` describes them
    both_sides: list[dict[str, Any]] = field(default_factory=list)  # see `read_both_sides`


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


def both_sides_path(results: Path, name: str) -> Path:
    return results / "generalized" / f"{name}.parquet"


def is_complete(results: Path, record: Record) -> bool:
    """Tell whether the folder `results` has all that the run would write if it were repeated."""
    if record.setup.generalized:
        has_table = both_sides_path(results, record.name).exists()
        if record.format < GENERALIZED_FORMAT or not has_table:
            return False
    return classes_path(results, record.name).exists()


def save_run(results: Path, run: Run) -> None:
    """Write a run's tables and its record into the folder `results`.

    The record is written last, so a run that has one is finished.
    """
    _write_table(classes_path(results, run.record.name), run.classes)
    if run.both_sides:
        _write_table(both_sides_path(results, run.record.name), run.both_sides)
    save_record(results, run.record)


def _write_table(path: Path, rows: list[dict[str, Any]]) -> None:
    """Write the rows as a Parquet file."""
    with atomic_write(path) as temporary:
        pq.write_table(pa.Table.from_pylist(rows, metadata={"format": str(FORMAT)}), temporary)


def save_record(results: Path, record: Record) -> None:
    """Write the record as JSON, with its caveats spelt out for whoever opens the file."""
    absent = set() if record.format == GENERALIZED_FORMAT else {"calibrated", "ausuc", "curve"}
    values = record.model_dump(exclude=absent) | {"caveats": record.caveats}
    write_json(record_path(results, record.name), values)


def read_record(path: Path) -> Record:
    """Read a record. Raise an Error if the file is none, or is from a newer release."""
    try:
        values = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not a result record ({error}). Move it away, and retry.") from None
    if isinstance(values, dict) and values.get("format", FORMAT) not in (
        FORMAT,
        GENERALIZED_FORMAT,
    ):
        raise Error(f"{path} has format {values['format']}. Upgrade imagenet-wiki to read it.")
    return validate_as(Record, values, f"{path} is not a result record")


def read_classes(results: Path, record: Record) -> list[dict[str, Any]]:
    """Read the run's table of classes, which has a row for each unseen class with text.

    A row has `wnid`, `name`, `group`, `characters`, `top1`, `top5`, `top10` and `predicted`.
    """
    return _read_table(classes_path(results, record.name))


def read_both_sides(results: Path, record: Record) -> list[dict[str, Any]]:
    """Read a generalised run's table that has a row for each class scored, seen or unseen.

    A row has `wnid`, `is_seen`, `is_covered` (whether the class had a text vector), `top1`, `top5`,
    `top10` and `calibrated_top1`.
    """
    return _read_table(both_sides_path(results, record.name))


def _read_table(path: Path) -> list[dict[str, Any]]:
    """Read the rows of a Parquet file. Raise an Error if it is damaged."""
    try:
        return pq.read_table(path).to_pylist()
    except pa.ArrowInvalid:
        raise Error(f"{path} is damaged. Delete it, and repeat the run to make it.") from None
