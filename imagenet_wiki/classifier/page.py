"""`--html`: the results as one page that needs no server.

The page is fit to pass on: it has no folder of this machine, and no photograph's metadata.
"""

import base64
import io
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np

from imagenet_wiki.benchmarks.cache import Cache, digest
from imagenet_wiki.benchmarks.features.pictures import file_stamp, read_picture
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier import answers
from imagenet_wiki.support import Error, progress, warn
from imagenet_wiki.support.outputs import write_outputs

FILE_KIND = "a page of classified pictures"
# So many pictures make a page of some 20 MB.
_MAX_PICTURES = 2000
_THUMBNAIL_SIDE_PIXELS = 240
_THUMBNAIL_QUALITY = 80
_THUMBNAIL_THREADS = 4


@dataclass(frozen=True)
class RunDescription:
    """What the page says of how its results were made."""

    model: str
    was_explained: bool  # whether sentences were asked for
    has_articles: bool  # whether any class has an article


def write_page(
    path: Path, results: Sequence[Prediction], run: RunDescription, cache: Cache, force: bool
) -> None:
    """Write the page to `path`. Only with `force` is someone else's file replaced."""
    readable = [result for result in results if not result.error]
    shown = sorted(readable, key=answers.answer_probability)[:_MAX_PICTURES]
    if len(shown) < len(readable):
        warn(f"{path} shows only the {_MAX_PICTURES:,} most doubtful pictures. --csv has all.")
    labels = _short_paths([result.image for result in results])
    page = _load_template().render(
        run=run,
        total_count=len(readable),
        shown_count=len(shown),
        doubtful_count=sum(map(answers.is_doubtful, readable)),
        doubtful=[result for result in shown if answers.is_doubtful(result)],
        groups=_group_by_answer([result for result in shown if not answers.is_doubtful(result)]),
        accuracy=answers.describe_accuracy(results),
        has_sentences=any(result.answer and result.classes[0].sentences for result in shown),
        unreadable=[labels[result.image] for result in results if result.error],
        labels=labels,
        thumbnails=_thumbnails([result.image for result in shown], cache),
    )
    write_outputs({path: page.encode(errors="backslashreplace")}, FILE_KIND, force)


def _load_template() -> jinja2.Template:
    """Load page.html, with the functions that it calls."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.tests["web_address"] = lambda url: url.startswith(("https://", "http://"))
    return environment.get_template("page.html", globals={"answers": answers})


def _group_by_answer(results: Sequence[Prediction]) -> list[list[Prediction]]:
    """Group the results by the id of their answer, in order of name, with "none of these" last."""
    groups: dict[str | None, list[Prediction]] = {}
    for result in results:
        groups.setdefault(result.answer, []).append(result)
    return sorted(
        groups.values(),
        key=lambda group: (group[0].answer is None, answers.answer_name(group[0]).casefold()),
    )


def _short_paths(images: Sequence[Path]) -> dict[Path, str]:
    """Name each picture by its folder and file. Folders further up may name a person."""
    paths = {image: Path(os.path.abspath(image)) for image in images}  # noqa: PTH100
    if len({path.parent for path in paths.values()}) == 1:
        return {image: path.name for image, path in paths.items()}
    return {image: f"{path.parent.name}/{path.name}" for image, path in paths.items()}


def _thumbnails(images: Sequence[Path], cache: Cache) -> dict[Path, str]:
    """Return a JPEG in base 64 for each picture that is a file."""
    keys = {
        image: digest(["thumbnail", _THUMBNAIL_SIDE_PIXELS, file_stamp(image)])
        for image in images
        if image.is_file()
    }
    jpeg_by_key = cache.get(list(keys.values()))
    missing = {key: image for image, key in keys.items() if key not in jpeg_by_key}
    # Whatever is odd about a picture was said when it was classified.
    with progress.silenced(), ThreadPoolExecutor(_THUMBNAIL_THREADS) as threads:
        made = dict(zip(missing, threads.map(_make_thumbnail, missing.values()), strict=True))
    cache.put(made)
    jpeg_by_key |= made
    return {
        image: base64.b64encode(jpeg_by_key[key].tobytes()).decode() for image, key in keys.items()
    }


def _make_thumbnail(path: Path) -> np.ndarray:
    """Return the bytes of a small JPEG, or none if the picture has gone since it was classified."""
    jpeg = io.BytesIO()
    with suppress(Error):
        picture = read_picture(path, _THUMBNAIL_SIDE_PIXELS)
        picture.thumbnail((_THUMBNAIL_SIDE_PIXELS, _THUMBNAIL_SIDE_PIXELS))
        picture.save(jpeg, "JPEG", quality=_THUMBNAIL_QUALITY)
    return np.frombuffer(jpeg.getvalue(), np.uint8)
