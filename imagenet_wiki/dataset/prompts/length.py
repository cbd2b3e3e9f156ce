"""Keeping a prompt within a model's tokens, with no tokenizer to ask."""

import re

from imagenet_wiki.text.languages.english.captions import shorter_forms

LIMIT = 63  # SigLIP's 64 tokens, less its end mark. CLIP has room for 75.

_PIECE = re.compile(r"[a-z]+|\S")
# Each is one token in any English vocabulary.
_COMMON = frozenset(
    """and are black blue body brown but for from green has have its large long made often photo
    red short small that the their they type used usually which white with""".split()  # noqa: SIM905
)
# A vocabulary has a token for nearly any such pair of letters, and for any letter alone.
_PAIR = re.compile(
    r"[b-df-hk-npr-tvw][aeiou]|[aeiou][b-dfgk-npr-tvwy]|[cst]h|ck|n[dgt]|st|ll|ss|ee|oo|ou|[a-z]"
)


def most_tokens(text: str) -> int:
    """An estimate from above: every word is taken to be one that the tokenizer must spell."""
    total = 0
    for piece in _PIECE.findall(text.lower()):
        if piece in _COMMON:
            total += 1
        elif piece.isascii() and piece.isalpha():
            total += len(_PAIR.findall(piece)) + (len(piece) < 3)  # The space may stand alone.
        else:
            total += len(piece.encode()) + piece.isalnum()
    return total


def sentence(text: str) -> str:
    """With its full stop, or nothing if it is too long."""
    whole = text.rstrip(". ") + "."
    return whole if most_tokens(whole) <= LIMIT else ""


def fitted(start: str, phrase: str) -> str:
    """A sentence of `start` and as many clauses of `phrase` as fit; nothing, if none does."""
    phrase = phrase[: 8 * LIMIT]
    whole = [phrase, *shorter_forms(phrase)]
    return next(filter(None, (sentence(start + kept) for kept in whole if kept)), "")


def shortened(text: str, tokens: int) -> str:
    """Its first words or, if even one is too long, its first characters."""
    text = text[: 8 * tokens]
    while most_tokens(text) > tokens:
        text = text.rpartition(" ")[0] or text[:-1]
    return text
