"""Resolve the markup with which a wiki that has several scripts writes a word for each of them.

On the Chinese Wikipedia, `-{zh-hans:联邦州; zh-hant:邦}-` gives a word for each *variant* of the
language, and `-{word}-` one that must not be converted. We take Simplified Chinese, Cyrillic
Serbian, and in another language whichever variant comes first.
"""

import json
import re
from collections.abc import Mapping

# MediaWiki has a converter for these languages. In any other, `-{` is plain text.
_LANGUAGES_WITH_VARIANTS = {
    "ban", "crh", "gan", "iu", "kk", "ku", "mni", "sh", "shi", "sr", "tg", "tly", "uz", "wuu",
    "zgh", "zh",
}  # fmt: skip
_PREFERRED_VARIANTS = ("zh-hans", "zh-cn", "zh-sg", "zh-my", "zh", "sr-ec", "sr-cyrl", "sr")
# Each level of nested rules costs one more pass over the text.
NESTING_LEVELS = 3

# This matches a rule that holds no other. `-{{` is a hyphen before a template, and opens none.
_OPENER = r"-\{(?!\{(?!\{))"
_INNERMOST_RULE = re.compile(rf"{_OPENER}((?:(?!{_OPENER}|\}}-|\n\n).)*+)\}}-", re.DOTALL)
# A rule may start with flags or variants, and a bar: `-{H|…}-`, `-{zh-hans;zh-hant|…}-`.
_FLAGS = re.compile(r"((?:[\s;]|[ADHNRT-](?!\w)|[a-z]{2,3}(?:-[a-zA-Z]+)*+(?![\w]))*+)\|")
# With these flags, a rule shows nothing in the prose: it sets the title, or a rule for the page.
_HIDING_FLAGS = {"H", "T", "-", "N"}
_RAW_FLAG = "R"
_ANY_VARIANT = rf"(?:{'|'.join(sorted(_LANGUAGES_WITH_VARIANTS))})(?:-[a-z]+)?"
# This starts the word for one variant. In `from=>zh-cn:to`, the word before the arrow is not shown.
_VARIANT_LABEL = re.compile(rf"(?:^|;)(?:[^;=]*+=>)?\s*+({_ANY_VARIANT})\s*+:", re.IGNORECASE)


def resolve_variant_rules(wikitext: str, language_code: str) -> str:
    """Replace each `-{…}-` with the wikitext that a reader sees, if the language has variants."""
    if language_code.partition("-")[0] not in _LANGUAGES_WITH_VARIANTS:
        return wikitext
    for _ in range(NESTING_LEVELS):
        wikitext = _INNERMOST_RULE.sub(lambda rule: _shown_wikitext(rule[1]), wikitext)
    return wikitext


def shown_html(attribute: str) -> str:
    """Return the HTML that a reader sees for a rule, given its `data-mw-variant` from Parsoid.

    Parsoid, MediaWiki's newer parser, leaves the rule's element empty, and puts its words there.
    """
    try:
        rule = json.loads(attribute)
        if "disabled" in rule or "filter" in rule:
            return str((rule.get("disabled") or rule["filter"])["t"])
        choices = rule.get("twoway") or rule.get("oneway") or []
        return _preferred({choice["l"].lower(): str(choice["t"]) for choice in choices})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""


def _shown_wikitext(rule: str) -> str:
    """Return what a reader sees for the text between `-{` and `}-`."""
    start = _FLAGS.match(rule)
    flags = set(start[1].replace(";", " ").split()) if start else set()
    body = rule[start.end() :] if start else rule
    if flags & _HIDING_FLAGS:
        return ""
    if _RAW_FLAG in flags or not _VARIANT_LABEL.match(body):
        return body
    _, *labels_and_words = _VARIANT_LABEL.split(body.rstrip("; \n"))
    variants = map(str.lower, labels_and_words[::2])
    return _preferred(dict(zip(variants, labels_and_words[1::2], strict=True))).strip()


def _preferred(words: Mapping[str, str]) -> str:
    """Return the word of the variant that we take, of `words` by variant, or "" if it is empty."""
    for variant in _PREFERRED_VARIANTS:
        if variant in words:
            return words[variant]
    return next(iter(words.values()), "")
