"""What the passes over one page share."""

from collections import Counter
from dataclasses import dataclass, field

from imagenet_wiki.text.languages import Language
from imagenet_wiki.text.limits import MAX_UNCLOSED, enforce
from imagenet_wiki.text.marks import LITERAL


@dataclass
class Context:
    title: str
    hidden_namespaces: frozenset[str]
    language: Language
    dropped_templates: Counter[str] = field(default_factory=Counter)
    held: list[str] = field(default_factory=list)
    unclosed: int = 0

    def literal(self, text: str) -> str:
        """A mark that stands for `text` until the end, so that no pass takes it for markup."""
        self.held.append(text)
        return f"\x05{len(self.held) - 1}\x07"

    def defer(self, source: str) -> str:
        """A mark for a template or link, to be parsed only if the text around it is kept."""
        self.held.append(source)
        return f"\x06{len(self.held) - 1}\x07"

    def restore_literals(self, text: str) -> str:
        return LITERAL.sub(lambda mark: self.held[int(mark[1])], text)

    def count_unclosed(self, count: int = 1) -> None:
        self.unclosed += count
        enforce(self.unclosed, MAX_UNCLOSED, "unclosed templates, links, tables and tags")
