"""Encoding texts with a GloVe or word2vec file: a text is the mean of its known words' vectors.

A text file has a word and its numbers on each line. word2vec's files start with a *header* line
that gives the numbers of words and of dimensions, and may hold the vectors in binary.
"""

import bz2
import gzip
import lzma
import os
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.data.words import inverse_document_frequencies, split_words
from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job, identify_file
from imagenet_wiki.support import Error, say

_HEADER_LINE = re.compile(rb"\s*(\d+) (\d+)\s*")
# No real entry is this long. The limit keeps a file of another kind from filling the memory.
_MAX_ENTRY_BYTES = 1 << 20
# A binary file is read this much at a time. Less would mean more reads, and more a larger buffer.
_READ_BYTES = 1 << 22
_FLOAT32_BYTES = 4
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class _Header(NamedTuple):
    word_count: int
    dimensions: int


def encode(job: Job) -> Encoding:
    """Return a vector for each of the job's classes whose text has a word that the file knows."""
    texts = job.texts(whole_dataset=True)
    cache = job.resources.cache
    # An IDF weight depends on all the texts, so they are then part of every key.
    settings = [job.version, digest(texts) if job.spec.idf else None]
    keys = {text: digest([settings, text]) for text in texts}
    vectors = cache.get(list(keys.values()))
    if len(vectors) < len(keys):
        means = _mean_vectors(texts, Path(job.spec.encoder), job.spec.idf)
        vectors = dict(zip(keys.values(), means, strict=True))
        cache.put(vectors)
    return job.pooled({text: vectors[key] for text, key in keys.items() if vectors[key].size})


def _mean_vectors(texts: list[str], path: Path, use_idf: bool) -> Iterator[np.ndarray]:
    """Yield each text's mean word vector, or an empty array if the file knows none of its words."""
    documents = [Counter(split_words(text)) for text in texts]
    words = {word for counts in documents for word in counts}
    say(f"Reading the word vectors in {path.name}...")
    vectors, has_header = read_vectors(path, words | {word.lower() for word in words})
    # Bujwid and Sullivan look words up in lower case in GloVe, and as written in word2vec.
    is_cased = has_header and any(word != word.lower() for word in vectors)
    if not is_cased:
        documents = [Counter(split_words(text.lower())) for text in texts]
    idf = inverse_document_frequencies(documents) if use_idf else {}
    for counts in documents:
        known_words = [word for word in counts if word in vectors]
        if known_words:
            weights = [counts[word] * idf.get(word, 1.0) for word in known_words]
            mean = np.average([vectors[word] for word in known_words], axis=0, weights=weights)
            yield mean.astype(np.float32)
        else:
            yield np.empty(0, np.float32)


def read_vectors(path: Path, wanted: set[str]) -> tuple[dict[str, np.ndarray], bool]:
    """Read the vectors of the `wanted` words. Also return whether the file has word2vec's header.

    A file named `.bin` is binary, and any other is text. Either may be compressed.
    """
    wanted_bytes = {word.encode() for word in wanted}
    try:
        file, name = _open_decompressed(path)
        with file:
            first_line = file.readline(_MAX_ENTRY_BYTES).removeprefix(BOM_UTF8)
            match = _HEADER_LINE.fullmatch(first_line)
            header = _Header(int(match[1]), int(match[2])) if match else None
            if name.lower().endswith(".bin"):
                entries = _binary_entries(file, header, wanted_bytes)
            else:
                # A blank line stands for the header, so that errors give the right line numbers.
                other_lines = iter(lambda: file.readline(_MAX_ENTRY_BYTES), b"")
                lines = chain([b"" if header else first_line], other_lines)
                entries = _text_entries(lines, header, wanted_bytes)
            vectors = {word.decode(): vector for word, vector in entries}
    except (ValueError, EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise Error(f"{path} is not a whole GloVe or word2vec file: {error}.") from None
    for word, vector in vectors.items():
        if not np.isfinite(vector).all():
            raise Error(f"{path}: the vector of {word!r} is not finite.")
    return vectors, header is not None


def _open_decompressed(path: Path) -> tuple[IO[bytes], str]:
    """Open a file that may be compressed. Also return the name that it has when decompressed."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if len(names) != 1:
                raise Error(f"{path} holds {len(names)} files. Unzip it, and pass one of them.")
            return archive.open(names[0]), names[0]
    if suffix in _OPENERS:
        return _OPENERS[suffix](path, "rb"), path.stem
    return path.open("rb"), path.name


def _text_entries(
    lines: Iterator[bytes], header: _Header | None, wanted: set[bytes]
) -> Iterator[tuple[bytes, np.ndarray]]:
    """Yield each wanted word of a text file with its vector. Raise ValueError if it is faulty."""
    dimensions = header.dimensions if header else 0
    word_count = 0
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        word_count += 1
        # Most of a file's millions of lines are never parsed. The first shows the dimensions.
        if word_count > 1 and line.split(None, 1)[0] not in wanted:
            continue
        fields = line.split()
        dimensions = dimensions or len(fields) - 1
        # Some of GloVe's words hold spaces, so the numbers are counted from the end.
        word = b" ".join(fields[:-dimensions])
        try:
            vector = np.array(fields[-dimensions:], np.float32)
        except ValueError:
            vector = None
        if not word or vector is None:
            raise ValueError(f"line {line_number} is not a word and then its numbers")
        if word in wanted:
            yield word, vector
    if not word_count:
        raise ValueError("it holds no vectors")
    if header and word_count != header.word_count:
        raise ValueError(
            f"it holds {word_count:,} vectors, and its header says {header.word_count:,}"
        )


def _binary_entries(
    file: IO[bytes], header: _Header | None, wanted: set[bytes]
) -> Iterator[tuple[bytes, np.ndarray]]:
    """Yield each wanted word of a binary file with its vector. Raise ValueError if it is faulty.

    `file` is just past its header. Each entry is a word, a space, and little-endian float32s.
    """
    if not header:
        raise ValueError("it does not start with the numbers of words and dimensions")
    vector_bytes = _FLOAT32_BYTES * header.dimensions
    buffer = b""
    start = 0
    for words_read in range(header.word_count):
        # Read on until the buffer holds the whole entry that begins at `start`.
        while (space := buffer.find(b" ", start)) < 0 or space + vector_bytes >= len(buffer):
            more = file.read(_READ_BYTES)
            if not more or len(buffer) - start > _MAX_ENTRY_BYTES:
                raise ValueError(f"it ends after {words_read:,} of its {header.word_count:,} words")
            buffer = buffer[start:] + more
            start = 0
        word = buffer[start:space].lstrip(b"\n")
        if word in wanted:
            yield word, np.frombuffer(buffer, "<f4", header.dimensions, space + 1).copy()
        start = space + 1 + vector_bytes


WORD_VECTORS = Encoder(
    "word vectors",
    accepts=os.path.isfile,
    identify=identify_file,
    encode=encode,
    options=("idf", "article_pooling"),
)
