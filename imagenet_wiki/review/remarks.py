"""What every face says of a class, of a candidate, and of an answer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import CHOOSE, NOTE, UNDO, LogEntry
from imagenet_wiki.decisions.status import Status
from imagenet_wiki.matching.evidence.wording import in_words
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.meaning.infer import inference
from imagenet_wiki.review.candidates import Offers, label
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.session import Session, Step, titles_text
from imagenet_wiki.support import read_text
from imagenet_wiki.text import Section

# A wheel carries the guidelines beside this file; a checkout keeps them with the logs.
_GUIDELINES = [
    Path(__file__).parent / "guidelines.md",
    Path(__file__).parents[2] / "curation" / "guidelines.md",
]
_FOR, _AGAINST = 3, 2  # pieces of evidence
_TELLING = 0.3  # of a score. Less is not worth a reviewer's reading.


def warnings(session: Session, c: ImageClass, offers: Offers) -> Iterator[str]:
    live, choice = session.live, session.live.choices[c.wnid]
    if limitation := live.workspace.origin.limitation:
        yield limitation
    if said := inference(c):
        yield said
    turned_down = live.workspace.turned_down.get(c.wnid)
    if turned_down:
        yield f"chosen before by the list, and turned down: {turned_down}"
    if choice.lapsed and choice.lapsed != turned_down:
        yield f"chosen before, but {choice.lapsed}"
    match = live.workspace.matches[c.wnid]
    if match.is_disputed and choice.status == Status.PENDING:
        yield match.verdict
    for name, titles in offers.missing.items():
        source = "the published list" if name == "published" else name
        yield f"in {source}, but missing from this dump: {'; '.join(titles)}"
    if live.log.is_contested(c.wnid):
        for decision in live.log.decisions(c.wnid):
            yield f"{decision.by} chose {titles_text(decision.written)}"
    for name, listed in live.alignments.items():
        if listed.get(c.wnid) == () and name != choice.status:
            yield f"{name}: no article"
    if c.wnid in session.held:
        yield f"{session.held[c.wnid]} has this class open too"


def sharers(live: LiveBuild, c: ImageClass, title: str) -> list[tuple[ImageClass, str]]:
    """The other classes that have an article, each with what tells most about it. Parents lead."""
    parents = {parent.wnid for parent in live.tree.parents(c)}
    others = sorted(live.others_with(c, title), key=lambda other: other.wnid not in parents)
    return [(other, "its parent" if other.wnid in parents else other.wnid) for other in others]


def reasons(candidate: Candidate) -> tuple[list[str], list[str]]:
    """What speaks most for it, and most against it."""
    pieces = sorted(candidate.evidence.items(), key=lambda piece: -abs(piece[1]))
    said = [(words, value) for name, value in pieces if (words := in_words(name, value))]
    return (
        [words for words, value in said if value >= _TELLING][:_FOR],
        [words for words, value in said if value <= -_TELLING][:_AGAINST],
    )


def decided(session: Session, c: ImageClass, candidates: Sequence[Candidate]) -> str:
    message = f"{c.names[0]} → {titles_text(list(map(label, candidates)))}"
    if session.live.log.is_contested(c.wnid):
        message += ". Another reviewer has just chosen otherwise: see --disputed."
    return message


def saved(entries: Sequence[LogEntry]) -> str:
    """What the lines of one answer say, for someone who never got the reply to it."""
    first = entries[0]
    if first.action == UNDO:
        return f"Undid a step, on {first.name}"
    if first.via:
        return f"Confirmed {sum(entry.action == CHOOSE for entry in entries)}."
    return f"{first.name} → {titles_text(first.written)}" if first.action == CHOOSE else "Noted"


def changed(live: LiveBuild, c: ImageClass) -> str:
    """The last thing that anyone did to a class."""
    for entry in sorted(live.log.history(c.wnid), key=lambda entry: entry.at, reverse=True):
        if entry.action == UNDO:
            return f"{entry.by} has undone a step on {c.names[0]}."
        if entry.action != NOTE:
            return f"{entry.by} has decided {c.names[0]}: {titles_text(entry.written)}."
        if entry.via:
            return f"{entry.by} has clicked {c.names[0]} out of a grid."
    return f"The log has changed for {c.names[0]}."


def undone(step: Step) -> str:
    name = step.c.names[0]
    if not step.entries:
        return f"Back at {name}"
    if step.entries[0].via:
        return f"Undid a grid of {len(step.entries)}"
    if step.entries[0].action == CHOOSE:
        return f"Undid {name} → {titles_text(step.entries[0].written)}"
    return f"Undid the note on {name}"


def at_the_end(session: Session) -> str:
    left = {c.wnid for c in session.queue} - session.live.decided
    names = sorted({name for wnid, name in session.held.items() if wnid in left})
    others = f" Any that are left are with {', '.join(names)}." if names else ""
    return f"That was the last class in the queue.{others}"


def guidelines(curation: Path) -> list[Section]:
    """The project's own guidelines, where it keeps some beside its logs; else ours."""
    path = next(p for p in (curation / "guidelines.md", *_GUIDELINES) if p.is_file())
    parts = re.split(r"(?m)^#+ (.*)", read_text(path))
    sections = []
    for heading, text in zip(["", *parts[1::2]], parts[::2], strict=True):
        text = re.sub(r"(?<=\S)\n(?!\n|[-*] )|`|\*\*", lambda m: " " if m[0] == "\n" else "", text)
        sections.append(Section(heading, 2, tuple(filter(str.strip, text.split("\n\n")))))
    return sections
