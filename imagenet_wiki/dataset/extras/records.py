"""What a build found for `--languages`, `--facts` and `--render`, as a lock file keeps it."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from imagenet_wiki.text import Article

# Lock files hold these digests, so their length must not change.
_DIGEST_HEX_DIGITS = 16


class Translation(NamedTuple):
    """A class in another language."""

    name: str
    title: str = ""  # of its article there, if it has one
    url: str = ""
    revision_id: int = 0  # with --texts
    sha256: str = ""  # of that text


@dataclass(frozen=True)
class Facts:
    """What `--facts` found for an article. A field is empty where nothing was found."""

    item: str = ""  # the id of its Wikidata item
    scientific_name: str = ""
    taxonomy: dict[str, str] = field(default_factory=dict)  # scientific names by rank
    picture: str = ""  # its address


@dataclass(frozen=True)
class Extras:
    """All that was looked up for one export."""

    translations: dict[str, dict[str, Translation]] = field(default_factory=dict)  # by class
    facts: dict[str, Facts] = field(default_factory=dict)  # by title
    apis: dict[str, str] = field(default_factory=dict)  # by language, of the wikis that rendered
    rendered_locally: list[str] = field(default_factory=list)  # titles, in spite of --render wiki


def text_digest(article: Article) -> str:
    """Return the start of the SHA-256 of an article's plain text."""
    return hashlib.sha256(article.text.encode(errors="replace")).hexdigest()[:_DIGEST_HEX_DIGITS]
