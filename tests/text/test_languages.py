import pytest

from imagenet_wiki.text import opening_sentence, plain_text, render
from imagenet_wiki.text.languages import ENGLISH, language_of
from imagenet_wiki.text.names import is_latin, title_key
from imagenet_wiki.text.opening import defining_nouns, read_opening
from imagenet_wiki.text.outline import DISAMBIGUATION, read_outline, read_redirect
from imagenet_wiki.text.rough import redirect_target, rough_text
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
    # In Dutch, "is" and "in" are words too, and "Notes" may be the subject.
    assert render("Hij is in {{x}}.", language="nl").text == "Hij is in […]."
    assert render("It is in {{IPA|en|nuː}}.").text == "It is in […]."
    assert render("Do.\n== Notes ==\nRé, mi.", language="nl").text.endswith("Ré, mi.")
    assert render("Katze.\n== Einzelnachweise ==\nBrehm.", language="de").text == "Katze."
    assert language_of("nl").grammar.singular("kaas") == "kaas"
    assert language_of("en-GB") is ENGLISH


def test_a_build_says_that_it_lacks_a_languages_grammar(cli, tmp_path):
    path = write_dump(tmp_path / "nlwiki.xml", {"Muis": "De muis is een knaagdier."})
    path.write_text(
        path.read_text("utf-8").replace(" version=", ' xml:lang="nl" version='), "utf-8"
    )
    (tmp_path / "classes.csv").write_text("id,names,gloss\nm,muis,een knaagdier\n")
    result = cli("build", "--dump", path, "--classes", "classes.csv", "--offline")
    assert "no rules for the grammar of this wiki's language, nl" in result.stderr


@pytest.mark.parametrize(
    ("language", "wikitext", "expected"),
    [
        ("fr", "Il mesure {{unité|1.80|m}} au garrot.", "Il mesure 1,80 m au garrot."),
        ("fr", "{{unité|12000|à=15000|km|2}}", "12 000 à 15 000 km²"),
        (
            "fr",
            "{{date|4|avril|2000}}, {{Modèle:date-|2000-04-01}}",
            "4 avril 2000, 1er avril 2000",
        ),
        (
            "fr",
            "au {{s-|XIX|e}}, le 1{{er}} ou le {{3e|jour}}",
            "au XIXe siècle, le 1er ou le 3e jour",
        ),
        ("fr", "Un mot<ref>x</ref> : {{citation|non}} (3 €<ref>y</ref>)", "Un mot : « non » (3 €)"),
        ("fr", "__SOMMAIRE__Yack.[[Catégorie:Bovin]]\n== Notes et références ==\nx", "Yack."),
        ("de", "{{enS|yak}}, {{formatnum:1234.5}}[[Bild:Yak|Ein Yak]]", "englisch yak, 1.234,5"),
        ("es", "el {{fecha|4|4|2000}} ({{lang-de|Yak}})", "el 4 de abril de 2000 (en alemán, Yak)"),
        ("es", "del {{siglo|II|a|s}}", "del siglo II a. C."),
        (
            "ja",
            "金魚<ref>x</ref>は{{仮リンク|フナ|en|Carp}}（{{IPA|a}}）の一種。",
            "金魚はフナの一種。",
        ),
        ("nl", "{{uc:a}}{{!}}b{{DEFAULTSORT:c}}", "A|b"),
    ],
)
def test_a_languages_own_markup(language, wikitext, expected):
    article = render(wikitext, language=language)
    assert (article.text, article.dropped_templates) == (expected, {})


@pytest.mark.parametrize("language", ["fr", "de", "es", "ja", "nl"])
@pytest.mark.parametrize("call", ["convert|3|km", "circa|950", "AUS", "odd|some long words", "cn"])
def test_an_english_template_is_reported_in_any_other_language(language, call):
    article = render("a {{" + call + "}} b", language=language)
    assert (article.text, article.dropped_templates) == ("a […] b", {call.split("|")[0].lower(): 1})


def test_what_a_rule_cannot_tell_is_reported():
    assert render("{{date|vers la fin de 2000}}", language="fr").dropped_templates == {"date": 1}
    article = render("{{formatnum:12000}}", language="nl")
    assert (article.text, article.dropped_templates) == ("12000", {"formatnum:": 1})


@pytest.mark.parametrize(
    ("language", "word"),
    [("fr", "#REDIRECTION"), ("de", "#Weiterleitung"), ("es", "#REDIRECCIÓN"), ("ja", "#転送")],
)
def test_redirect_words(language, word):
    site, text = Site(language_code=language), f"{word} [[Yak]]"
    assert redirect_target(site, text) == "Yak"
    assert read_redirect(site, text.encode(), is_tagged=False) == ("Yak", None)
    assert plain_text(text, language=language) == plain_text(text, language="nl") == ""
    assert redirect_target(Site(), text) is None


def test_a_record_adds_to_the_wikis_namespaces_and_marks_disambiguation():
    site = Site(language_code="de", namespaces={CATEGORY: "Sparte"})
    page = read_outline(site, "Boot", "{{Begriffsklärung}}[[Sparte:A]][[Kategorie:B]]".encode())
    assert (page.kind, page.categories) == (DISAMBIGUATION, ["A", "B"])
    assert site.namespace_of("Bild:Boot.png") == 6


@pytest.mark.parametrize(
    ("language", "first", "rest"),
    [
        ("fr", "Né vers 50 av. J.-C. à Rome, M. Yack dit « non. »", " Il part."),
        ("de", "Er lebte im 19. Jahrhundert bzw. Jahre später.", " Er ging."),
        ("es", "Vive en EE. UU. desde el siglo I a. C. y es raro.", " ¿Y qué?"),
        ("ja", "金魚（きんぎょ。英: goldfish）は「魚。」である。", "赤い。"),
        ("hi", "याक एक पशु है।", " यह बड़ा है।"),
        ("ru", "Як (лат. Bos) описан К. Линнеем в 1766 г. как бык.", " Он велик."),
        ("ar", "ما هو القطاس؟", " حيوان."),
    ],
)
def test_the_opening_sentence_in_any_language(language, first, rest):
    assert opening_sentence(render(first + rest, language=language)) == first


@pytest.mark.parametrize(
    ("language", "sentence", "name"),
    [
        ("fr", "La tanche (Tinca tinca) est un poisson.", "tanche"),
        ("de", "Die Schleie (Tinca tinca) ist ein Fisch.", "Schleie"),
        ("es", "La tenca (Tinca tinca) es un pez.", "tenca"),
        ("ja", "テンチ（学名: Tinca tinca）は、魚である。", "テンチ"),
    ],
)
def test_openings_in_other_languages(language, sentence, name):
    opening = read_opening(sentence, language_of(language))
    assert (opening.names(), opening.latin_name()) == ([name, "Tinca tinca"], "Tinca tinca")


@pytest.mark.parametrize(
    ("language", "one", "many"),
    [("fr", "cheval", "chevaux"), ("fr", "bateau", "bateaux"), ("es", "pez", "peces")],
)
def test_plurals(language, one, many):
    grammar = language_of(language).grammar
    assert f"{many} de mar" in grammar.plurals(f"{one} de mar")
    assert grammar.singular(many) == one
