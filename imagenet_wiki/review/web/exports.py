"""Export the dataset when the review page asks for it."""

import json
import subprocess
import sys
import threading
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from imagenet_wiki.dataset.card_file import CARD, OUR_KEY, read_metadata
from imagenet_wiki.dataset.remembered import ExportOptions
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.web.replies import ExportState
from imagenet_wiki.support import Error
from imagenet_wiki.workspace import Workspace


class _ExportResult(NamedTuple):
    lines: list[str]  # the report for the page to show
    has_failed: bool
    ended_at: str  # in ISO 8601


_NO_RESULT = _ExportResult([], has_failed=False, ended_at="")


class Exporter:
    """Runs one export at a time, and keeps its result for a page that was closed meanwhile."""

    def __init__(self, workspace: Workspace, out: Path):
        """`out` is the folder that the dataset is written to."""
        self._workspace = workspace
        self._out = out
        self._running = threading.Lock()
        self._last_result = _NO_RESULT

    def start(self, options: ExportOptions) -> None:
        """Start an export in the background. Raise Refusal if one is running already."""
        if not self._running.acquire(blocking=False):
            raise Refusal("Someone's export is still running.")
        self._last_result = _NO_RESULT
        threading.Thread(target=self._run, args=[options], daemon=True).start()

    def state(self) -> ExportState:
        """Report whether an export is running, how the last went, and the dataset's options."""
        # The lock is read first: once it is free, the result is sure to be that export's.
        is_running = self._running.locked()
        return ExportState(str(self._out), self.dataset_options(), is_running, *self._last_result)

    def dataset_options(self) -> ExportOptions:
        """Return the options of the dataset that is in the folder, or the defaults if none is."""
        try:
            modified_at = (self._out / CARD).stat().st_mtime_ns
        except OSError:
            return ExportOptions()
        return _options_of_dataset(self._out.absolute(), modified_at)

    def _run(self, options: ExportOptions) -> None:
        """Export, keep the report or the error for `state`, and allow the next export."""
        try:
            self._keep_result(self._export_in_subprocess(options), has_failed=False)
        except (Error, OSError) as error:
            reason = getattr(error, "strerror", error)
            self._keep_result([f"The export failed. {reason}"], has_failed=True)
        finally:
            self._running.release()

    def _keep_result(self, lines: list[str], has_failed: bool) -> None:
        ended_at = datetime.now(UTC).isoformat(timespec="seconds")
        self._last_result = _ExportResult(lines, has_failed, ended_at)

    def _export_in_subprocess(self, options: ExportOptions) -> list[str]:
        """Run `imagenet-wiki export`, and return its report and warnings as lines of text.

        In a process of its own, the export holds up no reviewer. Raise Error if it fails.
        """
        command = _export_command(self._workspace, self._out, options)
        process = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        stderr = process.stderr.decode(errors="replace").strip()
        if process.returncode:
            raise Error(stderr.rpartition("Error: ")[2] or "The export was stopped.")
        report = json.loads(process.stdout)
        warnings = [line for line in stderr.splitlines() if line.startswith("Warning: ")]
        return _describe_report(report, self._out, len(self._workspace.classes)) + warnings


@lru_cache(maxsize=1)
def _options_of_dataset(out: Path, _card_modified_at: int) -> ExportOptions:
    """Return the options that the dataset in `out` was exported with, as its card records them.

    Every ping asks for them, so the card is read again only when its time has changed.
    """
    try:
        metadata = read_metadata(out) or {}
    except Error:
        # The export itself will say what is wrong with the card.
        metadata = {}
    recorded = metadata.get(OUR_KEY, {})
    return ExportOptions(
        best_guess=recorded.get("best_guess") is True, broader=recorded.get("broader") is True
    )


def _export_command(workspace: Workspace, out: Path, options: ExportOptions) -> list[str]:
    """Return the command line that exports this build to `out`, and prints its report as JSON."""
    # With -P, a folder named imagenet_wiki in the current folder cannot shadow the package.
    command = [sys.executable, "-P", "-m", "imagenet_wiki", "export", "--json"]
    command += [f"--out={out}", f"--work={workspace.work}"]
    if workspace.curation.is_dir():
        command.append(f"--curation={workspace.curation}")
    if workspace.web.offline:
        command.append("--offline")
    command.append("--best-guess" if options.best_guess else "--no-best-guess")
    command.append("--broader" if options.broader else "--no-broader")
    return command


def _describe_report(report: dict[str, Any], out: Path, class_count: int) -> list[str]:
    """Turn the JSON that `export --json` printed into sentences for the page."""
    with_text = sum(report["with_text"].values())
    lines = [
        f"Wrote {out.absolute()}: {with_text:,} of {class_count:,} classes have text, "
        f"from {report['articles']:,} articles."
    ]
    shared = report["shared_across_splits"]
    if shared:
        lines.append(f"Classes that share a text with a class of another split: {shared:,}.")
    if report["changed"]:
        lines.append(f"Against the export that it replaced, {report['changed']}.")
    return lines
