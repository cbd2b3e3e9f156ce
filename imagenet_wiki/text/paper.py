"""The article texts that were published with the ImageNet-Wiki paper.

They are plain text and not wikitext. Like every source they are stored as a dump, so they are
escaped to pass through its XML character for character, and are read back here as articles.
"""

import re

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.sections import Section
from imagenet_wiki.text.site import Site

# XML cannot hold these control characters. `&` starts an escape, and `#` would start a redirect.
_NEEDS_ESCAPING = re.compile("[&#\x00-\x08\x0b-\x1f\ufffe\uffff]")
_VARIANT_NUMBER = re.compile(r" \[\d+\]$")
_HEADING_LINE = re.compile(r"(?m)^Section::::(.*?)\.?[ \t\r]*$")


def escape_paper_text(text: str) -> str:
    """Write each character that a dump cannot carry as a numeric reference, such as `&#35;`."""
    return _NEEDS_ESCAPING.sub(lambda character: f"&#{ord(character[0])};", text)


def unescape_paper_text(escaped: str) -> str:
    """Return the text that `escape_paper_text` was given."""
    return re.sub(r"&#(\d+);", lambda reference: chr(int(reference[1])), escaped)


def variant_title(title: str, number: int) -> str:
    """Return a unique title for one of several texts that share a title. `number` counts from 1.

    The first keeps the title, and the second is "Title [2]". No real title has a square bracket.
    """
    return f"{title} [{number}]" if number > 1 else title


def read_paper_text(escaped: str, title: str, site: Site, revision_id: int) -> Article:
    """Return one of the paper's texts as an article whose `text` is exactly what was published.

    Such a text is its title, a blank line, and then a line for each paragraph or heading. A
    heading reads `Section::::Name.`.
    """
    text = unescape_paper_text(escaped)
    lead, *headings_and_bodies = _HEADING_LINE.split(text)
    first_block, _, below_title = lead.strip().partition("\n\n")
    sections = [Section("", 1, _paragraphs(below_title or first_block))]
    for heading, body in zip(headings_and_bodies[::2], headings_and_bodies[1::2], strict=True):
        sections.append(Section(heading, 2, _paragraphs(body)))
    url = site.permalink(_VARIANT_NUMBER.sub("", title), revision_id)
    return Article(tuple(sections), title=title, url=url, verbatim=(text, lead.rstrip()))


def _paragraphs(text: str) -> tuple[str, ...]:
    """Return the lines that are not blank, stripped. Each is a paragraph."""
    return tuple(filter(None, map(str.strip, text.split("\n"))))
