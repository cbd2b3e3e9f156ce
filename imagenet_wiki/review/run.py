"""The `review` command, from its filters to its closing words."""

import gc
import io
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rich.console import Console

from imagenet_wiki.decisions.entries import CHOOSE
from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters, in_scope, select_classes
from imagenet_wiki.review.session import Session
from imagenet_wiki.support import is_offline, say
from imagenet_wiki.support.garbage import collector_paused
from imagenet_wiki.workspace import curation_for, open_workspace


def review_queue(
    filters: Filters, work: Path, curation: Path | None, reviewer: str | None, offline: bool
) -> None:
    from imagenet_wiki.review.actions import ReviewState

    with loading():
        live = LiveBuild(open_workspace(work, curation, offline), filters.against)
        queue = select_classes(live, filters, scope := in_scope(live, filters))
    if not queue:
        hint = " --all goes through the matches that no one has checked."
        say("No class is waiting for review." + (hint if filters == Filters() else ""))
        say_audit(live, filters)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows is not UTF-8.
        sys.stdout.reconfigure(errors="replace")
    with closing(live), closing(Session(live, filters, queue, reviewer, scope)) as session:
        state, console = ReviewState(session, is_offline(offline)), Console()
        if damaged := live.log.damaged:
            state.message = f"Line {damaged[-1]} of the log is half-written. The rest is kept."
        if sys.stdin.isatty() and sys.stdout.isatty() and not console.is_dumb_terminal:
            from imagenet_wiki.review.terminal.app import Terminal

            Terminal(state).run()
        else:
            from imagenet_wiki.review.piped import answer_lines

            lines = (line.decode(errors="replace") for line in sys.stdin.buffer)
            answer_lines(state, console.width, lines)
    say_farewell(live, filters, session.tally)


@contextmanager
def loading() -> Iterator[None]:
    """A build is a million objects with no cycles. Collecting over them would double the wait
    for the first class, and later hold up a screen."""
    with collector_paused():
        yield
        gc.freeze()


def say_farewell(live: LiveBuild, filters: Filters, tally: Counter[str]) -> None:
    left = sum(choice.status in QUEUED for choice in live.choices.values())
    say(f"Decided {tally[CHOOSE]:,}, skipped {tally['skip']:,}. Pending or unmatched: {left:,}.")
    say_audit(live, filters)
    if tally[CHOOSE]:
        work, curation = live.workspace.work, live.workspace.curation
        is_usual = curation.resolve() == curation_for(work, None).resolve()
        command = "imagenet-wiki export" + ("" if is_usual else f" --curation {curation}")
        say(f"The decisions are in {live.log.path}. `{command}` applies them.")


def say_audit(live: LiveBuild, filters: Filters) -> None:
    if filters.audit and (audit := live.workspace.audit(live.workspace.choices())):
        say(f"{audit.summary} {audit.advice}")
