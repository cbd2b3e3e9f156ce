"""English plurals: one rule, by which names are compared and lists of words are extended."""

import pytest

from imagenet_wiki.text.languages import ENGLISH
from imagenet_wiki.text.languages.english.captions import is_countable
from imagenet_wiki.text.languages.english.grammar import singular_key

SINGULARS_AND_PLURALS = """
horse/horses box/boxes berry/berries glass/glasses leaf/leaves wolf/wolves knife/knives
olive/olives fly/flies pie/pies cookie/cookies monkey/monkeys finch/finches quiche/quiches axe/axes
bus/buses house/houses emu/emus ski/skis ibis/ibises lens/lenses canvas/canvases tomato/tomatoes
mango/mangoes mango/mangos canoe/canoes mouse/mice goose/geese mongoose/mongooses fireman/firemen
specimen/specimens cactus/cacti cactus/cactuses base/bases bass/basses cape/capes
"""


@pytest.mark.parametrize("pair", SINGULARS_AND_PLURALS.split())
def test_a_singular_and_its_plural_have_one_key(pair):
    singular, plural = pair.split("/")
    assert singular_key(singular) == singular_key(plural)


@pytest.mark.parametrize(
    "pair", ["cape/cap", "capes/caps", "bass/base", "basses/bases", "pine/pin", "rose/roe"]
)
def test_different_nouns_have_different_keys(pair):
    first, second = pair.split("/")
    assert singular_key(first) != singular_key(second)


def test_a_people_is_not_a_person():
    assert singular_key("English people") != singular_key("English person")


def test_the_key_ignores_how_a_name_is_written():
    assert singular_key("Red Foxes") == singular_key("red-fox")
    assert singular_key("Cooper's hawks") == singular_key("cooper hawk")
    assert singular_key("?") == ""


def test_the_key_of_a_compound_ends_with_the_key_of_its_last_noun():
    assert singular_key("butterflies").endswith(singular_key("fly"))


def test_a_function_word_is_its_own_key():
    assert [singular_key(word) for word in ("of", "and", "in")] == ["of", "and", "in"]


def test_the_visual_words_include_their_plurals():
    assert {"belly", "bellies", "wing", "wings"} <= ENGLISH.visual.parts
    assert "glasses" not in ENGLISH.visual.looks


def test_only_a_nouns_own_plural_shows_that_it_is_countable():
    assert is_countable("battery", "Batteries store energy. Most batteries are small.")
    assert not is_countable("cap", "Capes are worn. Most capes are long.")
