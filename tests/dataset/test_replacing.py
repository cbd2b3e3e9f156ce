"""An export replaces only its own predecessor, and keeps what the user wrote in the card."""

import re
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import imagenet_wiki
from imagenet_wiki.dataset.card_edits import with_edits_of, with_hashes
from imagenet_wiki.dataset.card_file import Card
from tests.helpers import files_in
from tests.review import world
from tests.review.world import SORREL
from tests.sources.hosting import about

CARD = Path("imagenet-wiki/README.md")
RELEASED = sorted((Path(__file__).parents[1] / "released").glob("*/export"))
TITLE = "Wikipedia articles for the classes of a list"
SECTION = "## Our lab\n\nWe chose 3 classes.\n\n```python\nprint(1)\n```\n\n"


@pytest.fixture
def build(cli):
    def run(*more, names=None, code=0):
        if names:
            Path("list.csv").write_text(
                "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names.split(), 1))
            )
            more = (*more, "--classes", "list.csv")
        return cli("build", "--dump", "sample", "--offline", "--workers", 1, *more, code=code)

    return run


def edit(old, new):
    assert old in CARD.read_text()
    CARD.write_text(CARD.read_text().replace(old, new, 1))


def test_a_dataset_of_other_classes_is_refused_before_the_last_build_is_lost(build, cli):
    build(names="crane kite flamingo")
    before = files_in("imagenet-wiki")
    said = build(names="violin harp kite", code=1).stderr
    assert "--out" in said and "--force" in said
    assert imagenet_wiki.show("1").names[0] == "crane"
    build("--out", "other", names="violin harp kite")
    cli("export", "--out", "imagenet-wiki", code=1)
    cli("rebuild", "other", "--offline", "--workers", 1, code=1)
    assert files_in("imagenet-wiki") == before
    build(names="kite crane ostrich zebra")
    cli("rebuild", "other", "--offline", "--workers", 1, "--force")
    assert files_in("imagenet-wiki") == files_in("other")


def test_export_and_publish_remember_the_builds_folder_and_options(build, cli):
    build(names="violin")
    unrelated = files_in("imagenet-wiki")
    said = build("--out", "mine", "--best-guess", "--broader", "--threshold", 1).stderr
    assert "imagenet-wiki export   #" in said
    first = files_in("mine")
    cli("export", "--out", "strict", "--no-best-guess", "--no-broader")
    cli("export")
    assert files_in("mine") == first and files_in("imagenet-wiki") == unrelated
    assert not about("strict")["best_guess"] and not about("strict")["broader"]
    assert imagenet_wiki.publish("lab/data", dry_run=True).files.keys() == first.keys()
    cli("export", "--no-broader")
    imagenet_wiki.export()
    assert about("mine")["best_guess"] and not about("mine")["broader"]


def test_edits_of_the_card_outlast_exports_whose_figures_change(cli):
    world.build()
    cli("export")
    edit(f"# {TITLE}\n", "# Five things\n")
    edit("## Columns\n", f"{SECTION}## Columns\n")
    edit(f"pretty_name: {TITLE}", "pretty_name: Fünf # ours\ndoi: 10.1/x")
    edit("- Wikipedia covers English", "- Wikipedia favours English")
    edit("\n```bibtex\n@software", "\n```bibtex\n@misc")
    CARD.write_text(CARD.read_text() + "\nThanks.\n", newline="\r\n")
    for title in ("Sorrel", "Sorrel (horse)"):
        cli("decide", SORREL, title)
        cli("export")
        text = CARD.read_text()
        assert text.count(SECTION) == 1 and text.endswith("\nThanks.\n") and "# ours" in text
        assert "# Five things\n" in text and f"# {TITLE}" not in text
        assert "favours" in text and "covers" not in text
        assert "2 of the classes have text" in text and "1 of the classes" not in text
        metadata = yaml.safe_load(text.split("---\n")[1])
        assert (metadata["pretty_name"], metadata["doi"]) == ("Fünf", "10.1/x")
    cli("rebuild", "imagenet-wiki", "--dump", "dump.xml", "--offline", "--workers", 1)
    assert CARD.read_text() == text


def test_our_figures_stay_true_where_the_user_moved_padded_or_added_to_them(cli):
    world.build()
    cli("export")
    text = CARD.read_text().replace("It holds no images.", "It holds no images. Ask Ann.")
    text = text.replace("  default: true\n", "  default: true\n  description: mine\n")
    section = text[text.index("## Classes by status") : text.index("## Columns")]
    CARD.write_text(text.replace(section, "") + "\n" + section.replace(" |", "   |"))
    for wnid, title in ((SORREL, "Sorrel"), (world.COSY, "Tea warmer")):
        cli("decide", wnid, title)
        cli("export")
    text = re.sub(" +", " ", CARD.read_text())
    assert text.count("of the classes have text") == 1 and "description: mine" in text
    assert "3 of the classes have text. It holds no images. Ask Ann." in text
    assert text.count("| test |") == 1 and text.index("| test | 1 |") > text.index("## Citation")


def test_a_card_of_the_users_own_words_gets_no_scrap_of_ours(cli):
    world.build()
    cli("export")
    prose = "# Mine\n\nAll my own words, José.\n"
    front = CARD.read_text().partition(f"# {TITLE}")[0]
    CARD.write_text(front + prose, encoding="cp1252")
    lock = CARD.with_name("imagenet-wiki.lock")
    lock.write_text(lock.read_text(), newline="\r\n")  # as git may check it out
    cli("decide", SORREL, "Sorrel")
    cli("export")
    assert CARD.read_text().partition("\n---\n\n")[2] == prose
    edit(f"pretty_name: {TITLE}", "pretty_name: Birds: a set")
    assert "README.md, line 2: the YAML" in cli("export", code=1).stderr


def test_a_rebuild_does_not_replace_a_dataset_with_more_reviews(cli):
    world.build()
    cli("export", "--out", "theirs")
    cli("decide", SORREL, "Sorrel")
    cli("export")
    assert "sorrel" in cli("rebuild", "theirs", "--dump", "dump.xml", "--offline", code=1).stderr


LINES = st.lists(st.sampled_from(["", "a", "b", "c", "d", "|---|"]), max_size=12)


@settings(max_examples=200)
@given(LINES, LINES, LINES, st.lists(st.integers(0, 12), max_size=4))
def test_no_line_of_a_users_is_ever_lost_or_doubled(first, second, third, places):

    def ours(lines):
        return with_hashes(Card({"configs": [], "imagenet_wiki": {}}, "\n".join(lines)))

    assert with_edits_of(ours(first), ours(second)) == ours(second)
    lines = list(first)
    for number, place in enumerate(places):
        lines.insert(place, f"mine {number}")
    card = Card(ours(first).metadata, "\n".join(lines))
    for later in (second, third):
        card = with_edits_of(card, ours(later))
        kept = [line for line in card.prose.split("\n") if line.startswith("mine")]
        assert kept == [line for line in lines if line.startswith("mine")]


@pytest.mark.parametrize("released", RELEASED, ids=lambda folder: folder.parent.name)
def test_only_the_users_text_is_kept_of_an_earlier_releases_card(build, released):
    build("--out", "fresh")
    shutil.copytree(released, "imagenet-wiki")
    edit("## Columns\n", f"{SECTION}## Columns\n")
    build()
    assert CARD.read_text().replace(SECTION, "", 1) == Path("fresh/README.md").read_text()
    assert SECTION in CARD.read_text()


def test_a_data_file_or_lock_that_was_edited_is_kept(cli):
    world.build()
    cli("export")
    path = next(Path("imagenet-wiki/data").glob("train-*"))
    pq.write_table(pq.read_table(path).append_column("mine", [[1, 2, 3]]), path)
    assert path.name in cli("export", code=1).stderr
    assert "mine" in pq.read_schema(path).names
    cli("export", "--force")
    lock = Path("imagenet-wiki/imagenet-wiki.lock")
    lock.write_text(lock.read_text().replace("freshwater game", "my own"))
    assert lock.name in cli("export", code=1).stderr


def test_a_named_file_is_replaced_only_while_it_is_as_we_wrote_it(cli):
    world.build()
    for flag in ("--sheet", "--csv", "--prompts"):
        cli("export", flag, f"file{flag}")
    cli("decide", SORREL, "Sorrel")
    for flag in ("--sheet", "--csv", "--prompts"):
        path = Path(f"file{flag}")
        cli("export", flag, path)
        cli("export", "--csv" if flag == "--sheet" else "--sheet", path, code=1)
        path.write_bytes(path.read_bytes() + b" ")
        assert "--force" in cli("export", flag, path, code=1).stderr
    cli("export", "--prompts", "ours.json")
    world.build(classes=world.CLASSES[:2])
    cli("export", "--prompts", "ours.json", code=1)
