"""Read, round and write numbers as the English Wikipedia's templates do."""

import math
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from imagenet_wiki.text.inline import superscript_digits

# The groups are the sign, the whole part, the decimals with their point, and the exponent.
_DECIMAL = re.compile(
    r"([-−+]?)(?=\.?[0-9])([0-9]{0,20})(\.[0-9]{0,20})?(?:[eE]([-+]?[0-9]{1,2}))?"
)
# The groups of "-1+1/2" are the sign, the whole part, the numerator and the denominator.
_FRACTION = re.compile(r"([-−]?)(?:([0-9]{1,9})[-+])?([0-9]{1,9})//?([1-9][0-9]{0,8})")
# The groups of a written number are the sign, the whole part, and then either the decimals or a
# numerator and a denominator.
_WRITTEN_NUMBER = re.compile(r"(−)?(?:([0-9]{1,12})(?![0-9/]))?(?:\.([0-9]+)| ?([0-9]+)/([0-9]+))?")
_WORDS_BELOW_TWENTY = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
]
_TENS_WORDS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALE_WORDS = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_DENOMINATOR_WORDS = {
    2: "half",
    3: "third",
    4: "quarter",
    5: "fifth",
    6: "sixth",
    8: "eighth",
    10: "tenth",
}
# Keeping only so many digits sheds the error of binary fractions, so that halves do round up.
_TRUSTED_DIGITS = 13
# This is enough that rounding never runs out of digits.
_DECIMAL_PRECISION = 999
# A number outside these bounds is written with a power of ten.
_SMALLEST_PLAIN_EXPONENT = -4
_LARGEST_PLAIN_NUMBER = 10**9


@dataclass(frozen=True)
class Number:
    """A number, and how it is written."""

    value: float
    text: str
    places: float = 0  # The decimal places that it claims: 2 for 1.25, and -2 for 300.
    is_fraction: bool = False  # It is written as in "1 1/2".

    @property
    def is_singular(self) -> bool:
        """Say whether a unit after it is singular, as in "1 mile" and "3/4 mile"."""
        return abs(self.value) == 1 or (self.is_fraction and 0 < abs(self.value) < 1)


def parse_number(text: str) -> Number | None:
    """Read a number as editors type it: 1,200.5, -3, 2.5e6, 3/4 or 1+1/2. Else return None."""
    text = text.replace(",", "")
    return _parse_decimal(text) or _parse_fraction(text)


def _parse_decimal(text: str) -> Number | None:
    """Read a number such as -3, 1200.5 or 2.5e6, or return None."""
    match = _DECIMAL.fullmatch(text)
    if not match:
        return None
    sign, whole, decimals, exponent = match.groups()
    # Zeros at the end of a whole number claim no precision, so they count as negative places.
    places = len(decimals) - len(".") if decimals else len(whole.rstrip("0")) - len(whole)
    written = sign.replace("-", "−") + group_digits(whole) + (decimals or "").rstrip(".")
    if exponent:
        written += "×10" + superscript_digits(str(int(exponent)))
    return Number(float(text.replace("−", "-")), written, places - int(exponent or 0))


def _parse_fraction(text: str) -> Number | None:
    """Read a number such as 3/4 or 1+1/2, or return None."""
    match = _FRACTION.fullmatch(text)
    if not match:
        return None
    sign, whole, numerator, denominator = match.groups()
    value = int(whole or 0) + int(numerator) / int(denominator)
    written = f"{whole or ''} {numerator}/{denominator}".strip()
    places = max(math.log10(int(denominator)), 1)
    if sign:
        return Number(-value, f"−{written}", places, is_fraction=True)
    return Number(value, written, places, is_fraction=True)


def group_digits(digits: str, separator: str = ",") -> str:
    """Separate the thousands of a whole number: "1234567" becomes "1,234,567"."""
    first_length = len(digits) % 3 or 3
    later_groups = (digits[start : start + 3] for start in range(first_length, len(digits), 3))
    return separator.join([digits[:first_length], *later_groups])


def magnitude(value: float) -> int:
    """Return the power of ten of a number's first digit: 2 for 345, -1 for 0.5, and 0 for 0."""
    # The tiny addition keeps an exact power of ten from falling just below its logarithm.
    return math.floor(math.log10(abs(value)) + 1e-14) if value else 0


def round_to(value: float, places: int, *, scientific: bool = False) -> Number:
    """Round to so many decimal places, with halves away from zero. -2 places rounds to hundreds.

    The result is written with a power of ten if `scientific`, or if it is very large or small.
    """
    exact = Decimal(f"{abs(value):.{_TRUSTED_DIGITS}g}")
    step = Decimal(1).scaleb(-places)
    rounded = exact.quantize(step, context=Context(_DECIMAL_PRECISION, ROUND_HALF_UP))
    exponent = rounded.adjusted()
    is_extreme = exponent < _SMALLEST_PLAIN_EXPONENT or rounded > _LARGEST_PLAIN_NUMBER
    if rounded and (scientific or is_extreme):
        written = f"{rounded.scaleb(-exponent):f}×10{superscript_digits(str(exponent))}"
    else:
        written = f"{rounded:,f}"
    sign = "−" if value < 0 and rounded else ""
    return Number(math.copysign(float(rounded), value), sign + written, places)


def round_to_fraction(value: float, denominator: int) -> Number:
    """Round to the nearest multiple of 1/denominator, in lowest terms: 11.8 by 4 is "11 3/4"."""
    nearest = Fraction(math.floor(abs(value) * denominator + 0.5), denominator)
    whole, fraction = divmod(nearest, 1)
    parts = []
    if whole:
        parts.append(f"{whole:,}")
    if fraction:
        parts.append(str(fraction))
    sign = "−" if value < 0 and parts else ""
    return Number(math.copysign(nearest, value), sign + (" ".join(parts) or "0"), is_fraction=True)


def spell_out(number: Number) -> str:
    """Return a number in English words. One that is too long or odd to say keeps its digits."""
    match = _WRITTEN_NUMBER.fullmatch(number.text.replace(",", ""))
    if not match:
        return number.text
    sign, whole, decimals, numerator, denominator = match.groups()
    words = _spell_integer(int(whole)) if whole else ""
    if decimals:
        words += " point " + " ".join(_WORDS_BELOW_TWENTY[int(digit)] for digit in decimals)
    if numerator:
        if int(denominator) not in _DENOMINATOR_WORDS:
            return number.text
        part = _DENOMINATOR_WORDS[int(denominator)] + ("" if numerator == "1" else "s")
        fraction = f"{_spell_integer(int(numerator))}-{part}"
        if not whole:
            words = fraction
        elif numerator == "1" and part != "eighth":
            words += f" and a {part}"
        else:
            words += f" and {fraction}"
    return ("negative " if sign else "") + words.strip()


def _spell_integer(number: int) -> str:
    """Return a whole number that is not negative in words: 125 is "one hundred and twenty-five"."""
    for scale, scale_word in _SCALE_WORDS.items():
        if number >= scale:
            count, rest = divmod(number, scale)
            words = f"{_spell_integer(count)} {scale_word}"
            if not rest:
                return words
            return words + (" and " if rest < 100 else " ") + _spell_integer(rest)
    if number < 20:
        return _WORDS_BELOW_TWENTY[number]
    tens, ones = divmod(number, 10)
    tens_word = _TENS_WORDS[tens - 2]
    return f"{tens_word}-{_WORDS_BELOW_TWENTY[ones]}" if ones else tens_word
