"""Gather lines into paragraphs and sections."""

import re

from imagenet_wiki.text.inline import decode_entities, strip_emphasis
from imagenet_wiki.text.marks import BREAK, CONTROLS, FRACTION, GAP, HOLE, SEAM, UNWANTED
from imagenet_wiki.text.passes.apparatus import parse_heading
from imagenet_wiki.text.passes.context import Context
from imagenet_wiki.text.passes.punctuation import mend
from imagenet_wiki.text.sections import Section

_MARKS = f" \t{GAP}{HOLE}{UNWANTED}{SEAM}"
_LIST_MARKER = re.compile(rf"[{GAP}{HOLE}{UNWANTED}]*+[*#:;][*#:; ]*+")
_DEFINES = re.compile(" ?:(?![/0-9])")
_INVISIBLE = re.compile(f"[{SEAM}\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_MIXED_FRACTION = re.compile(f"(?<=[0-9]){FRACTION}")


def lay_out(text: str, context: Context) -> tuple[Section, ...]:
    sections = []
    heading, level = "", 1
    lines: list[str] = []
    for line in text.split("\n"):
        found = parse_heading(line) if line.startswith("=") else None
        if not found:
            lines.append(line)
        elif name := " ".join(_finish(_inline(found[1].replace(HOLE, GAP)), context).split()):
            sections.append(Section(heading, level, _paragraphs(lines, context)))
            heading, level, lines = name, found[0], []
        else:
            lines.append("")
    sections.append(Section(heading, level, _paragraphs(lines, context)))
    return without_empty(sections)


def _paragraphs(lines: list[str], context: Context) -> tuple[str, ...]:
    """Lines of prose run together. A list is one paragraph, with a line for each item."""
    blocks: list[list[str]] = [[]]
    in_list = False
    for line in lines:
        if line.startswith("----"):
            blocks.append([])
            line = line.lstrip("-")
        if not line.strip(_MARKS) or context.language.pages.hatnote.match(line):
            # A footnote or picture on a line of its own may interrupt a sentence.
            is_drop = GAP in line or HOLE in line or UNWANTED in line
            interrupts = is_drop and blocks[-1] and blocks[-1][-1].rstrip(f" {HOLE}")[-1:].isalpha()
            if not interrupts:
                blocks.append([])
            elif HOLE in line and not in_list:
                blocks[-1][-1] = f"{blocks[-1][-1].rstrip(_MARKS)} {HOLE}"
            continue
        marker = _LIST_MARKER.match(line)
        if bool(marker) != in_list:
            blocks.append([])
        in_list = bool(marker)
        if marker and ";" in marker[0]:  # A term, and perhaps its definition.
            line = line[: marker.end()] + _DEFINES.sub(": ", line[marker.end() :], count=1)
        blocks[-1].append(BREAK + _inline(line[marker.end() :]) if marker else _inline(line))
    finished = (_finish(" ".join(block), context) for block in blocks if block)
    return tuple(paragraph for paragraph in finished if paragraph)


def _inline(line: str) -> str:
    # Doubled brackets that got this far are typing errors, unless single ones pair with them.
    for opener, closer in ("[]", "{}"):
        if opener * 2 in line or closer * 2 in line:
            surplus = line.count(opener) - line.count(closer)
            if surplus:
                line = line.replace((opener if surplus > 0 else closer) * 2, "")
    return strip_emphasis(line)


def _finish(block: str, context: Context) -> str:
    return finish(decode_entities(block), context)


def finish(block: str, context: Context) -> str:
    """A paragraph or heading without its marks, and with its punctuation mended."""
    block = _INVISIBLE.sub("", block)
    if FRACTION in block:
        block = _MIXED_FRACTION.sub(" ", block).replace(FRACTION, "")
    block = "\n".join(filter(None, (mend(line, context.language) for line in block.split(BREAK))))
    return CONTROLS.sub("", context.restore_literals(block)).strip()


def without_empty(sections: list[Section]) -> tuple[Section, ...]:
    """A heading stays if there is text under it, be it only in a subsection."""
    kept: list[Section] = []
    for section in reversed(sections):
        if section.paragraphs or (section.heading and kept and kept[-1].level > section.level):
            kept.append(section)
    return tuple(reversed(kept))
