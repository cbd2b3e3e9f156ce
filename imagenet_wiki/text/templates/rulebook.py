"""What the names of templates mean on one wiki."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from imagenet_wiki.text.marks import HOLE, SEAM
from imagenet_wiki.text.templates.call import Call

Rule = str | tuple[str, ...] | Callable[[Call], str | None]  # table.py explains the three kinds.
Lookup = Callable[[str], Rule | None]

_FIELD = re.compile(r"\{([\w|-]+)\}")


@dataclass(frozen=True)
class Rulebook:
    """Each function takes a template's name."""

    rule: Lookup
    is_silent: Callable[[str], bool]  # dropped without a report
    leaves_a_hole: Callable[[str], bool] = lambda _: False  # silent, but part of its sentence
    may_hold_prose: Callable[[str], bool] = lambda _: False  # without a rule, worth a guess
    keeps_case: Callable[[str], bool] = lambda _: False
    is_rough: Callable[[str], bool] = lambda _: False  # rendered, and reported all the same
    prefix: re.Pattern[str] = re.compile(r"(?i)\s*+(?:(?:safe)?subst:)?(?:template:)?")

    def split_name(self, head: str) -> tuple[str, str | None]:
        """A template's name, in lower case; for a parser function, also what follows its colon."""
        head = self.prefix.sub("", head, count=1)
        name, colon, argument = head.partition(":")
        if colon and (name.startswith("#") or name.isupper() or self.rule(f"{name.lower()}:")):
            return f"{name.strip().lower()}:", argument
        name = " ".join(re.sub("[\x01-\x08\x0e]", "", head).replace("_", " ").split())
        return name if self.keeps_case(name) else name.lower(), None

    def is_rendered(self, name: str) -> bool:
        return self.rule(name) is not None

    def expand(self, call: Call) -> str | None:
        """What a reader sees, or None if its rule cannot tell."""
        rule = self.rule(call.name) or ()
        if callable(rule):
            return rule(call)
        if rule == "{1}" and call.get(1):  # A mere wrapper keeps the spaces at its edges.
            return call.arguments["1"]
        for pattern in (rule,) if isinstance(rule, str) else rule:
            if all(call.get(*keys.split("|")) for keys in _FIELD.findall(pattern)):
                return _FIELD.sub(lambda field: call.get(*field[1].split("|")), pattern) or SEAM
        return HOLE


def by_name(table: Mapping[str, Rule]) -> dict[str, Rule]:
    """A key of a table lists several names."""
    return {name: rule for names, rule in table.items() for name in names.split(", ")}


def lookup(table: Mapping[str, Rule], families: Mapping[str, Rule]) -> Lookup:
    """By the name, or else by the first regular expression of `families` that matches it."""
    rules = by_name(table)

    @lru_cache(maxsize=4096)
    def rule(name: str) -> Rule | None:
        if name in rules:
            return rules[name]
        return next((r for pattern, r in families.items() if re.fullmatch(pattern, name)), None)

    return rule
