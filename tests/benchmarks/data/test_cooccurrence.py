import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.benchmarks.cache import Cache
from imagenet_wiki.benchmarks.data.cooccurrence import count_texts, merge
from imagenet_wiki.benchmarks.data.corpus import Corpus
from imagenet_wiki.benchmarks.data.dataset import load_dataset
from imagenet_wiki.text.rough import rough_text
from imagenet_wiki.text.site import Site
from tests.made_dumps import write_dump


def near(counts):
    return [
        {word: count for word, count in zip(counts.vocabulary, row, strict=True) if count}
        for row in counts.near.toarray().tolist()
    ]


def test_counts_the_window_on_each_side_of_a_name_of_several_words():
    names = [["great white shark", "white shark"], ["fox"], ["unsaid"]]
    texts = ["Far off a big Great White Shark ate two seals today", "red foxes", "hunt"]
    assert near(count_texts(names, 2, texts)) == [
        {"a": 1, "big": 1, "ate": 1, "two": 1},
        {"red": 1},  # The window stops where the article does.
        {},
    ]


def test_classes_that_share_a_name_share_its_words():
    assert near(count_texts([["crane"], ["crane"]], 1, ["tall crane"])) == [{"tall": 1}] * 2


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=12), max_size=6), st.integers(1, 4))
def test_merged_parts_agree_with_a_plain_count(texts, window):
    expected = Counter(
        neighbour
        for text in texts
        for i, word in enumerate(text)
        if word == "a"
        for neighbour in text[max(i - window, 0) : i] + text[i + 1 : i + 1 + window]
    )
    parts = [count_texts([["a"]], window, [" ".join(text)]) for text in texts]
    merged = merge(parts, 1, 100)
    assert near(merged) == [expected]
    totals = Counter(word for text in texts for word in text)
    assert dict(zip(merged.vocabulary, merged.totals, strict=True)) == totals
    assert merge(parts[::-1], 1, 2).vocabulary == merged.vocabulary[:2]


def test_markup_is_not_counted():
    wikitext = (
        "{{Taxobox\n| name = {{lang|la|Equus}}\n| status = LC}}\nThe [[plains zebra|zebra]]"
        "<ref name=a>{{cite|x}}</ref> has [[stripe]]s.<!-- hush -->&nbsp;"
        "[[File:Z.jpg|thumb|A [[foal]]]]\n{| class=wikitable\n| cell\n|}\n[[Category:Horses]]"
    )
    assert rough_text(wikitext, Site()).split() == ["The", "zebra", "has", "stripes."]


def write_parts(world):
    folder = Path("dump")
    folder.mkdir()
    for part in range(3):
        rows = list(enumerate(world.rows, 1))[part::3]
        pages = {row["titles"][0]: (row["texts"][0], number) for number, row in rows}
        pages[f"Alias {part}"] = ("#REDIRECT [[thing0]]", 100 + part)
        pages[f"Category:Things {part}"] = ("thing0 is no article", 200 + part)
        write_dump(folder / f"testwiki-20200101-pages-articles{part + 1}.xml", pages)
    return folder


def test_a_dump_counts_the_same_here_in_a_pool_and_on_a_cluster(world):
    from distributed import LocalCluster

    dataset, dump = load_dataset(Path("imagenet-wiki")), write_parts(world)
    with LocalCluster(
        n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        corpora = [Corpus(), Corpus(dump, 1), Corpus(dump, 2)]
        corpora.append(Corpus(dump, scheduler=cluster.scheduler_address))
        own, *others = (
            corpus.counts(dataset, Cache(Path(f"work{i}")), 10, 1000)
            for i, corpus in enumerate(corpora)
        )
    assert own.near.sum() > 0
    for counts in others:
        assert counts.vocabulary == own.vocabulary
        assert counts.totals.tolist() == own.totals.tolist()
        assert near(counts) == near(own)


def test_grounded_runs_on_a_dump(world, bench):
    own = bench("run", "--model", "grounded")
    dump = bench("run", "--model", "grounded", "--corpus", write_parts(world), "--workers", 1)
    assert dump["runs"] != own["runs"]
    assert dump["top1"] == own["top1"]


def test_workers_do_not_import_torch():
    code = (
        "import sys, imagenet_wiki.benchmarks.data.cooccurrence; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_words_shows_what_is_typical_of_a_class(world, cli):
    (found,) = json.loads(cli("bench", "words", "Thing0", "--top", 4, "--json").stdout)
    assert {word["word"] for word in found["words"]} == set(
        world.rows[0]["visual_texts"][0].split()
    )
    assert cli("bench", "words", "n00000003", "--by-count").stdout.startswith(
        "thing2 (n00000003): is 3, "
    )


def test_words_counts_a_label_that_is_no_class(world, cli):
    lines = cli("bench", "words", "so", "unicorn", "thing2", "--by-count").stdout.splitlines()
    assert lines[0].startswith("so: is ")
    assert lines[1] == "unicorn: never mentioned"
    assert lines[2].startswith("thing2 (n00000003): is 3, ")
