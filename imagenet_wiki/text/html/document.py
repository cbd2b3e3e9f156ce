"""Parse a page's HTML within the limits, and read what it says of itself."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from imagenet_wiki.text.limits import MAX_HTML_CHARACTERS, MAX_HTML_NESTING, enforce
from imagenet_wiki.text.marks import CONTROLS

Element = Any  # of lxml, which has no type annotations


@dataclass(frozen=True)
class Document:
    content: Element
    title: str
    language: str
    categories: tuple[str, ...]  # Only Parsoid's HTML has them.


def read_document(html: str) -> Document:
    from lxml import etree  # Most commands read no HTML.

    enforce(len(html), MAX_HTML_CHARACTERS, "characters of HTML")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(CONTROLS.sub("", html).lstrip("\ufeff").encode() or b" ", parser)
    if root is None:  # It has no element and no text.
        root = etree.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        enforce(depth, MAX_HTML_NESTING, "levels of nesting in HTML")
    # A page that was saved from a browser has the wiki's menus around its content.
    content, *_ = root.xpath("//*[@id='mw-content-text']") or root.xpath("body") or [root]
    languages = content.xpath("(. | div[contains(@class, 'mw-parser-output')])/@lang")
    links = root.xpath("//link[@rel='mw:PageProp/Category']/@href")
    is_redirect = root.xpath("//link[@rel='mw:PageProp/redirect'] | //div[@class='redirectMsg']")
    return Document(
        etree.Element("body") if is_redirect else content,
        title=root.findtext("head/title", "").strip(),
        language=str(languages[-1]) if languages else "",
        categories=tuple(dict.fromkeys(map(_category, links))),
    )


def _category(href: str) -> str:
    """`./Category:Red_foxes#sort key` is `Red foxes`."""
    return unquote(href.partition("#")[0]).partition(":")[2].replace("_", " ")


def classes_of(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def text_of(element: Element) -> str:
    return " ".join("".join(element.xpath(".//text()[not(parent::style)]")).split())
