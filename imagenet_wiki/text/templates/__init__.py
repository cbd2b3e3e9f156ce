"""Templates: the macros in double braces, such as `{{circa|950}}`, that a wiki expands.

We fetch none, and have rules of our own instead. table.py lists the English Wikipedia's templates
that are rendered, and silent.py those that are known to hold no prose. The other files here hold
the rules that need a function. Another wiki's rules are given to `own_templates`.
"""

import re
from collections.abc import Mapping

from imagenet_wiki.text.templates import countries, money
from imagenet_wiki.text.templates.rulebook import (
    NAME_PREFIX,
    Call,
    Rule,
    Rulebook,
    make_lookup,
    rules_by_name,
)
from imagenet_wiki.text.templates.silent import is_silent, is_skipped_words, may_hold_prose
from imagenet_wiki.text.templates.table import FAMILIES, TEMPLATES

__all__ = ["ENGLISH_TEMPLATES", "Call", "Rulebook", "own_templates"]

_ENGLISH_RULES = rules_by_name(TEMPLATES)
_find_in_english_table = make_lookup(TEMPLATES, FAMILIES)
# MediaWiki itself defines these, so they mean the same on every wiki.
_MAGIC_WORDS = ("!", "=", "pagename", "lc:", "uc:", "lcfirst:", "ucfirst:", "#if:", "#ifeq:")
_SILENT_MAGIC_WORDS = "|defaultsort.*|displaytitle.*|#tag:"


def _rule_for_code(name: str) -> Rule | None:
    """Return the rule for a template named by a country's or a currency's code, or else None.

    Such a code is three capitals: {{AUT}} is Austria, and {{aut}} is another template.
    """
    if len(name) != 3 or not name.isupper():
        return None
    if countries.country_name(name):
        return countries.country_from_name
    if name.lower() not in _ENGLISH_RULES and money.is_currency(name):
        return money.currency_from_name
    return None


ENGLISH_TEMPLATES = Rulebook(
    find_rule=lambda name: _rule_for_code(name) or _find_in_english_table(name),
    is_silent=is_silent,
    is_skipped_words=is_skipped_words,
    may_hold_prose=may_hold_prose,
    keeps_case=lambda name: _rule_for_code(name) is not None,
)


def own_templates(
    table: Mapping[str, Rule] | None = None,
    families: Mapping[str, Rule] | None = None,
    silent: str = "",
    namespace: str = "template",
) -> Rulebook:
    """Return the rulebook of a wiki other than the English one, with MediaWiki's built-ins added.

    `table` has rules by name and `families` by regular expression, both written as in table.py.
    `silent` is a regular expression for the names that are dropped without a report. `namespace`
    is the wiki's word for "template", which may stand before a name.
    """
    own_rules = rules_by_name(table or {})
    built_in_rules = {name: _ENGLISH_RULES[name] for name in _MAGIC_WORDS}
    # Without the language's separators, a number can only stay as it was typed.
    built_in_rules["formatnum:"] = "{0}"
    silent_name = re.compile(f"{silent}|{_SILENT_MAGIC_WORDS}")
    return Rulebook(
        find_rule=make_lookup(built_in_rules | own_rules, families or {}),
        is_silent=lambda name: bool(silent_name.fullmatch(name)),
        is_approximate=lambda name: name == "formatnum:" and name not in own_rules,
        name_prefix=re.compile(f"{NAME_PREFIX.pattern}(?:{namespace}:)?"),
    )
