"""Read the arguments of Wikipedia's template {{convert}}.

In `{{convert|3|to|5|kg|lb|1|abbr=on}}` they are the values with a range word between them, the
input unit, the output unit, the decimal places to round to, and the named options. All after the
input unit is optional. An input may also have subunits: the 6 inches of `{{convert|5|ft|6|in}}`.
"""

import re
from dataclasses import dataclass, field

from imagenet_wiki.text.convert.numbers import Number, parse_number
from imagenet_wiki.text.convert.units import Unit, find_unit

# For each range word, this has what is written between two values: first before the brackets of
# the conversion, and then in them.
RANGE_JOINERS = {
    **dict.fromkeys(("-", "–", "—"), ("–", "–")),
    **{word: (f" {word} ",) * 2 for word in ("to", "and", "or", "by", "to about", "+", "/")},
    **{word: (f"{word} ",) * 2 for word in (",", ", and", ", or")},
    **dict.fromkeys(("+/-", "±"), (" ± ", " ± ")),
    # Where the unit is a symbol, these two give each value its unit and an × instead.
    **dict.fromkeys(("x", "×"), (" by ", " by ")),
    **dict.fromkeys(("to(-)", "to-"), (" to ", "–")),
    "and(-)": (" and ", "–"),
    "&": (" and ", " and "),
    "or(-)": (" or ", "–"),
    "by(x)": (" by ", " × "),
    "xx": (" × ", " × "),
    "*": ("×", "×"),
}
# This finds a range word within one argument, such as the dash of "10-15".
_RANGE_WORD_IN_ARGUMENT = re.compile(
    r"(?<=[0-9.]) ?(\+/-|to\(-\)|and\(-\)|to|and|or|by|xx|[-–—x×*±]) ?"
)
# For each unit's code, this has those that may follow it as a subunit.
_SUBUNITS = {
    "mi": ("yd", "ft", "chain", "furlong"),
    "furlong": ("yd",),
    "yd": ("ft", "in"),
    "ft": ("in",),
    "st": ("lb",),
    "lb": ("oz",),
    "LT": ("Lcwt",),
}
# These older or shorter (option, value) pairs mean the same as the current ones.
_OPTION_SYNONYMS = {
    **{("abbr", word): ("abbr", "on") for word in ("yes", "y", "true")},
    **{("abbr", word): ("abbr", "off") for word in ("no", "n", "none")},
    **{(name, "yes"): ("adj", "on") for name in ("adj", "sing")},
    **{(name, "flip"): ("order", "flip") for name in ("adj", "disp")},
    **{("disp", word): ("disp", "or") for word in ("s", "slash", "/")},
    **{("disp", word): ("disp", "out") for word in ("output only", "2")},
    **{("disp", word): ("disp", "number") for word in ("output number only", "#")},
    ("disp", "u2"): ("disp", "unit2"),
    ("disp", "5"): ("round", "5"),
    ("sp", "US"): ("sp", "us"),
}
_OPTION_NAME_SYNONYMS = {"sing": "adj", "near": "round"}
_ALTITUDE_OPTIONS = {"altitude_ft", "altitude_m"}
# A call with more values is not converted, which bounds its cost.
_MAX_VALUES = 30
_PRECISION = re.compile(r"[-−+]?[0-9]{1,2}")


@dataclass
class Request:
    """What one call of {{convert}} asks for."""

    values: list[Number]
    range_words: list[str]  # one between each two values
    unit: Unit
    options: dict[str, str]
    subunits: list[tuple[Number, Unit]] = field(default_factory=list)
    output: str = ""  # the codes of the units to convert to, or "" for the default
    precision: int | None = None  # the decimal places of the outputs
    own_texts: list[str] = field(default_factory=list)  # for options such as adj=mid and disp=x


def parse_request(arguments: list[str], options: dict[str, str]) -> Request | None:
    """Read a call's positional and named arguments. Return None if a value or the unit is bad."""
    values, range_words, rest = _read_values(arguments)
    unit = find_unit(rest.pop(0).strip()) if values and rest else None
    if not unit:
        return None
    request = Request(values, range_words, unit, _normalise_options(options))
    if not range_words:
        request.subunits, rest = _read_subunits(unit, rest)
    if unit.code == "Mach" and _gives_altitude(rest, options):
        # We know the speed of sound at sea level only, so this asks for a unit that does not exist.
        request.output = "unknown"
    elif rest and not _PRECISION.fullmatch(rest[0].strip()):
        request.output = rest.pop(0).strip()
    for argument in rest:
        if request.precision is None and _PRECISION.fullmatch(argument.strip()):
            request.precision = int(argument.replace("−", "-"))
        else:
            request.own_texts.append(argument)
    return request


def _normalise_options(options: dict[str, str]) -> dict[str, str]:
    """Return the options with their older and shorter spellings replaced by the current ones."""
    pairs = (_OPTION_SYNONYMS.get(pair, pair) for pair in options.items())
    return {_OPTION_NAME_SYNONYMS.get(name, name): value for name, value in pairs}


def _read_values(arguments: list[str]) -> tuple[list[Number], list[str], list[str]]:
    """Read the values that open a call, and return (values, range words, remaining arguments).

    All three are empty if a value is missing or is no number.
    """
    values: list[Number] = []
    range_words: list[str] = []
    rest = list(arguments)
    while rest and len(values) < _MAX_VALUES:
        text = rest.pop(0).strip()
        if not parse_number(text):
            # It may be a range in one argument, whose other parts are then read as arguments.
            text, *other_parts = _RANGE_WORD_IN_ARGUMENT.split(text, maxsplit=1)
            rest = other_parts + rest
        value = parse_number(text)
        if not value:
            break
        values.append(value)
        if not rest or rest[0].strip() not in RANGE_JOINERS:
            return values, range_words, rest
        range_words.append(rest.pop(0).strip())
    return [], [], []


def _read_subunits(unit: Unit, arguments: list[str]) -> tuple[list[tuple[Number, Unit]], list[str]]:
    """Read the ever smaller units that follow `unit`, such as `6|in` after feet.

    Return them as (value, unit) pairs, and the arguments that remain.
    """
    subunits = []
    while len(arguments) > 1:
        value = parse_number(arguments[0].strip())
        subunit = find_unit(arguments[1].strip())
        if not value or not subunit or subunit.code not in _SUBUNITS.get(unit.code, ()):
            break
        subunits.append((value, subunit))
        unit = subunit
        arguments = arguments[2:]
    return subunits, arguments


def _gives_altitude(after_unit: list[str], options: dict[str, str]) -> bool:
    """Say whether a Mach number has an altitude: as an option, or as a number after the unit."""
    if options.keys() & _ALTITUDE_OPTIONS:
        return True
    return bool(after_unit and parse_number(after_unit[0]))


def unconverted_text(arguments: list[str]) -> str:
    """Return just the values and the input unit of a call that cannot be converted.

    The arguments `3|to|5|cubit|m|1` give "3 to 5 cubit".
    """
    words = [argument.strip() for argument in arguments if argument.strip()]
    # Each further value follows a range word or a unit. A number at the very end is a precision.
    unit_index = 1
    while unit_index + 2 < len(words) and re.match(r"[-−.]?[0-9]", words[unit_index + 1]):
        unit_index += 2
    if words and (number := parse_number(words[0])):
        words[0] = number.text
    text = ""
    for word in words[: unit_index + 1]:
        text += RANGE_JOINERS[word][0] if word in RANGE_JOINERS else f"{word} "
    return " ".join(text.split()).replace(" –", "–").replace(" ,", ",")
