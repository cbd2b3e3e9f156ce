"""classify."""

import json as jsonlib
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import imagenet_wiki
from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier.tables import NONE, accuracy
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.bench_options import DEVICE
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, printable, say

_INPUTS = "Pictures, folders of them, or files from `bench features`."
_CLASSES = "A list of names, a folder of folders, 1k (the default) or 21k."
_DUMP = "Where the articles come from. For a list of your own, enwiki-live by default."
_MODEL = "An image-text model of transformers or open_clip. By default SigLIP base."
Inputs = Annotated[list[Path], Argument(metavar="PICTURE|FOLDER|FEATURES.npz...", help=_INPUTS)]
_WORTH_SHOWING = 0.005


@o.takes(
    option("--classes", str | None, None, _CLASSES, "SET|PATH"),
    option("--dataset", Path | None, None, "Take the classes from this export instead.", "DIR"),
    option("--dump", str | None, None, _DUMP, "SOURCE"),
    o.COLUMN | o.KIND | o.TEMPLATE,
    option("--model", str | None, None, _MODEL, "NAME"),
    option("--top", int, 5, "Classes to give for each picture.", "K", min=1),
    option("--explain", bool, False, "Add the articles' sentences that best match each picture."),
    option("--adapt", bool, False, "Learn from the pictures together. It needs no labels."),
    option("--csv", Path | None, None, "Write a spreadsheet.", "FILE"),
    option("--html", Path | None, None, "Write a page with thumbnails.", "FILE"),
    o.FORCE | o.WIKI_API | DEVICE | o.CACHE | o.JSON,
)
def classify(pictures: Inputs, json: bool, **options: Any) -> None:
    """Name the pictures of a folder, with a probability for each class.

    Example: imagenet-wiki classify holiday/ --classes birds.txt --explain --html results.html
    """
    results = imagenet_wiki.classify(pictures, **options)
    if json:
        _print_json(results)
    elif not (options["csv"] or options["html"]):
        for result in results:
            if result.classes:
                print(printable("\n".join(_lines(result))))
        if any(result.classes[0].sentences for result in results if result.classes):
            say("The sentences are the article's best matches, and not the model's reasons.")
    for line in accuracy(results):
        print(printable(line), file=sys.stderr if json else sys.stdout)
    if errors := [result.error for result in results if result.error]:
        lines = "".join(f"\n  {error}" for error in errors)
        raise Error(f"{len(errors):,} of {len(results):,} pictures were skipped:{lines}")


def _print_json(results: Sequence[Prediction]) -> None:
    """A line for each picture, so that 100,000 are never one string."""
    print("[")
    for number, result in enumerate(results, start=1):
        print(jsonlib.dumps(asdict(result), default=str) + ("," if number < len(results) else ""))
    print("]")


def _lines(result: Prediction) -> Iterator[str]:
    yield str(result.image)
    width = min(shutil.get_terminal_size().columns, 100)
    if result.is_none:
        yield f"  {result.none_of_these:6.1%}  {NONE}"
    for place, c in enumerate(result.classes):
        assert c.probability is not None
        if not place or c.probability >= _WORTH_SHOWING:
            yield f"  {c.probability:6.1%}  {c.name}  {''.join(c.urls[:1])}".rstrip()
            for s in [] if result.is_none else c.sentences[: 1 if place else None]:
                yield textwrap.indent(
                    textwrap.fill(f"“{s.text}” ({s.source})", max(width - 12, 20)), " " * 12
                )
    if not result.is_none and result.none_of_these >= _WORTH_SHOWING:
        yield f"  {result.none_of_these:6.1%}  {NONE}"
