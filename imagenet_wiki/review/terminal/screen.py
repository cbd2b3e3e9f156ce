"""Lay out the review screen as lines of text: a class on the left, its candidates on the right.

Widths are in terminal cells, and heights in lines. A `Line` is a list of (style, text) pairs. A
candidate's label is the text that identifies it, such as `Dog`, `Dog#Breeds` or `Dog [broader]`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.decisions.candidates import MAX_CANDIDATES
from imagenet_wiki.decisions.status import QUEUED, Choice
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review import messages
from imagenet_wiki.review.candidates import label_of
from imagenet_wiki.review.names import other_names
from imagenet_wiki.review.session import Session, join_labels
from imagenet_wiki.review.state import ReviewState, digit_key
from imagenet_wiki.review.terminal.lines import (
    ACCENT_STYLE,
    WARNING_STYLE,
    Line,
    align_left_and_right,
    make_line,
    truncate,
    wrap,
)
from imagenet_wiki.review.tree import lineage

_COLUMN_DIVIDER = " │ "
_ARROW = " → "
_SUBSECTION_INDENT = "  "
# The class's column takes this share of the width, up to a limit. The candidates get the rest.
_CLASS_COLUMN_PERCENT = 30
_MAX_CLASS_COLUMN_WIDTH = 48
# A candidate's details start under its title, after the cells for its number and its mark.
_DETAIL_INDENT = 4
# These two limits keep notes and long lists of siblings or children from filling the column.
_MAX_NOTES = 2
_MAX_RELATIVES_PER_GROUP = 15

# If no candidate reaches this confidence, and no list or reviewer gives any, the screen warns.
_MIN_PLAUSIBLE_CONFIDENCE = 0.2
# From this confidence on, a candidate is more likely right than wrong, and its figure is green.
_MIN_GREEN_CONFIDENCE = 0.5
# Percentages are rounded down. Without this, 0.29 * 100 = 28.999… would show as 28%.
_ROUNDING_TOLERANCE = 1e-6

# These are added to the ranks of a candidate's detail lines, where lower ranks get room first.
# With the halves, a shifted line never ties with a line of an ordinary candidate.
_HIGHLIGHTED_RANK_SHIFT = -4.5
_LONG_SHOT_RANK_SHIFT = 3.5


def header_line(session: Session, width: int) -> Line:
    """Return the top line: the place in the queue, a progress bar, and the reviewer's pace."""
    done = session.done_count
    total = len(session.queue)
    place = f"{min(done + 1, total):,} of {total:,} "
    if session.filters.audit:
        place = f"Audit: {place}"
    bar_width = width // 4
    filled = bar_width * done // max(total, 1)
    progress = [("bold", place), ("ansigreen", "━" * filled), ("dim", "─" * (bar_width - filled))]
    pace = _describe_pace(session.seconds_per_class, classes_left=total - done)
    return align_left_and_right(progress, make_line(pace, "dim"), width)


def _describe_pace(seconds_per_class: float | None, classes_left: int) -> str:
    """Return a text such as "4.2 s a class · 1 h 5 min left", or "" if there is nothing to say."""
    if not seconds_per_class or classes_left <= 0:
        return ""
    hours, minutes = divmod(round(seconds_per_class * classes_left / 60), 60)
    time_left = f"{hours} h {minutes} min" if hours else f"{max(minutes, 1)} min"
    return f"{seconds_per_class:.1f} s a class · {time_left} left"


def body_lines(state: ReviewState, width: int, height: int) -> list[Line]:
    """Return up to `height` lines, with the class on the left and its candidates on the right."""
    left_width = min(width * _CLASS_COLUMN_PERCENT // 100, _MAX_CLASS_COLUMN_WIDTH)
    left_column = list(_class_lines(state, left_width))[:height]
    left_column += _relative_lines(state, left_width, height - len(left_column))
    right_column = _candidate_lines(state, width - left_width - len(_COLUMN_DIVIDER), height)
    lines = []
    for left, right in zip_longest(left_column, right_column, fillvalue=Line()):
        padded_left = align_left_and_right(left, Line(), left_width)
        lines.append([*padded_left, ("dim", _COLUMN_DIVIDER), *right])
    return lines


def _class_lines(state: ReviewState, width: int) -> Iterator[Line]:
    """Yield the class's names, id, definition, status, warnings, latest notes and ancestors."""
    image_class = state.image_class
    yield from wrap(image_class.name, width, ACCENT_STYLE, max_lines=2)
    yield from wrap(", ".join(other_names(image_class)), width, max_lines=3)
    yield from wrap(f"{image_class.wnid} · {image_class.split}", width, "dim", max_lines=1)
    yield Line()
    yield from wrap(image_class.gloss, width, max_lines=9)

    choice = state.live.choices[image_class.wnid]
    status = str(choice.status)
    if choice.status not in QUEUED:
        status += f": {join_labels(choice.written)}"
    yield from wrap(status, width, "ansimagenta", max_lines=3)

    for warning in messages.class_warnings(state.session, image_class, state.offers):
        yield from wrap(f"! {warning}", width, WARNING_STYLE, max_lines=5)
    for note in state.live.log.notes(image_class.wnid)[-_MAX_NOTES:]:
        yield from wrap(f"{note.by}: {note.note}", width, "italic", max_lines=4)
    ancestor_names = [ancestor.names[0] for ancestor in lineage(image_class)]
    if ancestor_names:
        yield from wrap("› " + " › ".join(ancestor_names), width, "dim", max_lines=2)


def _relative_lines(state: ReviewState, width: int, height: int) -> list[Line]:
    """List the class's parent, siblings and children with their articles, in `height` lines.

    The three groups share the lines equally, and what one group does not need goes to the next.
    """
    choices = state.live.choices
    groups = state.live.tree.relatives(state.image_class)
    lines = [Line()]
    for groups_done, (heading, classes) in enumerate(groups.items()):
        lines_left = height - len(lines)
        # A group needs a line for its heading, and a line for at least one class.
        if lines_left < 2:
            break
        fair_share = lines_left // (len(groups) - groups_done) - 1
        shown_count = min(max(fair_share, 1), _MAX_RELATIVES_PER_GROUP)
        with_articles_first = sorted(classes, key=lambda c: not choices[c.wnid].titles)
        shown = with_articles_first[:shown_count]
        count = f" ({len(shown)} of {len(classes):,})" if len(shown) < len(classes) else ""
        lines.append(truncate([("bold", heading), ("dim", count)], width))
        lines += [_relative_line(relative, choices[relative.wnid], width) for relative in shown]
    return lines if len(lines) > 1 else []


def _relative_line(relative: ImageClass, choice: Choice, width: int) -> Line:
    """Return a line such as `horse → Horse`, with a question mark if the class is undecided."""
    answer = "?" if choice.status in QUEUED else join_labels(choice.written)
    # If both do not fit, the name keeps about half of the line.
    name_width = max(width // 2 - 1, width - len(answer) - len(_ARROW))
    name = truncate(make_line(relative.name), name_width)
    return truncate([*name, ("dim", _ARROW), *make_line(answer, "dim")], width)


def _candidate_lines(state: ReviewState, width: int, height: int) -> list[Line]:
    """Return the right column: each candidate's title, and as many details as fit in `height`.

    If even the titles do not fit, the list scrolls to keep the highlighted candidate in view.
    """
    if not state.candidates:
        advice = "No candidate. Search the dump with /, or press n if there is no article."
        return wrap(advice, width)
    # The heading gives way if it would leave no line for a candidate.
    lines = _list_heading(state, width)[: height - 1]
    list_height = height - len(lines)
    first_index = max(0, state.cursor - list_height + 1)
    visible = state.candidates[first_index : first_index + list_height]
    details = _detail_lines(
        state,
        visible,
        highlighted_index=state.cursor - first_index,
        width=width - _DETAIL_INDENT,
        height=max(0, list_height - len(visible)),
    )
    for index, candidate in enumerate(visible):
        lines.append(_title_line(state, candidate, first_index + index + 1, width))
        lines += [[("", " " * _DETAIL_INDENT), *line] for line in details[index]]
    return lines


def _list_heading(state: ReviewState, width: int) -> list[Line]:
    """Return the line above the candidates, if any: what is listed, or that none is plausible."""
    if state.heading:
        return wrap(state.heading, width, "italic", max_lines=1)
    has_plausible_candidate = any(
        label in state.supporters or state.confidences.get(label, 0) >= _MIN_PLAUSIBLE_CONFIDENCE
        for label in map(label_of, state.candidates)
    )
    if has_plausible_candidate:
        return []
    warning = "The matcher doubts these. / searches for others."
    return wrap(warning, width, WARNING_STYLE, max_lines=1)


def _title_line(state: ReviewState, candidate: Candidate, number: int, width: int) -> Line:
    """Return a candidate's first line, such as `▸1✓ Hoist !      published  80%`.

    `number` is its place in the list, from 1. The exclamation mark says that another class has
    the article. On the right are the lists and reviewers that chose it, and its confidence.
    """
    label = label_of(candidate)
    is_highlighted = number == state.cursor + 1
    is_marked = label in map(label_of, state.marked)
    is_shared = bool(state.live.other_classes_with(state.image_class, candidate.title))
    pointer = "▸" if is_highlighted else " "
    key = digit_key(number) if number <= MAX_CANDIDATES else " "
    left = [
        (ACCENT_STYLE, pointer + key),
        ("bold ansigreen", "✓ " if is_marked else "  "),
        ("", _SUBSECTION_INDENT * len(state.enclosing_sections(candidate))),
        *make_line(label, "bold reverse" if is_highlighted else "bold"),
        (WARNING_STYLE, " !" if is_shared else ""),
    ]
    supporters = ", ".join(state.supporters.get(label, ()))
    right = truncate(make_line(supporters, "ansimagenta"), width // 3)
    confidence = state.confidences.get(label)
    if confidence is not None:
        percent = int(confidence * 100 + _ROUNDING_TOLERANCE)
        style = "ansigreen" if confidence >= _MIN_GREEN_CONFIDENCE else "dim"
        right.append((style, f" {percent:3}%"))
    return align_left_and_right(left, right, width)


@dataclass(frozen=True)
class _Detail:
    """One fact about a candidate, which competes with the others for lines on the screen."""

    text: str
    style: str
    line_ranks: tuple[int, ...]  # one for each line that it may fill; the lowest get room first


def _details_of(state: ReviewState, candidate: Candidate) -> list[_Detail]:
    """Return the facts to show under a candidate's title, from top to bottom."""
    sharing = messages.classes_sharing(state.live, state.image_class, candidate.title)
    reasons_for, reasons_against = messages.describe_evidence(candidate)
    categories = messages.describe_categories(candidate)
    details = [_Detail(candidate.opening, "", line_ranks=(0, 2, 4, 6, 9, 10, 11, 12, 13))]
    if nesting := state.describe_nesting(candidate):
        details.append(_Detail(nesting, "dim", line_ranks=(1, 5)))
    if sharing:
        names = ", ".join(f"{other.name} ({description})" for other, description in sharing)
        details.append(_Detail(f"! also the article of {names}", WARNING_STYLE, line_ranks=(1, 5)))
    if candidate.how:
        details.append(_Detail(f"found: {candidate.how}", "dim", line_ranks=(3, 5)))
    if reasons_for:
        details.append(_Detail(f"for: {'; '.join(reasons_for)}", "dim", line_ranks=(7, 8)))
    if reasons_against:
        details.append(_Detail(f"against: {'; '.join(reasons_against)}", "dim", line_ranks=(7, 8)))
    if categories:
        details.append(_Detail(f"category: {categories}", "dim", line_ranks=(3, 5)))
    return details


def _detail_lines(
    state: ReviewState,
    candidates: Sequence[Candidate],
    highlighted_index: int,
    width: int,
    height: int,
) -> list[list[Line]]:
    """Share `height` lines among the candidates' details, and return each candidate's lines.

    Every line that a detail could fill has a rank, and the lowest ranks get the room. The
    highlighted candidate's lines rank earlier, and those of unlikely candidates rank later.
    """
    details_by_candidate = [_details_of(state, candidate) for candidate in candidates]
    wanted_lines = []  # a (rank, candidate's index, detail's index) for each line
    for index, candidate in enumerate(candidates):
        shift = _rank_shift(state, candidate, is_highlighted=index == highlighted_index)
        for detail_index, detail in enumerate(details_by_candidate[index]):
            line_count = len(wrap(detail.text, width, max_lines=len(detail.line_ranks)))
            for rank in detail.line_ranks[:line_count]:
                wanted_lines.append((rank + shift, index, detail_index))
    granted = sorted(wanted_lines)[:height]
    granted_counts = Counter((index, detail_index) for _rank, index, detail_index in granted)
    has_room_for_gaps = height - len(wanted_lines) >= len(candidates)

    lines_by_candidate = []
    for index, details in enumerate(details_by_candidate):
        lines = []
        for detail_index, detail in enumerate(details):
            line_count = granted_counts[index, detail_index]
            if line_count:
                lines += wrap(detail.text, width, detail.style, max_lines=line_count)
        if has_room_for_gaps:
            lines.append(Line())
        lines_by_candidate.append(lines)
    return lines_by_candidate


def _rank_shift(state: ReviewState, candidate: Candidate, is_highlighted: bool) -> float:
    """Return what to add to the ranks of a candidate's lines. Lower ranks get room first."""
    if is_highlighted:
        return _HIGHLIGHTED_RANK_SHIFT
    # A list with a heading holds search results or sections, which the matcher did not judge.
    if not state.heading and label_of(candidate) in state.long_shots:
        return _LONG_SHOT_RANK_SHIFT
    return 0
