import pytest

from imagenet_wiki.text import PageTooComplex, limits, plain_text


@pytest.mark.parametrize("markup", ["<div>x", "{{a|", "[[a|", "\n{|", "<ref>x", "[http://a.b c "])
def test_unclosed_markup(markup):
    assert plain_text("Start.\n\n" + markup * limits.MAX_UNCLOSED).startswith("Start.")
    with pytest.raises(PageTooComplex, match="1,000 unclosed"):
        plain_text(markup * (limits.MAX_UNCLOSED + 1))


def test_tags_that_need_no_closer_are_not_counted():
    assert plain_text("<li>a<br>" * 2000) == "\n".join("a" * 2000)


@pytest.mark.parametrize(
    ("opener", "limit", "shown"),
    [("{{clade|", limits.MAX_NESTING, ""), ("{{nowrap|1=", limits.MAX_RENDERED_NESTING, "x")],
)
def test_nesting(opener, limit, shown):
    assert plain_text(opener * limit + "x" + "}}" * limit) == shown
    with pytest.raises(PageTooComplex, match=f"{limit} levels of nesting"):
        plain_text(opener * (limit + 1) + "x" + "}}" * (limit + 1))


@pytest.mark.parametrize("page", ["{{hlist%s}}", "{{convert%s}}", "[[Saw: a%s]]"])
def test_a_million_pipes(page):
    with pytest.raises(PageTooComplex, match="100,000 templates, links and their arguments"):
        plain_text(page % ("|" * 1_000_000))


def test_arguments_are_counted_over_the_page():
    with pytest.raises(PageTooComplex, match="100,000 templates, links and their arguments"):
        plain_text(("{{hlist" + "|" * 1000 + "}}") * 100)


@pytest.mark.parametrize("page", ["{{odd%s}}", "{{infobox%s}}", "{|\n|{{hlist%s}}\n|}"])
def test_the_arguments_of_what_is_dropped_are_not_counted(page):
    assert plain_text("Yaks graze.\n" + page % ("|a" * limits.MAX_PARSED)) == "Yaks graze."


def test_an_unknown_template_may_nest_more_deeply_than_a_rendered_one():
    depth = limits.MAX_RENDERED_NESTING + 1
    assert (
        plain_text("Yaks " + "{{odd|two words " * depth + "}}" * depth + " graze.")
        == "Yaks […] graze."
    )


def test_templates_and_links():
    with pytest.raises(PageTooComplex, match="100,000 templates and links"):
        plain_text("{{cn}}" * (limits.MAX_BRACKETS + 1))


@pytest.mark.parametrize("page", ["%s", "{{plainlist|%s}}"])
def test_lines(page):
    with pytest.raises(PageTooComplex, match="100,000 lines"):
        plain_text(page % ("* a\n" * (limits.MAX_LINES + 1)))


def test_size():
    assert len(plain_text("a" * limits.MAX_CHARACTERS)) == limits.MAX_CHARACTERS
    with pytest.raises(PageTooComplex, match="4,000,000 characters"):
        plain_text("a" * (limits.MAX_CHARACTERS + 1))
