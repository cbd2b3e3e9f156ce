"""The record of French, with the templates of the French Wikipedia.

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
from imagenet_wiki.text.templates import Call, localised, own_templates, phrases
from imagenet_wiki.text.templates.rulebook import join_present

# These are the headings of closing sections, such as References and See also.
_CLOSING_HEADING = (
    r"(?:notes?|références?|sources?|bibliographie|annexes?|voir aussi|pour approfondir"
    r"|(?:liens?|références?) (?:externes?|internes?|tax[io]nomiques?)|articles? (?:connexe|lié)s?)"
)
_STOP_WORDS = """
au aux avec ce ces cette comme dans de des du elle en est et il la le les leur ne ou par pas plus
pour que qui sa se ses son sont sur un une
"""
# The groups are a day, a month as a name or a number, and a year. Only the month is required.
_DATE = re.compile(r"(?:([0-9]{1,2})(?:er)?[ /]+)??([^\W\d]+|[0-9]{1,2})(?:[ /]+([0-9]{3,4}))?")
# These templates add no words to the prose, and are dropped without a report.
_SILENT_TEMPLATES = (
    r"(?:infobox|taxobox|ébauche|palette|portail|voir |article (?:détaillé|connexe|général"
    r"|principal|de qualité|potentiellement)|sous-titre|traduction/|cle?f?detri|lien (?:adq|ba)).*"
    r"|,|clr|références|autres projets|bon article|homon(?:yme|ymie)s?|confusion|loupe|note|sfn"
    r"|message galerie|prononciation|api|ancre|sommaire.*"
)


def _singular(name: str) -> str:
    """Take a plural's ending off a name, by spelling alone: "chevaux" gives "cheval"."""
    if name.endswith(("eaux", "eux", "oux")) and not name.endswith(("ieux", "roux", "houx")):
        return name.removesuffix("x")
    if name.endswith("aux") and len(name) > 5:
        return name.removesuffix("aux") + "al"
    if name.endswith(("is", "us", "ours")):
        return name
    return name.removesuffix("s")


def _plurals(name: str) -> list[str]:
    """Return a name's possible plurals. Only the first word changes: "pommes de terre".

    The list is empty if that word ends in s, x or z, and so is its own plural.
    """
    head, space, rest = name.partition(" ")
    if head.endswith(("s", "x", "z")):
        return []
    forms = [head + ("x" if head.endswith(("au", "eu")) else "s")]
    if head.endswith("al"):
        forms.append(head.removesuffix("al") + "aux")
    if head.endswith("ou"):
        forms.append(head + "x")
    return [form + space + rest for form in forms]


def _measurement(call: Call) -> str | None:
    """Render `{{unité|2|à=5|km|2}}` as "2 à 5 km²".

    After the number come units and their exponents in turn. `à` or `et` gives the end of a range,
    and `e` a power of ten. Return None if there is no number, or any other named argument.
    """
    known_keys = {*call.positional_keys, "à", "et", "e"}
    if not call.get(1) or not set(call.arguments) <= known_keys:
        return None
    range_ends = [f"{word} {call.get(word)}" for word in ("à", "et") if call.get(word)]
    amount = localised.format_numbers(" ".join([call.get(1), *range_ends]), " ", ",")
    if call.get("e"):
        amount += f" × 10<sup>{call.get('e')}</sup>"
    units = ""
    for position in range(2, len(call.arguments) + 1, 2):
        units += f" {call.get(position)}"
        if exponent := call.get(position + 1):
            units += f"<sup>{exponent}</sup>"
    return amount + units.rstrip()


def _date(call: Call) -> str | None:
    """Render `{{date|1|4|2000}}` or `{{date|2000-04-01}}` as "1er avril 2000".

    A year alone stays, and other text gives None. A fourth argument only sets where the year links.
    """
    typed = " ".join(map(call.get, (1, 2, 3))).strip()
    if iso_date := re.fullmatch(r"([0-9]{4})-([0-9]{2})-([0-9]{2})", typed):
        typed = " ".join(reversed(iso_date.groups()))
    date = _DATE.fullmatch(typed)
    if not date:
        return typed if re.fullmatch("[0-9]{3,4}", typed) else None
    day, month, year = date.groups(default="")
    day = day.lstrip("0")
    return join_present(" ", "1er" if day == "1" else day, localised.month_name(month, "fr"), year)


def _century(call: Call) -> str | None:
    """Render `{{s-|XIX}}` as "XIXe siècle". A name that starts with "-" means before Christ."""
    numeral = call.get(1)
    if not numeral:
        return None
    ending = "er" if numeral == "I" else "e"
    era = " av. J.-C." if call.name.startswith("-") else ""
    return f"{numeral}{ending} siècle{era}"


def _ordinal(call: Call) -> str:
    """Render `{{3e|place}}` or `{{XIXe siècle}}` as the template's name and any argument."""
    # The name comes in lower case, but a Roman numeral needs its capitals.
    name = re.sub("^[ivx]+", lambda numeral: numeral[0].upper(), call.name)
    return f"{name} {call.get(1)}".rstrip()


FRENCH = Language(
    pages=PageWords(
        closing_heading=re.compile(rf"{_CLOSING_HEADING}(?:(?:, | et ){_CLOSING_HEADING})*"),
        also_subjects=frozenset({"source", "sources"}),
        disambiguation_template=r"homonymie(?: [^|}]{1,40})?|patronymie|toponymie|sigle|disambig",
        disambiguation_suffix=" (homonymie)",
        may_refer_to=r" peut (?:désigner|faire référence à|se référer à)\s*:",
        overview_title=re.compile("(?i)(?:liste|glossaire|histoire) d(?:es? |u |['’])"),
        maintenance_category=re.compile(r"(?:Article|Page|Portail|Wikipédia|Taxobox)\b"),
        namespaces={-2: ("Média",), 6: ("Fichier",), 10: ("Modèle",), 14: ("Catégorie",)},
        redirect_words=("#redirection",),
    ),
    grammar=Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        singular=_singular,
        plurals=_plurals,
        stem=_singular,
        sentence_end=sentence_end("av", "apr", "env", "cf", "MM", "Dr", "Ste?", "syn", "var"),
    ),
    openings=OpeningWords(
        verb=re.compile(
            r" (?:(?P<singular>est|était|désigne)|(?P<plural>sont|étaient|forment|constituent)) "
        ),
        between_names=re.compile(
            r"[,;()/]| (?:ou|et) | (?:(?:aussi|également|parfois) )?(?:appelée?|nommée?|dite?)s?\b"
        ),
        before_name=re.compile(r"\A[ «]*+(?:(?:[Ll]es?|[Ll]a|[Uu]ne?) |[Ll]['’])?"),
        latin_place=re.compile(r"\(([A-Z][a-z]{2,} [a-z]{3,})(?=[),;])"),
        kind_of=re.compile(r"^une? (?:espèce|genre|race|type|sorte|variété|famille) d(?:e |['’])"),
        after_kind=re.compile(r"[.,;:]| (?:de|des|du|à|en|dans|qui|que|dont|pour|d['’]\w+)\b"),
        between_kinds=re.compile(" ou | et "),
        living=re.compile(r"\b(?:espèces?|race|[A-Z][a-z]+(?:idae|inae|aceae|idés))\b"),
        taxobox=re.compile("taxobox|infobox race"),
    ),
    templates=own_templates(
        table={
            "unité, unité/2, nombre, nb, tmp": _measurement,
            "formatnum:": localised.formatnum_rule(" ", ","),
            "date, date-, date de naissance, date de décès": _date,
            "s, s-, -s, -s-": _century,
            "s2, s2-": "{1}{2} et {3}{4} siècles",
            "e, er, re": lambda call: call.name,
            "2, 3": lambda call: f"<sup>{call.name}</sup>",
            "exp": "<sup>{1}</sup>",
            "nobr, nowrap, ind, petites capitales, pc, abréviation, abréviation discrète": "{1}",
            "refnec, référence nécessaire, refsou, référence souhaitée": ("{1}", ""),
            "lang, langue": "{texte|2}",
            "lien": "{texte|fr|1|trad}",
            "page h, page h'": "{2|1}",
            "citation, guil, citation étrangère": "« {1} »",
            "citation bloc": "<p>« {1} »</p>",
            "formule chimique": phrases.joined(""),
            "'": "&#39;",
        },
        # {{vie}} is taken for the word "life", and not for the ordinal VIe.
        families={r"(?:[0-9]+|[ivx]+)(?:e|er|re)(?: siècle)?(?<!^vie)": _ordinal},
        silent=_SILENT_TEMPLATES,
        namespace="modèle",
    ),
)
