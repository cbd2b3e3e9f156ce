"""Anyone's prompts, from JSON: ours, CuPL's, CLIP_benchmark's, or a list of names."""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.data.joining import Names, plain
from imagenet_wiki.support import Error, counted, read_text, say, some, warn

PHOTO = "a photo of a {}."
_GAP = re.compile(r"\{c?\}")  # where a template takes the name
Entries = list[tuple[str, list[str]]]  # Not a dict, since names repeat.


class _Object(list[tuple[str, Any]]):
    """A JSON object, with all of its keys."""


def read_prompts(path: Path, dataset: Dataset) -> dict[str, list[str]]:
    """By wnid. Whatever is left over on either side is named."""
    entries = _entries(path)
    keys, names = [key for key, _ in entries], Names(dataset)
    own = {tuple(row.prompts): [row.wnid] for row in dataset.classes}
    meant = [own.get(tuple(prompts)) or names.best(key) for key, prompts in entries]
    placed = max((_in_order(meant, rows) for rows in _orders(dataset)), key=len)
    if by_place := [i for wnid, i in placed.items() if wnid not in meant[i]]:
        said = some([keys[i] for i in by_place], 3)
        say(f"{path.name} is in class order: {len(by_place)} entries go by their place ({said}).")
    # A name that two classes share serves both, as it does in the code that these files are for.
    shared = [(w, i) for i, key in enumerate(keys) for w in names.every(key)]
    placed = dict(shared) | {w: i for i, wnids in enumerate(meant) for w in wnids} | placed
    if not placed:
        raise Error(f"{path} names no class of {dataset.name}. It has {some(keys, 3)}.")
    if unused := [keys[i] for i in sorted(set(range(len(keys))) - set(placed.values()))]:
        warn(f"{path.name}: {len(unused)} entries are of no class, and not used: {some(unused)}.")
    uses = Counter(placed.values())
    if both := [keys[i] for i in sorted(uses) if uses[i] > 1]:
        warn(f"{path.name}: {len(both)} entries serve several classes of that name: {some(both)}.")
    if without := [row.name for row in dataset.classes if row.wnid not in placed]:
        warn(f"{path.name} has no prompts for {counted(len(without), 'class')}: {some(without)}.")
    return {wnid: entries[i][1] for wnid, i in placed.items()}


def _entries(path: Path) -> Entries:
    try:
        found = json.loads(read_text(path), object_pairs_hook=_Object)
    except (ValueError, RecursionError) as error:
        raise Error(f"{path} is not JSON: {error}.") from None
    if isinstance(found, _Object) and found and all(isinstance(v, _Object) for _, v in found):
        if len(found) > 1:
            raise Error(f"{path} holds several datasets: {some([k for k, _ in found])}. Keep one.")
        found = found[0][1]  # CLIP_benchmark's form, under a dataset's name.
    if type(found) is list and all(isinstance(name, str) for name in found):
        found = _Object((name, PHOTO.format(name)) for name in found)
    if not isinstance(found, _Object) or not found:
        raise Error(f'{path} must hold {{"class": ["sentence", ...]}}, or a list of names.')
    entries = [(key, [value] if isinstance(value, str) else value) for key, value in found]
    for key, prompts in entries:
        if type(prompts) is not list or not all(isinstance(prompt, str) for prompt in prompts):
            raise Error(f"{path}: {key!r} has something other than a list of sentences.")
        if not plain(key) or 2 * len(list(filter(_GAP.search, prompts))) > len(prompts):
            raise Error(f"{path}: {key!r} is not a class with its sentences. Is it a template?")
    if stray := [key for key, prompts in entries for _ in filter(_GAP.search, prompts)]:
        count = f"({len(stray):,}), of {some(stray)}"
        warn(f"{path.name}: sentences with an unfilled {{}} are not used {count}.")
    return [
        (key, [" ".join(p.split()) for p in prompts if p.strip() and not _GAP.search(p)])
        for key, prompts in entries
    ]


def _orders(dataset: Dataset) -> list[list[ClassRow]]:
    """The list's own order, and that of ILSVRC's labels, which is by wnid."""
    listed = sorted(dataset.classes, key=lambda row: row.position or 0)
    return [listed, [row for row in dataset.classes if row.in_ilsvrc]]


def _in_order(meant: list[list[str]], rows: list[ClassRow]) -> dict[str, int]:
    """Each class's entry, if the names that are known show the file to be in this order.

    OpenAI renamed a fifth of ImageNet. Such an entry is placed by its neighbours.
    """
    sure = [wnids[0] if len(wnids) == 1 else "" for wnids in meant]
    matcher = SequenceMatcher(None, sure, [row.wnid for row in rows], autojunk=False)
    agreed = sum(block.size for block in matcher.get_matching_blocks())
    if agreed < max(len(meant) / 2, 0.9 * sum(map(bool, sure))):
        return {}
    # Two known names that have only changed places are not renamed ones.
    return {
        rows[j].wnid: i
        for _, i1, i2, j1, j2 in matcher.get_opcodes()
        if i2 - i1 == j2 - j1
        for i, j in zip(range(i1, i2), range(j1, j2), strict=True)
        if sure[i] == rows[j].wnid or not (sure[i] and rows[j].wnid in sure)
    }
