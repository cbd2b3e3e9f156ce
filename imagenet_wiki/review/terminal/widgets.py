"""Lines of text in prompt_toolkit's windows: a plain one, and a pager."""

from collections.abc import Callable, Sequence
from typing import Any

from prompt_toolkit.application import get_app
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.key_binding.bindings import scroll
from prompt_toolkit.layout import FormattedTextControl, HSplit, Window
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.search import start_search
from prompt_toolkit.widgets import SearchToolbar, TextArea

from imagenet_wiki.review.terminal.lines import Line, key_line, line, plain, prose
from imagenet_wiki.text import Section

_SCROLLING = {
    "space pagedown": scroll.scroll_page_down,
    "b pageup": scroll.scroll_page_up,
    "j down": scroll.scroll_one_line_down,
    "k up": scroll.scroll_one_line_up,
    "home": lambda event: setattr(event.current_buffer, "cursor_position", 0),
    "end": lambda event: setattr(event.current_buffer, "cursor_position", 10**9),
    "/": lambda _: start_search(),
}


def window(lines: Callable[[], list[Line]], height: int | None, **control: Any) -> Window:
    def text() -> StyleAndTextTuples:
        pieces: StyleAndTextTuples = [piece for row in lines() for piece in (*row, ("", "\n"))]
        return pieces[:-1]

    return Window(FormattedTextControl(text, show_cursor=False, **control), height=height)


class Pager(HSplit, Lexer):
    def __init__(self, title: str, sections: Sequence[Section], keys: KeyBindings):
        for names, action in _SCROLLING.items():
            for name in names.split():
                keys.add(name)(action)
        self._lines = list(prose(sections, get_app().output.get_size().columns - 2))
        search = SearchToolbar(forward_search_prompt="Find: ", ignore_case=True)
        text = "\n".join(map(plain, self._lines))
        self.area = TextArea(text, read_only=True, scrollbar=True, search_field=search, lexer=self)
        self.area.control.key_bindings = keys
        help = key_line("Space next page|b previous page|↑↓ scroll|/ find|Esc back")
        heading = window(lambda: [line(title, "bold reverse")], 1)
        super().__init__([heading, self.area, search, window(lambda: [help], 1)])

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: [*self._lines[number]] if self._lines else []
