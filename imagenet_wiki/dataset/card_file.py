"""A dataset's card as a file: YAML between two lines of dashes, and then Markdown."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from imagenet_wiki.support import Error, read_text

CARD = "README.md"
OUR_KEY = "imagenet_wiki"  # in the card's YAML: it marks an export, and holds its format

_PARTS = re.compile(r"---\n(.*?)\n---\n\n?(.*)", re.DOTALL)
_COMMENT = re.compile(r"(?:^|(?<= ))#.*")


@dataclass(frozen=True)
class Card:
    """The README.md of a dataset."""

    metadata: dict[str, Any]  # its YAML
    prose: str  # its Markdown
    comments: tuple[str, ...] = ()  # that a user wrote in the YAML

    def write(self, folder: Path) -> None:
        """Save the card as the README.md of `folder`."""
        front = "".join(f"{comment}\n" for comment in self.comments)
        front += yaml.safe_dump(self.metadata, sort_keys=False, allow_unicode=True)
        text = f"---\n{front}---\n\n{self.prose}"
        (folder / CARD).write_text(text, encoding="utf-8", newline="\n")


def read_card(folder: Path) -> Card | None:
    """Return the card of an export, or None if the folder is not one.

    An export's card that an edit has made unreadable is an error, which names the cause.
    """
    path = folder / CARD
    # UTF-16 has a zero byte beside each letter of the key.
    if not path.is_file() or f"{OUR_KEY}:".encode() not in path.read_bytes().replace(b"\0", b""):
        return None
    parts = _PARTS.match(read_text(path))
    if not parts:
        raise Error(f"{path} must start with its YAML, between two lines of ---. Mend that.")
    front, prose = parts.groups()
    try:
        metadata, comments = deepcopy(_parse_yaml(front))
    except (ValueError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 2}" if mark else path
        cause = getattr(error, "problem", error)
        raise Error(f"{place}: the YAML is not valid ({cause}). Mend that.") from None
    if not (isinstance(metadata, dict) and isinstance(metadata.get(OUR_KEY), dict)):
        return None
    return Card(metadata, prose, comments)


def read_metadata(folder: Path) -> dict[str, Any] | None:
    """Return the YAML of an export's card, or None if the folder is not an export."""
    card = read_card(folder)
    return card.metadata if card else None


@lru_cache(maxsize=4)
def _parse_yaml(front: str) -> tuple[Any, tuple[str, ...]]:
    """Return a card's YAML as data, and its comments. One export reads the same card many times."""
    return yaml.safe_load(front), _comments(front)


def _comments(front: str) -> tuple[str, ...]:
    """Return the YAML's comments, which lie between the tokens that PyYAML reads."""
    found = []
    end = 0
    for token in yaml.scan(front):
        for line in front[end : token.start_mark.index].split("\n"):
            found += _COMMENT.findall(line)
        end = max(end, token.end_mark.index)
    return tuple(found)
