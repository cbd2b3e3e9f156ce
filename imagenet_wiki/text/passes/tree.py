"""Render templates and links from mwparserfromhell's tree."""

import mwparserfromhell
from mwparserfromhell.nodes import Node, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from imagenet_wiki.text.limits import MAX_PARSED, enforce
from imagenet_wiki.text.marks import DEFERRED, GAP, HOLE, SEAM, UNWANTED
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.links import link_text
from imagenet_wiki.text.passes.wrappers import REACH, Place, has_prose_beside, prose_argument
from imagenet_wiki.text.templates import Call

PARSER_VERSION = mwparserfromhell.__version__

# Each of these can send the parser to the end of its input in search of a closer, once for
# every occurrence, or costs it a node. Later passes deal with them, so the parser gets stand-ins.
_RISKY, _STAND_INS = "<>{}[]:&\n", "\x10\x11\x12\x13\x14\x15\x16\x17\x18"
_MASK = str.maketrans(_RISKY, _STAND_INS)
_UNMASK = str.maketrans(_STAND_INS, _RISKY)


def mask(text: str) -> str:
    """The text between brackets, made safe to parse."""
    return text.translate(_MASK)


def expand_deferred(text: str, context: Context) -> str:
    marks = list(DEFERRED.finditer(text))
    sources = [context.held[int(mark[1])] for mark in marks]
    parts = sum(source.count(sign) for source in sources for sign in ("{{", "[[", "|"))
    enforce(parts, MAX_PARSED, "templates, links and their arguments in the prose")
    pieces = []
    before, position = "", 0
    for mark, source in zip(marks, sources, strict=True):
        between, position = text[position : mark.start()], mark.end()
        place = Place((before + between)[-REACH:], text[position : position + REACH])
        shown = _render(mwparserfromhell.parse(source, skip_style_tags=True), context, place)
        pieces += [between, shown if shown in (GAP, HOLE, UNWANTED) else SEAM + shown + SEAM]
        before = place.before + shown
    return "".join(pieces) + text[position:]


def _render(code: Wikicode, context: Context, place: Place) -> str:
    pieces = []
    before, nodes = place.before, code.nodes
    for number, node in enumerate(nodes, 1):
        if isinstance(node, Template | Wikilink):
            after = _source(nodes[number]) if number < len(nodes) else ""
            shown = _set_apart(_nested(node, context, Place(before, (after + place.after)[:REACH])))
        else:
            shown = _source(node)
        pieces.append(shown)
        before = (before + shown)[-REACH:]
    return "".join(pieces)


def _source(node: Node | Wikicode) -> str:
    return (node.value if isinstance(node, Text) else str(node)).translate(_UNMASK)


def _set_apart(shown: str) -> str:
    """Keep italics at the edge of a link or template from running into those around it."""
    if shown.startswith("'") or shown.endswith("'"):
        return SEAM + shown + SEAM
    return shown or GAP


def _nested(node: Template | Wikilink, context: Context, place: Place) -> str:
    if isinstance(node, Wikilink):
        label = None if node.text is None else _render(node.text, context, place)
        return link_text(_render(node.title, context, place), label)
    templates = context.language.templates
    name, first = templates.split_name(_render(node.name, context, place))
    if not templates.is_rendered(name):
        return _without_rule(node, name, context, place)
    # A parser function's first argument follows its colon: {{formatnum:48000}} has it as "0".
    arguments = {} if first is None else {"0": first}
    for parameter in node.params:
        value = _render(parameter.value, context, place)
        arguments[_source(parameter.name).strip()] = value.strip() if parameter.showkey else value
    shown = templates.expand(Call(name, arguments, context.title))
    if shown is None or templates.is_rough(name):
        context.dropped_templates[name] += 1
    return HOLE if shown is None else shown


def _without_rule(node: Template, name: str, context: Context, place: Place) -> str:
    is_silent = context.language.templates.is_silent(name)
    if not is_silent:  # Even if its prose is kept, for that is a guess.
        context.dropped_templates[name] += 1
    values = {_source(parameter.name).strip(): parameter.value for parameter in node.params}
    arguments = {key: _source(value) for key, value in values.items()}
    key = prose_argument(name, arguments, place, context.language)
    if key is None:
        return GAP if is_silent else HOLE
    shown = _render(values[key], context, place).strip(" ")
    before, after = (False, False) if is_silent else has_prose_beside(key, arguments)
    return (f"{HOLE} " if before else "") + shown + (f" {HOLE}" if after else "")
