"""A call of a template, and the rulebook that says how one wiki's templates are rendered.

A rule is one of three things:

- a pattern, in which {1} is the first argument, and {text|1} is `text` or else the first;
- several patterns, of which the first that has all its arguments is used;
- a function of the `Call`, which returns None if it cannot tell what the template shows.

A parser function, such as `{{formatnum:48000}}`, is built into MediaWiki. We treat it as a template
whose name ends in the colon, and whose argument "0" is what follows that.

The text holds invisible marks. SEPARATOR only keeps markup apart, DROPPED stands for something that
was removed, and LOST_WORDS for words that could not be rendered.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from imagenet_wiki.text.marks import DROPPED, LOST_WORDS, SEPARATOR

# These words may stand before a template's name, and do not change what it shows.
NAME_PREFIX = re.compile(r"(?i)\s*+(?:(?:safe)?subst:)?(?:template:)?")
_BLANK = f" \t\n{DROPPED}{SEPARATOR}"
_PATTERN_FIELD = re.compile(r"\{([\w|-]+)\}")
_ANY_MARK = re.compile("[\x01-\x08\x0e]")
# This bounds the memory that remembered names take over a whole dump.
_CACHED_NAMES = 4096


@dataclass(frozen=True)
class Call:
    """One use of a template, with its arguments already rendered."""

    name: str
    arguments: dict[str, str]  # Positional ones are under "1", "2" and so on.
    page_title: str = ""

    def get(self, *keys: str | int) -> str:
        """Return the first of these arguments that is not blank, stripped, or "" if all are."""
        for key in keys:
            value = self.arguments.get(str(key), "").strip(_BLANK)
            if not value:
                continue
            if value.startswith("'") or value.endswith("'"):
                # Italics at the edge must stay apart from a neighbour's.
                return SEPARATOR + value + SEPARATOR
            return value
        return ""

    def is_on(self, key: str) -> bool:
        """Say whether an argument is set to "yes" or a word like it."""
        return self.get(key).lower() in ("y", "yes", "on", "true", "1")

    @property
    def positional_keys(self) -> list[str]:
        """Return the keys of the positional arguments, blank ones included, in numeric order."""
        return sorted(filter(str.isdecimal, self.arguments), key=lambda key: (len(key), key))

    @property
    def positional(self) -> list[str]:
        """Return the values of the positional arguments that are not blank, in order."""
        return list(filter(None, map(self.get, self.positional_keys)))


Rule = str | tuple[str, ...] | Callable[[Call], str | None]
RuleLookup = Callable[[str], Rule | None]


@dataclass(frozen=True)
class Rulebook:
    """How one wiki's templates are rendered. Each field that is a function takes a name."""

    find_rule: RuleLookup
    # The template is known to add no words of its own, so it is dropped without a report.
    is_silent: Callable[[str], bool]
    # It is a pronunciation or a citation, which we leave out though its sentence may need it.
    is_skipped_words: Callable[[str], bool] = lambda _: False
    # If it has no rule, its arguments are worth searching for prose.
    may_hold_prose: Callable[[str], bool] = lambda _: False
    # Its name means something else in lower case.
    keeps_case: Callable[[str], bool] = lambda _: False
    # Its rule gives only roughly what the wiki shows, so it is rendered and also reported.
    is_approximate: Callable[[str], bool] = lambda _: False
    name_prefix: re.Pattern[str] = NAME_PREFIX

    def split_name(self, head: str) -> tuple[str, str | None]:
        """Split the text before a template's first `|` into (name, text after a colon).

        The name is normalised, and is in lower case unless its case matters. The second part is
        None except for a parser function: "formatnum:48000" gives ("formatnum:", "48000").
        """
        head = self.name_prefix.sub("", head, count=1)
        name, colon, argument = head.partition(":")
        if colon and (name.startswith("#") or name.isupper() or self.find_rule(f"{name.lower()}:")):
            return f"{name.strip().lower()}:", argument
        name = " ".join(_ANY_MARK.sub("", head).replace("_", " ").split())
        return (name if self.keeps_case(name) else name.lower()), None

    def has_rule(self, name: str) -> bool:
        return self.find_rule(name) is not None

    def expand(self, call: Call) -> str | None:
        """Return what a reader sees of a call, by its rule.

        Return None if the rule is a function that cannot tell, and LOST_WORDS if it has patterns
        and none has all its arguments.
        """
        rule = self.find_rule(call.name) or ()
        if callable(rule):
            return rule(call)
        if rule == "{1}" and call.get(1):
            # A mere wrapper keeps the spaces at its edges.
            return call.arguments["1"]
        patterns = (rule,) if isinstance(rule, str) else rule
        for pattern in patterns:
            if all(call.get(*keys.split("|")) for keys in _PATTERN_FIELD.findall(pattern)):
                text = _PATTERN_FIELD.sub(lambda field: call.get(*field[1].split("|")), pattern)
                return text or SEPARATOR
        return LOST_WORDS


def rules_by_name(table: Mapping[str, Rule]) -> dict[str, Rule]:
    """Give each name its own entry, in a table whose keys list several: "circa, c., ca"."""
    return {name: rule for names, rule in table.items() for name in names.split(", ")}


def make_lookup(table: Mapping[str, Rule], families: Mapping[str, Rule]) -> RuleLookup:
    """Return a cached function that finds a template's rule by its name, or returns None.

    It tries the names in `table`, and then the keys of `families`, which are regular expressions.
    """
    rules = rules_by_name(table)

    @lru_cache(maxsize=_CACHED_NAMES)
    def find_rule(name: str) -> Rule | None:
        if name in rules:
            return rules[name]
        return next((rule for family, rule in families.items() if re.fullmatch(family, name)), None)

    return find_rule


def join_present(separator: str, *texts: str) -> str:
    """Join the texts that are not empty."""
    return separator.join(filter(None, texts))


def with_prefix(prefix: str, text: str) -> str:
    """Return the text with a prefix, or "" if the text is empty."""
    return prefix + text if text else ""
