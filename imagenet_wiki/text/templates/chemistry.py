"""Rules for the templates of chemical formulas. Counts stay on the line, and charges are raised."""

import re

from imagenet_wiki.text.templates.rulebook import Call

_FORMULAS_WITH_A_TEMPLATE = """
CO2 CO2e CO3 CH4 C2H4 C2H6 CaCO3 Cl2 D2O H2 H2O H2O2 H2S H2SO4 HNO3 N2 N2O NaCl NH3 NH4
NO2 NO3 NOx O2 O3 PO4 SF6 SiO2 SO2 SO3 SO4 SOx TiO2
"""
# Each of these templates, such as {{CO2}}, shows its own name.
MOLECULES = {formula.lower(): formula for formula in _FORMULAS_WITH_A_TEMPLATE.split()}
# {{chem2}} has these codes for arrows and bonds.
_SIGNS = {
    **{"<->": " ⇌ ", "->": " → ", "*": "·", r"\*": "&#42;", r"\-": "-", "\\\\": "\\"},
    **{r"\s": "−", r"\d": "&#61;", r"\t": "≡", r"\q": "≣", r"\h": "η"},
}
# This matches one of those signs, which fills no group, or text to raise or lower: a charge in
# brackets "(2-)", "^{14}", "^2+", "_{x}", or a bare sign that ends an ion, as in "K+".
_NOTATION = re.compile(
    "|".join(map(re.escape, _SIGNS))
    + r"|\((?P<charge>[0-9]?[-+−])\)|\^\{(?P<above>[^{}]*+)\}|\^(?P<power>[0-9]*+[-+−]?)"
    + r"|_\{(?P<below>[^{}]*+)\}|(?<=[\w)\]])(?P<sign>[-+−])(?![\w\[>])"
)
# A longer argument that ends in a sign is no charge.
_MAX_CHARGE_CHARACTERS = 3


def formula_from_parts(call: Call) -> str:
    """Render `{{chem|SO|4|2-}}` by joining its arguments, with each charge in <sup> tags."""
    pieces = []
    for part in call.positional:
        is_charge = len(part) <= _MAX_CHARGE_CHARACTERS and part[-1] in "+-−"
        pieces.append(f"<sup>{part}</sup>" if is_charge else part)
    return "".join(pieces)


def formula_from_notation(call: Call) -> str:
    """Render a formula in the notation of {{chem2}}, such as `CuSO4*5H2O` or `SO4(2-)`."""
    return _NOTATION.sub(_render_notation, "".join(call.positional))


def _render_notation(token: re.Match[str]) -> str:
    """Return what a piece of that notation shows: its sign, or its text, raised unless lowered."""
    if not token.lastgroup:
        return _SIGNS[token[0]]
    text = token[token.lastgroup]
    return text if token.lastgroup == "below" else f"<sup>{text}</sup>"
