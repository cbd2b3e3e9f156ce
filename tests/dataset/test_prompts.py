import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.classes.model import Ancestor, ImageClass, Sense
from imagenet_wiki.dataset.prompts import (
    class_prompts,
    list_prompts,
    prompts_by_kind,
    shipped_kinds,
    unique_names,
)
from imagenet_wiki.dataset.prompts.length import TOKEN_LIMIT, estimate_tokens
from imagenet_wiki.dataset.prompts.list_names import ListNames
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.text.article import Article
from imagenet_wiki.text.sections import Section


def image_class(names, gloss="", above=(), ranks=(), wnid="x", is_listed=False):
    ancestors = tuple(Ancestor("", (name,), depth) for depth, name in enumerate(above, 1))
    senses = tuple(Sense(rank, ()) for rank in ranks)
    described = tuple(names.split(", ")), gloss, "extra", None, ancestors, senses
    return ImageClass(wnid, *described, is_named_by_list=is_listed)


def article(title, lead, description=""):
    sections = Section("", 1, (lead,)), Section("Description", 2, (description,))
    return Article(sections, title=title)


def short(c, *articles):
    """Return the shipped prompts by kind, without the "a photo of " that they start with."""
    found = prompts_by_kind(c, articles, Style(), ListNames())
    return {
        k: [p.removeprefix("a photo of ") for p in found[k]] for k in shipped_kinds(c) if found[k]
    }


def test_every_kind_of_sentence():
    c = image_class(
        "quagga, Equus quagga",
        "(extinct) any of various zebras of the genus Equus with a plain rump",
        ["equine", "mammal", "animal"],
    )
    page = article(
        "Cape zebra",
        "The Cape zebra (Equus quagga), also known as the half zebra, is a striped grazer in the "
        "family Equidae that is native to South Africa. It was named in 1778.",
    )
    assert short(c, page) == {
        "name": ["a quagga."],
        "title": ["a Cape zebra."],
        "nearest kind": ["a quagga, a type of equine."],
        "everyday kind": ["a quagga, a type of mammal."],
        "gloss": ["a quagga, zebras with a plain rump."],
    }


def test_a_lists_own_name_stays_and_weighs_most():
    lead = "The northern cardinal is a red songbird found in Ohio. Each northern cardinal sings."
    c = image_class("Cardinal", is_listed=True)
    assert class_prompts(c, [article("Northern cardinal", lead)], Style(kind="bird")) == {
        "a photo of a Cardinal.": "name",
        "Cardinal.": "name",
        "Cardinal, a type of bird.": "name",
        "Cardinal bird.": "name",
        "a photo of a northern cardinal.": "wikipedia",
    }
    assert short(image_class("apple_pie")) == {"name": ["apple pie."]}


def test_no_synonym_is_picked_by_rule():
    c = image_class("skunk, polecat, wood pussy", above=["animal"], ranks=[4, 2, 1])
    assert short(c) == {"name": ["a skunk."], "nearest kind": ["a skunk, a type of animal."]}


def test_an_article_on_a_broader_kind_or_a_list_says_nothing():
    c = image_class("mountain tent", above=["tent"])
    for title in ("Tent", "List of tents"):
        assert short(c, article(title, "A tent is a shelter.")) == short(c)


@pytest.mark.parametrize(
    ("name", "above", "lead", "expected"),
    [
        ("okapi", ["animal"], "", "an okapi."),
        ("starling", ["animal"], "", "a starling."),
        ("unicycle", ["vehicle"], "", "a unicycle."),
        ("LCD screen", ["device"], "", "an LCD screen."),
        ("French fries", ["vegetable"], "", "French fries."),
        ("Sharks", ["animal"], "", "Sharks."),
        ("underwear", ["garment"], "", "underwear."),
        ("octopus", ["animal"], "", "an octopus."),
        ("Mallard (Female)", ["animal"], "", "Mallard (Female)."),
        ("Georgia", [], "", "Georgia."),
        ("anvil", [], "An anvil is a tool.", "an anvil."),
        ("Tower Bridge", ["building"], "The Tower Bridge is a bridge.", "Tower Bridge."),
        ("Digitalis purpurea", [], "", "Digitalis purpurea."),
        ("judo", ["sport"], "", "judo."),
        ("hummus", [], "Hummus is a dip. People like hummus.", "hummus."),
    ],
)
def test_a_and_an_stand_where_a_person_would_put_them(name, above, lead, expected):
    articles = [article(name[0].upper() + name[1:], lead)] * bool(lead)
    assert short(image_class(name, above=above), *articles)["name"] == [expected]


def test_a_long_definition_stops_where_a_clause_does():
    gloss = "a wheeled cart for luggage, parcels and crates, which " + "rolls and " * 30 + "stops"
    assert short(image_class("trolley", gloss, ["vehicle"]))["gloss"] == [
        "a trolley, a wheeled cart for luggage, parcels and crates."
    ]
    assert "gloss" not in short(image_class("trolley", "a cart for " + "bags and " * 30 + "boxes"))


def test_a_name_or_title_of_any_length_gives_a_prompt_that_fits():
    long = "Zxq" * 80
    for c, articles in [
        (image_class(long), []),
        (image_class("hip"), [article(f"{long} hip", "")]),
    ]:
        [prompt] = class_prompts(c, articles, Style())
        assert estimate_tokens(prompt) <= TOKEN_LIMIT


WORDS = st.lists(
    st.text(max_size=12)
    | st.sampled_from([" is a ", " are ", "red tail. Its ", ", which ", "(", " "]),
    max_size=30,
).map("".join)


@given(WORDS, WORDS, WORDS, WORDS, st.booleans())
def test_any_class_has_prompts_and_each_is_within_the_limit(name, gloss, kind, text, is_listed):
    c = image_class(name, gloss, [kind], is_listed=is_listed)
    prompts = class_prompts(c, [article(name, name + text, text)], Style())
    assert prompts and len(set(prompts)) == len(prompts)
    assert all(estimate_tokens(prompt) <= TOKEN_LIMIT and "\n" not in prompt for prompt in prompts)


@pytest.mark.parametrize(("text", "least"), [("xqzjkw", 6), ("1,234", 5), ("熊猫", 6), ("a", 2)])
def test_what_a_tokenizer_must_spell_out_is_counted_in_full(text, least):
    assert estimate_tokens(text) >= least


def test_keys_are_names_made_unique():
    classes = [
        image_class("crane", above=["wader", "bird"], wnid="1"),
        image_class("Crane", above=["lifting device"], wnid="2"),
        image_class("maillot", above=["clothing"], wnid="3"),
        image_class("maillot", above=["clothing"], wnid="4"),
        image_class("zebra", wnid="5"),
    ]
    expected = ["crane (bird)", "Crane (lifting device)", "maillot (3)", "maillot (4)", "zebra"]
    assert unique_names(classes) == expected
    classes.append(image_class("maillot (4)", wnid="6"))
    assert len(set(unique_names(classes))) == 6


def test_the_file_and_the_column_agree_and_do_not_change(cli):
    cli("build", "--dump", "sample", "--offline", "--workers", 1)
    files = Path("imagenet-wiki/data").iterdir()
    column = {r["wnid"]: r["prompts"] for f in files for r in pq.read_table(f).to_pylist()}
    assert len(column) == 35 and all(column.values())
    cli("export", "--prompts", "ids.json", "--key", "wnid")
    for _ in range(2):  # A file that differed would need --force.
        cli("export", "--prompts", "names.json")
    by_id, by_name = (json.loads(Path(f).read_bytes()) for f in ("ids.json", "names.json"))
    assert by_id == column and list(by_name.values()) == list(by_id.values())
    assert by_name["zebra"][0] == "a photo of a zebra."


def test_what_is_left_of_latin_and_taxonomy_is_not_said():
    emu = image_class("emu, Emu novaehollandiae", "birds of the genus Dromaius")
    assert short(emu) == {"name": ["an emu."], "everyday kind": ["an emu, a type of bird."]}
    thistle = article(
        "Cirsium vulgare", "Cirsium vulgare is a tall member of the family Asteraceae."
    )
    assert short(image_class("bull thistle, Cirsium vulgare"), thistle) == {
        "name": ["bull thistle."],
        "title": ["Cirsium vulgare."],
    }


def test_only_the_lists_own_synonyms_are_said():
    lead = "The bow (boʊ), also called wood pussy, is now a weapon."
    listed = image_class("bow, longbow, Arcus sagittae", is_listed=True)
    prompts = class_prompts(listed, [article("Bow", lead)], Style())
    assert [p for p in prompts if "called" in p] == ["a photo of a bow, also called longbow."]


def test_no_prompt_names_another_class_of_the_list():
    lynx = image_class("lynx", "a wild cat; smaller than cougars", ["cat", "animal"], wnid="1")
    shark = image_class("tiger shark", "the striped tiger shark", ["animal"], wnid="2")
    others = [image_class("cougar", wnid="3"), image_class("tiger", wnid="4")]
    articles = {"1": [article("Cougar", "The cougar is a cat."), article("Wildcat", "")]}
    articles["4"] = [article("Wildcat", "")]
    prompts = list_prompts([lynx, shark, *others], articles, Style())
    assert list(prompts["1"])[-1] == "a photo of a lynx, a wild cat."
    assert "cougar" not in " ".join(prompts["1"]).lower()
    assert "a photo of a tiger shark, the striped tiger shark." in prompts["2"]
