"""Run the `review` command in a terminal or through a pipe.

`review --web` shares `load_review` and `say_closing_summary` with it.
"""

import gc
import io
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.messages import EMPTY_QUEUE
from imagenet_wiki.review.queue import Filters, select_queue, select_scope
from imagenet_wiki.review.session import SKIP, Session
from imagenet_wiki.review.state import ReviewState
from imagenet_wiki.support import say
from imagenet_wiki.support.memory import garbage_collector_paused
from imagenet_wiki.work_folder import curation_for
from imagenet_wiki.workspace import open_workspace


class LoadedReview(NamedTuple):
    live: LiveBuild
    scope: list[ImageClass]  # the classes that the filters allow, whatever their status
    queue: list[ImageClass]  # the classes to review, in order


def run_review(
    filters: Filters, work: Path, curation: Path | None, reviewer: str | None, offline: bool
) -> None:
    """Let one person review the classes that `filters` select from the last build.

    `work` is the build's work folder. `curation` is the folder of decision logs, or None for the
    build's. `reviewer` is the name to record, or None for the user's login.
    """
    live, scope, queue = load_review(filters, work, curation, offline)
    if not queue:
        message = EMPTY_QUEUE
        if filters == Filters():
            message += " --all goes through the matches that no one has checked."
        say(message)
        _say_audit_result(live, filters)
        return
    # A pipe on Windows is not UTF-8, and cannot take every character of a title.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with closing(live), closing(Session(live, filters, queue, reviewer, scope)) as session:
        state = ReviewState(session)
        if live.log.damaged:
            line_number = live.log.damaged[-1]
            state.message = f"Line {line_number} of the log is half-written. The rest is kept."
        _take_answers(state)
    say_closing_summary(live, filters, session.action_counts)


def load_review(filters: Filters, work: Path, curation: Path | None, offline: bool) -> LoadedReview:
    """Open the last build in the folder `work`, and select the classes to review."""
    # A build is a million objects with no cycles. Collecting garbage among them would double the
    # wait for the first class, and later hold up a screen.
    with garbage_collector_paused():
        live = LiveBuild(open_workspace(work, curation, offline), filters.against)
        scope = select_scope(live, filters)
        queue = select_queue(live, filters, scope)
        gc.freeze()
    return LoadedReview(live, scope, queue)


def _take_answers(state: ReviewState) -> None:
    """Review until the user quits: on a full screen if there is a terminal, or else by lines."""
    console = Console()
    if sys.stdin.isatty() and sys.stdout.isatty() and not console.is_dumb_terminal:
        from imagenet_wiki.review.terminal.app import TerminalApp

        TerminalApp(state).run()
    else:
        from imagenet_wiki.review.piped import review_from_lines

        lines = (line.decode(errors="replace") for line in sys.stdin.buffer)
        review_from_lines(state, console.width, lines)


def say_closing_summary(live: LiveBuild, filters: Filters, action_counts: Counter[str]) -> None:
    """Say what the review did, how many classes are left, and how to export the decisions.

    `action_counts` has the number of decisions under CHOOSE, and of skips under SKIP.
    """
    decided = action_counts[CHOOSE]
    skipped = action_counts[SKIP]
    waiting = sum(choice.status in QUEUED for choice in live.choices.values())
    summary = f"Decided {decided:,}." if decided else "No class was decided."
    if skipped:
        summary += f" Skipped {skipped:,}."
    if waiting:
        summary += f" Still pending or unmatched: {waiting:,}."
    say(summary)
    _say_audit_result(live, filters)
    if decided:
        command = "imagenet-wiki export"
        curation = live.workspace.curation
        if curation.resolve() != curation_for(live.workspace.work, None).resolve():
            command += f" --curation {curation}"
        say(f"The decisions are in {live.log.path}. `{command}` applies them.")


def _say_audit_result(live: LiveBuild, filters: Filters) -> None:
    """Print the measured precision of the automatic matches, if this review is an audit."""
    if not filters.audit:
        return
    audit = live.workspace.audit(live.workspace.choices())
    if audit:
        say(f"{audit.summary} {audit.advice}")
