"""Choosing a run's *seen* classes, which it trains on, and *unseen* classes, which it is scored on.

`--eval` names the choice, and docs/benchmarks.md has a table of its values. A *generalised* run is
scored on some images of the seen classes too.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from imagenet_wiki.benchmarks.data.dataset import ClassRow, Dataset
from imagenet_wiki.benchmarks.experiment import CROSS_VALIDATED, Experiment
from imagenet_wiki.benchmarks.features import Features, Part
from imagenet_wiki.support import Error

# The folds of cross-validation. A third of ILSVRC's 750 training classes is 250, which is as many
# as its validation split has.
FOLD_COUNT = 3
# A subtree of WordNet that is held out whole has at most this share of the classes. Larger subtrees
# would make a harder test, but folds of less even size.
_MAX_SUBTREE_SHARE = 1 / 8
# Subtrees are dealt in order of their size times a random factor from this range, so that each
# deal is different.
_SIZE_JITTER_RANGE = (0.25, 1)


@dataclass(frozen=True)
class Split:
    """The classes on each side of a run."""

    seen: list[ClassRow]
    unseen: list[ClassRow]
    without_images: list[ClassRow]  # further unseen classes, which cannot be scored


def training_part(features: Features, experiment: Experiment) -> Part:
    """Return which of the seen classes' images to train on.

    A generalised run must keep some back for scoring, unless the features have their own for that.
    """
    if experiment.generalized and seen_test_part(features, experiment) == "held-out":
        return "fit"
    return "all"


def seen_test_part(features: Features, experiment: Experiment) -> Part:
    """Return which of the seen classes' images a generalised run is scored on."""
    return "test-seen" if features.splits and experiment.eval == "test" else "held-out"


def choose_split(
    dataset: Dataset, features: Features, experiment: Experiment, seed: int, trains: bool
) -> Split:
    """Return the seen and unseen classes for the experiment's `--eval`, keeping those with images.

    In cross-validation, `seed` picks the fold. A model that never `trains` has no seen classes.
    """
    name = experiment.eval
    if trains:
        seen, unseen = _seen_and_unseen(dataset, features, name, seed)
    else:
        seen = []
        unseen = _classes_to_score_untrained(dataset, features, name, seed)
    on_both_sides = {row.wnid for row in seen} & {row.wnid for row in unseen}
    if on_both_sides:
        raise Error(
            f"{len(on_both_sides)} classes of --eval {name}, such as {min(on_both_sides)}, are "
            "also among the dataset's training classes, so they are not unseen."
        )
    if not unseen:
        raise _empty_side_error(dataset, "unseen", name, trains)
    if trains and not seen:
        raise _empty_side_error(dataset, "seen", name, trains)

    training_counts = features.counts(training_part(features, experiment))
    test_counts = features.counts("unseen")
    seen_with_images = [row for row in seen if row.wnid in training_counts]
    if seen and not seen_with_images:
        raise no_images_error(features, seen, "seen", name)
    return Split(
        seen=seen_with_images,
        unseen=[row for row in unseen if row.wnid in test_counts],
        without_images=[row for row in unseen if row.wnid not in test_counts],
    )


def _empty_side_error(dataset: Dataset, side: str, eval_name: str, trains: bool) -> Error:
    """Return the Error for a split whose "seen" or "unseen" `side` has no classes."""
    sizes = Counter(row.split for row in dataset.classes)
    listed = ", ".join(f"{size:,} in {split}" for split, size in sizes.items())
    message = f"{dataset.name} has no {side} classes for --eval {eval_name}. It has {listed}."
    if trains and len(sizes) == 1:
        message += " List the classes to test on with --unseen FILE."
    return Error(message)


def no_images_error(features: Features, rows: list[ClassRow], side: str, eval_name: str) -> Error:
    """Return the Error for features that have no image of `rows`, the "seen" or "unseen" `side`."""
    return Error(
        f"{features.name} has no class in common with the {len(rows)} {side} classes of "
        f"--eval {eval_name}. Its ids look like {min(features.counts('all'), default='')!r}, and "
        f"the dataset's like {rows[0].wnid!r}."
    )


def _classes_to_score_untrained(
    dataset: Dataset, features: Features, eval_name: str, seed: int
) -> list[ClassRow]:
    """Return the classes that `--eval` names for a model that trains nothing, and may score any."""
    if eval_name == "all":
        return dataset.classes
    if eval_name in ("train", "extra"):
        return dataset.split(eval_name)
    _, unseen = _seen_and_unseen(dataset, features, eval_name, seed)
    return unseen


def _seen_and_unseen(
    dataset: Dataset, features: Features, eval_name: str, seed: int
) -> tuple[list[ClassRow], list[ClassRow]]:
    """Return the seen and the unseen classes that `--eval` names, with or without images."""
    if eval_name in ("train", "extra"):
        raise Error(
            f"--eval {eval_name} is for a model that trains nothing, such as clip. Try "
            "'validation'."
        )
    if eval_name in CROSS_VALIDATED:
        return _hold_out_fold(dataset.split("train"), eval_name, seed)
    if eval_name == "validation":
        return dataset.split("train"), dataset.split("validation")
    if eval_name == "test":
        return dataset.split("train", "validation"), dataset.split("test")
    if eval_name == "ilsvrc":
        outside = [row for row in dataset.classes if not row.in_ilsvrc]
        return outside, [row for row in dataset.classes if row.in_ilsvrc]

    # Any other name is one of Xian et al.'s splits, which their own files list.
    wnids = set(features.named_split(eval_name))
    unseen = [row for row in dataset.classes if row.wnid in wnids]
    if len(unseen) < len(wnids):
        raise Error(
            f"The dataset has {len(unseen):,} of the {len(wnids):,} classes of {eval_name}. "
            "Build it with --classes 21k."
        )
    return dataset.split("train", "validation"), unseen


def _hold_out_fold(
    rows: list[ClassRow], eval_name: str, seed: int
) -> tuple[list[ClassRow], list[ClassRow]]:
    """Deal the classes into folds, and return those outside the seed's fold and those inside it.

    Seeds 0 to 2 hold each class out once. Seeds 3 to 5 do so with a new deal, and so on. "holdout"
    deals single classes, and "subtrees" deals related classes together.
    """
    deal, held_out_fold = divmod(seed, FOLD_COUNT)
    random = np.random.default_rng(deal)
    if eval_name == "holdout":
        folds = random.permutation(len(rows)) % FOLD_COUNT
    else:
        folds = _deal_subtrees(rows, random)
    kept = [row for row, fold in zip(rows, folds, strict=True) if fold != held_out_fold]
    held_out = [row for row, fold in zip(rows, folds, strict=True) if fold == held_out_fold]
    return kept, held_out


def _deal_subtrees(rows: list[ClassRow], random: np.random.Generator) -> np.ndarray:
    """Return each class's fold, such that the classes of one subtree of WordNet share a fold."""
    roots = _subtree_roots(rows)
    class_counts = Counter(roots)
    # Roughly the largest subtree goes first, each into the emptiest fold, to even the folds out.
    priority = {
        root: class_counts[root] * random.uniform(*_SIZE_JITTER_RANGE)
        for root in sorted(class_counts)
    }
    fold_sizes = np.zeros(FOLD_COUNT)
    fold_by_root = {}
    for root in sorted(priority, key=lambda root: -priority[root]):
        fold = fold_sizes.argmin()
        fold_by_root[root] = fold
        fold_sizes[fold] += class_counts[root]
    return np.array([fold_by_root[root] for root in roots])


def _subtree_roots(rows: list[ClassRow]) -> list[str]:
    """Return each class's broadest ancestor that is not too broad, or its own id if it has none."""
    sizes = Counter(ancestor for row in rows for ancestor in set(row.ancestors))
    if rows and not sizes:
        raise Error(
            "--eval subtrees needs the dataset's `ancestors`, and it has none. "
            "Build it again with WordNet, or use --eval holdout."
        )
    max_size = _MAX_SUBTREE_SHARE * len(rows)
    roots = []
    for row in rows:
        small = [ancestor for ancestor in row.ancestors if sizes[ancestor] <= max_size]
        roots.append(max(small, key=lambda name: (sizes[name], name), default=row.wnid))
    return roots


def apply_leave_out(seen: list[ClassRow], experiment: Experiment, seed: int) -> list[ClassRow]:
    """Return the seen classes without the group that `--leave-out` names, such as the animals.

    With `--control`, the group stays, and as many other classes are dropped at random instead.
    """
    group = experiment.leave_out
    if group is None:
        return seen
    others = [row for row in seen if row.group != group]
    if not experiment.control:
        return others
    group_size = len(seen) - len(others)
    if group_size > len(others):
        raise Error(
            f"--control cannot drop as many other classes as the {group_size} in the group "
            f"{group}: there are only {len(others)}."
        )
    other_wnids = [row.wnid for row in others]
    dropped = set(np.random.default_rng(seed).choice(other_wnids, group_size, replace=False))
    return [row for row in seen if row.wnid not in dropped]


def overlap_subsets(seen: list[ClassRow], unseen: list[ClassRow]) -> dict[str, set[str]]:
    """Return three named subsets of the unseen classes' ids, each without some easy classes.

    A class is easy if it has exactly the articles of a seen class, any article of one, or a name of
    one. The subsets' names are stored in records.
    """
    seen_title_sets = {frozenset(row.titles) for row in seen if row.titles}
    seen_titles = {title for row in seen for title in row.titles}
    seen_names = {name.lower() for row in seen for name in row.names}
    return {
        "without same articles": {
            row.wnid for row in unseen if frozenset(row.titles) not in seen_title_sets
        },
        "without a shared article": {
            row.wnid for row in unseen if seen_titles.isdisjoint(row.titles)
        },
        "without a shared name": {
            row.wnid for row in unseen if seen_names.isdisjoint(map(str.lower, row.names))
        },
    }
