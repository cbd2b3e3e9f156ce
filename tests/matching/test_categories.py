"""Ancestor categories: the filter, the ties, and the walk through the graph."""

from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from imagenet_wiki.index.graph import CategoryGraph
from imagenet_wiki.matching.matcher import match_classes
from tests.made_dumps import index_of, write_dump
from tests.matching.world import (
    BIRD,
    CRANE,
    by_title,
    classes_of,
    in_categories,
    match,
    match_all,
    settings_from,
    titles,
)


@pytest.mark.parametrize(
    ("title", "text", "reason"),
    [
        ("Crane (1999 film)", "", "a work: its title ends in (1999 film)"),
        ("Crane", "{{Infobox album}}\n", "a work: it has an infobox album"),
        (
            "Crane",
            in_categories("Films set in Peru"),
            "a work: it is in Category:Films set in Peru",
        ),
        (
            "Crane",
            in_categories("Birds", "Marshes", "1950 births"),
            "a person: it is in Category:1950 births",
        ),
        ("Crane", in_categories("Towns in Texas"), "a place: it is in Category:Towns in Texas"),
        ("Crane", in_categories("Paper companies"), "a brand: it is in Category:Paper companies"),
        ("Crane", in_categories("Saga"), "a work: it is in Category:Saga > Cycle > Fantasy novels"),
    ],
)
def test_unwanted_kinds_are_rejected_with_a_reason(title, text, reason):
    graph = {
        "Category:Saga": in_categories("Cycle"),
        "Category:Cycle": in_categories("Fantasy novels"),
    }
    result = match({title: f"{text}\n{BIRD}", **graph})
    assert not result.candidates
    assert [(r.title, r.rejected) for r in result.rejected] == [(title, reason)]


@pytest.mark.parametrize(
    "text",
    [
        BIRD,  # Missing categories are neutral.
        BIRD + in_categories("Birds in films"),
        BIRD + in_categories("Film formats"),
        BIRD + in_categories("Audio players"),
        BIRD + in_categories("Marsh life", "Migration", "Heraldic characters"),
        BIRD + in_categories("Wading birds", "Heraldic characters"),
        "A '''crane''' is a wading bird." + in_categories("Lakes"),
    ],
)
def test_what_only_touches_an_unwanted_kind_stays(text):
    assert titles(match({"Crane": text}).candidates) == ["Crane"]


def test_a_class_of_that_kind_keeps_its_article():
    pages = {"Pitcher": "'''Pitchers''' throw the ball." + in_categories("Baseball players")}
    rows = [
        ("pitcher", "the one who throws", "ballplayer; person"),
        ("pitcher", "a person who throws", "n00007846 individual"),
        ("pitcher", "an open vessel", "vessel; artifact"),
    ]
    assert [titles(m.candidates) for m in match_all(pages, rows)] == [["Pitcher"], ["Pitcher"], []]


def test_a_gloss_can_say_that_a_class_is_a_brand():
    pages = {"Thermos": "'''Thermos''' keeps tea hot." + in_categories("Kitchenware brands")}
    rows = [("Thermos", gloss, "") for gloss in ("(trademark) a flask", "a flask")]
    assert [titles(m.candidates) for m in match_all(pages, rows)] == [["Thermos"], []]


def test_nearer_to_a_derived_tie_is_better_and_no_category_is_neutral():
    pages = {
        "Crane (aa)": BIRD + in_categories("Lifting"),
        "Crane (bb)": BIRD,
        "Crane (cc)": BIRD + in_categories("Gruiformes"),
        "Crane (dd)": BIRD + in_categories("Wading birds"),
        "Category:Gruiformes": in_categories("Neoaves"),
        "Category:Neoaves": in_categories("Birds", "Gruiformes"),
        "Category:Lifting": in_categories("Engineering"),
    }
    near, far, without, elsewhere = match(pages).candidates
    assert titles([near, far, without, elsewhere]) == [f"Crane ({x * 2})" for x in "dcba"]
    assert near.category_path == ("Wading birds",)
    assert far.category_path == ("Gruiformes", "Neoaves", "Birds")
    assert not any("category" in name for name in without.evidence)
    assert elsewhere.evidence["category_far"] < 0


@pytest.mark.parametrize(
    "category", ["Paddle ferries", "Old paddle ferries of Kent", "Steam tugs (UK)", "Night flies"]
)
def test_a_users_kind_of_several_words_is_found_in_a_categorys_name(category):
    rules = '[kinds.ship]\nnouns = ["paddle ferry", "night fly"]\ncategories = ["(?<=steam )tugs"]'
    pages = {"Crane": f"Crane was built in Kent.[[Category:{category}]]"}
    [rejected] = match(pages, rules=rules).rejected
    assert rejected.rejected == f"a ship: it is in Category:{category}"


def test_a_users_rules_add_ties_and_kinds():
    pages = {
        "Crane (aa)": BIRD + in_categories("Aves"),
        "Crane (bb)": BIRD + in_categories("Ships"),
    }
    result = match(pages, rules='[ties]\nbird = ["Aves"]\n[kinds.vessel]\nnouns = ["ship"]')
    assert [c.category_path for c in result.candidates] == [("Aves",)]
    assert [r.rejected for r in result.rejected] == ["a vessel: it is in Category:Ships"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(*[st.sampled_from("ABCDEFGH")] * 2), max_size=20), st.integers(1, 5))
def test_paths_are_shortest_even_among_cycles(tmp_path_factory, links, steps):
    folder, names = tmp_path_factory.mktemp("graph"), list("ABCDEFGH")
    pages = {f"Category:{n}": in_categories(*(up for c, up in links if c == n)) for n in names}
    graph = CategoryGraph(index_of(write_dump(folder / "dump.xml", pages), folder))
    for top in names:
        expected = {top: 1}
        for length in range(2, steps + 1):
            expected = {child: length for child, parent in links if parent in expected} | expected
        paths = graph.paths_up(names, top, steps)
        assert {name: len(path) for name, path in paths.items()} == expected
        assert all(set(pairwise(path)) <= set(links) for path in paths.values())


def test_the_real_graph_of_a_wiki_in_another_language(shared_data):
    index = index_of(shared_data / "dumps" / "ltgwiki-pages-articles.xml.bz2")
    rules = '[ties]\nanimal = ["Eikarioti"]\n[kinds.place]\ncategories = ["^mīsti( pa .*)?"]'
    classes = classes_of([("Talins, Raudive", "", "animal"), ("Talins", "", "n00027167 location")])
    duck, town = match_classes(index, classes, {}, settings_from(rules)).values()
    assert by_title(duck.candidates)["Raudive"].category_path == ("Dzeivinīki", "Eikarioti")
    assert [(r.title, r.rejected) for r in duck.rejected] == [
        ("Talins", "a place: it is in Category:Igaunejis mīsti > Mīsti pa vaļsteibai")
    ]
    assert town.candidates[0].title == "Talins"


def chain(*names):
    return {f"Category:{a}": in_categories(b) for a, b in pairwise(names)}


@pytest.mark.parametrize(("steps", "matched"), [(10, True), (11, False)])
def test_the_papers_rule_looks_ten_steps_up(steps, matched):
    graph = chain(*(f"Step {n}" for n in range(1, steps)), "Animals")
    pages = {"Crane (bird)": in_categories("Step 1"), "Crane (machine)": BIRD, **graph}
    result = match(pages, method="paper")
    assert result.automatic == matched
    assert titles(result.candidates) == ["Crane (bird)", "Crane (machine)"]


@pytest.mark.parametrize(
    ("above", "dropped"),
    [
        (["1999 films"], True),
        (["Middle", "1999 films"], True),
        (["Low", "Middle", "1999 films"], False),
        (["Animals in films"], False),
    ],
)
def test_the_papers_rule_drops_two_steps_from_an_unwanted_category(above, dropped):
    pages = {"Crane": in_categories("Animals"), "CRANE (x)": in_categories("Animals", above[0])}
    result = match(pages | chain(*above), method="paper")
    assert titles(result.rejected) == ["CRANE (x)"] * dropped
    assert result.automatic == dropped  # With two left, it cannot choose.


def test_the_papers_rule_takes_only_exact_names():
    pages = {title: in_categories("Animals") for title in ("Cranes", "Cra-ne", "Sandhill crane")}
    assert not match(pages, CRANE, method="paper").candidates
