"""The dataset's folder, which holds a whole dataset at every moment of an export.

Data files carry a hash of their content in their names, and the card lists them. So new files can
lie beside the old until the card is replaced, and `datasets` never serves a stale cache.
"""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from imagenet_wiki.dataset.schema import FORMAT
from imagenet_wiki.support import Error, file_digest, locked

CARD = "README.md"
LOCK = "imagenet-wiki.lock"
OUR_KEY = "imagenet_wiki"  # in the card's YAML: it marks an export, and holds its format
DATA_FILE = re.compile(r"(data|articles|1k|languages)/[a-z]+-[0-9a-f]{16}\.parquet")

_STAGING = ".imagenet-wiki-staging"
_ROWS_PER_GROUP = 250


def read_metadata(out: Path) -> dict[str, Any] | None:
    """The YAML of an export's card; None if `out` is not an export."""
    with suppress(OSError, ValueError, yaml.YAMLError):
        front = re.match(r"---\n(.*?)\n---\n", (out / CARD).read_text("utf-8-sig"), re.DOTALL)
        metadata = yaml.safe_load(front[1]) if front else None
        if isinstance(metadata, dict) and isinstance(metadata.get(OUR_KEY), dict):
            return metadata
    return None


def check_replaceable(out: Path) -> None:
    if metadata := read_metadata(out):
        if metadata[OUR_KEY].get("format") not in range(FORMAT + 1):
            raise Error(f"{out} was exported by a newer imagenet-wiki. Choose another --out.")
    elif out.exists() and not (out.is_dir() and _is_empty_or_unfinished(out)):
        raise Error(
            f"{out} exists, and is not a dataset that imagenet-wiki exported, so it is left as it "
            "is. Choose another folder with --out."
        )


def reviewed_in(out: Path) -> set[str]:
    """The reviewed classes of an export, as far as it can be read."""
    found = set()
    for name in _data_files(out):
        with suppress(OSError, pa.ArrowException):
            if name.startswith("data/"):
                rows = pq.read_table(out / name, columns=["wnid", "status"]).to_pylist()
                found |= {row["wnid"] for row in rows if row["status"] == "reviewed"}
    return found


def _is_empty_or_unfinished(out: Path) -> bool:
    return not any(out.iterdir()) or ((out / _STAGING).is_dir() and not (out / CARD).exists())


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a folder to write an export into. If the block succeeds, it replaces that in `out`."""
    identity = hashlib.sha256(bytes(out.resolve())).hexdigest()[:16]
    with locked(Path(tempfile.gettempdir(), f"imagenet-wiki-{identity}.lock"), str(out)):
        check_replaceable(out)
        is_new = not out.exists()
        staging = out / _STAGING
        for folder in ("data", "articles", "1k", "languages"):
            shutil.rmtree(staging / folder, ignore_errors=True)
            (staging / folder).mkdir(parents=True)
        try:
            yield staging
        except BaseException:
            shutil.rmtree(out if is_new else staging)
            raise
        stale = _data_files(out) - (fresh := _data_files(staging))
        for name in [*fresh, LOCK, CARD]:
            (out / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(out / name)
        for name in stale:
            (out / name).unlink()
            with suppress(OSError):  # It goes with its last file.
                (out / name).parent.rmdir()
        shutil.rmtree(staging)


def write_parquet(
    staging: Path, stem: str, schema: pa.Schema, rows: Iterable[dict[str, Any]]
) -> str:
    """Write the rows, and return the file's path within the dataset."""
    path, rest = staging / f"{stem}.parquet", iter(rows)
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=False) as writer:
        while group := list(islice(rest, _ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))
    name = f"{stem}-{file_digest(path)[:16]}.parquet"
    path.replace(staging / name)
    return name


def _data_files(folder: Path) -> set[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.glob("*/*.parquet"))
    return set(filter(DATA_FILE.fullmatch, names))
