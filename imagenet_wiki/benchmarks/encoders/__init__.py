"""From a class's text to its vector."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from imagenet_wiki.benchmarks import hub, xian
from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.encoders import tfidf, transformer, word_vectors
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.errors import Error
from imagenet_wiki.files import replacing

Kind = Literal["transformer", "word vectors", "name vectors", "tfidf"]

_OPTIONS: dict[Kind, set[str]] = {
    "transformer": {"max_tokens", "token_pooling", "window_pooling", "article_pooling"},
    "word vectors": {"idf", "article_pooling"},
    "name vectors": set(),
    "tfidf": {"article_pooling"},
}


@dataclass(frozen=True)
class Encoder:
    kind: Kind
    name: str  # For records, so never a path.
    version: str


def encoder_kind(spec: str) -> Kind:
    if spec == "tfidf":
        return "tfidf"
    if not Path(spec).is_file():
        return "transformer"
    return "name vectors" if Path(spec).suffix.lower() == ".mat" else "word vectors"


def takes_option(spec: str, option: str) -> bool:
    return option in _OPTIONS[encoder_kind(spec)]


def identify(spec: Input, cache: Cache, offline: bool) -> Encoder:
    """Say what `spec.encoder` is, without loading it."""
    kind = encoder_kind(spec.encoder)
    changed = set(spec.model_dump(exclude_defaults=True)) - {"encoder", "text", "weight"}
    if stray := sorted(changed - _OPTIONS[kind]):
        raise Error(f"{stray[0]} does not apply to {spec.encoder} ({kind}).")
    if kind == "name vectors" and spec.text != "names":
        raise Error(f"{spec.encoder} holds a vector for each class's names: use --text names.")
    path = Path(spec.encoder)
    if kind == "tfidf":
        return Encoder(kind, "tfidf", "1")
    if kind != "transformer":
        return Encoder(kind, path.name, cache.file_digest(path))
    if not path.exists() and (path.is_absolute() or path.suffix in {".txt", ".gz", ".bin", ".mat"}):
        raise Error(f"{spec.encoder}: no such file. Check the path given as the encoder.")
    return Encoder(kind, *hub.identify(spec.encoder, cache, offline))


def encode_classes(
    classes: list[ClassRow],
    corpus: list[ClassRow],
    spec: Input,
    encoder: Encoder,
    cache: Cache,
    compute: Compute,
    offline: bool = False,
) -> dict[str, np.ndarray]:
    """A vector by wnid, for the classes that have such text. IDF weights come from `corpus`."""
    if encoder.kind == "name vectors":
        by_wnid = xian.name_vectors(Path(spec.encoder))
        return {row.wnid: by_wnid[row.wnid] for row in classes if row.wnid in by_wnid}
    rows = classes if encoder.kind == "transformer" else corpus
    texts = list(dict.fromkeys(text for row in rows for text in row.texts(spec.text)))
    if encoder.kind == "transformer":
        vectors = transformer.encode_texts(texts, spec, encoder.version, cache, compute, offline)
    elif encoder.kind == "word vectors":
        vectors = word_vectors.encode_texts(texts, spec, encoder.version, cache)
    else:
        vectors = tfidf.encode_texts(texts)
    pool = np.mean if spec.article_pooling == "mean" else np.sum
    found = {
        row.wnid: [vectors[text] for text in row.texts(spec.text) if text in vectors]
        for row in classes
    }
    return {wnid: pool(articles, axis=0) for wnid, articles in found.items() if articles}


def encode_dataset(
    dataset: Dataset,
    inputs: list[Input],
    cache: Cache,
    compute: Compute,
    out: Path | None = None,
    offline: bool = False,
) -> list[dict[str, Any]]:
    """Fill the cache for each input and say what it gave. `out` gets one input's vectors."""
    if out and (len(inputs) > 1 or out.suffix != ".npz"):
        raise Error("--out takes an .npz, for one encoder and one text.")
    done = []
    for spec in inputs:
        encoder, rows = identify(spec, cache, offline), dataset.classes
        if not (vectors := encode_classes(rows, rows, spec, encoder, cache, compute, offline)):
            raise Error(f"{spec.encoder} can encode no class's {spec.text} text.")
        matrix = np.stack(list(vectors.values()))
        if out:
            with replacing(out) as temporary, temporary.open("wb") as file:
                np.savez(file, format=1, vectors=matrix, wnids=np.array(list(vectors)))
        shape = {"classes": len(matrix), "dimensions": matrix.shape[1]}
        done.append({"encoder": encoder.name, "text": spec.text} | shape)
    return done
