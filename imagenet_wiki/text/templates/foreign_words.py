"""Rules for the English Wikipedia's templates that show words of other languages.

They write an apostrophe as `&#39;` and an asterisk as `&#42;`, so that neither is read as markup.
"""

import re
from functools import cache

from imagenet_wiki.text.marks import SKIPPED_WORDS
from imagenet_wiki.text.templates.rulebook import Call, join_present, with_prefix

# For these languages, Wikipedia's name or code is not the standard one.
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
def _names_by_code() -> dict[str, str]:
    """Return the English name of each language, by its code."""
    from babel import Locale

    return {**Locale("en").languages, **_OWN_NAMES}


def _language_name(code: str) -> str:
    """Return a language's English name, or "". A code such as "de-AT" falls back on "de"."""
    code = code.lower()
    return _names_by_code().get(code) or _names_by_code().get(code.partition("-")[0], "")


def labelled_words(call: Call) -> str:
    """Render `{{lang-de|Brezel}}` or `{{langx|de|Brezel}}` as "German: Brezel".

    The next two arguments add a romanisation and a literal translation.
    """
    if call.name.startswith("lang-") and call.name != "lang-x":
        code = call.name.removeprefix("lang-")
        text_position = 1
    else:
        code = call.get("code", 1)
        text_position = 2
    text = call.get("text", text_position)
    if not text:
        return ""
    label = call.get("label") or _language_name(code)
    if label not in ("", "none"):
        text = f"{label}: {text}"
    romanised = call.get("translit", text_position + 1)
    if label != "none":
        romanised = with_prefix("romanized: ", romanised)
    translation = _literal_translation(call.get("lit", "translation", text_position + 2))
    return join_present(", ", text, romanised, translation)


def japanese(call: Call) -> str:
    """Render `{{nihongo|Clog|下駄|geta}}` as "Clog (下駄, geta)". Its variants change the order.

    A fourth argument goes last in the brackets, and a fifth after them.
    """
    english, kanji, romaji = call.get(1), call.get(2), call.get(3)
    if call.name == "nihongo foot":
        # It puts the Japanese in a footnote.
        return english + call.get("post")
    if call.is_on("lead"):
        kanji = with_prefix("Japanese: ", kanji)
        if english:
            romaji = with_prefix("Hepburn: ", romaji)
    if call.name == "nihongo krt":
        order = (kanji, romaji, english)
    elif call.name == "nihongo3" or not english:
        order = (romaji, kanji, english)
    else:
        order = (english, kanji, romaji)
    forms = list(filter(None, (*order, call.get(4))))
    text = forms[0] if forms else ""
    if len(forms) > 1:
        text += f" ({', '.join(forms[1:])})"
    return text + with_prefix(" ", call.get(5))


def chinese(call: Call) -> str:
    """Render `{{zh|c=锅|p=guō}}` as "Chinese: 锅; pinyin: guō"."""
    simplified = call.get("s")
    traditional = call.get("t")
    if simplified and traditional and simplified != traditional:
        characters = {"simplified Chinese": simplified, "traditional Chinese": traditional}
    else:
        characters = {"Chinese": call.get("c", "s", "t", 1)}
    romanisations = {
        "pinyin": call.get("p", "hp"),
        "Wade–Giles": call.get("w"),
        "Jyutping": call.get("j"),
        "Cantonese Yale": call.get("cy"),
        "Pe\u030dh-ōe-jī": call.get("poj"),
    }
    return _list_forms(call, characters | romanisations, call.get("l"))


def korean(call: Call) -> str:
    """Render {{korean}} as the word in Hangul, in Hanja and romanised, each with its label."""
    forms = {
        "Korean": call.get("hangul", 1),
        "Hanja": call.get("hanja", 2),
        "RR": call.get("rr", 3),
    }
    return _list_forms(call, forms, call.get("lit"))


def tibetan(call: Call) -> str:
    """Render {{bo}} as the word in Tibetan and in Wylie's romanisation, each with its label."""
    return _list_forms(call, {"Tibetan": call.get("t"), "Wylie": call.get("w")}, call.get("l"))


def hebrew(call: Call) -> str:
    """Render {{Hebrew name}} as "Hebrew: " and its arguments."""
    return with_prefix("Hebrew: ", ", ".join(call.positional))


def name_with_meaning(call: Call) -> str:
    """Render `{{langnf|es|Casa|house}}` as "Casa (Spanish for 'house')"."""
    language = call.get("lang") or _language_name(call.get(1))
    meaning = join_present(" for ", language, _quoted(call.get(3, "term1")))
    return f"{call.get(2)} ({meaning})" if meaning else call.get(2)


def reconstructed_word(call: Call) -> str:
    """Render `{{proto|celtic|kwon|dog}}` as "Proto-Celtic *kwon 'dog'"."""
    family = call.get(1).title() if call.get(1).islower() else call.get(1)
    word = with_prefix("&#42;", call.get(2))
    return join_present(" ", with_prefix("Proto-", family), word, _quoted(call.get(3)))


def etymology(call: Call) -> str:
    """Render `{{etymology|la|ursus|bear}}` as "from Latin ursus 'bear'".

    It takes up to three sources, each as a language's code, a word and its meaning.
    """
    sources = []
    for position in (1, 4, 7):
        word = call.get(position + 1)
        meaning = _quoted(call.get(position + 2))
        if word or meaning:
            language = _language_name(call.get(position))
            sources.append(join_present(" ", language, word, meaning).strip())
    return with_prefix("from ", " and ".join(sources))


def phonetic_text(call: Call) -> str:
    """Render {{IPA}}. A sound, as in `{{IPA|/θ/}}`, is a word of its sentence and stays.

    With a language's code first, as in `{{IPA|fr|bʁi}}`, it is a pronunciation. That is left out,
    and the invisible mark SKIPPED_WORDS takes its place.
    """
    is_pronunciation = call.get(2) and re.fullmatch(r"[\w-]+", call.get(1))
    return SKIPPED_WORDS if is_pronunciation else call.get(1)


def _list_forms(call: Call, forms: dict[str, str], translation: str) -> str:
    """Join the written forms of a word, and its literal translation, with semicolons.

    `forms` has each form by its label. Empty ones are left out, and the call may hide the labels.
    """
    hides_labels = call.get("labels") == "no" or call.name == "zhi"
    parts = [
        with_prefix("" if hides_labels else f"{label}: ", form) for label, form in forms.items()
    ]
    return join_present("; ", *parts, _literal_translation(translation))


def _literal_translation(text: str) -> str:
    return with_prefix("lit. ", _quoted(text))


def _quoted(text: str) -> str:
    return f"&#39;{text}&#39;" if text else ""
