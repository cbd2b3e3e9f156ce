"""The two codes by which nine of Wikipedia's languages go.

Such a wiki was named before its language had a standard code. It keeps the old one in its address
and its tables, and must be asked for by that, but the API answers with the standard one.
"""

# This is Wikimedia's setting $wgInterlanguageLinkCodeMap.
_STANDARD_CODES = {
    "als": "gsw",
    "bat-smg": "sgs",
    "be-x-old": "be-tarask",
    "fiu-vro": "vro",
    "no": "nb",
    "roa-rup": "rup",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}
_WIKI_CODES = {standard: old for old, standard in _STANDARD_CODES.items()}


def standard_code(code: str) -> str:
    """Return the code that the API's answers and Wikidata use for a language: `nb` for `no`."""
    return _STANDARD_CODES.get(code, code)


def wiki_code(code: str) -> str:
    """Return the code by which a language's Wikipedia is asked for: `no` for `nb`."""
    return _WIKI_CODES.get(code, code)
