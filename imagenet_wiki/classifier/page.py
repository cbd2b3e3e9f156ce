"""Results as one page that needs no server."""

import base64
import io
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import jinja2
import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.features.pictures import file_stamp, read_picture
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier.tables import accuracy, answer
from imagenet_wiki.support import Error, warn
from imagenet_wiki.support.outputs import write_outputs

FILE_KIND = "a page of classified pictures"
DOUBTFUL = 0.6  # An answer with less probability is marked.
_MOST = 2000  # pictures, which make a page of some 20 MB
_SIDE = 240


def write_page(
    path: Path, results: Sequence[Prediction], model: str, cache: Cache, force: bool
) -> None:
    """Write a page that is fit to pass on: it has no folder of this machine, and no metadata."""
    labels = _short_paths([result.image for result in results])
    read = sorted((r for r in results if r.classes), key=lambda r: answer(r)[1])
    if len(read) > _MOST:
        warn(f"{path} shows only the {_MOST:,} most doubtful pictures. --csv has all.")
    groups = defaultdict(list)  # by the class's id, so that two cranes stay apart
    for r, picture in zip(read, _thumbnails(read[:_MOST], cache), strict=False):
        groups["" if r.is_none else r.classes[0].wnid].append((r, picture))
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.tests["web_address"] = lambda url: url.startswith(("https://", "http://"))
    page = environment.get_template("page.html").render(
        groups=list(groups.values()),
        answer=answer,
        doubtful=DOUBTFUL,
        total=len(read),
        shown=min(len(read), _MOST),
        unsure=sum(answer(r)[1] < DOUBTFUL for r in read),
        has_sentences=any(r.classes[0].sentences for r in read),
        accuracy=accuracy(results),
        labels=labels,
        unreadable=[labels[r.image] for r in results if r.error],
        model=model,
    )
    write_outputs({path: page.encode(errors="backslashreplace")}, FILE_KIND, force)


def _short_paths(images: Sequence[Path]) -> dict[Path, str]:
    """Name each picture by its folder and file. Folders further up may name a person."""
    paths = {image: Path(os.path.abspath(image)) for image in images}  # noqa: PTH100
    if len({path.parent for path in paths.values()}) == 1:
        return {image: path.name for image, path in paths.items()}
    return {image: f"{path.parent.name}/{path.name}" for image, path in paths.items()}


def _thumbnails(results: Sequence[Prediction], cache: Cache) -> list[str]:
    """In base 64. A row of a features file has none."""
    keys = {
        r.image: digest(["thumbnail", _SIDE, file_stamp(r.image)])
        for r in results
        if r.image.is_file()
    }
    stored = cache.get(list(keys.values()))
    missing = [image for image, key in keys.items() if key not in stored]
    with ThreadPoolExecutor(4) as threads:
        made = dict(
            zip(map(keys.__getitem__, missing), threads.map(_thumbnail, missing), strict=True)
        )
    cache.put(made)
    stored |= made
    found = (stored[keys[r.image]].tobytes() if r.image in keys else b"" for r in results)
    return [base64.b64encode(data).decode() for data in found]


def _thumbnail(path: Path) -> np.ndarray:
    data = io.BytesIO()
    with suppress(Error):  # It has gone since it was classified.
        (picture := read_picture(path, _SIDE)).thumbnail((_SIDE, _SIDE))
        picture.info.clear()  # Pillow would copy the photograph's comment.
        picture.save(data, "JPEG", quality=80)
    return np.frombuffer(data.getvalue(), np.uint8)
