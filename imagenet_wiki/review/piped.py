"""The review without a terminal: it prints each screen, and reads one answer a line."""

import re
from collections.abc import Iterable, Iterator

from imagenet_wiki.decisions.candidates import MAX_CANDIDATES
from imagenet_wiki.review import Refusal
from imagenet_wiki.review.messages import describe_end_of_queue, read_guidelines
from imagenet_wiki.review.state import ReviewState
from imagenet_wiki.review.terminal.lines import Line, plain_text, prose_lines
from imagenet_wiki.review.terminal.screen import body_lines, header_line
from imagenet_wiki.support import Error, say, warn

_POSSIBLE_ANSWERS = (
    "a (accept), 2 or 1 3 (pick), c [N] (its sections), b N (as broader), "
    "n (no article), s (skip), /TITLE (search), b (back), "
    "r [N] (read), o [N] (browser), t TEXT (note), u (undo), ? (guidelines), q (quit)"
)
_NUMBER = re.compile(r"[0-9]{1,3}")
# This matches one or more candidates' numbers, between spaces or commas: "2", "1 3" or "3, 1".
_NUMBERS = re.compile(r"[0-9]{1,3}(?:[ ,]+[0-9]{1,3})*")
# A file from Windows may begin with a byte-order mark.
_WHITESPACE_AND_BOM = "\ufeff \t\r\n"
# Without a limit, `yes 1 | imagenet-wiki review` would loop for ever on a class with no candidate.
_MAX_REFUSALS_IN_A_ROW = 20
# This bounds how much of a bad answer an error message repeats.
_MAX_QUOTED_CHARACTERS = 40
# A pipe has no height. This many lines are enough to show every candidate whole.
_SCREEN_LINES = 100
# The screen grows by this much for each candidate of a long list, such as an article's sections.
_MIN_LINES_PER_CANDIDATE = 3


def review_from_lines(state: ReviewState, width: int, lines: Iterable[str]) -> None:
    """Run a review whose answers are `lines`, and print each screen `width` columns wide.

    It ends at "q", at the end of the input, or after the last class at any answer that does not
    return to one.
    """
    say(f"One answer a line: {_POSSIBLE_ANSWERS}")
    _print_screen(state, width)
    answers = (line.strip(_WHITESPACE_AND_BOM) for line in lines)
    refusals_in_a_row = 0
    for answer in answers:
        if answer.lower() == "q":
            return
        if state.current is None and answer.lower() not in _answers_at_the_end(state):
            return
        state.message = ""
        candidates_before = state.candidates
        try:
            _carry_out(state, width, answer, answers)
        except Refusal as refusal:
            refusals_in_a_row += 1
            if refusals_in_a_row >= _MAX_REFUSALS_IN_A_ROW:
                message = f"{refusals_in_a_row} answers in a row were refused. {refusal}"
                raise Error(message) from None
            warn(str(refusal))
            continue
        refusals_in_a_row = 0
        if state.message:
            say(state.message)
        if state.candidates is not candidates_before:
            _print_screen(state, width)


def _answers_at_the_end(state: ReviewState) -> dict[str, str]:
    """Return the answers that work after the last class, each with what it does."""
    answers = {"u": "undoes"}
    if state.session.skipped_count:
        answers["g"] = "goes through the skipped classes"
    return answers


def _carry_out(state: ReviewState, width: int, answer: str, later_lines: Iterator[str]) -> None:
    """Do what one line of input says, or raise Refusal.

    A bare "/" or "t" takes its search words or its note from the next of `later_lines`.
    """
    command = answer[:1].lower()
    argument = answer[1:].strip()
    number = int(argument) if _NUMBER.fullmatch(argument) else None
    # Without a number, a command that is about one candidate takes the highlighted candidate.
    names_a_candidate = bool(number) or not argument
    plain_commands = {
        "a": state.accept,
        "n": lambda: state.decide([]),
        "s": state.skip,
        "u": state.undo,
        "b": state.go_back,
    }
    if state.current is None:
        plain_commands["g"] = state.go_through_skipped
    if _NUMBERS.fullmatch(answer):
        # As on the keyboard, 0 stands for the tenth candidate.
        numbers = dict.fromkeys(int(digits) or MAX_CANDIDATES for digits in _NUMBER.findall(answer))
        state.decide([state.candidate(number) for number in numbers])
    elif command in plain_commands and not argument:
        plain_commands[command]()
    elif command == "/":
        state.search(argument or next(later_lines, ""))
    elif command == "t" and answer[1:2] in ("", " "):
        state.add_note(argument or next(later_lines, ""))
    elif command == "r" and names_a_candidate:
        _print_lines(prose_lines(state.read(number).sections, width))
    elif command == "c" and names_a_candidate:
        state.show_sections(number)
    elif command == "o" and names_a_candidate:
        state.open_in_browser(number)
    elif command == "b" and number:
        state.accept_as_broader(number)
    elif answer == "?":
        _print_lines(prose_lines(read_guidelines(state.session.workspace.curation), width))
    else:
        quoted = repr(answer[:_MAX_QUOTED_CHARACTERS])
        raise Refusal(f"{quoted} is not an answer. Give one of: {_POSSIBLE_ANSWERS}")


def _print_screen(state: ReviewState, width: int) -> None:
    """Print the class and its candidates to stdout, or say on stderr that the queue has ended."""
    if state.current is None:
        answers = "; ".join(f"{key} {effect}" for key, effect in _answers_at_the_end(state).items())
        say(f"{describe_end_of_queue(state.session)} {answers}; any other line ends the review.")
        return
    height = max(_SCREEN_LINES, _MIN_LINES_PER_CANDIDATE * len(state.candidates))
    _print_lines([header_line(state.session, width), *body_lines(state, width, height), Line()])


def _print_lines(lines: Iterable[Line]) -> None:
    print("\n".join(plain_text(line).rstrip() for line in lines), flush=True)
