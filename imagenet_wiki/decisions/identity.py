"""Which class of today's list a stored decision or prompt was meant for.

An id says little: many lists have a class `1`, and a crane may be a bird or a machine. So what is
stored also has the class's name, its kind and a few of its neighbours in the list.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.meaning.comparison import are_alike, are_related, contradicts
from imagenet_wiki.meaning.infer import as_given
from imagenet_wiki.support import Error
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.names import as_typed, name_key, split_qualifier, words
from imagenet_wiki.text.opening import defining_nouns, read_opening

# Enough for one to outlast most edits of a list, and few enough to keep a line of the log short.
_NEIGHBOURS = 6
_AFTER_THE_NOUN = re.compile(r" (?:named|called|known) ")


@dataclass(frozen=True, slots=True)
class ClassIdentity:
    """A class as its list gave it, at the time when something was stored for it."""

    id: str
    name: str = ""
    kind: str | None = None  # "" if the user gave none; None if it was not recorded
    neighbours: tuple[str, ...] = ()  # names of other classes, by which its list is known again
    has_namesake: bool = False  # whether another class of its list had the same name

    def describe(self) -> str:
        return f"{self.name or self.id} ({self.kind})" if self.kind else self.name or self.id


class ClassList:
    """The classes of one build, for looking up stored identities."""

    def __init__(self, classes: Sequence[ImageClass], wordnet: str | None = None):
        self.classes, self._wordnet = classes, wordnet
        self._places = {c.wnid: place for place, c in enumerate(classes)}

    def __contains__(self, class_id: str) -> bool:
        return class_id in self._places

    def identity(self, class_id: str) -> ClassIdentity:
        """Return what to store for this class. A wnid needs no kind or neighbours."""
        place = self._places[class_id]
        c = self.classes[place]
        if WNID.fullmatch(c.wnid):
            return ClassIdentity(c.wnid, c.names[0])
        start = max(0, min(place - _NEIGHBOURS // 2, len(self.classes) - _NEIGHBOURS - 1))
        nearby = self.classes[start : start + _NEIGHBOURS + 1]
        neighbours = tuple(other.names[0] for other in nearby if other.names[0] != c.names[0])
        has_namesake = len(self._by_name[_bare_name(c.names[0])]) > 1
        return ClassIdentity(c.wnid, c.names[0], stated_kind(c), neighbours, has_namesake)

    def find(self, stored: ClassIdentity, subject: str = "") -> ImageClass | None:
        """Return the class that `stored` stands for, or None if this list does not have it.

        `subject` is the kind of thing that the article chosen for it is about, if there is one.
        """
        fitting = [c for c in self.namesakes(stored) if self._kind_fits(stored, subject, c)]
        for c in fitting:
            if c.wnid == stored.id:
                # Of `crane` and `crane (2)`, whichever is left alone gets the id `crane`.
                is_in_doubt = stored.has_namesake and not stored.kind and _is_named_by_id(c)
                return None if is_in_doubt and not self.identity(c.wnid).has_namesake else c
        # The list may have been numbered anew. Then the name must leave no doubt.
        fitting = [c for c in fitting if _bare_name(c.names[0]) == _bare_name(stored.name)]
        if len(fitting) != 1:
            return None
        if stored.kind and stated_kind(fitting[0]):
            return fitting[0]
        return fitting[0] if self.is_same_list(stored) and not stored.has_namesake else None

    def namesakes(self, stored: ClassIdentity) -> list[ImageClass]:
        """Return the classes that `stored` may stand for, if their kinds are left aside."""
        place = self._places.get(stored.id)
        with_id = [] if place is None else [self.classes[place]]
        if WNID.fullmatch(stored.id) or not stored.name:
            return with_id
        # An id such as 001.Black_footed_Albatross is the name, however a release took it apart.
        named_by_id = [c for c in with_id if _is_named_by_id(c)]
        named = self._by_name.get(_bare_name(stored.name), [])
        found = {c.wnid: c for c in [*named_by_id, *named] if not WNID.fullmatch(c.wnid)}
        return list(found.values())

    def is_same_list(self, stored: ClassIdentity) -> bool:
        """Say whether this may be the list of `stored`. A list of one class shows nothing."""
        return not stored.neighbours or len(self.classes) == 1 or self._has_neighbours(stored)

    def closeness(self, stored: ClassIdentity, class_id: str) -> tuple[bool, bool]:
        """Rank identities that all fit a class: by having its very kind, then its very id."""
        kind = stated_kind(self.classes[self._places[class_id]])
        return stored.kind in (None, kind), stored.id == class_id

    def _has_neighbours(self, stored: ClassIdentity) -> bool:
        """Say whether half of the stored neighbours are here, or are half of a short list."""
        found = sum(_bare_name(name) in self._by_name for name in stored.neighbours)
        return found >= max(1, min(len(stored.neighbours), len(self.classes) - 1) / 2)

    def _kind_fits(self, stored: ClassIdentity, subject: str, c: ImageClass) -> bool:
        if WNID.fullmatch(stored.id):
            return True
        kind = stated_kind(c)
        if kind and stored.kind:
            return self._kinds_agree(stored, subject, c)
        if stored.kind is None and _kind_is_noun_of_gloss(c):
            return True  # A gloss's noun is too weak to set an earlier release's decision aside.
        # With no record of the kind, a person may have overruled this very one.
        if kind and contradicts(subject, kind, self._taxonomy, only_plainly=stored.kind is None):
            return False
        if self._has_neighbours(stored) or stored.kind is None:
            return True
        if self.is_same_list(stored) and (subject or not kind):
            return True
        return self._means_the_same(stored.kind or subject, c)

    def _kinds_agree(self, stored: ClassIdentity, subject: str, c: ImageClass) -> bool:
        """Compare the kind that was stored with the class's, where the user gave both."""
        then, now = stored.kind or "", stated_kind(c)
        if name_key(then) == name_key(now):
            return True  # Under the same kind a person's word stands, even against that kind.
        if _kind_is_noun_of_gloss(c) and self._has_neighbours(stored):
            # A gloss that is reworded may well get another noun.
            return not contradicts(then, now, self._taxonomy, only_plainly=True)
        return any(are_related(now, word, self._taxonomy) for word in (then, subject))

    def _means_the_same(self, then: str, c: ImageClass) -> bool:
        """Say whether a class of another list is what its name was taken for `then`."""
        taxonomy = self._taxonomy
        if taxonomy is None:
            return False
        if len(taxonomy.meanings(c.names[0])) <= 1:
            return True
        now = stated_kind(c) or (int(c.guesses[0].wnid[1:]) if c.guesses else "")
        return are_alike(then, now, taxonomy)

    @cached_property
    def _by_name(self) -> dict[str, list[ImageClass]]:
        found = defaultdict(list)
        for c in self.classes:
            for key in {_bare_name(name) for name in as_given(c).names}:
                found[key].append(c)
        return dict(found)

    @cached_property
    def _taxonomy(self) -> Taxonomy | None:
        """WordNet takes a while to open, and is needed only where two kinds differ."""
        try:
            return open_wordnet(Path(self._wordnet) if self._wordnet else None, offline=True)
        except Error:
            return None


def stated_kind(c: ImageClass) -> str:
    """Return what the list or `--kind` says that the class is. What we infer has no say."""
    if c.given:
        stated = c.given.bracketed or c.given.hint or c.given.kind
        return stated or _defining_noun(c.given.gloss)
    return c.ancestors[0].names[0] if c.ancestors else _defining_noun(c.gloss)


def _kind_is_noun_of_gloss(c: ImageClass) -> bool:
    return stated_kind(c) == _defining_noun(as_given(c).gloss)


def subject_of(title: str, opening: str) -> str:
    """Return the kind of thing that an article is about: "bird" for Crane (bird). It may be ""."""
    if qualifier := split_qualifier(title)[1]:
        return qualifier
    read = read_opening(opening, ENGLISH)
    noun = _defining_noun(_AFTER_THE_NOUN.split(read.definition)[0]) if read.subject else ""
    # The log keeps only an opening's first words, so the last of them may be an adjective.
    is_cut = not opening.endswith(".") and words(opening)[-1:] == [noun]
    return "" if is_cut or noun == "member" else noun


def _defining_noun(definition: str) -> str:
    phrases = defining_nouns(definition, ENGLISH)
    return phrases[-1][-1] if phrases else ""


def _bare_name(name: str) -> str:
    """Forgive case, spacing and a bracket. Unlike `name_key`, keep C apart from C++."""
    plain = as_typed(normalize("NFKC", split_qualifier(name)[0]))
    return plain.replace("-", "").replace(" ", "")


def _is_named_by_id(c: ImageClass) -> bool:
    key = name_key(c.names[0])
    return bool(key) and not key.isdecimal() and key in name_key(c.wnid)
