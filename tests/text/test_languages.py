import pytest

from imagenet_wiki.text import render
from imagenet_wiki.text.languages import ENGLISH, language_of
from imagenet_wiki.text.names import is_latin, title_key
from imagenet_wiki.text.opening import defining_nouns, read_opening
from imagenet_wiki.text.rough import rough_text
from imagenet_wiki.text.site import CATEGORY, Site
from tests.made_dumps import write_dump


@pytest.mark.parametrize(("one", "other"), [("バス", "パス"), ("किला", "कला"), ("мой", "мои")])
def test_a_mark_that_makes_another_letter_stays_in_a_key(one, other):
    assert title_key(one) != title_key(other)


def test_accents_case_spacing_and_a_qualifier_leave_a_key():
    assert title_key("Crème-brûlée (dessert)") == title_key("creme brulee") == "cremebrulee"
    assert title_key("ﾊﾞｽ") == title_key("バス")


def test_a_georgian_title_keeps_its_first_letter():
    assert [Site().normalise(title) for title in ("კატა", "écureuil")] == ["კატა", "Écureuil"]


def test_rough_text_knows_the_wikis_namespaces_and_joins_no_numbers():
    site = Site(namespaces={CATEGORY: "Kategorie", 6: "Datei"})
    wikitext = "[[Datei:K.jpg|mini|Eine [[Katze]]]]Sie wirft 3{{nbnd}}5 [[Kind|Junge]]."
    assert rough_text(wikitext + "[[Kategorie:Katzen]]", site) == "Sie wirft 3 5 Junge."


@pytest.mark.parametrize("name", ["Ursus arctos", "Tinca tinca", "Acinonyx jubatus", "Felidae"])
def test_latin_names(name):
    assert is_latin(name)


@pytest.mark.parametrize("name", ["Arctic fox", "California condor", "Japanese maple", "tench"])
def test_english_names_are_not_latin(name):
    assert not is_latin(name)


def test_the_parts_of_an_opening():
    sentence = (
        "In angling, the tench (Tinca tinca), also known as the doctor fish, is a type of small "
        "carp or minnow found in lakes."
    )
    opening = read_opening(sentence, ENGLISH)
    assert opening.names() == ["tench", "Tinca tinca", "doctor fish"]
    assert (opening.latin_name(), opening.number) == ("Tinca tinca", "singular")
    assert defining_nouns(opening.definition, ENGLISH) == (("small", "carp"), ("minnow",))


def test_a_sentence_ends_at_no_title_and_in_no_bracket():
    text = 'The St. Bernard (pl. Bernards) is "huge." It barks.  Dr. No had one.'
    assert list(ENGLISH.grammar.sentences(text)) == [
        'The St. Bernard (pl. Bernards) is "huge."',
        "It barks.",
        "Dr. No had one.",
    ]


def test_a_language_without_a_record_gets_no_english_rule():
    # In Dutch, "is" and "in" are words too, and in French "Notes" may be the subject.
    assert render("Hij is in {{x}}.", language="nl").text == "Hij is in."
    assert render("It is in {{x}}.").text == ""
    assert render("Do.\n== Notes ==\nRé, mi.", language="fr").text.endswith("Ré, mi.")
    assert render("Katze.\n== Einzelnachweise ==\nBrehm.", language="de").text == "Katze."
    assert language_of("fr").grammar.singular("souris") == "souris"
    assert language_of("en-GB") is ENGLISH


def test_a_build_says_that_it_lacks_a_languages_grammar(cli, tmp_path):
    path = write_dump(tmp_path / "frwiki.xml", {"Souris": "La souris est un rongeur."})
    path.write_text(
        path.read_text("utf-8").replace(" version=", ' xml:lang="fr" version='), "utf-8"
    )
    (tmp_path / "classes.csv").write_text("id,names,gloss\ns,souris,un rongeur\n")
    result = cli("build", "--dump", path, "--classes", "classes.csv", "--offline")
    assert "no rules for the grammar of this wiki's language, fr" in result.stderr
