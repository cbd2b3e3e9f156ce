"""Comments, and tags such as <ref> and <nowiki> whose content is not the page's own wikitext."""

import re

from imagenet_wiki.text.inline import decode_entities
from imagenet_wiki.text.marks import BREAK, GAP, SEAM, line_end
from imagenet_wiki.text.passes.context import Context

_DROPPED = (
    "ref|references|gallery|imagemap|timeline|graph|score|hiero|mapframe|maplink|inputbox"
    "|categorytree|templatedata|templatestyles|indicator|includeonly|section|style|script"
)
_LITERAL = "nowiki|math|chem|ce|pre|source|syntaxhighlight"
_OPENER = re.compile(
    rf"<(?:!--|({_DROPPED}|{_LITERAL}|poem)(?=[\s/>]|\Z)([^<>]*+)>?)", re.IGNORECASE | re.ASCII
)
_CLOSERS = {
    name: re.compile(rf"</{name}\s*+>", re.IGNORECASE)
    for name in f"{_DROPPED}|{_LITERAL}|poem".split("|")
}
# Footnotes do not nest: where a second one opens, the first was left unclosed.
_CLOSERS["ref"] = re.compile(r"<(?:/ref\s*+>|ref[\s>])", re.IGNORECASE)
_REST_OF_NOTE = re.compile(r"(?:[^<\n]++|<(?!ref)|\n(?=[ \t]*+[|}]))*+", re.IGNORECASE)
_REST_OF_BLOCK = re.compile(r"(?:[^\n]++|\n(?![\n=]))*+")
_BLANK_TO_LINE_END = re.compile(r"[ \t]*+\n")


def strip_extension_tags(text: str, context: Context) -> str:
    pieces = []
    position = 0
    never_closed = set()
    while opener := _OPENER.search(text, position):
        pieces.append(text[position : opener.start()])
        position = opener.end()
        if not opener[1]:
            position = _after_comment(text, opener.start())
            continue
        name, attributes = opener[1].lower(), opener[2]
        if not opener[0].endswith(">"):  # Cut off, or mistyped: the tag ends with its line.
            position = opener.start() + len(opener[0].partition("\n")[0])
        if attributes.rstrip().endswith("/"):
            pieces.append(SEAM if name == "nowiki" else GAP)
            continue
        closer = None if name in never_closed else _CLOSERS[name].search(text, position)
        if closer and closer[0].startswith("</"):
            pieces.append(_element(name, attributes, text[position : closer.start()], context))
            position = closer.end()
            continue
        if not closer:
            never_closed.add(name)
        context.count_unclosed()
        pieces.append(GAP)
        position = _after_unclosed(name, attributes, text, position)
    pieces.append(text[position:])
    return "".join(pieces)


def _after_comment(text: str, start: int) -> int:
    end = text.find("-->", start + 4)
    if end < 0:
        return len(text)
    # A comment on a line of its own takes the line with it, and so does not end a paragraph.
    rest = _BLANK_TO_LINE_END.match(text, end + 3)
    return rest.end() if rest and text[start - 1 : start] == "\n" else end + 3


def _after_unclosed(name: str, attributes: str, text: str, position: int) -> int:
    if name in ("nowiki", "poem", "pre"):
        return position
    # Before the last line, <ref name=x> is most often a reuse that lacks its slash.
    if name == "ref" and attributes.strip() and line_end(text, position) < len(text) - 1:
        return position
    rest = (_REST_OF_NOTE if name in ("ref", "math") else _REST_OF_BLOCK).match(text, position)
    return rest.end() if rest else position


def _element(name: str, attributes: str, content: str, context: Context) -> str:
    if name == "poem":
        lines = strip_extension_tags(content, context).strip().split("\n")
        return "<p>" + BREAK.join(line.lstrip(": ") for line in lines) + "</p>"
    if name == "nowiki":
        if not content.strip():
            return SEAM + content[:1] + SEAM
        return context.literal(re.sub(r"\s+", " ", decode_entities(content)))
    if name in ("math", "chem", "ce"):
        return context.literal(" ".join(content.split()))
    if name in ("pre", "source", "syntaxhighlight"):
        code = context.literal((decode_entities(content) if name == "pre" else content).strip("\n"))
        return code if "inline" in attributes else f"<p>{code}</p>"
    return GAP
