"""The record of Spanish, with the templates of the Spanish Wikipedia.

record.py explains the fields, and templates/table.py the rules. A rule that is a function returns
None if it cannot tell what its template shows.
"""

import re

from imagenet_wiki.text.languages.record import (
    Grammar,
    Language,
    OpeningWords,
    PageWords,
    sentence_end,
)
from imagenet_wiki.text.templates import Call, localised, own_templates
from imagenet_wiki.text.templates.rulebook import join_present

# These are the headings of closing sections, such as References and See also.
_CLOSING_HEADING = (
    "(?:referencias?|notas?|fuentes|bibliografía(?: adicional| consultada)?|véase también"
    "|enlaces? externos?|lecturas? (?:adicional(?:es)?|recomendadas?))"
)
_STOP_WORDS = "al como con de del el en es la las lo los mas para por que se son su sus un una"
# These templates add no words to the prose, and are dropped without a report.
_SILENT_TEMPLATES = (
    r"(?:ficha de|commons|portal|wik[ic]).*|ap|vt|listaref|harvnp|sfn|refn|otros usos|redirige aquí"
    r"|desambiguación|control de autoridades|artículo (?:bueno|destacado)|bandera|ordenar:|afi2?"
)


def _singular(name: str) -> str:
    """Take a plural's ending off a name, by spelling alone: "peces" gives "pez"."""
    if re.search("[aeiou][lnrdj]es$", name):
        return name[: -len("es")]
    if re.search("[aeiou]ces$", name):
        return name[: -len("ces")] + "z"
    if name.endswith(("as", "es", "os")) and len(name) > 3:
        return name.removesuffix("s")
    return name


def _plurals(name: str) -> list[str]:
    """Return a list of a name's plural. Only the first word changes: "estrellas de mar".

    The list is empty if that word ends in s or x, and so is its own plural.
    """
    head, space, rest = name.partition(" ")
    if head.endswith(("s", "x")):
        return []
    if head.endswith(tuple("aeiouáéó")):
        return [f"{head}s{space}{rest}"]
    stem = re.sub("z$", "c", re.sub("ón$", "on", head))
    return [f"{stem}es{space}{rest}"]


def _century(call: Call) -> str | None:
    """Render `{{siglo|II|a|s}}` as "siglo II a. C.".

    The arguments are the numeral, the era, and whether to show the word "siglo". Return None if
    either of the last two is unknown.
    """
    word = {"": "", "s": "siglo ", "S": "Siglo "}.get(call.get(3))
    era = {"": "", "a": " a. C.", "d": " d. C."}.get(call.get(2))
    return None if word is None or era is None else word + call.get(1) + era


def _date(call: Call) -> str | None:
    """Render `{{fecha|4|4|2000}}` as "4 de abril de 2000". Return None if it has no arguments."""
    day = call.get(1).lstrip("0")
    month = localised.month_name(call.get(2), "es")
    return join_present(" de ", day, month, call.get(3)) or None


SPANISH = Language(
    pages=PageWords(
        closing_heading=re.compile(rf"{_CLOSING_HEADING}(?:(?:, | [ye] ){_CLOSING_HEADING})*"),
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
    grammar=Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        singular=_singular,
        plurals=_plurals,
        stem=_singular,
        sentence_end=sentence_end("Sra?", "Dra?", "Sta", "EE", "UU", "aprox", "sin", "var"),
    ),
    openings=OpeningWords(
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
        table={
            "formatnum:": localised.formatnum_rule(" ", ","),
            "siglo": _century,
            "fecha": _date,
            "lang": "{2}",
            "nowrap, versalita": "{1}",
            "esd": ("{1}", " "),
            "cita requerida": ("{1}", ""),
            "cita": "<p>{1}</p>",
        },
        families={"lang-[a-z]{2,3}": localised.labelled_words_rule("en {}, {}", "es")},
        silent=_SILENT_TEMPLATES,
        namespace="plantilla",
    ),
)
