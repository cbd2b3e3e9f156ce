"""Templates for measurements and other numbers."""

import re

from imagenet_wiki.text.convert import convert
from imagenet_wiki.text.convert.numbers import (
    group_digits,
    magnitude,
    parse_number,
    round_to,
    spell,
)
from imagenet_wiki.text.inline import decode_entities
from imagenet_wiki.text.marks import FRACTION, GAP, HOLE, SEAM
from imagenet_wiki.text.templates.call import Call

_OLD_UNIT = "(c|f|mm|cm|m|km|in|ft|mi|g|kg|oz|lb|km2|mi2|ha|acre)"
UNIT_TO_UNIT = f"{_OLD_UNIT} to {_OLD_UNIT}"
_UNMARKED = str.maketrans({GAP: None, SEAM: None, FRACTION: None, "\xa0": " "})
_BETWEEN_DIGITS = re.compile(f"(?<=[0-9]){SEAM}*+[{GAP}{FRACTION}][{GAP}{SEAM}]*+(?=[0-9])")
_WHOLE_PART = re.compile(r"(?<![0-9.#\x05])[0-9]{4,}")  # Not decimals, an entity or a mark.


def measurement(call: Call) -> str | None:
    if not call.get(1):  # Its value comes from Wikidata.
        return None
    # An argument may be numbered by hand, and leave blanks before it: {{convert|10|cm|4=0}}.
    numbered = [int(key) for key in call.arguments if key.isdecimal() and len(key) < 3]
    typed = (call.arguments.get(str(n + 1), "") for n in range(max(numbered, default=0)))
    arguments = [_unmarked(argument) for argument in typed]
    if any(HOLE in argument for argument in arguments):
        return None
    options = {key: value for key in call.arguments if (value := call.get(key))}
    return convert(arguments, {"abbr": "on", **options} if call.name == "cvt" else options)


def _unmarked(argument: str) -> str:
    return _BETWEEN_DIGITS.sub(" ", decode_entities(argument)).translate(_UNMARKED)


def unit_to_unit(call: Call) -> str:
    """{{cm to in|30}} and the others that came before {{convert}}."""
    units = [unit.upper() if unit in "cf" else unit for unit in call.name.split(" to ")]
    options = {"abbr": "on"} if call.is_on("abbr") else {}
    return convert([call.get(1, "num"), *units, call.get("precision")], options)


def height(call: Call) -> str:
    options = {"abbr": "on"}
    if call.get("ft"):
        return convert([call.get("ft"), "ft", call.get("in") or "0", "in", "m"], options)
    if not call.get("precision"):
        options["frac"] = call.get("frac") or "2"
    unit = "m" if call.get("m") else "cm"
    return convert([call.get("m", "cm"), unit, "ftin", call.get("precision")], options)


def weight(call: Call) -> str:
    options = {"abbr": "on"}
    if call.get("st"):
        return convert([call.get("st"), "st", call.get("lb") or "0", "lb", "lb kg", "0"], options)
    return convert([call.get("kg", "lb"), "kg" if call.get("kg") else "lb", "", "0"], options)


def hands(call: Call) -> str:
    values = call.positional
    if len(values) == 2:
        values.insert(1, "to")
    return convert([*values[:3], "hand"], {}).replace("; ", ", ")


def value(call: Call) -> str:
    """{{val}}: a number with its uncertainty, power of ten and unit."""
    text = with_commas(call.get(1)) if call.get("fmt") == "commas" else call.get(1)
    if number := re.fullmatch(r"([-−]?[0-9.]++)[eE]([-+]?[0-9]++)", text):
        text = f"{number[1]}×10<sup>{number[2]}</sup>"
    text = re.sub("^-", "−", text)
    if call.get(2) in ("to", "and", "or", "by", "x", "×", "-", "–"):
        joint = "–" if call.get(2) in "-–" else f" {call.get(2)} "
        text += joint + call.get(3)
    elif call.get(3):
        text += f" +{call.get(2).lstrip('+')} −{call.get(3).lstrip('-−')}"
    elif call.get(2):
        text += call.get(2) if call.get(2).startswith("(") else f"±{call.get(2)}"
    if call.get("e"):
        text = f"({text})" if "±" in text else text
        text += f"×10<sup>{call.get('e')}</sup>"
    unit = "/".join(filter(None, (call.get("u", "ul"), call.get("up", "upl"))))
    unit = re.sub(r"(?<=[a-z])(-?[1-4])\b", r"<sup>\1</sup>", unit.replace("deg", "°"))
    space = "" if unit in ("", "%", "°") else " "
    return call.get("p") + text + space + unit + call.get("s")


def grouped(call: Call) -> str:
    number = call.get(0) if call.name.endswith(":") else call.get(1)
    return number.replace(",", "") if call.get(1) in ("R", "NOSEP") else with_commas(number)


def with_commas(text: str) -> str:
    return _WHOLE_PART.sub(lambda digits: group_digits(digits[0]), re.sub("^-", "−", text))


def rounded(call: Call) -> str | None:
    number, digits = parse_number(call.get(1)), call.get(2) or "0"
    if not number or not re.fullmatch("-?[0-9]{1,2}", digits):
        return None
    places = int(digits) - 1 - magnitude(number.value) if call.name == "sigfig" else int(digits)
    return round_to(number.value, places).shown


def ordinal(call: Call) -> str:
    number = call.get(1)
    if not number.isdecimal():
        return number
    endings = {} if number[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}
    return number + endings.get(number[-1], "th")


def in_words(call: Call) -> str:
    number = parse_number(call.get(1))
    if not number or (call.name.startswith("spellnum") and number.value > 9):
        return call.get(1)
    return spell(number)


def density(call: Call) -> str | None:
    people, area = parse_number(call.get(1)), parse_number(call.get(2))
    if not people or not area or not area.value:
        return None
    places = call.get("prec") if call.get("prec") in ("1", "2", "3") else "0"
    each = f"{people.value / area.value:.{places}f}"
    other = call.get(4) and f"/{call.get(4)}"
    return convert([each, f"/{call.get(3) or 'km2'}", other, places], {"abbr": "on"})


def percentage(call: Call) -> str | None:
    part, whole = parse_number(call.get(1)), parse_number(call.get(2) or "100")
    if not part or not whole or not whole.value:
        return None
    places = call.get(3) if call.get(3) in ("1", "2", "3") else "0"
    return f"{100 * part.value / whole.value:.{places}f}%"


def gauge(call: Call) -> str:
    width = call.get(1)
    if width.lower() in ("sg", "ussg", "uksg", "standard", "1435", "1435mm"):
        return "1,435 mm (4 ft 8 1/2 in)"
    return re.sub(r"(?<=[0-9])(mm|ft|in)", r" \1 ", width).strip()


def coordinates(call: Call) -> str:
    if call.get("display") in ("title", "t"):
        return ""
    parts = [part for part in call.positional if ":" not in part]
    if len(parts) == 2:
        return ", ".join(f"{part}°" for part in parts)
    text, signs = "", iter("°′″")
    for part in parts:
        if part in ("N", "S", "E", "W"):
            text, signs = f"{text}{part} ", iter("°′″")
        else:
            text += part + next(signs, "")
    return text.strip()
