"""Finding a list's theme, which is what most of it is: birds, breeds of cat and dog, or actions.

A kind is one of WordNet's synsets, given by its offset. Its size is the number of synsets below it.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from imagenet_wiki.classes.taxonomy import Taxonomy
from imagenet_wiki.matching.lexicon import PLANTS
from imagenet_wiki.meaning.bounds import ACTIONS, ARTIFACT, FOODS, Bounds, words_of
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import EVERYDAY_KINDS

_SYNSETS = 82_115
_MOST_KINDS = 3
# Kinds with fewer synsets than this are narrow. Among their members' names, such as those of
# breeds and cocktails, many are other things' too, so a smaller share of a list will do.
_NARROW, _NAMESAKE_SHARE, _NARROW_SHARE, _SHARE = 300, 0.3, 0.6, 0.8
_FEWEST_NARROW, _FEWEST = 3, 5  # classes
_BROADEST, _MIXED = 11_000, 6000  # synsets, of one kind such as artifacts, and of several together
_ALIKE, _ALIKE_ARTIFACTS = 1300, 3000  # Two things under a kind of this size are somewhat alike.
_BRED = {"dog", "cat", "horse", "cattle", "sheep", "chicken", "fowl", "domestic animal"}
_UNCOUNTED = {"fish", "food", "fruit", "clothing", "furniture", "aircraft"}
_ADJECTIVE = re.compile(r"[a-z-]+(?:ed|en|y|ous|like|ish|ful|less|ic|al|ine)")
_DOING = re.compile(r"\b[a-z]*[aeiouy][a-z]*ing\b")
_ACTION_SHARE = 0.35


class Clue(NamedTuple):
    """What one class could be."""

    kinds: Collection[int]
    is_clear: bool  # whether it speaks against a theme that it does not fit
    usual: int = 0  # what its name most often means


@dataclass(frozen=True)
class Theme:
    said: str  # as in: these look like `said`
    bounds: Bounds
    kinds: tuple[int, ...] = ()  # the commonest first
    narrow: frozenset[int] = frozenset()  # what they are, if that is as narrow as sheep or apples
    share: float = 0.0  # of the classes that anything is known of
    count: int = 0


def theme_by_grammar(names: Sequence[str], taxonomy: Taxonomy) -> Theme | None:
    """Of a list whose names are not those of things."""
    names = [name.lower() for name in names]
    adjectives = [n for n in names if _ADJECTIVE.fullmatch(n) and not _is_common_noun(n, taxonomy)]
    if len(adjectives) > len(names) / 2:
        return _theme("adjectives", frozenset())
    actions = [name for name in names if _is_action(name, taxonomy)]
    if len(actions) >= max(2, _ACTION_SHARE * len(names)):
        return _theme("actions", ACTIONS)
    return None


def _theme(said: str, kinds: frozenset[int]) -> Theme:
    return Theme(said, Bounds(kinds, frozenset(), f"the other classes are ({said})", False))


def _is_common_noun(name: str, taxonomy: Taxonomy) -> bool:
    return any(not taxonomy.is_instance(offset) for offset in taxonomy.offsets(name))


def _is_action(name: str, taxonomy: Taxonomy) -> bool:
    """`playing cello` and `diving` are, and `painted bunting` and `washing machine` are not."""
    for word in _DOING.findall(name):
        meanings = taxonomy.offsets(name) or taxonomy.offsets(word)
        if not meanings or any(ACTIONS.intersection(taxonomy.lineage(m)) for m in meanings):
            return True
    return False


def theme_by_meaning(clues: Sequence[Clue], taxonomy: Taxonomy) -> Theme | None:
    above = [{up for kind in clue.kinds for up in taxonomy.lineage(kind)} for clue in clues]
    kinds = _cover(above, [of for of, c in zip(above, clues, strict=True) if c.is_clear], taxonomy)
    themes = (_of_kinds(kinds[:n], clues, above, taxonomy) for n in range(len(kinds), 0, -1))
    return next(filter(None, themes), None)


def _of_kinds(
    kinds: list[int], clues: Sequence[Clue], above: list[set[int]], taxonomy: Taxonomy
) -> Theme | None:
    """If enough of the list is like these."""
    alike = frozenset().union(*(_alike(kind, taxonomy) for kind in kinds))
    inside = {n: of for n, of in enumerate(above) if not alike.isdisjoint(of)}
    known = len(inside) + sum(c.is_clear for n, c in enumerate(clues) if n not in inside)
    size = sum(map(taxonomy.size, kinds))
    fewest, least = (_FEWEST_NARROW, _NARROW_SHARE) if size < _NARROW else (_FEWEST, _SHARE)
    # Beside a monarch, a peacock and a comma, a question mark is a butterfly too.
    usual = (clues[n].usual for n, of in inside.items() if kinds[0] in of)
    namesakes = sum(bool(offset) and kinds[0] not in taxonomy.lineage(offset) for offset in usual)
    if size < _NARROW and namesakes >= _FEWEST_NARROW and len(inside) >= _FEWEST:
        least = _NAMESAKE_SHARE
    if len(inside) < max(fewest, least * known) or size > (_MIXED if kinds[1:] else _BROADEST):
        return None
    named = _everyday(kinds, list(inside.values()), taxonomy)
    if not any(taxonomy.size(k) <= _ALIKE or _is_everyday(k, taxonomy) for k in named):
        return None  # That they are instrumentalities says nothing.
    names = [everyday_name(kind, taxonomy) for kind in named]
    said, alike = _in_words(names), alike.union(*(_alike(kind, taxonomy) for kind in named))
    return Theme(
        said,
        Bounds(alike, words_of(" ".join(names)), f"the other classes are ({said})", False),
        kinds=tuple(named),
        narrow=frozenset([*kinds, *named] if size < _NARROW else ()),
        share=sum(named[0] in of for of in above) / known,
        count=len(inside),
    )


def _cover(above: list[set[int]], clear: list[set[int]], taxonomy: Taxonomy) -> list[int]:
    """A few kinds that are narrow and yet hold many classes. Later ones need clear members."""
    kinds, left = list[int](), [of for of in above if of]
    fewest = max(_FEWEST_NARROW, len(left) / 6)
    while len(kinds) < _MOST_KINDS:
        counts = Counter(up for of in left for up in of if taxonomy.size(up) <= _BROADEST)
        gains = {
            up: count * math.log(_SYNSETS / (taxonomy.size(up) + 10))
            for up, count in sorted(counts.items())
            if count >= fewest
        }
        if not gains:
            break
        kinds.append(best := max(gains, key=gains.__getitem__))
        alike = _alike(best, taxonomy)
        left = clear = [of for of in clear if alike.isdisjoint(of)]
    return kinds


def _alike(kind: int, taxonomy: Taxonomy) -> frozenset[int]:
    """A robin is like a duck, and unlike a butterfly. All plants are alike, as all foods are."""
    lineage = taxonomy.lineage(kind)
    if realm := next((r for r in (FOODS, PLANTS) if not r.isdisjoint(lineage)), None):
        return realm
    most = _ALIKE_ARTIFACTS if ARTIFACT in lineage else _ALIKE
    return frozenset([kind, *(up for up in lineage if taxonomy.size(up) <= most)])


def _everyday(kinds: list[int], inside: list[set[int]], taxonomy: Taxonomy) -> list[int]:
    """The same under words that people use: cats and dogs, and not domestic animals."""
    counts = Counter(k for of in inside for k in of if _is_everyday(k, taxonomy))
    widest = 3 * sum(map(taxonomy.size, kinds))
    for most in (_NARROW, _ALIKE, _BROADEST):
        taken, left = list[int](), inside
        for kind in sorted(counts, key=lambda k: (-counts[k], taxonomy.size(k), k)):
            held = sum(kind in of for of in left)
            is_new = not any(
                k in taxonomy.lineage(kind) or kind in taxonomy.lineage(k) for k in taken
            )
            if (
                taxonomy.size(kind) <= min(most, widest)
                and is_new
                and held >= max(2, len(inside) / 20)
            ):
                taken.append(kind)
                left = [of for of in left if kind not in of]
        names = {everyday_name(kind, taxonomy) for kind in taken}
        if 0 < len(names) <= _MOST_KINDS and len(left) <= len(inside) / 10:
            return taken
    return kinds


def _is_everyday(kind: int, taxonomy: Taxonomy) -> bool:
    return everyday_name(kind, taxonomy) in EVERYDAY_KINDS


def everyday_name(kind: int, taxonomy: Taxonomy) -> str:
    return re.sub("^domestic (?!animal)", "", taxonomy.names(kind)[0])


def _in_words(kinds: list[str]) -> str:
    kinds = ["food"] if "food" in kinds and {*kinds} <= {"food", "dish"} else sorted(set(kinds))
    are_counted = all(kind in EVERYDAY_KINDS - _UNCOUNTED for kind in kinds)
    start = "breeds of " if _BRED.issuperset(kinds) else "" if are_counted else "kinds of "
    *others, last = kinds if start else [ENGLISH.grammar.plurals(kind)[0] for kind in kinds]
    return start + (f"{', '.join(others)} and {last}" if others else last)
