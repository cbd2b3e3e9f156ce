"""The pass that renders the templates and links that brackets.py set aside behind placeholders.

Each is parsed by mwparserfromhell and rendered from the inside out. The results hold invisible
marks for later passes: DROPPED where a template showed no prose, LOST_WORDS where it may have shown
words that we cannot render, and SEPARATOR to keep neighbouring markup apart.
"""

import mwparserfromhell
from mwparserfromhell.nodes import Node, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.limits import MAX_PARSED, enforce_limit
from imagenet_wiki.text.marks import DEFERRED, DROPPED, LOST_WORDS, SEPARATOR, SKIPPED_WORDS
from imagenet_wiki.text.passes.links import link_text
from imagenet_wiki.text.passes.unknown_templates import (
    NEARBY_CHARACTERS,
    Surroundings,
    find_prose_argument,
    has_prose_beside,
)
from imagenet_wiki.text.templates import Call

PARSER_VERSION = mwparserfromhell.__version__

# Each of these characters costs the parser a node, or can send it to the end of its input in search
# of a closer. Later passes deal with them, so the parser gets control characters in their place.
_COSTLY_CHARACTERS = "<>{}[]:&\n"
_STAND_INS = "\x10\x11\x12\x13\x14\x15\x16\x17\x18"
_MASK = str.maketrans(_COSTLY_CHARACTERS, _STAND_INS)
_UNMASK = str.maketrans(_STAND_INS, _COSTLY_CHARACTERS)


def mask(text: str) -> str:
    """Hide from the parser the characters that would make it slow. Rendering restores them."""
    return text.translate(_MASK)


def expand_deferred(text: str, context: RenderContext) -> str:
    """Replace the placeholder of each template or link with the text that a reader sees."""
    placeholders = list(DEFERRED.finditer(text))
    sources = [context.set_aside[int(placeholder[1])] for placeholder in placeholders]
    node_count = sum(source.count(sign) for source in sources for sign in ("{{", "[[", "|"))
    enforce_limit(node_count, MAX_PARSED, "templates, links and their arguments in the prose")
    pieces = []
    rendered_before = ""
    position = 0
    for placeholder, source in zip(placeholders, sources, strict=True):
        between = text[position : placeholder.start()]
        position = placeholder.end()
        around = Surroundings(
            before=(rendered_before + between)[-NEARBY_CHARACTERS:],
            after=text[position : position + NEARBY_CHARACTERS],
        )
        shown = _render_nodes(mwparserfromhell.parse(source, skip_style_tags=True), context, around)
        is_only_a_mark = shown in (DROPPED, LOST_WORDS, SKIPPED_WORDS)
        pieces += [between, shown if is_only_a_mark else SEPARATOR + shown + SEPARATOR]
        rendered_before = around.before + shown
    return "".join(pieces) + text[position:]


def _render_nodes(code: Wikicode, context: RenderContext, around: Surroundings) -> str:
    """Render parsed wikitext: text stays, and templates and links become what they show.

    `around` is the text on each side of `code`, by which a template without a rule is judged.
    """
    pieces = []
    before = around.before
    nodes = code.nodes
    for index, node in enumerate(nodes):
        if isinstance(node, Template | Wikilink):
            next_text = _unmasked(nodes[index + 1]) if index + 1 < len(nodes) else ""
            around_node = Surroundings(before, (next_text + around.after)[:NEARBY_CHARACTERS])
            shown = _render_template_or_link(node, context, around_node)
        else:
            shown = _unmasked(node)
        pieces.append(shown)
        before = (before + shown)[-NEARBY_CHARACTERS:]
    return "".join(pieces)


def _unmasked(node: Node | Wikicode) -> str:
    """Return a node's wikitext, with the characters that `mask` hid."""
    return (node.value if isinstance(node, Text) else str(node)).translate(_UNMASK)


def _render_template_or_link(
    node: Template | Wikilink, context: RenderContext, around: Surroundings
) -> str:
    """Return the text that a template or a link shows, or DROPPED if it shows nothing."""
    if isinstance(node, Wikilink):
        label = None if node.text is None else _render_nodes(node.text, context, around)
        shown = link_text(_render_nodes(node.title, context, around), label)
    else:
        shown = _render_template(node, context, around)
    if shown.startswith("'") or shown.endswith("'"):
        # Italics at the edge must not run into the apostrophes around them.
        return SEPARATOR + shown + SEPARATOR
    return shown or DROPPED


def _render_template(node: Template, context: RenderContext, around: Surroundings) -> str:
    """Return the text that a template shows, by its rule if it has one.

    If the rule cannot tell, count the template as dropped and return LOST_WORDS.
    """
    templates = context.language.templates
    name, after_colon = templates.split_name(_render_nodes(node.name, context, around))
    if not templates.has_rule(name):
        return _render_without_rule(node, name, context, around)
    # A parser function's first argument follows its colon: {{formatnum:48000}} has it as "0".
    arguments = {} if after_colon is None else {"0": after_colon}
    for parameter in node.params:
        value = _render_nodes(parameter.value, context, around)
        # MediaWiki strips the white space of named arguments only.
        arguments[_unmasked(parameter.name).strip()] = value.strip() if parameter.showkey else value
    shown = templates.expand(Call(name, arguments, context.title))
    if shown is None or templates.is_approximate(name):
        context.dropped_templates[name] += 1
    return LOST_WORDS if shown is None else shown


def _render_without_rule(
    node: Template, name: str, context: RenderContext, around: Surroundings
) -> str:
    """Return the argument that seems to be prose, of a template for which we have no rule.

    LOST_WORDS stands for whatever else the template may have shown. A silent template, which is
    known to add no words of its own, loses none and is not counted as dropped.
    """
    is_silent = context.language.templates.is_silent(name)
    if not is_silent:
        # It is counted even if its prose is kept, for that is a guess.
        context.dropped_templates[name] += 1
    values = {_unmasked(parameter.name).strip(): parameter.value for parameter in node.params}
    arguments = {key: _unmasked(value) for key, value in values.items()}
    key = find_prose_argument(name, arguments, around, context.language)
    if key is None:
        return DROPPED if is_silent else LOST_WORDS
    shown = _render_nodes(values[key], context, around).strip(" ")
    if is_silent:
        return shown
    has_prose_before, has_prose_after = has_prose_beside(key, arguments)
    if has_prose_before:
        shown = f"{LOST_WORDS} {shown}"
    if has_prose_after:
        shown = f"{shown} {LOST_WORDS}"
    return shown
