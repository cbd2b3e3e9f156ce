"""Evidence, confidence, and refitting to decided classes."""

import os
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from imagenet_wiki.classes.alignments import read_alignment
from imagenet_wiki.matching.evaluation import evaluate_matches
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import load_matches, save_matches
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.matching.training import Example, confidences, fit_weights
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.sources.sample import SAMPLE_CLASSES, SAMPLE_DUMP
from imagenet_wiki.support import file_digest
from tests.helpers import COMMAND
from tests.made_dumps import index_of, write_dump
from tests.matching.world import BIRD, CRANE, by_title, classes_of, match, match_all, titles

MACHINE = "A '''crane''' is a machine that lifts heavy objects."
HOIST = ("crane", "lifts and moves heavy objects", "device; artifact")


def test_the_gloss_tells_two_meanings_apart():
    bird, hoist = match_all({"Crane (bird)": BIRD, "Crane": MACHINE}, [CRANE, HOIST])
    assert titles(bird.candidates) == ["Crane (bird)", "Crane"] and bird.automatic
    assert titles(hoist.candidates) == ["Crane", "Crane (bird)"] and hoist.automatic
    assert bird.candidates[0].opening.startswith("Cranes are a family")


def test_the_only_article_is_not_taken_if_it_means_something_else():
    result = match({"Crane": MACHINE})
    assert titles(result.candidates) == ["Crane"] and not result.automatic


def test_two_equally_good_articles_leave_the_class_pending():
    result = match({"Crane (bird)": BIRD, "Crane (animal)": BIRD})
    assert not result.automatic and sum(c.confidence for c in result.candidates) <= 1


def test_the_stored_evidence_adds_up_to_the_confidence():
    result = match({"Crane (bird)": "A bird.", "Crane": MACHINE})
    odds = np.exp([sum(c.evidence.values()) for c in result.candidates])
    assert [c.confidence for c in result.candidates] == pytest.approx(odds / (1 + odds.sum()), 0.05)


def test_a_scientific_name_tells_two_species_apart():
    pages = {
        "Acer spicatum": "''Acer spicatum'', the '''dwarf maple''', is a species of maple.",
        "Acer glabrum": "''Acer glabrum'' is a species of maple.",
    }
    right, wrong = match(pages, ("dwarf maple, Acer glabrum", "small", "maple; plant")).candidates
    assert right.title == "Acer glabrum" and "scientific_name" in right.evidence
    assert wrong.evidence["other_species"] < 0


def test_a_short_description_counts():
    pages = {"Crane (aa)": "It is.", "Crane (bb)": "{{Short description|Wading bird}}\nIt is."}
    best = match(pages).candidates[0]
    assert best.title == "Crane (bb)" and best.evidence["description_fits"] > 0


def test_a_person_is_not_their_instrument():
    pages = {"Vibraphone": "The '''vibraphone''' is a mallet instrument."}
    pages["Vibist"] = "#REDIRECT [[Vibraphone]]"
    result = match(pages, ("vibist", "plays the vibraphone", "musician; person"))
    assert result.candidates[0].evidence["not_a_person"] < 0 and not result.automatic


def test_wordnets_other_meanings_count_against_an_article():
    Path("wnids.txt").write_text("n02012849\nn03126707\n")
    bird, hoist = load_classes("wnids.txt", offline=True)
    index = index_of(write_dump("dump.xml", {"Crane": MACHINE}))
    matches = match_classes(index, [bird, hoist], {}, load_settings())
    assert matches[bird.wnid].candidates[0].evidence["other_meaning_fits"] < 0
    assert "other_meaning_fits" not in matches[hoist.wnid].candidates[0].evidence


def test_templates_in_the_first_sentence_are_rendered():
    [found] = match({"Crane": "A '''crane''' is {{convert|1|m|ft}} tall. It wades."}).candidates
    assert found.opening.replace("\xa0", " ") == "A crane is 1 metre (3.3 ft) tall."


@pytest.mark.parametrize(("threshold", "automatic"), [(0, True), (1, False)])
def test_the_threshold_decides(threshold, automatic):
    for pages in ({"Crane": BIRD}, {"Crane": MACHINE}):
        assert match(pages, rules=f"threshold = {threshold}").automatic == automatic


def test_a_fit_finds_the_weights_behind_the_choices():
    rng, truth = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    groups = []
    for _ in range(3000):
        evidence = rng.normal(size=(3, 3)) * [1, 1, 0]
        chances = confidences(evidence, truth)
        chosen = rng.choice(4, p=[*chances, 1 - chances.sum()])
        groups.append([Example(evidence, np.arange(3) == chosen)])
    weights = fit_weights(groups, np.array([0.0, 0.0, 0.7]), np.ones(3))
    assert weights[:2] == pytest.approx(truth[:2], abs=0.15)
    assert weights[2] == 0.7  # Evidence that never occurs keeps its prior.


NAMES = ["".join(letters) + "gorn" for letters in product("bdfklmpr", "aeiou", "tvz")]
# In this wiki, people always choose the article with the odd qualifier.
ODD_WIKI = {f"{n.title()}{q}": f"A '''{n}''' is a tool." for n in NAMES for q in ("", " (xx)")}
ODD_ROWS = [(name, "a tool", "artifact") for name in NAMES]
ODD_CHOICES = {f"c{n}": (f"{name.title()} (xx)",) for n, name in enumerate(NAMES[:-1])}


def test_a_refit_carries_decisions_over_to_the_undecided(capsys):
    few = dict(list(ODD_CHOICES.items())[:99])
    assert not match_all(ODD_WIKI, ODD_ROWS, few)[-1].candidates[0].title.endswith("(xx)")
    assert "Refitted" not in capsys.readouterr().err
    assert match_all(ODD_WIKI, ODD_ROWS, ODD_CHOICES)[-1].candidates[0].title.endswith("(xx)")
    assert "119 decided classes. In 5-fold cross-validation" in capsys.readouterr().err


def test_a_decided_class_never_sees_its_own_answer():
    before = match_all(ODD_WIKI, ODD_ROWS, ODD_CHOICES)
    after = match_all(ODD_WIKI, ODD_ROWS, ODD_CHOICES | {"c0": (NAMES[0].title(),)})
    assert before[0] == after[0]
    assert before[-1] != after[-1]


def test_a_match_does_not_depend_on_the_other_classes_or_the_batches(monkeypatch):
    together = match_all(ODD_WIKI, ODD_ROWS)
    monkeypatch.setattr("imagenet_wiki.matching.evidence.features._PAGES_PER_BATCH", 7)
    assert match_all(ODD_WIKI, ODD_ROWS[::-2]) == together[::-2]


def test_matches_are_stored_whole(tmp_path):
    result = match({"Crane": BIRD + "[[Category:Birds]]", "Crane (film)": "", "Bird": ""})
    plain = replace(result, candidates=tuple(result.candidates), rejected=tuple(result.rejected))
    save_matches(tmp_path, {"a": result, "b": plain})
    assert load_matches(tmp_path, file_digest(tmp_path / "matches.parquet")) == {
        "a": plain,
        "b": plain,
    }
    assert by_title(
        load_matches(tmp_path, file_digest(tmp_path / "matches.parquet"))["a"].candidates
    )["Crane"].category_path == ("Birds",)


def test_the_same_inputs_give_the_same_bytes():
    for n in ("1", "2"):
        command = [*COMMAND, "build", "--dump", "sample", "--offline", "--work", n, "--workers", n]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": n}, check=True)
    assert Path("1/matches.parquet").read_bytes() == Path("2/matches.parquet").read_bytes()


def test_workers_give_the_same_matches(monkeypatch):
    index = index_of(SAMPLE_DUMP)
    classes = load_classes(SAMPLE_CLASSES)
    alone = match_classes(index, classes, {}, load_settings(), workers=1)
    monkeypatch.setattr("imagenet_wiki.matching.evidence.parallel_leads._MIN_PAGES_FOR_WORKERS", 0)
    monkeypatch.setattr("imagenet_wiki.matching.evidence.parallel_leads._PAGES_PER_CHUNK", 7)
    monkeypatch.setattr("imagenet_wiki.matching.evidence.features._PAGES_PER_BATCH", 20)
    assert match_classes(index, classes, {}, load_settings(), workers=2) == alone


def test_no_class_is_no_match():
    index = index_of(write_dump("dump.xml", {"Category:Empty": ""}))
    assert match_classes(index, [], {}, load_settings()) == {}
    assert not match_classes(index, classes_of([CRANE]), {}, load_settings())["c0"].candidates


def test_the_testbed_meets_its_targets(shared_data):
    index = index_of(next((shared_data / "testbed").glob("*multistream.xml.bz2")))
    classes = load_classes(offline=True)
    matches = match_classes(index, classes, {}, load_settings())
    published = read_alignment(shared_data / "published")
    score = evaluate_matches(index, classes, matches, published).scores["total"]
    assert (score.classes, score.no_article, score.absent) == (1263, 35, 202)
    assert score.top1 >= 0.86 and score.top10 >= 0.92
    assert score.coverage >= 0.60 and score.precision >= 0.97
