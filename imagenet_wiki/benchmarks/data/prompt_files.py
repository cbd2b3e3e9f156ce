"""Reading a JSON file of prompts: short sentences that describe each class to a model like CLIP.

The file may be ours or CuPL's ({"class": ["sentence", ...]}), CLIP_benchmark's (the same under a
dataset's name), or a plain list of names. An *entry* is one class's key and its sentences. Other
people name classes in their own way, so most of the work is finding each entry's class.
"""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.joining import NameIndex, normalise_name
from imagenet_wiki.support import Error, format_count, join_first_few, read_text, say, warn

# The usual prompt for a class that has only a name.
PHOTO_TEMPLATE = "a photo of a {}."
# Where a template takes the class's name: "{}" or "{c}".
_PLACEHOLDER = re.compile(r"\{c?\}")
# A file counts as being in class order only if both of these shares of its entries are in that
# order: of all entries, and of those whose class is known. Lower shares would risk wrong joins.
_MIN_SHARE_OF_ALL = 0.5
_MIN_SHARE_OF_KNOWN = 0.9


class _Entry(NamedTuple):
    key: str  # the class's name or id, as the file has it
    prompts: list[str]


class _JsonObject(list[tuple[str, Any]]):
    """A JSON object as its (key, value) pairs. A dict would lose classes that share a name."""


def read_prompts(path: Path, dataset: Dataset) -> dict[str, list[str]]:
    """Return each class's prompts by its id. Warn of entries and classes that find no partner."""
    entries = _read_entries(path)
    keys = [entry.key for entry in entries]
    entry_by_wnid = _match_entries(entries, dataset, path)
    if not entry_by_wnid:
        raise Error(f"{path} names no class of {dataset.name}. It has {join_first_few(keys, 3)}.")

    uses = Counter(entry_by_wnid.values())
    unused = [key for index, key in enumerate(keys) if not uses[index]]
    if unused:
        warn(
            f"{path.name}: {len(unused)} entries name no class, and are not used: "
            f"{join_first_few(unused)}."
        )
    shared = [key for index, key in enumerate(keys) if uses[index] > 1]
    if shared:
        warn(
            f"{path.name}: {len(shared)} entries serve several classes of that name: "
            f"{join_first_few(shared)}."
        )
    without = [row.name for row in dataset.classes if row.wnid not in entry_by_wnid]
    if without:
        warn(
            f"{path.name} has no prompts for {format_count(len(without), 'class')}: "
            f"{join_first_few(without)}."
        )
    return {wnid: entries[index].prompts for wnid, index in entry_by_wnid.items()}


def _match_entries(entries: list[_Entry], dataset: Dataset, path: Path) -> dict[str, int]:
    """Return the index of each class's entry, by the class's id. `path` is for messages."""
    names = NameIndex(dataset)
    # An entry that has exactly a class's own prompts belongs to that class, whatever its key.
    by_prompts = {tuple(row.prompts): [row.wnid] for row in dataset.classes}
    candidates = [
        by_prompts.get(tuple(entry.prompts)) or names.best_matches(entry.key) for entry in entries
    ]

    # Each of the three rules overrides the one before it. First, a name that two classes share
    # serves both, as it does in the programs that these files were written for.
    entry_by_wnid = {}
    for index, entry in enumerate(entries):
        for wnid in names.all_matches(entry.key):
            entry_by_wnid[wnid] = index
    # Second, an entry serves the classes that it fits best.
    for index, wnids in enumerate(candidates):
        for wnid in wnids:
            entry_by_wnid[wnid] = index
    # Third, if the file is in class order, an entry serves the class in its place.
    by_order = max((_match_by_order(candidates, rows) for rows in _class_orders(dataset)), key=len)
    renamed = [entries[i].key for wnid, i in by_order.items() if wnid not in candidates[i]]
    if renamed:
        say(
            f"{path.name} is in class order, so {len(renamed)} entries are matched by their "
            f"position and not their name ({join_first_few(renamed, 3)})."
        )
    return entry_by_wnid | by_order


def _class_orders(dataset: Dataset) -> list[list[ClassRow]]:
    """Return the two orders that a file may follow: the class list's, and ILSVRC's (by id)."""
    as_listed = sorted(dataset.classes, key=lambda row: row.position or 0)
    return [as_listed, [row for row in dataset.classes if row.in_ilsvrc]]


def _match_by_order(candidates: list[list[str]], rows: list[ClassRow]) -> dict[str, int]:
    """Return the index of each class's entry if the file follows the order of `rows`, or else {}.

    `candidates` holds, for each entry, the ids of the classes that it fits. An entry whose name we
    do not know is placed by its neighbours. OpenAI, for one, renamed a fifth of ImageNet's classes.
    """
    known = [wnids[0] if len(wnids) == 1 else "" for wnids in candidates]
    wnids = [row.wnid for row in rows]
    matcher = SequenceMatcher(None, known, wnids, autojunk=False)
    in_order = sum(block.size for block in matcher.get_matching_blocks())
    if in_order < _MIN_SHARE_OF_ALL * len(known):
        return {}
    if in_order < _MIN_SHARE_OF_KNOWN * sum(map(bool, known)):
        return {}

    entry_by_wnid = {}
    for _, entry_start, entry_end, row_start, row_end in matcher.get_opcodes():
        if entry_end - entry_start != row_end - row_start:
            continue
        for index, wnid in enumerate(wnids[row_start:row_end], entry_start):
            # Two known names that have only changed places were not renamed.
            is_swapped = known[index] not in ("", wnid) and wnid in known
            if not is_swapped:
                entry_by_wnid[wnid] = index
    return entry_by_wnid


def _read_entries(path: Path) -> list[_Entry]:
    """Read and check the file's entries. Sentences with an unfilled placeholder are dropped."""
    entries = []
    # This has an entry's key once for each of its sentences that is dropped.
    unfilled = []
    for key, value in _read_pairs(path):
        prompts = [value] if isinstance(value, str) else value
        if not _is_list_of_strings(prompts):
            raise Error(f"{path}: {key!r} has something other than a list of sentences.")
        filled = [prompt for prompt in prompts if not _PLACEHOLDER.search(prompt)]
        dropped = len(prompts) - len(filled)
        if not normalise_name(key) or dropped > len(filled):
            raise Error(f"{path}: {key!r} is not a class with its sentences. Is it a template?")
        unfilled += [key] * dropped
        entries.append(_Entry(key, [" ".join(text.split()) for text in filled if text.strip()]))
    if unfilled:
        warn(
            f"{path.name}: skipped {format_count(len(unfilled), 'sentence')} with an unfilled "
            f"{{}}, under {join_first_few(unfilled)}."
        )
    return entries


def _read_pairs(path: Path) -> _JsonObject:
    """Read any of the file's three forms as pairs of a class's key and its unchecked sentences."""
    try:
        content = json.loads(read_text(path), object_pairs_hook=_JsonObject)
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not JSON: {error}.") from None
    if _is_list_of_strings(content):
        content = _JsonObject((name, PHOTO_TEMPLATE.format(name)) for name in content)
    elif _holds_only_objects(content):
        # This is CLIP_benchmark's form, with the classes under a dataset's name.
        if len(content) > 1:
            dataset_names = [name for name, _ in content]
            raise Error(
                f"{path} holds several datasets: {join_first_few(dataset_names)}. Keep one."
            )
        [(_, content)] = content
    if not isinstance(content, _JsonObject) or not content:
        raise Error(f'{path} must hold {{"class": ["sentence", ...]}}, or a list of names.')
    return content


def _is_list_of_strings(value: Any) -> bool:
    # `isinstance` would accept a _JsonObject too.
    return type(value) is list and all(isinstance(item, str) for item in value)


def _holds_only_objects(value: Any) -> bool:
    """Tell whether `value` is a JSON object with at least one key, and only objects as values."""
    if not isinstance(value, _JsonObject) or not value:
        return False
    return all(isinstance(inner, _JsonObject) for _, inner in value)
