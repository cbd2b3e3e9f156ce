"""What a decided class teaches the matcher.

People decide mostly classes that have an article, and the undecided ones often have none. So a
decision also yields two kinds of example in which the right answer is "none of these".
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.matching.dossiers import Dossier
from imagenet_wiki.matching.model import Example, Lesson

_WITHHELD = 0.1  # the worth of the class without its articles: a runner-up must not look sure
_HOMONYM = 0.2  # and of another meaning of its name, offered those articles. A few do share them.


def lessons(
    classes: Sequence[ImageClass],
    dossiers: Mapping[str, Dossier],
    decided: Mapping[str, tuple[str, ...]],
) -> dict[str, Lesson]:
    """By the id of each decided class, in sorted order."""
    in_order = sorted(classes, key=lambda c: c.wnid)
    undecided = defaultdict(list)
    for c in in_order:
        if c.wnid not in decided:
            for name in {name.lower() for name in c.names}:
                undecided[name].append(dossiers[c.wnid])
    return {
        c.wnid: _lesson(dossiers[c.wnid], decided[c.wnid], undecided[c.names[0].lower()])
        for c in in_order
        if c.wnid in decided
    }


def _lesson(dossier: Dossier, titles: tuple[str, ...], homonyms: list[Dossier]) -> Lesson:
    def chosen(among: Dossier) -> np.ndarray:
        return np.array([candidate.title in titles for candidate in among.candidates], bool)

    def none_of(evidence: np.ndarray, worth: float) -> Example:
        return Example(evidence, np.zeros(len(evidence), bool), worth)

    right = chosen(dossier)
    lesson = [Example(dossier.evidence, right)]
    if right.any():
        lesson.append(none_of(dossier.evidence[~right], _WITHHELD))
    return lesson + [none_of(other.evidence[chosen(other)], _HOMONYM) for other in homonyms]
