from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.text.article import Article
from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.sections import Section

PARTS = ENGLISH.visual.parts
visual_text = Article.visual_text.func
LEAD = Section("", 1, ("The quagga is an equid. It was hunted. It has brown stripes.",))


def test_keeps_the_definition_and_what_describes_appearance():
    description = Section("Description", 2, ("Its legs are white. Little else is known.",))
    assert visual_text(Article((LEAD, description))) == (
        "The quagga is an equid. It has brown stripes. Its legs are white."
    )


def test_other_sections_need_more_than_a_passing_colour():
    habits = Section(
        "Habits", 2, ("It drinks from flat green pools. Foals have a short, erect grey mane.",)
    )
    text = visual_text(Article((LEAD, habits)))
    assert "grey mane" in text
    assert "pools" not in text


def test_a_subsection_follows_its_parent():
    sections = (
        LEAD,
        Section("Anatomy", 2, ()),
        Section("Foals", 3, ("Foals have paler legs.",)),
        Section("In culture", 2, ()),
        Section("Flags", 3, ("One flag is red, white, green and blue.",)),
    )
    text = visual_text(Article(sections))
    assert "Foals have paler legs." in text
    assert "flag" not in text


def test_range_and_history_are_left_out():
    lead = (
        "The tench is a fish that is found throughout Eurasia. It swims from the Black Sea to the "
        "White Sea. In 1758 it was drawn with a long green tail. It has a dark green skin and is "
        "native to slow rivers."
    )
    assert visual_text(Article((Section("", 1, (lead,)),))) == (
        "The tench is a fish. It has a dark green skin."
    )


def test_it_is_a_few_sentences_and_shorter_than_the_abstract():
    lead = Section("", 1, ("The quagga is an equid." + " It grazes all day long." * 12,))
    many = " ".join(f"Its {part} is dark brown with narrow white stripes." for part in PARTS)
    article = Article((lead, Section("Description", 2, (many,))))
    assert 150 < len(visual_text(article)) <= len(article.abstract)


def test_an_initial_does_not_end_the_definition():
    lead = Section("", 1, ("The quagga (E. Quagga) is an equid. It was hunted.",))
    assert visual_text(Article((lead,))) == "The quagga (E. Quagga) is an equid."
    lead = Section("", 1, ("The St. John's dog (pl. Dogs) is a breed. It swims.",))
    assert visual_text(Article((lead,))) == "The St. John's dog (pl. Dogs) is a breed."


def test_an_empty_article_has_none():
    assert visual_text(Article(())) == ""


@given(st.lists(st.text("Red tail.\n", min_size=1), max_size=4))
def test_invents_no_words(paragraphs):
    article = Article((Section("", 1, tuple(paragraphs)),))
    assert set(visual_text(article).split()) <= set(article.text.split())
