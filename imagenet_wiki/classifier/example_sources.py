"""Reading `--examples`: a folder of folders, a features file, or pictures by class."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.benchmarks.features.pictures import find_labelled_pictures
from imagenet_wiki.classifier.class_folders import OTHER_FOLDERS, ClassFolders
from imagenet_wiki.classifier.encoding import PictureEncoder
from imagenet_wiki.classifier.feature_files import FeatureFile, is_feature_file, read_feature_file
from imagenet_wiki.classifier.inputs import Input, PictureFile, open_inputs
from imagenet_wiki.support import Error, StrPath, format_count, join_first_few, say, warn

# A features file has its own labels. Other inputs are listed by the name or the id of their class.
ExampleSource = FeatureFile | dict[str, list[Input]]


@dataclass(frozen=True)
class LabelledFeatures:
    """The features of the examples, and their classes."""

    features: np.ndarray  # a row for each example
    wnids: list[str]


def open_examples(given: StrPath | Mapping[str, Any]) -> ExampleSource:
    """Find the examples, or raise an Error. No picture is decoded yet."""
    if isinstance(given, Mapping):
        return {str(label): list(open_inputs(pictures)) for label, pictures in given.items()}
    if not isinstance(given, StrPath):
        raise Error("examples must be a folder, a features file, or a dict of pictures by class.")
    path = Path(given)
    if is_feature_file(path):
        file = read_feature_file(path)
        if not any(file.labels):
            raise Error(f"--examples {path} has no `wnids`, which would say each picture's class.")
        return file
    if not path.is_dir():
        raise Error(f"--examples {path} is neither a folder nor a features file.")
    by_folder: dict[str, list[Input]] = {}
    for picture, folder in find_labelled_pictures(path).items():
        by_folder.setdefault(folder, []).append(PictureFile(picture, ()))
    return by_folder


def encode_examples(
    source: ExampleSource, classes: ClassFolders, encoder: PictureEncoder
) -> LabelledFeatures:
    """Return the examples' features and classes. Raise an Error if there are none to use."""
    if isinstance(source, FeatureFile):
        rows = _rows_of_feature_file(source, classes, encoder)
    else:
        rows = _rows_of_pictures(source, classes, encoder)
    examples = _without_repeats(rows)
    if not examples.wnids:
        raise Error("--examples has no picture of any of the classes.")
    pictures = format_count(len(examples.wnids), "example")
    say(f"Using {pictures} of {format_count(len(set(examples.wnids)), 'class')}.")
    return examples


def _rows_of_feature_file(
    file: FeatureFile, classes: ClassFolders, encoder: PictureEncoder
) -> list[tuple[np.ndarray, str]]:
    """Return each row with its class. A file is hard to edit, so other labels just warn."""
    wnids = {label: _class_of(label, classes) for label in set(file.labels)}
    unknown = sorted(label for label, wnid in wnids.items() if wnid is None)
    if unknown:
        warn(f"{file.path}: examples of no listed class are not used: {join_first_few(unknown)}.")
    rows = zip(encoder.encode([file]).features(), map(wnids.get, file.labels), strict=True)
    return [(row, wnid) for row, wnid in rows if wnid is not None]


def _rows_of_pictures(
    pictures_by_label: dict[str, list[Input]], classes: ClassFolders, encoder: PictureEncoder
) -> list[tuple[np.ndarray, str]]:
    """Return each picture's features with its class. Refuse a label or picture that is faulty."""
    inputs: list[Input] = []
    wnids: list[str] = []
    unknown = []
    for label, pictures in pictures_by_label.items():
        if label in OTHER_FOLDERS:
            say(f"The pictures in {label!r} are of no class, and are not used as examples.")
            continue
        wnid = _class_of(label, classes)
        if wnid is None:
            unknown.append(label)
            continue
        for item in pictures:
            inputs.append(item)
            wnids += [wnid] * (len(item.features) if isinstance(item, FeatureFile) else 1)
    if unknown:
        raise Error(
            f"--examples: no class is called {join_first_few(list(map(repr, unknown)))}. Give each "
            "the name or the id of a class, add it to the classes, or take it out."
        )
    encoded = encoder.encode(inputs)
    errors = [result.error for result in encoded.results if result.error]
    if errors:
        raise Error(f"--examples: {join_first_few(errors, 3)} Take out what cannot be read.")
    return list(zip(encoded.features(), wnids, strict=True))


def _class_of(label: str, classes: ClassFolders) -> str | None:
    """Return the id of the class with this name or id, or None. Refuse a name that several have."""
    wnids = classes.classes_called(label)
    if len(wnids) > 1:
        raise Error(f"--examples: {label!r} is ambiguous. Give one of {join_first_few(wnids)}.")
    return wnids[0] if wnids else None


def _without_repeats(rows: list[tuple[np.ndarray, str]]) -> LabelledFeatures:
    """Keep one copy of each picture, and none of a picture that was given for two classes."""
    row_by_content = {}
    wnids_by_content: dict[bytes, set[str]] = {}
    for row, wnid in rows:
        row_by_content[row.tobytes()] = row
        wnids_by_content.setdefault(row.tobytes(), set()).add(wnid)
    features = []
    labels = []
    for content, wnids in wnids_by_content.items():
        if len(wnids) > 1:
            warn(f"One picture is an example of {' and of '.join(sorted(wnids))}. It is not used.")
        else:
            features.append(row_by_content[content])
            labels.append(wnids.pop())
    return LabelledFeatures(np.array(features), labels)
