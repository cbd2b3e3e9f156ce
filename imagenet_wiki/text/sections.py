"""The sections of an article."""

from collections.abc import Iterable
from dataclasses import dataclass

from imagenet_wiki.text.names import as_typed


@dataclass(frozen=True)
class Section:
    """The text under one heading. The lead has heading "" and level 1; `==` is level 2."""

    heading: str
    level: int
    paragraphs: tuple[str, ...]


def heading_in(headings: Iterable[str], typed: str) -> str | None:
    """The heading as the article writes it."""
    return next((h for h in headings if h and as_typed(h) == as_typed(typed)), None)
