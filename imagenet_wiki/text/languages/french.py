"""French, and the templates of the French Wikipedia."""

import re

from imagenet_wiki.text.languages.record import (
    Grammar,
    Language,
    OpeningWords,
    PageWords,
    sentence_end,
)
from imagenet_wiki.text.templates import Call, own_templates
from imagenet_wiki.text.templates.rules import localised, phrases

_CLOSING = (
    r"(?:notes?|références?|sources?|bibliographie|annexes?|voir aussi|pour approfondir"
    r"|(?:liens?|références?) (?:externes?|internes?|tax[io]nomiques?)|articles? (?:connexe|lié)s?)"
)
_STOP_WORDS = """
au aux avec ce ces cette comme dans de des du elle en est et il la le les leur ne ou par pas plus
pour que qui sa se ses son sont sur un une
"""
_DATE = re.compile(r"(?:([0-9]{1,2})(?:er)?[ /]+)??([^\W\d]+|[0-9]{1,2})(?:[ /]+([0-9]{3,4}))?")
_SILENT = (
    r"(?:infobox|taxobox|ébauche|palette|portail|voir |article (?:détaillé|connexe|général"
    r"|principal|de qualité|potentiellement)|sous-titre|traduction/|cle?f?detri|lien (?:adq|ba)).*"
    r"|,|clr|références|autres projets|bon article|homon(?:yme|ymie)s?|confusion|loupe|note|sfn"
    r"|message galerie|prononciation|api|ancre|sommaire.*"
)


def _singular(name: str) -> str:
    if name.endswith(("eaux", "eux", "oux")) and not name.endswith(("ieux", "roux", "houx")):
        return name[:-1]
    if name.endswith("aux") and len(name) > 5:
        return name[:-3] + "al"
    return name[:-1] if name.endswith("s") and not name.endswith(("is", "us", "ours")) else name


def _plurals(name: str) -> list[str]:
    """Of the first word alone: `pommes de terre`."""
    head, space, rest = name.partition(" ")
    if head.endswith(("s", "x", "z")):
        return []
    forms = [head + ("x" if head.endswith(("au", "eu")) else "s")]
    forms += [head[:-1] + "ux"] * head.endswith("al") + [head + "x"] * head.endswith("ou")
    return [form + space + rest for form in forms]


def _measure(call: Call) -> str | None:
    """{{unité|2|à=5|km|2}}: a number or a range, then units and their exponents in turn."""
    if not call.get(1) or not set(call.arguments) <= {*call.positional_keys, "à", "et", "e"}:
        return None
    ends = [f"{word} {call.get(word)}" for word in ("à", "et") if call.get(word)]
    amount = localised.number(" ".join([call.get(1), *ends]), " ", ",")
    power = call.get("e") and f" × 10<sup>{call.get('e')}</sup>"
    units = (
        f" {call.get(n)}" + (call.get(n + 1) and f"<sup>{call.get(n + 1)}</sup>")
        for n in range(2, len(call.arguments) + 1, 2)
    )
    return amount + power + "".join(units).rstrip()


def _date(call: Call) -> str | None:
    """A fourth argument only chooses where the year links to."""
    written = " ".join(map(call.get, (1, 2, 3))).strip()
    if found := re.fullmatch(r"([0-9]{4})-([0-9]{2})-([0-9]{2})", written):
        written = " ".join(reversed(found.groups()))
    if not (date := _DATE.fullmatch(written)):
        return written if re.fullmatch("[0-9]{3,4}", written) else None
    day = (date[1] or "").lstrip("0")
    parts = ("1er" if day == "1" else day, localised.month_name(date[2], "fr"), date[3])
    return " ".join(filter(None, parts))


def _century(call: Call) -> str | None:
    era = " av. J.-C." if call.name.startswith("-") else ""
    if not (numeral := call.get(1)):
        return None
    return f"{numeral}{'er' if numeral == 'I' else 'e'} siècle{era}"


def _ordinal(call: Call) -> str:
    """{{3e|place}} and {{XIXe siècle}} show their own names."""
    name = re.sub("^[ivx]+", lambda numeral: numeral[0].upper(), call.name)
    return f"{name} {call.get(1)}".rstrip()


FRENCH = Language(
    PageWords(
        closing_heading=re.compile(rf"{_CLOSING}(?:(?:, | et ){_CLOSING})*"),
        also_subjects=frozenset({"source", "sources"}),
        disambiguation_template=r"homonymie(?: [^|}]{1,40})?|patronymie|toponymie|sigle|disambig",
        disambiguation_suffix=" (homonymie)",
        may_refer_to=r" peut (?:désigner|faire référence à|se référer à)\s*:",
        overview_title=re.compile("(?i)(?:liste|glossaire|histoire) d(?:es? |u |['’])"),
        maintenance_category=re.compile(r"(?:Article|Page|Portail|Wikipédia|Taxobox)\b"),
        namespaces={-2: ("Média",), 6: ("Fichier",), 10: ("Modèle",), 14: ("Catégorie",)},
        redirect_words=("#redirection",),
    ),
    Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        singular=_singular,
        plurals=_plurals,
        stem=_singular,
        sentence_end=sentence_end("av", "apr", "env", "cf", "MM", "Dr", "Ste?", "syn", "var"),
    ),
    OpeningWords(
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
        {
            "unité, unité/2, nombre, nb, tmp": _measure,
            "formatnum:": localised.formatnum(" ", ","),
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
        # "vie" is a word before it is the sixth.
        {r"(?:[0-9]+|[ivx]+)(?:e|er|re)(?: siècle)?(?<!^vie)": _ordinal},
        _SILENT,
        "modèle",
    ),
)
