"""Keeping a prompt within a model's limit of tokens, with no tokenizer to ask."""

import re
from collections.abc import Callable

from imagenet_wiki.text.languages.english.captions import shorter_forms

TOKEN_LIMIT = 63  # SigLIP's 64 tokens, less its end mark. CLIP has room for 75.

# No text within a limit has more characters for each token, so a longer one is cut before counting.
_MAX_CHARACTERS_PER_TOKEN = 8
# The space before a word with fewer letters may be a token of its own.
_MIN_LETTERS_TO_ABSORB_SPACE = 3

_WORD_OR_SYMBOL = re.compile(r"[a-z]+|\S")
# Each of these is one token in any English vocabulary.
_ONE_TOKEN_WORDS = frozenset(
    """and are black blue body brown but for from green has have its large long made often photo
    red short small that the their they type used usually which white with""".split()  # noqa: SIM905
)
# A vocabulary has a token for nearly any common consonant and vowel in either order, for the usual
# pairs such as "th" and "ll", and for any letter alone.
_ONE_TOKEN_LETTERS = re.compile(
    r"[b-df-hk-npr-tvw][aeiou]|[aeiou][b-dfgk-npr-tvwy]|[cst]h|ck|n[dgt]|st|ll|ss|ee|oo|ou|[a-z]"
)


def estimate_tokens(text: str) -> int:
    """Return a high estimate of the text's tokens, as if the tokenizer had to spell most words."""
    total = 0
    for piece in _WORD_OR_SYMBOL.findall(text.lower()):
        if piece in _ONE_TOKEN_WORDS:
            total += 1
        elif piece.isascii() and piece.isalpha():
            total += len(_ONE_TOKEN_LETTERS.findall(piece))
            if len(piece) < _MIN_LETTERS_TO_ABSORB_SPACE:
                total += 1
        else:
            # Any other character may take a token for each byte, and one for a space before it.
            total += len(piece.encode())
            if piece.isalnum():
                total += 1
    return total


def sentence_if_fits(text: str) -> str:
    """Return the text with one full stop at its end, or "" if that is over the token limit."""
    sentence = text.rstrip(". ") + "."
    return sentence if estimate_tokens(sentence) <= TOKEN_LIMIT else ""


def sentence_with_clauses(start: str, phrase: str, may_say: Callable[[str], object] = bool) -> str:
    """Return a sentence of `start` and as many clauses of `phrase` as fit, or "" if none does.

    Clauses are also left off until `may_say` accepts those that remain.
    """
    phrase = phrase[: _MAX_CHARACTERS_PER_TOKEN * TOKEN_LIMIT]
    for clauses in (phrase, *shorter_forms(phrase)):
        if may_say(clauses) and (sentence := sentence_if_fits(start + clauses)):
            return sentence
    return ""


def cut_to_tokens(text: str, max_tokens: int) -> str:
    """Return as many of the text's first words as fit or, if none does, its first letters."""
    text = text[: _MAX_CHARACTERS_PER_TOKEN * max_tokens]
    while estimate_tokens(text) > max_tokens:
        without_last_word = text.rpartition(" ")[0]
        text = without_last_word or text[:-1]
    return text
