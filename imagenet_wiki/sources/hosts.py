"""Looking a named dump up at Wikimedia, in both of its layouts, and at archive.org.

A *run* is a wiki's dump of one date. Wikimedia keeps its old kind of run under the wiki's name, and
the new kind, which replaces it, in a folder apart. A mirror may have any of the three layouts.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from imagenet_wiki.dumps.names import DumpName, choose_dump_files, stream_index_names
from imagenet_wiki.support.download import RemoteFile
from imagenet_wiki.support.http import TryAgain, Web, WebError

WIKIMEDIA_URL = "https://dumps.wikimedia.org"
ARCHIVE_URL = "https://archive.org"

_NEW_LAYOUT_FOLDER = "other/mediawiki_content_current"
# So many of the newest runs may be unfinished, in the two layouts together.
_RUNS_IN_PROGRESS = 4
_RUNS_NAMED_IN_ADVICE = 10
_LINK_TO_RUN = re.compile(rb'href="[^"]*?(\d{4})-?(\d\d)-?(\d\d)/?"')
# This is a line as md5sum and sha256sum write it: the digest, and then the file's name.
_CHECKSUM_LINE = re.compile(r"^([0-9a-fA-F]{32,64}) [ *]?(?:\./)?(\S+)", re.MULTILINE)

# The files of a run, or None if the host has no list of them.
Listing = list[RemoteFile] | None


@dataclass(frozen=True)
class RemoteDump:
    """The files of a dump at some host."""

    name: DumpName
    files: tuple[RemoteFile, ...]
    indexes: tuple[RemoteFile, ...]  # of its bz2 streams: one for each file, or none


def find_remote(web: Web, name: DumpName, mirror: str | None) -> RemoteDump | None:
    """Return the dump of this name, or the newest finished one if the name has no date.

    Return None if every host says that it lacks the dump. Raise `WebError` if one does not answer.
    """
    if not name.date:
        for run in hosted_dumps(web, name.wiki, mirror)[:_RUNS_IN_PROGRESS]:
            if found := _find_run(web, run, mirror):
                return found
    return _find_run(web, name, mirror)


def hosted_dumps(web: Web, wiki: str, mirror: str | None) -> list[DumpName]:
    """Return the runs that Wikimedia or the mirror lists, newest first, or none if it fails to."""
    dates = set()
    with suppress(WebError):
        for folder in (wiki, f"{_NEW_LAYOUT_FOLDER}/{wiki}"):
            page = web.read(f"{mirror or WIKIMEDIA_URL}/{folder}/") or b""
            dates.update(_LINK_TO_RUN.findall(page))
    return [DumpName(wiki, b"-".join(date).decode()) for date in sorted(dates, reverse=True)]


def dumps_on_offer(web: Web, wiki: str, mirror: str | None) -> str:
    """Return a sentence that names the dumps of this wiki that a user can turn to."""
    names = [str(name) for name in hosted_dumps(web, wiki, mirror)[:_RUNS_NAMED_IN_ADVICE]]
    if not names:
        names.append(f"{wiki}-latest")
    if wiki == "enwiki" and not mirror:
        names.append("enwiki-20200101 (at archive.org; the nearest known to the paper's date)")
    return f"Dumps to give as --dump: {', '.join(names)}."


def _find_run(web: Web, name: DumpName, mirror: str | None) -> RemoteDump | None:
    """Try each host and layout in turn, and return the first that has this run, or None."""
    wikimedia = mirror or WIKIMEDIA_URL
    archive = mirror or ARCHIVE_URL
    lookups: list[tuple[str, Callable[[Web, DumpName, str], Listing]]] = [
        (wikimedia, _list_old_layout),
        (wikimedia, _list_new_layout),
        (archive, _list_archive_item),
    ]
    if mirror:  # It may be no more than a folder of files.
        lookups.append((mirror, _list_usual_names))
    failures: dict[str, WebError] = {}
    for host, list_files in lookups:
        if isinstance(failures.get(host), TryAgain):
            continue
        try:
            dump = _dump_among(list_files(web, name, host) or [], name)
            # A listing can outlive its files.
            if dump and web.size(dump.files[0].url) is not None:
                return dump
        except WebError as failure:
            failures[host] = failure
    if failures:
        raise WebError("; ".join(map(str, failures.values())))
    return None


def _dump_among(listing: list[RemoteFile], name: DumpName) -> RemoteDump | None:
    """Pick the articles' files and their indexes out of a run's files, or return None."""
    file_by_name = {file.name: file for file in listing}
    parts = [file_by_name[part] for part in choose_dump_files(name, file_by_name)]
    if not parts:
        return None
    indexes = []
    for part in parts:
        present = [index for index in stream_index_names(part.name) if index in file_by_name]
        if not present:
            return RemoteDump(name, tuple(parts), indexes=())
        indexes.append(file_by_name[present[0]])
    return RemoteDump(name, tuple(parts), tuple(indexes))


def _list_old_layout(web: Web, name: DumpName, host: str) -> Listing:
    """Return the finished files of a run of Wikimedia's old kind, by its dumpstatus.json."""
    folder = f"{host}/{name.wiki}/{name.stamp}"

    def finished_files(status: Any) -> Iterable[RemoteFile]:
        for job in status["jobs"].values():
            if job["status"] == "done":
                for file, facts in job.get("files", {}).items():
                    yield _remote_file(f"{folder}/{file}", facts)

    listing = _read_listing(web, f"{folder}/dumpstatus.json", finished_files)
    return _list_usual_names(web, name, folder) if listing is None else listing


def _list_new_layout(web: Web, name: DumpName, host: str) -> Listing:
    """Return the files of a run of Wikimedia's new kind, by its list of checksums."""
    if not name.date:
        return None
    folder = f"{host}/{_NEW_LAYOUT_FOLDER}/{name.wiki}/{name.date}/xml/bzip2"
    files = []
    # This list appears only once the export is complete.
    for file, digest in _read_checksums(web, f"{folder}/SHA256SUMS").items():
        url = f"{folder}/{file}"
        files.append(RemoteFile(url, web.size(url) or 0, f"sha256:{digest}"))
    return files


def _list_archive_item(web: Web, name: DumpName, host: str) -> Listing:
    """Return the files of archive.org's item that has the dump's name."""
    folder = f"{host}/download/{name}"

    def files_of(item: Any) -> Iterable[RemoteFile]:
        # An item that does not exist is `{}`.
        for facts in item.get("files", []):
            yield _remote_file(f"{folder}/{facts['name']}", facts)

    listing = _read_listing(web, f"{host}/metadata/{name}", files_of)
    return _list_usual_names(web, name, folder) if listing is None else listing


def _list_usual_names(web: Web, name: DumpName, folder: str) -> Listing:
    """Look for the whole dump and its index under their usual names, in a folder with no list."""
    for form in ("pages-articles-multistream", "pages-articles"):
        whole = f"{name}-{form}.xml.bz2"
        sizes = {whole: web.size(f"{folder}/{whole}")}
        if sizes[whole] is None:
            continue
        checksums = _read_checksums(web, f"{folder}/{name}-md5sums.txt")
        index_names = stream_index_names(whole)
        if index_names:
            sizes[index_names[0]] = web.size(f"{folder}/{index_names[0]}")
        return [
            _remote_file(f"{folder}/{file}", {"size": size, "md5": checksums.get(file)})
            for file, size in sizes.items()
            if size is not None
        ]
    return None


def _read_listing(web: Web, url: str, files_of: Callable[[Any], Iterable[RemoteFile]]) -> Listing:
    """Return the files that `files_of` finds in the JSON at `url`, or None if that is missing."""
    body = web.read(url)
    if body is None:
        return None
    try:
        return list(files_of(json.loads(body)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise WebError(f"{url} is not the list of files that we expect there") from None


def _remote_file(url: str, facts: dict[str, Any]) -> RemoteFile:
    """Return the file at `url`, with the size and the best checksum that a listing gives."""
    size = int(facts.get("size", 0))
    for algorithm in ("sha1", "md5"):
        if facts.get(algorithm):
            return RemoteFile(url, size, f"{algorithm}:{facts[algorithm]}")
    return RemoteFile(url, size, "")


def _read_checksums(web: Web, url: str) -> dict[str, str]:
    """Return the digests in a list of checksums by file name, or none if the list is missing."""
    text = (web.read(url) or b"").decode(errors="replace")
    return {file: digest for digest, file in _CHECKSUM_LINE.findall(text)}
