"""Turning inputs of every kind into one array of features."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.features.extract import encode_pictures, extract
from imagenet_wiki.benchmarks.features.pictures import Picture, PictureInMemory
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier.feature_files import FeatureFile, check_made_by
from imagenet_wiki.classifier.inputs import Input, PictureFile, UnreadablePicture
from imagenet_wiki.classifier.towers import Towers
from imagenet_wiki.support import Error


@dataclass
class EncodedPictures:
    """Pictures with their features, in the order in which they were given."""

    results: list[Prediction] = field(default_factory=list)  # as yet with no classes
    folders: list[tuple[str, ...]] = field(default_factory=list)  # as in `PictureFile`
    _blocks: list[np.ndarray] = field(default_factory=list)

    def add(self, name: Path, folders: tuple[str, ...] = (), error: str | None = None) -> None:
        """Append a picture. Unless it has an `error`, `add_features` must be given its row."""
        self.results.append(Prediction(name, error=error))
        self.folders.append(folders)

    def add_features(self, rows: np.ndarray) -> None:
        """Append rows of features."""
        if len(rows):
            self._blocks.append(rows)

    def features(self) -> np.ndarray:
        """Return a row for each picture that could be read."""
        if len(self._blocks) == 1:
            return self._blocks[0]  # It may be a gigabyte, so it is not copied.
        return np.concatenate(self._blocks) if self._blocks else np.empty((0, 0))


@dataclass(frozen=True)
class PictureEncoder:
    """The picture tower of a model."""

    towers: Towers
    dimensions: int  # of the model's vectors
    cache: Cache | None  # for the features of picture files, if they are to be kept

    def encode(self, inputs: Iterable[Input]) -> EncodedPictures:
        """Return the inputs' features. A picture that cannot be read does not stop the rest."""
        encoded = EncodedPictures()
        # Neighbours of one kind share batches.
        runs: Iterable[tuple[type, Iterator[Any]]] = groupby(inputs, type)
        for kind, run in runs:
            if kind is FeatureFile:
                self._add_feature_files(run, encoded)
            elif kind is UnreadablePicture:
                for picture in run:
                    encoded.add(picture.name, error=picture.error)
            elif kind is PictureFile and self.cache:
                self._add_through_cache(list(run), self.cache, encoded)
            else:
                self._add_without_cache(run, encoded)
        return encoded

    def _add_feature_files(self, files: Iterable[FeatureFile], encoded: EncodedPictures) -> None:
        """Add each row of each file. Raise an Error if another model made one."""
        for file in files:
            check_made_by(file, self.towers)
            if file.features.shape[1] != self.dimensions:
                raise Error(
                    f"{file.path} has {file.features.shape[1]} dimensions, and {self.towers.name} "
                    f"gives {self.dimensions}. Make the features with that model as --backbone."
                )
            for row, label in enumerate(file.labels):
                encoded.add(Path(f"{file.path}#{row}"), (label,))
            encoded.add_features(file.features)

    def _add_through_cache(
        self, files: list[PictureFile], cache: Cache, encoded: EncodedPictures
    ) -> None:
        """Encode the files that the cache lacks, and add them all."""
        extraction = extract(self.towers, [file.path for file in files], cache)
        for index, file in enumerate(files):
            encoded.add(file.path, file.folders, extraction.errors.get(index))
        encoded.add_features(extraction.features)

    def _add_without_cache(
        self, run: Iterable[PictureFile | PictureInMemory], encoded: EncodedPictures
    ) -> None:
        """Encode the pictures as they come, so that a long stream of them is never held whole."""
        places = count(len(encoded.results))

        def pictures() -> Iterator[Picture]:
            for item in run:
                if isinstance(item, PictureFile):
                    encoded.add(item.path, item.folders)
                    yield item.path
                else:
                    encoded.add(item.name)
                    yield item

        for batch in encode_pictures(self.towers, pictures()):
            for row, place in zip(batch, places, strict=False):
                if isinstance(row, str):
                    encoded.results[place] = Prediction(encoded.results[place].image, error=row)
            encoded.add_features(np.array([row for row in batch if not isinstance(row, str)]))
