"""A class and its candidates as lines of Rich text. No string here is ever read as markup."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.review.desk import Desk, titles_text
from imagenet_wiki.review.lines import line, spread, wrapped
from imagenet_wiki.review.offers import MAX_OFFERS, ONLY_CHOSEN, Offer
from imagenet_wiki.review.session import Session

_DIVIDER = " │ "
_INDENT = 4
_WARNING = "yellow"
_TOO_GENERAL = {"entity", "physical entity", "object", "whole", "living thing", "organism"}


def header(session: Session, width: int) -> Text:
    done, total = session.position, len(session.queue)
    pace = ""
    if (seconds := session.seconds_per_class) and done < total:
        hours, minutes = divmod(round(seconds * (total - done) / 60), 60)
        left = f"{hours} h {minutes} min" if hours else f"{max(minutes, 1)} min"
        pace = f"{seconds:.1f} s a class · {left} left"
    length = width // 4
    filled = length * done // max(total, 1)
    progress = Text.assemble(
        (f"{min(done + 1, total):,} of {total:,} ", "bold"),
        ("━" * filled, "green"),
        ("─" * (length - filled), "dim"),
    )
    return spread(progress, line(pace, "dim"), width)


def body(desk: Desk, width: int, height: int) -> list[Text]:
    """The class, and beside it the candidates."""
    left_width = min(width * 3 // 10, 48)
    left = list(_class_lines(desk.session, left_width))[:height]
    right = _offer_lines(desk, width - left_width - len(_DIVIDER), height)
    return [
        Text.assemble(spread(a, Text(), left_width), (_DIVIDER, "dim"), b)
        for a, b in zip_longest(left, right, fillvalue=Text())
    ]


def _class_lines(session: Session, width: int) -> Iterator[Text]:
    c = session.queue[session.position]
    choice = session.choices[c.wnid]
    yield from wrapped(", ".join(c.names), width, "bold cyan", 4)
    yield from wrapped(f"{c.wnid} · {c.split}", width, "dim", 1)
    yield Text()
    yield from wrapped(c.gloss, width, most=9)
    yield Text()
    has_answer = choice.status in ("reviewed", "published", "automatic")
    status = f"{choice.status}: {titles_text(choice.titles)}" if has_answer else choice.status
    yield from wrapped(status, width, "magenta", 3)
    for warning in _warnings(session, c):
        yield from wrapped(f"! {warning}", width, _WARNING, 4)
    for note in session.log.notes(c.wnid)[-2:]:
        yield from wrapped(f"{note.by}: {note.note}", width, "italic", 4)
    if path := _wordnet_path(c):
        yield Text()
        yield from wrapped("› " + " › ".join(path), width, "dim")


def _wordnet_path(c: ImageClass) -> list[str]:
    """One ancestor from each level, nearest first, short of those that all things share."""
    levels = {ancestor.depth: ancestor.names[0] for ancestor in reversed(c.ancestors)}
    return [name for _, name in sorted(levels.items()) if name not in _TOO_GENERAL]


def _warnings(session: Session, c: ImageClass) -> Iterator[str]:
    choice = session.choices[c.wnid]
    if session.workspace.origin.is_partial:
        yield ONLY_CHOSEN
    if choice.lapsed:
        yield f"decided before, but {choice.lapsed}"
    if session.log.is_contested(c.wnid):
        for decision in session.log.decisions(c.wnid):
            yield f"{decision.by} chose {titles_text(decision.titles)}"
    for name, listed in session.opinions.items():
        if listed.get(c.wnid) == () and name != choice.status:
            yield f"{name}: no article"


def _offer_lines(desk: Desk, width: int, height: int) -> list[Text]:
    if not desk.offers:
        advice = "No candidate. Search the dump with /, or press n if there is no article."
        return wrapped(advice, width)
    heading = wrapped(f"Titles like “{desk.query}”", width, "italic", 1) if desk.query else []
    room = height - len(heading)
    first = max(0, desk.cursor - room + 1)
    offers = desk.offers[first : first + room]
    details = [_details(desk.session, offer, width - _INDENT) for offer in offers]
    shown = _share_lines(details, desk.cursor - first, room - len(offers))
    lines = heading
    for number, (offer, rows) in enumerate(zip(offers, shown, strict=True), start=first + 1):
        lines.append(_title_line(desk, offer, number, width))
        lines += [Text.assemble(" " * _INDENT, row) for row in rows]
    return lines


def _title_line(desk: Desk, offer: Offer, number: int, width: int) -> Text:
    is_current = number == desk.cursor + 1
    is_marked = any(offer.title == marked.title for marked in desk.marked)
    title = Text.assemble(
        ("▸" if is_current else " ", "bold cyan"),
        (str(number % 10) if number <= MAX_OFFERS else " ", "bold cyan"),
        ("✓ " if is_marked else "  ", "bold green"),
        line(offer.title, "bold reverse" if is_current else "bold"),
        (" !" if desk.session.others_with(offer.title) else "", _WARNING),
    )
    facts = line(", ".join(offer.named_by), "magenta")
    facts.truncate(width // 3, overflow="ellipsis")
    if offer.confidence is not None:
        color = "green" if offer.confidence >= 0.5 else "dim"
        facts = Text.assemble(facts, (f" {offer.confidence:4.0%}", color))
    return spread(title, facts, width)


Details = list[tuple[int, Text]]  # each line with its rank: the lower, the sooner it gets room


def _details(session: Session, offer: Offer, width: int) -> Details:
    def ranked(ranks: Sequence[int], text: str, style: str = "") -> Details:
        return list(zip(ranks, wrapped(text, width, style, len(ranks)), strict=False))

    others = ", ".join(f"{c.names[0]} ({c.wnid})" for c in session.others_with(offer.title))
    path = " › ".join(offer.category_path) or ", ".join(offer.summary.categories[:3])
    return [
        *ranked([0, 2, 4], offer.opening),
        *ranked([1], others and f"! also the article of {others}", _WARNING),
        *ranked([3], offer.how, "dim"),
        *ranked([3, 5], path and f"in {path}", "dim"),
        (6, Text()),
    ]


def _share_lines(details: Sequence[Details], cursor: int, room: int) -> list[list[Text]]:
    """The highlighted candidate is shown whole. The others share what is left, best first."""
    claims = sorted(
        (rank - 10 * (number == cursor and rank < 5), number, row)
        for number, rows in enumerate(details)
        for row, (rank, _) in enumerate(rows)
    )
    granted = {(number, row) for _, number, row in claims[: max(room, 0)]}
    return [
        [text for row, (_, text) in enumerate(rows) if (number, row) in granted]
        for number, rows in enumerate(details)
    ]
