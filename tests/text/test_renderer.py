import json
import pickle

import pytest

import imagenet_wiki
from imagenet_wiki.text import Section, plain_text, render

PAGE = """{{Short description|Hand tool}}
An '''awl''' pierces
leather.

It is old.
== Kinds == <!-- keep -->
=== [[Bradawl]]s ===
Two exist:
* flat
** and wide
# round
== Gallery ==
<gallery>Awl.jpg|An awl</gallery>
== Notes and references ==
A note.
=== Books ===
A book.
== Use ==
Push it.
== External Links ==
* [https://example.org Awls]
"""

MARKUP = {
    "[[Ox]]en, [[Hoe (tool)|''hoes'']], [[Rake (tool)|]]": "Oxen, hoes, Rake",
    "[[:Category:Saws]], [[wikt:adze]], [[Saw: The Film]]": "Category:Saws, adze, Saw: The Film",
    "A[[fr:Scie]][[ category : Saws ]].": "A.",
    "[[File:a.png|thumb|A [[saw]] at [http://example.org work]]]It cuts.": "It cuts.",
    "[http://example.org The guild] [//example.org] met [sic].": "The guild met [sic].",
    "[see [http://example.org this]]": "[see this]",
    "''Vega'''s mast, ''''A'''' and '''''B''' C''": "Vega's mast, 'A' and B C",
    "A.<ref name=a/> B<REF group=n>x<br/>y</Ref >, C.<ref>z</ref>D.": "A. B, C. D.",
    "A\n<!-- x -->\nB<!-- never closed\n\nC": "A B",
    "A\n:{|\n|x\n{|\n|y\n|}\n|z\n|}\nB": "A\n\nB",
    "A\n{{box top}}\n! x\n|-\n| y\n|}\nB": "A\n\nB",
    "A\n{|\n|x\ny\n\nB": "A\n\nB",
    "A<table><tr><td>x</table>B": "A\n\nB",
    "A <span style='display:none'>x</span><b>B</b><br>C": "A B\nC",
    "4 m<sup>2</sup>, 10<sup>&minus;3</sup>, 2<sup>n</sup>, 1<sup>st</sup>": "4 m², 10⁻³, 2^n, 1st",
    "a < b, <tool> &notanentity; &amp;lt; &#x41;&nbsp;B": "a < b, <tool> &notanentity; &lt; A B",
    "<nowiki>''a'' {{b}} ( ) <ref></nowiki>": "''a'' {{b}} ( ) <ref>",
    "<math>f(x) = {{a}}</math> holds": "f(x) = {{a}} holds",
    "<pre>a\n  b</pre>": "a\n  b",
    "<poem>\none\ntwo\n</poem>": "one\ntwo",
    "; Tang : the hidden end": "Tang: the hidden end",
    ":''For the bird, see [[Crane]].''\nA crane lifts.": "A crane lifts.",
    "A__NOTOC__.__EXPECTUNUSEDTEMPLATE__ __FILE__": "A. __FILE__",
    "#REDIRECT [[Awl]]": "",
    "\ufeffA\r\n== B ==\r\nC\r\n": "A\n\nB\n\nC",
    "A \x050\x07 &#5;0&#7;": "A 0 0",
}
MENDED_PUNCTUATION = {
    "Eland ({{IPAc-en|i}}), an antelope": "Eland, an antelope",
    "Eland ({{IPAc-en|i}} or {{respell|EE}}; plural elands)": "Eland (plural elands)",
    "Eland (plural elands, pronounced {{IPA|af|i}}) graze": "Eland (plural elands) graze",
    "Eland (Afrikaans: {{audio|a.ogg}} ({{cn}})) graze": "Eland graze",
    "Eland, {{cn}}, graze {{cn}}.": "Eland, graze.",
    "Eland (about 1,000 kg<ref>x</ref>) graze": "Eland (about 1,000 kg) graze",
    "* {{cite book|title=Elands}}.\n* calves": "calves",
    "Eland (Dutch (old); {{IPAc-en|i}}) graze": "Eland (Dutch (old)) graze",
    "Eland (; plural elands) ( ) call f()": "Eland (plural elands) call f()",
}
CUT_OFF = {
    "A yak.<ref>{{cite web|title=Ya": "A yak.",
    'A yak.<ref name="a">Smith, Ya': "A yak.",
    "A yak.<ref na": "A yak.",
    "A yak is a [[Bovid|bov": "A yak is a bov",
    "A yak ({{lang|bo|gy": "A yak",
    "A yak.\n[[File:Y.jpg|thumb|A [[yak]] in": "A yak.",
    "A yak.\n== Descr": "A yak.",
    "A yak ({{IPAc-en|j}}, {{IPA-bo|": "A yak",
    "A yak <sma": "A yak",
    "A yak&nb": "A yak",
    "{{Taxobox\n| name = Yak\n| range = Tibet and\nNepal\n| genus = [[Bo": "",
    "{{Taxobox\n| name = Yak\nA yak grazes.": "A yak grazes.",
    "A yak{{cn|date=May} grazes.": "A yak grazes.",
    "A yak.<ref name=a> It grazes.<ref>x</ref>\n\nIt sleeps.": "A yak. It grazes.\n\nIt sleeps.",
    "[[File:Y.jpg|thumb|A yak]\n== Diet ==\nGrass]].": "Diet\n\nGrass.",
}


@pytest.mark.parametrize(("wikitext", "shown"), (MARKUP | MENDED_PUNCTUATION | CUT_OFF).items())
def test_plain_text(wikitext, shown):
    assert plain_text(wikitext) == shown


def test_sections():
    article = render(PAGE)
    assert article.sections == (
        Section("", 1, ("An awl pierces leather.", "It is old.")),
        Section("Kinds", 2, ()),
        Section("Bradawls", 3, ("Two exist:", "flat\nand wide\nround")),
        Section("Use", 2, ("Push it.",)),
    )
    assert article.abstract == "An awl pierces leather.\n\nIt is old."
    assert article.text == imagenet_wiki.plain_text(PAGE)
    assert pickle.loads(pickle.dumps(article)) == article


def test_a_page_without_a_lead_has_no_abstract():
    assert render("== Use ==\nPush it.").abstract == ""


def test_sources_stay_when_they_are_the_subject():
    prose = (
        "Citrus fruits, peppers and most leaves are rich in it, and cooking destroys a good part."
    )
    assert prose in plain_text(f"== Sources ==\n=== Plants ===\n{prose}")
    assert plain_text(f"== Sources ==\n* {prose}") == ""


def test_local_namespaces_are_hidden_beside_the_english_ones():
    wikitext = "Ein Yak.[[Kategorie:Rinder]][[Category:Cattle]]"
    assert render(wikitext, hidden_namespaces=["Kategorie"]).text == "Ein Yak."


@pytest.mark.parametrize("name", ["cases", "cases-templates"])
def test_the_shared_cases(shared_data, name):
    for line in (shared_data / f"extraction/{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        text = " ".join(plain_text(case["wikitext"]).split())
        assert all(part in text for part in case["must_contain"]), case["id"]
        assert not any(part in text for part in case["must_not_contain"]), case["id"]


@pytest.mark.parametrize("word", ["article", "page"])
def test_a_hatnote_written_by_hand_is_dropped(word):
    assert plain_text(f":''This {word} is about the bird.''\nCranes wade.") == "Cranes wade."
