"""Bujwid and Sullivan's release, ImageNet-Wiki v1.0.0: where it is, and its correspondences.

Correspondences are lists that give each class, by its ImageNet id (wnid), its Wikipedia titles.
The release's repository states no licence for them, so they are downloaded into the cache, and are
not carried in the package.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes.correspondences import (
    Correspondences,
    key_by_class_id,
    read_correspondences,
)
from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.sets import usual_splits
from imagenet_wiki.support import Error, cache_folder, file_digest
from imagenet_wiki.support.download import RemoteFile, download
from imagenet_wiki.support.http import Web, WebError

# The value of `--correspondences` and `--dump` that selects the release.
PUBLISHED = "published"
# The commit of the authors' repository that the sizes and digests below belong to.
COMMIT = "354ef0f5c5720a3f66f4b105d98b190671f15a05"
RELEASE_URL = f"https://github.com/sebastianbujwid/ImageNet-Wiki_dataset/raw/{COMMIT}"
# The release has two folders. The name of each also starts the names of the files in it.
LISTS_FOLDER = "class_article_correspondences"
TEXTS_FOLDER = "class_article_text_descriptions"


@dataclass(frozen=True)
class Half:
    """One of the release's two parts: the 1,000 classes of ILSVRC, or the 500 test classes.

    Each has a CSV file of correspondences, and a pickle of its articles' texts.
    """

    name: str  # what the names of its files end in
    splits: tuple[str, ...]  # the splits whose classes it covers
    size: int  # the length of its CSV file in bytes
    sha256: str  # the digest of its CSV file
    content: str  # the `content_digest` of its correspondences
    blob: str  # git's id of its pickle

    @property
    def wnids(self) -> set[str]:
        """Return the ids of the classes that this half covers."""
        return {wnid for wnid, split in usual_splits().items() if split in self.splits}


HALVES = (
    Half(
        name="trainval",
        splits=("train", "validation"),
        size=23_676,
        sha256="356b349ac65f5e37651ba06c54842207466c20cd09132185656ff2128f32d8bd",
        content="b51dd4ca4bfe0fc30bcc2b474c4922492dd702c42401344d14b5eb88ee035c58",
        blob="ba5392edc33bdc5d4abd6a66f25335242bcb521c",
    ),
    Half(
        name="mp500",
        splits=("test",),
        size=11_906,
        sha256="5cc490178e7e2309f3705f9f709afcb904a98474e5d1c24c94efc308968f50dc",
        content="c203615f1c1919a9495045658318b181b99dabab1b439202bb1f814035e04bb2",
        blob="13391e7f016f088c4722f7d9dceea921dc1e1714",
    ),
)


def release_folder() -> Path:
    """Return the folder of the cache into which the release is downloaded."""
    return cache_folder() / "release" / COMMIT[:12]


def halves_with(wnids: Collection[str]) -> list[Half]:
    """Return the halves of the release that cover any of these classes."""
    return [half for half in HALVES if not half.wnids.isdisjoint(wnids)]


def load_correspondences(
    which: str | Path, classes: Sequence[ImageClass], web: Web, url: str | None = None
) -> tuple[Correspondences, bool]:
    """Load the titles that `--correspondences` gives these classes.

    `which` is that option's value: "published", "none", or the path of a file or folder. `url` is
    the address of a mirror of the release, if one is to be used.

    Return the titles by class id, and whether the list holds a whole half of the release
    unchanged, which makes it the work of Bujwid and Sullivan.
    """
    if which == "none":
        return {}, False
    wnids = {c.synset or c.wnid for c in classes}
    if which == PUBLISHED:
        listed = _load_published(halves_with(wnids), web, url)
    elif Path(which).exists():
        listed = _read_local(Path(which))
    else:
        raise Error(f"--correspondences {which} is not `published`, `none`, a file or a folder.")
    titles_by_id = key_by_class_id(listed, classes, str(which), is_quiet=which == PUBLISHED)
    is_authors_work = any(
        content_digest(listed, half.wnids) == half.content
        for half in halves_with(wnids & listed.keys())
    )
    return titles_by_id, is_authors_work


def content_digest(listed: Correspondences, wnids: Collection[str]) -> str:
    """Return a SHA-256 of the titles that a list gives these classes.

    Unlike a file's digest, it stays the same when the list is sorted, joined to another or resaved.
    """
    lines = sorted((wnid, titles) for wnid, titles in listed.items() if wnid in wnids)
    return hashlib.sha256(json.dumps(lines).encode()).hexdigest()


def fetch_lists(halves: Sequence[Half], web: Web, url: str | None) -> list[Path]:
    """Return the paths of the halves' CSV files in the cache. Download any missing or damaged.

    `url` is the address of a mirror of the release, or None for the authors' repository.
    """
    files = []
    for half in halves:
        path = _cached_list_path(half)
        if path.exists() and not _is_cached_intact(half):
            path.unlink()
        address = f"{url or RELEASE_URL}/{LISTS_FOLDER}/{path.name}"
        files.append(RemoteFile(address, half.size, f"sha256:{half.sha256}"))
    folder = release_folder() / LISTS_FOLDER
    return download(web, files, folder, "Bujwid and Sullivan's correspondences")


def _load_published(halves: list[Half], web: Web, url: str | None) -> Correspondences:
    """Return the halves' titles by wnid, from the cache or else from a download."""
    if web.offline and not all(map(_is_cached_intact, halves)):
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
    titles_by_wnid: dict[str, tuple[str, ...]] = {}
    for path in paths:
        titles_by_wnid |= read_correspondences(path)
    return titles_by_wnid


def _read_local(path: Path) -> Correspondences:
    """Read the correspondences in a file, a folder of such files, or a copy of the release."""
    is_copy_of_release = (path / LISTS_FOLDER).is_dir()
    return read_correspondences(path / LISTS_FOLDER if is_copy_of_release else path)


def _cached_list_path(half: Half) -> Path:
    return release_folder() / LISTS_FOLDER / f"{LISTS_FOLDER}_{half.name}.csv"


def _is_cached_intact(half: Half) -> bool:
    path = _cached_list_path(half)
    return path.exists() and file_digest(path) == half.sha256
