"""Reading which wiki a dump file is of, and refusing a bad file before the long scan starts.

Only the two ends of the file are read.
"""

import re
from xml.etree import ElementTree

from imagenet_wiki.dumps import bzip2
from imagenet_wiki.dumps.chunks import DumpFile, open_reader
from imagenet_wiki.support import Error
from imagenet_wiki.text.site import Site

CLOSING_TAG = b"</mediawiki>"
NO_CLOSING_TAG = "its XML ends without </mediawiki>"

# How much XML is read at each end. The start must hold the whole header, and show some pages.
_END_BYTES = 2**18
# An HTML page is recognised by a tag this near its start.
_HTML_TAG_WITHIN_BYTES = 2000

_HTML_TAG = re.compile(rb"<!doctype html|<html", re.IGNORECASE)
_END_OF_HEADER = re.compile(rb"<page>|</mediawiki>")
_ROOT_TAG = re.compile(
    rb"(?:\xef\xbb\xbf)?"  # UTF-8's byte order mark
    rb"(?:\s|<\?.*?\?>|<!--.*?-->)*+"  # spaces, declarations and comments
    rb"<mediawiki[\s>]",
    re.DOTALL,
)
# A <text ... /> that only points to its content. An empty or a deleted text does not count.
_STUB_TEXT_TAG = re.compile(
    rb'<text(?![^>]*(?:bytes="0"|deleted))[^>]*\b(?:id|bytes|location)="[^>]*/>'
)
# ElementTree's name for the attribute `xml:lang`.
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def check_file_and_read_site(file: DumpFile) -> Site:
    """Return the wiki that a file's header describes. Raise Error unless it is a complete dump.

    The end of a gz or xz file is not checked, since reaching it takes a whole pass.
    """
    if file.compression == "bz2":
        _check_last_stream(file)
    site = read_site(file)
    if file.seekable and not _read_end(file).rstrip().endswith(CLOSING_TAG):
        raise file.truncation_error(NO_CLOSING_TAG)
    return site


def read_site(file: DumpFile) -> Site:
    """Return the wiki that a file's header describes. The rest of the file need not exist yet."""
    start = _read_start(file)
    header = _END_OF_HEADER.split(start, maxsplit=1)[0]
    _check_is_mediawiki_xml(file, header)
    if b"</text>" not in start and _STUB_TEXT_TAG.search(start):
        raise Error(
            f"{file.path} is a stub dump: it lists revisions, but has no text. "
            "Use a pages-articles dump."
        )
    try:
        return _site_from_xml(ElementTree.fromstring(header + CLOSING_TAG))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise file.corruption_error("its start", f"the header cannot be read ({error})") from None


def _check_is_mediawiki_xml(file: DumpFile, header: bytes) -> None:
    """Raise Error unless `header`, the file's content before any page, starts as a dump does."""
    if _HTML_TAG.search(header[:_HTML_TAG_WITHIN_BYTES]):
        raise Error(
            f"{file.path} is an HTML page, not a dump: probably the error page of a failed "
            "download. Check the address, and download it again."
        )
    if b"<!DOCTYPE" in header or b"<!ENTITY" in header:
        raise Error(f"{file.path} declares a DOCTYPE or entities, which no MediaWiki dump does.")
    if not _ROOT_TAG.match(header):
        raise Error(
            f"{file.path} is not a MediaWiki XML dump: it does not start with <mediawiki> in "
            "UTF-8. Give a file such as enwiki-DATE-pages-articles.xml.bz2."
        )


def _site_from_xml(root: ElementTree.Element) -> Site:
    """Return the wiki that a <mediawiki> element describes. Wikipedia's values fill any gaps."""
    language = root.get(_XML_LANG) or "en"
    name = root.findtext("{*}siteinfo/{*}dbname") or f"{language}wiki"
    return Site(
        # The name must be safe in a path, since the decision log's file is named for it.
        name=re.sub(r"\W", "_", name.strip()),
        base=root.findtext("{*}siteinfo/{*}base") or f"https://{language}.wikipedia.org/wiki/",
        language_code=language,
        namespaces={
            int(namespace.attrib["key"]): namespace.text
            for namespace in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
            if namespace.text
        },
        capitalises=root.findtext("{*}siteinfo/{*}case") != "case-sensitive",
    )


def _read_start(file: DumpFile) -> bytes:
    """Return the start of the file's XML: at least _END_BYTES, if it has so much."""
    with open_reader(file) as reader:
        if file.compression == "none":
            # `chunks` would call a UTF-16 file corrupt for its zeros, where we can say more.
            return reader.raw.read(_END_BYTES)
        xml = b""
        for _, data in reader.chunks():
            xml += data[:_END_BYTES]
            if len(xml) >= _END_BYTES:
                break
        return xml


def _read_end(file: DumpFile) -> bytes:
    """Return the end of the XML in a plain or bz2 file."""
    if file.compression == "bz2":
        # The closing tag may lie across the last two blocks.
        block_starts = [marker.bit for marker in _last_markers(file) if not marker.ends_stream]
        anchor = min(block_starts[-2:], default=file.size * 8)
    else:
        anchor = max(0, file.size - _END_BYTES)
    with open_reader(file) as reader:
        return b"".join(data for _, data in reader.chunks(anchor))


def _last_markers(file: DumpFile) -> list[bzip2.Marker]:
    """Return the markers of blocks and stream ends near the end of a bz2 file; none if damaged."""
    with file.path.open("rb") as raw:
        start_byte = max(0, bzip2.content_end(raw) - bzip2.MAX_BLOCK_BYTES)
        try:
            return list(bzip2.find_markers(raw, start_byte * 8))
        except bzip2.DamagedError:
            return []


def _check_last_stream(file: DumpFile) -> None:
    """Raise Error unless a bz2 file ends with the end of a stream, and then at most padding."""
    markers = _last_markers(file)
    with file.path.open("rb") as raw:
        content_end = bzip2.content_end(raw)
    if markers and markers[-1].ends_stream and content_end <= markers[-1].next_stream <= file.size:
        return
    raise file.truncation_error("its last bz2 stream has no end")
