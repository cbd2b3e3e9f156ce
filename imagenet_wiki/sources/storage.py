"""Named dumps on this machine: finding them, and downloading them to where they are found."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from imagenet_wiki.dumps.chunks import DamagedDump
from imagenet_wiki.dumps.dump import open_dump, part_sort_key
from imagenet_wiki.dumps.names import (
    DumpName,
    choose_dump_files,
    parse_dump_name,
    stream_index_names,
)
from imagenet_wiki.sources.hosts import RemoteDump
from imagenet_wiki.support import Error, cache_folder, file_lock, warn, write_json
from imagenet_wiki.support.download import DownloadBatch, download
from imagenet_wiki.support.http import Web, WebError
from imagenet_wiki.wiki.extract import extracts_folder

_UNVERIFIED = ".unverified.json"  # the parts in a folder that we downloaded with no checksum


def download_folder(dump_dir: Path | None) -> Path:
    return dump_dir or cache_folder() / "dumps"


def find_local(name: DumpName, dump_dir: Path | None) -> Path | None:
    """The dump's file or folder, in the current folder, `dump_dir` or the cache."""
    for top in filter(None, (Path(), dump_dir, download_folder(None))):
        for folder in (top, top / str(name), top / name.wiki / name.stamp):
            present = [path.name for path in folder.glob("*.xml*") if path.is_file()]
            if len(files := choose_dump_files(name, present)) == 1:
                return folder / files[0]
            if files:
                is_alone = all(file.startswith(files[0][: len(str(name))]) for file in present)
                return folder if is_alone else _linked(name, folder, files)
    return None


def _linked(name: DumpName, folder: Path, files: list[str]) -> Path:
    """A dump in parts is read from a folder that holds no other."""
    identity = hashlib.sha256(repr((folder.resolve(), files)).encode()).hexdigest()[:8]
    links = cache_folder() / "links" / f"{name}-{identity}"
    links.mkdir(parents=True, exist_ok=True)
    for file in files:
        if not (links / file).is_symlink():
            (links / file).symlink_to(folder.resolve() / file)
    return links


def newest_cached(wiki: str, dump_dir: Path | None) -> DumpName | None:
    tops = (download_folder(dump_dir), download_folder(None))
    folders = [folder for top in tops for folder in top.glob(f"{wiki}-{'[0-9]' * 8}")]
    folders += [
        header.parents[1] for header in extracts_folder().glob(f"{wiki}-[0-9]*/streams-*/*.xml")
    ]
    return parse_dump_name(max(folder.name for folder in folders)) if folders else None


def local_indexes(files: Sequence[Path]) -> list[Path]:
    """The index beside each file; none unless every file has one."""
    indexes = []
    for file in files:
        places = (
            p.with_name(name) for p in (file, file.resolve()) for name in stream_index_names(p.name)
        )
        if not (index := next(filter(Path.is_file, places), None)):
            return []
        indexes.append(index)
    return indexes


def download_indexes(web: Web, remote: RemoteDump, dump_dir: Path | None) -> list[Path]:
    return download(
        web, remote.indexes, _unfinished(remote, dump_dir), f"the index of {remote.name}"
    )


def download_dump(
    web: Web, remote: RemoteDump, dump_dir: Path | None, meanwhile: Callable[[DownloadBatch], None]
) -> Path:
    """The folder gets the dump's name only once it holds every part."""
    unfinished, folder = _unfinished(remote, dump_dir), download_folder(dump_dir) / str(remote.name)
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    with file_lock(unfinished.with_name(f".{remote.name}.lock"), str(unfinished)):
        if all((folder / file.name).exists() for file in remote.files):
            return folder
        is_verified = all(file.checksum for file in remote.files)
        if not is_verified:
            warn(f"No checksum is published beside {remote.name}. The scan checks each bz2 block.")
        in_order = sorted(remote.files, key=lambda file: part_sort_key(file.name))
        paths = download(web, in_order, unfinished, str(remote.name), meanwhile)
        for path in () if is_verified else paths:
            try:
                open_dump(path)
            except Error as error:
                path.unlink()
                raise WebError(f"what came was discarded ({error})") from None
        (unfinished / ".lock").unlink(missing_ok=True)
        if not is_verified:
            ours = [path.name for path in paths if not (folder / path.name).exists()]
            write_json(unfinished / _UNVERIFIED, ours)
        if folder.exists():
            for path in unfinished.iterdir():
                if (folder / path.name).exists():  # The user's own copy stays.
                    path.unlink()
                else:
                    path.replace(folder / path.name)
            unfinished.rmdir()
        else:
            unfinished.rename(folder)
    return folder


@contextmanager
def damaged_download_discarded() -> Iterator[None]:
    """A part with no checksum shows its damage only to the scan. Its download then goes on."""
    try:
        yield
    except DamagedDump as error:
        folder, record = error.path.parent, error.path.with_name(_UNVERIFIED)
        if not record.exists() or error.path.name not in (ours := json.loads(record.read_bytes())):
            raise
        unfinished = folder.with_name(f"{folder.name}.partial")
        unfinished.mkdir(exist_ok=True)
        for path in filter(Path.exists, (folder / name for name in ours)):
            path.replace(unfinished / path.name)
        (unfinished / error.path.name).unlink()
        record.unlink()
        with suppress(OSError):
            folder.rmdir()
        raise Error(
            f"{error.path.name} {error.fault}. It was discarded: run the same command again to "
            "download it anew."
        ) from None


def _unfinished(remote: RemoteDump, dump_dir: Path | None) -> Path:
    return download_folder(dump_dir) / f"{remote.name}.partial"
