"""What a build found for `--languages`, `--facts` and `--render`, as a lock file keeps it."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from imagenet_wiki.text import Article


class Translation(NamedTuple):
    """A class in another language."""

    name: str
    title: str = ""  # of its article there, if it has one
    url: str = ""
    revision_id: int = 0  # with --texts
    sha256: str = ""  # of that text


@dataclass(frozen=True)
class Facts:
    item: str = ""
    scientific_name: str = ""
    taxonomy: dict[str, str] = field(default_factory=dict)
    picture: str = ""


@dataclass(frozen=True)
class Extras:
    translations: dict[str, dict[str, Translation]] = field(default_factory=dict)  # by class
    facts: dict[str, Facts] = field(default_factory=dict)  # by title
    apis: dict[str, str] = field(default_factory=dict)  # by language, of the wikis that rendered
    rendered_locally: list[str] = field(default_factory=list)  # in spite of --render wiki


def text_digest(article: Article) -> str:
    """The SHA-256 of its plain text, cut to 16 digits."""
    return hashlib.sha256(article.text.encode(errors="replace")).hexdigest()[:16]
