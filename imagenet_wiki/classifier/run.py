"""From pictures and classes to results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.joining import NameIndex
from imagenet_wiki.benchmarks.data.prompt_files import PHOTO_TEMPLATE
from imagenet_wiki.benchmarks.features.extract import extract
from imagenet_wiki.benchmarks.models.adapt import MIN_PICTURES
from imagenet_wiki.benchmarks.predictions import ClassScore, Prediction
from imagenet_wiki.classifier.chances import chances, class_vectors, everyday_vectors
from imagenet_wiki.classifier.explain import Explainer
from imagenet_wiki.classifier.towers import DEFAULT_MODEL, Towers
from imagenet_wiki.support import Error, join_first_few, warn

_EXPLAINED = 2  # classes of a picture: the winner and the runner-up


@dataclass(frozen=True)
class FeatureFile:
    path: Path
    features: np.ndarray
    folders: list[str]  # its labels, which only ever score the answers
    model: str  # from which its backbone loads, if it says
    name: str
    version: str


def read_feature_files(files: Sequence[Path]) -> dict[Path, FeatureFile]:
    found = {}
    for path in dict.fromkeys(path for path in files if path.suffix.lower() == ".npz"):
        arrays = npz.FEATURES.read(path)
        features = arrays["features"]
        if features.ndim != 2 or not features.size or features.dtype.kind not in "fiu":
            raise npz.FEATURES.error(
                path, f"`features` is {features.dtype} of shape {features.shape}"
            )
        if not np.isfinite(features).all():
            raise npz.FEATURES.error(path, "some of its `features` are not finite")
        labels = arrays.get("wnids", np.empty(0))
        folders = (
            labels.astype(str).tolist()
            if labels.shape == features.shape[:1]
            else [""] * len(features)
        )
        name, place, version = (
            str(arrays.get(f"backbone{key}", "")) for key in ("", "_place", "_version")
        )
        found[path] = FeatureFile(path, features, folders, place or name, name, version)
    return found


def model_for(given: str | None, files: Sequence[FeatureFile]) -> str:
    """Features can be compared only with the sentences of the model that made them."""
    if given:
        return given
    if unknown := [file.path for file in files if file.model in ("", "unknown")]:
        raise Error(f"{unknown[0]} does not say which model made it. Give that as --model.")
    return files[0].model if files else DEFAULT_MODEL


def classify_pictures(
    files: Sequence[Path],
    feature_files: dict[Path, FeatureFile],
    classes: Dataset,
    towers: Towers,
    cache: Cache,
    top: int,
    adapt: bool,
    explain_from: Path | None,
) -> list[Prediction]:
    rows = classes.classes
    for file in feature_files.values():
        is_same = file.version == towers.version or file.name in ("", "unknown", towers.name)
        if not is_same:
            raise Error(f"{file.path} was made with {file.name}, and the model is {towers.name}.")
    vectors = class_vectors(
        towers, [row.prompts or [PHOTO_TEMPLATE.format(row.name)] for row in rows]
    )
    results, folders, parts = list[Prediction](), list[str](), list[np.ndarray]()
    for part, of_part, in_folders in _features(files, feature_files, towers, cache):
        if len(part) and part.shape[1] != vectors.shape[1]:
            raise Error(
                f"{of_part[0].image} has {part.shape[1]} dimensions, and {towers.name} gives "
                f"{vectors.shape[1]}. Make the features with that model as --backbone."
            )
        results += of_part
        folders += in_folders
        parts += [part] if len(part) else []
    if not parts:
        return results
    features = parts[0] if len(parts) == 1 else np.concatenate(parts)
    places = np.array([n for n, result in enumerate(results) if not result.error])
    if adapt and len(places) < MIN_PICTURES:
        warn(f"--adapt changes nothing: it needs at least {MIN_PICTURES} pictures to learn from.")
    best = np.empty((len(places), min(max(top, _EXPLAINED), len(rows))), np.int64)
    for found in chances(features, vectors, everyday_vectors(towers), towers.scale(), adapt):
        order = found.classes.argsort(dim=1, descending=True, stable=True)[:, : best.shape[1]]
        best[found.rows] = order.numpy()
        cosines, likely = (t.gather(1, order).tolist() for t in (found.cosines, found.classes))
        for n, *of_picture, none in zip(
            places[found.rows], order.tolist(), cosines, likely, found.none.tolist(), strict=True
        ):
            named = [_named(rows[i], s, p) for i, s, p in zip(*of_picture, strict=True)]
            results[n] = replace(results[n], classes=named[:top], none_of_these=round(none, 4))
    if explain_from:
        explainer = Explainer(
            explain_from, rows, np.unique(best[:, : min(top, _EXPLAINED)]).tolist(), towers
        )
        for n, image, order in zip(places, features, best[:, :_EXPLAINED], strict=True):
            for named, own, rival in zip(results[n].classes, order, order[::-1], strict=False):
                apart = (vectors[own] - vectors[rival]).numpy()
                named.sentences.extend(explainer.sentences(image.astype(np.float32), own, apart))
    return _with_truth(results, folders, classes)


def _named(row: ClassRow, cosine: float, probability: float) -> ClassScore:
    return ClassScore(
        row.wnid, row.name, round(cosine, 4), row.titles, row.urls, round(probability, 4)
    )


def _features(
    files: Sequence[Path], feature_files: dict[Path, FeatureFile], towers: Towers, cache: Cache
) -> Iterator[tuple[np.ndarray, list[Prediction], list[str]]]:
    """In the order given: features, their results as yet without classes, and their folders."""
    for file, run in groupby(files, lambda path: path if path in feature_files else None):
        paths = list(run)
        for stored in [feature_files[file]] * len(paths) if file else ():
            rows = range(len(stored.features))
            yield stored.features, [Prediction(Path(f"{file}#{n}")) for n in rows], stored.folders
        if not file:
            done = extract(towers, paths, cache)
            results = [Prediction(path, error=done.errors.get(n)) for n, path in enumerate(paths)]
            yield done.features, results, [path.absolute().parent.name for path in paths]


def _with_truth(
    results: list[Prediction], folders: list[str], classes: Dataset
) -> list[Prediction]:
    """Only if most pictures lie in folders that name a class. A `beach` folder may be a holiday."""
    names, by_id = NameIndex(classes), {row.wnid: row for row in classes.classes}
    meant = {folder: names.best_matches(folder) if folder else [] for folder in set(folders)}
    truth = {folder: by_id[wnids[0]] for folder, wnids in meant.items() if len(wnids) == 1}
    if 2 * sum(folder in truth for folder in folders) <= len(folders):
        return results
    if others := sorted(meant.keys() - truth.keys()):
        warn(
            f"The accuracy leaves out folders of no class ({len(others):,}): "
            f"{join_first_few(others)}."
        )
    return [
        replace(r, truth=truth[folder].name, is_right=r.classes[0].wnid == truth[folder].wnid)
        if folder in truth and r.classes
        else r
        for r, folder in zip(results, folders, strict=True)
    ]
