"""Recognise the HTML elements that are not an article's prose: boxes, footnotes and the like.

They are known by their tag, role, style and place, and by CSS classes that wikis share. Nothing
here reads the words of a page, so it holds in any language.
"""

import re
import unicodedata

from imagenet_wiki.text.html.document import Element, classes_of, text_of

_INVISIBLE_TAGS = {"style", "script", "link", "meta", "head", "noscript", "template", "rt", "rp"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_ASIDE_CLASSES = {
    "noprint", "reference", "mw-ref", "mw-editsection", "mw-cite-backlink", "error", "sortkey",
    "mw-ext-cite-error", "geo-nondefault", "geo-multi-punct", "mw-indicators", "toc", "printfooter",
    "mw-kartographer-map",
}  # fmt: skip
_ERROR_CLASSES = {"error", "scribunto-error"}
# The last two are shown beside the page's title.
_ASIDE_IDS = {"toc", "coordinates", "sous_titre_h1"}
_PICTURE_TAGS = {"img", "audio", "video", "svg", "figure-inline", "map"}
_BOX_TAGS = {"figure", "nav", "aside", "footer", "form"}
_BOX_ROLES = {"note", "navigation", "complementary", "contentinfo", "figure", "img", "alert"}
# These are parts of the class names of boxes. A quote box is not among them, since it holds prose.
_BOX_CLASS = re.compile(
    r"(?<!quote)box|thumb|gallery|nav(?:frame|bar)|navigation|sidebar|hatnote|dablink|rellink|metadata"
    r"|noexcerpt|sister|stub|catlinks|portal|bandeau|authority|caption|legend|toccolours"
    r"|float(?:left|right)|noviewer|timeline|mw-collapsible",
    re.IGNORECASE,
)
_BOX_STYLE = re.compile(r"float\s*:\s*[lr]|position\s*:\s*absolute|border\s*:[^;]*solid")
# Tables of these classes only set prose in columns, or frame a quotation.
_LAYOUT_TABLE_CLASSES = {"col-begin", "multicol", "cquote"}
_FOOTNOTE_LIST_CLASS = re.compile(r"\b(?:references|reflist|refbegin)\b")
_AUDIO_CLASSES = {"ext-phonos", "haudio", "audiolink", "IPA-label"}
_AUDIO_FILE = re.compile(r"\.(?:og[ga]|wav|mp3|flac|opus)$", re.IGNORECASE)
_TRANSCRIPTION_CLASSES = {"IPA", "API", "ipa"}
# A template that gives more text than this says more than a pronunciation and its label.
_MAX_PRONUNCIATION_CHARACTERS = 120


def is_aside(element: Element) -> bool:
    """Say whether an element is hidden, left out in print, or the mark of a footnote or notice."""
    if element.tag in _INVISIBLE_TAGS or _HIDDEN_STYLE.search(element.get("style", "")):
        return True
    if classes_of(element) & _ASIDE_CLASSES or element.get("id") in _ASIDE_IDS:
        return True
    if element.tag == "sup":
        return _is_raised_note(element)
    return "mw:Extension/ref" in element.get("typeof", "").split()


def _is_raised_note(superscript: Element) -> bool:
    """Say whether a <sup> element is a footnote's mark or a notice, and not an exponent."""
    text = text_of(superscript)
    links = superscript.xpath(".//a/@href | parent::a/@href")
    leads_to_an_anchor = any("#" in link for link in links)
    is_linked_symbol = bool(links) and not any(map(str.isalnum, text))
    return leads_to_an_anchor or is_linked_symbol or text.startswith("[")


def is_error(element: Element) -> bool:
    """Say whether an element is an error message that the wiki shows for a template's words.

    An error in a footnote or a citation does not count, since it stands for no prose.
    """
    classes = classes_of(element)
    if not classes & _ERROR_CLASSES or "mw-ext-cite-error" in classes:
        return False
    return not _HIDDEN_STYLE.search(element.get("style", ""))


def is_picture(element: Element) -> bool:
    """Say whether an element is a picture, a recording or a video."""
    types = element.get("typeof", "")
    return element.tag in _PICTURE_TAGS or "mw:File" in types or "mw:Image" in types


def is_box(block: Element) -> bool:
    """Say whether a block element is a table, a figure, an infobox, a hatnote or a banner."""
    if block.tag == "table":
        return not classes_of(block) & _LAYOUT_TABLE_CLASSES
    if block.tag in _BOX_TAGS or block.get("role") in _BOX_ROLES:
        return True
    is_framed = block.tag in ("div", "ul") and _BOX_STYLE.search(block.get("style", ""))
    if not (is_framed or _BOX_CLASS.search(block.get("class", ""))):
        return False
    # A quotation is prose even in a frame. A box with a main heading in it was left open by an
    # editor, and holds the rest of the article.
    return not block.xpath(
        "self::blockquote | blockquote | .//h2[not(ancestor::table | parent::*[@id='toctitle'])]"
    )


def is_footnote_list(block: Element) -> bool:
    """Say whether a block element lists the footnotes, or the works that they cite."""
    return bool(_FOOTNOTE_LIST_CLASS.search(block.get("class", ""))) and block.find(".//h2") is None


def holds_loose_prose(div: Element) -> bool:
    """Say whether the words that stand in a <div>, outside any paragraph, are prose.

    In most they are a notice or a caption.
    """
    is_plain = div.xpath("self::*[not(@class or @id)][not(.//table or .//img)]")
    if is_plain:
        return not is_hatnote(div)
    if classes_of(div) & {"mw-parser-output", "poem", "center"}:
        return True
    # A quotation's author stands in it, beside it, or under it.
    near_a_quotation = "ancestor::blockquote | .//blockquote | preceding-sibling::*[1]/blockquote"
    return bool(div.xpath(f"{near_a_quotation} | .//math"))


def is_hatnote(element: Element) -> bool:
    """Say whether an element is wholly in italics and has a link, like "For the bird, see Crane".

    This finds the pointers to other pages that were typed by hand, and so have no class.
    """
    if element.find(".//a") is None:
        return False
    italics = element.xpath("i | dd/i | span/i")
    return len(italics) == 1 and text_of(italics[0]) == text_of(element).strip("→ ")


def is_pronunciation(element: Element) -> bool:
    """Say whether an element is a recording or a transcription of how a word sounds.

    A single sound, such as /θ/, does not count, since it is a word of its sentence.
    """
    classes = classes_of(element)
    href = element.get("href", "")
    if classes & _AUDIO_CLASSES or _AUDIO_FILE.search(href) or href.endswith("respelling_key"):
        return True
    if not (classes & _TRANSCRIPTION_CLASSES or element.get("lang", "").endswith("fonipa")):
        return False
    letters = sum(unicodedata.category(sign) in ("Ll", "Lu", "Lo") for sign in text_of(element))
    # Two letters may still be one sound, such as /tʃ/, unless they are linked.
    is_linked = element.xpath(".//a | parent::a")
    return letters > (1 if is_linked else 2)


def is_only_pronunciation(template_output: list[Element]) -> bool:
    """Say whether the elements that one template made are just a pronunciation and its label."""
    descendants = [descendant for element in template_output for descendant in element.iter()]
    if not any(map(is_pronunciation, descendants)) or any(map(_is_name, descendants)):
        return False
    length = sum(len(text_of(element)) for element in template_output)
    return length <= _MAX_PRONUNCIATION_CHARACTERS


def _is_name(element: Element) -> bool:
    """Say whether an element is bold, or is tagged with a language and is no transcription."""
    language = element.get("lang", "")
    return element.tag == "b" or (bool(language) and not language.endswith("fonipa"))
