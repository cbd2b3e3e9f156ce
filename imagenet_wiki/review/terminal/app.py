"""The review as a prompt_toolkit application: a full screen, and one key an answer."""

import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import DynamicKeyBindings, KeyBindings, merge_key_bindings
from prompt_toolkit.layout import DynamicContainer, HSplit, Layout
from prompt_toolkit.widgets import TextArea

from imagenet_wiki.review.actions import ReviewState
from imagenet_wiki.review.candidates import Refusal, label
from imagenet_wiki.review.remarks import at_the_end, guidelines
from imagenet_wiki.review.session import titles_text
from imagenet_wiki.review.terminal.lines import KEY, Line, cut, key_line, line, plain
from imagenet_wiki.review.terminal.screen import body, header
from imagenet_wiki.review.terminal.widgets import Pager, window
from imagenet_wiki.support import printable
from imagenet_wiki.text import Section

_FOOTER_LINES = 3
_HELP = """\
Enter or a: accept the highlighted candidate (press 1 for an unlikely first one)
1 to 9, 0: pick that candidate
m: choose several articles. Mark each with its digit or Space, then press Enter
c: list the highlighted article's sections, to pick one
b: accept the highlighted article, as one on something more general
n: decide that the class has no article; s: skip it, and decide nothing
↑ ↓ or k j: highlight another candidate, and see all that is known of it
/: search the dump's titles. Tab types the class's names; Esc goes back
r: read the highlighted article; o: open it in the browser
t: add a note
u: undo, as many steps as you like
q: quit. Every decision is already saved"""


class Terminal:
    def __init__(self, state: ReviewState):
        self.state, self.problem = state, ""
        self.prompt = ""  # "Search" or "Note", while the line editor is open
        self.pager: Pager | None = None
        self.editor = TextArea(multiline=False, prompt=lambda: [("bold", f"{self.prompt}: ")])
        self.editor.control.key_bindings = self._keys(
            {"enter c-j": self._submit, "escape": self._close, "tab": self._next_name}
        )
        self.screen = window(self._lines, None, focusable=True, key_bindings=self._answer_keys())
        keys = window(self._key_line, 1)
        main = HSplit(
            [
                self.screen,
                DynamicContainer(lambda: self.editor if self.prompt else keys),
                window(self._last_line, 1),
            ]
        )
        self.app: Application[None] = Application(
            Layout(DynamicContainer(lambda: self.pager or main), self.screen),
            key_bindings=self._keys({"c-c": self._quit}),
            full_screen=True,
            max_render_postpone_time=None,
        )
        self.app.ttimeoutlen = (
            0.1  # seconds after which a lone Esc is not the start of an arrow key
        )

    def run(self) -> None:
        # Leave by an exception when told to stop, so that the terminal is put back as it was.
        handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            with suppress(EOFError):  # The terminal was closed.
                self.app.run(set_exception_handler=False)
        finally:
            signal.signal(signal.SIGTERM, handler)

    def _keys(self, actions: Mapping[str, Callable[[], object]]) -> KeyBindings:
        """Bind each action to the keys that are named, a letter in either case."""
        bindings = KeyBindings()
        for keys, action in actions.items():
            for key in keys.split():
                for form in {key, key.upper()} if len(key) == 1 else {key}:
                    bindings.add(form, eager=key != "<any>")(partial(self._do, action))
        return bindings

    def _do(self, action: Callable[[], object], _event: object) -> None:
        self.problem = self.state.message = ""
        try:
            action()
        except Refusal as error:
            self.problem = str(error)
        except Exception as error:
            self.app.exit(exception=error)

    def _answer_keys(self) -> Any:
        state = self.state
        answers: dict[str, Callable[[], object]] = {
            **state.answer_keys(),
            "c-j": state.accept,
            "/": partial(self._ask, "Search"),
            "t": partial(self._ask, "Note"),
            "r": self._read,
            "o": state.open_in_browser,
            "? h": self._help,
            # A paste is one event, so text that is pasted by mistake is not a run of decisions.
            "<any> <bracketed-paste>": _refuse,
        }
        when_done = self._keys({"enter c-j escape": self._quit})
        during = self._keys(answers)
        always = self._keys({"u": state.undo, "q c-d": self._quit})
        either = DynamicKeyBindings(lambda: during if state.session.current else when_done)
        return merge_key_bindings([either, always])

    def _quit(self) -> None:
        self.app.exit()

    def _ask(self, prompt: str) -> None:
        self.prompt, self.editor.text = prompt, ""
        self.app.layout.focus(self.editor)

    def _submit(self) -> None:
        # If this is refused the editor stays open, so that the next key is no answer.
        (self.state.search if self.prompt == "Search" else self.state.note)(self.editor.text)
        self._close()

    def _next_name(self) -> None:
        if self.prompt == "Search":
            names, typed = [printable(name) for name in self.state.c.names], self.editor.text
            turn = names.index(typed) + 1 if typed in names else 0
            self.editor.document = Document(names[turn % len(names)])

    def _read(self) -> None:
        article = self.state.read()
        self._page(article.title, article.sections)

    def _help(self) -> None:
        curation = self.state.session.workspace.curation
        self._page("Help", [Section("Keys", 2, (_HELP,)), *guidelines(curation)])

    def _page(self, title: str, sections: Sequence[Section]) -> None:
        leave = self._keys({"q r ? escape backspace enter c-d": self._close})
        self.pager = Pager(title, sections, leave)
        self.app.layout.focus(self.pager.area)

    def _close(self) -> None:
        self.prompt, self.pager = "", None
        self.app.layout.focus(self.screen)

    def _lines(self) -> list[Line]:
        state, (height, width) = self.state, self.app.output.get_size()
        room = max(1, height - _FOOTER_LINES - 1)
        last = [Line(), line(at_the_end(state.session), "bold ansigreen")]
        shown = body(state, width, room) if state.session.current else last
        status = (
            line(self.problem, "bold ansired") if self.problem else line(state.message, "ansigreen")
        )
        return [header(state.session, width), *shown, *[Line()] * (room - len(shown)), status]

    def _key_line(self) -> list[Line]:
        state = self.state
        if not state.session.current:
            return []
        keys = "1-9 mark|Esc cancel" if state.is_marking else "1-9 pick|m several"
        keys += "|Esc back" if state.heading and not state.is_marking else ""
        others = key_line(f"{keys}|n no article|s skip")
        if not state.selection:
            return [others]
        accepted = line(titles_text(list(map(label, state.selection))))
        room = self.app.output.get_size().columns - len(plain(others)) - 8
        return [[(KEY, "Enter "), *cut(accepted, room), ("", "  "), *others]]

    def _last_line(self) -> list[Line]:
        if self.prompt:
            enter = "search|Tab the class's names" if self.prompt == "Search" else "save"
            return [key_line(f"Enter {enter}|Ctrl-U clear|Esc cancel")]
        if not self.state.session.current:
            return [key_line("Enter finish|u undo")]
        return [key_line("/ search|c sections|b broader|r read|o web|t note|u undo|? help|q quit")]


def _refuse() -> None:
    raise Refusal("That key does nothing here. Press ? for help.")
