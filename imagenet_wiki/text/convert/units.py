"""Units of measurement, under the codes that {{convert}} gives them.

units.csv has a row for each. Its scale is in the SI unit of its kind; a negative one marks a
reciprocal unit. A unit without a symbol is always spelled out, and the plural defaults to name + s.
"""

import csv
import re
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

# Output units of two parts, and how many of the small one make the large one.
MIXED = {"ftin": ("ft", "in", 12), "lboz": ("lb", "oz", 16), "stlb": ("st", "lb", 14)}
POWER_WORDS = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
_ABSOLUTE_ZERO = {"C": -273.15, "F": -459.67}
_POWER = re.compile(r"e(3|6|9|12)(.+)|([kMGT])(oilbbl|cuft|USgal|impgal)")


@dataclass(frozen=True)
class Unit:
    code: str
    kind: str
    scale: float
    symbol: str
    name: str
    plural: str
    default: str  # The codes that it converts to unless told otherwise.
    power: int = 0  # e6acre is a million acres.

    def to_base(self, value: float) -> float:
        if self.scale < 0:
            return -self.scale / value
        return (value - _ABSOLUTE_ZERO.get(self.code, 0)) * self.scale

    def convert(self, value: float, to: "Unit") -> float:
        if to.scale < 0:
            return -to.scale / self.to_base(value)
        return self.to_base(value) / to.scale + _ABSOLUTE_ZERO.get(to.code, 0)


@cache
def _table() -> dict[str, Unit]:
    rows = files(__package__).joinpath("units.csv").read_text(encoding="utf-8").splitlines()
    by_code: dict[str, Unit] = {}
    by_name: dict[str, Unit] = {}
    for codes, kind, scale, symbol, name, plural, default in csv.reader(rows[1:]):
        plural = plural or f"{name}s"
        unit = Unit(codes.split()[0], kind, float(scale), symbol, name, plural, default)
        by_code.update(dict.fromkeys(codes.split(), unit))
        for word in (name, plural, american(name), american(plural)):
            by_name.setdefault(word, unit)
    return by_name | by_code


def american(name: str) -> str:
    return name.replace("metre", "meter").replace("litre", "liter").replace("US ", "U.S. ")


def find_unit(code: str) -> Unit | None:
    code = code.replace("²", "2").replace("³", "3").replace("U.S.", "US")
    if code.count("/") == 1 and code not in _table():
        return _ratio(*code.split("/"))
    return _simple(code)


def find_units(codes: str) -> list[Unit | str] | None:
    """The units of an output such as "km mi". A string is a key of MIXED."""
    codes = codes.replace("100 km", "100km")
    if unit := find_unit(codes):
        return [unit]
    found = [code if code in MIXED else find_unit(code) for code in re.split(r"[ +]+", codes)[:6]]
    return [unit for unit in found if unit] if all(found) else None


def _simple(code: str) -> Unit | None:
    if code in _table() or not (match := _POWER.fullmatch(code)):
        return _table().get(code)
    power = int(match[1]) if match[1] else 3 * ("kMGT".index(match[3]) + 1)
    unit = _table().get(match[2] or match[4])
    return unit and replace(unit, code=code, scale=unit.scale * 10**power, power=power)


def _ratio(top_code: str, bottom_code: str) -> Unit | None:
    """Any unit per any other, such as kg/ha; /km2 and PD/km2 count things and people."""
    bottom = _simple(bottom_code)
    if not bottom:
        return None
    per = f"/{bottom.symbol or bottom.name}"
    default = "/" + (bottom_code if bottom.kind == "time" else bottom.default.split()[0])
    if top_code in ("", "PD"):
        name = f"{'inhabitants ' if top_code else ''}per {bottom.name}"
        return Unit(per, f"/{bottom.kind}", 1 / bottom.scale, per, name, name, default)
    top = _simple(top_code)
    return top and Unit(
        f"{top_code}/{bottom_code}",
        f"{top.kind}/{bottom.kind}",
        top.scale / bottom.scale,
        (top.symbol or top.name) + per,
        f"{top.name} per {bottom.name}",
        f"{top.plural} per {bottom.name}",
        top.default.split()[0] + default,
        top.power,
    )
