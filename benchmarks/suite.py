"""The five standard datasets of DATA/suite, and SigLIP to score them with."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor

import imagenet_wiki
from imagenet_wiki.benchmarks.runtime import open_runtime
from imagenet_wiki.classifier.towers import DEFAULT_MODEL, Towers, class_vectors, open_towers
from imagenet_wiki.dataset.prompts import prompts_by_kind, shipped_kinds
from imagenet_wiki.dataset.prompts.list_names import ListNames
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.support import progress
from imagenet_wiki.text import Article

# Each with its --kind. Every choice was made on the first three.
CHOOSING = {"pets": "pet", "dtd_72px": "texture", "cub200": "bird"}
REPORTED = {"caltech101": None, "food101_64px": "food"}


@dataclass(frozen=True)
class Labelled:
    name: str
    ids: list[str]
    names: list[str]
    features: np.ndarray
    labels: np.ndarray
    by_kind: list[dict[str, dict[str, str]]]  # each class's prompts, shipped or not
    shipped: list[list[str]]  # the kinds that each class gets
    articles: list[list[Article]]

    def prompts(self, without: str = "", plus: str = "") -> list[list[str]]:
        """Return each class's prompts: the shipped kinds, `without` one kind and `plus` another."""
        prompts = []
        for by_kind, shipped in zip(self.by_kind, self.shipped, strict=True):
            kinds = [kind for kind in (*shipped, plus) if kind and kind != without]
            prompts.append(list(dict.fromkeys(p for kind in kinds for p in by_kind[kind])))
        return prompts

    def vectors(self, towers: Towers) -> Tensor:
        return class_vectors(towers, self.prompts())


def arguments(description: str) -> tuple[argparse.Namespace, Towers]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path(".imagenet-wiki"), help="it is kept")
    parser.add_argument("--choosing", action="store_true", help="only the data to choose on")
    given = parser.parse_args()
    return given, open_towers(DEFAULT_MODEL, open_runtime(given.work))


def built(name: str, dump: Path, features: Path, work: Path, **options: object) -> Labelled:
    with progress.silenced():
        folders = {"out": work / "out", "work": work / "build", "force": True}
        imagenet_wiki.build(dump, offline=True, **folders, **options)
        workspace = imagenet_wiki.open_workspace(work / "build", offline=True)
        classes = workspace.described(choices := workspace.choices())
        titles = {title for choice in choices.values() for title in choice.titles}
        articles, _ = fetch_articles(workspace.index, titles, workspace.origin.markup, 1)
    own = [[articles[t] for t in choices[c.wnid].titles if t in articles] for c in classes]
    style, ids = Style(str(options.get("kind") or "")), [c.wnid for c in classes]
    names = ListNames(classes)
    by_kind = [prompts_by_kind(c, of, style, names) for c, of in zip(classes, own, strict=True)]
    with np.load(features) as file:
        kept = np.isin(file["wnids"], ids)
        labels = np.array([ids.index(wnid) for wnid in file["wnids"][kept]])
        images = file["features"][kept].astype(np.float32)
    shipped = [list(shipped_kinds(c)) for c in classes]
    return Labelled(name, ids, [c.name for c in classes], images, labels, by_kind, shipped, own)


def datasets(given: argparse.Namespace) -> Iterator[Labelled]:
    folder = given.data / "suite"
    for name, kind in (CHOOSING if given.choosing else CHOOSING | REPORTED).items():
        files = folder / "enwiki-suite.xml.bz2", folder / name / "features.npz", given.work
        listed = folder / name / "classes.txt"
        yield built(name, *files, classes=listed, kind=kind, correspondences="none")
