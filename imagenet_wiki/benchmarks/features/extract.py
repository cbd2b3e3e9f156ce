"""Running a network over many pictures to get their features, with a cache and threads."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.features.backbone import Backbone, Network, PreparedPicture
from imagenet_wiki.benchmarks.features.pictures import Picture, file_stamp, find_labelled_pictures
from imagenet_wiki.benchmarks.runtime import Runtime
from imagenet_wiki.support import Error, join_first_few, progress

# How many pictures are looked up in the cache at a time, so that all are never held twice.
_KEYS_PER_LOOKUP = 2000
# The most threads that decode pictures. Each may hold a picture of 50 MB.
_MAX_DECODING_THREADS = 16
# How many batches are decoded ahead, so that the network need not wait for the next.
_BATCHES_AHEAD = 2


@dataclass(frozen=True)
class Extraction:
    """The features of a list of pictures."""

    features: np.ndarray  # a row for each picture that could be read, in the list's order
    errors: dict[int, str]  # why each other picture could not, by its index in the list


def extract(network: Network, files: Sequence[Path], cache: Cache) -> Extraction:
    """Return the pictures' features. A picture that cannot be read does not stop the rest.

    Each batch is cached as soon as it is done, so an interrupted run resumes. The network is loaded
    only if some picture is not cached.
    """
    keys = [digest([network.version, network.compute.bfloat16, file_stamp(path)]) for path in files]
    # The number of dimensions is not known until the first row arrives.
    features = np.empty((len(files), 0), np.float32)
    errors = {}
    for index, row in _cached_then_computed(network, files, keys, cache):
        if isinstance(row, str):
            errors[index] = row
            continue
        if not features.shape[1]:
            features = np.empty((len(files), len(row)), np.float32)
        features[index] = row
    if errors:
        features = np.delete(features, list(errors), axis=0)
    return Extraction(features, errors)


def _cached_then_computed(
    network: Network, files: Sequence[Path], keys: list[str], cache: Cache
) -> Iterator[tuple[int, np.ndarray | str]]:
    """Yield each picture's index with its features, or with the reason why it cannot be read.

    `keys` has each picture's key in the cache. The cached pictures come first.
    """
    missing = []
    for start in range(0, len(keys), _KEYS_PER_LOOKUP):
        some_keys = keys[start : start + _KEYS_PER_LOOKUP]
        cached = cache.get(some_keys)
        for index, key in enumerate(some_keys, start):
            if key in cached:
                yield index, cached[key]
            else:
                missing.append(index)
    if not missing:
        return

    with progress.bar("Reading pictures", len(missing)) as advance:
        done = 0
        for batch in encode_pictures(network, [files[index] for index in missing]):
            rows = dict(zip(missing[done : done + len(batch)], batch, strict=True))
            cache.put({keys[i]: row for i, row in rows.items() if isinstance(row, np.ndarray)})
            yield from rows.items()
            done += len(batch)
            advance(len(batch))


def encode_pictures(
    network: Network, pictures: Iterable[Picture]
) -> Iterator[list[np.ndarray | str]]:
    """Yield, a batch at a time, each picture's features or the reason why it cannot be read.

    Nothing is cached, and only a few batches of `pictures` are held at once.
    """
    network.load()
    prepared = _prepare_ahead(network, pictures)
    while batch := list(islice(prepared, network.batch)):
        readable = [picture for picture in batch if not isinstance(picture, str)]
        features = network.features(readable) if readable else np.empty(0)
        if not np.isfinite(features).all():
            raise Error(f"{network.name} gave features that are not finite.")
        rows = iter(features)
        yield [picture if isinstance(picture, str) else next(rows) for picture in batch]


def _prepare_ahead(
    network: Network, pictures: Iterable[Picture]
) -> Iterator[PreparedPicture | str]:
    """Yield each picture as the network's input, or the reason why it cannot be read, in order.

    Threads decode the next pictures while the caller runs the network on the last ones.
    """

    def prepare(picture: Picture) -> PreparedPicture | str:
        try:
            return network.prepare(picture)
        except Error as error:
            return str(error)

    pending: deque[Future[PreparedPicture | str]] = deque()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_DECODING_THREADS)) as threads:
        for picture in pictures:
            pending.append(threads.submit(prepare, picture))
            if len(pending) > _BATCHES_AHEAD * network.batch:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def write_features_file(
    folder: Path, out: Path, backbone_name: str, runtime: Runtime, force: bool = False
) -> tuple[int, int]:
    """Write the features of the pictures in `folder/CLASS_ID/` to the .npz `out`.

    Return the numbers of pictures and of classes. `force` lets `out` replace someone else's file.
    """
    if out.suffix != ".npz":
        raise Error(f"--out must end in .npz, and {out} does not.")
    labels = find_labelled_pictures(folder)
    backbone = Backbone(backbone_name, runtime)
    backbone.load()
    npz.FEATURES.check_replaceable(out, force)

    extraction = extract(backbone, list(labels), runtime.cache)
    if extraction.errors:
        raise Error(
            f"{join_first_few(list(extraction.errors.values()))} Remove what cannot be read, and "
            f"run again. The other pictures' features are cached."
        )
    wnids = list(labels.values())
    arrays = {
        "features": extraction.features,
        "wnids": np.array(wnids),
        "backbone": backbone.name,
        "backbone_saw": backbone.trained_on,
        "backbone_place": backbone.place,
        "backbone_version": backbone.version,
    }
    npz.FEATURES.write(out, arrays, force)
    return len(wnids), len(set(wnids))
