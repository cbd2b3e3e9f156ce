"""The list that `export --csv` writes, and reading any list back as answers.

Our list holds the matcher's choices beside people's, in a form that cannot tell them apart. So it
ends in comments with a short hash of each line, by which a line that nobody changed is known.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from imagenet_wiki.classes.correspondences import correspondence_lines, correspondences_text
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.decisions.answers import Answer
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import QUEUED, Choice, Status
from imagenet_wiki.support import Error, read_text
from imagenet_wiki.text.names import as_typed

# No comment has a comma, so that a spreadsheet keeps each in one cell, and adds no quotes.
_EXPLANATION = (
    "# Keep the lines below. By them imagenet-wiki knows which lines above it wrote itself."
)
_HASHES = "# written:"
_HASH_LINE = re.compile(rf"^[\s\"]*{_HASHES}(.*)", re.MULTILINE | re.IGNORECASE)
_HASHES_PER_LINE = 100
_HASH_DIGITS = 10
_OUTDATED = "outdated"  # a stamp that no class has


@dataclass(frozen=True)
class ListedAnswers:
    answers: list[Answer]
    unchecked: int  # lines that we wrote and nobody changed, which are not among the answers


def answered_classes(choices: Mapping[str, Choice]) -> dict[str, Choice]:
    """Return the choices that a list has a line for."""
    return {wnid: c for wnid, c in choices.items() if c.titles or c.status not in QUEUED}


def list_text(choices: Mapping[str, Choice], log: DecisionLog) -> str:
    """Return the list in the published form, followed by the hashes."""
    answered = answered_classes(choices)
    hashes = []
    for wnid, choice in answered.items():
        hashes.append(_line_hash(wnid, choice.titles))
        # A line cannot say that an article is broader, so such a one is not the person's decision.
        if choice.status == Status.REVIEWED and choice.written == choice.titles:
            hashes.append(_hash("decision", wnid, *choice.titles))
    for wnid in choices:
        if not WNID.fullmatch(wnid):
            hashes += [_hash("id", wnid), _class_hash(wnid, log)]
    hashes += [_state_hash(wnid, log) for wnid in choices if log.history(wnid)]
    comments = [_EXPLANATION]
    for start in range(0, len(hashes), _HASHES_PER_LINE):
        comments.append(" ".join([_HASHES, *hashes[start : start + _HASHES_PER_LINE]]))
    lines = correspondences_text({wnid: choice.titles for wnid, choice in answered.items()})
    return lines + "\n".join(comments) + "\n"


def read_list(path: Path, log: DecisionLog, is_checked: bool) -> ListedAnswers:
    """Read a list. With `is_checked`, the user vouches for the lines that we wrote too."""
    hashes = set(re.findall(r"\w+", " ".join(_HASH_LINE.findall(read_text(path))).lower()))
    answers, unchecked = [], 0
    for place, wnid, titles in correspondence_lines(path):
        is_ours = _line_hash(wnid, titles) in hashes
        had_id = wnid in log.classes and _hash("id", wnid) in hashes
        is_of_other = had_id and _class_hash(wnid, log) not in hashes
        is_copy = is_ours and not is_of_other and _hash("decision", wnid, *titles) in hashes
        if is_ours and not (is_copy or is_checked):
            unchecked += 1
            continue
        if is_of_other:
            raise Error(
                f"{place}: {wnid} was another class than {log.classes.identity(wnid).describe()} "
                "when this list was exported. Nothing was recorded. Build with the classes of that "
                "time, or export the list again."
            )
        stamp = ""
        if hashes:
            stamp = log.stamp(wnid) if _state_hash(wnid, log) in hashes else _OUTDATED
        answers.append(
            Answer(wnid, titles, place=place, is_copy=is_copy, is_listed=True, stamp=stamp)
        )
    return ListedAnswers(answers, unchecked)


def _line_hash(wnid: str, titles: Sequence[str]) -> str:
    return _hash("line", wnid, *dict.fromkeys(titles))


def _class_hash(wnid: str, log: DecisionLog) -> str:
    """It shows whether an id still stands for the same class."""
    identity = log.classes.identity(wnid)
    return _hash("class", wnid, identity.name, identity.kind or "")


def _state_hash(wnid: str, log: DecisionLog) -> str:
    """It shows whether the class was decided again after the list was written."""
    return _hash("state", wnid, log.stamp(wnid))


def _hash(*parts: str) -> str:
    """An editor may save a space or an accent in another way, which changes no line."""
    text = "\n".join(as_typed(normalize("NFKC", part)) for part in parts)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_HASH_DIGITS]
