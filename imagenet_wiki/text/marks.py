"""The marks that the passes over a page leave for each other."""

import re

# Marks are control characters. Those of the input are removed first, so a page cannot forge one.
CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
GAP = "\x01"  # Something was dropped here, so the punctuation around may need mending.
SEAM = "\x02"  # Shows nothing, but keeps its neighbours from being read as one piece of markup.
BREAK = "\x03"  # A new line in the same paragraph.
HOLE = "\x08"  # A gap where a reader may see words that we do not know. A sentence shows it.
UNWANTED = "\x0e"  # A pronunciation or a citation, left out on purpose. A sentence may need it.
FRACTION = "\x04"  # A fraction starts: a space, if a whole number stands before it.
LITERAL = re.compile("\x05([0-9]+)\x07")
DEFERRED = re.compile("\x06([0-9]+)\x07")


def line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
