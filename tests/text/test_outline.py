from xml.sax.saxutils import escape

import pytest

from imagenet_wiki.text.outline import DISAMBIGUATION, SET_INDEX, read_outline
from imagenet_wiki.text.site import Site


def outline_of(wikitext, title="Page"):
    return read_outline(Site(), title, escape(wikitext).encode())


def test_the_opening_starts_at_the_first_sentence():
    outline = outline_of(
        "{{Short description|Small bird}}{{About|a|b}}\n<!-- note -->\n__NOTOC__\n:''See also''\n"
        "{{Speciesbox\n| a = {{b|{{c}}}} {x}\n}}\n[[File:W.jpg|thumb|A [[wren]]]]\n{|\n| cell\n|}\n"
        "The '''wren'''<ref name=a/> sings.<ref>{{cite|a/b}}</ref> Loudly.\n== Song ==\nMore."
    )
    assert outline.opening == b"The '''wren''' sings. Loudly."
    assert outline.description == b"Small bird"
    assert outline.templates == [b"short description", b"about", b"speciesbox"]


def test_a_template_can_open_the_first_sentence():
    assert (
        outline_of("{{Infobox}}\n{{nihongo|Akita}} is a dog.").opening
        == b"{{nihongo|Akita}} is a dog."
    )


def test_categories():
    outline = outline_of(
        "[[:Category:Linked]] <!-- [[Category:Hidden]] --> <nowiki>[[Category:Quoted]]</nowiki>"
        "[[Category:Salt & pepper|S]] [[ category : red_foxes ]] [[Category:Red foxes]]"
    )
    assert outline.categories == ["Salt & pepper", "Red foxes"]
    for link in ("Red foxes", "red foxes", "Red_foxes", "Red  foxes", "Red foxes "):
        assert outline_of(f"[[Category:A]][[Category:{link}]]").categories == ["A", "Red foxes"]


@pytest.mark.parametrize(
    ("wikitext", "kind"),
    [
        ("* a\n{{Disambiguation|geo}}", DISAMBIGUATION),
        ("* a\n{{ dab }}", DISAMBIGUATION),
        ("* a\n{{Species Latin name disambiguation}}", DISAMBIGUATION),
        ("'''Kit''' may refer to:\n* a", DISAMBIGUATION),
        ("'''Daisy''' may refer to:\n* a\n{{Plant common name}}", SET_INDEX),
        ("* a\n{{Set index article}}", SET_INDEX),
        ("A [[kite]]{{disambiguation needed}} flies. {{Distinguish|x}}", None),
        ("{{Italic disambiguation}}\nA ship.", None),
    ],
)
def test_kind(wikitext, kind):
    assert outline_of(wikitext).kind == kind


@pytest.mark.parametrize(
    "unit", ["{{a|", "[[File:", "[[Category:", "<!--", "<ref ", "<nowiki>", "{|"]
)
def test_unclosed_markup_gives_a_bounded_opening(unit):
    assert len(outline_of("[[Category:A]]" + unit * 100_000).opening) <= 1000
