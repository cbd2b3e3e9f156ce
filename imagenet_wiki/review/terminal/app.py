"""The review as a full-screen prompt_toolkit application, in which one key is one answer."""

import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.application import get_app
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import (
    DynamicKeyBindings,
    KeyBindings,
    KeyBindingsBase,
    KeyPressEvent,
    merge_key_bindings,
)
from prompt_toolkit.key_binding.bindings import scroll
from prompt_toolkit.layout import DynamicContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.search import start_search
from prompt_toolkit.widgets import SearchToolbar, TextArea

from imagenet_wiki.review import Refusal
from imagenet_wiki.review.candidates import label_of
from imagenet_wiki.review.messages import describe_end_of_queue, read_guidelines
from imagenet_wiki.review.names import all_names
from imagenet_wiki.review.session import join_labels
from imagenet_wiki.review.state import ReviewState, refuse_unknown_key
from imagenet_wiki.review.terminal.lines import (
    ACCENT_STYLE,
    Line,
    key_hints,
    make_line,
    plain_text,
    prose_lines,
    truncate,
)
from imagenet_wiki.review.terminal.screen import body_lines, header_line
from imagenet_wiki.support import printable
from imagenet_wiki.text import Section

# The two prompts of the line editor.
_SEARCH = "Search"
_NOTE = "Note"

_HEADER_LINES = 1
_FOOTER_LINES = 3  # the last answer's message, and two lines of keys
# The pager's text leaves this many columns free for its scrollbar.
_SCROLLBAR_COLUMNS = 2
# An arrow key's code starts with Esc. If nothing follows within this time, it was the Esc key.
_ESCAPE_TIMEOUT_SECONDS = 0.1
# By the shell's convention, a process that a signal ends exits with this plus the signal's number.
_SIGNAL_EXIT_CODE_BASE = 128

_KEYS_HELP = """\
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
_GENERAL_KEY_HINTS = {
    "/": "search",
    "c": "sections",
    "b": "broader",
    "r": "read",
    "o": "web",
    "t": "note",
    "u": "undo",
    "?": "help",
    "q": "quit",
}


class TerminalApp:
    """The review screen, with a line editor for searches and notes, and a pager for long texts.

    Keys have prompt_toolkit's names, in which "c-d" is Ctrl-D. Some terminals send "c-j" for Enter.
    """

    def __init__(self, state: ReviewState):
        self._state = state
        self._refusal = ""  # why the last key did nothing
        self._prompt = ""  # _SEARCH or _NOTE, while the line editor is open
        self._pager: _Pager | None = None

        self._editor = TextArea(multiline=False, prompt=lambda: [("bold", f"{self._prompt}: ")])
        self._editor.control.key_bindings = self._bind_keys(
            {
                "enter": self._submit_editor,
                "c-j": self._submit_editor,
                "escape": self._return_to_review,
                "tab": self._type_next_class_name,
            }
        )
        self._review_window = _text_window(
            self._review_lines, height=None, focusable=True, key_bindings=self._review_bindings()
        )
        answer_hints = _text_window(lambda: [self._answer_hints()], height=1)
        review_screen = HSplit(
            [
                self._review_window,
                DynamicContainer(lambda: self._editor if self._prompt else answer_hints),
                _text_window(lambda: [self._bottom_hints()], height=1),
            ]
        )
        self._app: Application[None] = Application(
            Layout(DynamicContainer(lambda: self._pager or review_screen), self._review_window),
            key_bindings=self._bind_keys({"c-c": self._quit}),
            full_screen=True,
            max_render_postpone_time=None,
        )
        self._app.ttimeoutlen = _ESCAPE_TIMEOUT_SECONDS

    def run(self) -> None:
        """Show the review until the user quits, the terminal closes or the process is stopped."""
        # Leave by an exception when told to stop, so that the terminal is put back as it was.
        previous_handler = signal.signal(
            signal.SIGTERM, lambda number, _frame: sys.exit(_SIGNAL_EXIT_CODE_BASE + number)
        )
        try:
            # An EOFError means that the terminal was closed.
            with suppress(EOFError):
                self._app.run(set_exception_handler=False)
        finally:
            signal.signal(signal.SIGTERM, previous_handler)

    def _bind_keys(self, actions: Mapping[str, Callable[[], object]]) -> KeyBindings:
        """Make key bindings from each key's action. A letter works in upper case too."""
        bindings = KeyBindings()
        for key, action in actions.items():
            spellings = {key, key.upper()} if len(key) == 1 else {key}
            for spelling in spellings:
                # An eager binding fires at once, and "<any>" would then win over the others.
                bindings.add(spelling, eager=key != "<any>")(partial(self._run_action, action))
        return bindings

    def _run_action(self, action: Callable[[], object], _event: KeyPressEvent) -> None:
        """Run a key's action. A Refusal is shown on screen, and any other error ends the review."""
        self._refusal = ""
        self._state.message = ""
        try:
            action()
        except Refusal as refusal:
            self._refusal = str(refusal)
        except Exception as error:
            self._app.exit(exception=error)

    def _review_bindings(self) -> KeyBindingsBase:
        """Return the keys of the review screen. After the last class, few of them work."""
        state = self._state
        on_a_class = self._bind_keys(
            {
                **state.key_actions(),
                "c-j": state.accept,
                "/": partial(self._open_editor, _SEARCH),
                "t": partial(self._open_editor, _NOTE),
                "r": self._show_article,
                "o": state.open_in_browser,
                "?": self._show_help,
                "h": self._show_help,
                "<any>": refuse_unknown_key,
                # A paste is one event, so text that is pasted by mistake is not a run of decisions.
                "<bracketed-paste>": refuse_unknown_key,
            }
        )
        ways_to_finish = dict.fromkeys(["enter", "c-j", "escape"], self._quit)
        at_the_end = self._bind_keys({**ways_to_finish, "g": state.go_through_skipped})
        always = self._bind_keys({"u": state.undo, "q": self._quit, "c-d": self._quit})
        by_situation = DynamicKeyBindings(lambda: on_a_class if state.current else at_the_end)
        return merge_key_bindings([by_situation, always])

    def _quit(self) -> None:
        self._app.exit()

    def _open_editor(self, prompt: str) -> None:
        """Open an empty line editor, for a search (_SEARCH) or a note (_NOTE)."""
        self._prompt = prompt
        self._editor.text = ""
        self._app.layout.focus(self._editor)

    def _submit_editor(self) -> None:
        """Search for the editor's text or save it as a note, and close the editor.

        After a Refusal the editor stays open, so that the next key is not taken for an answer.
        """
        if self._prompt == _SEARCH:
            self._state.search(self._editor.text)
        else:
            self._state.add_note(self._editor.text)
        self._return_to_review()

    def _type_next_class_name(self) -> None:
        """Handle Tab in a search: cycle the editor's text through the class's names."""
        if self._prompt != _SEARCH:
            return
        names = [printable(name) for name in all_names(self._state.image_class)]
        typed = self._editor.text
        next_index = names.index(typed) + 1 if typed in names else 0
        self._editor.document = Document(names[next_index % len(names)])

    def _show_article(self) -> None:
        article = self._state.read()
        self._open_pager(article.title, article.sections)

    def _show_help(self) -> None:
        guidelines = read_guidelines(self._state.session.workspace.curation)
        self._open_pager("Help", [Section("Keys", level=2, paragraphs=(_KEYS_HELP,)), *guidelines])

    def _open_pager(self, title: str, sections: Sequence[Section]) -> None:
        """Cover the review with a scrolling view of these sections."""
        closing_keys = ["q", "r", "?", "escape", "backspace", "enter", "c-d"]
        bindings = self._bind_keys(dict.fromkeys(closing_keys, self._return_to_review))
        self._pager = _Pager(title, sections, bindings)
        self._app.layout.focus(self._pager.text_area)

    def _return_to_review(self) -> None:
        """Close the line editor or the pager."""
        self._prompt = ""
        self._pager = None
        self._app.layout.focus(self._review_window)

    def _review_lines(self) -> list[Line]:
        """Return the screen above the key hints: the header, the class, and the last message."""
        state = self._state
        height, width = self._app.output.get_size()
        body_height = max(1, height - _HEADER_LINES - _FOOTER_LINES)
        if state.current:
            body = body_lines(state, width, body_height)
        else:
            body = [Line(), make_line(describe_end_of_queue(state.session), "bold ansigreen")]
        padding = [Line()] * (body_height - len(body))
        if self._refusal:
            message = make_line(self._refusal, "bold ansired")
        else:
            message = make_line(state.message, "ansigreen")
        return [header_line(state.session, width), *body, *padding, message]

    def _answer_hints(self) -> Line:
        """Return the line of keys that answer, which begins with what Enter would accept."""
        state = self._state
        if not state.current:
            return Line()
        if state.is_marking:
            hints = {"1-9": "mark", "Esc": "cancel"}
        elif state.heading:
            hints = {"1-9": "pick", "m": "several", "Esc": "back"}
        else:
            hints = {"1-9": "pick", "m": "several"}
        other_keys = key_hints(hints | {"n": "no article", "s": "skip"})
        if not state.selection:
            return other_keys
        before = [(ACCENT_STYLE, "Enter ")]
        after = [("", "  "), *other_keys]
        free_width = self._app.output.get_size().columns - len(plain_text(before + after))
        selection = make_line(join_labels(map(label_of, state.selection)))
        return before + truncate(selection, free_width) + after

    def _bottom_hints(self) -> Line:
        """Return the last line: the keys of the editor, of the queue's end, or of the review."""
        editor_hints = {"Ctrl-U": "clear", "Esc": "cancel"}
        if self._prompt == _SEARCH:
            return key_hints({"Enter": "search", "Tab": "the class's names"} | editor_hints)
        if self._prompt == _NOTE:
            return key_hints({"Enter": "save"} | editor_hints)
        if not self._state.current:
            hints = {"Enter": "finish", "u": "undo"}
            if self._state.session.skipped_count:
                hints["g"] = "go through the skipped classes"
            return key_hints(hints)
        return key_hints(_GENERAL_KEY_HINTS)


def _text_window(
    get_lines: Callable[[], list[Line]], height: int | None, **control_options: Any
) -> Window:
    """Return a window that calls `get_lines` at each redraw, and shows the result.

    With `height` None, the window takes the room that is left. `control_options` are passed to
    prompt_toolkit's FormattedTextControl.
    """

    def formatted_text() -> StyleAndTextTuples:
        """Join the lines into one list of (style, text) pairs, with line breaks between."""
        pieces: StyleAndTextTuples = []
        for index, line in enumerate(get_lines()):
            if index > 0:
                pieces.append(("", "\n"))
            pieces.extend(line)
        return pieces

    control = FormattedTextControl(formatted_text, show_cursor=False, **control_options)
    return Window(control, height=height)


def _scroll_to_start(event: KeyPressEvent) -> None:
    event.current_buffer.cursor_position = 0


def _scroll_to_end(event: KeyPressEvent) -> None:
    event.current_buffer.cursor_position = len(event.current_buffer.text)


_PAGER_KEYS = {
    "space": scroll.scroll_page_down,
    "pagedown": scroll.scroll_page_down,
    "b": scroll.scroll_page_up,
    "pageup": scroll.scroll_page_up,
    "j": scroll.scroll_one_line_down,
    "down": scroll.scroll_one_line_down,
    "k": scroll.scroll_one_line_up,
    "up": scroll.scroll_one_line_up,
    "home": _scroll_to_start,
    "end": _scroll_to_end,
    "/": lambda _event: start_search(),
}
_PAGER_KEY_HINTS = {
    "Space": "next page",
    "b": "previous page",
    "↑↓": "scroll",
    "/": "find",
    "Esc": "back",
}


class _Pager(HSplit, Lexer):
    """A full-screen view of a long text, which can be scrolled and searched.

    A text area holds only plain text, so the pager is also the lexer that gives it its styles.
    """

    def __init__(self, title: str, sections: Sequence[Section], bindings: KeyBindings):
        """`bindings` has the keys that close the pager. The scrolling keys are added to it."""
        for key, action in _PAGER_KEYS.items():
            bindings.add(key)(action)
        width = get_app().output.get_size().columns - _SCROLLBAR_COLUMNS
        self._lines = list(prose_lines(sections, width))
        search_bar = SearchToolbar(forward_search_prompt="Find: ", ignore_case=True)
        self.text_area = TextArea(
            "\n".join(map(plain_text, self._lines)),
            read_only=True,
            scrollbar=True,
            search_field=search_bar,
            lexer=self,
        )
        self.text_area.control.key_bindings = bindings
        title_bar = _text_window(lambda: [make_line(title, "bold reverse")], height=1)
        hints = _text_window(lambda: [key_hints(_PAGER_KEY_HINTS)], height=1)
        super().__init__([title_bar, self.text_area, search_bar, hints])

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        """Return the function by which prompt_toolkit gets a line's styles from its index."""
        return lambda index: [*self._lines[index]] if self._lines else []
