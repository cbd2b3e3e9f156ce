"""`--csv`: the results as a spreadsheet, with a row for each picture."""

from collections.abc import Sequence
from pathlib import Path

from imagenet_wiki.benchmarks.predictions import Prediction
from imagenet_wiki.classifier.answers import answer_name, answer_probability
from imagenet_wiki.support.outputs import write_outputs
from imagenet_wiki.support.tables import spreadsheet_csv

FILE_KIND = "a table of classified pictures"


def write_csv(path: Path, results: Sequence[Prediction], force: bool) -> None:
    """Write the results to `path`. Only with `force` is someone else's file replaced."""
    header = ["image", "answer", "probability", "none_of_these", "folder_class", "error"]
    for rank in range(1, max(len(result.classes) for result in results) + 1):
        header += [f"class_{rank}", f"id_{rank}", f"probability_{rank}"]
    header += ["article", "sentence"]
    rows = [[cells.get(column, "") for column in header] for cells in map(_cells, results)]
    content = spreadsheet_csv([header, *rows]).encode(errors="backslashreplace")
    write_outputs({path: content}, FILE_KIND, force)


def _cells(result: Prediction) -> dict[str, str]:
    """Return the cells of one picture's row that are not empty, by column."""
    if result.error:
        return {"image": str(result.image), "error": result.error}
    cells = {
        "image": str(result.image),
        "answer": answer_name(result),
        "probability": str(answer_probability(result)),
        "none_of_these": str(result.none_of_these),
        "folder_class": result.truth or "",
    }
    for rank, scored in enumerate(result.classes, start=1):
        cells[f"class_{rank}"] = scored.name
        cells[f"id_{rank}"] = scored.wnid
        cells[f"probability_{rank}"] = str(scored.probability)
    best = result.classes[0]
    if result.answer is not None and best.urls:
        cells["article"] = best.urls[0]
    if result.answer is not None and best.sentences:
        cells["sentence"] = best.sentences[0].text
    return cells
