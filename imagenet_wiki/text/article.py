"""An article: a wiki page as plain text, in sections, as a reader sees it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from urllib.parse import quote

from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.sections import Section, find_heading, section_names
from imagenet_wiki.text.visual import first_sentence, visual_text


@dataclass(frozen=True)
class Article:
    """A rendered page. Its first section is the lead, which has no heading, if it has a lead."""

    sections: tuple[Section, ...]
    # This counts, by name, the templates that could not be rendered and may have held prose.
    dropped_templates: Counter[str] = field(default_factory=Counter)
    title: str = ""
    # The next four fields are filled in when the article is fetched from an index.
    page_id: int = 0
    revision_id: int = 0
    url: str = ""
    categories: tuple[str, ...] = ()
    # An article that came as plain text must stay as it came, so this holds its (text, abstract).
    verbatim: tuple[str, str] | None = None
    language: str = "en"  # the wiki's language code

    @cached_property
    def text(self) -> str:
        """Return all headings and paragraphs, with a blank line between them."""
        if self.verbatim:
            return self.verbatim[0]
        blocks: list[str] = []
        for section in self.sections:
            blocks += [section.heading, *section.paragraphs]
        return "\n\n".join(filter(None, blocks))

    @property
    def abstract(self) -> str:
        """Return the text before the first heading, which may be empty."""
        if self.verbatim:
            return self.verbatim[1]
        if not self.sections or self.sections[0].heading:
            return ""
        return "\n\n".join(self.sections[0].paragraphs)

    def section(self, heading: str) -> "Article | None":
        """Return one section and its subsections as an article, or None if no heading matches.

        `heading` is one of `section_names`, in any case. The section's own paragraphs become the
        lead of the result, and its `url` points to the heading.
        """
        names = section_names(self.sections)
        name = find_heading(names, heading)
        if not name:
            return None
        wanted, *later = self.sections[names.index(name) :]
        subsections = takewhile(lambda section: section.level > wanted.level, later)
        url = f"{self.url}#{quote(name.replace(' ', '_'))}"
        sections = (Section("", 1, wanted.paragraphs), *subsections)
        return replace(self, sections=sections, url=url, verbatim=None)

    @cached_property
    def visual_text(self) -> str:
        """Return the first sentence and the few others that best say how the subject looks."""
        return visual_text(self.sections, len(self.abstract), language_of(self.language))


def opening_sentence(article: Article) -> str:
    """Return the article's first sentence, or "" if it has no text.

    In a language for which we have no rules, the sentence ends at any of Unicode's terminators.
    """
    return first_sentence(article.sections, language_of(article.language))
