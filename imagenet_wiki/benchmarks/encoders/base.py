"""The interface of an encoder: it is given a `Job`, and returns a vector for each class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imagenet_wiki.benchmarks.data.corpus import Corpus
from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.prompt_files import PHOTO_TEMPLATE, read_prompts
from imagenet_wiki.benchmarks.experiment import Input, is_prompt_file
from imagenet_wiki.benchmarks.runtime import Runtime


@dataclass(kw_only=True)
class Resources(Runtime):
    """All that an encoder may draw on: the data, besides a Runtime's cache, device and Hub."""

    dataset: Dataset
    corpus: Corpus = field(default_factory=Corpus)
    by_position: bool = False  # whether to accept files that only number their classes
    # The prompt files read so far: by path, each class's prompts by its id.
    _prompt_files: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def texts(self, row: ClassRow, source: str) -> list[str]:
        """Return a class's texts for `--text SOURCE`.

        `source` is the path of a file of prompts if it ends in .json. Otherwise it is "article",
        "abstract", "visual", "prompts", "names", "gloss" or "names+gloss".
        """
        if not is_prompt_file(source):
            return row.texts(source)
        if source not in self._prompt_files:
            self._prompt_files[source] = read_prompts(Path(source), self.dataset)
        return self._prompt_files[source].get(row.wnid, [])


class Encoding(NamedTuple):
    """What an encoder returns."""

    vectors: dict[str, Any]  # by class id, without the classes that could not be encoded
    # This is set only if each vector is a sparse distribution over words. It then holds each word's
    # probability in the whole corpus.
    unigram: np.ndarray | None = None
    is_image_text: bool = False  # whether the encoder was trained on pictures, as CLIP was


@dataclass(frozen=True)
class Job:
    """A request to encode some classes."""

    spec: Input  # the encoder, the kind of text, and their options
    version: str  # as the encoder's `identify` gave it, for use in cache keys
    classes: list[ClassRow]
    resources: Resources
    settings: Any = None  # the model's settings, if the model brings its own encoder
    names_as_photo: bool = False  # whether `--text names` means "a photo of a NAME."

    def texts_of(self, row: ClassRow) -> list[str]:
        """Return the texts to encode for one class. There may be several, or none."""
        if self.names_as_photo and self.spec.text == "names":
            return [PHOTO_TEMPLATE.format(row.name)]
        return self.resources.texts(row, self.spec.text)

    def texts(self, whole_dataset: bool = False) -> list[str]:
        """Return the distinct texts of the job's classes.

        `whole_dataset` takes those of every class instead, as weights such as IDF need.
        """
        rows = self.resources.dataset.classes if whole_dataset else self.classes
        return list(dict.fromkeys(text for row in rows for text in self.texts_of(row)))

    def pooled(self, vector_by_text: Mapping[str, np.ndarray]) -> Encoding:
        """Give each class the mean, or the sum, of the vectors of its texts.

        A class is left out if none of its texts has a vector.
        """
        pool = np.mean if self.spec.article_pooling == "mean" else np.sum
        vector_by_wnid = {}
        for row in self.classes:
            texts = [text for text in self.texts_of(row) if text in vector_by_text]
            if texts:
                vector_by_wnid[row.wnid] = pool([vector_by_text[text] for text in texts], axis=0)
        return Encoding(vector_by_wnid)


@dataclass(frozen=True)
class Encoder:
    """One way to turn classes into vectors."""

    kind: str  # for messages, such as "word vectors"
    accepts: Callable[[str], bool]  # tells whether a value of `--encoder` is of this kind
    # This returns a name for records, which is never a path, and a version that changes whenever
    # the output would.
    identify: Callable[[Input, Resources], tuple[str, str]]
    encode: Callable[[Job], Encoding]
    options: tuple[str, ...] = ("article_pooling",)  # the fields of Input that apply to it
    reads_text: bool = True  # False for ready-made vectors, for which `--text` means nothing


def identify_file(spec: Input, resources: Resources) -> tuple[str, str]:
    """Identify an encoder that is a file: return the file's name and a digest of its bytes."""
    path = Path(spec.encoder)
    return path.name, resources.cache.file_digest(path)
