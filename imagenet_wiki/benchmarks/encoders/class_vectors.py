"""Encoders that read a ready-made vector for each class from the file given as `--encoder`.

The file is our own .npz, the attributes of an xlsa17 dataset (att_splits.mat), or Changpinyo et
al.'s vectors of ImageNet's names (ImageNet_w2v.mat).
"""

from pathlib import Path

import h5py
import numpy as np

from imagenet_wiki.benchmarks.data import npz, xian
from imagenet_wiki.benchmarks.encoders.base import Encoder, Encoding, Job, Resources, identify_file
from imagenet_wiki.benchmarks.experiment import Input
from imagenet_wiki.benchmarks.features.xlsa import read_att_splits
from imagenet_wiki.support import Error, join_first_few, warn


def _select_classes(job: Job, by_wnid: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return only the vectors of the classes that the job asks for, by class id."""
    return {row.wnid: by_wnid[row.wnid] for row in job.classes if row.wnid in by_wnid}


def _encode_from_npz(job: Job) -> Encoding:
    """Read the classes' vectors from an .npz with the arrays `vectors` and `wnids`."""
    path = Path(job.spec.encoder)
    arrays = npz.VECTORS.read(path)
    vectors = arrays["vectors"]
    wnids = arrays["wnids"]
    is_numeric = vectors.dtype.kind in npz.NUMBER_KINDS or vectors.dtype == bool
    if vectors.ndim != 2 or not vectors.size or not is_numeric:
        raise npz.VECTORS.error(path, f"`vectors` is {vectors.dtype} of shape {vectors.shape}")
    if wnids.shape != (len(vectors),) or wnids.dtype.kind not in npz.STRING_KINDS:
        raise npz.VECTORS.error(path, f"`wnids` is {wnids.dtype} of shape {wnids.shape}")

    by_wnid: dict[str, np.ndarray] = {}
    for wnid, vector in zip(wnids.astype(str).tolist(), vectors.astype(np.float32), strict=True):
        if wnid in by_wnid:
            raise Error(f"{path}: {wnid} has two vectors.")
        if not np.isfinite(vector).all():
            raise Error(f"{path}: the vector of {wnid} is not finite.")
        by_wnid[wnid] = vector
    unknown = sorted(by_wnid.keys() - {row.wnid for row in job.resources.dataset.classes})
    if unknown:
        warn(
            f"{path.name}: {len(unknown):,} of its ids are not in the dataset: "
            f"{join_first_few(unknown)}."
        )
    is_image_text = bool(np.any(arrays.get("image_text")))
    return Encoding(_select_classes(job, by_wnid), is_image_text=is_image_text)


def _encode_from_attributes(job: Job) -> Encoding:
    """Read the classes' attribute vectors from xlsa17's att_splits.mat."""
    resources = job.resources
    file = read_att_splits(Path(job.spec.encoder), resources.dataset, resources.by_position)
    return Encoding(_select_classes(job, dict(zip(file.wnids, file.attributes, strict=True))))


def _encode_from_name_vectors(job: Job) -> Encoding:
    """Read the word2vec vectors of the classes' names from ImageNet_w2v.mat."""
    return Encoding(_select_classes(job, xian.read_name_vectors(Path(job.spec.encoder))))


def _identify_name_vectors(spec: Input, resources: Resources) -> tuple[str, str]:
    """Return the file's name and digest. Refuse any `--text` but names, which would mislabel it."""
    if spec.text != "names":
        raise Error(f"{spec.encoder} holds a vector for each class's names: use --text names.")
    return identify_file(spec, resources)


def _is_file_with_suffix(name: str, suffix: str) -> bool:
    return name.lower().endswith(suffix) and Path(name).is_file()


def _is_attributes_file(name: str) -> bool:
    """Tell whether `name` is a .mat file of attributes, and not one of name vectors.

    The name vectors are in MATLAB's newer format, which is HDF5.
    """
    if not _is_file_with_suffix(name, ".mat"):
        return False
    return Path(name).name != xian.NAMES_FILE and not h5py.is_hdf5(name)


CLASS_VECTORS = Encoder(
    "class vectors",
    accepts=lambda name: _is_file_with_suffix(name, ".npz"),
    identify=identify_file,
    encode=_encode_from_npz,
    options=(),
    reads_text=False,
)
ATTRIBUTES = Encoder(
    "attributes",
    accepts=_is_attributes_file,
    identify=identify_file,
    encode=_encode_from_attributes,
    options=(),
    reads_text=False,
)
NAME_VECTORS = Encoder(
    "name vectors",
    accepts=lambda name: _is_file_with_suffix(name, ".mat"),
    identify=_identify_name_vectors,
    encode=_encode_from_name_vectors,
    options=(),
)
