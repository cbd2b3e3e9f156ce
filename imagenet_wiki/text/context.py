"""The state that the passes over one page share while it is rendered."""

from collections import Counter
from dataclasses import dataclass, field

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.limits import MAX_UNCLOSED, enforce_limit
from imagenet_wiki.text.marks import DEFERRED_START, LITERAL, LITERAL_START, PLACEHOLDER_END


@dataclass
class RenderContext:
    """What is known of one page, and what the passes have counted and set aside so far.

    Text that is set aside leaves a placeholder in the page: its number between two control
    characters.
    """

    title: str
    hidden_namespaces: frozenset[str]  # those whose links show no text, in lower case
    language: Language
    dropped_templates: Counter[str] = field(default_factory=Counter)  # by the template's name
    set_aside: list[str] = field(default_factory=list)  # by the placeholder's number
    unclosed_count: int = 0

    def protect_literal(self, text: str) -> str:
        """Set text aside, so that no pass takes it for markup, and return its placeholder."""
        self.set_aside.append(text)
        return f"{LITERAL_START}{len(self.set_aside) - 1}{PLACEHOLDER_END}"

    def restore_literals(self, text: str) -> str:
        """Replace each placeholder from `protect_literal` with the text that it stands for."""
        return LITERAL.sub(lambda placeholder: self.set_aside[int(placeholder[1])], text)

    def defer(self, wikitext: str) -> str:
        """Set a template or a link aside, and return its placeholder.

        It is parsed later, and only if the text around the placeholder is kept.
        """
        self.set_aside.append(wikitext)
        return f"{DEFERRED_START}{len(self.set_aside) - 1}{PLACEHOLDER_END}"

    def count_unclosed(self, count: int = 1) -> None:
        """Count markup that is never closed, and raise `PageTooComplex` if there is too much."""
        self.unclosed_count += count
        what = "unclosed templates, links, tables and tags"
        enforce_limit(self.unclosed_count, MAX_UNCLOSED, what)
