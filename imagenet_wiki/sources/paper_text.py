"""The paper's own text, carried through a dump's XML character for character."""

import re

from imagenet_wiki.wiki import Site

# Under a name of its own, so that no decision made on Wikipedia's dumps alters the paper's data.
PAPER_SITE = Site(name="published_release")

_NOT_FOR_XML = re.compile("[&#\x00-\x08\x0b-\x1f\ufffe\uffff]")  # and `#`, which starts a redirect
_VARIANT = re.compile(r" \[\d+\]$")


def pack(text: str) -> str:
    return _NOT_FOR_XML.sub(lambda found: f"&#{ord(found[0])};", text)


def unpack(wikitext: str) -> str:
    return re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), wikitext)


def variant_title(title: str, number: int) -> str:
    """The title of a further text that goes by `title`. No real title has a square bracket."""
    return f"{title} [{number}]" if number > 1 else title


def wikipedia_title(title: str) -> str:
    return _VARIANT.sub("", title)
