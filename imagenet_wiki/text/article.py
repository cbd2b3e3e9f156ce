"""An article: a page as a reader sees it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from urllib.parse import quote

from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.sections import Section, heading_in
from imagenet_wiki.text.visual import first_sentence, visual_text


@dataclass(frozen=True)
class Article:
    sections: tuple[Section, ...]
    # Templates that the renderer does not know, and that may therefore have held prose.
    dropped_templates: Counter[str] = field(default_factory=Counter)
    title: str = ""
    # These four are known of an article that was fetched from an index.
    page_id: int = 0
    revision_id: int = 0
    url: str = ""
    categories: tuple[str, ...] = ()
    # The text and abstract of an article that came as plain text, and must stay as it came.
    verbatim: tuple[str, str] | None = None
    language: str = "en"  # its code

    @cached_property
    def text(self) -> str:
        """Headings and paragraphs, with a blank line between them."""
        blocks = (block for s in self.sections for block in (s.heading, *s.paragraphs))
        return self.verbatim[0] if self.verbatim else "\n\n".join(filter(None, blocks))

    @property
    def abstract(self) -> str:
        """The text before the first heading."""
        lead = (p for s in self.sections[:1] if not s.heading for p in s.paragraphs)
        return self.verbatim[1] if self.verbatim else "\n\n".join(lead)

    def section(self, heading: str) -> "Article | None":
        """Only the part under a heading, with its subsections. None if there is no such heading."""
        headings = [s.heading for s in self.sections]
        if not (wanted := heading_in(headings, heading)):
            return None
        first, *rest = self.sections[headings.index(wanted) :]
        below = takewhile(lambda section: section.level > first.level, rest)
        url = f"{self.url}#{quote(first.heading.replace(' ', '_'))}"
        sections = (Section("", 1, first.paragraphs), *below)
        return replace(self, sections=sections, url=url, verbatim=None)

    @cached_property
    def visual_text(self) -> str:
        """The sentences that describe what the subject looks like."""
        return visual_text(self.sections, len(self.abstract), language_of(self.language))


def opening_sentence(article: Article) -> str:
    """The first sentence, or "". Where its language has no record, Unicode's terminators end it."""
    return first_sentence(article.sections, language_of(article.language))
