import re
from pathlib import Path

import pytest

from imagenet_wiki import Error, benchmarks


def run(model, text, **options):
    return benchmarks.run(
        "features.npz", model=model, text=text, encoder="glove.txt", offline=True, **options
    )


def baselines(against):
    figures = benchmarks.report(format="csv", against=against).figures
    return {(row["split"], row["run"]): row["against"] for row in figures}


def test_against_takes_one_run_or_each_models_own_or_refuses(world):
    for model in ("ridge", "eszsl"):
        run(model, "gloss")
        run(model, "article")
    run("ridge", "names+gloss")
    run("sae", "article")
    run("ridge", "article", eval="test")
    own = baselines("on glosses")
    assert own["validation", "ESZSL, GloVe on articles"] == "ESZSL, GloVe on glosses"
    assert own["validation", "Ridge, GloVe on articles"] == "Ridge, GloVe on glosses"
    assert own["validation", "SAE, GloVe on articles"] is None
    assert own["test", "Ridge, GloVe on articles"] is None
    assert set(baselines("sae").values()) == {"SAE, GloVe on articles", None}
    with pytest.raises(Error, match="that 'Ridge, GloVe on articles' could be compared with"):
        baselines("glosses")
    with pytest.raises(Error, match="Give one label"):
        baselines("ridge")


def test_the_table_for_a_paper_has_each_models_own_gain_under_the_users_names(world, cli):
    world.of("validation")[0]["abstracts"] = world.of("train")[0]["abstracts"] = []
    world.write()
    short = run("ridge", "abstract")
    whole = run("ridge", "article", settings={"penalty": 0.2})
    run("eszsl", "abstract", settings={"image_penalty": 1e9, "text_penalty": 1e9})
    names = ("--name", "ridge=Ours & co", "--name", "GloVe on articles=Wikipedia")
    tex = cli("bench", "report", "--format", "latex", *names).stdout
    [table] = re.findall(r"\\caption{Models by texts: top-1.*?\\end{table}", tex, re.DOTALL)
    assert r"\label{tab:report-validation-top1}" in table
    assert r"model & GloVe on abstracts & Wikipedia & gain (15 classes) \\" in table
    gain = whole.difference(short, "top1")
    assert rf"\textbf{{{whole.top1:.1f}}} & {gain.mean:+.1f} ({gain.low:+.1f} to " in table
    assert re.search(r"^Ours \\& co & ", table, re.MULTILINE) and "& -- &" in table
    assert r"differ from text to text for: Ours \& co." in table
    assert "47 with GloVe on abstracts" in table and "48 with Wikipedia" in table
    assert r"Ours \& co, Wikipedia & 1 &" in tex
    labels = re.findall(r"\\label{(.*?)}", tex)
    assert len(set(labels)) == tex.count(r"\caption")
    assert "They have: " in cli("bench", "report", "--name", "rigde=Ours", code=1).stderr
    assert Path("results/report.tex").read_text(encoding="utf-8") == tex


def test_runs_that_would_share_a_cell_get_rows_of_their_own_and_many_texts_go_down(world):
    for text in ("article", "abstract", "gloss", "visual"):
        run("ridge", text)
    for text in ("article", "gloss"):
        run("ridge", text, settings={"penalty": 5})
    run("eszsl", "article")
    page = benchmarks.report(names={"Ridge": "Ours"}).text
    heading = re.search(r"^\| text \|.*", page, re.MULTILINE)[0]
    assert "| Ours |" in heading and "| Ours (penalty 5) |" in heading and "ESZSL" not in heading
    assert "| Ours, GloVe on articles (penalty 5) |" in page
    rows = benchmarks.report(format="csv", names={"Ridge (penalty 5)": "Smooth"}).rows
    assert {"Smooth, GloVe on articles", "Ridge, GloVe on articles"} <= {row.label for row in rows}
