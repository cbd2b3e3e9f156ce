"""The command `classify`, and how it prints its results."""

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
from imagenet_wiki.benchmarks.predictions import Prediction, Sentence
from imagenet_wiki.classifier.answers import NONE_OF_THESE, describe_accuracy
from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.bench_options import DEVICE
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, printable, say

_PICTURES_HELP = "Pictures, folders of them, or files from `bench features`."
_CLASSES_HELP = "A list of names, a folder of folders, 1k (the default) or 21k."
_DUMP_HELP = "Where articles come from. With --explain and a list of your own, enwiki-live."
_EXAMPLES_HELP = "A few labelled pictures, in a folder for each of any of the classes."
_MODEL_HELP = "An image-text model of transformers or open_clip. By default SigLIP base."
_SORT_HELP = "Link or copy each picture into a folder for its answer. Nothing is moved."
Pictures = Annotated[
    list[Path], Argument(metavar="PICTURE|FOLDER|FEATURES.npz...", help=_PICTURES_HELP)
]

# Only the best class is printed with less probability than this.
_MIN_PROBABILITY_SHOWN = 0.005
_SENTENCE_INDENT = " " * 12
_MIN_LINE_WIDTH = 32
_MAX_LINE_WIDTH = 100


@o.takes(
    option("--classes", str | None, None, _CLASSES_HELP, "SET|PATH"),
    option("--dataset", Path | None, None, "Take the classes from this export instead.", "DIR"),
    option("--dump", str | None, None, _DUMP_HELP, "SOURCE"),
    o.COLUMN | o.KIND | o.TEMPLATE,
    option("--examples", Path | None, None, _EXAMPLES_HELP, "DIR|FEATURES.npz"),
    option("--model", str | None, None, _MODEL_HELP, "NAME"),
    option("--top", int, 5, "Classes to give for each picture.", "K", min=1),
    option("--explain", bool, False, "Add the articles' sentences that best match each picture."),
    option("--adapt", bool, False, "Learn from the pictures together. It needs no labels."),
    option("--csv", Path | None, None, "Write a spreadsheet.", "FILE"),
    option("--html", Path | None, None, "Write a page with thumbnails.", "FILE"),
    option("--sort-into", Path | None, None, _SORT_HELP, "DIR"),
    o.FORCE | o.WIKI_API | DEVICE | o.CACHE | o.JSON,
)
def classify(pictures: Pictures, json: bool, **options: Any) -> None:
    """Name the pictures of a folder, with a probability for each class.

    Example: imagenet-wiki classify holiday/ --classes birds.txt --html results.html
    """
    results = imagenet_wiki.classify(pictures, **options)
    if json:
        _print_json(results)
    elif not (options["csv"] or options["html"] or options["sort_into"]):
        _print_results([result for result in results if not result.error])
    for line in describe_accuracy(results):
        print(printable(line), file=sys.stderr if json else sys.stdout)
    errors = [result.error for result in results if result.error]
    if errors:
        lines = "".join(f"\n  {error}" for error in errors)
        raise Error(f"{len(errors):,} of {len(results):,} pictures were skipped:{lines}")


def _print_json(results: Sequence[Prediction]) -> None:
    """Print a JSON list with a line for each picture, so that 100,000 are never one string."""
    print("[")
    for number, result in enumerate(results, start=1):
        separator = "," if number < len(results) else ""
        print(jsonlib.dumps(asdict(result), default=str) + separator)
    print("]")


def _print_results(results: Sequence[Prediction]) -> None:
    """Print each picture's answer, and under it the other likely ones."""
    for result in results:
        print(printable("\n".join(_result_lines(result))))
    if any(result.answer and result.classes[0].sentences for result in results):
        say("The sentences are the article's best matches, and not the model's reasons.")


def _result_lines(result: Prediction) -> Iterator[str]:
    """Yield the picture's name, then its answer, and then the alternatives."""
    yield str(result.image)
    if result.answer is None:
        yield _probability_line(result.none_of_these, NONE_OF_THESE)
    for rank, scored in enumerate(result.classes):
        probability = scored.probability or 0.0
        if rank > 0 and probability < _MIN_PROBABILITY_SHOWN:
            break
        yield _probability_line(probability, "  ".join([scored.name, *scored.urls[:1]]))
        if result.answer is not None:
            yield from map(_sentence_lines, scored.sentences if rank == 0 else scored.sentences[:1])
    if result.answer is not None and result.none_of_these >= _MIN_PROBABILITY_SHOWN:
        yield _probability_line(result.none_of_these, NONE_OF_THESE)


def _probability_line(probability: float, text: str) -> str:
    return f"  {probability:6.1%}  {text}"


def _sentence_lines(sentence: Sentence) -> str:
    """Return a quoted sentence with its source, indented and folded to the terminal's width."""
    return textwrap.fill(
        f"“{sentence.text}” ({sentence.source})",
        width=min(max(shutil.get_terminal_size().columns, _MIN_LINE_WIDTH), _MAX_LINE_WIDTH),
        initial_indent=_SENTENCE_INDENT,
        subsequent_indent=_SENTENCE_INDENT,
    )
