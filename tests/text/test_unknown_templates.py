from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.text import plain_text, render
from tests.made_dumps import write_dump

NEVER_JOINED = {
    "It lays 3{{odd}}5 eggs": "It lays 3[…]5 eggs",
    "Page 3.{{odd}}5": "Page 3.[…]5",
    "It has 5{{cn}}toes{{cn}}Each": "It has 5 toes Each",
    "<math>x</math>{{cn}}<math>y</math>": "x y",
    "{{nowrap|3{{odd}}}}{{nowrap|5}}": "3[…]5",
}
WRAPPERS = {
    "It is {{odd|bright [[red]] above|date=May 2024}} in June.": "It is bright red above in June.",
    "It is {{odd|text=grey|reason=which shade}} later.": "It is grey later.",
    "It is {{odd|red|very dark brown}} later.": "It is […] very dark brown later.",
    "The {{odd|femur}} and {{odd|tibia|tibiae}} are long.": "The femur and tibiae are long.",
    "{{odd|The old bull}} leads. {{odd|It eats all day.}}": "The old bull leads. It eats all day.",
    "{{odd|It stands {{cvt|2|m}} at the hump.}}": "It stands 2 m (6 ft 7 in) at the hump.",
    "{{nowrap|The {{odd|femur}} is}} long.": "The femur is long.",
    "* {{odd|Yak}}\n* Ox": "Yak\nOx",
    "It is {{clarify|text=very large|reason=how large}}.": "It is very large.",
    "It was {{when|text=lately|date=May 2024}} seen.": "It was lately seen.",
    "{{Failed verification span|Yaks fly}}.": "Yaks fly.",
}
NOT_PROSE = {
    "Yaks graze.{{odd|A note on their diet.}} They sleep.": "Yaks graze. They sleep.",
    "Yaks graze. {{odd|Roe and Doe 2004}} They sleep.": "Yaks graze. They sleep.",
    "Yaks {{odd|xyz}} graze.": "Yaks […] graze.",
    "{{odd|Yak in snow.jpg|200px|left}}\n{{odd|Another Article}}\nYaks graze.": "Yaks graze.",
    "It is {{dubious|Talk about size|date=May 2024}} the largest.": "It is the largest.",
    "{{distinguish|text=the yak of the Andes.}}\nYaks graze.": "Yaks graze.",
    "Yaks graze. They weigh about {{odd|mass}} kg.": "Yaks graze. They weigh about […] kg.",
    "== Diet {{odd|old heading}} ==\nGrass.": "Diet\n\nGrass.",
}
LEFT_OUT = {
    "Yaks graze.{{odd}} Herds roam.{{odd}}": "Yaks graze. Herds roam.",
    "{{odd}}The yak grazes. {{odd}}": "The yak grazes.",
    "The gnu, pronounced {{IPAc-en|n|u}}, grazes.": "The gnu grazes.",
    "The gnu {{IPAc-en|n|u}} grazes.": "The gnu grazes.",
    "The gnu (pronounced {{IPAc-en|n|u}}) grazes.": "The gnu grazes.",
    "* {{odd}}\n* Ox": "Ox",
}
MARKED = {
    "It is {{odd}} edible.": "It is […] edible.",
    "It is {{odd|not|very tasty}} here.": "It is […] very tasty here.",
    "It weighs {{convert|5|to|{{odd}}|kg}} at most.": "It weighs […] at most.",
    "It weighs 5{{to}}7 kg.": "It weighs 5[…]7 kg.",
    "It is a star with a mass of {{odd}}.": "It is a star with a mass of […].",
    "It ended. {{odd}} Romans died.": "It ended. […] Romans died.",
    "{{odd}} yaks graze.": "[…] yaks graze.",
    "It is red,{{odd}}{{cn}} {{odd}} but rare.": "It is red,[…] but rare.",
    "It opened in 1969 ({{age|1969|7|20}} years ago).": "It opened in 1969 ([…] years ago).",
    "It cost {{US$|{{inflation|UK|5|1900}}}} today.": "It cost US$[…] today.",
    "It is\n{{odd}}\nedible.": "It is […] edible.",
    "It covers 10<sup>{{odd}}</sup> m.": "It covers 10[…] m.",
    "It is said as {{IPA|en|nuː}} or {{IPA|en|gnuː}}.": "It is said as […].",
    'It differs ("cake" is {{IPA|en|keɪk}}, always).': 'It differs ("cake" is […], always).',
}
WORDS = {"It is {{lt}}5 or {{gt}}7 {{text|kg}}.": "It is <5 or >7 kg."}


@pytest.mark.parametrize(
    ("wikitext", "shown"), (NEVER_JOINED | WRAPPERS | NOT_PROSE | LEFT_OUT | MARKED | WORDS).items()
)
def test_plain_text(wikitext, shown):
    assert plain_text(wikitext) == shown


def test_a_wrapper_is_reported_though_its_prose_is_kept():
    article = render("It is {{odd|bright red {{unseen}}}} in {{clarify|text=June}}.")
    assert article.dropped_templates == {"odd": 1, "unseen": 1}


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("Excerpt|Yak|What it eats, and when.", "excerpt"),
        ("transcluded section|source=Yak", "transcluded section"),
        ("Transclude lead excerpt|Yak", "transclude lead excerpt"),
        ("#section-h:Yak|Diet", "#section-h:"),
        ("#lst:Yak|Diet", "#lst:"),
        (":History of boxing", ":history of boxing"),
    ],
)
def test_a_page_of_another_pages_text_reports_its_template(call, name):
    article = render("{{Short description|Ox}}\n{{" + call + "}}\n[[Category:Oxen]]")
    assert article.text == ""
    assert article.dropped_templates == {name: 1}


@pytest.mark.parametrize(
    ("language", "wikitext"),
    [("de", "Er ist {{odd}} essbar."), ("ja", "これは{{odd}}食べられる。")],
)
def test_a_gap_shows_in_any_language(language, wikitext):
    assert plain_text(wikitext, language=language) == wikitext.replace("{{odd}}", "[…]")


def test_an_error_in_a_wikis_html_shows_as_a_gap():
    html = '<p>It is a fish of <strong class="error">Lua error.</strong>.</p>'
    assert plain_text(html, html=True) == "It is a fish of […]."


def test_a_gloss_is_not_made_from_a_sentence_with_a_gap():
    pages = {
        "Zorb": "A '''zorb''' is a fish that is {{odd}} edible.",
        "Quib": "A '''quib''' is a {{nowrap|small}} fish.",
    }
    Path("list.txt").write_text("zorb\nquib\n")
    imagenet_wiki.build(write_dump("dump.xml", pages), classes="list.txt", workers=1, offline=True)
    imagenet_wiki.decide("zorb", "Zorb")
    imagenet_wiki.decide("quib", "Quib")
    assert [imagenet_wiki.show(name).gloss for name in ("zorb", "quib")] == ["", "a small fish"]
