"""Rules for the parser functions that compute: `{{#expr:1+2}}` and `{{#ifexpr:2>1|yes|no}}`.

Argument 0 of such a call is the expression after the colon.
"""

import math
import operator
import re
from collections.abc import Callable

from imagenet_wiki.text.convert.numbers import round_to
from imagenet_wiki.text.marks import SEPARATOR
from imagenet_wiki.text.templates.rulebook import Call

# A longer expression is not evaluated, which also bounds the depth of recursion.
_MAX_CHARACTERS = 200
# This bounds the digits that `round` can be made to write.
_MAX_PLACES = 99
_TOKEN = re.compile(r"[0-9.]+|[a-z]+|[<>!]=|<>|\S")
_CONSTANTS = {"pi": math.pi, "e": math.e}


def _round(value: float, places: float) -> float:
    return round_to(value, max(min(math.trunc(places), _MAX_PLACES), -_MAX_PLACES)).value


# Each of MediaWiki's operators has its precedence and its function. A higher precedence binds more
# tightly. All group from the left, even ^.
_BINARY_OPERATORS: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "e": (10, lambda mantissa, exponent: mantissa * math.pow(10, exponent)),
    "^": (8, math.pow),
    "*": (7, operator.mul),
    "/": (7, operator.truediv),
    "div": (7, operator.truediv),
    "mod": (7, lambda left, right: math.fmod(math.trunc(left), math.trunc(right))),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "round": (5, _round),
    "=": (4, operator.eq),
    "!=": (4, operator.ne),
    "<>": (4, operator.ne),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "and": (3, lambda left, right: bool(left and right)),
    "or": (2, lambda left, right: bool(left or right)),
}
_UNARY_OPERATORS: dict[str, tuple[int, Callable[[float], float]]] = {
    "-": (10, operator.neg),
    "+": (10, operator.pos),
    "not": (9, operator.not_),
    "abs": (9, abs),
    "floor": (9, math.floor),
    "ceil": (9, math.ceil),
    "trunc": (9, math.trunc),
    "sqrt": (9, math.sqrt),
    "ln": (9, math.log),
    "exp": (9, math.exp),
}


def expression(call: Call) -> str | None:
    """Render #expr as its value, to 14 significant figures. Return None if it has no value."""
    value = _evaluate(call.get(0))
    # Adding 0.0 turns a negative zero into a plain one.
    return None if value is None else f"{value + 0.0:.14G}"


def if_expression(call: Call) -> str | None:
    """Render #ifexpr as argument 1, or as 2 if the value is 0. Return None if it has no value."""
    value = _evaluate(call.get(0))
    return None if value is None else call.get(1 if value else 2)


def _evaluate(source: str) -> float | None:
    """Return an expression's value, or None if it is too long, is malformed or is not finite."""
    if len(source) > _MAX_CHARACTERS:
        return None
    tokens = _TOKEN.findall(source.replace(SEPARATOR, "").replace("−", "-").lower())
    tokens.reverse()
    try:
        value = _evaluate_tokens(tokens, 0)
    except (ArithmeticError, IndexError, ValueError):
        return None
    return value if not tokens and math.isfinite(value) else None


def _evaluate_tokens(tokens: list[str], outer_precedence: int) -> float:
    """Consume one operand and the operations on it, and return their value.

    `tokens` is reversed, so the next one is popped from its end. This stops at an operator that
    binds no more tightly than `outer_precedence`. A malformed expression raises an exception.
    """
    token = tokens.pop()
    if token == "(":
        value = _evaluate_tokens(tokens, 0)
        if tokens.pop() != ")":
            raise ValueError("unclosed bracket")
    elif token in _UNARY_OPERATORS:
        precedence, apply_unary = _UNARY_OPERATORS[token]
        value = float(apply_unary(_evaluate_tokens(tokens, precedence)))
    elif token in _CONSTANTS:
        value = _CONSTANTS[token]
    else:
        value = float(token)
    while tokens and tokens[-1] in _BINARY_OPERATORS:
        precedence, apply_binary = _BINARY_OPERATORS[tokens[-1]]
        if precedence <= outer_precedence:
            break
        tokens.pop()
        value = float(apply_binary(value, _evaluate_tokens(tokens, precedence)))
    return value
