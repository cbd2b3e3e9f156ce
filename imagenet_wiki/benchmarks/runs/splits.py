"""Which classes are seen and which are unseen."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.experiment import FOLDED, Experiment
from imagenet_wiki.benchmarks.features import Features, Part
from imagenet_wiki.support import Error

FOLDS = 3
_SUBTREES = 8  # A subtree that is held out whole has at most one in so many of the classes.


@dataclass(frozen=True)
class Split:
    seen: list[ClassRow]
    unseen: list[ClassRow]
    without_images: list[ClassRow]  # unseen, and not scored


def parts(features: Features, experiment: Experiment) -> tuple[Part, Part]:
    """The seen classes' images to train on, and those that a generalised run scores."""
    if features.splits and experiment.eval == "test":
        return "all", "test-seen"
    return "fit" if experiment.generalized else "all", "held-out"


def choose_split(
    dataset: Dataset, features: Features, experiment: Experiment, seed: int, trains: bool
) -> Split:
    """The classes on each side. A seen one must have images."""
    name = experiment.eval
    seen: list[ClassRow]
    if not trains and name in ("all", "train", "extra"):
        seen, unseen = [], dataset.classes if name == "all" else dataset.split(name)
    elif name in ("train", "extra"):
        raise Error(
            f"--eval {name} is for a model that trains nothing, such as clip. Try 'validation'."
        )
    else:
        seen, unseen = _sides(dataset, features, name, seed)
    seen = seen if trains else []
    if both := {row.wnid for row in seen} & {row.wnid for row in unseen}:
        raise Error(
            f"{len(both)} classes of --eval {name}, such as {min(both)}, are also among "
            "the dataset's training classes, so they are not unseen."
        )
    if not unseen or (trains and not seen):
        sizes = Counter(row.split for row in dataset.classes)
        raise Error(
            f"{dataset.name} has no {'seen' if unseen else 'unseen'} classes for --eval {name}. "
            f"It has {', '.join(f'{n:,} in {split}' for split, n in sizes.items())}."
            + (" --unseen FILE divides a dataset." if len(sizes) == 1 and trains else "")
        )
    trained, scored = features.counts(parts(features, experiment)[0]), features.counts("unseen")
    with_images = [row for row in seen if row.wnid in trained]
    if seen and not with_images:
        raise no_images(features, seen, "seen", name)
    without = [row for row in unseen if row.wnid not in scored]
    return Split(with_images, [row for row in unseen if row.wnid in scored], without)


def no_images(features: Features, rows: list[ClassRow], side: str, name: str) -> Error:
    return Error(
        f"{features.name} has no class in common with the {len(rows)} {side} classes of "
        f"--eval {name}. Its ids look like {min(features.counts('all'), default='')!r}, and "
        f"the dataset's like {rows[0].wnid!r}."
    )


def _sides(
    dataset: Dataset, features: Features, name: str, seed: int
) -> tuple[list[ClassRow], list[ClassRow]]:
    train, trainval = dataset.split("train"), dataset.split("train", "validation")
    if name in FOLDED:
        # Seeds 0 to 2 hold each training class out once; 3 to 5 deal the classes again.
        deal, fold = divmod(seed, FOLDS)
        random = np.random.default_rng(deal)
        folds = (
            random.permutation(len(train)) % FOLDS
            if name == "holdout"
            else _by_subtree(train, random)
        )
        held = folds == fold
        return [train[i] for i in np.flatnonzero(~held)], [train[i] for i in np.flatnonzero(held)]
    if name == "validation":
        return train, dataset.split("validation")
    if name == "test":
        return trainval, dataset.split("test")
    if name == "ilsvrc":
        rows = dataset.classes
        return [r for r in rows if not r.in_ilsvrc], [r for r in rows if r.in_ilsvrc]
    wanted = set(features.named_split(name))
    unseen = [row for row in dataset.classes if row.wnid in wanted]
    if len(unseen) < len(wanted):
        raise Error(
            f"The dataset has {len(unseen):,} of the {len(wanted):,} classes of {name}. "
            "Build it with --classes 21k."
        )
    return trainval, unseen


def _by_subtree(rows: list[ClassRow], random: np.random.Generator) -> np.ndarray:
    """Each class's fold, which is that of all its near relatives."""
    sizes = Counter(name for row in rows for name in set(row.ancestors))
    if rows and not sizes:
        raise Error(
            "--eval subtrees needs the dataset's `ancestors`, and it has none. "
            "Build it again with WordNet, or use --eval holdout."
        )
    small = {name: size for name, size in sizes.items() if size <= len(rows) / _SUBTREES}
    roots = [
        max((n for n in row.ancestors if n in small), key=lambda n: (small[n], n), default=row.wnid)
        for row in rows
    ]
    members, filled, folds = Counter(roots), np.zeros(FOLDS), {}
    # The large ones first, roughly, so that the folds end up alike in size.
    for root in sorted(sorted(members), key=lambda root: -members[root] * random.uniform(0.25, 1)):
        folds[root] = filled.argmin()
        filled[folds[root]] += members[root]
    return np.array([folds[root] for root in roots])


def leave_out(seen: list[ClassRow], experiment: Experiment, seed: int) -> list[ClassRow]:
    """The seen classes without a group or, for the control, without as many of the others."""
    group = experiment.leave_out
    if group is None:
        return seen
    others = [row.wnid for row in seen if row.group != group]
    count = len(seen) - len(others)
    if not experiment.control:
        return [row for row in seen if row.group != group]
    if count > len(others):
        raise Error(f"No control for {group}: it has {count} seen classes, the rest {len(others)}.")
    dropped = set(np.random.default_rng(seed).choice(others, count, replace=False))
    return [row for row in seen if row.wnid not in dropped]


def overlap_subsets(seen: list[ClassRow], unseen: list[ClassRow]) -> dict[str, set[str]]:
    """The unseen classes that remain when those too like a seen class are left out."""
    article_sets = {frozenset(row.titles) for row in seen if row.titles}
    articles = {title for row in seen for title in row.titles}
    names = {name.lower() for row in seen for name in row.names}
    return {
        "without same articles": {r.wnid for r in unseen if set(r.titles) not in article_sets},
        "without a shared article": {r.wnid for r in unseen if articles.isdisjoint(r.titles)},
        "without a shared name": {
            r.wnid for r in unseen if names.isdisjoint(map(str.lower, r.names))
        },
    }
