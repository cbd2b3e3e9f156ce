"""The wiki's own rendering, other languages and facts: two real wikis, and a scripted Wikidata."""

import gzip
import json
from pathlib import Path
from urllib.parse import parse_qs
from urllib.request import urlopen

import pyarrow.parquet as pq
import pytest

from imagenet_wiki.dataset.extras.names import NameEvidence, name_in
from imagenet_wiki.wiki.wikidata import Item
from tests import made_dumps
from tests.sources.mediawiki import MediaWiki, Proxy
from tests.sources.server import Reply, running

B = "'" * 3
ENGLISH = {
    "Tench": f"The {B}tench{B} (Tinca tinca) is a species of fish of {{{{lakes}}}}.",
    "Teapot": f"A {B}teapot{B} is a pot for brewing tea.<ref>A note.</ref>",
    "Samovar": f"A {B}samovar{B} is a Russian urn of {{{{convert|2|l}}}} for tea.",
    "Template:Lakes": "still waters",
}
FRENCH = {
    "Tanche": f"La {B}tanche{B} (Tinca tinca) est un poisson. Verte.\n== Vie ==\nLongue.",
    "Théière (objet)": f"Une {B}théière{B} est un récipient.",
    "Boot": f"Le {B}Boot{B} est un salon nautique.",
    "Pêche": f"La {B}pêche{B} est un fruit.",
    "Tinca": "#REDIRECT [[Tanche]]",
}
LINKS = [
    ("Tench", "fr", "Tanche"), ("Tench", "es", "Tinca tinca"), ("Tench", "zh", "丁鱥魚"),
    ("Teapot", "fr", "Théière (objet)"), ("Teapot", "de", "Teekanne"),
    ("Samovar", "fr", "Thé#Russie"),
]  # fmt: skip


def loaded(folder, language, pages):
    wiki = MediaWiki(folder, language)
    xml = (made_dumps.page(t, text, 1, namespace=10 * (":" in t)) for t, text in pages.items())
    wiki.load(made_dumps.header() + "".join(xml) + made_dumps.FOOTER)
    return wiki


@pytest.fixture(scope="module")
def wikis(tmp_path_factory):
    english = loaded(tmp_path_factory.mktemp("en"), "en", ENGLISH)
    french = loaded(tmp_path_factory.mktemp("fr"), "fr", FRENCH)
    with english.serving() as en, french.serving() as fr:
        english.link(LINKS, {"fr": fr})
        yield en, fr


def claim(value, rank="normal"):
    return {"rank": rank, "mainsnak": {"datavalue": {"value": value}}}


def taxon(name, rank, parent):
    parents = [claim({"id": "Q0"}, "deprecated"), claim({"id": parent})]
    return {"claims": {"P225": [claim(name)], "P105": [claim({"id": rank})], "P171": parents}}


class WithWikidata(Proxy):
    """The wiki as Wikipedia would answer, with an item for the tench, and Wikidata itself."""

    def answer(self, request):
        if "rest.php" in request.path:
            return super().answer(request)
        if ids := parse_qs(request.query).get("ids"):
            tench = taxon("Tinca tinca", "Q7432", "Q2") | {"aliases": {"es": [{"value": "Tenca"}]}}
            tench["labels"] = {"es": {"value": "Tinca tinca"}, "it": {"value": "tinca"}}
            tench["claims"]["P18"] = [claim("A tench.jpg")]
            known = {"Q1": tench, "Q2": taxon("Tinca", "Q34740", "Q3"), "Q3": {"missing": ""}}
            answer = {"entities": {id: known[id] for id in ids[0].split("|")}}
        else:
            with urlopen(f"{self.api}?{request.query}") as reply:
                answer = json.load(reply)
            for page in answer.get("query", {}).get("pages", []):
                page |= {"pageprops": {"wikibase_item": "Q1"}} if page["title"] == "Tench" else {}
        return Reply(200, json.dumps(answer).encode())


def rows(config="data", out="imagenet-wiki"):
    return pq.read_table(f"{out}/{config}").to_pylist()


def names():
    return {(row["wnid"], row["language"]): row["name"] for row in rows("languages")}


@pytest.fixture
def build(cli, wikis, pauses):
    Path("list.txt").write_text("tench\nteapot\nsamovar\n")

    def run(*more, api=wikis[0], code=0):
        options = "--dump", "enwiki-live", "--classes", "list.txt", "--best-guess"
        return cli("build", *options, "--api", api, *more, code=code)

    return run


def test_a_short_live_build_is_rendered_by_the_wiki(build, cli, monkeypatch):
    said = build().stderr
    assert "one article a request" in said and "(1): Samovar" in said
    assert rows()[1]["texts"] == ["A teapot is a pot for brewing tea."]
    assert "2 litres" in rows()[2]["texts"][0]
    assert rows()[0]["texts"] == ["The tench (Tinca tinca) is a species of fish of still waters."]
    cli("export", "--offline", "--best-guess")
    assert "still waters" in rows()[0]["texts"][0]
    with monkeypatch.context() as patched:  # Nobody asked for it, so its loss stops no export.
        patched.setenv("IMAGENET_WIKI_CACHE", "another-cache")
        assert "so we rendered them (3)" in cli("export", "--offline", "--best-guess").stderr
    assert (
        "lakes" in build("--render", "local").stdout.lower()
        and "still" not in rows()[0]["texts"][0]
    )


def test_names_texts_and_prompts_resume_and_are_rebuilt(build, cli, wikis, monkeypatch):
    asked = "--languages", "FR, zh,xx", "--texts"
    with running(Proxy(wikis[0])) as proxy:
        build("--render", "local", api=proxy.url)
        before = len(proxy.requests)
        proxy.faults[before + 2] = Reply(403)
        assert "to resume" in build(*asked, api=proxy.url, code=1).stderr
        assert (
            "No class has a name in xx"
            in build("--languages", "fr,xx", "--texts", api=proxy.url).stderr
        )
        # The failure may take with it the two requests that ran beside it.
        assert 3 + 1 <= sum("rest.php" in r.path for r in proxy.requests) <= 3 + 3
        assert names() == {("tench", "fr"): "tanche", ("teapot", "fr"): "théière"}
        tench = rows("languages")[0]
        assert tench["abstract"].endswith("Verte.") and tench["text"].endswith("Longue.")
        assert tench["url"].endswith(f"oldid={tench['revision_id']}")

        options = "--language", "fr", "--template", "une photo de {}."
        said = cli("export", "--prompts", "fr.json", *options, "--offline", "--best-guess").stderr
        assert "(1): samovar" in said
        wanted = ["une photo de tanche.", "La tanche est un poisson."]
        assert json.loads(Path("fr.json").read_bytes())["tanche"] == wanted
        by_place = "--prompts", "fr.json", *options, "--format", "clip-benchmark"
        assert "for its label" in cli("export", *by_place, code=1).stderr

        monkeypatch.setenv("IMAGENET_WIKI_CACHE", "another-cache")
        cli("rebuild", "imagenet-wiki", "--out", "again")
        assert rows("languages", "again") == rows("languages")
        assert "The cache lacks" in cli("export", "--offline", "--best-guess", code=1).stderr


def test_wikidata_gives_common_names_and_facts(build, cli, wikis, monkeypatch):
    with running(WithWikidata(wikis[0])) as server:
        monkeypatch.setenv("IMAGENET_WIKI_WIKIDATA", server.url)
        said = build("--languages", "es,it,de,zh", "--facts", api=server.url).stderr
        cli("rebuild", "imagenet-wiki", "--out", "again")
    assert "no item in Wikidata (2)" in said
    assert [*names().values()] == ["tenca", "tinca", "丁鱥鱼", "Teekanne"]
    tench, teapot, _ = rows()
    assert (tench["wikidata_ids"], tench["scientific_name"]) == (["Q1"], "Tinca tinca")
    assert (tench["taxonomy"]["genus"], teapot["taxonomy"]) == ("Tinca", None)
    assert tench["image_urls"][0].endswith("/A_tench.jpg?width=960")
    card = Path("imagenet-wiki/README.md").read_text()
    assert "CC0" in card and "has a licence of its" in card


def test_a_table_of_links_needs_no_network(cli):
    made_dumps.write_dump("dump.xml", {title: ENGLISH[title] for title in ("Tench", "Teapot")})
    Path("list.txt").write_text("tench\nteapot\n")
    sql = r"INSERT INTO `langlinks` VALUES (1,'fr','Tanche d\'étang'),(9,'fr','Autre'),"
    sql += "(1,'no','Suter'),(1,'be-x-old','Лінь'),(1,'es','Tinca tinca');"
    Path("links.sql.gz").write_bytes(gzip.compress(sql.encode()))
    options = (
        "--dump",
        "dump.xml",
        "--classes",
        "list.txt",
        "--offline",
        "--best-guess",
        "--languages",
        "all",
    )
    cli("build", *options, "--langlinks", "links.sql.gz")
    wanted = {"be-tarask": "лінь", "es": "Tinca tinca", "fr": "tanche d'étang", "nb": "suter"}
    assert names() == {("tench", code): name for code, name in wanted.items()}
    cli("export", "--prompts", "no.json", "--language", "no", "--offline")
    assert json.loads(Path("no.json").read_bytes()) == {"suter": ["suter"]}
    said = cli("export", "--prompts", "en.json", "--format", "clip-benchmark", "--offline").stderr
    assert "--dataset wds/list --dataset_root" in said
    Path("links.sql").write_text(sql[:-20])
    assert "cut short" in cli("build", *options, "--langlinks", "links.sql", code=1).stderr
    assert "no langlinks table" in cli("build", *options, "--langlinks", "list.txt", code=1).stderr


def test_a_french_list_gets_nothing_english(cli, wikis, pauses):
    Path("liste.txt").write_text("boot\ntinca\npéché\nthéière (objet)\n")
    cli("build", "--dump", "frwiki-live", "--api", wikis[1], "--classes", "liste.txt")
    boot, tinca, sin, teapot = rows()
    assert (boot["titles"], boot["gloss"], boot["ancestors"]) == (["Boot"], "", [])
    assert boot["prompts"] == ["boot", "Le Boot est un salon nautique."]
    assert (tinca["titles"], sin["titles"]) == (["Tanche"], [])
    assert teapot["prompts"][0] == "théière (objet)"


def test_names_in_another_script_are_not_taken_for_english(cli):
    Path("list.txt").write_text("金魚\nテンチ\n")
    said = cli("build", "--dump", "sample", "--classes", "list.txt", "--offline").stderr
    assert "are not English" in said and rows()[0]["prompts"] == ["金魚"]


@pytest.mark.parametrize(
    ("code", "title", "label", "name"),
    [
        ("fr", "Grue (oiseau)", "", "grue"),
        ("fr", "Gruidae", "grue", "grue"),
        ("fr", "Gruidae", "", "Gruidae"),
        ("de", "Weißer Hai", "", "Weißer Hai"),
        ("tr", "Istakoz", "", "ıstakoz"),
        ("es", "GPS de mano", "", "GPS de mano"),
        ("ja", "ツル（鳥）", "", "ツル"),
    ],
)
def test_a_name_is_as_its_language_writes_it(code, title, label, name):
    item = Item({code: label} if label else {}, {}, "", "", "", "")
    assert (
        name_in(code, title, item, NameEvidence(frozenset(), "A bird.", frozenset(), frozenset()))
        == name
    )


def test_a_taxon_with_one_label_for_all_languages_keeps_its_common_name():
    item = Item({"mul": "Tinca tinca"}, {"es": ["Tenca"]}, "Tinca tinca", "", "", "")
    evidence = NameEvidence(frozenset(["Tinca tinca"]), "", frozenset(), frozenset())
    assert [name_in(code, "", item, evidence) for code in ("es", "fr")] == ["tenca", ""]


@pytest.mark.parametrize(
    ("title", "label", "is_living"),
    [
        ("Panthera tigris", "", False),
        ("Panthera tigris", "panthera tigris", True),
        ("Panthera tigris altaica", "", True),
    ],
)
def test_a_scientific_name_keeps_its_capital(title, label, is_living):
    text = "The tiger (Panthera tigris) is a large cat."
    evidence = NameEvidence(frozenset(), text, frozenset(["tiger"]), frozenset(), is_living)
    assert name_in("es", title, Item({"es": label}, {}, "", "", "", ""), evidence) == title


class WithLuaErrors(Proxy):
    """The next `errors` renderings of the tench have one in the place of its template."""

    errors = 0

    def answer(self, request):
        reply = super().answer(request)
        if self.errors and b"still waters" in reply.body and "rest.php" in request.path:
            self.errors -= 1
            error = b"<strong class='error'><span class='scribunto-error'>No time.</span></strong>"
            return Reply(200, reply.body.replace(b"still waters", error))
        return reply


@pytest.mark.parametrize("errors, words", [(1, "of still waters."), (2, "of […].")])
def test_a_lua_error_is_neither_exported_nor_kept(build, cli, wikis, errors, words):
    with running(WithLuaErrors(wikis[0])) as proxy:
        proxy.errors = errors
        build(api=proxy.url)
        assert rows()[0]["texts"][0].endswith(words)
        cli("export", "--best-guess")
        assert rows()[0]["texts"][0].endswith("of still waters.")


def test_another_languages_wikipedia_is_not_taken_for_the_one_that_was_named(build, wikis):
    class French(Proxy):
        def answer(self, request):
            answer = json.loads(super().answer(request).body)
            answer["query"]["general"]["wikiid"] = "frwiki"
            return Reply(200, json.dumps(answer).encode())

    with running(French(wikis[1])) as proxy:
        assert "is the wiki frwiki, and not enwiki" in build(api=proxy.url, code=1).stderr
