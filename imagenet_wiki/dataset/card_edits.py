"""Carrying what a user wrote in a dataset's card over to the next export's card.

A card records a short hash of each line and YAML key that we wrote. Whatever differs from those
is the user's edit, and is made again in the new card, as in a three-way merge.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from imagenet_wiki.dataset.card_file import OUR_KEY, Card

_HASH_DIGITS = 6  # enough to tell a card's few hundred lines apart
# The hashes are kept in the YAML, below OUR_KEY, under these two keys.
_LINES = "line_hashes"
_KEYS = "key_hashes"
# In a card with no hashes, the values of these keys depended on the dataset, and were ours.
_EARLIER_COMPUTED_KEYS = ("language", "size_categories")
# These had the same values in every such card.
_EARLIER_VALUES = {"pretty_name": "ImageNet-Wiki", "tags": ["imagenet", "wikipedia", "wordnet"]}
_EARLIER_LICENCES = ("mit", "cc-by-sa-3.0", "cc-by-sa-4.0")
_OUR_CONFIGS = ("default", "articles", "1k", "plain", "languages")
# A shorter line, such as a code fence, may as well be the user's if it stands among theirs.
_TELLING_LENGTH = 20
_REWORDED = 0.6  # difflib's usual likeness, from which two lines count as versions of one
_LONGEST_LINE = 500  # characters, of ours

# One of difflib's opcodes: what happened, to which of the old lines, and which new ones resulted.
_Change = tuple[str, int, int, int, int]


@dataclass
class _Edits:
    """What a user did to the lines that we wrote. A place is an index into those lines."""

    added: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))  # before a place
    removed: dict[int, list[str]] = field(default_factory=dict)  # with the lines that replace it


def with_hashes(card: Card) -> Card:
    """Return a card that we have just made, with the record of what we wrote in it."""
    keys = {k: _value_hash(v) for k, v in card.metadata.items() if k not in (OUR_KEY, "configs")}
    ours = card.metadata[OUR_KEY] | {
        _KEYS: keys,
        _LINES: " ".join(map(_line_hash, card.prose.split("\n"))),
    }
    return Card(card.metadata | {OUR_KEY: ours}, card.prose)


def with_edits_of(old: Card, new: Card) -> Card:
    """Return the `new` card, with all that the user added, changed or deleted in the `old` one."""
    old_lines, new_lines = old.prose.split("\n"), new.prose.split("\n")
    recorded = old.metadata[OUR_KEY].get(_LINES)
    if isinstance(recorded, str):
        written = recorded.split()
        edits = _find_edits(written, old_lines)
    else:
        written, edits = _edits_of_earlier_card(old_lines)
    prose = "\n".join(_apply(edits, written, new_lines))
    return Card(_merged_metadata(old.metadata, new.metadata), prose, old.comments)


def _find_edits(written: list[str], lines: list[str]) -> _Edits:
    """Return how a card's `lines` differ from those that we wrote, whose hashes are `written`."""
    edits = _Edits()
    for change, start, end, line_start, line_end in _compare(written, lines):
        if change != "equal":
            edits.added[end] += lines[line_start:line_end]
            edits.removed.update(dict.fromkeys(range(start, end), lines[line_start:line_end]))
    return edits


def _apply(edits: _Edits, written: list[str], new_lines: list[str]) -> list[str]:
    """Return the new card's lines, with the edits that the user made to the old card's.

    `written` has the hashes of the lines that we wrote in the old card.
    """
    changes = _compare(written, new_lines)
    added, carried = _updated(edits, written, _successors(changes, written, new_lines))
    merged = []
    for change, start, end, new_start, new_end in changes:
        places, ours = range(start, end), new_lines[new_start:new_end]
        merged += added.pop(start, [])
        if change == "equal":
            for place, line in zip(places, ours, strict=True):
                merged += added.pop(place, [])
                if place not in edits.removed:
                    merged.append(line)
            continue
        ours = [line for line in ours if line not in carried]
        # A line that we insert is within what the user deleted if both its neighbours are.
        if all(place in edits.removed for place in places or (start - 1, start)):
            # A line that the user only reworded has old figures, so ours goes beside it.
            theirs = [line for place in places for line in edits.removed[place]]
            ours = [line for line in ours if get_close_matches(line, theirs, 1, _REWORDED)]
        merged += ours
        for place in places:
            merged += added.pop(place, [])
    return merged + added.pop(len(written), [])


def _successors(
    changes: Sequence[_Change], written: list[str], new_lines: list[str]
) -> dict[str, str]:
    """Return the new form of each line that we have changed, by the hash of the old one."""
    found: dict[str, str] = {}
    for change, start, end, new_start, new_end in changes:
        if change == "replace":
            found |= dict(zip(written[start:end], new_lines[new_start:new_end], strict=False))
    return {old: new for old, new in found.items() if new.strip() and written.count(old) == 1}


def _updated(
    edits: _Edits, written: list[str], successors: dict[str, str]
) -> tuple[dict[int, list[str]], set[str]]:
    """Bring up to date the lines of ours that the user moved, or wrote more after.

    Return the added lines, and the new lines of ours that are now among them.
    """
    displaced = {written[place] for place in edits.removed} & successors.keys()
    displaced.discard(_line_hash(""))
    carried = set()

    def update(line: str) -> str:
        """Replace the start of a line with its new form, if that start was a line of ours."""
        for word in re.finditer(r"\S+", line[:_LONGEST_LINE]):
            start = _line_hash(line[: word.end()])
            if start in displaced:
                carried.add(successors[start])
                return successors[start] + line[word.end() :]
        return line

    return {place: list(map(update, lines)) for place, lines in edits.added.items()}, carried


def _compare(hashes: list[str], lines: Sequence[str]) -> Sequence[_Change]:
    """Return the changes that turn the lines with these hashes into `lines`."""
    return SequenceMatcher(None, hashes, list(map(_line_hash, lines)), autojunk=False).get_opcodes()


def _merged_metadata(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Return the new YAML, with the keys and configs that the user added, changed or deleted."""
    written = old[OUR_KEY].get(_KEYS)
    if not isinstance(written, dict):
        written = {key: _value_hash(old[key]) for key in _EARLIER_COMPUTED_KEYS if key in old}
        written |= {key: _value_hash(value) for key, value in _EARLIER_VALUES.items()}
        if old.get("license") in _EARLIER_LICENCES:
            written["license"] = _value_hash(old["license"])
    # A key that we wrote and the old card lacks was deleted by the user.
    merged = {key: value for key, value in new.items() if key in old or key not in written}
    for key, value in old.items():
        if key not in (OUR_KEY, "configs") and _value_hash(value) != written.get(key):
            merged[key] = value
    configs = old["configs"] if isinstance(old.get("configs"), list) else []
    by_name = {str(c.get("config_name")): c for c in configs if isinstance(c, dict)}
    ours = [by_name.get(config["config_name"], {}) | config for config in new["configs"]]
    theirs = [config for name, config in by_name.items() if name not in _OUR_CONFIGS]
    return merged | {"configs": [*ours, *theirs]}


def _edits_of_earlier_card(lines: list[str]) -> tuple[list[str], _Edits]:
    """Return the hashes of our lines in a card that records none, and what a user added to them."""
    written: list[str] = []
    edits = _Edits()
    for paragraph in _paragraphs(lines):
        known = [bool(_earlier_lines().fullmatch(line.strip())) for line in paragraph]
        is_ours = False
        for line, is_known in zip(paragraph, known, strict=True):
            if line.strip():  # A blank line goes with the line before it.
                is_ours = is_known and (all(known) or len(line) >= _TELLING_LENGTH)
            if is_ours:
                written.append(_line_hash(line))
            else:
                edits.added[len(written)].append(line)
    return written, edits


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """Group the lines, each group ending with the blank line after it."""
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        if line.strip() and paragraphs[-1] and not paragraphs[-1][-1].strip():
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


@cache
def _earlier_lines() -> re.Pattern[str]:
    """Return a pattern of the lines that earlier releases wrote, and of the blank line."""
    text = Path(__file__).with_name("earlier_card_lines.txt").read_text(encoding="utf-8")
    forms = [re.escape(line) for line in text.split("\n") if not line.startswith("//")]
    pattern = "|".join(forms).replace(re.escape("{...}"), ".*").replace(re.escape("{}"), r"\S*")
    return re.compile(pattern)


def _line_hash(line: str) -> str:
    """Hash a line. Trimming its end or padding a table's cells, as editors do, changes nothing."""
    if line.startswith("|"):
        line = re.sub(r"\s+|-+(?=-)", "", line)
    return hashlib.sha256(line.rstrip().encode(errors="replace")).hexdigest()[:_HASH_DIGITS]


def _value_hash(value: Any) -> str:
    """Hash the value of a key of the YAML."""
    return _line_hash(json.dumps(value, default=str, skipkeys=True))
