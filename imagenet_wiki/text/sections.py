"""The sections of an article, and their headings."""

from collections.abc import Iterable
from dataclasses import dataclass

from imagenet_wiki.text.names import typed_key

DEEPEST_LEVEL = 6  # MediaWiki's headings go from `=` to `======`, as HTML's go from h1 to h6.


@dataclass(frozen=True)
class Section:
    """The text under one heading. The lead has heading "" and level 1; `==` is level 2."""

    heading: str
    level: int
    paragraphs: tuple[str, ...]


def find_heading(headings: Iterable[str], typed: str) -> str | None:
    """Return the first of `headings` that matches what a person or a link typed, or None.

    Case is ignored, and an underscore counts as a space: "life_cycle" finds "Life cycle".
    """
    wanted = typed_key(typed)
    return next((heading for heading in headings if heading and typed_key(heading) == wanted), None)


def drop_empty_sections(sections: list[Section]) -> tuple[Section, ...]:
    """Return the sections that have text, either of their own or in a subsection."""
    kept: list[Section] = []
    # Going backwards, a section's subsections have been decided before the section itself.
    for section in reversed(sections):
        has_subsection = section.heading and kept and kept[-1].level > section.level
        if section.paragraphs or has_subsection:
            kept.append(section)
    return tuple(reversed(kept))
