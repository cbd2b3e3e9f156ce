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


def test_size():
    assert len(plain_text("a" * limits.MAX_CHARACTERS)) == limits.MAX_CHARACTERS
    with pytest.raises(PageTooComplex, match="4,000,000 characters"):
        plain_text("a" * (limits.MAX_CHARACTERS + 1))
