"""What was asked for, and what was found. A lock file keeps both."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from imagenet_wiki.sources.lookups.pages import ALL
from imagenet_wiki.support import Error
from imagenet_wiki.text import Article

LOCAL, WIKI = RENDERERS = ("local", "wiki")
_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+){0,2}")


@dataclass(frozen=True)
class Asked:
    render: str = LOCAL
    languages: tuple[str, ...] = ()
    texts: bool = False
    facts: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Asked":
        languages = tuple(filter(None, options.get("languages", "").split(",")))
        return cls(options.get("render", LOCAL), languages, "texts" in options, "facts" in options)


def language_codes(given: str | Sequence[str] | None) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given or ())
    codes = sorted(set(re.findall(r"[^\s,;]+", text.lower().replace("_", "-"))))
    if odd := [code for code in codes if not _CODE.fullmatch(code)]:
        raise Error(f"{odd[0]!r} is no Wikipedia's code of a language, as fr and zh-yue are.")
    return [ALL] if ALL in codes else codes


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
