"""German, and the templates of the German Wikipedia. Its plurals follow no simple rule."""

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
    "(?:einzelnachweise?|nachweise|anmerkungen|fußnoten|belege|quellen|siehe auch|weblinks?"
    "|(?:weiterführende )?literatur)"
)
_STOP_WORDS = """
als am an auch auf aus bei das dem den der des die ein eine einem einen einer eines er es fur im in
ist mit oder sich sie sind und vom von werden wird zu zum zur
"""
_SILENT = (
    r"(?:infobox|navigationsleiste|commons|wiktionary|begriffsklärung).*|taxobox|normdaten"
    r"|personendaten|hauptartikel|siehe auch|dieser artikel|weiterleitungshinweis|lesenswert"
    r"|exzellent|anker|zukunft|audio|absatz|sortierung:"
)
_ABBREVIATIONS = "bzw|ca|Chr|Dr|St|Nr|vgl|sog|ggf|etc|Syn|lat|engl|franz|griech|Mio|Mrd"


def _foreign(call: Call) -> str | None:
    """{{enS|squirrel}} is "englisch squirrel"."""
    name = localised.language_name(call.name[:-1], "de")
    return name and f"{name.lower()} {call.get(1)}".rstrip()


GERMAN = Language(
    PageWords(
        closing_heading=re.compile(rf"{_CLOSING}(?:(?:, | und ){_CLOSING})*"),
        also_subjects=frozenset({"quellen"}),
        disambiguation_template="begriffsklärung",
        disambiguation_suffix=" (Begriffsklärung)",
        may_refer_to=" (?:steht für|bezeichnet):",
        overview_title=re.compile("(?:Liste|Geschichte) (?:der|des|von) "),
        maintenance_category=re.compile("Wikipedia:"),
        namespaces={-2: ("Medium",), 6: ("Datei", "Bild"), 10: ("Vorlage",), 14: ("Kategorie",)},
        redirect_words=("#weiterleitung",),
    ),
    Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        # A full stop also makes an ordinal: "im 19. Jahrhundert".
        sentence_end=sentence_end(_ABBREVIATIONS, "[0-9]{1,3}", "[IVX]+"),
    ),
    OpeningWords(
        verb=re.compile(r" (?:(?P<singular>ist|war|bezeichnet)|(?P<plural>sind|waren|bilden)) "),
        between_names=re.compile(r"[,;()/]| (?:oder|und|auch|kurz|genannt)\b"),
        before_name=re.compile(r"\A[ „]*+(?:(?:[Dd](?:er|ie|as)|[Ee]ine?|Als) )?"),
        latin_place=re.compile(r"\(([A-Z][a-z]{2,} [a-z]{3,})(?=[),;])"),
        after_kind=re.compile(r"[.,;:]| (?:aus|der|des|von|in|im|mit|zu[mr]?|für)\b"),
        between_kinds=re.compile(" oder | und "),
        living=re.compile(r"\b(?:Art|Unterart|Gattung|\w+rasse|[A-Z][a-z]+(?:idae|inae|aceae))\b"),
        taxobox=re.compile("taxobox|infobox .*rasse"),
    ),
    templates=own_templates(
        {
            "formatnum:": localised.formatnum(".", ","),
            "lang": "{2}",
            "nowrap, person, kapitälchen, polytonisch, ipa": "{1}",
            "bruch": ("{1} {2}/{3}", "{1}/{2}", "1/{1}"),
            '"': "„{text|Text|1}“",
            "zitat": "<p>„{text|Text|1}“</p>",
        },
        {"(?:en|fr|la|it|es|nl|pt|ru|sv|pl|tr|ja)s": _foreign},
        _SILENT,
        "vorlage",
    ),
)
