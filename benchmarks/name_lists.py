"""Lists of bare names whose right articles are known, to fit the matcher to and to measure it on.

A family is a random sample of ImageNet's classes under one node of WordNet, such as the finches.
Its right articles are those of the sure proposals, which are model-labelled.
"""

import json
import random
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.classes.proposals import SAME, bundled_proposals
from imagenet_wiki.classes.sets import wnids_in_set
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.store import Index, open_index
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import read_table

# A node is the root of a family if this many of ImageNet's classes lie under it.
MIN_FAMILY_SIZE = 20
MAX_FAMILY_SIZE = 400
LIST_LENGTH = 40


@dataclass(frozen=True)
class NameList:
    """A list of bare names with its answers. Both mappings are keyed by class id."""

    classes: list[ImageClass]
    wnids: dict[str, str]  # the synset that each name stands for
    # The right articles in this wiki, or none if it lacks them. A class in doubt is left out.
    articles: dict[str, tuple[str, ...]]


def open_suite_wiki(data: Path, work: Path) -> Index:
    return open_index(open_dump(data / "suite" / "enwiki-suite.xml.bz2"), work, workers=1)


def is_for_fitting(wnid: str) -> bool:
    """Say whether a class is in the half that weights are fitted to. The other half is reported."""
    return zlib.crc32(wnid.encode()) % 2 == 0


def families(index: Index, count: int, seed: int, for_fitting: bool) -> list[NameList]:
    """Return `count` random families, drawn from one half of the classes outside ILSVRC."""
    taxonomy = open_wordnet(offline=True)
    chance = random.Random(seed)
    members = defaultdict(list)
    for wnid in _classes_outside_ilsvrc():
        for ancestor in taxonomy.lineage(int(wnid[1:]))[1:]:
            members[ancestor].append(wnid)
    large_enough = [
        root for root, wnids in members.items() if MIN_FAMILY_SIZE <= len(wnids) <= MAX_FAMILY_SIZE
    ]
    lists = []
    for root in chance.sample(large_enough, count):
        half = [wnid for wnid in members[root] if is_for_fitting(wnid) == for_fitting]
        lists.append(_proposed_list(index, chance.sample(half, min(LIST_LENGTH, len(half)))))
    return lists


def mixed_lists(index: Index, count: int, seed: int, for_fitting: bool) -> list[NameList]:
    """Return `count` lists of unrelated classes that have an article and a name of one word."""
    taxonomy = open_wordnet(offline=True)
    chance = random.Random(seed)
    half = [
        wnid
        for wnid in _classes_outside_ilsvrc()
        if is_for_fitting(wnid) == for_fitting and " " not in taxonomy.names(int(wnid[1:]))[0]
    ]
    usable = [wnid for wnid, titles in _proposed_articles(index, half).items() if titles]
    return [_proposed_list(index, chance.sample(usable, LIST_LENGTH)) for _ in range(count)]


def ilsvrc_names(index: Index, data: Path) -> NameList:
    """Return ILSVRC's 1,000 classes by the names that `imagenet_class_index.json` has."""
    by_label = json.loads((data / "class-lists" / "imagenet_class_index.json").read_bytes())
    names = dict(by_label[str(label)] for label in range(len(by_label)))
    return _name_list(names, _proposed_articles(index, list(names)))


def novel_names(index: Index, data: Path) -> NameList:
    """Return the 100 classes of zsl/novel, on which nothing is chosen, by WordNet's first names."""
    rows = read_table(data / "zsl" / "novel" / "classes.csv", ["id"]) or []
    return _proposed_list(index, [row.cells["id"] for row in rows if row.cells["split"] == "test"])


def cub_names(index: Index, data: Path) -> NameList:
    """Return CUB's 200 birds, with the articles that Elhoseiny et al. chose."""
    classes = load_classes(data / "class-lists" / "cub200_classes.txt", offline=True)
    titles = read_alignment(data / "class-lists" / "cub200_titles.csv").values()
    listed = {c.wnid: of_class for c, of_class in zip(classes, titles, strict=True)}
    return NameList(classes, {c.wnid: c.wnid for c in classes}, index.articles_of(listed))


def _classes_outside_ilsvrc() -> list[str]:
    return sorted(set(wnids_in_set("21k")) - set(wnids_in_set("1k")))


def _proposed_articles(index: Index, wnids: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Return the articles of those classes whose proposal is sure, by wnid."""
    proposals = bundled_proposals()
    titles = {
        wnid: proposals[wnid].titles
        for wnid in wnids
        if wnid in proposals and proposals[wnid].is_sure and proposals[wnid].relation == SAME
    }
    targets = index.resolve_in_any_case(title for both in titles.values() for title in both)
    pages = {title: target.entry for title, target in targets.items() if not target.entry.kind}
    return {
        wnid: tuple(pages[title].title for title in both if title in pages)
        for wnid, both in titles.items()
    }


def _proposed_list(index: Index, wnids: Sequence[str]) -> NameList:
    taxonomy = open_wordnet(offline=True)
    names = {wnid: taxonomy.names(int(wnid[1:]))[0] for wnid in wnids}
    return _name_list(names, _proposed_articles(index, wnids))


def _name_list(names: Mapping[str, str], articles: Mapping[str, tuple[str, ...]]) -> NameList:
    """Load the names as a user's file would give them. Both mappings are keyed by wnid."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.json")
        path.write_text(json.dumps(list(names.values())), encoding="utf-8")
        classes = load_classes(path, offline=True)
    wnids = {c.wnid: wnid for c, wnid in zip(classes, names, strict=True)}
    return NameList(classes, wnids, {id_: articles[w] for id_, w in wnids.items() if w in articles})
