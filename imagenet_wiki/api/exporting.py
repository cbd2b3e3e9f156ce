"""Writing the last build out again."""

from collections.abc import Sequence
from pathlib import Path

from imagenet_wiki.classes.correspondences import correspondences_text
from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.prompt_files import CUPL, PromptFile, prompt_files
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.decisions.sheet import sheet_text, write_csv
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.support import OUT, WORK, StrPath, some, warn, write_new
from imagenet_wiki.workspace import last_build


def export(
    *,
    best_guess: bool = False,
    broader: bool = False,
    out: StrPath = OUT,
    workers: int | None = None,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Report:
    """Export the last build again, with the decisions made since."""
    with last_build(work, curation, offline) as workspace:
        return export_dataset(workspace, Path(out), best_guess, workers, broader)


def export_correspondences(
    path: StrPath,
    *,
    best_guess: bool = False,
    force: bool = False,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write the classes that have an answer in the published CSV form, and count them."""
    with last_build(work, curation, offline) as workspace:
        choices = workspace.choices(best_guess)
    answered = {w: c.titles for w, c in choices.items() if c.titles or c.status not in QUEUED}
    write_csv(Path(path), correspondences_text(answered), force)
    if lost := [
        f"{w}: {' | '.join(c.written)}" for w, c in choices.items() if c.written != c.titles
    ]:
        warn(
            f"A list has only titles, so it does not say which are sections or broader articles "
            f"({len(lost):,}): {some(lost, 3)}. --sheet does."
        )
    return len(answered)


def export_sheet(
    path: StrPath,
    *,
    force: bool = False,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write a row for every class, to review in a spreadsheet, and count them."""
    with last_build(work, curation, offline) as workspace:
        choices = workspace.choices()
        text = sheet_text(workspace.described(choices), workspace.matches, choices, workspace.log())
    write_csv(Path(path), text, force)
    return len(workspace.classes)


def export_prompts(
    path: StrPath,
    *,
    key: str = "name",
    format: str = CUPL,
    language: str | None = None,
    template: str | Sequence[str] | None = None,
    best_guess: bool = False,
    force: bool = False,
    workers: int | None = None,
    work: StrPath = WORK,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write each class's prompts as JSON, by its `name` or `wnid`, and count the classes."""
    wanted = PromptFile(key, format, language, checked_templates(template))
    with last_build(work, curation, offline) as workspace:
        files, classes = prompt_files(workspace, Path(path), wanted, best_guess, workers)
    for file, text in files.items():
        write_new(file, text, force)
    return classes
