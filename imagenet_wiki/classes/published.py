"""Bujwid and Sullivan's release, ImageNet-Wiki v1.0.0: where it is, and its correspondences.

Its repository states no licence for them, so they are downloaded, not carried in the package.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.correspondences import Correspondences, for_classes, read_correspondences
from imagenet_wiki.classes.sets import usual_splits
from imagenet_wiki.support import Error, cache_folder, file_digest
from imagenet_wiki.support.download import RemoteFile, download
from imagenet_wiki.support.http import Web, WebError

PUBLISHED = "published"  # what `--correspondences` and `--dump` call the release
COMMIT = "354ef0f5c5720a3f66f4b105d98b190671f15a05"
RELEASE_URL = f"https://github.com/sebastianbujwid/ImageNet-Wiki_dataset/raw/{COMMIT}"
LISTS, TEXTS = "class_article_correspondences", "class_article_text_descriptions"


@dataclass(frozen=True)
class Half:
    """The release keeps the 1,000 classes and mp500 in files of their own."""

    name: str
    splits: tuple[str, ...]
    size: int  # of its list
    sha256: str
    content: str  # the `content_digest` of its list
    blob: str  # git's id of its pickle of texts

    @property
    def wnids(self) -> set[str]:
        return {wnid for wnid, split in usual_splits().items() if split in self.splits}


HALVES = (
    Half(
        "trainval",
        ("train", "validation"),
        23_676,
        "356b349ac65f5e37651ba06c54842207466c20cd09132185656ff2128f32d8bd",
        "b51dd4ca4bfe0fc30bcc2b474c4922492dd702c42401344d14b5eb88ee035c58",
        "ba5392edc33bdc5d4abd6a66f25335242bcb521c",
    ),
    Half(
        "mp500",
        ("test",),
        11_906,
        "5cc490178e7e2309f3705f9f709afcb904a98474e5d1c24c94efc308968f50dc",
        "c203615f1c1919a9495045658318b181b99dabab1b439202bb1f814035e04bb2",
        "13391e7f016f088c4722f7d9dceea921dc1e1714",
    ),
)


def release_folder() -> Path:
    return cache_folder() / "release" / COMMIT[:12]


def halves_with(wnids: Collection[str]) -> list[Half]:
    return [half for half in HALVES if not half.wnids.isdisjoint(wnids)]


def load_correspondences(
    which: str | Path, classes: Sequence[ImageClass], web: Web, url: str | None = None
) -> tuple[Correspondences, bool]:
    """What `--correspondences` says of the classes, and whether that is the authors' work."""
    synsets = [c.synset or c.wnid for c in classes]
    if which == "none":
        return {}, False
    if which == PUBLISHED:
        listed = _published_list(halves_with(synsets), web, url)
    elif not Path(which).exists():
        raise Error(f"--correspondences {which} is not `published`, `none`, a file or a folder.")
    else:
        listed = read_correspondences(_lists_in(Path(which)))
    covered = for_classes(listed, classes, str(which), is_quiet=which == PUBLISHED)
    halves = halves_with(set(synsets) & listed.keys())
    return covered, any(content_digest(listed, half.wnids) == half.content for half in halves)


def content_digest(listed: Correspondences, wnids: Collection[str]) -> str:
    """The same however a list was named, ordered, joined or saved."""
    lines = sorted((wnid, titles) for wnid, titles in listed.items() if wnid in wnids)
    return hashlib.sha256(json.dumps(lines).encode()).hexdigest()


def fetch_lists(halves: Sequence[Half], web: Web, url: str | None) -> list[Path]:
    """The halves' lists in the cache, downloaded unless a sound copy is there."""
    files = []
    for half in halves:
        if (path := _list_path(half)).exists() and not _is_cached(half):
            path.unlink()
        address = f"{url or RELEASE_URL}/{LISTS}/{path.name}"
        files.append(RemoteFile(address, half.size, f"sha256:{half.sha256}"))
    return download(web, files, release_folder() / LISTS, "Bujwid and Sullivan's correspondences")


def _published_list(halves: list[Half], web: Web, url: str | None) -> Correspondences:
    if web.offline and not all(map(_is_cached, halves)):
        raise Error(
            "The published correspondences are not in the cache, and --offline forbids a download. "
            "Give a copy with --correspondences PATH, or do without with --correspondences none."
        )
    try:
        paths = fetch_lists(halves, web, url)
    except WebError as error:
        raise Error(
            f"The published correspondences could not be downloaded: {error}. Give a copy with "
            "--correspondences PATH, or build without them with --correspondences none."
        ) from None
    return {wnid: titles for path in paths for wnid, titles in read_correspondences(path).items()}


def _lists_in(path: Path) -> Path:
    return path / LISTS if (path / LISTS).is_dir() else path  # a whole copy of the release


def _list_path(half: Half) -> Path:
    return release_folder() / LISTS / f"{LISTS}_{half.name}.csv"


def _is_cached(half: Half) -> bool:
    path = _list_path(half)
    return path.exists() and file_digest(path) == half.sha256
