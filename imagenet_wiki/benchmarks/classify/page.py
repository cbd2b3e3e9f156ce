"""Results as one page that needs no server."""

import base64
import io
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import jinja2
import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.classify.results import Classified
from imagenet_wiki.benchmarks.classify.tables import accuracy, answer
from imagenet_wiki.benchmarks.data.features.pictures import read_picture, stamp
from imagenet_wiki.support import Error, replacing, warn

DOUBTFUL = 0.6  # An answer with less probability is marked.
_MARK = '<meta name="generator" content="imagenet-wiki classify">'
_MOST = 2000  # pictures, which make a page of some 20 MB
_SIDE = 240


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK.encode() in file.read(500)


def write_page(path: Path, results: Sequence[Classified], model: str, cache: Cache) -> None:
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
        errors=[r.error for r in results if r.error],
        model=model,
    )
    with replacing(path) as temporary:
        temporary.write_bytes(page.encode(errors="backslashreplace"))


def _thumbnails(results: Sequence[Classified], cache: Cache) -> list[str]:
    """In base 64. A row of a features file has none."""
    keys = {r.image: digest([_SIDE, stamp(r.image)]) for r in results if r.image.is_file()}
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
        picture.save(data, "JPEG", quality=80)
    return np.frombuffer(data.getvalue(), np.uint8)
