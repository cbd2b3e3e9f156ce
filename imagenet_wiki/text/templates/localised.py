"""Help for the rules of wikis other than the English: their numbers, months and languages' names.

The names come from Unicode's locale data. A `locale` is a language's code, such as "fr".
"""

import re
from collections.abc import Callable

from imagenet_wiki.text.convert.numbers import group_digits
from imagenet_wiki.text.marks import LITERAL_START
from imagenet_wiki.text.templates.rulebook import Call

# The groups are a number's whole part and its decimals. The digits of a character reference, or of
# a placeholder for literal text, are no number.
_NUMBER = re.compile(rf"(?<![#{LITERAL_START}\d])([0-9]+)(?:[.,]([0-9]+))?")


def format_numbers(text: str, thousands: str, decimal: str) -> str:
    """Write each number in a text with these separators: "12345.6" may become "12.345,6"."""

    def format_one(number: re.Match[str]) -> str:
        whole = group_digits(number[1], thousands)
        return whole + decimal + number[2] if number[2] else whole

    return _NUMBER.sub(format_one, re.sub("^-", "−", text))


def formatnum_rule(thousands: str, decimal: str) -> Callable[[Call], str | None]:
    """Return a rule for `{{formatnum:12345.6}}` that writes the number with these separators.

    The rule gives None for a number that has a comma already, which might be either separator.
    """

    def rule(call: Call) -> str | None:
        number = call.get(0)
        return None if "," in number else format_numbers(number, thousands, decimal)

    return rule


def month_name(month: str, locale: str) -> str:
    """Return the name of a month that is given as a number. Other text is put in lower case."""
    from babel import Locale

    is_number = re.fullmatch("0?[1-9]|1[0-2]", month)
    return Locale(locale).months["format"]["wide"][int(month)] if is_number else month.lower()


def language_name(code: str, locale: str) -> str | None:
    """Return what the language `locale` calls the language `code`, or None if that is unknown."""
    from babel import Locale

    return Locale(locale).languages.get(code)


def labelled_words_rule(pattern: str, locale: str) -> Callable[[Call], str | None]:
    """Return a rule for templates such as `{{lang-de|Brezel}}`.

    `pattern` has one `{}` for the language's name and another for the words. The rule gives None
    if it lacks either.
    """

    def rule(call: Call) -> str | None:
        name = language_name(call.name.removeprefix("lang-"), locale)
        return pattern.format(name, ", ".join(call.positional)) if name and call.get(1) else None

    return rule
