"""A decision, a sheet's row and a user's prompts hold for the class that they were meant for."""

import json
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.decisions.identity import ClassIdentity, ClassList, article_subject
from tests.decisions.test_decide import fill_in
from tests.sources.hosting import rows

BIRDS = "id,name\n1,crane\n2,flamingo\n3,kite\n"
OLD_LOG = Path(__file__).parents[1] / "released/4211b5e/own/curation"
OWN_PROMPTS = Path("curation/prompts.json")


def build(listed, **options):
    """Each list is exported to a folder of its own. Return the rows by the class's name."""
    Path("list.csv").write_text(listed)
    out = f"out-{len(list(Path().glob('out-*')))}"
    imagenet_wiki.build("sample", classes="list.csv", out=out, workers=1, offline=True, **options)
    return {row["names"][0]: row for row in rows(out).values()}


def decided(built):
    return {name: row["titles"] for name, row in built.items() if row["status"] == "reviewed"}


def test_another_class_with_the_same_id_has_its_own_decisions_and_notes(capsys):
    build(BIRDS)
    imagenet_wiki.decide("1", "Crane (bird)", note="a wader")
    violin = build("id,name\n1,violin\n")["violin"]
    assert violin["status"] != "reviewed" and "bird" not in str(violin)
    assert "not used (1): crane" in capsys.readouterr().err
    assert imagenet_wiki.open_workspace().log().history("1") == []
    imagenet_wiki.decide("1", "Harp")
    imagenet_wiki.undo_decision("1")
    imagenet_wiki.decide("1", "Violin")
    assert decided(build(BIRDS)) == {"crane": ["Crane (bird)"]}
    assert decided(build("id,name\n1,violin\n")) == {"violin": ["Violin"]}


@pytest.mark.parametrize(
    "first, kind, second, other_kind",
    [
        ("crane\n", None, "crane\n", "machine"),
        ("crane\n", "bird", "crane\n", "machine"),
        ("crane\n", None, "crane\n", "fish"),
        ("id,name\n1,crane (bird)\n", None, "id,name\n1,crane (machine)\n", None),
        ("id,name,kind\n1,crane,bird\n", None, "id,name,kind\n1,crane,machine\n", None),
        ("name,gloss\ncrane,a tall bird\n", None, "name,gloss\ncrane,a lifting machine\n", None),
        ("crane\nflamingo\nkite\n", None, "bulldozer\ncrane\nforklift\nhoist\nwinch\n", None),
        (BIRDS, None, "id,name\n7,crane\n8,windmill\n", None),
        ("crane\nkite\nflamingo\nostrich\n", None, "crane\nkite\nwindmill\nwinch\nhoist\n", None),
    ],
)
def test_a_namesake_of_another_kind_or_list_is_not_decided(first, kind, second, other_kind):
    build(first, kind=kind)
    imagenet_wiki.decide("crane", "Crane (bird)")
    assert decided(build(second, kind=other_kind)) == {}
    imagenet_wiki.decide("crane", "Crane (machine)")
    assert decided(build(first, kind=kind)) == {"crane": ["Crane (bird)"]}
    assert not imagenet_wiki.open_workspace().log().is_contested("crane")


def test_a_decision_outlasts_edits_of_its_list():
    build(BIRDS, kind="bird")
    imagenet_wiki.decide("crane", "Crane (bird)")
    imagenet_wiki.decide("kite", "Kite")  # A person may overrule the kind.
    both = {"crane": ["Crane (bird)"], "kite": ["Kite"]}
    assert decided(build("id,name\n3,kite\n4,ostrich\n1,crane\n", kind="bird")) == both
    assert decided(build(BIRDS, kind="animal")) == both
    assert decided(build("id,name\n1,kite\n2,crane\n3,flamingo\n")) == both
    imagenet_wiki.undo_decision("kite")
    assert decided(build(BIRDS.replace("crane", "Crane"))) == {"Crane": ["Crane (bird)"]}


def test_a_decision_on_one_of_two_namesakes_does_not_pass_to_the_other():
    build("id,name\n1,crane\n2,crane\n3,kite\n")
    imagenet_wiki.decide("1", "Crane (bird)")
    assert decided(build("id,name\n2,crane\n3,kite\n")) == {}


def test_the_last_of_two_namesakes_does_not_inherit_the_firsts_decision():
    build("crane\nflamingo\ncrane\nwindmill\n")
    imagenet_wiki.decide("crane", "Crane (bird)")
    assert decided(build("flamingo\ncrane\nwindmill\n")) == {}


def test_another_list_takes_a_decision_only_where_the_name_surely_means_the_same():
    build("crane\nflamingo\nsorrel\nzebra\n")
    imagenet_wiki.decide("crane", [])
    imagenet_wiki.decide("sorrel", "Sorrel (horse)")
    imagenet_wiki.decide("zebra", "Zebra")
    assert decided(build("crane\nwindmill\n", kind="machine")) == {}
    assert decided(build("sorrel\nlemon\nstrawberry\nacorn\ndaisy\n")) == {}
    assert decided(build("zebra\ntiger\njaguar\n")) == {"zebra": ["Zebra"]}


def test_a_reworded_gloss_keeps_the_decision():
    listed = "id,name,gloss\n1,kite,a hawk\n2,hen,a female chicken\n"
    build(listed)
    imagenet_wiki.decide("hen", "Chicken")
    assert decided(build(listed.replace("a female chicken", "adult egg-layer"))) == {
        "hen": ["Chicken"]
    }


def test_a_log_that_records_no_kinds_goes_by_its_names_and_articles():
    assert decided(build("id,name\n1,violin\n", curation=OLD_LOG)) == {}
    assert decided(build("id,name\n1,crane\n", kind="machine")) == {}
    renumbered = build("id,name\n1,flamingo\n2,crane\n")
    assert decided(renumbered) == {"crane": ["Crane (bird)"], "flamingo": []}


@pytest.mark.parametrize(
    "opening",
    [
        "The ovenbird is a small warbler.",
        "The ovenbird is the largest member of its family.",
        "The ovenbird is a small bird named after a town.",
        "The ovenbird (Seiurus aurocapilla) is a small North American",
    ],
)
def test_an_opening_with_a_misleading_noun_sets_no_decision_aside(opening):
    Path("list.txt").write_text("ovenbird\n")
    classes = ClassList(imagenet_wiki.load_classes("list.txt", kind="bird", offline=True))
    assert classes.find(ClassIdentity("ovenbird", "ovenbird"), article_subject("Ovenbird", opening))


@pytest.mark.parametrize(
    ("listed", "stored"),
    [
        ("1_crane\n2_saw\n", ClassIdentity("1_crane", "1 crane", "", ("2 saw",))),
        ("id,name\n7,1_crane\n8,2_saw\n", ClassIdentity("7", "1 crane", "", ("2 saw",))),
        ("Rice, brown\nRice, fried\n", ClassIdentity("Rice, brown", "Rice", "", (), True)),
        ('id,name\n7,"Rice, brown"\n8,saw\n', ClassIdentity("7", "Rice")),
        ("id,name\n7,Urtica dioica L.\n", ClassIdentity("9", "Urtica dioica L.")),
        ("Aix sponsa (Duck)\n", ClassIdentity("Aix sponsa (Duck)", "Aix sponsa", "Duck")),
    ],
)
def test_a_class_is_known_by_the_name_that_an_earlier_release_made_of_its_label(listed, stored):
    Path("list.csv").write_text(listed)
    classes = imagenet_wiki.load_classes("list.csv", offline=True)
    assert ClassList(classes).find(stored) == classes[0]


def test_a_sheet_follows_its_classes_and_is_refused_for_others(cli):
    build(BIRDS)
    cli("export", "--sheet", "sheet.csv")
    fill_in("sheet.csv", {"1": {"decision": "Crane (bird)"}})
    build("id,name\n1,violin\n")
    assert "The row is for crane" in cli("decide", "--from", "sheet.csv", code=1).stderr
    build("id,name\n1,kite\n2,crane\n")
    assert imagenet_wiki.decide_from("sheet.csv").decided == {"2": ("Crane (bird)",)}


def test_an_exported_list_gives_no_decision_to_another_lists_class():
    build(BIRDS)
    imagenet_wiki.decide("crane", "Crane (bird)")
    imagenet_wiki.export_correspondences("titles.csv")
    build("id,name\n1,violin\n2,harp\n3,canoe\n")
    assert imagenet_wiki.decide_from("titles.csv").decided == {}
    with pytest.raises(imagenet_wiki.Error, match="1 was another class than violin"):
        imagenet_wiki.decide_from("titles.csv", checked=True)


@pytest.mark.parametrize("is_exported", [False, True])
@pytest.mark.parametrize(
    "key, other, kind",
    [
        ("1", "id,name\n1,violin\n", None),
        ("crane", "crane\n", "machine"),
        ("crane", "crane\nwindmill\n", None),
    ],
)
def test_own_prompts_stay_with_their_class(key, other, kind, is_exported):
    build(BIRDS)
    OWN_PROMPTS.parent.mkdir()
    OWN_PROMPTS.write_text(json.dumps({key: ["a tall wader."]}))
    if is_exported:
        imagenet_wiki.export()
    assert "a tall wader." not in str(build(other, kind=kind))
    renumbered = build("id,name\n1,kite\n2,crane\n")
    assert renumbered["crane"]["prompts"] == ["a tall wader."] != renumbered["kite"]["prompts"]


def test_prompts_that_are_written_for_the_next_list_serve_it():
    build(BIRDS)
    OWN_PROMPTS.parent.mkdir()
    OWN_PROMPTS.write_text(json.dumps({"1": ["an old violin."], "crane (machine)": ["a jib."]}))
    assert build("id,name\n1,violin\n")["violin"]["prompts"] == ["an old violin."]
    assert build("crane\n", kind="machine")["crane"]["prompts"] == ["a jib."]
