"""The wording that the terminal, the browser and the piped review have in common."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.entries import CHOOSE, NOTE, UNDO, LogEntry
from imagenet_wiki.decisions.status import Status
from imagenet_wiki.matching.evidence.wording import signal_for_reviewer
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.meaning.settled import note_on_meaning
from imagenet_wiki.review.candidates import label_of
from imagenet_wiki.review.live import PUBLISHED_LIST, LiveBuild
from imagenet_wiki.review.offers import Offers
from imagenet_wiki.review.session import Session, Step, join_labels
from imagenet_wiki.support import join_first_few, read_text
from imagenet_wiki.text import Section

EMPTY_QUEUE = "No class is waiting for review."

# An installed wheel has the guidelines beside this file, and a checkout has them with the logs.
_DEFAULT_GUIDELINES = [
    Path(__file__).parent / "guidelines.md",
    Path(__file__).parents[2] / "curation" / "guidelines.md",
]
_MARKDOWN_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
# This matches a line break inside a paragraph: one that no blank line or list item follows.
_SOFT_LINE_BREAK = re.compile(r"(?<=\S)\n(?!\n|[-*] )")
_CODE_OR_BOLD_MARK = re.compile(r"`|\*\*")

# These two limits keep a candidate's evidence short enough to read at a glance.
_MAX_REASONS_FOR = 3
_MAX_REASONS_AGAINST = 2
# Evidence that moves a candidate's score by less than this is not worth a reviewer's reading.
_MIN_EVIDENCE_WEIGHT = 0.3


def class_warnings(session: Session, image_class: ImageClass, offers: Offers) -> Iterator[str]:
    """Yield what a reviewer should know before deciding this class, as one phrase each."""
    live = session.live
    wnid = image_class.wnid
    choice = live.choices[wnid]
    match = live.workspace.matches[wnid]
    if live.workspace.origin.limitation:
        yield live.workspace.origin.limitation
    if inferred_meaning := note_on_meaning(image_class):
        yield inferred_meaning
    # These two say why an earlier choice, by the imported list or by a person, does not hold.
    turned_down = live.workspace.turned_down.get(wnid)
    if turned_down:
        yield f"chosen before by the list, and turned down: {turned_down}"
    if choice.lapsed and choice.lapsed != turned_down:
        yield f"chosen before, but {choice.lapsed}"
    if match.is_disputed and choice.status == Status.PENDING:
        yield match.verdict
    for list_name, titles in offers.missing_titles.items():
        source = "the published list" if list_name == PUBLISHED_LIST else list_name
        yield f"in {source}, but missing from this dump: {'; '.join(titles)}"
    if live.log.is_contested(wnid):
        for decision in live.log.decisions(wnid):
            yield f"{decision.by} chose {join_labels(decision.written)}"
    for list_name, titles_by_wnid in live.title_lists.items():
        # If the class has the status "published", the screen shows that list's answer already.
        if titles_by_wnid.get(wnid) == () and list_name != choice.status:
            yield f"{list_name}: no article"
    holder = session.reserved_by_others.get(wnid)
    if holder and not holder.is_own_tab:
        yield f"{holder.name} has this class open too"


def classes_sharing(
    live: LiveBuild, image_class: ImageClass, title: str
) -> list[tuple[ImageClass, str]]:
    """Return the other classes that have the article `title`, with the class's parents first.

    Each comes with the words to show beside its name: "its parent", or else its id.
    """
    parent_wnids = {parent.wnid for parent in live.tree.parents(image_class)}
    others = live.other_classes_with(image_class, title)
    parents = [(other, "its parent") for other in others if other.wnid in parent_wnids]
    unrelated = [(other, other.wnid) for other in others if other.wnid not in parent_wnids]
    return parents + unrelated


def describe_evidence(candidate: Candidate) -> tuple[list[str], list[str]]:
    """Return the matcher's strongest reasons for the candidate, and those against it, in words."""
    reasons_for = []
    reasons_against = []
    strongest_first = sorted(candidate.evidence.items(), key=lambda item: -abs(item[1]))
    for signal, weight in strongest_first:
        reason = signal_for_reviewer(signal, weight)
        if reason and weight >= _MIN_EVIDENCE_WEIGHT:
            reasons_for.append(reason)
        elif reason and weight <= -_MIN_EVIDENCE_WEIGHT:
            reasons_against.append(reason)
    return reasons_for[:_MAX_REASONS_FOR], reasons_against[:_MAX_REASONS_AGAINST]


def describe_categories(candidate: Candidate) -> str:
    """Return the chain of categories that ties an article to the class, or else its first few."""
    return " › ".join(candidate.category_path) or ", ".join(candidate.categories)


def describe_nesting(section: str, enclosing: Mapping[str, Sequence[str]]) -> str:
    """Say where a section lies, as in "part of Ecology; holds Nest, Eggs", or return "".

    `enclosing` has, for each section of the article, those that hold it, the outermost first.
    """
    phrases = []
    if enclosing.get(section):
        phrases.append(f"part of {enclosing[section][-1]}")
    subsections = [name for name, outer in enclosing.items() if section in outer]
    if subsections:
        phrases.append(f"holds {join_first_few(subsections)}")
    return "; ".join(phrases)


def describe_decision(
    session: Session, image_class: ImageClass, candidates: Sequence[Candidate]
) -> str:
    """Confirm a decision that was just saved, as in "sorrel → Sorrel (horse)"."""
    message = f"{image_class.name} → {join_labels(map(label_of, candidates))}"
    if session.live.log.is_contested(image_class.wnid):
        message += ". Another reviewer has just chosen otherwise: see --disputed."
    return message


def describe_saved_answer(live: LiveBuild, entries: Sequence[LogEntry]) -> str:
    """Say what one answer did, from its log entries, for a page that never got the reply."""
    first = entries[0]
    name = live.classes[first.wnid].name
    if first.action == UNDO:
        return f"Undid a step, on {name}"
    # Only an answer from the browser's grid of many classes has `via`.
    if first.via:
        confirmed = sum(entry.action == CHOOSE for entry in entries)
        return f"Confirmed {confirmed}." if confirmed else f"Clicked out {name}."
    if first.action == CHOOSE:
        return f"{name} → {join_labels(first.written)}"
    return "Noted"


def describe_last_change(session: Session, image_class: ImageClass) -> str:
    """Say who last decided the class, undid a step on it, or rejected its answer in a grid."""
    name = image_class.name
    entry = session.live.log.last_change(image_class.wnid)
    if entry is None:
        return f"The log has changed for {name}."
    someone_has = "You have" if session.is_own_entry(entry) else f"{entry.by} has"
    if entry.action == UNDO:
        return f"{someone_has} undone a step on {name}."
    if entry.action == NOTE:
        return f"{someone_has} clicked {name} out of a grid."
    return f"{someone_has} decided {name}: {join_labels(entry.written)}."


def describe_undo(step: Step) -> str:
    """Say what an undo took back: a skip, a click-out, a grid, a decision or a note."""
    name = step.image_class.name
    if not step.entries:
        return f"Back at {name}"
    if step.is_grid and [entry.action for entry in step.entries] == [NOTE]:
        return f"Put back {name}."
    if step.is_grid:
        return f"Undid a grid of {len(step.entries)}"
    if step.entries[0].action == CHOOSE:
        return f"Undid {name} → {join_labels(step.entries[0].written)}"
    return f"Undid the note on {name}"


def describe_end_of_queue(session: Session) -> str:
    """Say that the queue has ended, with what was skipped, and who holds any other classes."""
    undecided = {c.wnid for c in session.queue} - session.live.newly_decided
    holders = {
        "another tab of yours" if holder.is_own_tab else holder.name
        for wnid, holder in session.reserved_by_others.items()
        if wnid in undecided
    }
    message = "That was the last class in the queue."
    if holders:
        message += f" Any that are left are with {', '.join(sorted(holders))}."
    if session.skipped_count:
        message += f" You skipped {session.skipped_count:,}."
    return message


def read_guidelines(curation: Path) -> list[Section]:
    """Return the guidelines for reviewers as sections of plain text.

    A guidelines.md in `curation`, the user's folder of decision logs, replaces the default.
    """
    path = next(filter(Path.is_file, [curation / "guidelines.md", *_DEFAULT_GUIDELINES]))
    # Splitting gives the text before the first heading, and then headings and texts in turn.
    pieces = _MARKDOWN_HEADING.split(read_text(path))
    headings = ["", *pieces[1::2]]
    sections = []
    for heading, markdown in zip(headings, pieces[::2], strict=True):
        text = _CODE_OR_BOLD_MARK.sub("", _SOFT_LINE_BREAK.sub(" ", markdown))
        paragraphs = tuple(paragraph for paragraph in text.split("\n\n") if paragraph.strip())
        sections.append(Section(heading, level=2, paragraphs=paragraphs))
    return sections
