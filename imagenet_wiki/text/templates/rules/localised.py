"""Numbers, dates and names of languages as other wikis write them, by Unicode's locale data."""

import re
from collections.abc import Callable

from imagenet_wiki.text.templates.call import Call

# Not the number of an entity, or of a literal's mark.
_NUMBER = re.compile(r"(?<![#\x05\d])([0-9]+)(?:[.,]([0-9]+))?")


def number(text: str, group: str, decimal: str) -> str:
    """`12345.6` with a language's separators."""

    def written(found: re.Match[str]) -> str:
        whole, fraction = found[1], found[2]
        first = len(whole) % 3 or 3
        groups = [whole[:first], *(whole[n : n + 3] for n in range(first, len(whole), 3))]
        return group.join(groups) + (decimal + fraction if fraction else "")

    return _NUMBER.sub(written, re.sub("^-", "−", text))


def formatnum(group: str, decimal: str) -> Callable[[Call], str | None]:
    """None for a number that has its separators already, since a comma may be either."""
    return lambda call: None if "," in call.get(0) else number(call.get(0), group, decimal)


def month_name(month: str, locale: str) -> str:
    """Of a month's number. A name stays as it is."""
    from babel import Locale

    is_number = re.fullmatch("0?[1-9]|1[0-2]", month)
    return Locale(locale).months["format"]["wide"][int(month)] if is_number else month.lower()


def language_name(code: str, locale: str) -> str | None:
    from babel import Locale

    return Locale(locale).languages.get(code)


def labelled(pattern: str, locale: str) -> Callable[[Call], str | None]:
    """For {{lang-de|Brezel}}. The pattern takes the language's name, and then the words."""

    def rule(call: Call) -> str | None:
        name = language_name(call.name.removeprefix("lang-"), locale)
        return pattern.format(name, ", ".join(call.positional)) if name and call.get(1) else None

    return rule
