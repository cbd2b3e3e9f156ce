"""The user's own prompts, from prompts.json in the curation folder."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.lookup import classes_called
from imagenet_wiki.classes.model import WNID
from imagenet_wiki.dataset.prompts import kind_or_id, unique_names
from imagenet_wiki.dataset.prompts.length import TOKEN_LIMIT, estimate_tokens
from imagenet_wiki.dataset.prompts.owners import entry_key, read_owners, write_owners
from imagenet_wiki.dataset.prompts.style import GAP
from imagenet_wiki.decisions.identity import ClassIdentity, ClassList, stated_kind
from imagenet_wiki.support import Error, format_count, join_first_few, read_text, say, warn
from imagenet_wiki.support.literals import read_literal
from imagenet_wiki.text.names import name_key, typed_key
from imagenet_wiki.work_folder import remembered_classes

OWN_PROMPTS = "prompts.json"


def read_own_prompts(curation: Path, classes: ClassList) -> dict[str, list[str]]:
    """Return the sentences that replace ours, by the class's id."""
    path = curation / OWN_PROMPTS
    if not path.exists():
        return {}
    owners = note_owners(curation, classes)
    replaced: dict[str, list[str]] = {}
    unknown = []
    of_others = []
    for key, sentences in _read_entries(path).items():
        owner = owners.get(entry_key(key, sentences))
        c = _class_of(owner, sentences, classes) if owner else None
        if c is None and owner:
            of_others.append(f"{key!r}, written for {owner.describe()}")
        elif c is None:
            unknown.append(key)
        elif c.wnid in replaced:
            raise Error(f"{path} has the class {c.wnid} twice, the second time as {key!r}.")
        else:
            replaced[c.wnid] = sentences
    if unknown:
        warn(f"{path}: no class of this build is called {join_first_few(unknown, len(unknown))}.")
    if of_others:
        say(
            f"{path}: entries for another list's classes are not used: "
            f"{join_first_few(of_others)}. To give one to a class of this list, change its key or "
            "a sentence."
        )
    # The estimate is cautious, so only a sentence of twice the limit is sure to be cut.
    long = [
        wnid
        for wnid, sentences in replaced.items()
        if max(map(estimate_tokens, sentences)) > 2 * TOKEN_LIMIT
    ]
    if long:
        warn(
            f"{path}: a model may read only the start of a long sentence of {join_first_few(long)}."
        )
    if replaced:
        say(f"{path} replaces the prompts of {format_count(len(replaced), 'class')}.")
    return replaced


def note_owners(
    curation: Path, classes: ClassList, work: Path | None = None
) -> dict[str, ClassIdentity]:
    """Note the class of each entry that is new or edited, and return the classes of all.

    An entry that also fits a class of the last build in `work` was written while that was the
    user's list. It is that class's, unless its sentences show that they are about the new one.
    """
    path = curation / OWN_PROMPTS
    if not path.exists():
        return {}
    known = read_owners(curation)
    now = _Keys(classes)
    before = _Keys(ClassList(remembered_classes(work) if work else []))
    owners = {}
    for key, sentences in _read_entries(path).items():
        name = entry_key(key, sentences)
        if name in known:
            owners[name] = known[name]
            continue
        found = now.identities(key)
        earlier = before.identities(key)
        if len(found) > 1:
            raise Error(
                f"{path}: {key!r} is ambiguous. Give one of "
                f"{join_first_few([i.id for i in found])}."
            )
        if not found:
            continue
        is_contested = len(earlier) == 1 and not _class_of(earlier[0], sentences, classes)
        if is_contested and not _speaks_of(sentences, found[0], earlier[0]):
            found = earlier
        owners[name] = found[0]
    # A wnid means the same in every list, so it needs no note.
    noted = {name: owner for name, owner in owners.items() if not WNID.fullmatch(owner.id)}
    if noted != known:
        write_owners(curation, noted)
    return owners


def _class_of(
    owner: ClassIdentity, sentences: Sequence[str], classes: ClassList
) -> ImageClass | None:
    """Return the class of this list that an entry was written for, if it has that class."""
    # No article shows what the entry is about, as one does for a decision. Its sentences may.
    kinds = [stated_kind(c) for c in classes.namesakes(owner)]
    return classes.find(owner, next((kind for kind in kinds if _mentions(sentences, kind)), ""))


class _Keys:
    """Finds the classes of one list that a key of prompts.json may stand for.

    A key is a class's id, its name, `name (kind)`, or its key in `export --prompts`.
    """

    def __init__(self, classes: ClassList):
        self._classes = classes

    def identities(self, key: str) -> list[ClassIdentity]:
        """Return the identity of each class that the key fits."""
        classes = self._classes.classes
        found = self._by_full_name.get(typed_key(key)) or classes_called(classes, key)
        return [self._classes.identity(c.wnid) for c in found]

    @cached_property
    def _by_full_name(self) -> dict[str, list[ImageClass]]:
        """Return the classes by `name (kind)`, and by their keys in `export --prompts`."""
        classes = self._classes.classes
        found: dict[str, list[ImageClass]] = {}
        for c in classes:
            # A file that an earlier release exported has the first of `names` in its keys.
            qualifiers = (stated_kind(c), kind_or_id(c), c.wnid)
            keys = {typed_key(f"{name} ({q})") for name in (c.name, c.names[0]) for q in qualifiers}
            for key in keys:
                found.setdefault(key, []).append(c)
        exported = zip(unique_names(classes), classes, strict=True)
        return found | {typed_key(name): [c] for name, c in exported}


def _speaks_of(sentences: Sequence[str], one: ClassIdentity, other: ClassIdentity) -> bool:
    """Say whether the sentences have the name or the kind that sets `one` apart from `other`."""
    return _mentions(sentences, one.name if one.name != other.name else one.kind or "")


def _mentions(sentences: Sequence[str], word: str) -> bool:
    """Say whether the sentences hold a word, whatever its case and punctuation."""
    return bool(name_key(word)) and name_key(word) in name_key(" ".join(sentences))


def _read_entries(path: Path) -> dict[str, list[str]]:
    """Read and check prompts.json. Return the sentences of each key, without repeats."""
    found = read_literal(path, read_text(path).strip() or "{}")
    if not isinstance(found, dict):
        raise Error(f'{path} must hold {{"class": ["sentence", ...]}}.')
    entries = {}
    for key, value in found.items():
        prompts = [value] if isinstance(value, str) else value
        is_list = isinstance(prompts, list) and all(
            isinstance(p, str) and p.strip() for p in prompts
        )
        if not (is_list and prompts):
            raise Error(f"{path}: {key!r} needs a list of one or more sentences.")
        if any(GAP in prompt for prompt in prompts):
            raise Error(f"{path}: a sentence of {key!r} has {GAP}. Write the name out.")
        entries[str(key)] = list(dict.fromkeys(" ".join(p.split()) for p in prompts))
    return entries
