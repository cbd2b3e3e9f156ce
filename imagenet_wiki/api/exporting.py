"""Writing the last build out again."""

from collections.abc import Sequence
from pathlib import Path

from imagenet_wiki.dataset.export import Report, export_dataset
from imagenet_wiki.dataset.prompt_files import CUPL, PromptFile, prompt_files
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.dataset.remembered import export_options, remembered_out
from imagenet_wiki.decisions.lists import answered_classes, format_list
from imagenet_wiki.decisions.sheet import format_sheet, write_csv
from imagenet_wiki.support import DEFAULT_WORK_FOLDER, StrPath, join_first_few, warn
from imagenet_wiki.support.outputs import write_outputs
from imagenet_wiki.workspace import Workspace, last_build


def export(
    *,
    best_guess: bool | None = None,
    broader: bool | None = None,
    out: StrPath | None = None,
    force: bool = False,
    workers: int | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> Report:
    """Export the last build again, with the decisions made since.

    `out` defaults to the build's, and `best_guess` and `broader` to the last export's.
    """
    with last_build(work, curation, offline) as workspace:
        folder = remembered_out(workspace.work) if out is None else Path(out)
        options = export_options(workspace.work, folder, best_guess, broader)
        return export_dataset(workspace, folder, options, workers, force=force)


def export_correspondences(
    path: StrPath,
    *,
    best_guess: bool = False,
    force: bool = False,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write the classes that have an answer in the published CSV form, and count them."""
    with last_build(work, curation, offline) as workspace:
        choices = workspace.choices(best_guess)
        text = format_list(choices, workspace.log())
    write_csv(Path(path), text, _kind("a list", workspace), force)
    lost = [
        f"{wnid}: {' | '.join(choice.written)}"
        for wnid, choice in choices.items()
        if choice.written != choice.titles
    ]
    if lost:
        warn(
            f"A list has only titles, so it does not say which are sections or broader articles "
            f"({len(lost):,}): {join_first_few(lost, 3)}. --sheet does."
        )
    return len(answered_classes(choices))


def export_sheet(
    path: StrPath,
    *,
    force: bool = False,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write a row for every class, to review in a spreadsheet, and count them."""
    with last_build(work, curation, offline) as workspace:
        choices = workspace.choices()
        text = format_sheet(
            workspace.described(choices), workspace.matches, choices, workspace.log()
        )
    write_csv(Path(path), text, _kind("a sheet", workspace), force)
    return len(workspace.classes)


def export_prompts(
    path: StrPath,
    *,
    key: str = "name",
    format: str = CUPL,
    language: str | None = None,
    template: str | Sequence[str] | None = None,
    best_guess: bool | None = None,
    force: bool = False,
    workers: int | None = None,
    work: StrPath = DEFAULT_WORK_FOLDER,
    curation: StrPath | None = None,
    offline: bool = False,
) -> int:
    """Write each class's prompts as JSON, by its `name` or `wnid`, and count the classes."""
    wanted = PromptFile(key, format, language, checked_templates(template))
    with last_build(work, curation, offline) as workspace:
        options = export_options(workspace.work, remembered_out(workspace.work), best_guess)
        files, classes = prompt_files(workspace, Path(path), wanted, options.best_guess, workers)
    encoded = {file: text.encode(errors="replace") for file, text in files.items()}
    write_outputs(encoded, _kind("a file of prompts", workspace), force)
    return classes


def _kind(file: str, workspace: Workspace) -> str:
    """Describe a kind of file together with the build's classes, as "a list of the classes emu".

    A file is replaced only by one of the same description, and so never by another build's.
    """
    return (
        f"{file} of the classes {join_first_few(sorted(c.names[0] for c in workspace.classes), 3)}"
    )
