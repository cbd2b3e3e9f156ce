"""Exporting from the page."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from imagenet_wiki.dataset.card_file import OUR_KEY, read_metadata
from imagenet_wiki.decisions.lists import list_text
from imagenet_wiki.decisions.sheet import sheet_text
from imagenet_wiki.review.candidates import Refusal
from imagenet_wiki.review.web.bodies import Exporting
from imagenet_wiki.review.web.replies import ExportState
from imagenet_wiki.support import Error
from imagenet_wiki.workspace import Workspace


@dataclass
class Exports:
    """One at a time. How the last went is kept, for a page that was closed meanwhile."""

    workspace: Workspace
    out: Path
    offline: bool
    _running: threading.Lock = field(default_factory=threading.Lock)
    _last: tuple[list[str], bool] = field(default_factory=lambda: ([], False))

    def start(self, options: Exporting) -> None:
        if not self._running.acquire(blocking=False):
            raise Refusal("Someone's export is still running.")
        self._last = [], False
        threading.Thread(target=self._run, args=[options], daemon=True).start()

    def state(self) -> ExportState:
        is_running = self._running.locked()
        ours = {}
        with suppress(Error):  # The export itself will say what is wrong with the card.
            ours = (read_metadata(self.out) or {}).get(OUR_KEY, {})
        options = Exporting(**{name: ours.get(name) is True for name in Exporting.model_fields})
        return ExportState(str(self.out), options, is_running, *self._last)

    def _run(self, options: Exporting) -> None:
        try:
            self._last = _export_lines(self.workspace, self.out, options, self.offline), False
        except (Error, OSError) as error:
            self._last = [f"The export failed. {getattr(error, 'strerror', error)}"], True
        finally:
            self._running.release()


def _export_lines(workspace: Workspace, out: Path, options: Exporting, offline: bool) -> list[str]:
    """Export, and say how it went. In a process of its own, it holds up no one's next class."""
    command = [sys.executable, "-P", "-m", "imagenet_wiki", "export", "--json", f"--out={out}"]
    command += [f"--work={workspace.work}"]
    command += [f"--curation={workspace.curation}"] if workspace.curation.is_dir() else []
    command += ["--offline"] if offline else []
    command.append("--best-guess" if options.best_guess else "--no-best-guess")
    command.append("--broader" if options.broader else "--no-broader")
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode:
        raise Error(said.rpartition("Error: ")[2] or "The export was stopped.")
    report = json.loads(done.stdout)
    lines = [
        f"Wrote {out.absolute()}: {sum(report['with_text'].values()):,} of "
        f"{len(workspace.classes):,} classes have text, from {report['articles']:,} articles."
    ]
    shared = report["shared_across_splits"]
    lines.append(f"Classes that share a text with a class of another split: {shared:,}.")
    if report["changed"]:
        lines.append(f"Against the export that it replaced, {report['changed']}.")
    return lines + [line for line in said.splitlines() if line.startswith("Warning: ")]


def csv_text(workspace: Workspace, kind: str, options: Exporting) -> str:
    """What `export --sheet` or `export --csv` writes."""
    if kind == "sheet":
        choices = workspace.choices()
        return sheet_text(workspace.classes, workspace.matches, choices, workspace.log())
    return list_text(workspace.choices(options.best_guess, options.broader), workspace.log())
