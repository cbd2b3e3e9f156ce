"""The review in a terminal: a full screen, and one key an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.control import Control
from rich.screen import Screen
from rich.text import Text

from imagenet_wiki.progress import printable
from imagenet_wiki.review.desk import Desk, titles_text
from imagenet_wiki.review.keyboard import key_presses
from imagenet_wiki.review.lines import guidelines, key_line, line, prose, spread
from imagenet_wiki.review.offers import Refusal, read_article
from imagenet_wiki.review.screen import body, header
from imagenet_wiki.text import Section

_ENTER = (Keys.ControlM, Keys.ControlJ)
_MOVES = {Keys.Up: -1, "k": -1, Keys.Down: 1, "j": 1}
_FOOTER_LINES = 3
_HELP = """\
Enter or a: accept the highlighted candidate, at first the top one
1 to 9, 0: pick that candidate
m: several articles. Mark them with the digits, then Enter. Space marks too
n: no article. This is a decision; s skips, and decides nothing
↑ ↓ or k j: highlight another candidate, and see all that is known of it
/: search the dump's titles. Tab types the class's names; Esc goes back
r: read the highlighted article; o: open it in the browser
t: add a note
u: undo, as many steps as you like
q: quit. Every decision is already saved"""


@dataclass
class Prompt:
    label: str
    submit: Callable[[str], None]
    suggestions: Sequence[str] = ()  # for Tab; the first is what an empty prompt means
    text: str = ""


@dataclass
class Pager:
    title: str
    sections: Sequence[Section]
    top: int = 0
    lines: dict[int, list[Text]] = field(default_factory=dict)  # by width


class Terminal:
    def __init__(self, desk: Desk, console: Console):
        self.desk, self.console = desk, console
        self.prompt: Prompt | None = None
        self.pager: Pager | None = None
        self.problem = ""
        self.is_over = False

    def run(self) -> None:
        with key_presses(self.console) as keys, self.console.screen():
            self._draw()
            size = self.console.size
            for key in keys:
                if key:
                    self.press(key)
                if self.is_over:
                    return
                if key or size != self.console.size:
                    size = self.console.size
                    self._draw()

    def press(self, press: KeyPress) -> None:
        self.problem = self.desk.message = ""
        key = press.key if isinstance(press.key, Keys) else press.key.lower()
        try:
            if key in (Keys.ControlC, Keys.ControlD):
                self.is_over = True
            elif self.prompt:
                self._type(self.prompt, press)
            elif self.pager:
                self._scroll(self.pager, key)
            elif key == "u":
                self.desk.undo()
            elif key == "q" or not self.desk.session.current:
                self.is_over = key in ("q", Keys.Escape, *_ENTER)
            else:
                self._answer(key)
        except Refusal as error:
            self.problem = str(error)

    def lines(self) -> list[Text]:
        width, height = self.console.size
        room = max(1, height - _FOOTER_LINES - 1)
        if self.pager:
            return self._pager_lines(self.pager, width, max(1, height - 2))
        if self.desk.session.current:
            shown = body(self.desk, width, room)
        else:
            shown = [Text(), line("That was the last class in the queue.", "bold green")]
        blank = [Text()] * (room - len(shown))
        return [header(self.desk.session, width), *shown, *blank, *self._footer(width)]

    def _draw(self) -> None:
        frame = Text("\n", no_wrap=True, overflow="ellipsis").join(self.lines())
        with self.console:  # One write, so that nothing flickers.
            self.console.control(Control.home())
            self.console.print(Screen(frame), end="")

    def _answer(self, key: str) -> None:
        desk = self.desk
        if key in ("a", *_ENTER):
            desk.accept()
        elif key in tuple("1234567890") and desk.is_marking:
            desk.toggle(int(key) or 10)
        elif key in tuple("1234567890"):
            desk.choose([desk.offer(int(key) or 10)])
        elif key == " ":
            desk.toggle()
        elif key == "m":
            desk.is_marking = True
        elif key in _MOVES:
            desk.move(_MOVES[key])
        elif key == "n":
            desk.choose([])
        elif key == "s":
            desk.skip()
        elif key == "/":
            self.prompt = Prompt("Search", desk.search, desk.names)
        elif key == "t":
            self.prompt = Prompt("Note", desk.note)
        elif key == "r":
            offer = desk.offer()
            self.pager = Pager(offer.title, read_article(desk.session.workspace.index, offer))
        elif key == "o":
            desk.open_in_browser()
        elif key in ("?", "h"):
            keys = Section("Keys", 2, (_HELP,))
            self.pager = Pager("Help", [keys, *guidelines(desk.session.workspace.curation)])
        elif key in (Keys.Escape, Keys.Backspace):
            desk.back()
        else:
            raise Refusal("That key does nothing here. Press ? for help.")

    def _type(self, prompt: Prompt, press: KeyPress) -> None:
        if press.key in _ENTER:
            prompt.submit(prompt.text)  # If it fails the prompt stays, and no key is an answer.
            self.prompt = None
        elif press.key == Keys.Escape:
            self.prompt = None
        elif press.key == Keys.Backspace:
            prompt.text = prompt.text[:-1]
        elif press.key == Keys.Tab and (names := prompt.suggestions):
            turn = names.index(prompt.text) + 1 if prompt.text in names else 0
            prompt.text = names[turn % len(names)]
        elif press.key == Keys.ControlU:
            prompt.text = ""
        elif press.key == Keys.ControlW:
            prompt.text = "".join(prompt.text.rstrip().rpartition(" ")[:2])
        elif press.key == Keys.BracketedPaste:
            prompt.text += " ".join(press.data.split())
        elif not isinstance(press.key, Keys):
            prompt.text += press.key

    def _scroll(self, pager: Pager, key: str) -> None:
        page = self.console.height - 3
        pages = {" ": page, Keys.PageDown: page, "b": -page, Keys.PageUp: -page}
        moves = {**_MOVES, **pages, Keys.Home: -(10**9), Keys.End: 10**9}
        if key in moves:
            pager.top += moves[key]
        elif key in ("q", "r", "?", Keys.Escape, Keys.Backspace, *_ENTER):
            self.pager = None

    def _pager_lines(self, pager: Pager, width: int, room: int) -> list[Text]:
        if width not in pager.lines:
            pager.lines[width] = list(prose(pager.sections, width))
        lines = pager.lines[width]
        pager.top = max(0, min(pager.top, len(lines) - room))
        shown = lines[pager.top : pager.top + room]
        place = line(f"{(pager.top + len(shown)) / max(len(lines), 1):.0%}", "dim")
        return [
            spread(line(pager.title, "bold reverse"), place, width),
            *shown,
            *[Text()] * (room - len(shown)),
            key_line("Space next page|b previous page|↑↓ scroll|Esc back"),
        ]

    def _footer(self, width: int) -> list[Text]:
        desk = self.desk
        status = line(self.problem, "bold red") if self.problem else line(desk.message, "green")
        if prompt := self.prompt:
            typed = printable(prompt.text)[-max(1, width - len(prompt.label) - 4) :]
            entry = Text.assemble((f"{prompt.label}: ", "bold"), typed, (" ", "reverse"))
            enter = "search|Tab the class's names" if prompt.suggestions else "save"
            return [status, entry, key_line(f"Enter {enter}|Ctrl-U clear|Esc cancel")]
        if not desk.session.current:
            return [status, Text(), key_line("Enter finish|u undo")]
        keys = "1-9 mark|Esc cancel" if desk.is_marking else "1-9 pick|m several"
        keys = f"{keys}|Esc back" if desk.query and not desk.is_marking else keys
        first = key_line(f"{keys}|n no article|s skip")
        if selection := [offer.title for offer in desk.selection]:
            accepted = line(titles_text(selection))
            accepted.truncate(max(1, width - len(first) - 8), overflow="ellipsis")
            first = Text.assemble(("Enter ", "bold cyan"), accepted, "  ", first)
        second = key_line("↑↓ move|/ search|r read|o browser|t note|u undo|? help|q quit")
        return [status, first, second]
