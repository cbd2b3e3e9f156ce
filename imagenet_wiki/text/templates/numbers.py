"""Rules for the templates of measurements and other numbers.

Many hand their arguments on to `convert`, which takes those of Wikipedia's {{convert}}: a list of
the value, its unit, the unit to convert to and the decimal places, and a dict of options. A rule
returns None if it cannot tell what its template shows.
"""

import re

from imagenet_wiki.text.convert import convert
from imagenet_wiki.text.convert.numbers import (
    group_digits,
    magnitude,
    parse_number,
    round_to,
    spell_out,
)
from imagenet_wiki.text.inline import decode_entities
from imagenet_wiki.text.marks import DROPPED, FRACTION, LITERAL_START, LOST_WORDS, SEPARATOR
from imagenet_wiki.text.templates.rulebook import Call, join_present, with_prefix

_OLD_UNIT = "(c|f|mm|cm|m|km|in|ft|mi|g|kg|oz|lb|km2|mi2|ha|acre)"
# This matches the names of the templates that came before {{convert}}, such as "cm to in".
UNIT_TO_UNIT = f"{_OLD_UNIT} to {_OLD_UNIT}"
# Earlier passes leave invisible marks in the arguments, where something was removed or rendered.
_REMOVE_MARKS = str.maketrans({DROPPED: None, SEPARATOR: None, FRACTION: None, "\xa0": " "})
_MARKS_BETWEEN_DIGITS = re.compile(
    f"(?<=[0-9]){SEPARATOR}*+[{DROPPED}{FRACTION}][{DROPPED}{SEPARATOR}]*+(?=[0-9])"
)
# This skips decimals, and the digits of a character reference or of a placeholder.
_LONG_WHOLE_NUMBER = re.compile(rf"(?<![0-9.#{LITERAL_START}])[0-9]{{4,}}")
_STANDARD_GAUGE_NAMES = ("sg", "ussg", "uksg", "standard", "1435", "1435mm")
_ANGLE_SIGNS = "°′″"


def measurement(call: Call) -> str | None:
    """Render {{convert}}, or {{cvt}}, which abbreviates by default.

    Return None if a value comes from Wikidata, or from a template that could not be rendered.
    """
    if not call.get(1):
        return None
    # An argument may be numbered by hand, and leave blanks before it: {{convert|10|cm|4=0}}.
    # Positions of more than two digits are ignored, which bounds the length of the list.
    positions = [int(key) for key in call.arguments if key.isdecimal() and len(key) <= 2]
    arguments = [
        _without_marks(call.arguments.get(str(position), ""))
        for position in range(1, max(positions, default=0) + 1)
    ]
    if any(LOST_WORDS in argument for argument in arguments):
        return None
    options = {key: call.get(key) for key in call.arguments if call.get(key)}
    if call.name == "cvt":
        options = {"abbr": "on"} | options
    return convert(arguments, options)


def _without_marks(argument: str) -> str:
    """Return an argument as plain text. Digits that a mark kept apart get a space between them."""
    return _MARKS_BETWEEN_DIGITS.sub(" ", decode_entities(argument)).translate(_REMOVE_MARKS)


def unit_to_unit(call: Call) -> str:
    """Render a template that names its units: `{{cm to in|30}}` is "30 centimetres (12 in)"."""
    # The name is in lower case, but the codes of Celsius and Fahrenheit are capitals.
    units = [unit.upper() if unit in ("c", "f") else unit for unit in call.name.split(" to ")]
    options = {"abbr": "on"} if call.is_on("abbr") else {}
    return convert([call.get(1, "num"), *units, call.get("precision")], options)


def height(call: Call) -> str:
    """Render `{{height|ft=5|in=2}}` as "5 ft 2 in (1.57 m)".

    A height in `m` or `cm` converts to feet and inches, by default to the half inch.
    """
    options = {"abbr": "on"}
    if call.get("ft"):
        return convert([call.get("ft"), "ft", call.get("in") or "0", "in", "m"], options)
    if not call.get("precision"):
        options["frac"] = call.get("frac") or "2"
    unit = "m" if call.get("m") else "cm"
    return convert([call.get("m", "cm"), unit, "ftin", call.get("precision")], options)


def weight(call: Call) -> str:
    """Render `{{weight|kg=70}}` as "70 kg (154 lb)". It also takes `lb`, and `st` for stone."""
    options = {"abbr": "on"}
    if call.get("st"):
        return convert([call.get("st"), "st", call.get("lb") or "0", "lb", "lb kg", "0"], options)
    unit = "kg" if call.get("kg") else "lb"
    return convert([call.get(unit), unit, "", "0"], options)


def hands(call: Call) -> str:
    """Render `{{hands|14.2}}` as "14.2 hands (58 inches, 147 cm)". Two values are a range."""
    values = call.positional
    if len(values) == 2:
        values.insert(1, "to")
    return convert([*values[:3], "hand"], {}).replace("; ", ", ")


def scientific_value(call: Call) -> str:
    """Render {{val}}: a number with its uncertainty, its power of ten `e` and its unit `u`.

    `{{val|1.5|0.2|e=3|u=m2}}` reads "(1.5±0.2)×10³ m²". `up` is a unit to divide by, and `p` and
    `s` are a prefix and a suffix.
    """
    text = with_commas(call.get(1)) if call.get("fmt") == "commas" else call.get(1)
    if number := re.fullmatch(r"([-−]?[0-9.]++)[eE]([-+]?[0-9]++)", text):
        text = f"{number[1]}×10<sup>{number[2]}</sup>"
    text = re.sub("^-", "−", text) + _range_or_uncertainty(call.get(2), call.get(3))
    if call.get("e"):
        if "±" in text:
            text = f"({text})"
        text += f"×10<sup>{call.get('e')}</sup>"
    unit = join_present("/", call.get("u", "ul"), call.get("up", "upl")).replace("deg", "°")
    # A small number after a letter is an exponent, as in "m2".
    unit = re.sub(r"(?<=[a-z])(-?[1-4])\b", r"<sup>\1</sup>", unit)
    space = "" if unit in ("", "%", "°") else " "
    return call.get("p") + text + space + unit + call.get("s")


def _range_or_uncertainty(second: str, third: str) -> str:
    """Return what follows the number of {{val}}, given its second and third arguments.

    They may be a range word and the range's end, an upper and a lower error, or a single error.
    """
    if second in ("-", "–"):
        return f"–{third}"
    if second in ("to", "and", "or", "by", "x", "×"):
        return f" {second} {third}"
    if third:
        return f" +{second.lstrip('+')} −{third.lstrip('-−')}"
    if second.startswith("("):
        return second
    return with_prefix("±", second)


def grouped_number(call: Call) -> str:
    """Render `{{formatnum:12000}}` or `{{nts|12000}}` as "12,000". `R` removes commas instead."""
    number = call.get(0) if call.name.endswith(":") else call.get(1)
    return number.replace(",", "") if call.get(1) in ("R", "NOSEP") else with_commas(number)


def with_commas(text: str) -> str:
    """Separate the thousands of each number in a text, and make a leading hyphen a minus sign."""
    return _LONG_WHOLE_NUMBER.sub(lambda digits: group_digits(digits[0]), re.sub("^-", "−", text))


def rounded_number(call: Call) -> str | None:
    """Render `{{round|2.675|2}}` to decimal places, or {{sigfig}} to significant figures."""
    number = parse_number(call.get(1))
    digits = call.get(2) or "0"
    if not number or not re.fullmatch("-?[0-9]{1,2}", digits):
        return None
    places = int(digits) - 1 - magnitude(number.value) if call.name == "sigfig" else int(digits)
    return round_to(number.value, places).text


def ordinal(call: Call) -> str:
    """Render `{{ordinal|21}}` as "21st". What is not a whole number stays as it is."""
    number = call.get(1)
    if not number.isdecimal():
        return number
    is_in_the_teens = number[-2:-1] == "1"
    if is_in_the_teens:
        return number + "th"
    return number + {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")


def number_in_words(call: Call) -> str:
    """Render `{{num2word|21}}` as "twenty-one". {{spellnum}} does so only up to nine."""
    number = parse_number(call.get(1))
    if not number or (call.name.startswith("spellnum") and number.value > 9):
        return call.get(1)
    return spell_out(number)


def population_density(call: Call) -> str | None:
    """Render `{{pop density|500|10|km2|sqmi}}` as "50/km² (129/sq mi)".

    The arguments are the people, the area, the area's unit and the unit to convert to.
    """
    people = parse_number(call.get(1))
    area = parse_number(call.get(2))
    if not people or not area or not area.value:
        return None
    places = _decimal_places(call.get("prec"))
    density = f"{people.value / area.value:.{places}f}"
    unit = f"/{call.get(3) or 'km2'}"
    return convert([density, unit, with_prefix("/", call.get(4)), places], {"abbr": "on"})


def percentage(call: Call) -> str | None:
    """Render `{{percentage|1|8|1}}`, which is a part, a whole and decimal places, as "12.5%"."""
    part = parse_number(call.get(1))
    whole = parse_number(call.get(2) or "100")
    if not part or not whole or not whole.value:
        return None
    return f"{100 * part.value / whole.value:.{_decimal_places(call.get(3))}f}%"


def _decimal_places(argument: str) -> str:
    """Return an argument that asks for one to three decimal places, or else "0"."""
    return argument if argument in ("1", "2", "3") else "0"


def track_gauge(call: Call) -> str:
    """Render a railway's gauge with spaces around its units. Only standard gauge is converted."""
    width = call.get(1)
    if width.lower() in _STANDARD_GAUGE_NAMES:
        return "1,435 mm (4 ft 8 1/2 in)"
    return re.sub(r"(?<=[0-9])(mm|ft|in)", r" \1 ", width).strip()


def coordinates(call: Call) -> str:
    """Render `{{coord|12|30|N|4|15|W}}` as "12°30′N 4°15′W", or as "" if only the title has it."""
    if call.get("display") in ("title", "t"):
        return ""
    # An argument with a colon, such as "region:ML", is a hint for the map.
    parts = [part for part in call.positional if ":" not in part]
    if len(parts) == 2:
        return ", ".join(f"{degrees}°" for degrees in parts)
    text = ""
    signs = iter(_ANGLE_SIGNS)
    for part in parts:
        if part in ("N", "S", "E", "W"):
            text += f"{part} "
            signs = iter(_ANGLE_SIGNS)
        else:
            text += part + next(signs, "")
    return text.strip()
