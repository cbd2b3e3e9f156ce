"""The last pass: gather lines of wikitext into paragraphs and sections of finished text.

Templates, links and tags are gone by now. They have left invisible marks, which this pass resolves:
DROPPED, LOST_WORDS and SKIPPED_WORDS where something was removed, LINE_BREAK for a new line within
a paragraph, and SEPARATOR for nothing. ../marks.py explains each.
"""

import re

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.inline import decode_entities, strip_emphasis
from imagenet_wiki.text.marks import (
    CONTROLS,
    DROPPED,
    FRACTION,
    LINE_BREAK,
    LOST_WORDS,
    SEPARATOR,
    SKIPPED_WORDS,
)
from imagenet_wiki.text.passes.non_prose import parse_heading
from imagenet_wiki.text.passes.punctuation import mend_line
from imagenet_wiki.text.sections import Section, drop_empty_sections

_REMOVAL_MARKS = DROPPED + LOST_WORDS + SKIPPED_WORDS
_BLANK = f" \t{_REMOVAL_MARKS}{SEPARATOR}"
_LIST_MARKER = re.compile(rf"[{_REMOVAL_MARKS}]*+[*#:;][*#:; ]*+")
# This is the colon of `; term : definition`, and not that of an address or a time.
_DEFINITION_COLON = re.compile(" ?:(?![/0-9])")
# These are the soft hyphen, spaces of no width, and marks of the direction of writing.
_INVISIBLE = re.compile(f"[{SEPARATOR}\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_FRACTION_AFTER_DIGIT = re.compile(f"(?<=[0-9]){FRACTION}")


def lay_out_sections(text: str, context: RenderContext) -> tuple[Section, ...]:
    """Split the text at its headings, and return the sections that have any paragraphs."""
    sections = []
    heading = ""
    level = 1
    lines: list[str] = []
    for line in text.split("\n"):
        parsed = parse_heading(line) if line.startswith("=") else None
        if not parsed:
            lines.append(line)
            continue
        next_level, heading_wikitext = parsed
        next_heading = _finish_heading(heading_wikitext, context)
        if not next_heading:
            # A heading with no text left only ends a paragraph.
            lines.append("")
            continue
        sections.append(Section(heading, level, _paragraphs(lines, context)))
        heading = next_heading
        level = next_level
        lines = []
    sections.append(Section(heading, level, _paragraphs(lines, context)))
    return drop_empty_sections(sections)


def _finish_heading(wikitext: str, context: RenderContext) -> str:
    """Return a heading as one line of plain text. It never shows that words were lost."""
    text = _strip_line_markup(wikitext.replace(LOST_WORDS, DROPPED))
    return " ".join(finish_text(decode_entities(text), context).split())


def _paragraphs(lines: list[str], context: RenderContext) -> tuple[str, ...]:
    """Turn the lines of one section into its finished paragraphs, leaving out empty ones."""
    paragraphs = (
        finish_text(decode_entities(" ".join(block)), context)
        for block in _group_lines(lines, context.language.pages.hatnote)
        if block
    )
    return tuple(filter(None, paragraphs))


def _group_lines(lines: list[str], hatnote: re.Pattern[str]) -> list[list[str]]:
    """Group lines into one list for each paragraph, and strip their emphasis and list markers.

    A wiki list is one paragraph, whose items each start with LINE_BREAK. Lines that match `hatnote`
    only point to another page, and are left out. Some of the groups may be empty.
    """
    blocks: list[list[str]] = [[]]
    in_list = False
    for line in lines:
        if line.startswith("----"):
            # A horizontal rule ends the paragraph.
            blocks.append([])
            line = line.lstrip("-")
        if not line.strip(_BLANK) or hatnote.match(line):
            if not _interrupts_sentence(line, blocks[-1]):
                blocks.append([])
            elif LOST_WORDS in line and not in_list:
                blocks[-1][-1] = f"{blocks[-1][-1].rstrip(_BLANK)} {LOST_WORDS}"
            continue
        marker = _LIST_MARKER.match(line)
        if bool(marker) != in_list:
            blocks.append([])
        in_list = bool(marker)
        if not marker:
            blocks[-1].append(_strip_line_markup(line))
            continue
        item = line[marker.end() :]
        if ";" in marker[0]:
            # The item is a term, and perhaps its definition.
            item = _DEFINITION_COLON.sub(": ", item, count=1)
        blocks[-1].append(LINE_BREAK + _strip_line_markup(item))
    return blocks


def _interrupts_sentence(empty_line: str, block: list[str]) -> bool:
    """Say whether a line without prose stands within a sentence, and so ends no paragraph.

    It does if it held something that was removed, such as a picture, and the paragraph so far,
    `block`, ends in a letter.
    """
    if not block or not any(mark in empty_line for mark in _REMOVAL_MARKS):
        return False
    return block[-1].rstrip(f" {LOST_WORDS}")[-1:].isalpha()


def _strip_line_markup(line: str) -> str:
    """Remove a line's bold and italics, and the doubled brackets that pair with nothing."""
    # Doubled brackets that got this far are typing errors, unless single ones pair with them.
    for opener, closer in (("[", "]"), ("{", "}")):
        if opener * 2 in line or closer * 2 in line:
            surplus = line.count(opener) - line.count(closer)
            if surplus > 0:
                line = line.replace(opener * 2, "")
            elif surplus < 0:
                line = line.replace(closer * 2, "")
    return strip_emphasis(line)


def finish_text(marked: str, context: RenderContext) -> str:
    """Return a paragraph or a heading as a reader sees it, given its text with marks.

    The marks go, the punctuation around them is mended, and the literal text that `context` set
    aside comes back.
    """
    text = _INVISIBLE.sub("", marked)
    if FRACTION in text:
        text = _FRACTION_AFTER_DIGIT.sub(" ", text).replace(FRACTION, "")
    lines = (mend_line(line, context.language) for line in text.split(LINE_BREAK))
    text = "\n".join(filter(None, lines))
    return CONTROLS.sub("", context.restore_literals(text)).strip()
