"""The pass that pairs the brackets of templates `{{…}}` and links `[[…]]`.

Those that show no prose are dropped here, unparsed, and leave an invisible mark such as DROPPED.
The rest are deferred: they are set aside behind a placeholder, for expansion.py to parse later.
The text between their brackets is masked, so that the parser sees only balanced markup.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.limits import MAX_BRACKETS, MAX_NESTING, MAX_RENDERED_NESTING, enforce_limit
from imagenet_wiki.text.marks import DROPPED, SKIPPED_WORDS
from imagenet_wiki.text.passes.expansion import mask
from imagenet_wiki.text.passes.links import is_hidden_link
from imagenet_wiki.text.passes.unknown_templates import may_wrap_prose

_BRACKET_LENGTH = len("{{")
# `{{{name|default}}}` belongs in a template's own page. In an article it shows its default.
_PARAMETER = re.compile(r"\{\{\{[^{}|]*+(?:\|([^{}]*+))?\}\}\}")
_BRACKET = re.compile(r"\{\{(?!\{[^{])|\}\}|\[\[(?!\[)|\]\]")
# MediaWiki's titles are at most 255 bytes long.
_NAME_OR_TARGET = re.compile(r"\s*+([^|{}\[\]<>\n]{0,255})")
# This matches as much of a template that is never closed as should be dropped.
_UNCLOSED_TEMPLATE = re.compile(
    # If a sentence follows and no argument, it was never a template, and only the brackets go.
    r"\{\{(?:(?=[^|\n{}.]{0,255}+\.(?:\s|\Z))"
    # Otherwise it ends at a lone brace on its line,
    r"|[^\n{}]{0,2000}+\}"
    # or else it takes its line, and the lines after it that look like arguments.
    rf"|[^\n]*+(?:\s*+(?:[|*{{}}<{DROPPED}][^\n]*+|[^\n=]++(?=\n *+\|)))*+)"
)
# This takes the brackets and any target before a `|`. The group is a label that one `]` closes.
_UNCLOSED_LINK = re.compile(r"\[\[(?:[^|\n\[\]]{0,255}+\|)?(?:([^\n\[\]]{0,255}+)\](?!\]))?")


class _Span(NamedTuple):
    """Where one template or link lies in the text, with its brackets."""

    start: int
    end: int | None  # None if it is never closed
    height: int  # the levels of nesting from here down, its own included


def defer_templates_and_links(text: str, context: RenderContext) -> str:
    """Replace each outermost template or link with a placeholder, or with a mark if it is dropped.

    The wikitext that a placeholder stands for is kept in `context`.
    """
    text = _PARAMETER.sub(lambda parameter: parameter[1] or DROPPED, text)
    writer = _DeferringWriter(text, context)
    for span in _pair_brackets(text, context):
        # A span that starts before the writer's position lies in something that was dropped.
        if span.start >= writer.position:
            writer.add(span)
    return writer.finish()


@dataclass
class _DeferringWriter:
    """Copies a page from left to right, and diverts each kept template or link to the context."""

    text: str
    context: RenderContext
    position: int = 0  # how much of `text` has been handled
    page_pieces: list[str] = field(default_factory=list)  # the result so far
    open_ends: list[int] = field(default_factory=list)  # of the open spans, outermost first
    deferred_pieces: list[str] = field(default_factory=list)  # the outermost open span so far

    def add(self, span: _Span) -> None:
        """Copy the text up to a template or link, and then drop it, replace it or open it."""
        start, end, height = span
        self._close_spans(up_to=start)
        self._write_text(self.text[self.position : start])
        if end is None:
            limit = self.open_ends[-1] - _BRACKET_LENGTH if self.open_ends else len(self.text)
            shown, self.position = _skip_unclosed(self.text, start, limit, self.context)
            self._write_text(shown)
            return
        depth = len(self.open_ends) + height
        replacement = _replacement(self.text, start, end, depth, self.context)
        if replacement is None:
            self._open_span(start, end)
            return
        if self.open_ends:
            self.deferred_pieces.append(replacement)
        elif replacement in (DROPPED, SKIPPED_WORDS):
            self.page_pieces.append(replacement)
        else:
            self.page_pieces.append(self.context.defer(replacement))
        self.position = end

    def finish(self) -> str:
        """Copy the rest of the page, and return the whole result."""
        self._close_spans(up_to=len(self.text))
        return "".join(self.page_pieces) + self.text[self.position :]

    def _write_text(self, text: str) -> None:
        """Add text to the page or, masked, to the template or link that is open."""
        if self.open_ends:
            self.deferred_pieces.append(mask(text))
        else:
            self.page_pieces.append(text)

    def _open_span(self, start: int, end: int) -> None:
        """Enter a template or link that is kept, and copy its opening brackets."""
        self.open_ends.append(end)
        what = "levels of nesting in rendered markup"
        enforce_limit(len(self.open_ends), MAX_RENDERED_NESTING, what)
        self.position = start + _BRACKET_LENGTH
        self.deferred_pieces.append(self.text[start : self.position])

    def _close_spans(self, up_to: int) -> None:
        """Finish the open spans that end by an offset. The outermost becomes a placeholder."""
        while self.open_ends and self.open_ends[-1] <= up_to:
            end = self.open_ends.pop()
            closer = end - _BRACKET_LENGTH
            self.deferred_pieces += [mask(self.text[self.position : closer]), self.text[closer:end]]
            self.position = end
            if not self.open_ends:
                self.page_pieces.append(self.context.defer("".join(self.deferred_pieces)))
                self.deferred_pieces.clear()


def _pair_brackets(text: str, context: RenderContext) -> list[_Span]:
    """Return a span for every `{{` and `[[` of the text, in order. Stray closers are ignored."""
    # Both dicts are keyed by an opener's offset. The second has the levels closed inside it so far.
    ends: dict[int, int | None] = {}
    inner_heights: dict[int, int] = {}
    open_starts: list[int] = []
    open_template_count = 0
    position = 0
    while bracket := _BRACKET.search(text, position):
        position = bracket.end()
        if bracket[0] in ("{{", "[["):
            ends[bracket.start()] = None
            enforce_limit(len(ends), MAX_BRACKETS, "templates and links")
            open_starts.append(bracket.start())
            if bracket[0] == "{{":
                open_template_count += 1
            continue
        if bracket[0] == "}}" and open_template_count:
            # A broken link does not keep its template open.
            while text[open_starts[-1]] == "[":
                open_starts.pop()
            open_template_count -= 1
        elif bracket[0] == "]]" and open_starts and text[open_starts[-1]] == "[":
            if text.find("\n==", open_starts[-1], position) >= 0:
                # No caption runs over a heading, so this link was never closed.
                open_starts.pop()
                continue
            if _closes_external_link(text, open_starts[-1] + _BRACKET_LENGTH, bracket.start()):
                position += 1
        else:
            continue
        start = open_starts.pop()
        ends[start] = position
        height = inner_heights.get(start, 0) + 1
        enforce_limit(height, MAX_NESTING, "levels of nesting")
        if open_starts and height > inner_heights.get(open_starts[-1], 0):
            inner_heights[open_starts[-1]] = height
    context.count_unclosed(sum(end is None for end in ends.values()))
    return [_Span(start, end, inner_heights.get(start, 0) + 1) for start, end in ends.items()]


def _closes_external_link(text: str, start: int, end: int) -> bool:
    """Say whether `]]]` stands at `end`, and its first bracket closes an external link.

    That happens at the end of a caption: `[[File:a.png|At [http://example.org work]]]`. The outer
    link's content begins at `start`.
    """
    return text.startswith("]]]", end) and text.rfind("[", start, end) > text.rfind("]", start, end)


def _name_or_target(text: str, start: int) -> str:
    """Return the name of the template, or the target of the link, that opens at `start`."""
    match = _NAME_OR_TARGET.match(text, start + _BRACKET_LENGTH)
    return match[1] if match else ""


def _replacement(text: str, start: int, end: int, depth: int, context: RenderContext) -> str | None:
    """Return what replaces the template or link `text[start:end]`, or None if it must be parsed.

    The replacement is a mark, or an unknown template without its arguments. `depth` is how many
    levels of nesting the parser would meet if this one were kept.
    """
    if text[start] == "[":
        is_hidden = is_hidden_link(_name_or_target(text, start), context.hidden_namespaces)
        return DROPPED if is_hidden else None
    templates = context.language.templates
    name, _ = templates.split_name(_name_or_target(text, start))
    if templates.has_rule(name):
        return None
    is_worth_a_guess = depth <= MAX_RENDERED_NESTING and templates.may_hold_prose(name)
    if is_worth_a_guess and may_wrap_prose(text[start : end - _BRACKET_LENGTH]):
        return None
    if templates.is_skipped_words(name):
        return SKIPPED_WORDS
    if templates.is_silent(name):
        return DROPPED
    # An unknown template keeps its name, to be reported if it turns out to stand in the prose.
    return "{{" + mask(name) + "}}"


def _skip_unclosed(text: str, start: int, limit: int, context: RenderContext) -> tuple[str, int]:
    """Guess the extent of the template or link that opens at `start` and is never closed.

    Return what replaces it, and the offset where the text goes on, which is at most `limit`. A
    template or a picture is dropped, and an ordinary link keeps its label.
    """
    if text[start] == "{":
        template = _UNCLOSED_TEMPLATE.match(text, start, limit)
        return DROPPED, template.end() if template else start + _BRACKET_LENGTH
    if is_hidden_link(_name_or_target(text, start), context.hidden_namespaces):
        line_end = text.find("\n", start, limit)
        return DROPPED, limit if line_end < 0 else line_end
    link = _UNCLOSED_LINK.match(text, start, limit)
    if not link or "{" in link[0]:
        return "", start + _BRACKET_LENGTH
    return link[1] or "", link.end()
