"""Spanish, and the templates of the Spanish Wikipedia."""

import re

from imagenet_wiki.text.languages.record import (
    Grammar,
    Language,
    OpeningWords,
    PageWords,
    sentence_end,
)
from imagenet_wiki.text.templates import Call, own_templates
from imagenet_wiki.text.templates.rules import localised

_CLOSING = (
    "(?:referencias?|notas?|fuentes|bibliografía(?: adicional| consultada)?|véase también"
    "|enlaces? externos?|lecturas? (?:adicional(?:es)?|recomendadas?))"
)
_STOP_WORDS = "al como con de del el en es la las lo los mas para por que se son su sus un una"
_SILENT = (
    r"(?:ficha de|commons|portal|wik[ic]).*|ap|vt|listaref|harvnp|sfn|refn|otros usos|redirige aquí"
    r"|desambiguación|control de autoridades|artículo (?:bueno|destacado)|bandera|ordenar:|afi2?"
)


def _singular(name: str) -> str:
    if re.search("[aeiou][lnrdj]es$", name):
        return name[:-2]
    if re.search("[aeiou]ces$", name):
        return name[:-3] + "z"
    return name[:-1] if name.endswith(("as", "es", "os")) and len(name) > 3 else name


def _plurals(name: str) -> list[str]:
    """Of the first word alone: `estrellas de mar`."""
    head, space, rest = name.partition(" ")
    if head.endswith(("s", "x")):
        return []
    if head.endswith(tuple("aeiouáéó")):
        return [f"{head}s{space}{rest}"]
    stem = re.sub("z$", "c", re.sub("ón$", "on", head))
    return [f"{stem}es{space}{rest}"]


def _century(call: Call) -> str | None:
    """{{siglo|II|a|s}}: the numeral, its era, and whether the word is shown."""
    word = {"": "", "s": "siglo ", "S": "Siglo "}.get(call.get(3))
    era = {"": "", "a": " a. C.", "d": " d. C."}.get(call.get(2))
    return None if word is None or era is None else word + call.get(1) + era


def _date(call: Call) -> str | None:
    parts = call.get(1).lstrip("0"), localised.month_name(call.get(2), "es"), call.get(3)
    return " de ".join(filter(None, parts)) or None


SPANISH = Language(
    PageWords(
        closing_heading=re.compile(rf"{_CLOSING}(?:(?:, | [ye] ){_CLOSING})*"),
        also_subjects=frozenset({"fuentes"}),
        disambiguation_template="desambiguación|desambig|des|disambig",
        disambiguation_suffix=" (desambiguación)",
        may_refer_to=" puede (?:referirse|hacer referencia) a:",
        overview_title=re.compile("Anexo:|Historia del? "),
        maintenance_category=re.compile("Wikipedia:"),
        namespaces={
            -2: ("Medio",),
            6: ("Archivo", "Imagen"),
            10: ("Plantilla",),
            14: ("Categoría",),
        },
        redirect_words=("#redirección", "#redireccion"),
    ),
    Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        singular=_singular,
        plurals=_plurals,
        stem=_singular,
        sentence_end=sentence_end("Sra?", "Dra?", "Sta", "EE", "UU", "aprox", "sin", "var"),
    ),
    OpeningWords(
        verb=re.compile(r" (?:(?P<singular>es|era|fue)|(?P<plural>son|eran|fueron)) "),
        between_names=re.compile(
            r"[,;()/]| [oyu] | (?:también )?(?:(?:llamad|denominad)[oa]s?|conocid[oa]s? como)\b"
        ),
        before_name=re.compile(r"\A[ «]*+(?:(?:[Ee]l|[Ll]as?|[Ll]os|[Uu]na?) )?"),
        latin_place=re.compile(r"\(([A-Z][a-z]{2,} [a-z]{3,})(?=[),;])"),
        kind_of=re.compile("^una? (?:especie|género|raza|tipo|variedad|familia) de "),
        after_kind=re.compile(r"[.,;:]| (?:del?|en|que|con|para|por)\b"),
        between_kinds=re.compile(" [oy] "),
        living=re.compile(r"\b(?:(?:sub)?especies?|raza|[A-Z][a-z]+(?:idae|inae|aceae))\b"),
        taxobox=re.compile("ficha de (?:taxón|raza)|taxobox"),
    ),
    templates=own_templates(
        {
            "formatnum:": localised.formatnum(" ", ","),
            "siglo": _century,
            "fecha": _date,
            "lang": "{2}",
            "nowrap, versalita": "{1}",
            "esd": ("{1}", " "),
            "cita requerida": ("{1}", ""),
            "cita": "<p>{1}</p>",
        },
        {"lang-[a-z]{2,3}": localised.labelled("en {}, {}", "es")},
        _SILENT,
        "plantilla",
    ),
)
