"""Writing the list of `export --csv`, and reading any such list back as answers for `decide`.

A list has lines such as `n01440764, Tench`: a class's id (`wnid`) and its titles. Ours holds the
matcher's choices beside people's, in a format that cannot tell them apart. So it ends in comments
with short hashes, which say five things when it is read back:

- "line": we wrote this very line, and nobody has changed it
- "decision": that line was a person's decision
- "id": the list had a class with this id, which is not a wnid and so may pass to another class
- "class": that id stood for a class with this name and kind
- "state": the class had this history in the decision log

Users keep these files, so what is hashed must not change.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from imagenet_wiki.classes.correspondences import format_correspondences, read_correspondence_lines
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.decisions.answers import Answer
from imagenet_wiki.decisions.log import DecisionLog
from imagenet_wiki.decisions.status import QUEUED, Choice, Status
from imagenet_wiki.support import Error, read_text
from imagenet_wiki.text.names import typed_key

# No comment has a comma, so that a spreadsheet keeps each in one cell, and adds no quotes.
_EXPLANATION = (
    "# Keep the lines below. By them imagenet-wiki knows which lines above it wrote itself."
)
_HASH_LINE_PREFIX = "# written:"
_HASH_LINE = re.compile(rf"^[\s\"]*{_HASH_LINE_PREFIX}(.*)", re.MULTILINE | re.IGNORECASE)
# This keeps the comments few, and each short enough for a spreadsheet's cell.
_HASHES_PER_LINE = 100
# Longer hashes would clash less often, but those in lists already exported would no longer match.
_HASH_HEX_DIGITS = 10
# A stamp is a hash of a class's history. No class has this one, so it never counts as up to date.
_OUTDATED_STAMP = "outdated"


@dataclass(frozen=True)
class ListedAnswers:
    answers: list[Answer]
    unchecked: int  # lines that we wrote and nobody changed, which are not among the answers


def answered_classes(choices: Mapping[str, Choice]) -> dict[str, Choice]:
    """Return the choices that get a line in a list: all but those in the queue with no title."""
    return {
        wnid: choice
        for wnid, choice in choices.items()
        if choice.titles or choice.status not in QUEUED
    }


def format_list(choices: Mapping[str, Choice], log: DecisionLog) -> str:
    """Return the text of the list for these classes' choices, with the hashes at its end."""
    titles_by_id = {wnid: choice.titles for wnid, choice in answered_classes(choices).items()}
    hashes = _all_hashes(choices, log)
    comments = [_EXPLANATION]
    for start in range(0, len(hashes), _HASHES_PER_LINE):
        comments.append(" ".join([_HASH_LINE_PREFIX, *hashes[start : start + _HASHES_PER_LINE]]))
    return format_correspondences(titles_by_id) + "\n".join(comments) + "\n"


def _all_hashes(choices: Mapping[str, Choice], log: DecisionLog) -> list[str]:
    """Return the hashes of all five sorts that end the list of these choices."""
    hashes = []
    for wnid, choice in answered_classes(choices).items():
        hashes.append(_line_hash(wnid, choice.titles))
        # A line cannot mark a section or a broader article, so it would misstate such a decision.
        if choice.status == Status.REVIEWED and choice.written == choice.titles:
            hashes.append(_decision_hash(wnid, choice.titles))
    for wnid in choices:
        if not WNID.fullmatch(wnid):
            hashes += [_id_hash(wnid), _class_hash(wnid, log)]
    for wnid in choices:
        if log.history(wnid):
            hashes.append(_state_hash(wnid, log))
    return hashes


def read_list_answers(path: Path, log: DecisionLog, is_checked: bool) -> ListedAnswers:
    """Read a list as answers, and count the lines that are left out.

    A line that we wrote and nobody changed is left out, unless it was a person's decision already,
    or `is_checked` says that the user vouches for every line. Raise Error if an answer's id has
    passed to another class since the list was exported.
    """
    hashes = _read_hashes(path)
    answers = []
    unchecked = 0
    for place, wnid, titles in read_correspondence_lines(path):
        is_our_line = _line_hash(wnid, titles) in hashes
        is_for_other_class = _has_id_changed_class(wnid, hashes, log)
        is_exported_decision = (
            is_our_line and not is_for_other_class and _decision_hash(wnid, titles) in hashes
        )
        if is_our_line and not (is_exported_decision or is_checked):
            unchecked += 1
            continue
        if is_for_other_class:
            raise Error(
                f"{place}: {wnid} was another class than {log.classes.identity(wnid).describe()} "
                "when this list was exported. Nothing was recorded. Build with the classes of that "
                "time, or export the list again."
            )
        answer = Answer(
            wnid,
            titles,
            place=place,
            is_exported_decision=is_exported_decision,
            is_from_list=True,
            stamp=_stamp_at_export(wnid, hashes, log),
        )
        answers.append(answer)
    return ListedAnswers(answers, unchecked)


def _read_hashes(path: Path) -> set[str]:
    """Return the hashes in a list's closing comments. A person's own list has none."""
    hash_lines = _HASH_LINE.findall(read_text(path))
    return set(re.findall(r"\w+", " ".join(hash_lines).lower()))


def _has_id_changed_class(wnid: str, hashes: Set[str], log: DecisionLog) -> bool:
    """Say whether a list's hashes show that this id stood for another class than it does now."""
    if wnid not in log.classes or _id_hash(wnid) not in hashes:
        return False
    return _class_hash(wnid, log) not in hashes


def _stamp_at_export(wnid: str, hashes: Set[str], log: DecisionLog) -> str:
    """Return the class's present stamp if the list was exported with it, or else an outdated one.

    Return "" for a list with no hashes, which we did not export.
    """
    if not hashes:
        return ""
    return log.stamp(wnid) if _state_hash(wnid, log) in hashes else _OUTDATED_STAMP


def _line_hash(wnid: str, titles: Sequence[str]) -> str:
    return _hash("line", wnid, *dict.fromkeys(titles))


def _decision_hash(wnid: str, titles: Sequence[str]) -> str:
    return _hash("decision", wnid, *titles)


def _id_hash(wnid: str) -> str:
    return _hash("id", wnid)


def _class_hash(wnid: str, log: DecisionLog) -> str:
    """Hash an id with its class's name and kind, to show whether it stands for the same class."""
    identity = log.classes.identity(wnid)
    return _hash("class", wnid, identity.name, identity.kind or "")


def _state_hash(wnid: str, log: DecisionLog) -> str:
    """Hash an id with its class's history, to show whether the class has been decided again."""
    return _hash("state", wnid, log.stamp(wnid))


def _hash(*parts: str) -> str:
    """Return a short hash of some strings, whatever their letter case, spacing and Unicode form.

    An editor may save a space or an accent in another way, and that is no change to a line.
    """
    text = "\n".join(typed_key(normalize("NFKC", part)) for part in parts)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_HASH_HEX_DIGITS]
