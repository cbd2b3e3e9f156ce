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

# This file lists the parts in its folder that we downloaded with no checksum.
_UNVERIFIED_FILE = ".unverified.json"
_LINKS_FOLDER_HEX_DIGITS = 8


def download_folder(dump_dir: Path | None) -> Path:
    """Return the folder that dumps are downloaded to: `--dump-dir`, or else one in the cache."""
    return dump_dir or cache_folder() / "dumps"


def find_local(name: DumpName, dump_dir: Path | None) -> Path | None:
    """Return the dump's file or folder, in the current folder, `dump_dir` or the cache, or None."""
    for top in filter(None, (Path(), dump_dir, download_folder(None))):
        for folder in (top, top / str(name), top / name.wiki / name.stamp):
            present = [path.name for path in folder.glob("*.xml*") if path.is_file()]
            parts = choose_dump_files(name, present)
            if len(parts) == 1:
                return folder / parts[0]
            if parts:
                prefix = parts[0][: len(str(name))]
                is_only_dump = all(file.startswith(prefix) for file in present)
                return folder if is_only_dump else _folder_of_links(name, folder, parts)
    return None


def _folder_of_links(name: DumpName, folder: Path, parts: list[str]) -> Path:
    """Make a folder in the cache with a link to each of a dump's parts, and return it.

    A dump in parts is read as a whole folder, which must therefore hold no other dump.
    """
    digest = hashlib.sha256(repr((folder.resolve(), parts)).encode()).hexdigest()
    links = cache_folder() / "links" / f"{name}-{digest[:_LINKS_FOLDER_HEX_DIGITS]}"
    links.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if not (links / part).is_symlink():
            (links / part).symlink_to(folder.resolve() / part)
    return links


def newest_cached(wiki: str, dump_dir: Path | None) -> DumpName | None:
    """Return the name of the wiki's newest dump that was downloaded, whole or in part, or None."""
    names = []
    for top in (download_folder(dump_dir), download_folder(None)):
        names += [folder.name for folder in top.glob(f"{wiki}-{'[0-9]' * len('YYYYMMDD')}")]
    for header in extracts_folder().glob(f"{wiki}-[0-9]*/streams-*/*.xml"):
        names.append(header.parents[1].name)
    return parse_dump_name(max(names)) if names else None


def local_indexes(files: Sequence[Path]) -> list[Path]:
    """Return the index of bz2 streams that lies beside each file, or none unless all have one."""
    indexes = []
    for file in files:
        # The file may be a link, and its index beside the original.
        places = [
            path.with_name(index_name)
            for path in (file, file.resolve())
            for index_name in stream_index_names(path.name)
        ]
        present = [place for place in places if place.is_file()]
        if not present:
            return []
        indexes.append(present[0])
    return indexes


def download_indexes(web: Web, remote: RemoteDump, dump_dir: Path | None) -> list[Path]:
    """Download the indexes of a dump's bz2 streams, and return their paths."""
    folder = _unfinished_folder(remote, dump_dir)
    return download(web, remote.indexes, folder, f"the index of {remote.name}")


def download_dump(
    web: Web, remote: RemoteDump, dump_dir: Path | None, meanwhile: Callable[[DownloadBatch], None]
) -> Path:
    """Download a dump and return its folder, which gets the dump's name only once it is whole.

    `meanwhile` is run while the files arrive.
    """
    unfinished = _unfinished_folder(remote, dump_dir)
    folder = download_folder(dump_dir) / str(remote.name)
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    with file_lock(unfinished.with_name(f".{remote.name}.lock"), str(unfinished)):
        if all((folder / file.name).exists() for file in remote.files):
            return folder
        has_checksums = all(file.checksum for file in remote.files)
        if not has_checksums:
            warn(f"No checksum is published beside {remote.name}. The scan checks each bz2 block.")
        in_order = sorted(remote.files, key=lambda file: part_sort_key(file.name))
        paths = download(web, in_order, unfinished, str(remote.name), meanwhile)
        if not has_checksums:
            _check_headers(paths)
            ours = [path.name for path in paths if not (folder / path.name).exists()]
            write_json(unfinished / _UNVERIFIED_FILE, ours)
        (unfinished / ".lock").unlink(missing_ok=True)
        _move_files(unfinished, folder)
    return folder


def _check_headers(paths: Sequence[Path]) -> None:
    """Delete the first downloaded file that does not start as a dump does, and raise `WebError`."""
    for path in paths:
        try:
            open_dump(path)
        except Error as error:
            path.unlink()
            raise WebError(f"what came was discarded ({error})") from None


def _move_files(source: Path, target: Path) -> None:
    """Move a folder's files into another, and remove it. No file in `target` is overwritten."""
    if not target.exists():
        source.rename(target)
        return
    for path in source.iterdir():
        if (target / path.name).exists():  # The user's own copy stays.
            path.unlink()
        else:
            path.replace(target / path.name)
    source.rmdir()


@contextmanager
def damaged_download_discarded() -> Iterator[None]:
    """Delete a part that the block finds damaged, if we downloaded it with no checksum.

    Only a scan shows such damage. The other parts go back to being an unfinished download, so that
    the same command fetches just that one again.
    """
    try:
        yield
    except DamagedDump as error:
        record = error.path.with_name(_UNVERIFIED_FILE)
        ours = json.loads(record.read_bytes()) if record.exists() else []
        if error.path.name not in ours:
            raise
        folder = error.path.parent
        unfinished = folder.with_name(f"{folder.name}.partial")
        unfinished.mkdir(exist_ok=True)
        for name in ours:
            if (folder / name).exists():
                (folder / name).replace(unfinished / name)
        (unfinished / error.path.name).unlink()
        record.unlink()
        with suppress(OSError):  # The user may have other files in it.
            folder.rmdir()
        raise Error(
            f"{error.path.name} {error.fault}. It was discarded: run the same command again to "
            "download it anew."
        ) from None


def _unfinished_folder(remote: RemoteDump, dump_dir: Path | None) -> Path:
    """Return the folder that holds a dump's files until all of them have come."""
    return download_folder(dump_dir) / f"{remote.name}.partial"
