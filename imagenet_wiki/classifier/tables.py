"""Results as a spreadsheet, and their accuracy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.support import format_count
from imagenet_wiki.support.outputs import write_outputs
from imagenet_wiki.support.tables import spreadsheet_csv

FILE_KIND = "a table of classified pictures"
NONE = "none of these"
_HEADER = ["image", "answer", "probability", "none_of_these", "folder_class", "error"]
_CONFUSIONS = 5


def answer(result: Prediction) -> tuple[str, float]:
    if result.is_none:
        return NONE, result.none_of_these
    best = result.classes[0]
    assert best.probability is not None
    return best.name, best.probability


def accuracy(results: Sequence[Prediction]) -> list[str]:
    """Sentences, or none if the folders are not named by class."""
    if not (scored := [result for result in results if result.truth is not None]):
        return []
    wrong = Counter((r.truth, r.classes[0].name) for r in scored if not r.is_right)
    right = len(scored) - wrong.total()
    lines = [
        f"Accuracy: {right / len(scored):.1%}. The first class is that of the folder for "
        f"{right:,} of {format_count(len(scored), 'picture')}."
    ]
    if common := [f"{a} taken for {b} ({n})" for (a, b), n in wrong.most_common(_CONFUSIONS)]:
        lines.append(f"Commonest confusions: {'; '.join(common)}.")
    return lines


def write_csv(path: Path, results: Sequence[Prediction], force: bool) -> None:
    content = spreadsheet_csv(_rows(results)).encode(errors="backslashreplace")
    write_outputs({path: content}, FILE_KIND, force)


def _rows(results: Sequence[Prediction]) -> Iterator[list[str]]:
    ranks = range(1, max(len(result.classes) for result in results) + 1)
    ranked = [f"{column}_{n}" for n in ranks for column in ("class", "id", "probability")]
    yield (header := [*_HEADER, *ranked, "article", "sentence"])
    for r in results:
        row = [str(r.image), "", "", "", "", r.error or ""]
        if r.classes:
            row[1:5] = [*map(str, answer(r)), str(r.none_of_these), r.truth or ""]
            row += [cell for c in r.classes for cell in (c.name, c.wnid, str(c.probability))]
            row += [
                "".join(r.classes[0].urls[:1]),
                "".join(s.text for s in r.classes[0].sentences[:1]),
            ]
        yield row + [""] * (len(header) - len(row))
