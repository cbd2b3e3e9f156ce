import subprocess
import sys
from collections import Counter

import pytest

from benchmarks import html_quality
from imagenet_wiki.text import PageTooComplex, limits, plain_text, render
from imagenet_wiki.text.html import render_html_page
from imagenet_wiki.text.site import Site

LEAD = "<p>De jak is een rund.</p>"
NOTES = '<h2>Noten</h2><ol class="references"><li>Brehm</li></ol>'
SEE_ALSO = '<h2>Zie ook</h2><ul><li><a href="./Koe">Koe</a></li></ul>'
SITES = '<h2>Links</h2><p>Films</p><ul><li><a class="external text">Zoo</a></li></ul>'
BOOKS = "<h2>Boeken</h2><ul><li>A. Brehm, <i>Tierleben</i>, Leipzig 1864.</li></ul>"
SPECIES = '<h2>Soorten</h2><ul><li><i><a href="./B">Bos mutus</a></i></li></ul>'
MATH = (
    '<span style="display: none;"><math alttext="{\\displaystyle x^{2}}"><mi>x</mi></math></span>'
    '<img alt="x">'
)


def text(html, language="nl"):
    return plain_text(html, html=True, language=language)


def test_both_parsers_give_the_article_that_wikitext_does():
    wikitext = (
        "A '''yak''' is brown.\n== Diet ==\n=== Food ===\n* grass\n** sedge\n* moss\nIt chews."
    )
    rest = "<ul><li>grass<ul><li>sedge</li></ul></li><li>moss</li></ul><p>It\nchews.</p>"
    parsoid = (
        "<section><p>A <b>yak</b> is brown.</p></section>"
        f"<section><h2>Diet</h2><section><h3>Food</h3>{rest}</section></section>"
    )
    older = (
        '<div class="mw-parser-output"><p>A <b>yak</b> is brown.</p>'
        '<div id="toc"><h2>Contents</h2></div><div class="mw-heading"><h2>Diet</h2>'
        '<span class="mw-editsection">[edit]</span></div>'
        f'<h3>Food<span class="mw-editsection">[edit]</span></h3>{rest}</div>'
    )
    assert render(parsoid, html=True) == render(older, html=True) == render(wikitext)


def test_parsoid_states_the_title_language_and_categories():
    html = (
        '<html><head><title>Yack</title></head><body lang="fr"><p>Un yack.</p>'
        '<link rel="mw:PageProp/Category" href="./Cat%C3%A9gorie:Bovin_d\'Asie#Y"/></body></html>'
    )
    article = render(html, html=True)
    assert (article.title, article.language) == ("Yack", "fr")
    assert article.categories == ("Bovin d'Asie",)
    page = render_html_page(html, "Jak", Site(language_code="nl"), 7)
    assert (page.title, page.language, page.url[-17:]) == ("Jak", "nl", "title=Jak&oldid=7")


@pytest.mark.parametrize(
    "non_prose",
    [
        "<style>.a{color:red}</style>",
        "<table><tr><td><p>Rund</p></td></tr></table>",
        "<figure><figcaption>Een jak</figcaption></figure>",
        '<div class="thumb"><div class="thumbcaption"><p>Een jak</p></div></div>',
        '<div class="unheard-of">Zie <a>Koe</a>.</div>',
        '<div role="note"><p>Zie Koe.</p></div>',
        '<div style="float: right"><p>Rund</p></div>',
        "<dl><dd><i>Zie <a>Koe</a></i></dd></dl>",
        '<p><span id="coordinates">1° N</span></p>',
        '<div class="navbar"><ul><li>v</li></ul></div>',
        '<ul><li><a rel="mw:ExtLink">Zoo</a></li></ul>',
    ],
)
def test_what_is_not_prose_goes(non_prose):
    assert text(non_prose + LEAD) == "De jak is een rund."


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('a.<sup class="reference"><a>[1]</a></sup>B<sup>[bron?]</sup> : c', "a. B : c"),
        ('金魚<sup class="mw-ref">1</sup>は<ruby>魚<rt>さかな</rt></ruby>', "金魚は魚"),
        ("10<sup>5</sup>, 2<sup>n</sup>, 1<sup>ste</sup>, CO<sub>2</sub>", "10⁵, 2^n, 1ste, CO2"),
        ("a&nbsp;&amp;lt; ''b'' {{c}}<br>d", "a &lt; ''b'' {{c}}\nd"),
        ('a<span style="display:none">b</span><span class="noprint">c</span>', "a"),
        ('Jak (<span class="IPA">[jɑk]</span>; rund)', "Jak (rund)"),
        ('Jak (<i about="#1">Uitspraak </i><a about="#1" href="Jak.ogg">luister</a>)', "Jak"),
        ('De klank <span class="IPA">/θ/</span>', "De klank /θ/"),
        (f'Is <span class="mwe-math-element">{MATH}</span>.', "Is x^{2}."),
        ("""<span class="mwe-math-element" data-mw='{"body":{"extsrc":"x^2"}}'></span>""", "x^2"),
        ("a&#5;0&#7;b", "a0b"),
    ],
)
def test_within_a_line(html, expected):
    assert text(f"<p>{html}</p>") == expected


def test_quotations_code_and_formulas_are_paragraphs():
    html = (
        '<blockquote><p>Boe.</p><div class="who">— Jak</div></blockquote>'
        '<div class="mw-highlight"><pre>a\n  b</pre></div>'
        f'<div class="mwe-math-element">{MATH}</div>'
    )
    assert text(html) == "Boe.\n\n— Jak\n\na\n  b\n\nx^{2}"


@pytest.mark.parametrize(
    "closing",
    [SEE_ALSO + BOOKS + SITES + NOTES, NOTES + BOOKS + SEE_ALSO + SITES, SEE_ALSO + NOTES, SITES],
)
def test_closing_sections_go_in_a_language_without_a_record(closing):
    assert text(LEAD + SPECIES + closing) == "De jak is een rund.\n\nSoorten\n\nBos mutus"


def test_prose_stays_whatever_its_heading_or_its_footnotes():
    html = "<p>A tune.</p><h2>Notes</h2><p>It has four.</p><h2>Use</h2><p>It is sung.</p>"
    whole = "A tune.\n\nNotes\n\nIt has four.\n\nUse\n\nIt is sung."
    assert text(html + '<ol class="references"><li>Roe</li></ol>', "en") == whole
    assert text(f'<div class="infobox">{html}', "en") == whole  # A box that was left open.


@pytest.mark.parametrize("html", ["", "<!--", '<div class="redirectMsg"><p>Naar:</p></div>'])
def test_a_page_without_text(html):
    assert render(html, html=True).sections == ()


def test_limits():
    assert text("<table><tr><td>" * 200 + "x") == ""
    for html in ("<div>" * 101, "<b>" * 101, "<table><tr><td>" * 400):
        with pytest.raises(PageTooComplex, match="levels of nesting"):
            text(html + "x")
    with pytest.raises(PageTooComplex, match="characters"):
        text("x" * (limits.MAX_HTML_CHARACTERS + 1))


def test_wikitext_loads_no_html_library():
    code = (
        "import sys, imagenet_wiki; imagenet_wiki.plain_text('a'); assert 'lxml' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_wikipedias_paragraphs_come_out_whole_and_nothing_leaks(shared_data):
    pages = html_quality.read_records(shared_data, "rendered")
    pages += html_quality.read_records(shared_data, "english-parsoid")
    total = sum((html_quality.score_page(page, page["lang"], False) for page in pages), Counter())
    assert total["whole"] >= 0.98 * total["paragraphs"] > 0
    assert total["leaking"] == 0
