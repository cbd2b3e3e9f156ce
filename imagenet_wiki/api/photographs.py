"""Reading `build --images`: a folder of each class's photographs, or a file of their features.

This needs the `benchmarks` extra, so it is imported only when that option is given. A picture's
label is the name of the subfolder that it lies in, or lay in when its features were made.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.features.extract import extract
from imagenet_wiki.benchmarks.features.pictures import find_labelled_pictures
from imagenet_wiki.benchmarks.runtime import Runtime, open_runtime
from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.classes.wordnet import look_up_synset, open_wordnet
from imagenet_wiki.classifier import towers
from imagenet_wiki.classifier.feature_files import check_made_by, is_feature_file, read_feature_file
from imagenet_wiki.matching.evidence.photographs import Photographs
from imagenet_wiki.support import Error, format_count, is_offline, join_first_few, say, warn
from imagenet_wiki.text.names import typed_key

# One picture already tells a mouse from a mouse. A few more outweigh one that is badly chosen.
_PICTURES_PER_CLASS = 4


def read_photographs(
    path: Path, classes: Sequence[ImageClass], work: Path, offline: bool
) -> Photographs:
    """Return the classes' photographs as an image-text model sees them, or raise Error."""
    runtime = open_runtime(work, offline=is_offline(offline))
    if path.is_dir():
        model, class_ids, features = _read_folder(path, classes, runtime)
    elif is_feature_file(path):
        model, class_ids, features = _read_features(path, classes, runtime)
    else:
        raise Error(f"--images {path} is neither a folder nor an .npz from `bench features`.")

    rows_by_class = defaultdict(list)
    for class_id, row in zip(class_ids, features.astype(np.float32), strict=True):
        if class_id and row.any():
            rows_by_class[class_id].append(row / np.linalg.norm(row))
    say(f"Found photographs of {len(rows_by_class):,} of {format_count(len(classes), 'class')}.")

    def encode(sentences: Sequence[str]) -> np.ndarray:
        rows = model.vectors(sentences)
        if rows.shape[1] != features.shape[1]:
            raise Error(f"--images {path} does not hold the features of {model.name}.")
        return model.scale() * rows

    return Photographs({i: np.mean(rows, axis=0) for i, rows in rows_by_class.items()}, encode)


def _read_folder(
    folder: Path, classes: Sequence[ImageClass], runtime: Runtime
) -> tuple[towers.Towers, list[str], np.ndarray]:
    """Return the model, and the class id and the features of a few pictures of each class."""
    label_by_picture = find_labelled_pictures(folder)
    id_by_label = _match_labels(set(label_by_picture.values()), classes, folder)
    pictures_by_class = defaultdict(list)
    for picture, label in label_by_picture.items():
        if label in id_by_label:
            pictures_by_class[id_by_label[label]].append(picture)
    taken = []
    for pictures in pictures_by_class.values():
        # Files that sort together are often of one scene, so those taken are spread out.
        step = max(1, len(pictures) // _PICTURES_PER_CLASS)
        taken += pictures[::step][:_PICTURES_PER_CLASS]
    model = towers.open_towers(towers.DEFAULT_MODEL, runtime)
    extraction = extract(model, taken, runtime.cache)
    if extraction.errors:
        reasons = join_first_few(list(extraction.errors.values()), 3)
        warn(f"Skipped {format_count(len(extraction.errors), 'picture')}: {reasons}")
    read = [picture for position, picture in enumerate(taken) if position not in extraction.errors]
    return model, [id_by_label[label_by_picture[picture]] for picture in read], extraction.features


def _read_features(
    path: Path, classes: Sequence[ImageClass], runtime: Runtime
) -> tuple[towers.Towers, list[str], np.ndarray]:
    """Return the model that made a features file, each row's class id or "", and the rows."""
    file = read_feature_file(path)
    id_by_label = _match_labels(set(file.labels), classes, path)
    if not file.model_place:
        raise Error(
            f"--images {path} does not say which model made it. Make it with `imagenet-wiki bench "
            f"features --backbone {towers.DEFAULT_MODEL}`, or give the folder of pictures."
        )
    model = towers.open_towers(file.model_place, runtime)
    check_made_by(file, model)
    return model, [id_by_label.get(label, "") for label in file.labels], file.features


def _match_labels(labels: set[str], classes: Sequence[ImageClass], source: Path) -> dict[str, str]:
    """Return the id of the class that each label stands for. Raise Error if none stands for any.

    A label is a class's id. Failing that it is its name or its wnid, if no other class has that.
    """
    ids = {c.wnid for c in classes}
    ids_by_key = defaultdict(set)
    for c in classes:
        for spelling in (c.wnid, c.name, c.synset):
            if spelling:
                ids_by_key[typed_key(spelling)].add(c.wnid)

    id_by_label = {}
    for label in labels - ids:
        found = ids_by_key.get(typed_key(label)) or ids_by_key.get(_wordnet_name(label), set())
        if len(found) == 1 and found.isdisjoint(labels):
            [id_by_label[label]] = found
    # Two wnids with the name "crane" cannot both be the list's crane.
    claims = Counter(id_by_label.values())
    id_by_label = {label: id_ for label, id_ in id_by_label.items() if claims[id_] == 1}
    id_by_label |= {label: label for label in labels if label in ids}
    if not id_by_label:
        raise Error(
            f"--images {source} has no picture of any class. Its labels are such as "
            f"{min(labels)!r}, and the classes' ids such as {classes[0].wnid!r}."
        )
    return id_by_label


def _wordnet_name(label: str) -> str:
    """Return the `typed_key` of a wnid's first name, or "" for any other label."""
    if not WNID.fullmatch(label):
        return ""
    synset = look_up_synset(open_wordnet(offline=True), label)
    return typed_key(synset.names[0]) if synset else ""
