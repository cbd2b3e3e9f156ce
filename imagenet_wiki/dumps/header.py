"""A look at both ends of a dump file, which refuses a bad one before the long pass starts."""

import re
from contextlib import suppress
from xml.etree import ElementTree

from imagenet_wiki.dumps import bzip2
from imagenet_wiki.dumps.chunks import DumpFile, reading
from imagenet_wiki.support import Error
from imagenet_wiki.text.site import Site

CLOSING_TAG = b"</mediawiki>"
NO_CLOSING_TAG = "its XML ends without </mediawiki>"

_HEAD_BYTES = 2**18
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+<mediawiki[\s>]", re.DOTALL)
_STUB = re.compile(rb'<text(?![^>]*(?:bytes="0"|deleted))[^>]*\b(?:id|bytes|location)="[^>]*/>')
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_header(file: DumpFile) -> Site:
    if file.compression == "bz2":
        _check_last_stream(file)
    site = site_in(file)
    if file.seekable and not _tail(file).rstrip().endswith(CLOSING_TAG):
        raise file.truncated(NO_CLOSING_TAG)
    return site


def site_in(file: DumpFile) -> Site:
    """From the file's start alone."""
    head = _head(file)
    header = re.split(rb"<page>|</mediawiki>", head, maxsplit=1)[0]
    if re.search(rb"<!doctype html|<html", header[:2000], re.IGNORECASE):
        raise Error(
            f"{file.path} is an HTML page, not a dump: probably the error page of a failed "
            "download. Check the address, and download it again."
        )
    if b"<!DOCTYPE" in header or b"<!ENTITY" in header:
        raise Error(f"{file.path} declares a DOCTYPE or entities, which no MediaWiki dump does.")
    if not _ROOT.match(header):
        raise Error(
            f"{file.path} is not a MediaWiki XML dump: it does not start with <mediawiki> in "
            "UTF-8. Give a file such as enwiki-DATE-pages-articles.xml.bz2."
        )
    if b"</text>" not in head and _STUB.search(head):
        raise Error(
            f"{file.path} is a stub dump: it lists revisions, but has no text. "
            "Use a pages-articles dump."
        )
    try:
        return _site(ElementTree.fromstring(header + CLOSING_TAG))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise file.damaged("its start", f"the header cannot be read ({error})") from None


def _site(root: ElementTree.Element) -> Site:
    language = root.get(_XML_LANG) or "en"
    name = root.findtext("{*}siteinfo/{*}dbname") or f"{language}wiki"
    return Site(
        name=re.sub(r"\W", "_", name.strip()),  # It names the decision log's file.
        base=root.findtext("{*}siteinfo/{*}base") or f"https://{language}.wikipedia.org/wiki/",
        language_code=language,
        namespaces={
            int(space.attrib["key"]): space.text
            for space in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
            if space.text
        },
        capitalises=root.findtext("{*}siteinfo/{*}case") != "case-sensitive",
    )


def _head(file: DumpFile) -> bytes:
    with reading(file) as reader:
        if file.compression == "none":
            return reader.raw.read(_HEAD_BYTES)
        head = b""
        for _, data in reader.chunks():
            head += data[:_HEAD_BYTES]
            if len(head) >= _HEAD_BYTES:
                break
        return head


def _last_markers(file: DumpFile) -> list[bzip2.Marker]:
    with file.path.open("rb") as raw, suppress(bzip2.DamagedError):
        return list(bzip2.markers(raw, max(0, bzip2.content_end(raw) - bzip2.MAX_BLOCK_BYTES) * 8))
    return []


def _check_last_stream(file: DumpFile) -> None:
    last = _last_markers(file)[-1:]
    with file.path.open("rb") as raw:
        end = bzip2.content_end(raw)
    if not (last and last[0].ends_stream and end <= last[0].next_stream <= file.size):
        raise file.truncated("its last bz2 stream has no end")


def _tail(file: DumpFile) -> bytes:
    start = max(0, file.size - _HEAD_BYTES)
    if file.compression == "bz2":  # The closing tag may lie across the last two blocks.
        starts = [marker.bit for marker in _last_markers(file) if not marker.ends_stream]
        start = min(starts[-2:], default=file.size * 8)
    with reading(file) as reader:
        return b"".join(data for _, data in reader.chunks(start))
