"""The dataset's folder, which holds a whole dataset at every moment of an export.

Data files carry a hash of their content in their names, and the card lists them. So new files can
lie beside the old until the card is replaced, and `datasets` never serves a stale cache.
"""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.classes.model import WNID, ImageClass
from imagenet_wiki.dataset.card_edits import with_edits_of
from imagenet_wiki.dataset.card_file import CARD, OUR_KEY, read_card, read_metadata
from imagenet_wiki.dataset.schema import FORMAT
from imagenet_wiki.decisions.status import Status
from imagenet_wiki.support import Error, file_digest, file_lock, join_first_few
from imagenet_wiki.support.outputs import check_replaceable
from imagenet_wiki.text.names import name_key

LOCK = "imagenet-wiki.lock"
_DATA_FOLDERS = ("data", "articles", "1k", "plain", "languages")  # one for each config
DATA_FILE = re.compile(rf"({'|'.join(_DATA_FOLDERS)})/[a-z]+-[0-9a-f]{{16}}\.parquet")

_STAGING = ".imagenet-wiki-staging"  # the subfolder in which the next export is written
# Parquet is written and read a group of rows at a time, and each row may hold a long article.
_ROWS_PER_GROUP = 250
_DIGEST_DIGITS = 16  # of a SHA-256, in a data file's name and in the card


def check_folder(out: Path, classes: Sequence[ImageClass] = (), force: bool = False) -> None:
    """Refuse to export to a folder, unless it is empty or holds this dataset's predecessor.

    With no `classes`, only the folder and its files are checked. `force` allows another dataset
    or an edited file to be replaced, but never a folder that is no export.
    """
    metadata = read_metadata(out)
    if metadata is None:
        if out.exists() and not (out.is_dir() and _is_empty_or_unfinished(out)):
            raise Error(
                f"{out} exists, and is not a dataset that imagenet-wiki exported, so it is left as "
                "it is. Choose another folder with --out."
            )
        return
    if metadata[OUR_KEY].get("format") not in range(FORMAT + 1):
        raise Error(f"{out} was exported by a newer imagenet-wiki. Choose another --out.")
    for name in _data_files(out):
        # One that cannot be read was cut short, and holds nobody's work.
        if _is_parquet(out / name):
            check_replaceable(out / name, "a data file", force, _hash_in(name))
    # An export that was interrupted may have replaced the lock, but not yet the card.
    if not (out / _STAGING).exists() and not has_its_lock(out, metadata):
        check_replaceable(out / LOCK, "a lock file", force)
    if classes and not force:
        _check_same_classes(out, metadata, classes)


def lock_digest(folder: Path) -> str:
    """Return the digest by which a card names its lock. Git may have changed the line ends."""
    content = (folder / LOCK).read_bytes().replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()[:_DIGEST_DIGITS]


def has_its_lock(folder: Path, metadata: dict[str, Any]) -> bool:
    """Say whether the folder's lock file is the one that its card names."""
    return (folder / LOCK).is_file() and lock_digest(folder) == metadata[OUR_KEY].get("lock")


def is_intact(folder: Path, name: str) -> bool:
    """Say whether a data file is there, with the content that its name is the hash of."""
    return (folder / name).is_file() and file_digest(folder / name).startswith(_hash_in(name))


def reviewed_classes(out: Path) -> dict[str, str]:
    """Return the first name of each reviewed class of an export, by its id."""
    rows = _exported_rows(out)
    return {row["wnid"]: row["names"][0] for row in rows if row["status"] == Status.REVIEWED}


def _exported_rows(out: Path) -> list[dict[str, Any]]:
    """Return the id, names and status of an export's classes, as far as it can be read."""
    rows = []
    for name in sorted(_data_files(out)):
        if name.startswith("data/"):
            with suppress(OSError, pa.ArrowException), pq.ParquetFile(out / name) as file:
                rows += file.read(["wnid", "names", "status"]).to_pylist()
    return rows


def _check_same_classes(out: Path, metadata: dict[str, Any], classes: Sequence[ImageClass]) -> None:
    """Raise Error unless the export in `out` and these classes have at least half in common.

    A class is the same by its wnid or its name, and by no other id: any list may have the id 1.
    """
    old = {row["wnid"]: row["names"][0] for row in _exported_rows(out)}
    wnids = {c.wnid for c in classes if WNID.fullmatch(c.wnid)}
    names = {name_key(c.names[0]) for c in classes}
    same = sum(wnid in wnids or name_key(name) in names for wnid, name in old.items())
    # Of an export that is cut short, only the classes that are left can be judged.
    listed = re.finditer(DATA_FILE, str(metadata.get("configs")))
    is_whole = all(_is_parquet(out / name[0]) for name in listed)
    compared = max(len(old), len(classes)) if is_whole and old else len(old)
    if same < compared / 2:
        raise Error(
            f"{out} holds a dataset of other classes: {join_first_few(list(old.values()), 3)}. It "
            "is left as it is. Choose another folder with --out, or add --force to replace it."
        )


def _is_empty_or_unfinished(out: Path) -> bool:
    """Say whether a folder is empty, or holds a first export that was interrupted."""
    return not any(out.iterdir()) or ((out / _STAGING).is_dir() and not (out / CARD).exists())


def _is_parquet(path: Path) -> bool:
    """Say whether a file is there and opens as Parquet."""
    try:
        pq.read_metadata(path)
    except (OSError, pa.ArrowException):
        return False
    return True


def _hash_in(name: str) -> str:
    """Return the hash in a data file's name, which is like `data/train-HASH.parquet`."""
    return name.removesuffix(".parquet").rpartition("-")[2]


@contextmanager
def staged(out: Path, classes: Sequence[ImageClass], force: bool) -> Iterator[Path]:
    """Yield a folder to write an export into. If the block succeeds, it replaces that in `out`."""
    identity = hashlib.sha256(bytes(out.resolve())).hexdigest()[:16]
    with file_lock(Path(tempfile.gettempdir(), f"imagenet-wiki-{identity}.lock"), str(out)):
        check_folder(out, classes, force)
        is_new = not out.exists()
        staging = out / _STAGING
        for folder in _DATA_FOLDERS:
            shutil.rmtree(staging / folder, ignore_errors=True)
            (staging / folder).mkdir(parents=True)
        try:
            yield staging
            _keep_edits_of_card(out, staging)
        except BaseException:
            shutil.rmtree(out if is_new else staging)
            raise
        _move_into_place(staging, out)


def _move_into_place(staging: Path, out: Path) -> None:
    """Move a finished export into `out`, its card last, and delete the old data files."""
    fresh = _data_files(staging)
    stale = _data_files(out) - fresh
    for name in [*fresh, LOCK, CARD]:
        (out / name).parent.mkdir(exist_ok=True)
        (staging / name).replace(out / name)
    for name in stale:
        (out / name).unlink()
        with suppress(OSError):  # A config's folder goes with its last file.
            (out / name).parent.rmdir()
    shutil.rmtree(staging)


def _keep_edits_of_card(out: Path, staging: Path) -> None:
    """Make in the staged card the edits that the user made to the card in `out`."""
    old = read_card(out)
    new = read_card(staging)
    if old and new:
        with_edits_of(old, new).write(staging)
    elif (out / CARD).exists():
        raise Error(f"{out / CARD} was replaced during the export, so it is left as it is.")


def write_parquet(
    staging: Path, stem: str, schema: pa.Schema, rows: Iterable[dict[str, Any]]
) -> str:
    """Write the rows as `stem-HASH.parquet`, and return that path within the dataset."""
    path = staging / f"{stem}.parquet"
    rest = iter(rows)
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=False) as writer:
        while group := list(islice(rest, _ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))
    name = f"{stem}-{file_digest(path)[:_DIGEST_DIGITS]}.parquet"
    path.replace(staging / name)
    return name


def _data_files(folder: Path) -> set[str]:
    """Return the paths, within a dataset's folder, of the data files that we wrote there."""
    names = (path.relative_to(folder).as_posix() for path in folder.glob("*/*.parquet"))
    return set(filter(DATA_FILE.fullmatch, names))
