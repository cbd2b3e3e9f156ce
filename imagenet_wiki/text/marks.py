"""Marks: control characters that one pass over a page leaves in the text for a later pass.

The page's own control characters are removed first, so it cannot forge a mark. No mark is left in
the finished text.
"""

import re

# This matches every mark, the other control characters that are not white space, and surrogates.
CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")

# Something that is not prose, such as a footnote, was dropped. Punctuation may need mending.
DROPPED = "\x01"
# A reader of the wiki may see words here that we could not render. A sentence shows OMISSION.
LOST_WORDS = "\x08"
# A pronunciation or a citation was left out on purpose. OMISSION shows if the sentence needs it.
SKIPPED_WORDS = "\x0e"
# This shows nothing, but keeps its neighbours from being read as one piece of markup.
SEPARATOR = "\x02"
# A new line starts within the same paragraph.
LINE_BREAK = "\x03"
# A fraction starts. The mark becomes a space if a whole number stands before it.
FRACTION = "\x04"

# A placeholder stands for text that was set aside. It is a start mark, the text's number in
# `RenderContext.set_aside`, and an end mark. Literal text, such as that of <nowiki>, comes back
# unchanged at the very end. Deferred text is a template or a link that is yet to be rendered.
LITERAL_START = "\x05"
DEFERRED_START = "\x06"
PLACEHOLDER_END = "\x07"
LITERAL = re.compile(f"{LITERAL_START}([0-9]+){PLACEHOLDER_END}")
DEFERRED = re.compile(f"{DEFERRED_START}([0-9]+){PLACEHOLDER_END}")

# This is what the finished text shows where a sentence lacks words.
OMISSION = "[…]"
