"""The record of German, with the templates of the German Wikipedia. Its plurals have no rule here.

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

# These are the headings of closing sections, such as References and See also.
_CLOSING_HEADING = (
    "(?:einzelnachweise?|nachweise|anmerkungen|fußnoten|belege|quellen|siehe auch|weblinks?"
    "|(?:weiterführende )?literatur)"
)
_STOP_WORDS = """
als am an auch auf aus bei das dem den der des die ein eine einem einen einer eines er es fur im in
ist mit oder sich sie sind und vom von werden wird zu zum zur
"""
# These templates add no words to the prose, and are dropped without a report.
_SILENT_TEMPLATES = (
    r"(?:infobox|navigationsleiste|commons|wiktionary|begriffsklärung).*|taxobox|normdaten"
    r"|personendaten|hauptartikel|siehe auch|dieser artikel|weiterleitungshinweis|lesenswert"
    r"|exzellent|anker|zukunft|audio|absatz|sortierung:"
)
_ABBREVIATIONS = "bzw|ca|Chr|Dr|St|Nr|vgl|sog|ggf|etc|Syn|lat|engl|franz|griech|Mio|Mrd"


def _foreign_word(call: Call) -> str | None:
    """Render `{{enS|squirrel}}` as "englisch squirrel". The name is a language's code and an S."""
    language = localised.language_name(call.name.removesuffix("s"), "de")
    return f"{language.lower()} {call.get(1)}".rstrip() if language else None


GERMAN = Language(
    pages=PageWords(
        closing_heading=re.compile(rf"{_CLOSING_HEADING}(?:(?:, | und ){_CLOSING_HEADING})*"),
        also_subjects=frozenset({"quellen"}),
        disambiguation_template="begriffsklärung",
        disambiguation_suffix=" (Begriffsklärung)",
        may_refer_to=" (?:steht für|bezeichnet):",
        overview_title=re.compile("(?:Liste|Geschichte) (?:der|des|von) "),
        maintenance_category=re.compile("Wikipedia:"),
        namespaces={-2: ("Medium",), 6: ("Datei", "Bild"), 10: ("Vorlage",), 14: ("Kategorie",)},
        redirect_words=("#weiterleitung",),
    ),
    grammar=Grammar(
        stop_words=frozenset(_STOP_WORDS.split()),
        # A full stop also makes an ordinal: "im 19. Jahrhundert".
        sentence_end=sentence_end(_ABBREVIATIONS, "[0-9]{1,3}", "[IVX]+"),
    ),
    openings=OpeningWords(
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
        table={
            "formatnum:": localised.formatnum_rule(".", ","),
            "lang": "{2}",
            "nowrap, person, kapitälchen, polytonisch, ipa": "{1}",
            "bruch": ("{1} {2}/{3}", "{1}/{2}", "1/{1}"),
            '"': "„{text|Text|1}“",
            "zitat": "<p>„{text|Text|1}“</p>",
        },
        families={"(?:en|fr|la|it|es|nl|pt|ru|sv|pl|tr|ja)s": _foreign_word},
        silent=_SILENT_TEMPLATES,
        namespace="vorlage",
    ),
)
