import pytest

from imagenet_wiki.text import plain_text, render
from imagenet_wiki.text.templates.table import TEMPLATES

SHOWN = {
    "{{Lang|es|italic=no|olla}}": "olla",
    "{{lang-fi|sauna}}": "Finnish: sauna",
    "{{langx|grc|λύγξ|lunx|lynx}}": "Ancient Greek: λύγξ, romanized: lunx, lit. 'lynx'",
    "{{langx|fi|sauna|label=none}}": "sauna",
    "{{lang-qqq|word}}": "word",
    "{{transl|ru|ISO|samovar}}": "samovar",
    "{{nihongo|Clog|下駄|geta}}": "Clog (下駄, geta)",
    "{{nihongo||下駄|geta}}": "geta (下駄)",
    "{{zh|c=锅|p=guō}}": "Chinese: 锅; pinyin: guō",
    "{{frac|8}}, {{frac|2|1|4}} and 3{{frac|1|2}}": "1/8, 2 1/4 and 3 1/2",
    "{{val|1.5|0.2|e=3|u=m2}}": "(1.5±0.2)×10³ m²",
    "{{formatnum:1234567.8912}}": "1,234,567.8912",
    "{{formatnum:{{#if:x|2500|1}}}}": "2,500",
    "{{height|ft=5|in=2}}": "5 ft 2 in (1.57 m)",
    "{{hands|14.2}}": "14.2 hands (58 inches, 147 cm)",
    "{{cm to in|30}}": "30 centimetres (12 in)",
    "{{circa}} 900 or {{c.|950}}": "c. 900 or c. 950",
    "{{as of|2011|7|4|lc=y}}": "as of 4 July 2011",
    "{{As of|2011|7|4|df=US}}": "As of July 4, 2011",
    "{{birth date and age|1950|02|03}}": "February 3, 1950",
    "{{coord|12|30|N|4|15|W|region:ML}}": "12°30′N 4°15′W",
    "Go.{{blockquote|text=Owls hoot.|author=Ann}}End.": "Go.\n\nOwls hoot.\n\n— Ann\n\nEnd.",
    "{{hlist|red|[[Ochre|yellow]]}}": "red, yellow",
    "{{ubl|red|green}}": "red\ngreen",
    "{{plainlist|\n* red\n* green}}": "red\ngreen",
    "{{columns-list|2|\n* red\n* green\n}}": "red\ngreen",
    "1{{ndash}}2{{snd}}3{{mdash}}4": "1–2 – 3—4",
    "''Vega''{{'}}s mast": "Vega's mast",
    "''{{lang|la|''ursus''}}''": "ursus",
    "a{{nowrap| b {{=}} c}}": "a b = c",
    "{{HMS|Beagle|1820|6}}": "HMS Beagle",
    "{{ill|Tarte (food)|fr|lt=tarte}}": "tarte",
    "{{chem|SO|4|2-}}": "SO4²⁻",
    "the sound {{IPA|/θ/}}": "the sound /θ/",
    "{{Template:No_wrap|x}}": "x",
}


@pytest.mark.parametrize(("wikitext", "shown"), SHOWN.items())
def test_template(wikitext, shown):
    assert plain_text(wikitext) == shown


def test_page_name():
    assert render("{{PAGENAME}} is a tool.", title="Awl").text == "Awl is a tool."


def test_only_unknown_templates_in_the_prose_are_reported():
    article = render(
        "{{Infobox tool|mass={{in box}}}}{{cn}}{{Tool-stub}}\n"
        "An awl{{Odd_one|x}} {{nowrap|is {{odd one}}}} sharp {{CURRENTYEAR}}.<ref>{{noted}}</ref>\n"
        "{|\n|{{in table}}\n|}\n== See also ==\n{{in apparatus}}"
    )
    assert article.text == "An awl is sharp."
    assert article.dropped_templates == {"odd one": 2, "currentyear": 1}


def test_no_name_is_listed_twice():
    names = [name for key in TEMPLATES for name in key.split(", ")]
    assert sorted(names) == sorted({name.lower() for name in names})


def test_no_template_repeats_an_argument():
    """Nested, one that did would double the text at each level."""
    words = ["alpha", "bravo", "delta", "gamma", "kappa"]
    for key in TEMPLATES:
        name = key.split(", ")[0]
        for count in range(1, 6):
            text = plain_text("{{" + "|".join([name, *words[:count]]) + "}}")
            assert max(map(text.count, words)) <= 1, name
