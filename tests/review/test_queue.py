"""The queue, its filters and its answers, through piped input."""

import re
import threading
from pathlib import Path

import pytest

import imagenet_wiki
from imagenet_wiki.decisions.candidates import search_candidates
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.review.live import LiveBuild
from imagenet_wiki.review.queue import Filters, select_queue, select_scope
from imagenet_wiki.review.session import Session
from imagenet_wiki.review.state import ReviewState
from imagenet_wiki.review.terminal.screen import body_lines
from imagenet_wiki.sources.source import ONLY_CHOSEN
from imagenet_wiki.workspace import open_workspace
from tests.review import world
from tests.review.world import COSY, CRANE, HOIST, LOG, SORREL, TENCH, logged, reviewed


def session_of(filters, reviewer=None):
    live = LiveBuild(open_workspace())
    return Session(
        live, filters, select_queue(live, filters, select_scope(live, filters)), reviewer
    )


@pytest.fixture
def queue(cli):
    """Return a function that lists the ids of the classes that `review` shows with some options."""

    def shown(*options):
        for bookmarks in Path(".imagenet-wiki").glob("review-passed*"):
            bookmarks.unlink()
        return re.findall(r"(?m)^(n\d{8}) ·", cli("review", *options, input="s\n" * 9).stdout)

    return shown


def test_piped_answers_and_the_end_of_the_input(built, cli):
    answers = "\ufeffA\r\nnonsense\n\n1 7\n3, 1\n/\ncrane\nb\nr 2\no\n?\nt why\n2"
    result = cli("review", "--offline", input=answers)
    assert reviewed() == {
        CRANE: ("Crane (bird)",),
        HOIST: ("Hoist", "Crane (machine)"),
        SORREL: ("Sorrel (horse)",),
    }
    assert "listed on Crane" in result.stdout and "A narrower or a broader" in result.stdout
    assert "'nonsense' is not an answer" in result.stderr and "oldid=1005" in result.stderr
    assert "Decided 3. Still pending or unmatched: 1." in result.stderr


def test_a_class_is_headed_and_found_by_its_name(cli, queue):
    world.build(names={HOIST: "tower hoist", COSY: "Cosy"})
    assert queue("--under", "Tower Hoist") == [HOIST]
    result = cli("review", HOIST, COSY, input="/\n\n1\ns\ng\nn\n")
    assert re.search(r"(?m)^tower hoist +│.*\ncrane, derrick +│", result.stdout)
    assert re.search(rf"(?m)^Cosy +│.*\n{COSY}", result.stdout)
    assert "Titles like “tower hoist”" in result.stdout and "tower hoist → Hoist" in result.stderr
    assert reviewed() == {HOIST: ("Hoist",), COSY: ()}


def test_an_endless_run_of_bad_answers_stops(built, cli):
    assert "20 answers in a row" in cli("review", "cosy", input="1\n" * 50, code=1).stderr


def test_undo_goes_back_many_steps_and_into_ones_own_earlier_review(built, cli):
    cli("review", "--reviewer", "ada", input="2\n")
    cli("decide", "tench", "Tench", "--reviewer", "bob")
    answers = "1\nt a note\ns\nn\n" + "u\n" * 6 + "1\n"
    result = cli("review", "--reviewer", "ada", input=answers)
    assert "There is nothing to undo" in result.stderr
    assert reviewed() == {CRANE: ("Crane (bird)",), TENCH: ("Tench",)}
    assert [line["action"] for line in logged()].count("undo") == 4


def test_undo_brings_back_the_decision_that_was_replaced(built, cli):
    cli("decide", "sorrel", "Sorrel (horse)")
    cli("review", "sorrel", input="n\nu\n")
    assert reviewed() == {SORREL: ("Sorrel (horse)",)}


def test_filters(built, cli, queue):
    assert queue() == [CRANE, HOIST, SORREL, COSY]
    assert queue("--split", "VAL,test") == [SORREL, COSY]
    assert queue("--status", "automatic", "--status", "unmatched") == [TENCH, COSY]
    cli("decide", "cosy", "--none")
    assert queue("--all") == [CRANE, HOIST, SORREL, TENCH]
    assert queue("Cosy", "crane", CRANE) == [COSY, CRANE, HOIST]
    Path("mine.txt").write_text(f"{TENCH} tench\n{COSY}\n")
    assert queue("--classes", "mine.txt") == [TENCH]
    assert "none of train" in cli("review", "--split", "tset", code=1).stderr
    assert "nearest: sorrel" in cli("review", "sorel", code=1).stderr


def test_disputes_are_between_a_sure_match_and_a_list(cli, queue):
    world.build(published={TENCH: ("Tinca tinca",), SORREL: ("Sorrel (horse)",)})
    assert queue("--disputed") == []
    Path("other.tsv").write_text("4\ttench\t4#Hoist#90.0\n")
    assert queue("--disputed", "--against", "other.tsv") == [TENCH]
    screen = cli("review", "--disputed", "--against", "other.tsv", input="2\n").stdout
    assert re.search(r"Hoist +other.tsv", screen) and reviewed() == {TENCH: ("Hoist",)}
    LOG.unlink()
    world.build(published={TENCH: ()})
    assert queue("--disputed") == [TENCH]


def test_accepting_a_published_match_keeps_all_of_its_articles(cli):
    world.build(published={HOIST: ("Hoist", "Crane (machine)")})
    cli("review", "--status", "published", input="a\n")
    assert reviewed() == {HOIST: ("Hoist", "Crane (machine)")}


def test_bulk_acceptance_is_not_a_review(built, cli):
    assert "Accepted in bulk: 2." in cli("review", "--accept-above", "0.6").stdout
    assert [(line["wnid"], line["action"]) for line in logged()] == [
        (CRANE, "bulk"),
        (HOIST, "bulk"),
    ]
    train = imagenet_wiki.status()["train"]
    assert (train["automatic"], train["reviewed"]) == (3, 0)
    world.build(published={CRANE: ("Hoist",)})
    assert open_workspace().choices()[CRANE].status == "published"


def test_bulk_acceptance_takes_the_filters_but_no_audit(built, cli):
    assert "not both" in cli("review", "--accept-above", 0.5, "--audit", 1, code=1).stderr
    assert "No pending class" in cli("review", "--accept-above", 0.5, "--split", "test").stdout
    cli("review", "crane", "sorrel", "--accept-above", 0.5, "--under", "animal", "--order", "tree")
    assert [line["wnid"] for line in logged()] == [CRANE, SORREL]


def test_a_source_of_chosen_articles_says_that_it_is_one(cli):
    world.build(limitation=ONLY_CHOSEN)
    assert "This build holds only" in cli("review", "cosy").stdout
    assert "need a whole dump" in cli("decide", "cosy", "Tea cosy", code=1).stderr


def test_the_index_is_not_asked_between_two_screens(built, monkeypatch):
    session = session_of(Filters())
    state = ReviewState(session)
    askers = set()
    sql = Index.sql

    def spy(*arguments, **tables):
        askers.add(threading.current_thread())
        return sql(*arguments, **tables)

    monkeypatch.setattr(Index, "sql", spy)
    for answer in (state.accept, state.skip, state.undo, state.accept):
        answer()
        assert body_lines(state, 80, 20)
    session.close()
    assert threading.current_thread() not in askers


def test_marks_last_through_a_search(built):
    state = ReviewState(session_of(Filters(names=["sorrel"])))
    state.toggle_mark(2)
    state.search("https://test.invalid/wiki/Tea_warmer")
    state.toggle_mark()
    state.go_back()
    state.accept()
    state.session.close()
    assert reviewed() == {SORREL: ("Sorrel (horse)", "Tea warmer")}


def test_a_search_says_how_it_found_each_article(built):
    def search(query):
        return [
            (offer.title, offer.how) for offer in search_candidates(open_workspace().index, query)
        ]

    assert search("tinca tinka") == [("Tench", "the redirect Tinca tinca")]
    assert search("electric chain hoist") == [("Hoist", "the word “hoist”")]


def test_orders_subtrees_shards_and_sets(built, cli, queue):
    assert queue("--all") == [CRANE, HOIST, SORREL, TENCH, COSY]
    assert queue("--all", "--order", "confidence") == [TENCH, CRANE, HOIST, SORREL, COSY]
    assert queue("--all", "--order", "tree") == [TENCH, SORREL, CRANE, COSY, HOIST]
    assert queue("cosy", "sorrel", "--order", "id") == [SORREL, COSY]
    assert queue("--under", "Animal") == [CRANE, SORREL]
    assert queue("--under", "horse", "--under", COSY) == [SORREL, COSY]
    shards = [queue("--shard", f"{n}/3") for n in (1, 2, 3)]
    assert sorted(wnid for shard in shards for wnid in shard) == [CRANE, HOIST, SORREL, COSY]
    for options, message in [
        (("--shard", "0/3"), "from 1 to N"),
        (("--order", "size"), "none of doubt"),
        (("--under", "tensh"), "nearest: tench"),
        (("--classes", "21k"), "has none of those"),
        (("--classes", "absent.txt"), "neither a file"),
    ]:
        assert message in cli("review", *options, code=1).stderr
    imagenet_wiki.build("sample", workers=1)
    assert queue("--classes", "mp500") == queue("--all", "--split", "test") != []


def test_sections_a_broader_article_and_the_family(cli):
    classes = [*world.CLASSES, ("n00000006", "horse", "an equine", "train", "animal")]
    classes += [("n00000007", "bay", "a brown horse", "train", "horse; animal")]
    offer = Candidate("Hoist", 0.9, relation="broader")
    matches = world.MATCHES | {COSY: Match((Candidate("Tench", 0.01),), broader=(offer,))}
    world.build(classes=classes, matches=matches, published={"n00000006": ("Sorrel (horse)",)})
    screen = cli("review", "bay", input="").stdout
    assert "horse → Sorrel (horse)" in screen and "sorrel → ?" in screen
    assert "1  Sorrel (horse) [broader]" in screen
    result = cli("review", CRANE, HOIST, COSY, input="c\n1\nc\nb 3\na\n1\n")
    assert "has no sections" in result.stderr and "No candidate is likely" in result.stderr
    assert reviewed() == {
        CRANE: ("Crane (bird)#Dance",),
        HOIST: ("Hoist [broader]",),
        COSY: ("Hoist [broader]",),
    }
    cli("review", CRANE, input="a\n")
    assert reviewed()[CRANE] == ("Crane (bird)#Dance",)
