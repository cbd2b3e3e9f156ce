"""Saving a fitted model as an .npz, loading it, and classifying pictures with it.

The file holds all that this takes, except for the *backbone*: the pretrained network that turns a
picture into features. It has the model's layers, the scaling of the features, and an array `about`
of JSON. Users keep these files, so the names of arrays and fields must not change.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.features import MADE_UP
from imagenet_wiki.benchmarks.features.backbone import Backbone
from imagenet_wiki.benchmarks.features.extract import extract
from imagenet_wiki.benchmarks.features.pictures import find_pictures
from imagenet_wiki.benchmarks.hub import absolute_name
from imagenet_wiki.benchmarks.models import layers
from imagenet_wiki.benchmarks.models.base import DivergenceError
from imagenet_wiki.benchmarks.models.clip import AdaptiveScorer
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, Scaler
from imagenet_wiki.benchmarks.predictions import ClassScore, Prediction
from imagenet_wiki.benchmarks.runs import protocol
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.fitting import FittedModel
from imagenet_wiki.benchmarks.runs.splits import Split
from imagenet_wiki.benchmarks.runtime import Runtime
from imagenet_wiki.support import Error, format_count, join_first_few, say, warn

# Format 1 lacks `seen_classes` and `offset`.
MODEL_FILE = npz.FileKind(
    "a saved model", ("about",), "`imagenet-wiki bench run --save FILE` writes one.", format=2
)
# So few pictures are scored at a time that their scores for 21,000 classes take little memory.
_PICTURES_PER_BLOCK = 512


class SavedClass(BaseModel):
    """One of the classes that a saved model chooses among."""

    wnid: str  # its id
    name: str
    titles: list[str]  # of its articles
    urls: list[str]


class ModelDescription(BaseModel):
    """The content of a saved model's array `about`."""

    model: str
    backbone: str  # its name on the Hub or its folder, or "" if the features did not say
    backbone_version: str
    dimensions: int  # of the image features
    image_scaling: ImageScaling
    layers: list[str]
    classes: list[SavedClass]  # in the order of the scores
    seen_classes: int = 0  # So many of the first classes were trained on.
    offset: float = 0.0  # This is taken from their scores, so that they do not always win.


@dataclass(frozen=True)
class SavedModel:
    """A saved model, once it is loaded."""

    about: ModelDescription
    scaler: Scaler
    network: nn.Module

    @torch.no_grad()
    def scores(self, features: np.ndarray) -> Tensor:
        """Return the scores, images × classes, for features as the backbone gives them."""
        scores = self.network(self.scaler(torch.from_numpy(features).float()))
        scores[:, : self.about.seen_classes] -= self.about.offset
        return scores


def save_model(bench: Bench, experiment: Experiment, path: Path, force: bool) -> None:
    """Train the experiment's model with seed 0, and write it to `path`.

    The model also knows the unseen classes that have no images to be scored on. `force` lets it
    replace someone else's file.
    """
    if bench.features.backbone == MADE_UP:
        warn("The features are made up, so the saved model is of no use on real pictures.")
    MODEL_FILE.check_replaceable(path, force)
    scored = protocol.choose_split(bench, experiment, seed=0)
    unseen = sorted(scored.unseen + scored.without_images, key=lambda row: row.wnid)
    split = Split(scored.seen, unseen, without_images=[])
    fitted, offset = protocol.train(bench, experiment, split, seed=0)
    if isinstance(fitted.scorer, AdaptiveScorer):
        raise Error(
            "A model with adapt=true cannot be saved. Use `classify --adapt` on the pictures."
        )
    # The run that follows scores this model, and need not train it again.
    bench.last_fit[protocol.fit_key(experiment, split, seed=0)] = (fitted, offset)

    layer_names, arrays = layers.to_arrays(fitted.scorer, fitted.task)
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise DivergenceError(
            "The model's weights are not finite. Lower the learning rate, or scale the features."
        )
    backbone, backbone_version = _choose_backbone(bench, experiment, split, fitted)
    if not backbone:
        warn(
            f"{bench.features.name} does not say which network made it, so `bench predict` will "
            "need --backbone."
        )
    if experiment.generalized and not offset:
        warn("There is too little to choose an offset on, so the model will favour seen classes.")
    known = {row.wnid for row in fitted.candidates}
    unknown = [row.name for row in unseen if row.wnid not in known]
    if unknown:
        warn(
            f"{len(unknown)} classes have no text, and will never be predicted: "
            f"{join_first_few(unknown)}."
        )

    about = ModelDescription(
        model=experiment.model,
        backbone=backbone,
        backbone_version=backbone_version,
        # Without features, the model is CLIP's kind, whose images and texts share one space.
        dimensions=bench.features.dimensions or fitted.task.texts.shape[1],
        image_scaling=fitted.scaler.method,
        layers=layer_names,
        classes=[
            SavedClass(wnid=row.wnid, name=row.name, titles=row.titles, urls=row.urls)
            for row in fitted.candidates
        ],
        seen_classes=len(fitted.texts.seen) if experiment.generalized else 0,
        offset=offset.value if offset else 0.0,
    )
    arrays["mean"] = fitted.scaler.mean.cpu().numpy()
    arrays["factor"] = fitted.scaler.factor.cpu().numpy()
    arrays["about"] = np.array(about.model_dump_json().encode())
    MODEL_FILE.write(path, arrays, force)
    say(f"Wrote {path}, which chooses among {format_count(len(known), 'class')}.")


def _choose_backbone(
    bench: Bench, experiment: Experiment, split: Split, fitted: FittedModel
) -> tuple[str, str]:
    """Return the name from which `predict` should load the backbone, or "", and its version."""
    features = bench.features
    is_untrained_image_text = not split.seen and fitted.texts.is_image_text
    if not features.backbone_place and is_untrained_image_text:
        spec = experiment.inputs[0]
        if find_encoder(spec.encoder).reads_text:
            # The pictures must go through the image side of the model that encoded the texts.
            _, version = bench.identify(spec)
            return absolute_name(spec.encoder), version
    return features.backbone_place, features.backbone_version


def load_model(path: Path) -> SavedModel:
    """Read a saved model, and try it on one input so that a damaged file is refused at once."""
    arrays = MODEL_FILE.read(path)
    try:
        about = ModelDescription.model_validate_json(arrays["about"].item())
        mean = torch.from_numpy(arrays["mean"]).float()
        factor = torch.from_numpy(arrays["factor"]).float()
        scaler = Scaler(about.image_scaling, mean, factor)
        model = SavedModel(about, scaler, layers.from_arrays(about.layers, arrays))
        test_scores = model.scores(np.ones((1, about.dimensions), np.float32))
    except (LookupError, ValueError, TypeError, RuntimeError, MemoryError) as error:
        raise MODEL_FILE.error(path, f"it is damaged ({str(error).splitlines()[0]})") from None
    if test_scores.shape != (1, len(about.classes)) or not test_scores.isfinite().all():
        raise Error(f"{path} is damaged: it does not give each of its classes a score.")
    return model


def predict(
    path: Path, images: Iterable[Path], top: int, backbone_name: str | None, runtime: Runtime
) -> list[Prediction]:
    """Give each picture its `top` classes under the model saved in `path`, in the pictures' order.

    `images` are pictures or folders. `backbone_name` overrides the backbone that the file names. A
    picture that cannot be read gets an `error`, and does not stop the rest.
    """
    model = load_model(path)
    files = find_pictures(images)
    backbone = _open_backbone(path, model.about, backbone_name, runtime)
    extraction = extract(backbone, files, runtime.cache)
    picture_count, dimensions = extraction.features.shape
    if picture_count and dimensions != model.about.dimensions:
        raise Error(
            f"{backbone.name} gives {dimensions} dimensions, and the model takes "
            f"{model.about.dimensions}: it was made with another backbone."
        )

    best_classes = _best_classes(model, extraction.features, top)
    predictions = []
    for index, file in enumerate(files):
        if index in extraction.errors:
            predictions.append(Prediction(file, error=extraction.errors[index]))
        else:
            predictions.append(Prediction(file, next(best_classes)))
    return predictions


def _open_backbone(
    path: Path, about: ModelDescription, name: str | None, runtime: Runtime
) -> Backbone:
    """Open the backbone called `name`, or else the one that the model saved in `path` names."""
    if not name:
        name = about.backbone
        if not name:
            raise Error(
                f"{path} does not say which network made its features. Give it as --backbone."
            )
        if Path(name).is_absolute() and not Path(name).is_dir():
            raise Error(
                f"{path} needs the backbone that was in {name}. Give its place as --backbone."
            )
    backbone = Backbone(name, runtime)
    if about.backbone_version not in ("", backbone.version):
        warn(f"{name} differs from the backbone that {path} was made with. Results may be wrong.")
    return backbone


def _best_classes(model: SavedModel, features: np.ndarray, top: int) -> Iterator[list[ClassScore]]:
    """Yield the `top` classes for each row of features. Of equal scores, the earlier class wins."""
    for start in range(0, len(features), _PICTURES_PER_BLOCK):
        scores = model.scores(features[start : start + _PICTURES_PER_BLOCK])
        best_columns = scores.argsort(dim=1, descending=True, stable=True)[:, :top]
        for row, columns in zip(scores, best_columns.tolist(), strict=True):
            yield [_class_score(model.about.classes[i], float(row[i])) for i in columns]


def _class_score(saved: SavedClass, score: float) -> ClassScore:
    return ClassScore(saved.wnid, saved.name, round(score, 4), [*saved.titles], [*saved.urls])
