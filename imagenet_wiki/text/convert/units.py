"""Units of measurement, under the codes that Wikipedia's template {{convert}} gives them.

units.csv has a row for each, with the fields of `Unit`. An empty plural there is the name plus "s".
Four kinds of unit need no row: multiples ("e6acre"), SI prefixes ("dag"), ratios ("kg/ha") and
prices ("$/kg").
"""

import csv
import re
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

# An output may have two parts. Each is (large unit, small unit, how many small make one large).
MIXED_UNITS = {
    "ftin": ("ft", "in", 12),
    "ydft": ("yd", "ft", 3),
    "miyd": ("mi", "yd", 1760),
    "mich": ("mi", "chain", 80),
    "lboz": ("lb", "oz", 16),
    "stlb": ("st", "lb", 14),
}
POWER_WORDS = {3: "thousand", 6: "million", 9: "billion", 12: "trillion", 15: "quadrillion"}
_ABSOLUTE_ZERO = {"C": -273.15, "F": -459.67}
# A multiple is a power of ten and a code, as in "e6acre". Four units also take a letter: "Moilbbl".
_MULTIPLE = re.compile(r"e(3|6|9|12|15)(.+)|([kMGT])(oilbbl|cuft|USgal|impgal)")
_LETTER_POWERS = {"k": 3, "M": 6, "G": 9, "T": 12}
# Each prefix has its word and its power of ten.
_SI_PREFIXES = {
    **{"p": ("pico", -12), "n": ("nano", -9), "μ": ("micro", -6), "m": ("milli", -3)},
    **{"c": ("centi", -2), "d": ("deci", -1), "da": ("deca", 1), "h": ("hecto", 2)},
    **{"k": ("kilo", 3), "M": ("mega", 6), "G": ("giga", 9), "T": ("tera", 12)},
    **{"P": ("peta", 15), "E": ("exa", 18)},
}
# "u" and the micro sign may be typed for the Greek letter μ.
_PREFIXED_CODE = re.compile(rf"({'|'.join(_SI_PREFIXES)}|[uµ])(m|g|[lL]|s|N|J|W|Wh|W\.h|Pa|eV|cal)")
# A ton may be long, short or metric, so these names are no codes.
_AMBIGUOUS_NAMES = ("ton", "tons")
_AMERICAN_CODE = re.compile(r"U\.S\.|meter|liter")
_CURRENCIES = ("$", "£", "€", "¥")
# Further output units are ignored, which bounds the length of the text.
_MAX_OUTPUT_UNITS = 6
# These ratios measure what a plain unit does. Each has that kind, and the factor to its scale.
_RATIO_KINDS = {
    "length/time": ("speed", 1.0),
    "force/area": ("pressure", 1.0),
    "energy/time": ("power", 1.0),
    "length/volume": ("fuel economy", 1e-6),
}
# A ratio converts to the ratio of its parts' default outputs, except for those listed here. The
# literal has each default output with the codes that take it, and is turned round.
_RATIO_DEFAULTS = {
    code: default
    for default, codes in {
        "lb/cuyd": "kg/m3 g/m3",
        "lb/cuin": "g/cm3 g/L g/l g/mL g/ml mg/L mg/l",
        "g/cm3": "lb/cuft lb/ft3 lb/cuin lb/in3 oz/cuin",
        "lb/USgal": "kg/L kg/l",
        "kg/L": "lb/USgal lb/impgal",
        "m3/s": "USgal/s USgal/min USgal/h USgal/d impgal/s impgal/min impgal/h impgal/d",
        "cuft/s": "L/s l/s",
        "impgal/min USgal/min": "L/min l/min",
        "LT/acre ST/acre": "t/ha",
    }.items()
    for code in codes.split()
}


@dataclass(frozen=True)
class Unit:
    """A unit, and the words for it."""

    code: str
    kind: str  # what it measures, such as "length"
    # This is its size in the base unit of its kind, such as the metre. A negative scale marks a
    # reciprocal unit, as litres per 100 km is of miles per gallon.
    scale: float
    symbol: str  # If this is empty, the name is always used.
    name: str
    plural: str
    default_output: str  # the codes that it converts to unless told otherwise
    power: int = 0  # the power of ten of a multiple: 6 for "e6acre", a million acres
    symbol_has_power: bool = False  # "Mbbl" already says a million barrels.
    prefix: str = ""  # what stands before the number, as in "$5 per pound" and "Mach 2"

    def to_base(self, value: float) -> float:
        """Convert a value in this unit to the base unit of its kind, such as metres or kelvins."""
        if self.scale < 0:
            return -self.scale / value
        return (value - _ABSOLUTE_ZERO.get(self.code, 0)) * self.scale

    def convert(self, value: float, to: "Unit") -> float:
        """Convert a value in this unit to another unit of the same kind."""
        if to.scale < 0:
            return -to.scale / self.to_base(value)
        return self.to_base(value) / to.scale + _ABSOLUTE_ZERO.get(to.code, 0)


@cache
def _listed_units() -> dict[str, Unit]:
    """Read units.csv. Return its units by their codes, and also by the names that editors type."""
    lines = files(__package__).joinpath("units.csv").read_text(encoding="utf-8").splitlines()
    by_code: dict[str, Unit] = {}
    by_name: dict[str, Unit] = {}
    for codes, kind, scale, symbol, name, plural, default_output in csv.reader(lines[1:]):
        plural = plural or f"{name}s"
        unit = Unit(codes.split()[0], kind, float(scale), symbol, name, plural, default_output)
        by_code.update(dict.fromkeys(codes.split(), unit))
        typed_names = [name, plural, american_spelling(name), american_spelling(plural)]
        if " " in symbol:
            # Editors type "sq ft" as well as the code "sqft".
            typed_names.append(symbol)
        for typed_name in typed_names:
            if typed_name not in _AMBIGUOUS_NAMES:
                by_name.setdefault(typed_name, unit)
    by_code["Mach"] = replace(by_code["Mach"], name="", plural="", prefix="Mach ")
    return by_name | by_code


def american_spelling(name: str) -> str:
    return name.replace("metre", "meter").replace("litre", "liter").replace("US ", "U.S. ")


def find_unit(code: str) -> Unit | None:
    """Return the unit that a code or a name stands for, or None if we do not know it.

    A code in American spelling, such as "liters", gives a unit that is spelt so too.
    """
    plain_code = code.replace("²", "2").replace("³", "3").replace("U.S.", "US").replace("⋅", ".")
    if plain_code.count("/") == 1 and plain_code not in _listed_units():
        top_code, bottom_code = plain_code.split("/")
        unit = _ratio_unit(top_code, bottom_code)
    else:
        unit = _single_unit(plain_code)
    if unit and _AMERICAN_CODE.search(code):
        symbol, name, plural = map(american_spelling, (unit.symbol, unit.name, unit.plural))
        return replace(unit, symbol=symbol, name=name, plural=plural)
    return unit


def find_output_units(codes: str) -> list[Unit | str] | None:
    """Return the units of an output such as "km mi" or "board feet+m3", or None if any is unknown.

    A unit of two parts, such as "ftin", stays a string: a key of MIXED_UNITS.
    """
    codes = codes.replace("100 km", "100km")
    if only_unit := find_unit(codes):
        return [only_unit]
    parts = codes.split("+") if "+" in codes else codes.split()
    units: list[Unit | str] = []
    for part in parts[:_MAX_OUTPUT_UNITS]:
        code = part.strip()
        unit = code if code in MIXED_UNITS else find_unit(code)
        if not unit:
            return None
        units.append(unit)
    return units


def _single_unit(code: str) -> Unit | None:
    """Return a listed unit, a multiple of one, or one with an SI prefix. Else return None."""
    multiple = _MULTIPLE.fullmatch(code)
    if not multiple:
        return _listed_units().get(code) or _prefixed_unit(code)
    exponent, code_after_exponent, letter, code_after_letter = multiple.groups()
    power = int(exponent) if exponent else _LETTER_POWERS[letter]
    unit = _listed_units().get(code_after_exponent or code_after_letter)
    if not unit or unit.kind == "temperature" or unit.prefix:
        return None
    if code_after_letter == "oilbbl":
        unit = replace(unit, symbol=letter + unit.symbol, symbol_has_power=True)
    return replace(unit, code=code, scale=unit.scale * 10**power, power=power)


def _prefixed_unit(code: str) -> Unit | None:
    """Return the unit of a code that has an SI prefix, such as "TJ", or None for another code."""
    match = _PREFIXED_CODE.fullmatch(code)
    if not match:
        return None
    prefix = "μ" if match[1] in "uµ" else match[1]
    unit = _listed_units()[match[2]]
    word, power = _SI_PREFIXES[prefix]
    return Unit(
        code,
        unit.kind,
        scale=unit.scale * 10.0**power,
        symbol=prefix + unit.symbol,
        name=word + unit.name,
        plural=word + unit.plural,
        default_output=unit.default_output,
    )


def _ratio_unit(top_code: str, bottom_code: str) -> Unit | None:
    """Return the unit `top_code/bottom_code`, such as kg/ha, or None if a part is unknown.

    The top need not be a unit: "/km2" counts things, "PD/km2" counts people, and "$/kg" is a price.
    """
    bottom = _single_unit(bottom_code)
    if not bottom or bottom.prefix:
        return None
    code = f"{top_code}/{bottom_code}"
    per_symbol = f"/{bottom.symbol or bottom.name}"
    # The output is per the same unit of time, or per the default output of another bottom.
    per_output = "/" + (bottom_code if bottom.kind == "time" else bottom.default_output.split()[0])
    if top_code in ("", "PD", *_CURRENCIES):
        name = f"inhabitants per {bottom.name}" if top_code == "PD" else f"per {bottom.name}"
        currency = top_code.removeprefix("PD")
        return Unit(
            code,
            kind=f"{currency}/{bottom.kind}",
            scale=1 / bottom.scale,
            symbol=per_symbol,
            name=name,
            plural=name,
            default_output=currency + per_output,
            prefix=currency,
        )
    top = _single_unit(top_code)
    if not top or top.prefix:
        return None
    kind = f"{top.kind}/{bottom.kind}"
    kind, factor = _RATIO_KINDS.get(kind, (kind, 1.0))
    if kind == "pressure" and "lb" not in code:
        default_output = "psi"
    else:
        default_output = top.default_output.split()[0] + per_output
    return replace(
        top,
        code=code,
        kind=kind,
        scale=top.scale / bottom.scale * factor,
        symbol=(top.symbol or top.name) + per_symbol,
        name=f"{top.name} per {bottom.name}",
        plural=f"{top.plural} per {bottom.name}",
        default_output=_RATIO_DEFAULTS.get(code, default_output),
    )
