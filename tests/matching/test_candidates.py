"""The routes from a class to an article."""

from dataclasses import replace

import pytest

from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import MAX_KEPT_CANDIDATES
from imagenet_wiki.matching.rules import load_settings
from tests.made_dumps import index_of, write_dump
from tests.matching.world import BIRD, CRANE, by_title, classes_of, match, match_all, titles

TEXT = "It is a thing."


@pytest.mark.parametrize(
    ("name", "title", "how"),
    [
        ("tea cosy", "Tea cosy", 'the name "tea cosy"'),
        ("tea cosy", "Tea-Cosy", 'the name "tea cosy"'),
        ("tea cosy", "Teacosy (cover)", 'the name "tea cosy"'),
        ("consomme", "Consommé", 'the name "consomme"'),
        ("jean", "Jeans", 'the singular or plural of "jean"'),
        ("field mouse", "Field mice", 'the singular or plural of "field mouse"'),
        ("bellows", "Bellow", 'the singular or plural of "bellows"'),
        ("doberman", "Dobermann", 'spelled like "doberman"'),
        ("kerosine lamp", "Kerosene lamp", 'spelled like "kerosine lamp"'),
        ("catamaran", "Cattamaran", 'spelled like "catamaran"'),
        ("bluetick", "Bluetick Coonhound", 'the title contains "bluetick"'),
        ("wall clock", "Clock", 'the head noun "clock"'),
        ("mitten", "Glove", 'the hypernym "glove"'),
        ("saltshaker", "Woollen glove", 'the title has the words "glove, woollen"'),
        ("croquet ball", "Croquet", '"croquet", from the name or gloss'),
    ],
)
def test_a_title_is_found(name, title, how):
    [found] = match({title: TEXT, "Unrelated": TEXT}, (name, "woollen", "glove")).candidates
    assert (found.title, found.how) == (title, how)


@pytest.mark.parametrize(
    "opening",
    [
        "'''Gruidae''' hold fifteen species, the '''cranes'''.",
        "Gruidae, also known as the crane or sarus, is a family of birds.",
        "The gruid (''crane'') is a bird.",
    ],
)
def test_an_opening_names_its_subject(opening):
    pages = {"Gruidae": opening, "Marsh": "A '''marsh''' is wet land where a crane nests."}
    found = by_title(match(pages, ("crane", "", "")).candidates)
    assert list(found) == ["Gruidae"]
    assert found["Gruidae"].how == 'its opening has the name "crane"'


def test_a_genus_is_found():
    index = index_of(write_dump("dump.xml", {"Lagopus": "''Lagopus'' is a genus of grouse."}))
    c = replace(classes_of([("ptarmigan", "", "")])[0], taxa=("Lagopus",))
    [found] = match_classes(index, [c], {}, load_settings())[c.wnid].candidates
    assert found.how == "the taxon Lagopus"


@pytest.mark.parametrize(("template", "is_candidate"), [("disambig", False), ("set index", True)])
def test_a_list_page_brings_its_entries(template, is_candidate):
    entries = "* [[gruidae|The bird]]\n* [[Missing]]\n==See also==\n* [[Stork]]\n"
    pages = {
        "Crane": f"'''Crane''' is:\n{entries}{{{{{template}}}}}",
        "Gruidae": "Long-necked wading birds.",
        "Stork": TEXT,
    }
    result = match(pages)
    found = by_title(result.candidates)
    assert found["Gruidae"].how == 'listed under "crane"'
    assert "Stork" not in found
    assert ("Crane" in found) == is_candidate
    assert titles(result.rejected) == ([] if is_candidate else ["Crane"])


def test_the_entry_that_fits_is_taken_from_a_long_list():
    others = {f"Sense {letter}{n}": TEXT for letter in "abcd" for n in range(20)}
    lines = "".join(f"* [[{title}]], something else\n" for title in others)
    listing = f"{lines}* [[Gruidae]], wading birds\n{{{{disambiguation}}}}"
    result = match({**others, "Crane": listing, "Gruidae": "Long-necked wading birds."})
    assert result.candidates[0].title == "Gruidae"


def test_a_common_name_keeps_a_few_candidates_and_the_right_one():
    pages = {f"Crane (sense{n})": TEXT for n in range(200)}
    pages |= {f"Crane Street {n}": TEXT for n in range(200)} | {"Crane (wading bird)": BIRD}
    result = match(pages)
    assert len(result.candidates) == MAX_KEPT_CANDIDATES
    assert result.candidates[0].title == "Crane (wading bird)"


def test_a_redirect_to_a_section_is_weaker_than_one_to_a_page():
    pages = {"Gruidae": "A family of wading birds.", "Sarus": "#REDIRECT [[Gruidae#Species]]"}
    pages |= {"Crane": "#REDIRECT [[Gruidae]]"}
    whole, part = (m.candidates[0] for m in match_all(pages, [CRANE, ("sarus", *CRANE[1:])]))
    assert part.how == 'the name "sarus", by the redirect Sarus, to a section'
    assert part.evidence["section_redirect"] < 0 and "section_redirect" not in whole.evidence
    assert part.confidence < whole.confidence


def test_redirects_that_loop_or_dangle_lead_nowhere():
    pages = {"Crane": "#REDIRECT [[Cranes]]", "Cranes": "#REDIRECT [[Crane]]"}
    result = match(pages | {"Crane (bird)": "#REDIRECT [[Gone]]"})
    assert (result.candidates, result.verdict) == ((), "no page was found")


@pytest.mark.parametrize("name", ["'); DROP TABLE titles --", "%", "(", "日本", "a", "the of", "7"])
def test_an_odd_name_is_only_text(name):
    result = match({"Crane": BIRD, "!!!": TEXT}, (name.replace(";", ""), "", ""))
    assert not result.candidates
