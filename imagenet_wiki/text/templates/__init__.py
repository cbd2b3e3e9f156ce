"""Templates: those rendered (table.py), those known to hold no prose (silent.py), and the rest.

These two files are of the English Wikipedia. Another wiki gets only `own_templates`.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from imagenet_wiki.text.templates.call import Call
from imagenet_wiki.text.templates.rulebook import Rule, Rulebook, by_name, lookup
from imagenet_wiki.text.templates.rules import countries, money
from imagenet_wiki.text.templates.silent import holds_no_prose, is_silent, leaves_a_hole
from imagenet_wiki.text.templates.table import FAMILIES, TEMPLATES

__all__ = ["ENGLISH_TEMPLATES", "Call", "Rulebook", "own_templates"]

_RULES = by_name(TEMPLATES)
_in_table = lookup(TEMPLATES, FAMILIES)
# MediaWiki itself defines these, so they mean the same on every wiki.
_MAGIC_WORDS = ("!", "=", "pagename", "lc:", "uc:", "lcfirst:", "ucfirst:", "#if:", "#ifeq:")
_SILENT_MAGIC_WORDS = "|defaultsort.*|displaytitle.*|#tag:"


def _by_code(name: str) -> Rule | None:
    """The codes of countries and currencies are in capitals: {{AUT}} is not {{aut}}."""
    if len(name) != 3 or not name.isupper():
        return None
    if countries.country_name(name):
        return countries.by_code
    return money.by_code if name.lower() not in _RULES and money.is_currency(name) else None


ENGLISH_TEMPLATES = Rulebook(
    rule=lambda name: _by_code(name) or _in_table(name),
    is_silent=is_silent,
    leaves_a_hole=leaves_a_hole,
    may_hold_prose=lambda name: not holds_no_prose(name),
    keeps_case=lambda name: _by_code(name) is not None,
)


def own_templates(
    table: Mapping[str, Rule] | None = None,
    families: Mapping[str, Rule] | None = None,
    silent: str = "",
    namespace: str = "template",
) -> Rulebook:
    """A wiki's own rules, written as in table.py. `silent` is a regular expression of names."""
    own, is_quiet = by_name(table or {}), re.compile(f"{silent}|{_SILENT_MAGIC_WORDS}").fullmatch
    # Without the language's separators, a number can only stay as it was typed.
    everywhere = {name: _RULES[name] for name in _MAGIC_WORDS} | {"formatnum:": "{0}"}
    book = Rulebook(lookup(everywhere | own, families or {}), lambda name: bool(is_quiet(name)))
    return replace(
        book,
        is_rough=lambda name: name == "formatnum:" and name not in own,
        prefix=re.compile(f"{book.prefix.pattern}(?:{namespace}:)?"),
    )
