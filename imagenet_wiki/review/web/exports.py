"""Exporting from the page."""

import json
import subprocess
import sys
from pathlib import Path

from imagenet_wiki.classes.correspondences import correspondences_text
from imagenet_wiki.decisions.sheet import sheet_text
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.support import Error
from imagenet_wiki.workspace import Workspace


def export_lines(workspace: Workspace, out: Path, **flags: bool) -> list[str]:
    """Export, and say how it went. In a process of its own, it holds up no one's next class."""
    command = [sys.executable, "-P", "-m", "imagenet_wiki", "export", "--json", f"--out={out}"]
    command += [f"--work={workspace.work}"]
    command += [f"--curation={workspace.curation}"] if workspace.curation.is_dir() else []
    command += [f"--{name.replace('_', '-')}" for name, is_on in flags.items() if is_on]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode:
        raise Error(said.rpartition("Error: ")[2] or "The export was stopped.")
    report = json.loads(done.stdout)
    lines = [
        f"Wrote {out.absolute()}: {sum(report['with_text'].values()):,} of "
        f"{len(workspace.classes):,} classes have text, from {report['articles']:,} articles."
    ]
    if report["changed"]:
        lines.append(f"Against the export that it replaced, {report['changed']}.")
    return lines + [line for line in said.splitlines() if line.startswith("Warning: ")]


def csv_text(workspace: Workspace, kind: str) -> str:
    """What `export --sheet` or `export --csv` writes."""
    choices = workspace.choices()
    if kind == "sheet":
        return sheet_text(workspace.classes, workspace.matches, choices, workspace.log())
    return correspondences_text({w: c.titles for w, c in choices.items() if c.status not in QUEUED})
