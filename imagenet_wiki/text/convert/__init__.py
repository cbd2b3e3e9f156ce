"""Render Wikipedia's template {{convert}}: a measurement in its own unit and in others.

`{{convert|2|m}}` reads "2 metres (6 ft 7 in)". The measurement as typed is the input, and each
conversion is an output. The left side of the text is what stands before the brackets, and the right
side is what stands in them. request.py reads the call, rounding.py does the arithmetic, and this
file writes the text.

The options keep Wikipedia's names. `abbr` chooses between a unit's symbol and its name, `adj` makes
an adjective ("8-foot"), `disp` sets how the sides are joined, `order` swaps them, `spell` writes
numbers in words, `comma` groups digits, and `sp=us` asks for American spelling.
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from imagenet_wiki.text.convert.numbers import (
    Number,
    magnitude,
    round_to,
    round_to_fraction,
    spell_out,
)
from imagenet_wiki.text.convert.request import (
    RANGE_JOINERS,
    Request,
    parse_request,
    unconverted_text,
)
from imagenet_wiki.text.convert.rounding import INCHES_PER_HAND, exact_values, rounded_values
from imagenet_wiki.text.convert.units import (
    MIXED_UNITS,
    POWER_WORDS,
    Unit,
    american_spelling,
    find_output_units,
    find_unit,
)
from imagenet_wiki.text.inline import superscript_digits

# For each value of `disp`, this has what stands before the outputs, between them, and after them.
_PUNCTUATION = {
    "b": (" (", "; ", ")"),
    "(or)": (" (", " or ", ")"),
    "br()": (" (", "; ", ")"),
    "sqbr": (" [", "; ", "]"),
    "comma": (", ", ", ", ""),
    "br": (" ", "; ", ""),
    "semicolon": ("; ", "; ", ""),
    "or": (" or ", " or ", ""),
}
# For each value of `spell`, this has the sides whose numbers are written in words.
_SPELLED_SIDES = {
    "in": ("left",),
    "In": ("left",),
    "on": ("left", "right"),
    "On": ("left", "right"),
}
# A length below this converts to feet and inches by default, and a longer one to feet.
_FEET_AND_INCHES_BELOW_METRES = 3
# The option `frac`, which sets a fraction's denominator, has at most two digits.
_MAX_DENOMINATOR = 99

# An output is a unit, or the code of a unit of two parts, such as "ftin": a key of MIXED_UNITS.
OutputUnit = Unit | str


def convert(arguments: list[str], options: dict[str, str]) -> str:
    """Return the text of a call of {{convert}}, given its positional and its named arguments.

    What cannot be converted keeps its input value and unit.
    """
    request = parse_request(arguments, options)
    if not request:
        return unconverted_text(arguments)
    outputs = find_output_units(request.output or _default_output_codes(request))
    if not outputs or not all(_can_convert(request, output) for output in outputs):
        return _write_input(_SideWriter(request, "left"))
    text = _write_conversion(request, outputs)
    if options.get("spell") in ("In", "On"):
        return text[:1].upper() + text[1:]
    return text


def _default_output_codes(request: Request) -> str:
    """Return the codes of the units to convert to, separated by spaces, if the call names none."""
    unit = request.unit
    if unit.code == "m" and 0 < request.values[0].value < _FEET_AND_INCHES_BELOW_METRES:
        return "ftin"
    if unit.power:
        return " ".join(_code_with_multiple(request, code) for code in unit.default_output.split())
    if unit.code == "st" and request.subunits:
        return "kg lb"
    return unit.default_output


def _code_with_multiple(request: Request, code: str) -> str:
    """Give an output's code the input's multiple: millions of "ha" convert to "e6acre".

    A volume takes the multiple that suits its own size instead.
    """
    unit = find_unit(code)
    if not unit:
        return code
    power = request.unit.power
    if unit.kind == request.unit.kind and unit.kind.startswith("volume"):
        whole_thousands = magnitude(exact_values(request, unit)[0]) // 3 * 3
        power = min(whole_thousands, max(POWER_WORDS))
    return f"e{power}{code}" if power > 0 and not unit.power else code


def _can_convert(request: Request, output: OutputUnit) -> bool:
    """Say whether the output measures what the input does, and no division by zero is needed."""
    unit = _mixed_parts(output)[0] if isinstance(output, str) else output
    if unit.kind != request.unit.kind:
        return False
    # A negative scale marks a reciprocal unit, such as litres per 100 km beside miles per gallon.
    is_reciprocal = min(unit.scale, request.unit.scale) <= 0
    return not is_reciprocal or all(number.value for number in request.values)


@dataclass(frozen=True)
class _SideWriter:
    """Writes values and their units as the request's options ask, for one side of the text."""

    request: Request
    side: Literal["left", "right"]
    before_unit: str = ""  # the caller's own text between a number and its unit

    def quantity(self, values: list[Number], unit: Unit) -> str:
        """Return a value or a range with its unit, such as "3 to 5 kilograms" or "2 m × 3 m"."""
        numbers = [self._number(value, unit) for value in values]
        suffix = self._suffix(values[-1], unit)
        return self._prefix(unit) + self._join_range(numbers, unit, suffix) + suffix

    def mixed_quantity(self, values: list[list[tuple[Number, Unit]]]) -> str:
        """Return a value or a range in units of several parts, such as "5 ft 6 in to 6 ft 0 in".

        Each of `values` is a list of its parts, the largest unit first.
        """
        _, largest_unit = values[0][0]
        space = self._space_before(largest_unit)
        texts = []
        for parts in values:
            words = [self._number(part, unit) + self._suffix(part, unit) for part, unit in parts]
            texts.append(space.join(words))
        # A dash between values that hold spaces gets spaces too.
        return re.sub("(?<! )–", " – ", self._join_range(texts, largest_unit, ""))

    def unit_label(self, value: Number, unit: Unit) -> str:
        """Return the unit's symbol or its name, which is singular or plural to suit `value`."""
        options = self.request.options
        if not self._uses_name(unit):
            label = unit.symbol
        elif self._is_adjective(unit):
            label = unit.name.replace(" ", "-")
        else:
            # `adj=1` asks for the singular below one too: "0.5 mile".
            is_below_one = options.get("adj") == "1" and 0 < abs(value.value) < 1
            is_singular = (value.is_singular or is_below_one) and not unit.power
            label = unit.name if is_singular else unit.plural
        return american_spelling(label) if options.get("sp") == "us" else label

    @property
    def _omits_units(self) -> bool:
        options = self.request.options
        return options.get("abbr") == "values" or options.get("disp") == "number"

    def _prefix(self, unit: Unit) -> str:
        """Return what stands before the number, such as "Mach ". The option `$` replaces a "$"."""
        if self._omits_units:
            return ""
        return self.request.options.get("$", "$") if unit.prefix == "$" else unit.prefix

    def _uses_name(self, unit: Unit) -> bool:
        """Say whether this side writes the unit's name, such as "metres", and not its symbol."""
        options = self.request.options
        abbr = options.get("abbr", "")
        if not unit.symbol or abbr == "off":
            return True
        if abbr in ("on", "unit"):
            return False
        if abbr == "in":
            return self.side == "right"
        if abbr == "out":
            return self.side == "left"
        if unit.kind.startswith("temperature"):
            return False
        # By default the left side has names and the right has symbols, with these exceptions.
        return (
            self.side == "left"
            or options.get("disp") in ("or", "br", "br()")
            or options.get("spell") in ("on", "On")
            or unit.code == "hand"
            or (unit.code == "in" and self.request.unit.code == "hand")
        )

    def _is_adjective(self, unit: Unit) -> bool:
        """Say whether the quantity is hyphenated, as in "an 8-foot wall"."""
        return self.request.options.get("adj") in ("on", "mid") and self._uses_name(unit)

    def _space_before(self, unit: Unit) -> str:
        return "-" if self._is_adjective(unit) else " "

    def _number(self, value: Number, unit: Unit) -> str:
        """Return a number in words or in digits, with any power of ten that its unit asks for."""
        options = self.request.options
        if self.side in _SPELLED_SIDES.get(options.get("spell", ""), ()):
            return spell_out(value)
        digits = value.text
        comma = options.get("comma")
        # `comma=5` groups only numbers of five digits or more.
        if comma in ("off", "gaps", "gaps3") or (comma == "5" and abs(value.value) < 10_000):
            digits = digits.replace(",", "")
        if self._writes_power_in_digits(unit):
            return digits + "×10" + superscript_digits(str(unit.power))
        return digits

    def _writes_power_in_digits(self, unit: Unit) -> bool:
        """Say whether a unit's multiple is written as in "57×10⁶ m³", and not as "million"."""
        if not unit.power or unit.symbol_has_power:
            return False
        return self.request.options.get("abbr") != "unit" and not self._uses_name(unit)

    def _suffix(self, value: Number, unit: Unit) -> str:
        """Return all that follows a number, from the space on: " million acres"."""
        if self._omits_units or not unit.name:
            return ""
        space = self._space_before(unit)
        label = self.unit_label(value, unit)
        if self.request.options.get("abbr") == "~" and self.side == "left" and unit.symbol:
            label += f" [{unit.symbol}]"
        multiple = ""
        is_in_symbol = unit.symbol_has_power and not self._uses_name(unit)
        if unit.power and not is_in_symbol and not self._writes_power_in_digits(unit):
            multiple = space + POWER_WORDS[unit.power]
        if self.before_unit:
            space = "" if self.before_unit.startswith(("-", "+")) else " "
        elif label.startswith("/"):
            space = ""
        return multiple + space + self.before_unit + label

    def _join_range(self, texts: list[str], unit: Unit, suffix: str) -> str:
        """Join written values by the request's range words: "3" and "5" become "3 to 5".

        `suffix` is the unit as it follows a number. Dimensions repeat it: "2 m × 3".
        """
        joined = texts[0]
        for word, text in zip(self.request.range_words, texts[1:], strict=False):
            left_joiner, right_joiner = RANGE_JOINERS[word]
            joiner = left_joiner if self.side == "left" else right_joiner
            if word in ("x", "×") and not self._uses_name(unit):
                joiner = f"{suffix} × "
            elif joiner == "–" and text.startswith("−"):
                joiner = " – "
            elif self._is_adjective(unit):
                joiner = re.sub(r" (?=[a-z])|(?<=[a-z]) ", "-", joiner)
            joined += joiner + text
        return joined


def _write_conversion(request: Request, outputs: list[OutputUnit]) -> str:
    """Return the input and the outputs, ordered and joined as `disp` and `order` ask."""
    disp = request.options.get("disp", "b")
    adj = request.options.get("adj")
    order = request.options.get("order")
    # Some options take the caller's own text from further arguments, which may be missing.
    own_texts = [*request.own_texts, "", "", ""]
    after_left = own_texts.pop(0) if adj == "mid" else ""
    left = _SideWriter(request, "left", own_texts[0] if adj == "pre" or disp == "preunit" else "")
    right = _SideWriter(request, "right", own_texts[1] or own_texts[0] if disp == "preunit" else "")
    opener, between, closer = _PUNCTUATION.get(disp, _PUNCTUATION["b"])
    if disp == "x":
        opener = own_texts[0] or " "
        closer = own_texts[1]

    def write_outputs(writer: _SideWriter, units: list[OutputUnit]) -> str:
        return between.join(_write_output(writer, unit, len(outputs) == 1) for unit in units)

    if disp == "unit":
        return left.unit_label(request.values[-1], request.unit)
    if disp == "unit2" and isinstance(outputs[0], Unit):
        return right.unit_label(rounded_values(request, outputs[0])[-1], outputs[0])
    if disp in ("out", "number"):
        return write_outputs(right, outputs)
    if order == "out" and len(outputs) > 1:
        left_text = write_outputs(left, outputs[:1])
        right_text = write_outputs(right, outputs[1:])
    elif order == "flip":
        left_text = write_outputs(left, outputs)
        right_text = _write_input(right)
    else:
        left_text = _write_input(left)
        right_text = write_outputs(right, outputs)
    if after_left:
        left_text += after_left if after_left.startswith("-") else f" {after_left.strip()}"
    return left_text + opener + right_text + closer


def _write_input(writer: _SideWriter) -> str:
    """Return the measurement in its own unit. `adj=ri2` rounds it to two decimal places."""
    request = writer.request
    if request.subunits:
        return writer.mixed_quantity([[(request.values[0], request.unit), *request.subunits]])
    values = request.values
    if rounding := re.fullmatch("ri([0-3])", request.options.get("adj", "")):
        values = [round_to(number.value, int(rounding[1])) for number in values]
    return writer.quantity(values, request.unit)


def _write_output(writer: _SideWriter, output: OutputUnit, is_only_output: bool) -> str:
    """Return the measurement converted to one output unit, and rounded."""
    request = writer.request
    if isinstance(output, str):
        _, small = _mixed_parts(output)
        pairs = zip(rounded_values(request, small), exact_values(request, small), strict=True)
        return writer.mixed_quantity([_split_mixed(near, exact, output) for near, exact in pairs])
    if output.code == request.unit.code and not request.subunits and request.precision is None:
        return writer.quantity(request.values, output)
    if output.code == "hand":
        return writer.quantity(list(map(_round_hands, exact_values(request, output))), output)
    return writer.quantity(rounded_values(request, output, is_only_output=is_only_output), output)


def _round_hands(hands: float) -> Number:
    """Round a horse's height to the inch, and write it as hands and inches: 15.5 reads "15.2"."""
    inches = math.floor(hands * INCHES_PER_HAND + 0.5)
    whole_hands, spare_inches = divmod(inches, INCHES_PER_HAND)
    return Number(inches / INCHES_PER_HAND, f"{whole_hands}.{spare_inches}")


def _mixed_parts(mixed_code: str) -> list[Unit]:
    """Return the large and the small unit of a code such as "ftin"."""
    large_code, small_code, _ = MIXED_UNITS[mixed_code]
    return list(filter(None, (find_unit(large_code), find_unit(small_code))))


def _split_mixed(rounded: Number, exact: float, mixed_code: str) -> list[tuple[Number, Unit]]:
    """Split a value in the small unit of a code such as "ftin": 66 inches are 5 feet 6 inches.

    `rounded` and `exact` are that value after and before rounding. Return (number, unit) pairs,
    the large unit first. It is left out if its number is 0.
    """
    large, small = _mixed_parts(mixed_code)
    _, _, small_per_large = MIXED_UNITS[mixed_code]
    if rounded.places < 0:
        # The small unit is never rounded to tens.
        rounded = round_to(exact, 0)
    large_count, rest = divmod(abs(rounded.value), small_per_large)
    if not large_count:
        return [(rounded, small)]
    if rounded.is_fraction:
        denominator = Fraction(rest).limit_denominator(_MAX_DENOMINATOR).denominator
        remainder = round_to_fraction(rest, denominator)
    else:
        remainder = round_to(rest, int(rounded.places) if rest else 0)
    return [(round_to(math.copysign(large_count, exact), 0), large), (remainder, small)]
