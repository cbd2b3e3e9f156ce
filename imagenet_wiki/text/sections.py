"""The sections of an article, and their headings."""

from collections.abc import Iterable, Sequence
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


def section_names(sections: Sequence[Section]) -> list[str]:
    """Return the name by which each section can be chosen, which is mostly its heading.

    A heading that comes again gets a number, as in MediaWiki's links: "History", "History 2".
    """
    headings = {typed_key(section.heading) for section in sections}
    names: dict[str, str] = {}
    for section in sections:
        name = section.heading
        number = 1
        # A numbered name must not be the real heading of another section.
        while typed_key(name) in names or (number > 1 and typed_key(name) in headings):
            number += 1
            name = f"{section.heading} {number}"
        names[typed_key(name)] = name
    return list(names.values())


def drop_empty_sections(sections: list[Section]) -> tuple[Section, ...]:
    """Return the sections that have text, either of their own or in a subsection."""
    kept: list[Section] = []
    # Going backwards, a section's subsections have been decided before the section itself.
    for section in reversed(sections):
        has_subsection = section.heading and kept and kept[-1].level > section.level
        if section.paragraphs or has_subsection:
            kept.append(section)
    return tuple(reversed(kept))
