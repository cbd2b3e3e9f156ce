"""Rules for the templates that show sums of money.

Exchange rates and inflation are data of the wiki, so only the sum itself is shown.
"""

from functools import cache

from imagenet_wiki.text.convert.numbers import parse_number
from imagenet_wiki.text.convert.units import POWER_WORDS
from imagenet_wiki.text.templates.numbers import with_commas
from imagenet_wiki.text.templates.rulebook import Call

# Each currency has its sign, and then the names of its templates. Any other shows its ISO code.
_CURRENCIES = {
    "USD": ("US$", "us$", "us dollar"),
    "AUD": ("A$", "a$", "au$", "australian dollar"),
    "CAD": ("CA$", "ca$", "c$", "canadian dollar"),
    "NZD": ("NZ$", "nz$"),
    "HKD": ("HK$", "hk$"),
    "SGD": ("S$", "s$", "sg$"),
    "TWD": ("NT$", "nt$", "ntd"),
    "BRL": ("R$", "r$", "brazilian real"),
    "MXN": ("Mex$", "mex$"),
    "GBP": ("£", "£", "pound sterling"),
    "EUR": ("€", "€", "euro"),
    "JPY": ("¥", "¥", "yen", "jp¥", "japanese yen"),
    "CNY": ("CN¥", "cn¥", "rmb", "yuan", "renminbi"),
    "INR": ("₹", "₹", "indian rupee"),
    "KRW": ("₩", "₩", "won", "south korean won"),
    "RUB": ("₽", "₽", "russian ruble"),
    "PHP": ("₱", "₱", "philippine peso"),
    "THB": ("฿", "baht", "thai baht"),
    "ILS": ("₪", "₪", "nis"),
    "NGN": ("₦", "₦", "naira"),
    "BDT": ("৳", "taka"),
    "PKR": ("Rs ", "pakistani rupee"),
    "ZAR": ("R", "south african rand"),
    "CHF": ("CHF ", "swiss franc"),
}
_SIGNS = {
    name: sign for code, (sign, *names) in _CURRENCIES.items() for name in (code.lower(), *names)
}
# This is the key under which table.py lists all those templates.
TEMPLATE_NAMES = ", ".join(_SIGNS)
_MULTIPLES = {
    **{"k": "thousand", "m": "million", "b": "billion", "t": "trillion"},
    **{"l": "lakh", "c": "crore", "lc": "lakh crore"},
}
# A price of a million or more is written with the word for one of these powers of ten.
_PRICE_POWERS = (12, 9, 6)


@cache
def _iso_codes() -> frozenset[str]:
    """Return the codes of all currencies in Unicode's locale data."""
    from babel import Locale

    return frozenset(Locale("en").currencies)


def is_currency(code: str) -> bool:
    return code in _iso_codes()


def currency_from_name(call: Call) -> str:
    """Render `{{NZD|300}}` as "NZ$300". Without an amount it shows the sign alone."""
    return _write_sum(call.name, call.get(1))


def currency_from_argument(call: Call) -> str:
    """Render `{{currency|300|NZD}}` as "NZ$300". The default is US dollars."""
    return _write_sum(call.get("code", 2) or "USD", call.get("amount", 1))


def currency_with_multiple(call: Call) -> str | None:
    """Render `{{INRConvert|50|b}}` as "₹50 billion". Return None if the multiple is unknown.

    The template's name starts with the currency's code.
    """
    amount = call.get(1)
    typed_multiple = call.get(2).lower()
    multiple = _MULTIPLES.get(typed_multiple, typed_multiple)
    if multiple in _MULTIPLES.values():
        amount += f" {multiple}"
    elif multiple.isalpha():
        return None
    return _write_sum(call.name[:3], amount)


def price(call: Call) -> str:
    """Render `{{format price|2500000}}` as "2.5 million". A smaller number only gets commas."""
    number = parse_number(call.get(1))
    for power in _PRICE_POWERS:
        if number and number.value >= 10**power:
            return f"{round(number.value / 10**power, 2):g} {POWER_WORDS[power]}"
    return with_commas(call.get(1))


def _write_sum(currency: str, amount: str) -> str:
    """Write an amount after its currency's sign or, if we know no sign, after its code or name."""
    label = currency.upper() if len(currency) == 3 else currency
    sign = _SIGNS.get(currency.lower(), f"{label} ")
    return (sign + with_commas(amount)).strip()
