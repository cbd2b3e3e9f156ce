"""Convert the values of a {{convert}} call to another unit, and round them as Wikipedia does.

"Places" are decimal places, and may be negative: -2 rounds to hundreds. A subunit is a smaller part
of the input, such as the 6 inches of 5 ft 6 in.
"""

import math

from imagenet_wiki.text.convert.numbers import Number, magnitude, round_to, round_to_fraction
from imagenet_wiki.text.convert.request import Request
from imagenet_wiki.text.convert.units import Unit, find_unit

INCHES_PER_HAND = 4

_METRIC_ENDINGS = ("metre", "gram", "litre")
# The option `round` takes these steps.
_ROUNDING_STEPS = ("0.5", "5", "10", "25", "50")
# A smaller temperature is absolute zero, but for the error of floating point.
_NEGLIGIBLE_KELVINS = 1e-8


def rounded_values(request: Request, to: Unit, *, is_only_output: bool = True) -> list[Number]:
    """Return the request's values in the unit `to`, rounded as the call asks.

    The first of these that it gives decides: `frac` (a denominator), a precision, `sigfig`
    (significant figures), and `round` (a step). With none, the input's own precision does. A metric
    unit is written as a fraction only if it is the call's only output.
    """
    results = exact_values(request, to)
    options = request.options
    denominator = _integer_option(options, "frac")
    if denominator > 1 and (is_only_output or not to.name.endswith(_METRIC_ENDINGS)):
        return [round_to_fraction(result, denominator) for result in results]
    if request.precision is not None:
        all_places = [request.precision] * len(results)
    elif figures := _integer_option(options, "sigfig"):
        all_places = [_places_for_figures(result, figures) for result in results]
    elif options.get("round") in _ROUNDING_STEPS:
        return [_round_to_step(result, float(options["round"])) for result in results]
    else:
        all_places = _default_places_of_range(request, results, to)
    is_scientific = "×" in request.values[0].text
    return [
        round_to(result, places, scientific=is_scientific)
        for result, places in zip(results, all_places, strict=True)
    ]


def exact_values(request: Request, to: Unit) -> list[float]:
    """Return the request's values in the unit `to`, without rounding."""
    values, unit = _input_in_one_unit(request)
    results = []
    for number, word_before in zip(values, ["", *request.range_words], strict=True):
        if word_before in ("±", "+/-"):
            # This is a difference, to which a temperature's offset does not apply.
            results.append(number.value * unit.scale / to.scale)
        else:
            results.append(unit.convert(number.value, to))
    return results


def _input_in_one_unit(request: Request) -> tuple[list[Number], Unit]:
    """Return the input's values in a single unit, and that unit: 5 ft 6 in becomes 66 inches."""
    if request.subunits:
        last_value, smallest = request.subunits[-1]
        parts = [(request.values[0], request.unit), *request.subunits]
        total = sum(number.value * round(unit.scale / smallest.scale) for number, unit in parts)
        return [Number(total, "", max(last_value.places, 0))], smallest
    if request.unit.code == "hand" and (inch := find_unit("in")):
        return [Number(_hands_to_inches(number.value), "") for number in request.values], inch
    return request.values, request.unit


def _hands_to_inches(hands: float) -> float:
    """Convert a horse's height, whose decimal counts inches: 15.2 is 15 hands and 2 inches."""
    return round(int(hands) * INCHES_PER_HAND + math.fmod(hands, 1) * 10, 3)


def _places_for_figures(value: float, figures: int) -> int:
    """Return the decimal places that leave a value with so many significant figures."""
    # Rounding may add a digit: 9.96 to two figures is 10, and not 10.0.
    return figures - 1 - magnitude(float(f"{value:.{figures}g}"))


def _round_to_step(value: float, step: float) -> Number:
    """Round a value to the nearest multiple of `step`."""
    nearest = math.copysign(math.floor(abs(value) / step + 0.5) * step, value)
    return round_to(nearest, 0 if nearest.is_integer() else 1)


def _default_places_of_range(request: Request, results: list[float], to: Unit) -> list[int]:
    """Return the decimal places for each converted value, when the call asks for no rounding.

    The values of a range all get the most that any needs, unless the call has `round=each`.
    """
    values, unit = _input_in_one_unit(request)
    all_places = [
        _default_places(request, value, unit, result, to)
        for value, result in zip(values, results, strict=True)
    ]
    if request.options.get("round") == "each":
        return all_places
    return [max(all_places)] * len(all_places)


def _default_places(request: Request, value: Number, unit: Unit, result: float, to: Unit) -> int:
    """Return the decimal places for `result`, which is `value` converted from `unit` into `to`.

    The result is about as precise as the input, but has at least two significant figures. A
    temperature has at least three, counted in kelvins.
    """
    if unit.kind == "temperature":
        kelvins = unit.to_base(value.value)
        if abs(kelvins) <= _NEGLIGIBLE_KELVINS:
            kelvins = 0
        return max(math.floor(value.places), 2 - magnitude(kelvins))
    if not value.value or not result:
        return 0
    if unit.code == "Mach":
        return max(math.floor(value.places), 0)
    # A result ten times smaller than its input needs one more place. The first two cases are
    # Wikipedia's exceptions: whole numbers into feet or pounds, and inputs in feet and inches.
    if to.code in ("ft", "lb") and float(value.value).is_integer():
        extra_places = -math.log10(unit.scale)
    elif request.subunits and unit.code == "in":
        extra_places = math.log10(to.scale) + 2
    else:
        extra_places = math.log10(abs(value.value / result))
    fewest_places = 0 if request.unit.code == "hand" else 1 - magnitude(result)
    # With log10(2) added, a result up to twice the size of its input keeps the input's places.
    return max(math.floor(value.places + extra_places + math.log10(2)), fewest_places)


def _integer_option(options: dict[str, str], name: str) -> int:
    """Return an option's value if it has one or two digits, ignoring a minus sign, or else 0."""
    text = options.get(name, "").removeprefix("-")
    return int(text) if text.isdecimal() and len(text) <= 2 else 0
