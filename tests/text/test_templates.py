import json

import pytest

from imagenet_wiki.text import plain_text, render
from imagenet_wiki.text.templates.table import TEMPLATES

RENDERINGS = {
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
    "{{cvt\n|3\n|kg\n| abbr\n= off\n}}": "3 kilograms (6.6 pounds)",
    # Numbers and signs
    "2{{nbnd}}4{{nbs}}m, 1{{2/3}}, K{{+}}, {{lambda}}, {{ordinal|12}}": "2–4 m, 1 2/3, K⁺, λ, 12th",
    "{{#expr:(1+2)*3^2/4 round 1}}, {{#expr:7 mod 3 - 2e1}}, {{#ifexpr:2>1|a|b}}": "6.8, -19, a",
    "{{round|2.675|2}} and {{sigfig|1234|2}}": "2.68 and 1,200",
    "{{height|m=1.66}}, {{weight|kg=70}}": "1.66 m (5 ft 5 1/2 in), 70 kg (154 lb)",
    "{{pop density|500|10|km2|sqmi}}": "50/km² (129/sq mi)",
    # Money
    "{{INRConvert|3|c}}, {{PKRConvert|2|m}}, {{INRConvert|4000}}": "₹3 crore, Rs 2 million, ₹4,000",
    "{{HKD|3000}}, {{SEK|50}}, {{currency|5|JPY}}, {{US$}}9": "HK$3,000, SEK 50, ¥5, US$9",
    # Countries
    "{{AUT}}, {{GER}}, {{TTO}}, {{fb|WAL}}": "Austria, Germany, Trinidad and Tobago, Wales",
    "{{aut|Roe}} at {{STN|Otsu}}": "Roe at Otsu",
    # Science
    r"{{chem2|PO4(3-)}} {{chem2|K+}} {{chem2|H2C\dO}} {{NO2}}": "PO4³⁻ K⁺ H2C=O NO2",
    "{{chem2|^{14}C + O2 -> CH3-OH*2H2O}}": "¹⁴C + O2 → CH3-OH·2H2O",
    "{{period span|Upper Triassic}}": "237 to 201.4 million years ago",
    "{{period start|Cambrian Stage 3}}–{{period end|Permian}}": "521–251.902",
    "{{mya|16|mya}} or {{Ma|66|56}}": "16 mya or 66 to 56 million years ago",
    # Words and names
    "ox ({{plural form}}: oxen), {{fishgloss|barbel|barbels}}": "ox (pl.: oxen), barbels",
    "{{proto|celtic|kwon|dog}}": "Proto-Celtic *kwon 'dog'",
    "{{nihongo krt|clog|下駄|geta}}": "下駄 (geta, clog)",
    "{{langnf|es|Casa|house}}": "Casa (Spanish for 'house')",
    "{{ship|French ship|Foudre||2}} of the {{sclass|Iowa|ship|4}}": "Foudre of the Iowa class",
    "{{harvtxt|Roe|Doe|Poe|1971|p=4}}; {{harvnb|Ng|1980}}": "Roe, Doe & Poe (1971, p. 4); Ng 1980",
    "{{bibleverse|1|Kings|4:33|KJV}}, {{bibleverse|Job|39:13|KJV}}": "1 Kings 4:33, Job 39:13",
}


@pytest.mark.parametrize(("wikitext", "shown"), RENDERINGS.items())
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
    assert article.text == "An awl[…] is […] sharp […]."
    assert article.dropped_templates == {"odd one": 2, "currentyear": 1}


@pytest.mark.parametrize(
    "call",
    [
        "#expr:1/0",
        "#expr:9^9^9^9",
        "#expr:2+",
        "#expr:" + "(" * 5000,
        "period start|Lunchtime",
        "INRConvert|5|zillion",
        "convert|input=P2048",
        "date",
    ],
)
def test_a_call_that_its_rule_cannot_render_is_reported(call):
    article = render("Yaks graze. They cost {{" + call + "}}.")
    assert article.text == "Yaks graze. They cost […]."
    assert article.dropped_templates.total() == 1


@pytest.mark.parametrize(("name", "share"), [("convert", 0.99), ("templates", 0.92)])
def test_calls_match_wikipedia(shared_data, name, share):
    lines = (shared_data / f"extraction/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    matches = [
        plain_text(call["wikitext"]).split() == call["expected"].replace("\u2044", "/").split()
        for call in map(json.loads, lines)
    ]
    assert sum(matches) >= share * len(matches)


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
