"""A class and its candidates as lines of text. No string here is ever read as markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from imagenet_wiki.decisions.status import QUEUED
from imagenet_wiki.decisions.titles import MAX_CANDIDATES
from imagenet_wiki.matching.result import Candidate
from imagenet_wiki.review.actions import ReviewState
from imagenet_wiki.review.candidates import label
from imagenet_wiki.review.remarks import reasons, sharers, warnings
from imagenet_wiki.review.session import Session, titles_text
from imagenet_wiki.review.terminal.lines import KEY, WARNING, Line, cut, line, spread, wrapped
from imagenet_wiki.review.tree import lineage

_DIVIDER = " │ "
_INDENT = 4
_KIN = 15  # siblings or children
_LIKELY = 0.2  # a confidence


def header(session: Session, width: int) -> Line:
    done, total = session.position, len(session.queue)
    pace = ""
    if (seconds := session.seconds_per_class) and done < total:
        hours, minutes = divmod(round(seconds * (total - done) / 60), 60)
        left = f"{hours} h {minutes} min" if hours else f"{max(minutes, 1)} min"
        pace = f"{seconds:.1f} s a class · {left} left"
    length = width // 4
    filled = length * done // max(total, 1)
    place = ("Audit: " if session.filters.audit else "") + f"{min(done + 1, total):,} of {total:,} "
    progress = [("bold", place), ("ansigreen", "━" * filled), ("dim", "─" * (length - filled))]
    return spread(progress, line(pace, "dim"), width)


def body(state: ReviewState, width: int, height: int) -> list[Line]:
    """The class, and beside it the candidates."""
    left_width = min(width * 3 // 10, 48)
    left = list(_class_lines(state, left_width))[:height]
    left += _family_lines(state, left_width, height - len(left))
    right = _candidate_lines(state, width - left_width - len(_DIVIDER), height)
    return [
        [*spread(a, [], left_width), ("dim", _DIVIDER), *b]
        for a, b in zip_longest(left, right, fillvalue=Line())
    ]


def _class_lines(state: ReviewState, width: int) -> Iterator[Line]:
    c, choice = state.c, state.live.choices[state.c.wnid]
    yield from wrapped(", ".join(c.names), width, KEY, 4)
    yield from wrapped(f"{c.wnid} · {c.split}", width, "dim", 1)
    yield []
    yield from wrapped(c.gloss, width, most=9)
    status = f"{choice.status}: {titles_text(choice.written)}"
    yield from wrapped(
        choice.status if choice.status in QUEUED else status, width, "ansimagenta", 3
    )
    for warning in warnings(state.session, c, state.offers):
        yield from wrapped(f"! {warning}", width, WARNING, 5)
    for note in state.live.log.notes(c.wnid)[-2:]:
        yield from wrapped(f"{note.by}: {note.note}", width, "italic", 4)
    if path := [ancestor.names[0] for ancestor in lineage(c)]:
        yield from wrapped("› " + " › ".join(path), width, "dim", 2)


def _family_lines(state: ReviewState, width: int, room: int) -> list[Line]:
    """The parent, siblings and children with their articles, as far as there is room."""
    family, choices = state.live.tree.family(state.c), state.live.choices
    groups = {"Parent": family.parents, "Siblings": family.siblings, "Children": family.children}
    groups = {heading: classes for heading, classes in groups.items() if classes}
    lines: list[Line] = [[]]
    for place, (heading, classes) in enumerate(groups.items()):
        share = (room - len(lines)) // (len(groups) - place) - 1
        if share < 1 and room - len(lines) < 2:
            break
        shown = sorted(classes, key=lambda c: not choices[c.wnid].titles)[
            : min(max(share, 1), _KIN)
        ]
        count = f" ({len(shown)} of {len(classes):,})" if len(shown) < len(classes) else ""
        lines.append(cut([("bold", heading), ("dim", count)], width))
        for c in shown:
            choice = choices[c.wnid]
            answer = "?" if choice.status in QUEUED else titles_text(choice.written)
            name = cut(line(c.names[0]), max(width // 2 - 1, width - len(answer) - 3))
            lines.append(cut([*name, ("dim", " → "), *line(answer, "dim")], width))
    return lines if len(lines) > 1 else []


def _candidate_lines(state: ReviewState, width: int, height: int) -> list[Line]:
    if not state.candidates:
        advice = "No candidate. Search the dump with /, or press n if there is no article."
        return wrapped(advice, width)
    heading = []
    if state.heading:
        heading = wrapped(state.heading, width, "italic", 1)
    elif all(
        state.confidences.get(name, 0) < _LIKELY and name not in state.named_by
        for name in map(label, state.candidates)
    ):
        heading = wrapped("The matcher doubts these. / searches for others.", width, WARNING, 1)
    heading = heading[: height - 1]
    room = height - len(heading)
    first = max(0, state.cursor - room + 1)
    candidates = state.candidates[first : first + room]
    cursor, spare = state.cursor - first, max(0, room - len(candidates))
    shown = _detail_lines(state, candidates, cursor, width - _INDENT, spare)
    lines = heading
    for number, (candidate, rows) in enumerate(
        zip(candidates, shown, strict=True), start=first + 1
    ):
        lines.append(_title_line(state, candidate, number, width))
        lines += [[("", " " * _INDENT), *row] for row in rows]
    return lines


def _title_line(state: ReviewState, candidate: Candidate, number: int, width: int) -> Line:
    is_current = number == state.cursor + 1
    is_marked = label(candidate) in map(label, state.marked)
    title = [
        (
            KEY,
            ("▸" if is_current else " ") + (str(number % 10) if number <= MAX_CANDIDATES else " "),
        ),
        ("bold ansigreen", "✓ " if is_marked else "  "),
        *line(label(candidate), "bold reverse" if is_current else "bold"),
        (WARNING, " !" if state.live.others_with(state.c, candidate.title) else ""),
    ]
    facts = cut(
        line(", ".join(state.named_by.get(label(candidate), ())), "ansimagenta"), width // 3
    )
    if (confidence := state.confidences.get(label(candidate))) is not None:
        facts.append(
            ("ansigreen" if confidence >= 0.5 else "dim", f" {int(confidence * 100 + 1e-6):3}%")
        )
    return spread(title, facts, width)


@dataclass(frozen=True)
class _Detail:
    text: str
    style: str
    ranks: tuple[int, ...]  # one for each line that it may fill: the lowest get room first


def _details(state: ReviewState, candidate: Candidate) -> list[_Detail]:
    sharing = sharers(state.live, state.c, candidate.title)
    others = ", ".join(f"{c.names[0]} ({what})" for c, what in sharing)
    path = " › ".join(candidate.category_path) or ", ".join(candidate.categories)
    pros, cons = map("; ".join, reasons(candidate))
    return [
        _Detail(candidate.opening, "", (0, 2, 4, 6, 9, 10, 11, 12, 13)),
        _Detail(others and f"! also the article of {others}", WARNING, (1, 5)),
        _Detail(candidate.how and f"found: {candidate.how}", "dim", (3, 5)),
        _Detail(pros and f"for: {pros}", "dim", (7, 8)),
        _Detail(cons and f"against: {cons}", "dim", (7, 8)),
        _Detail(path and f"category: {path}", "dim", (3, 5)),
    ]


def _detail_lines(
    state: ReviewState, candidates: Sequence[Candidate], cursor: int, width: int, room: int
) -> list[list[Line]]:
    """Share out the room: to the highlighted candidate first, and to long shots last."""
    details = [_details(state, candidate) for candidate in candidates]
    claims = []
    for number, candidate in enumerate(candidates):
        is_long_shot = not state.heading and label(candidate) in state.long_shots
        shift = -4.5 if number == cursor else 3.5 if is_long_shot else 0
        for place, detail in enumerate(details[number]):
            needed = len(wrapped(detail.text, width, most=len(detail.ranks)))
            claims += [(rank + shift, number, place) for rank in detail.ranks[:needed]]
    granted = Counter((number, place) for _, number, place in sorted(claims)[:room])
    gap = [Line()] if room - len(claims) >= len(candidates) else []
    return [
        [
            row
            for place, detail in enumerate(of_candidate)
            if (most := granted[number, place])
            for row in wrapped(detail.text, width, detail.style, most)
        ]
        + gap
        for number, of_candidate in enumerate(details)
    ]
