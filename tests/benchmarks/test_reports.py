import csv
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy import stats

from imagenet_wiki.benchmarks.features.xian_files import BACKBONE
from imagenet_wiki.benchmarks.recipes import Overrides, read_recipes
from imagenet_wiki.benchmarks.reports import analyses, read_results
from tests.helpers import REPOSITORY

RECIPES = REPOSITORY / "benchmarks" / "recipes"
RECIPE = """
title = "Mine"
seeds = 2
analyses = ["groups", "overlap", "confusion", "length"]
around = ["n00000049"]

[encoders]
glove = ""
other = ""

[defaults]
model = "ridge"
inputs = [{ encoder = "glove" }]

[[runs]]
label = "all | of it"

[[runs]]
label = "no animals"
leave_out = "animal"

[[runs]]
label = "not to hand"
inputs = [{ encoder = "other" }]
"""


def run_recipe(cli, text, *options, code=0):
    Path("mine.toml").write_text(text, encoding="utf-8")
    data = ("--features", "features.npz", "--use", "glove=glove.txt", "--offline")
    return cli("bench", "recipe", "mine.toml", *data, *options, code=code)


def test_a_recipe_writes_its_tables_and_plots(world, cli):
    world.of("validation")[0]["names"] = [r"<b>$\nope$</b> [x](y)"]
    world.write()
    page = run_recipe(cli, RECIPE).stdout
    assert page == Path("results/mine.md").read_text(encoding="utf-8")
    assert r"| all \| of it | 2 |" in page
    assert "| no animals | 36 |" in page
    assert "Not run: not to hand." in page
    assert r"around \<b\>\$\\nope\$\</b\> \[x\](y)" in page
    plots = re.findall(r"^!\[.*\]\((.*)\)", page, re.MULTILINE)
    assert len(plots) == 4
    assert all(Path("results", name).read_bytes().startswith(b"\x89PNG") for name in plots)


def test_a_recipe_searches_on_validation_and_then_tests(world, cli):
    text = "\ufeff" + RECIPE.replace("analyses =", "# ").replace("\n", "\r\n")
    result = run_recipe(cli, text, "--trials", 2, "--eval", "test", "--seeds", 1)
    assert result.stderr.count("Trial ") == 2  # Leaving a group out reuses the search.
    setups = [row.records[0].setup for row in read_results(Path("results"))]
    assert [setup.eval for setup in setups] == ["test", "test"]
    assert setups[0].settings == setups[1].settings
    assert "trials on validation" in result.stdout and "were tuned on" not in result.stdout
    again = run_recipe(cli, text, "--trials", 2, "--seeds", 1).stdout
    assert "> The settings were tuned on validation" in again


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seeds", "seed", "there is no seed"),
        ('"Mine"', "Mine", "is not valid TOML"),
        ('leave_out = "animal"', "settings = { epochs = 3 }", "there is no epochs"),
        ('[{ encoder = "other" }]', '["typo"]', "has no 'typo'"),
        ('other = ""', 'other = "absent.txt"', "no such file"),
        ('glove = ""', 'gloves = ""', "--use glove: no such encoder"),
    ],
)
def test_a_faulty_recipe_stops_before_any_run(world, cli, old, new, cause):
    assert cause in run_recipe(cli, RECIPE.replace(old, new), code=1).stderr
    assert not Path("results").exists()


def test_the_shipped_recipes_are_valid():
    files = dict.fromkeys(["glove", "word2vec", "name-vectors"], "given.txt")
    recipes = read_recipes(sorted(RECIPES.glob("*.toml")), Overrides(files))
    assert len(recipes) >= 12
    assert not any(recipe.skipped for recipe in recipes)


def test_the_committed_records_still_open():
    rows = read_results(REPOSITORY / "benchmarks" / "results")
    assert all(0 < row.mean(metric="top1") < row.mean() for row in rows)


def test_report_keeps_apart_what_cannot_be_compared(world, bench, cli):
    bench("run", "--seeds", 2, "--backbone-saw", "ilsvrc")
    bench("run", "--set", "penalty=5", "--backbone-saw", "ilsvrc")
    bench("run", "--eval", "test", "--generalized")
    page = cli("bench", "report").stdout
    assert "| Ridge, GloVe on articles | 2 |" in page
    assert "| Ridge, GloVe on articles (penalty 5) | 1 |" in page
    assert sorted(re.findall("^## (.*)", page, re.MULTILINE)) == ["test, generalised", "validation"]
    assert "harmonic top-5" in page
    assert "> The backbone was trained on 16 of the 16" in page
    assert "paper" not in page


def test_the_papers_figure_stands_only_beside_the_papers_set_up(world, bench, cli):
    bench("run", "--model", "simple", "--set", "epochs=1")
    (path,) = Path("results/runs").iterdir()
    record = json.loads(path.read_text())
    record["scores"]["unseen"]["classes"] = 250
    record["setup"]["inputs"][0]["encoder"] = "glove.840B.300d.txt"
    for backbone, shown in [(BACKBONE, True), ("microsoft/resnet-50", False)]:
        record["setup"]["backbone"] = backbone
        path.write_text(json.dumps(record))
        page = cli("bench", "report").stdout
        assert ("40.24 / 77.96 (Table 3), with other word tokens" in page) == shown
        assert ("Stanza's tokens" in page) == ("40.24" in page) == shown


def test_report_names_what_it_cannot_read(cli):
    assert "holds no runs" in cli("bench", "report", code=1).stderr
    Path("results/runs").mkdir(parents=True)
    for content, cause in [
        ("{", "not a result"),
        ("[]", "not a result"),
        ('{"format": 9}', "Upgr"),
    ]:
        Path("results/runs/a.json").write_text(content)
        assert cause in cli("bench", "report", code=1).stderr


def test_confusion_rows_are_shares_of_all_of_a_classes_images():
    predicted = {"a": {"a": 6, "b": 3, "c": 1}, "b": {"b": 4}, "c": {"c": 4}, "d": {"a": 2}}
    results = {
        wnid: analyses.ClassResult(wnid, wnid, "other", 1, [0], Counter(counts))
        for wnid, counts in predicted.items()
    }
    (centre,) = analyses.confusion_centres(results, [])
    names, shares = analyses.confusion_matrix(results, centre, size=3)
    assert names == ["a", "b", "d"]
    assert shares.tolist() == [[60, 30, 0], [0, 100, 0], [100, 0, 0]]


def by_class(run, metric="top1"):
    table = pq.read_table(f"results/classes/{run['runs'][0]}.parquet").to_pydict()
    return dict(zip(table["wnid"], table[metric], strict=True))


def test_intervals_are_over_classes_and_comparisons_are_paired(world, bench, cli):
    world.of("validation")[0]["abstracts"] = []
    world.write()
    whole, short = bench("run"), bench("run", "--text", "abstract")
    first = by_class(whole)
    covered = by_class(short)
    second = [covered.get(wnid, 0) for wnid in first]
    assert short["top1_interval"] == pytest.approx(
        np.clip(stats.ttest_1samp(second, 0).confidence_interval(), 0, 100), abs=1e-3
    )
    paired = stats.ttest_rel([first[wnid] for wnid in covered], list(covered.values()))
    paired = paired.confidence_interval()
    row, _ = json.loads(cli("bench", "report", "--against", "abstracts", "--json").stdout)
    assert row["difference_classes"] == 15
    assert row["difference_top1"] == pytest.approx(np.mean(paired), abs=1e-3)
    assert row["difference_top1_interval"] == pytest.approx(np.clip(paired, -100, 100), abs=1e-3)
    page = cli("bench", "report").stdout
    assert f" to {-paired.low:+.1f})" in page and ") | 15 |" in page
    assert "GloVe on abstracts: The score is 0 for 1 of the 16" in page
    assert "no run's label" in cli("bench", "report", "--against", "x-ray", code=1).stderr


def test_folds_are_paired_only_where_both_runs_have_them(world, bench):
    bench("run", "--eval", "holdout", "--seeds", 3)
    bench("run", "--eval", "holdout", "--model", "eszsl")
    three, one = sorted(read_results(Path("results")), key=lambda row: -len(row.records))
    assert (three.interval().classes, three.difference(one).classes) == (48, 16)
    expected = three.records[0].scores["unseen"].top1 - one.top1
    assert three.difference(one, "top1").mean == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("given", ["twin.txt", "about.tsv:Twin"])
def test_some_classes_are_scored_apart(world, bench, cli, given):
    scores = by_class(bench("run"))
    twins, others = list(scores)[:5], list(scores)[5:]
    Path("twin.txt").write_text("\ufeff" + " \r\n".join(twins), encoding="utf-8")
    lines = [f"{wnid}\t{'a cat' if wnid in twins else ''}" for wnid in scores]
    Path("about.tsv").write_text("\n".join(["wnid\ttwin", *lines]))
    [row] = json.loads(cli("bench", "report", "--apart", given, "--json").stdout.lower())
    assert row["twin_top1"] == pytest.approx(sum(map(scores.get, twins)) / 5, abs=1e-3)
    assert row["not_twin_top1"] == pytest.approx(sum(map(scores.get, others)) / 11, abs=1e-3)
    assert "top-5, not twin (11)" in cli("bench", "report", "--apart", given).stdout.lower()
    assert "no id of" in cli("bench", "report", "--apart", "glove.txt", code=1).stderr


def test_latex_and_csv_keep_labels_as_text(world, cli):
    text = RECIPE.replace("all | of it", "=50% of_it & {more}").replace("no animals", "[b] ^2")
    tex = run_recipe(cli, text, "--format", "latex").stdout
    assert tex == Path("results/mine.tex").read_text(encoding="utf-8")
    assert r"=50\% of\_it \& \{more\} & 2 &" in tex and r"{[}b{]} \textasciicircum{}2 &" in tex
    assert "probably optimistic" in re.search(r"\\caption{.*", tex)[0]
    plots = re.findall(r"includegraphics{(.*?)}", tex)
    assert len(plots) == 4
    assert all(Path("results", name).read_bytes().startswith(b"%PDF") for name in plots)
    for _ in range(2):  # The second replaces the first.
        first, _ = csv.DictReader(run_recipe(cli, text, "--format", "csv").stdout.splitlines())
    assert first["run"] == "'=50% of_it & {more}"
    assert float(first["top1_low"]) < float(first["top1"]) < float(first["top1_high"])


def test_rows_that_would_share_a_label_get_their_whole_names(world, bench):
    Path("glove.other.txt").write_text(Path("glove.txt").read_text() + "more" + " 1" * 12)
    bench("run")
    bench("run", "--encoder", "glove.other.txt")
    bench("run", "--idf", "--text", "names+gloss", "--model", "sae")
    assert {row.label for row in read_results(Path("results"))} == {
        "Ridge, glove.txt on articles",
        "Ridge, glove.other.txt on articles",
        "SAE, GloVe on names and glosses (IDF-weighted)",
    }
