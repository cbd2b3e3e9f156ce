"""A fitted model in an .npz, with all that it takes to classify a picture but the backbone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from imagenet_wiki.benchmarks import hub
from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.features import MADE_UP
from imagenet_wiki.benchmarks.models import layers
from imagenet_wiki.benchmarks.models.base import Diverged
from imagenet_wiki.benchmarks.models.clip import Together
from imagenet_wiki.benchmarks.models.scaling import ImageScaling, Scaler
from imagenet_wiki.benchmarks.runs import protocol
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.setup import describe_setup
from imagenet_wiki.benchmarks.runs.splits import Split
from imagenet_wiki.support import Error, counted, say, some, warn

FILE = npz.Kind("a saved model", ("about",), "`imagenet-wiki bench run --save FILE` writes one.")


class SavedClass(BaseModel):
    wnid: str
    name: str
    titles: list[str]  # of its articles
    urls: list[str]


class About(BaseModel):
    model: str
    backbone: str  # from where it loads, or nothing if the features did not say
    backbone_version: str
    dimensions: int
    image_scaling: ImageScaling
    layers: list[str]
    classes: list[SavedClass]


@dataclass(frozen=True)
class SavedModel:
    about: About
    scale: Scaler
    network: nn.Module

    @torch.no_grad()
    def scores(self, features: np.ndarray) -> Tensor:
        return self.network(self.scale(torch.from_numpy(features).float()))


def save_model(bench: Bench, experiment: Experiment, path: Path, force: bool) -> None:
    """Seed 0's model. It also knows the unseen classes that have no images to be scored on."""
    setup, features = describe_setup(bench, experiment), bench.features
    if features.backbone == MADE_UP:
        warn("The features are made up, so the saved model is of no use on real pictures.")
    FILE.check_replaceable(path, force)
    split = protocol.choose_split(bench, experiment, 0)
    unseen = sorted(split.unseen + split.without_images, key=lambda row: row.wnid)
    whole = Split(split.seen, unseen, [])
    fitted = protocol.fit(bench, experiment, whole, 0)
    if isinstance(fitted.scorer, Together):
        raise Error(
            "A model with adapt=true cannot be saved. Use `classify --adapt` on the pictures."
        )
    bench.last_fit[protocol.fit_key(experiment, whole, 0)] = fitted
    names, arrays = layers.to_arrays(fitted.scorer, fitted.task)
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise Diverged("The model's weights are not finite. Lower the rate, or scale the features.")

    place, version = features.backbone_place, features.backbone_version
    if not split.seen and fitted.texts.is_image_text and not place:
        spec = experiment.inputs[0]
        if find_encoder(spec.encoder).reads_text:  # The same model's other tower.
            place, version = hub.place(spec.encoder), bench.identify(spec)[1]
    if not place:
        warn(f"{features.name} names no backbone that loads: `bench predict` will need --backbone.")
    known = {row.wnid for row in fitted.candidates}
    if without := [row.name for row in unseen if row.wnid not in known]:
        warn(f"{len(without)} classes have no text, and will never be predicted: {some(without)}.")
    about = About(
        model=setup.model,
        backbone=place,
        backbone_version=version,
        dimensions=features.dimensions or fitted.task.texts.shape[1],
        image_scaling=fitted.scale.how,
        layers=names,
        classes=[
            SavedClass(wnid=row.wnid, name=row.name, titles=row.titles, urls=row.urls)
            for row in fitted.candidates
        ],
    )
    arrays |= {"mean": fitted.scale.mean.cpu().numpy(), "factor": fitted.scale.factor.cpu().numpy()}
    FILE.write(path, arrays | {"about": np.array(about.model_dump_json().encode())}, force)
    say(f"Wrote {path}, which chooses among {counted(len(known), 'class')}.")


def load_model(path: Path) -> SavedModel:
    arrays = FILE.read(path)
    try:
        about = About.model_validate_json(arrays["about"].item())
        statistics = (torch.from_numpy(arrays[key]).float() for key in ("mean", "factor"))
        scale = Scaler(about.image_scaling, *statistics)
        model = SavedModel(about, scale, layers.from_arrays(about.layers, arrays))
        trial = model.scores(np.ones((1, about.dimensions), np.float32))
    except (LookupError, ValueError, TypeError, RuntimeError, MemoryError) as error:
        raise FILE.refuse(path, f"it is damaged ({str(error).splitlines()[0]})") from None
    if trial.shape != (1, len(about.classes)) or not trial.isfinite().all():
        raise Error(f"{path} is damaged: it does not give each of its classes a score.")
    return model
