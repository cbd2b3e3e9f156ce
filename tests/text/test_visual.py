from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.text.article import Article, Section
from imagenet_wiki.text.visual import visual_text

LEAD = Section("", 1, ("The quagga is an equid. It was hunted. It had brown stripes.",))


def test_keeps_the_definition_and_what_describes_appearance():
    description = Section("Description", 2, ("Its legs were white. Little else is known.",))
    assert visual_text(Article((LEAD, description))) == (
        "The quagga is an equid. It had brown stripes.\n\nIts legs were white."
    )


def test_other_sections_need_more_than_a_passing_colour():
    habits = Section("Habits", 2, ("It drank at the Orange River. Foals had a short grey mane.",))
    text = visual_text(Article((LEAD, habits)))
    assert "grey mane" in text
    assert "Orange River" not in text


def test_a_subsection_follows_its_parent():
    sections = (
        LEAD,
        Section("Anatomy", 2, ()),
        Section("Foals", 3, ("Foals were paler.",)),
        Section("In culture", 2, ()),
        Section("Flags", 3, ("One flag is red, white and blue.",)),
    )
    text = visual_text(Article(sections))
    assert "Foals were paler." in text
    assert "flag" not in text


def test_an_initial_does_not_end_the_definition():
    lead = Section("", 1, ("The quagga (E. Quagga) is an equid. It was hunted.",))
    assert visual_text(Article((lead,))) == "The quagga (E. Quagga) is an equid."


def test_an_empty_article_has_none():
    assert visual_text(Article(())) == ""


@given(st.lists(st.text("Red tail.\n", min_size=1), max_size=4))
def test_invents_no_words(paragraphs):
    article = Article((Section("", 1, tuple(paragraphs)),))
    assert set(visual_text(article).split()) <= set(article.text.split())
