"""Features of a folder of `<wnid>/*.jpg`."""

from pathlib import Path

import numpy as np

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data import npz
from imagenet_wiki.benchmarks.devices import Compute
from imagenet_wiki.benchmarks.features.backbone import Backbone, extract
from imagenet_wiki.benchmarks.features.pictures import files_under, only_pictures
from imagenet_wiki.support import Error, counted, some, warn


def extract_features(
    folder: Path,
    out: Path,
    backbone: str,
    cache: Cache,
    compute: Compute,
    offline: bool = False,
    force: bool = False,
) -> tuple[int, int]:
    """Write `out`, and return the numbers of images and classes."""
    if out.suffix != ".npz":
        raise Error(f"--out must end in .npz, and {out} does not.")
    files = _find_images(folder)
    network = Backbone(backbone, cache, compute, offline)
    network.load()
    npz.FEATURES.check_replaceable(out, force)

    done = extract(network, files, cache)
    if errors := list(done.errors.values()):
        raise Error(f"{some(errors)} Remove what cannot be read, and run again: the rest is kept.")
    features, wnids = done.features, [path.parent.name for path in files]
    about = {
        "backbone": network.name,
        "backbone_saw": network.saw,
        "backbone_place": network.place,
        "backbone_version": network.version,
    }
    npz.FEATURES.write(out, {"features": features, "wnids": np.array(wnids)} | about, force)
    return len(files), len(set(wnids))


def _find_images(folder: Path) -> list[Path]:
    pictures = only_pictures(files_under(folder))
    files = [path for path in pictures if path.parent.parent == folder and path.parent != folder]
    if not files:
        raise Error(f"{folder} has no images in folders named by class, as in n01440764/a.jpg.")
    if stray := sorted(map(str, set(pictures) - set(files))):
        warn(
            f"Passed over {counted(len(stray), 'picture')} in no class's folder: {some(stray, 3)}."
        )
    return files
