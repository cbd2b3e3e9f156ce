"""Templates for words in other languages."""

import re
from functools import cache

from imagenet_wiki.text.marks import UNWANTED
from imagenet_wiki.text.templates.call import Call

# Where Wikipedia's name or code is not the standard one.
_OWN_NAMES = {
    "bn": "Bengali",
    "grc-gre": "Greek",
    "gr": "Greek",
    "ell": "Greek",
    "gkm": "Medieval Greek",
    "rus": "Russian",
    "lat": "Latin",
    "nah": "Nahuatl",
    "nci": "Classical Nahuatl",
    "ber": "Berber",
    "sl": "Slovene",
}


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return {**Locale("en").languages, **_OWN_NAMES}


def language_name(code: str) -> str:
    return _names().get(code.lower()) or _names().get(code.lower().partition("-")[0], "")


def labelled(call: Call) -> str:
    """{{lang-de|Brezel}} and {{langx|de|Brezel}} are "German: Brezel"."""
    named = call.name.startswith("lang-") and call.name != "lang-x"
    code, first = (call.name.removeprefix("lang-"), 1) if named else (call.get("code", 1), 2)
    text = call.get("text", first)
    if not text:
        return ""
    label = call.get("label") or language_name(code)
    return ", ".join(
        part
        for part in (
            text if label in ("", "none") else f"{label}: {text}",
            _prefixed("" if label == "none" else "romanized: ", call.get("translit", first + 1)),
            _literally(call.get("lit", "translation", first + 2)),
        )
        if part
    )


def nihongo(call: Call) -> str:
    english, kanji, romaji = call.get(1), call.get(2), call.get(3)
    if call.name == "nihongo foot":
        return english + call.get("post")
    if call.is_on("lead"):
        kanji = _prefixed("Japanese: ", kanji)
        romaji = _prefixed("Hepburn: ", romaji) if english else romaji
    order = (english, kanji, romaji)
    if call.name == "nihongo krt":
        order = (kanji, romaji, english)
    elif call.name == "nihongo3" or not english:
        order = (romaji, kanji, english)
    first, *rest = [part for part in (*order, call.get(4)) if part] or [""]
    return first + (f" ({', '.join(rest)})" if rest else "") + _prefixed(" ", call.get(5))


def chinese(call: Call) -> str:
    simplified, traditional = call.get("s"), call.get("t")
    if simplified and traditional and simplified != traditional:
        forms = [("simplified Chinese", simplified), ("traditional Chinese", traditional)]
    else:
        forms = [("Chinese", call.get("c", "s", "t", 1))]
    forms += [("pinyin", call.get("p", "hp")), ("Wade–Giles", call.get("w"))]
    forms += [("Jyutping", call.get("j")), ("Cantonese Yale", call.get("cy"))]
    forms += [("Pe̍h-ōe-jī", call.get("poj"))]
    return _forms(call, forms, call.get("l"))


def korean(call: Call) -> str:
    forms = [("Korean", call.get("hangul", 1)), ("Hanja", call.get("hanja", 2))]
    return _forms(call, [*forms, ("RR", call.get("rr", 3))], call.get("lit"))


def tibetan(call: Call) -> str:
    return _forms(call, [("Tibetan", call.get("t")), ("Wylie", call.get("w"))], call.get("l"))


def hebrew(call: Call) -> str:
    return _prefixed("Hebrew: ", ", ".join(call.positional))


def name_for(call: Call) -> str:
    """{{langnf|es|Casa|house}} is "Casa (Spanish for 'house')"."""
    language = call.get("lang") or language_name(call.get(1))
    meaning = " for ".join(filter(None, (language, _quoted(call.get(3, "term1")))))
    return call.get(2) + (meaning and f" ({meaning})")


def reconstructed(call: Call) -> str:
    family = call.get(1).title() if call.get(1).islower() else call.get(1)
    forms = (_prefixed("Proto-", family), _prefixed("&#42;", call.get(2)), _quoted(call.get(3)))
    return " ".join(filter(None, forms))


def etymology(call: Call) -> str:
    sources = [
        " ".join(filter(None, (language_name(call.get(i)), call.get(i + 1))))
        + _prefixed(" ", _quoted(call.get(i + 2)))
        for i in (1, 4, 7)
        if call.get(i + 1, i + 2)
    ]
    return _prefixed("from ", " and ".join(source.strip() for source in sources))


def sound(call: Call) -> str:
    """{{IPA|/θ/}} is a word of its sentence; {{IPA|fr|bʁi}} is a pronunciation, and is dropped."""
    return UNWANTED if call.get(2) and re.fullmatch(r"[\w-]+", call.get(1)) else call.get(1)


def _forms(call: Call, forms: list[tuple[str, str]], literal: str) -> str:
    bare = call.get("labels") == "no" or call.name == "zhi"
    parts = [_prefixed("" if bare else f"{label}: ", text) for label, text in forms]
    return "; ".join(filter(None, (*parts, _literally(literal))))


def _prefixed(prefix: str, text: str) -> str:
    return text and prefix + text


def _literally(text: str) -> str:
    return _prefixed("lit. ", _quoted(text))


def _quoted(text: str) -> str:
    return text and f"&#39;{text}&#39;"
