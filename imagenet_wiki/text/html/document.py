"""Parse a page's HTML within the limits, and read its title, language and categories."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from imagenet_wiki.text.limits import MAX_HTML_CHARACTERS, MAX_HTML_NESTING, enforce_limit
from imagenet_wiki.text.marks import CONTROLS
from imagenet_wiki.text.variants import NESTING_LEVELS, shown_html

Element = Any  # an element of lxml, which has no type annotations


@dataclass(frozen=True)
class Document:
    """A parsed page. The strings are empty where the HTML does not state them."""

    content: Element  # the element that holds the article
    title: str
    language: str  # its code
    categories: tuple[str, ...]  # Only the HTML of MediaWiki's newer parser, Parsoid, has them.


def read_document(html: str) -> Document:
    """Parse a whole page or a fragment of one. A redirect gets an empty element as its content."""
    # lxml is imported late, because most commands read no HTML.
    from lxml import etree

    enforce_limit(len(html), MAX_HTML_CHARACTERS, "characters of HTML")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(CONTROLS.sub("", html).lstrip("\ufeff").encode() or b" ", parser)
    if root is None:
        # The HTML has no element and no text.
        root = etree.Element("html")
    _fill_in_variant_rules(root, parser)
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        enforce_limit(depth, MAX_HTML_NESTING, "levels of nesting in HTML")
    # A page that was saved from a browser has the wiki's menus around its content.
    content, *_ = root.xpath("//*[@id='mw-content-text']") or root.xpath("body") or [root]
    languages = content.xpath("(. | div[contains(@class, 'mw-parser-output')])/@lang")
    category_links = root.xpath("//link[@rel='mw:PageProp/Category']/@href")
    is_redirect = root.xpath("//link[@rel='mw:PageProp/redirect'] | //div[@class='redirectMsg']")
    return Document(
        etree.Element("body") if is_redirect else content,
        title=root.findtext("head/title", "").strip(),
        language=str(languages[-1]) if languages else "",
        categories=tuple(dict.fromkeys(map(_category_name, category_links))),
    )


def _fill_in_variant_rules(root: Element, parser: Any) -> None:
    """Put the words of each `-{…}-` rule into its element, which Parsoid has left empty."""
    from lxml import etree

    for _ in range(NESTING_LEVELS):
        for element in root.xpath("(//span | //div)[@data-mw-variant][not(node())]"):
            html = CONTROLS.sub("", shown_html(element.attrib.pop("data-mw-variant")))
            page = etree.fromstring(f"<div>{html}</div>".encode(errors="replace"), parser)
            words = page.find("body/div")
            element.text = words.text
            element.extend(words)


def _category_name(href: str) -> str:
    """Return the name in a link to a category: `./Category:Red_foxes#key` gives "Red foxes"."""
    return unquote(href.partition("#")[0]).partition(":")[2].replace("_", " ")


def classes_of(element: Element) -> set[str]:
    """Return an element's CSS classes."""
    return set(element.get("class", "").split())


def text_of(element: Element) -> str:
    """Return all the text within an element, with single spaces and without any style sheet."""
    return " ".join("".join(element.xpath(".//text()[not(parent::style)]")).split())
