"""The paper's own text, carried through a dump's XML character for character."""

import re

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.sections import Section
from imagenet_wiki.text.site import Site

_NOT_FOR_XML = re.compile("[&#\x00-\x08\x0b-\x1f\ufffe\uffff]")  # and `#`, which starts a redirect
_VARIANT = re.compile(r" \[\d+\]$")


def pack(text: str) -> str:
    return _NOT_FOR_XML.sub(lambda found: f"&#{ord(found[0])};", text)


def unpack(wikitext: str) -> str:
    return re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), wikitext)


def variant_title(title: str, number: int) -> str:
    """The title of a further text that goes by `title`. No real title has a square bracket."""
    return f"{title} [{number}]" if number > 1 else title


def read_paper_text(packed: str, title: str, site: Site, revision_id: int) -> Article:
    """The text is a title, then a line for each paragraph or `Section::::Name.` heading."""
    text = unpack(packed)
    lead, *rest = re.split(r"(?m)^Section::::(.*?)\.?[ \t\r]*$", text)
    first, _, below = lead.strip().partition("\n\n")
    sections = (
        Section("", 1, _lines(below or first)),
        *(Section(name, 2, _lines(body)) for name, body in zip(rest[::2], rest[1::2], strict=True)),
    )
    url = site.permalink(_VARIANT.sub("", title), revision_id)
    return Article(sections, title=title, url=url, verbatim=(text, lead.rstrip()))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("\n"))))
