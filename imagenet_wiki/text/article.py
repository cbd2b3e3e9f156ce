"""A rendered article."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Section:
    """The text under one heading. The lead has heading "" and level 1; `==` is level 2."""

    heading: str
    level: int
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Article:
    sections: tuple[Section, ...]
    # Templates that the renderer does not know, and that may therefore have held prose.
    dropped_templates: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        """Headings and paragraphs, with a blank line between them."""
        blocks = (block for s in self.sections for block in (s.heading, *s.paragraphs))
        return "\n\n".join(block for block in blocks if block)

    @property
    def abstract(self) -> str:
        """The text before the first heading."""
        if not self.sections or self.sections[0].heading:
            return ""
        return "\n\n".join(self.sections[0].paragraphs)
