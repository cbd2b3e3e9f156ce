"""Tell what is not prose: by an element's role, style and place, and by classes that wikis share.

Nothing here reads the words of a page, so it holds in any language.
"""

import re
import unicodedata

from imagenet_wiki.text.html.document import Element, classes_of, text_of

_NEVER_SHOWN = {"style", "script", "link", "meta", "head", "noscript", "template", "rt", "rp"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_ASIDE_CLASSES = {
    "noprint", "reference", "mw-ref", "mw-editsection", "mw-cite-backlink", "error", "sortkey",
    "mw-ext-cite-error", "geo-nondefault", "geo-multi-punct", "mw-indicators", "toc", "printfooter",
    "mw-kartographer-map",
}  # fmt: skip
_ERROR_CLASSES = {"error", "scribunto-error"}
_ASIDE_IDS = {"toc", "coordinates", "sous_titre_h1"}  # The last two are shown beside the title.
_PICTURES = {"img", "audio", "video", "svg", "figure-inline", "map"}
_BOX_TAGS = {"figure", "nav", "aside", "footer", "form"}
_BOX_ROLES = {"note", "navigation", "complementary", "contentinfo", "figure", "img", "alert"}
_BOX_CLASS = re.compile(
    r"(?<!quote)box|thumb|gallery|nav(?:frame|bar)|navigation|sidebar|hatnote|dablink|rellink|metadata"
    r"|noexcerpt|sister|stub|catlinks|portal|bandeau|authority|caption|legend|toccolours"
    r"|float(?:left|right)|noviewer|timeline|mw-collapsible",
    re.IGNORECASE,
)
_BOX_STYLE = re.compile(r"float\s*:\s*[lr]|position\s*:\s*absolute|border\s*:[^;]*solid")
_LAYOUT_TABLES = {"col-begin", "multicol", "cquote"}
_NOTES_CLASS = re.compile(r"\b(?:references|reflist|refbegin)\b")
_AUDIO_CLASSES = {"ext-phonos", "haudio", "audiolink", "IPA-label"}
_AUDIO_FILE = re.compile(r"\.(?:og[ga]|wav|mp3|flac|opus)$", re.IGNORECASE)
_LONGEST_PRONUNCIATION = 120  # characters, with its label


def is_aside(element: Element) -> bool:
    """What is hidden, or is left out in print, and the marks of footnotes and editors' notices."""
    if element.tag in _NEVER_SHOWN or _HIDDEN_STYLE.search(element.get("style", "")):
        return True
    if classes_of(element) & _ASIDE_CLASSES or element.get("id") in _ASIDE_IDS:
        return True
    if element.tag != "sup":
        return "mw:Extension/ref" in element.get("typeof", "").split()
    text, links = text_of(element), element.xpath(".//a/@href | parent::a/@href")
    is_mark = any("#" in link for link in links) or (links and not any(map(str.isalnum, text)))
    return bool(is_mark) or text.startswith("[")


def is_error(element: Element) -> bool:
    """Say whether the wiki shows an error in the place of a template's words, as Lua's are shown.

    An error in a footnote or a citation stands for no words of the article.
    """
    classes = classes_of(element)
    if not classes & _ERROR_CLASSES or "mw-ext-cite-error" in classes:
        return False
    return not _HIDDEN_STYLE.search(element.get("style", ""))


def is_picture(element: Element) -> bool:
    kinds = element.get("typeof", "")
    return element.tag in _PICTURES or "mw:File" in kinds or "mw:Image" in kinds


def is_box(element: Element) -> bool:
    """Of a block: a table, figure, infobox, hatnote or banner."""
    if element.tag == "table":
        return not classes_of(element) & _LAYOUT_TABLES
    if element.tag in _BOX_TAGS or element.get("role") in _BOX_ROLES:
        return True
    is_framed = element.tag in ("div", "ul") and _BOX_STYLE.search(element.get("style", ""))
    if not (is_framed or _BOX_CLASS.search(element.get("class", ""))):
        return False
    # A box that an editor left open holds the rest of the article.
    return not element.xpath(
        "self::blockquote | blockquote | .//h2[not(ancestor::table | parent::*[@id='toctitle'])]"
    )


def is_notes(element: Element) -> bool:
    """Of a block: the list of footnotes, or of the works that they cite."""
    return bool(_NOTES_CLASS.search(element.get("class", ""))) and element.find(".//h2") is None


def has_own_text(division: Element) -> bool:
    """Whether words that stand in a <div> outside any paragraph are prose, and not a notice."""
    if division.xpath("self::*[not(@class or @id)][not(.//table or .//img)]"):
        return not is_hatnote(division)
    if classes_of(division) & {"mw-parser-output", "poem", "center"}:
        return True
    # A quotation's author stands in it, beside it, or under it.
    quoted = "ancestor::blockquote | .//blockquote | preceding-sibling::*[1]/blockquote"
    return bool(division.xpath(f"{quoted} | .//math"))


def is_hatnote(element: Element) -> bool:
    """One without a class: a line in italics that links to another page."""
    if element.find(".//a") is None or not (italics := element.xpath("i | dd/i | span/i")):
        return False
    return len(italics) == 1 and text_of(italics[0]) == text_of(element).strip("→ ")


def is_pronunciation(element: Element) -> bool:
    """A recording or a transcription. One sound, such as /θ/, is a word of its sentence."""
    classes, href = classes_of(element), element.get("href", "")
    if classes & _AUDIO_CLASSES or _AUDIO_FILE.search(href) or href.endswith("respelling_key"):
        return True
    if not (classes & {"IPA", "API", "ipa"} or element.get("lang", "").endswith("fonipa")):
        return False
    sounds = sum(unicodedata.category(sign) in ("Ll", "Lu", "Lo") for sign in text_of(element))
    return sounds > (1 if element.xpath(".//a | parent::a") else 2)


def is_only_pronunciation(call: list[Element]) -> bool:
    """Whether all that a template gave is a pronunciation and its label."""
    inside = [e for element in call for e in element.iter()]
    if not any(map(is_pronunciation, inside)):
        return False
    has_a_name = any(
        e.tag == "b" or (e.get("lang") and not e.get("lang").endswith("fonipa")) for e in inside
    )
    return not has_a_name and sum(len(text_of(e)) for e in call) <= _LONGEST_PRONUNCIATION
