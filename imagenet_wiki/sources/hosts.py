"""Looking a named dump up at Wikimedia, in both of its layouts, and at archive.org."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from imagenet_wiki.dumps.names import DumpName, choose_dump_files, stream_index_names
from imagenet_wiki.support.download import RemoteFile
from imagenet_wiki.support.http import TryAgain, Web, WebError

WIKIMEDIA_URL = "https://dumps.wikimedia.org"
ARCHIVE_URL = "https://archive.org"

_SUCCESSOR = "other/mediawiki_content_current"
_RUNS_IN_PROGRESS = 4  # how many of the newest runs may be unfinished, in the two layouts
_MOST_NAMED = 10
_SUM_LINE = re.compile(r"^([0-9a-fA-F]{32,64}) [ *]?(?:\./)?(\S+)", re.MULTILINE)

Listing = list[RemoteFile] | None  # None: the folder has no such listing


@dataclass(frozen=True)
class RemoteDump:
    name: DumpName
    files: tuple[RemoteFile, ...]
    indexes: tuple[RemoteFile, ...]  # one for each file, or none


def find_remote(web: Web, name: DumpName, mirror: str | None) -> RemoteDump | None:
    """None if every host says that it lacks the dump. A host that does not answer is an error."""
    if not name.date:
        for run in hosted_dumps(web, name.wiki, mirror)[:_RUNS_IN_PROGRESS]:
            if found := _find(web, run, mirror):
                return found
    return _find(web, name, mirror)


def hosted_dumps(web: Web, wiki: str, mirror: str | None) -> list[DumpName]:
    """The runs that Wikimedia or the mirror lists, newest first; none if it does not say."""
    dates = set()
    with suppress(WebError):
        for folder in (wiki, f"{_SUCCESSOR}/{wiki}"):
            page = web.read(f"{mirror or WIKIMEDIA_URL}/{folder}/") or b""
            dates.update(re.findall(rb'href="[^"]*?(\d{4})-?(\d\d)-?(\d\d)/?"', page))
    return [DumpName(wiki, b"-".join(date).decode()) for date in sorted(dates, reverse=True)]


def dumps_on_offer(web: Web, wiki: str, mirror: str | None) -> str:
    """A sentence that names the dumps to turn to."""
    names = [str(name) for name in hosted_dumps(web, wiki, mirror)[:_MOST_NAMED]] or [
        f"{wiki}-latest"
    ]
    if wiki == "enwiki" and not mirror:
        names.append("enwiki-20200101 (at archive.org; the nearest known to the paper's date)")
    return f"Dumps to give as --dump: {', '.join(names)}."


def _find(web: Web, name: DumpName, mirror: str | None) -> RemoteDump | None:
    wikimedia, archive = mirror or WIKIMEDIA_URL, mirror or ARCHIVE_URL
    lookups: list[tuple[str, Callable[[], Listing]]] = [
        (wikimedia, partial(_legacy, web, name, wikimedia)),
        (wikimedia, partial(_successor, web, name, wikimedia)),
        (archive, partial(_archived, web, name, archive)),
    ]
    if mirror:  # It may be no more than a folder of files.
        lookups.append((mirror, partial(_unlisted, web, name, mirror)))
    failures: dict[str, WebError] = {}
    for host, lookup in lookups:
        if isinstance(failures.get(host), TryAgain):
            continue
        try:
            files = {file.name: file for file in lookup() or []}
            series = [files[file] for file in choose_dump_files(name, files)]
            # A listing can outlive its files.
            if series and web.size(series[0].url) is not None:
                found = [
                    next(filter(None, map(files.get, stream_index_names(f.name))), None)
                    for f in series
                ]
                indexes = tuple(filter(None, found)) if all(found) else ()
                return RemoteDump(name, tuple(series), indexes)
        except WebError as failure:
            failures[host] = failure
    if failures:
        raise WebError("; ".join(map(str, failures.values())))
    return None


def _legacy(web: Web, name: DumpName, host: str) -> Listing:
    folder = f"{host}/{name.wiki}/{name.stamp}"

    def finished_files(status: Any) -> Iterable[RemoteFile]:
        for job in status["jobs"].values():
            for file, facts in job.get("files", {}).items() if job["status"] == "done" else ():
                yield _listed(f"{folder}/{file}", facts)

    listing = _from_json(web, f"{folder}/dumpstatus.json", finished_files)
    return _unlisted(web, name, folder) if listing is None else listing


def _successor(web: Web, name: DumpName, host: str) -> Listing:
    if not name.date:
        return None
    folder = f"{host}/{_SUCCESSOR}/{name.wiki}/{name.date}/xml/bzip2"
    # This file appears only once the export is complete.
    return [
        RemoteFile(url := f"{folder}/{file}", web.size(url) or 0, f"sha256:{digest}")
        for file, digest in _sums(web, f"{folder}/SHA256SUMS").items()
    ]


def _archived(web: Web, name: DumpName, host: str) -> Listing:
    folder = f"{host}/download/{name}"

    def files(item: Any) -> Iterable[RemoteFile]:  # An item that does not exist is `{}`.
        return (_listed(f"{folder}/{facts['name']}", facts) for facts in item.get("files", []))

    listing = _from_json(web, f"{host}/metadata/{name}", files)
    return _unlisted(web, name, folder) if listing is None else listing


def _unlisted(web: Web, name: DumpName, folder: str) -> Listing:
    """Ask for the whole dump by its usual names."""
    for form in ("pages-articles-multistream", "pages-articles"):
        whole = f"{name}-{form}.xml.bz2"
        if (size := web.size(f"{folder}/{whole}")) is not None:
            sums = _sums(web, f"{folder}/{name}-md5sums.txt")
            sizes = {whole: size} | {
                i: web.size(f"{folder}/{i}") for i in stream_index_names(whole)[:1]
            }
            return [
                _listed(f"{folder}/{file}", {"size": size, "md5": sums.get(file)})
                for file, size in sizes.items()
                if size is not None
            ]
    return None


def _from_json(web: Web, url: str, files: Callable[[Any], Iterable[RemoteFile]]) -> Listing:
    if (body := web.read(url)) is None:
        return None
    try:
        return list(files(json.loads(body)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise WebError(f"{url} is not the list of files that we expect there") from None


def _listed(url: str, facts: dict[str, Any]) -> RemoteFile:
    checksum = next((f"{kind}:{facts[kind]}" for kind in ("sha1", "md5") if facts.get(kind)), "")
    return RemoteFile(url, int(facts.get("size", 0)), checksum)


def _sums(web: Web, url: str) -> dict[str, str]:
    text = (web.read(url) or b"").decode(errors="replace")
    return {file: digest for digest, file in _SUM_LINE.findall(text)}
