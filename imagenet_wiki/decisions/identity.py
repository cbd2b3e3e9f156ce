"""Finding the class of the present list that a stored decision or prompt was meant for.

One decision log serves all of a user's lists of classes. A wnid, such as n02012849, means the same
in each. Any other id says little: many lists have a class `1`, and a crane may be a bird or a
machine. So a `ClassIdentity` also stores the class's name, its kind and a few of its neighbours.

A class's kind is the word by which the user said what it is, such as "bird". An article's subject
is the like word from its title or first sentence. Namesakes are classes with the same name.
docs/decisions.md gives the rules, under "Whose decision it is".
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from imagenet_wiki.classes.files.parsed_class import parse_names
from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.meaning.comparison import are_alike, are_related, contradicts
from imagenet_wiki.meaning.senses import Guess, guess_meanings
from imagenet_wiki.support import Error
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.names import name_key, split_qualifier, typed_key, words
from imagenet_wiki.text.opening import defining_nouns, read_opening

# Enough neighbours to outlast most edits of a list, and few enough to keep a line of the log short.
_NEIGHBOUR_COUNT = 6
# In "a small bird named after a town", the noun that says what it is comes before such a word.
_NAMING_CLAUSE = re.compile(r" (?:named|called|known) ")


@dataclass(frozen=True, slots=True)
class ClassIdentity:
    """A class as its list gave it, at the time when something was stored for it."""

    id: str
    name: str = ""
    kind: str | None = None  # "" if the user gave none, and None if no kind was recorded
    neighbours: tuple[str, ...] = ()  # names of other classes, by which its list is known again
    has_namesake: bool = False  # whether another class of its list had the same name

    def describe(self) -> str:
        """Return the class's name and any kind for a message, as in "crane (bird)"."""
        name = self.name or self.id
        return f"{name} ({self.kind})" if self.kind else name


class ClassList:
    """The classes of one build, for looking up stored identities."""

    def __init__(self, classes: Sequence[ImageClass], wordnet: str | None = None):
        """Index the classes by id. `wordnet` is the folder that `--wordnet` gave, if any."""
        self.classes = classes
        self._wordnet_folder = wordnet
        self._position_by_id = {c.wnid: position for position, c in enumerate(classes)}

    def __contains__(self, class_id: str) -> bool:
        return class_id in self._position_by_id

    def identity(self, class_id: str) -> ClassIdentity:
        """Return what to store for this class. A wnid needs no kind or neighbours."""
        c = self._class_with_id(class_id)
        name = c.names[0]
        if WNID.fullmatch(c.wnid):
            return ClassIdentity(c.wnid, name)
        has_namesake = len(self._classes_by_name[_bare_name(name)]) > 1
        return ClassIdentity(c.wnid, name, stated_kind(c), self._neighbour_names(c), has_namesake)

    def find(self, stored: ClassIdentity, subject: str = "") -> ImageClass | None:
        """Return the class that `stored` stands for, or None if this list does not surely have it.

        `subject` is the kind of thing that the article chosen for it is about, if that is known.
        """
        fitting = [c for c in self.namesakes(stored) if self._kind_fits(stored, subject, c)]
        for c in fitting:
            if c.wnid == stored.id:
                return None if self._may_have_inherited_id(stored, c) else c

        # The list may have been numbered anew. Then the name must leave no doubt.
        stored_name = _bare_name(stored.name)
        with_name = [c for c in fitting if stored_name in map(_bare_name, (c.names[0], c.name))]
        if len(with_name) != 1:
            return None
        c = with_name[0]
        if stored.kind and stated_kind(c):
            return c
        if self.is_same_list(stored) and not stored.has_namesake:
            return c
        return None

    def namesakes(self, stored: ClassIdentity) -> list[ImageClass]:
        """Return the classes that `stored` may stand for by its id and name, whatever their kinds.

        A wnid, or an identity with no name, can stand only for the class with the same id.
        """
        with_id = [self._class_with_id(stored.id)] if stored.id in self else []
        if WNID.fullmatch(stored.id) or not stored.name:
            return with_id
        # An id such as 001.Black_footed_Albatross is the name, however a release took it apart.
        named_by_id = [c for c in with_id if _is_name_in_id(c)]
        with_name = self._classes_by_name.get(_bare_name(stored.name), [])
        class_by_id = {c.wnid: c for c in [*named_by_id, *with_name]}
        return [c for c in class_by_id.values() if not WNID.fullmatch(c.wnid)]

    def is_same_list(self, stored: ClassIdentity) -> bool:
        """Say whether `stored` may have come from this list, going by its neighbours.

        Nothing speaks against that if it has no neighbours, or if this list has only one class.
        """
        return not stored.neighbours or len(self.classes) == 1 or self._has_neighbours(stored)

    def closeness(self, stored: ClassIdentity, class_id: str) -> tuple[bool, bool]:
        """Return a sort key for the identities that all fit one class. The greatest fits best.

        It says whether `stored` has the class's very kind (or no record of one), and its very id.
        """
        kind = stated_kind(self._class_with_id(class_id))
        return stored.kind in (None, kind), stored.id == class_id

    def _class_with_id(self, class_id: str) -> ImageClass:
        return self.classes[self._position_by_id[class_id]]

    def _neighbour_names(self, c: ImageClass) -> tuple[str, ...]:
        """Return the names of the classes round `c` in the list, apart from its namesakes."""
        window = _NEIGHBOUR_COUNT + 1
        centred_start = self._position_by_id[c.wnid] - _NEIGHBOUR_COUNT // 2
        # Near either end of the list, the window moves so that it stays full.
        start = max(0, min(centred_start, len(self.classes) - window))
        names = [other.names[0] for other in self.classes[start : start + window]]
        return tuple(name for name in names if name != c.names[0])

    def _has_neighbours(self, stored: ClassIdentity) -> bool:
        """Say whether this list has at least half of the stored neighbours, and at least one.

        In a list that is too short for that, they need only be half of its other classes.
        """
        present = sum(_bare_name(name) in self._classes_by_name for name in stored.neighbours)
        most_possible = min(len(stored.neighbours), len(self.classes) - 1)
        return present >= max(1, most_possible / 2)

    def _may_have_inherited_id(self, stored: ClassIdentity, c: ImageClass) -> bool:
        """Say whether `c` may have the id of `stored` only because a namesake has left the list.

        Of `crane` and `crane (2)`, whichever is left alone gets the id `crane`.
        """
        if not stored.has_namesake or stored.kind or not _is_name_in_id(c):
            return False
        return len(self._classes_by_name.get(_bare_name(stored.name), ())) < 2

    def _kind_fits(self, stored: ClassIdentity, subject: str, c: ImageClass) -> bool:
        """Say whether `c` is the sort of thing that its namesake `stored` was.

        `subject` is what the article chosen for `stored` is about, or "".
        """
        if WNID.fullmatch(stored.id):
            return True
        kind = stated_kind(c)
        if kind and stored.kind:
            return self._kinds_agree(stored, subject, c)

        is_kind_unrecorded = stored.kind is None
        if is_kind_unrecorded and _is_kind_from_gloss(c):
            # A gloss's noun is too weak to set aside a decision from before kinds were recorded.
            return True
        # With no record of the kind, a person may have knowingly chosen an article against it.
        if kind and contradicts(subject, kind, self._taxonomy, only_plainly=is_kind_unrecorded):
            return False
        if is_kind_unrecorded or self._has_neighbours(stored):
            return True
        # Where no neighbours vouch for the list, a new kind must have been checked by the subject.
        if self.is_same_list(stored) and (subject or not kind):
            return True
        return self._has_same_meaning(stored.kind or subject, c)

    def _kinds_agree(self, stored: ClassIdentity, subject: str, c: ImageClass) -> bool:
        """Say whether the kind that `c` has now fits `stored`, where the user gave a kind to both.

        It does if it is the same word, or is above or below the old kind or the article's subject.
        """
        old_kind = stored.kind or ""
        new_kind = stated_kind(c)
        if name_key(old_kind) == name_key(new_kind):
            # Under the same kind a person's choice stands, even of an article on another kind.
            return True
        if _is_kind_from_gloss(c) and self._has_neighbours(stored):
            # A gloss that is reworded may well get another noun.
            return not contradicts(old_kind, new_kind, self._taxonomy, only_plainly=True)
        return any(are_related(new_kind, word, self._taxonomy) for word in (old_kind, subject))

    def _has_same_meaning(self, old_kind: str, c: ImageClass) -> bool:
        """Say whether `c` surely means the same as a namesake in another list that was `old_kind`.

        It does if WordNet has at most one meaning for the name, or if the class's kind, or else its
        likeliest meaning, is the same sort of thing as `old_kind`.
        """
        taxonomy = self._taxonomy
        if taxonomy is None:
            return False
        if len(taxonomy.meanings(c.names[0])) <= 1:
            return True
        kind = stated_kind(c)
        if not kind and c.given:
            return are_alike(old_kind, self._guesses[c.wnid].likeliest, taxonomy)
        return are_alike(old_kind, kind, taxonomy)

    @cached_property
    def _guesses(self) -> dict[str, Guess]:
        """Return what each class likely means, by its id. WordNet must be there."""
        assert self._taxonomy is not None
        return guess_meanings(self.classes, self._taxonomy)

    @cached_property
    def _classes_by_name(self) -> dict[str, list[ImageClass]]:
        """Return the classes under the `_bare_name` of each name that their list gave them."""
        classes_by_name = defaultdict(list)
        for c in self.classes:
            for name in {_bare_name(name) for name in _names_in_list(c)}:
                classes_by_name[name].append(c)
        return dict(classes_by_name)

    @cached_property
    def _taxonomy(self) -> Taxonomy | None:
        """Open WordNet when it is first needed, as that is slow. Return None if it is missing."""
        folder = Path(self._wordnet_folder) if self._wordnet_folder else None
        try:
            return open_wordnet(folder, offline=True)
        except Error:
            return None


def stated_kind(c: ImageClass) -> str:
    """Return the word by which the list or `--kind` says what a class is, such as "bird", or "".

    Nothing that was inferred counts, since that can change from one build to the next.
    """
    if c.given:
        return c.given.bracketed or c.given.hint or c.given.kind or _defining_noun(c.given.gloss)
    if c.ancestors:
        return c.ancestors[0].names[0]
    return _defining_noun(c.gloss)


def _names_in_list(c: ImageClass) -> list[str]:
    """Return every name under which a class may have been stored.

    Up to 0.3.0, "Pepper, bell" was stored as "Pepper", and `1_hammer` as "1 hammer".
    """
    names = [*(c.given.names if c.given else c.names), c.name, *parse_names(c.name)[0]]
    return names + [part for part in c.parts if part.endswith(c.name)]


def _is_kind_from_gloss(c: ImageClass) -> bool:
    """Say whether a class's stated kind is no more than the noun of its gloss, or both are ""."""
    return stated_kind(c) == _defining_noun(c.given.gloss if c.given else c.gloss)


def article_subject(title: str, opening: str) -> str:
    """Return the kind of thing that an article is about, or "" if that is not clear.

    It is the word in brackets in a title such as Crane (bird), or else the noun that defines the
    subject in `opening`, the article's first words.
    """
    _name, qualifier = split_qualifier(title)
    if qualifier:
        return qualifier
    sentence = read_opening(opening, ENGLISH)
    if not sentence.subject:
        return ""
    noun = _defining_noun(_NAMING_CLAUSE.split(sentence.definition)[0])
    # The log keeps only an opening's first words, so the last of them may be an adjective.
    is_cut_off = not opening.endswith(".") and words(opening)[-1:] == [noun]
    # "The largest member of its family" does not say what kind of thing it is.
    if is_cut_off or noun == "member":
        return ""
    return noun


def _defining_noun(definition: str) -> str:
    """Return the noun that a definition turns on, such as "bird" for "a tall bird", or ""."""
    phrases = defining_nouns(definition, ENGLISH)
    return phrases[-1][-1] if phrases else ""


def _bare_name(name: str) -> str:
    """Return a name without its letter case, spaces, hyphens and any closing words in brackets.

    Unlike `name_key`, this keeps other punctuation, so that C and C++ stay apart.
    """
    without_brackets, _qualifier = split_qualifier(name)
    return typed_key(normalize("NFKC", without_brackets)).replace("-", "").replace(" ", "")


def _is_name_in_id(c: ImageClass) -> bool:
    """Say whether a class's id spells out its name, as 001.Black_footed_Albatross does."""
    name = name_key(c.names[0])
    return bool(name) and not name.isdecimal() and name in name_key(c.wnid)
