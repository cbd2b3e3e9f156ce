"""Bare names: nothing is stated that is not sure, and the list and the articles settle the rest."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from imagenet_wiki import load_classes
from imagenet_wiki.meaning.variants import model_names
from tests.made_dumps import write_dump

B = "'" * 3
PAGES = {
    "Mumbai": f"{B}Mumbai{B}, also known as {B}Bombay{B}, is the capital city of Maharashtra.",
    "Bombay": "#REDIRECT [[Mumbai]]",
    "Bombay cat": f"The {B}Bombay cat{B} is a breed of cat with a sleek black coat.",
    "Persians": f"The {B}Persians{B} are an Iranian ethnic group.",
    "Persian cat": f"The {B}Persian cat{B} is a long-haired breed of cat with a round face.",
    "Siamese cat": f"The {B}Siamese cat{B} is a breed of cat with blue eyes.",
    "Abyssinian cat": f"The {B}Abyssinian{B} is a breed of domestic cat with a ticked coat.",
    "Birman": f"The {B}Birman{B} is a long-haired breed of cat with white paws.",
    "Maine Coon": f"The {B}Maine Coon{B} is a large domesticated cat breed.",
    "Rag doll": f"A {B}rag doll{B} is a toy that is made of scraps of cloth.",
    "Mouse": f"A {B}mouse{B} is a small rodent with a pointed snout and a long tail.",
    "Computer mouse": f"A {B}computer mouse{B} or {B}mouse{B} is a hand-held pointing device.",
    "Fence": f"A {B}fence{B} is a structure that encloses an area.",
    "Fencing": "#REDIRECT [[Fence]]",
    "Mashhad": f"{B}Mashhad{B} or {B}Meshed{B} is a city in Iran.",
    "Meshed": "#REDIRECT [[Mashhad]]",
    "Tornado": f"A {B}tornado{B} is a violent windstorm.",
    "Boeing 737": f"The {B}Boeing 737{B} is a narrow-body airliner.",
    "Route 737": f"{B}Route 737{B} is a road in Ohio.",
    "Acura": f"{B}Acura{B} is a maker of cars.",
    "Acura RL": f"The {B}Acura RL{B} is a luxury car.",
}
CATS = "Abyssinian", "Birman", "Bombay", "Maine Coon", "Persian", "Ragdoll", "Siamese"


def rows():
    return {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}


@pytest.fixture
def build(cli):
    write_dump("dump.xml", PAGES)

    def run(names, *more, code=0):
        Path("names.txt").write_text("\n".join(names))
        options = "--dump", "dump.xml", "--classes", "names.txt", "--offline"
        return cli("build", *options, *more, code=code)

    return run


def load(names, **options):
    Path("names.txt").write_text("\n".join(names))
    return load_classes("names.txt", **options)


def test_the_list_is_the_context(build):
    assert "These look like breeds of cat." in build(CATS, "--best-guess").stdout
    found = rows()
    assert found["Bombay"]["titles"] == ["Bombay cat"] and not found["Ragdoll"]["titles"]
    assert found["Maine Coon"]["gloss"] == "a large domesticated cat breed"
    assert found["Maine Coon"]["inferred_by"] == "article"
    assert found["Persian"]["inferred_by"] == "wordnet" and found["Persian"]["group"] == "animal"
    said = json.dumps(
        [[r["names"], r["gloss"], r["ancestors"], r["prompts"]] for r in found.values()]
    )
    assert not any(word in said for word in ("Mumbai", "raccoon", "Asian", "cloth", "toy"))


def test_a_doubt_is_named_and_not_stated(build, cli):
    names = [
        "mouse",
        "bat",
        "crane",
        "seal",
        "bass",
        "mole",
        "jack",
        "chip",
        "pitcher",
        "mule",
        "kite",
        "boxer",
    ]
    summary = build(names).stdout
    doubtful = [name for name, row in rows().items() if not row["inferred_by"]]
    assert len(doubtful) > 8 and ", ".join(doubtful) in summary
    assert [rows()["bat"][key] for key in ("gloss", "ancestors", "names")] == ["", [], ["bat"]]
    assert (
        "in doubt" in cli("show", "bat").stdout
        and "doubt: bat" in cli("review", input="q\n").stdout
    )


def test_a_decision_replaces_the_meaning(build, cli):
    build(["mouse", "rat", "hamster", "gerbil", "vole"], "--kind", "rodent")
    assert "rodent" in rows()["mouse"]["ancestors"]
    cli("decide", "mouse", "Computer mouse")
    cli("export")
    mouse = rows()["mouse"]
    assert (mouse["gloss"], mouse["inferred_by"]) == ("a hand-held pointing device", "article")
    assert "rodent" not in json.dumps([mouse["ancestors"], mouse["prompts"]])
    assert mouse["group"] == "other" and "pointing" in cli("show", "mouse").stdout


@pytest.mark.parametrize(
    ("names", "more"),
    [
        (["Tornado"], ["--kind", "aircraft"]),
        (["Tornado (aircraft)"], []),
        (["meshed", "dotted", "bubbly"], []),
        (["Fencing", "CuttingInKitchen", "PlayingCello"], []),
    ],
)
def test_no_namesake_is_taken_even_as_a_guess(build, names, more):
    build(names, "--best-guess", *more)
    assert not any(row["titles"] for row in rows().values())
    assert not any(word in rows()[names[0]]["gloss"] for word in ("storm", "Iran", "barrier"))


def test_a_variant_gets_its_model_as_broader(build):
    build(["737-800", "A340-200"], "--kind", "aircraft", "--broader")
    assert [rows()["737-800"][key] for key in ("titles", "relations")] == [
        ["Boeing 737"],
        ["broader"],
    ]
    build(["Acura RL Sedan 2012", "Acura TSX Sedan 2012"], "--broader", "--force")
    assert [row["titles"] for row in rows().values()] == [["Acura RL"], []]
    assert list(model_names("2012 DC-9-30")) == ["DC-9-30", "DC-9"]


def test_what_wordnet_alone_settles(cli):
    assert "mammal" in load(["otter", "walrus"])[0].gloss
    assert "unreliable" not in load(["bus", "car", "truck", "van", "bicycle"])[0].gloss
    assert not load(["Adonis", "monarch", "peacock", "comma", "red admiral"])[0].gloss
    assert {c.group for c in load(["beagle", "Persian", "xyzzy"], kind="pet")} == {"animal"}
    assert load(["xyzzy"], kind="plant")[0].group == "plant"
    assert not load(["Bombay"])[0].gloss
    assert load(["Japanese chin"], kind="dog breed")[0].ancestors[0].names[0] == "dog"
    assert load(["CuttingInKitchen", "McIntosh"])[0].names == ("cutting in kitchen",)


@pytest.mark.parametrize("between", [" ", "_", ";", " > "])
def test_a_line_from_kingdom_to_species_is_a_lineage(cli, between):
    ranks = "Animalia Chordata Aves Passeriformes Corvidae"
    magpie, _ = load([f"{ranks} {s}".replace(" ", between) for s in ("Pica pica", "Corvus corax")])
    assert (magpie.names, magpie.group) == (("Pica pica",), "animal")
    assert [a.names[0] for a in magpie.ancestors[:2]] == ["Pica", "Corvidae"]


def test_templates_kind_and_own_prompts_are_remembered_and_rebuilt(build, cli):
    build(CATS, "--kind", "pet", "--template", "a sketch of {}.", "--template", "{c} asleep")
    Path("curation").mkdir(exist_ok=True)
    Path("curation/prompts.json").write_text('{"birman": "A cat in gloves.", "Manx": ["x"]}')
    assert "called Manx" in cli("export").stderr
    assert (rows()["Birman"]["prompts"], rows()["Birman"]["prompt_sources"]) == (
        ["A cat in gloves."],
        ["user"],
    )
    prompts = rows()["Bombay"]["prompts"]
    assert (
        prompts[:2] == ["a sketch of Bombay.", "Bombay asleep"]
        and "Bombay, a type of pet." in prompts
    )
    assert "a photo of" not in str(prompts) and rows()["Bombay"]["prompt_sources"][0] == "name"
    cli("export", "--prompts", "p.json")
    assert json.loads(Path("p.json").read_text())["Bombay"] == prompts
    Path("curation/prompts.json").unlink()
    cli("rebuild", "imagenet-wiki", "--dump", "dump.xml", "--out", "again", "--offline")
    assert "exactly one {}" in build(CATS, "--template", "a photo", code=1).stderr


def test_namesakes_are_not_stated_where_the_list_shows_them_to_be_such(build):
    butterflies = (
        "monarch,viceroy,peacock,comma,red admiral,ringlet,postman,brimstone,question mark"
    )
    assert not any(c.gloss for c in load(butterflies.split(","))[-3:])
    assert not load(["Merino", "Cheviot", "Rambouillet", "Hampshire", "Shetland"])[-1].gloss
    assert not load(["Orpington", "Wyandotte", "Silkie", "Sussex", "Java", "Leghorn"])[-1].gloss
    assert "build again with --kind" in build(["zebra", "teapot", "guitar"]).stdout


def test_a_header_that_names_the_kind_is_pointed_out(capsys):
    load(["Flower", "rose", "tulip", "sunflower", "geranium"])
    assert "--column Flower" in capsys.readouterr().err
    load(["rose", "tulip", "sunflower", "geranium"])
    assert not capsys.readouterr().err
