"""Where the last build put its dataset, and with which options, for `export` to do the same."""

import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from imagenet_wiki.support import DEFAULT_OUT_FOLDER, write_json
from imagenet_wiki.support.validation import StrictModel

_FILE = ".exports.json"  # in the work folder


class ExportOptions(StrictModel):
    """The options that each export of one build may choose anew."""

    best_guess: bool = False
    broader: bool = False


class _Exports(BaseModel):
    """The content of `_FILE`.

    Its folders are relative to the work folder, so that a project can be moved as a whole.
    """

    out: str  # the build's
    options: dict[str, ExportOptions]  # by folder; the latest export's come last


def remember_build(work: Path, out: Path, options: ExportOptions) -> None:
    """Note a new build's `--out` and options, and forget the exports of the build before it."""
    folder = _relative(out, work)
    write_json(work / _FILE, _Exports(out=folder, options={folder: options}).model_dump())


def remember_export(work: Path, out: Path, options: ExportOptions) -> None:
    """Note the options of an export to `out`, which becomes the latest export."""
    exports = _read(work)
    folder = _relative(out, work)
    exports.options.pop(folder, None)
    exports.options[folder] = options
    write_json(work / _FILE, exports.model_dump())


def remembered_out(work: Path) -> Path:
    """Return the last build's `--out`. An export to another folder does not change it."""
    out = (work.resolve() / _read(work).out).resolve()
    if out == DEFAULT_OUT_FOLDER.resolve():
        return DEFAULT_OUT_FOLDER
    return out.relative_to(Path.cwd()) if out.is_relative_to(Path.cwd()) else out


def export_options(
    work: Path, out: Path, best_guess: bool | None = None, broader: bool | None = None
) -> ExportOptions:
    """Return the options given, and for the rest those of the last export to `out`.

    A folder that this build has not yet been exported to takes those of the latest export.
    """
    options = _read(work).options
    last = options.get(_relative(out, work)) or next(reversed(options.values()), ExportOptions())
    return ExportOptions(
        best_guess=last.best_guess if best_guess is None else best_guess,
        broader=last.broader if broader is None else broader,
    )


def _read(work: Path) -> _Exports:
    """Return what a work folder remembers, or the defaults if that is missing or damaged."""
    try:
        return _Exports.model_validate_json((work / _FILE).read_bytes())
    except (OSError, ValidationError):
        return _Exports(out=_relative(DEFAULT_OUT_FOLDER, work), options={})


def _relative(out: Path, work: Path) -> str:
    return os.path.relpath(out.resolve(), work.resolve())
