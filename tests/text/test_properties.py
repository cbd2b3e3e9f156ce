from hypothesis import assume, given, settings
from hypothesis import strategies as st

from imagenet_wiki.text import plain_text, render
from imagenet_wiki.text.convert import units
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.marks import CONTROLS
from imagenet_wiki.text.templates.table import TEMPLATES

PIECES = st.sampled_from(
    [
        *("{{", "}}", "{{nowrap|", "{{cn}}", "{{{", "[[", "]]", "[[File:", "[http://a.b ", "\n{|"),
        *("\n|}", "<ref>", "</ref>", "<nowiki>", "</nowiki>", "<!--", "-->", "<sup>", "</sup>"),
        *("<poem>", "</poem>", "<table>", "''", "'''", "\n==", "&#", "&amp;", "word", "\x05"),
        *("{{odd}}", "{{odd|", "{{clarify|text=", " of ", ", ", ". ", " and "),
        *"|=[]{}()<>;:*\n 0",
    ]
)
VALUES = st.sampled_from(
    [
        *(
            "",
            "0",
            "1",
            "-273.15",
            "0.000001",
            "99",
            "-99",
            "1e99",
            "1e-99",
            "9" * 20,
            "1/3",
            "1/0",
        ),
        *("1-2", "to", "x", "±", "ftin", "lboz", "hand", "ft", "in", "/km2", "e6m/s", "²", "word"),
        *("sigfig=99", "frac=8", "round=0.5", "spell=on", "order=flip", "order=out", "adj=mid"),
        *("disp=x", "disp=unit2", "<nowiki>a</nowiki>", "{{cn}}", "''a''", "{{odd}}"),
    ]
)
UNITS = st.sampled_from(sorted(units._listed_units()))
NAMES = st.sampled_from([key.split(", ")[0] for key in TEMPLATES])
WORDS = st.text(st.characters(categories=["Ll", "Lu", "Lo", "Nd"]), min_size=1, max_size=8)
DROPS = st.sampled_from(
    [
        "{{odd}}",
        "{{odd|1}}",
        "{{cn}}",
        "{{respell|a}}",
        "<ref>a</ref>",
        "[[File:a.png]]",
        "{{lang|fr}}",
    ]
)
SENTENCES = st.builds(
    str.format,
    st.sampled_from(["{} {}.", "{}, {}!", "{} ({}).", '{}: "{}"?', "{}'s {}; 5% – a/b & c."]),
    WORDS,
    WORDS,
)


def check_renders(wikitext):
    article = render(wikitext)
    assert not CONTROLS.search(article.text)
    assert article.text.startswith(article.abstract)


@given(st.text(st.characters()))
def test_any_string_renders(wikitext):
    check_renders(wikitext)


@settings(max_examples=500)
@given(st.lists(PIECES, max_size=24).map("".join))
def test_any_markup_renders(wikitext):
    check_renders(wikitext)


@settings(max_examples=500)
@given(NAMES, st.lists(VALUES, max_size=6))
def test_any_call_of_a_template_renders(name, arguments):
    check_renders("{{" + "|".join([name, *arguments]) + "}}")


@settings(max_examples=500)
@given(VALUES, UNITS, st.lists(VALUES | UNITS, max_size=4))
def test_any_conversion_renders(value, unit, others):
    check_renders("{{" + "|".join(["convert", value, unit, *others]) + "}}")


@given(WORDS, st.lists(DROPS, min_size=1, max_size=3).map("".join), WORDS)
def test_a_drop_never_joins_its_neighbours(left, drop, right):
    # A pronunciation that its sentence needs is shown as a gap too.
    is_unknown = "{{odd" in drop or "{{lang" in drop
    assume(is_unknown or not ENGLISH.gaps.needs_words(left, right))
    between = plain_text(left + drop + right).removeprefix(left).removesuffix(right)
    assert between.strip() == "[…]" if is_unknown else between == " "


@given(st.lists(st.lists(SENTENCES, min_size=1).map(" ".join), max_size=4).map("\n\n".join))
def test_plain_prose_comes_back_unchanged(prose):
    assert plain_text(prose) == prose
