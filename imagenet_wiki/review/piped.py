"""The review without a terminal: a screen is printed, and a line is its answer."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from imagenet_wiki.errors import Error
from imagenet_wiki.progress import say, warn
from imagenet_wiki.review.desk import Desk
from imagenet_wiki.review.lines import guidelines, prose
from imagenet_wiki.review.offers import Refusal, read_article
from imagenet_wiki.review.screen import body, header

_ANSWERS = (
    "a (accept), 2 or 1 3 (pick), n (no article), s (skip), /TITLE (search), b (back), "
    "r [N] (read), o [N] (browser), t TEXT (note), u (undo), ? (guidelines), q (quit)"
)
_NUMBERS = re.compile(r"[0-9]{1,3}(?:[ ,]+[0-9]{1,3})*")
_MAX_REFUSALS = 20  # in a row: `yes 1` would never get past a class with no candidate
_ROOM = 100  # lines: enough to show every candidate whole


def answer_lines(desk: Desk, console: Console, lines: Iterable[str]) -> None:
    say(f"One answer a line: {_ANSWERS}")
    _print_class(desk, console)
    answers = (line.strip("\ufeff \t\r\n") for line in lines)
    refusals = 0
    for answer in answers:
        if answer.lower() == "q" or not (desk.session.current or answer.lower() == "u"):
            return
        try:
            desk.message, before = "", desk.offers
            _answer(desk, console, answer, answers)
        except Refusal as error:
            if (refusals := refusals + 1) >= _MAX_REFUSALS:
                raise Error(f"{refusals} answers in a row were refused. {error}") from None
            warn(str(error))
            continue
        refusals = 0
        if desk.message:
            say(desk.message)
        if desk.offers is not before:
            _print_class(desk, console)


def _answer(desk: Desk, console: Console, answer: str, more: Iterator[str]) -> None:
    key, rest = answer[:1].lower(), answer[1:].strip()
    alone = {"a": desk.accept, "s": desk.skip, "u": desk.undo, "b": desk.back}
    number = int(rest) if re.fullmatch(r"[0-9]{1,3}", rest) else None
    if _NUMBERS.fullmatch(answer):
        numbers = dict.fromkeys(int(digits) or 10 for digits in re.findall(r"\d+", answer))
        desk.choose([desk.offer(number) for number in numbers])
    elif key in alone and not rest:
        alone[key]()
    elif key == "n" and not rest:
        desk.choose([])
    elif key == "/":
        desk.search(rest or next(more, ""))
    elif key == "t" and answer[1:2] in ("", " "):
        desk.note(rest or next(more, ""))
    elif key == "r" and (number or not rest):
        sections = read_article(desk.session.workspace.index, desk.offer(number))
        _print(console, prose(sections, console.width))
    elif key == "o" and (number or not rest):
        desk.open_in_browser(number)
    elif answer == "?":
        _print(console, prose(guidelines(desk.session.workspace.curation), console.width))
    else:
        raise Refusal(f"{answer[:40]!r} is not an answer. Give one of: {_ANSWERS}")


def _print_class(desk: Desk, console: Console) -> None:
    if desk.session.current:
        width = console.width
        _print(console, [header(desk.session, width), *body(desk, width, _ROOM), Text()])
    else:
        say("That was the last class in the queue. u undoes; any other line ends the review.")


def _print(console: Console, lines: Iterable[Text]) -> None:
    console.print(Text("\n").join(lines))
