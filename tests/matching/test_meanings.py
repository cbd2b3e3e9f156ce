"""Bare names: nothing is stated that is not sure, and the list and the articles settle the rest."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from imagenet_wiki import Error, load_classes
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
    "Microwave": f"A {B}microwave{B} is a short electromagnetic wave, longer than infrared.",
    "Microwave oven": f"A {B}microwave oven{B} or {B}microwave{B} is a kitchen appliance.",
    "Hedgehog": f"A {B}hedgehog{B} is a small spiny mammal of the family Erinaceidae.",
    "Porcupine": f"{B}Porcupines{B} are large rodents with sharp bristles mingled with the fur.",
    "Eiffel Tower": f"The {B}Eiffel Tower{B} is a wrought iron tower in Paris.",
    "Cheese": f"{B}Cheese{B} is a food that is made from the pressed curd of milk.",
    "Cheeses": "#REDIRECT [[Cheese]]",
    "Blue cheese": f"{B}Blue cheese{B} is a cheese that contains a blue mold.",
    "Leek": f"The {B}leek{B} is a species of plant with a white bulb, which is used in cooking.",
    "Eggplant": f"The {B}eggplant{B} is a species of plant with a purple berry.",
    "Limpkin": f"The {B}limpkin{B} (Aramus guarauna) is a species of wading bird.",
    "Common daisy": f"The {B}common daisy{B} (Bellis perennis) is a species of plant.",
    "Honda Civic": f"The {B}Honda Civic{B} is a series of automobiles made by Honda.",
    "Toyota Camry": f"The {B}Toyota Camry{B} is an automobile sold internationally.",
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
    assert "These look like kinds of cat." in build(CATS, "--best-guess").stdout
    found = rows()
    assert found["Bombay"]["titles"] == ["Bombay cat"] and not found["Ragdoll"]["titles"]
    assert found["Maine Coon"]["gloss"] == "a large domesticated cat breed"
    assert found["Maine Coon"]["inferred_by"] == "article"
    assert found["Persian"]["inferred_by"] == "article" and found["Persian"]["group"] == "animal"
    said = json.dumps(
        [[r["names"], r["gloss"], r["ancestors"], r["prompts"]] for r in found.values()]
    )
    assert not any(word in said for word in ("Mumbai", "raccoon", "Asian", "cloth", "toy"))


def test_only_a_clear_name_is_automatic_and_no_guess_is_exported(build, cli):
    summary = build(["microwave", "hedgehog", "Eiffel Tower", "Pink Lady", "Tower"]).stdout
    found = rows()
    assert found["Eiffel Tower"]["titles"] == ["Eiffel Tower"]
    assert "Porcupine" not in found["hedgehog"]["titles"]
    for name in ("microwave", "Pink Lady", "Tower"):
        said = [found[name][column] for column in ("titles", "gloss", "ancestors", "names")]
        assert said == [[], "", [], [name]] and name in summary
    assert "may mean more than one thing" in " ".join(cli("show", "microwave").stdout.split())


def test_a_piece_of_a_name_is_only_looked_up(build):
    labels = ["Cheese, blue", "Cheese, cottage", "Aramus guarauna_Limpkin", "Bellis perennis L."]
    build(labels)
    assert [(row["name"], row["titles"]) for row in rows().values()] == [
        ("Cheese, blue", ["Blue cheese"]),
        ("Cheese, cottage", []),
        ("Aramus guarauna Limpkin", ["Limpkin"]),
        ("Bellis perennis L.", ["Common daisy"]),
    ]


def test_a_kind_has_its_everyday_sense_and_outlasts_a_right_decision(build, cli):
    build(["Leek", "Aubergine", "Tornado"], "--kind", "food")
    assert rows()["Leek"]["titles"] == ["Leek"] and not rows()["Tornado"]["titles"]
    cli("decide", "Aubergine", "Eggplant")
    cli("export")
    aubergine = rows()["Aubergine"]
    assert "purple berry" in aubergine["gloss"] and "food" in aubergine["ancestors"]
    assert "Aubergine, a type of food." in aubergine["prompts"]


def test_a_kind_outranks_what_the_names_look_like(build):
    names = ["Honda Civic", "Toyota Camry", "Acura RL"]
    build(names, "--kind", "car")
    assert [row["titles"] for row in rows().values()] == [[name] for name in names]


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
    ],
)
def test_no_namesake_is_taken_even_as_a_guess(build, names, more):
    build(names, "--best-guess", *more)
    assert not any(row["titles"] for row in rows().values())
    assert not any(word in rows()[names[0]]["gloss"] for word in ("storm", "Iran", "barrier"))


@pytest.mark.parametrize(
    "names",
    [
        ["meshed", "dotted", "bubbly", "striped", "woven"],
        ["Fencing", "Archery", "Rowing", "Bowling", "Skiing"],
    ],
)
def test_an_article_that_is_unlike_the_list_is_not_automatic(build, names):
    build(names)
    assert not rows()[names[0]]["titles"]


def test_a_variant_gets_its_model_as_broader(build):
    build(["737-800", "A340-200"], "--kind", "aircraft", "--broader")
    assert [rows()["737-800"][key] for key in ("titles", "relations")] == [
        ["Boeing 737"],
        ["broader"],
    ]
    build(["Acura RL Sedan 2012", "Acura TSX Sedan 2012"], "--broader", "--force")
    assert [row["titles"] for row in rows().values()] == [["Acura RL"], []]
    assert list(model_names("2012 DC-9-30")) == ["DC-9-30", "DC-9"]


def test_a_bare_name_gains_only_its_stated_kind():
    assert not any(c.gloss or c.ancestors for c in load(["otter", "walrus"]))
    assert {c.group for c in load(["beagle", "Persian", "xyzzy"], kind="pet")} == {"animal"}
    assert load(["xyzzy"], kind="plant")[0].group == "plant"
    assert load(["Japanese chin"], kind="dog breed")[0].ancestors[0].names[0] == "dog"
    assert load(["CuttingInKitchen", "McIntosh"])[0].names == ("cutting in kitchen",)


def test_a_bracket_is_a_kind_only_where_it_names_one():
    kinds = ["kite (bird)", "crane (machine)", "Mercury (planet)"]
    others = ["Bald Eagle (Adult)", "Speed limit (20km/h)", "Branta bernicla (Brant)"]
    classes = load([*kinds, *others])
    assert [c.name for c in classes] == [*kinds, *others]
    assert [c.name for c in classes if c.given.bracketed] == kinds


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


def test_a_header_that_names_the_kind_is_no_class(capsys):
    flowers = ["rose", "tulip", "sunflower", "geranium"]
    with pytest.raises(Error, match='--column "Flower"'):
        load(["Flower", *flowers])
    assert [c.name for c in load(["Flower", *flowers], column="Flower")] == flowers
    assert load(["name", "Flower", *flowers])[0].name == "Flower"
    assert not capsys.readouterr().err
    load(["flower", *flowers])
    assert '--column "flower"' in capsys.readouterr().err
