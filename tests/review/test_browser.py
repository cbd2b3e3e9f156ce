"""The page, in a real browser."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from urllib.parse import parse_qs, urlsplit

import pyarrow.parquet as pq
from PIL import Image
from playwright.sync_api import expect

from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.review.web.exports import Exporter
from tests import made_dumps
from tests.review import world
from tests.review.browser import FIXED_TOKEN, Server, ServerProcess
from tests.review.page import click, give_name, go_to, pause, ping, press, says, shows, type_text
from tests.review.world import COSY, CRANE, HOIST, SORREL, TENCH, logged, reviewed


def test_by_key_with_undo_search_a_section_and_a_note(built, visit):
    with Server("--offline", "--reviewer", "ada") as server:
        page = visit(server.address)
        shows(page, CRANE)
        assert "token" not in page.url
        assert page.locator("mark.name").first.inner_text() == "Cranes"
        press(page, "c")
        says(page, "Pairs leap.", ".candidates")
        press(page, "Enter")
        shows(page, HOIST)
        assert logged()[0]["sections"] == ["Dance"]  # on disk before the next class appeared
        press(page, "m 3 1 Enter")
        shows(page, SORREL)
        press(page, "t")
        type_text(page, "not the herb\n")
        says(page, "ada: not the herb", ".notes")
        expect(page.locator("dialog")).to_be_hidden()
        press(page, "j b")
        shows(page, COSY)
        press(page, "a")
        says(page, "There is no candidate")
        type_text(page, "/tea wormer\n")
        says(page, "Tea warmer", ".candidates")
        press(page, "ArrowDown 1")
        says(page, "That was the last class", "main")
        press(page, "u")
        says(page, "Accept Tea warmer", "footer")
        press(page, "n")
        says(page, "That was the last class", "main")
    assert reviewed() == {
        CRANE: ("Crane (bird)#Dance",),
        HOIST: ("Hoist", "Crane (machine)"),
        SORREL: ("Sorrel (horse) [broader]",),
        COSY: (),
    }


def test_by_mouse_through_the_grids_to_the_table_and_an_export(built, visit):
    with Server("--offline", "--reviewer", "ada") as server:
        page = visit(server.address, width=768, height=1024)
        go_to(page, "Likely matches")
        expect(page.locator(".card")).to_have_count(2)
        page.locator(f".card[data-id={TENCH}]").click()
        click(page, "Confirm 1 match")
        says(page, "No class is left", "main")
        go_to(page, "Likely none")
        click(page, "Confirm no article for 1")
        says(page, "No class is left", "main")
        click(page, "Undo")
        expect(page.locator(".card")).to_have_count(1)
        assert [(line["wnid"], line["action"], line.get("via")) for line in logged()] == [
            (TENCH, "note", "grid"),
            (CRANE, "choose", "grid"),
            (COSY, "choose", "grid"),
            (COSY, "undo", None),
        ]
        go_to(page, "Review")
        shows(page, TENCH)  # It was clicked out.
        click(page, "No article")
        shows(page, HOIST)
        pause(page)
        page.get_by_role("button", name="Choose").nth(1).dblclick(delay=150)
        shows(page, SORREL)
        assert SORREL not in reviewed()

        go_to(page, "Dataset")
        says(page, "ada210", ".reviewers")
        page.get_by_label("Flag").select_option("shared")
        says(page, "2 classes", "footer")
        page.locator(".classes tbody a").first.click()
        shows(page, CRANE)
        click(page, "Read")
        click(page, "Choose this section")
        says(page, "Now: Crane (bird)#Dance, by ada", ".answer")
        page.go_back()
        click(page, "Export")
        click(page, "Export the dataset")
        says(page, "2 of 5 classes have text", "dialog")
        says(page, re.compile(r"ended .*\d:\d\d"), "dialog")
    rows = {row["wnid"]: row for row in pq.read_table("imagenet-wiki/data").to_pylist()}
    assert (rows[CRANE]["texts"], rows[TENCH]["texts"]) == (["Pairs leap."], [])


def test_a_lab_of_two_through_a_killed_server(built, visit):
    lab = ("--offline", "--host", "127.0.0.1")
    with ServerProcess(*lab, env={"IMAGENET_WIKI_TOKEN": FIXED_TOKEN}) as server:
        ada, bob = visit(server.address), visit(server.address)
        for page, name, first in ((ada, "ada", CRANE), (bob, "Bob Ö", HOIST)):
            give_name(page, name)
            shows(page, first)
        press(ada, "s")
        shows(ada, SORREL)
        press(bob, "1")
        shows(bob, COSY)
        server.kill()
        press(ada, "2")
        says(ada, "not confirmed")
        for page in (ada, bob):
            ping(page)
            says(page, "The server has gone", "#gone")
    assert reviewed() == {HOIST: ("Crane (machine)",)}
    with Server(*lab, port=server.port):
        for page in (ada, bob):
            ping(page)
            says(page, "0 of 3 done", "#progress")
            says(page, "The server is back")
        ada.reload()
        says(ada, "ada", "#reviewer")
        shows(ada, SORREL)
        press(bob, "u")
        says(bob, "Undid crane → Crane (machine)")
        click(bob, "Link")
        colleague = visit(bob.get_by_role("textbox").input_value())
        give_name(colleague, "cy")
        says(colleague, "Bob Ö has this class open", ".class")
    assert [line["by"] for line in logged()] == ["Bob Ö", "Bob Ö"] and not reviewed()


class Wiki(BaseHTTPRequestHandler):
    """A wiki's API that gives every title the same picture, as the PageImages extension would."""

    def do_GET(self):
        body = Path("photos/hat/0.png").read_bytes()
        if self.path.startswith("/w/api.php"):
            picture = {"source": f"http://{self.headers['Host']}/hat.png"}
            titles = parse_qs(urlsplit(self.path).query)["titles"][0].split("|")
            pages = [{"title": title, "thumbnail": picture} for title in titles]
            body = json.dumps({"query": {"pages": pages}}).encode()
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_markup_stays_text_and_pictures_load(visit, monkeypatch):
    markup = '<img src=x onerror="document.title=1"><b>hat</b>'
    Path("photos/hat").mkdir(parents=True)
    Image.new("RGB", (8, 8)).save("photos/hat/0.png")
    with ThreadingHTTPServer(("127.0.0.1", 0), Wiki) as wiki:
        Thread(target=wiki.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{wiki.server_port}"
        header = made_dumps.header().replace("https://test.invalid", site)
        monkeypatch.setattr(made_dumps, "header", lambda _: header)
        match = Match((Candidate(markup, 0.04, markup, markup, (markup,), {"new_sign": 2.0}),))
        world.build({markup: "A hat."}, [("hat", markup, markup, "train")], {"hat": match})
        with Server("--images", "photos", "--reviewer", markup) as server:
            page = visit(server.address)
            says(page, markup, ".candidate h3")
            says(page, "new sign", ".why")
            for picture in (".photos img", "img.lead"):
                expect(page.locator(picture)).to_have_js_property("naturalWidth", 8)
            press(page, "Enter")
            says(page, "No candidate is likely")
            press(page, "1")
            says(page, f"{markup} → {markup}")
            go_to(page, "Dataset")
            says(page, markup, "td.article")
            assert page.locator("b, img").count() == 0 and page.title() != "1"
        wiki.shutdown()


def test_the_table_follows_the_log_and_an_export_is_always_reported(built, visit, cli):
    cli("export", "--best-guess", "--workers", 1)
    with Server("--offline") as server:
        page = visit(server.link("/table?status=reviewed&utm_source=mail"))
        says(page, "0 classes", "footer")
        cli("decide", SORREL, "Sorrel (horse)", "--reviewer", "bob")
        ping(page)
        says(page, "Sorrel (horse)", ".classes")
        says(page, "bob1", ".reviewers")
        page.get_by_role("link", name="sorrel").focus()
        cli("decide", TENCH, "Tench", "--reviewer", "bob")
        ping(page)
        says(page, "bob2", ".reviewers")
        press(page, "Enter")
        shows(page, SORREL)
        go_to(page, "Dataset")
        click(page, "Link")
        assert "status=reviewed&token=" in page.get_by_role("textbox").input_value()
        click(page, "Close")
        click(page, "Clear the filters")
        says(page, "5 classes", "footer")

        click(page, "Export")
        expect(page.get_by_label("top candidate")).to_be_checked()
        with page.expect_download() as download:
            page.get_by_role("link", name="a list").click()
        assert "Crane (bird)" in Path(download.value.path()).read_text()
        Path("imagenet-wiki/README.md").write_text("Mine now.")
        click(page, "Export the dataset")
        says(page, "Exporting", "dialog")
        page.reload()
        ping(page)
        says(page, "The export failed", "#notice")


def test_the_table_counts_shared_texts_as_the_export_does(visit, cli, monkeypatch):
    broader = Candidate("Tench", 0.9, relation="broader")
    anchor = Candidate("Crane (bird)", 0.9, relation="section", section="No heading")
    dance = Candidate("Crane (bird)", 0.9, relation="section", section="Dance")
    matches = {COSY: Match(broader=(broader,)), SORREL: Match(broader=(anchor,))}
    world.build(matches=world.MATCHES | matches | {CRANE: Match((dance,), automatic=True)})
    with Server("--offline") as server:
        page = visit(server.link("/table?problem=leak"))
        says(page, "0 classes", "footer")
        report = json.loads(cli("export", "--broader", "--json", "--workers", 1).stdout)
        ping(page)
        assert report["shared_across_splits"] == 4
        says(page, "4 classes", "footer")
        says(page, "as exported with broader articles", ".summary")
        says(page, "Exported: Tench [broader]", ".classes")

        test_has_ended = Event()
        monkeypatch.setattr(Exporter, "_run", lambda *_: test_has_ended.wait())
        click(page, "Export")
        click(page, "Export the dataset")
        says(page, "Exporting", "dialog")
    says(page, "it is unknown whether the export has finished", "dialog")
    test_has_ended.set()


def test_a_class_goes_by_its_name_and_its_page_is_as_it_was_left(visit):
    hats = [(f"c{n}", f"hat{n}", "headwear", "train", "artifact") for n in range(50)]
    world.build(classes=world.CLASSES + hats, names={HOIST: "tower hoist"})
    with Server("--offline", HOIST) as server:
        page = visit(server.address)
        expect(page.locator(".class h1")).to_have_text("tower hoist")
        expect(page.locator(".names")).to_have_text("crane, derrick")
        press(page, "/ Tab")
        expect(page.get_by_role("searchbox")).to_have_value("tower hoist")

        click(page, "Show all")
        sibling = page.get_by_role("link", name="hat45")
        sibling.scroll_into_view_if_needed()
        place = sibling.bounding_box()
        sibling.click()
        shows(page, "c45")
        page.go_back()
        shows(page, HOIST)
        assert sibling.bounding_box() == place

        press(page, "3")
        says(page, "tower hoist → Hoist")
        go_to(page, "Dataset")
        page.get_by_label("Search", exact=True).fill("tower")
        expect(page.locator(".classes tbody a")).to_have_text(["tower hoist"])


def test_a_visit_leaves_the_queue_as_it_was(built, visit):
    with Server("--offline", "--host", "127.0.0.1") as server:
        page = visit(server.link("/class/absent"))
        page.get_by_role("textbox").wait_for()
        press(page, "Escape Escape")
        give_name(page, "ada")
        says(page, "This build has no class absent", "main")
        page.get_by_role("link", name="Go to the queue").click()
        shows(page, CRANE)
        press(page, "1")
        shows(page, HOIST)
        press(page, "m 3")
        type_text(page, "/derri")
        page.locator(".sharing a").first.click()
        shows(page, CRANE)
        press(page, "u")
        says(page, "Undid")
        press(page, "s")
        shows(page, HOIST)
        says(page, "Accept Hoist", "footer")
        expect(page.get_by_role("searchbox")).to_have_value("derri")


def test_two_auditors_end_with_one_result_and_can_return_to_what_they_skipped(visit):
    world.build(matches=dict.fromkeys([CRANE, HOIST, TENCH], world.MATCHES[TENCH]))
    with Server("--offline", "--audit", 3) as server:
        ada = visit(server.address)
        says(ada, "Accept Tench", "footer")
        bob = visit(server.address)
        says(bob, "Accept Tench", "footer")
        press(ada, "s Enter")
        says(ada, "You skipped 1.", "main")
        click(ada, "Go through the skipped classes")
        press(ada, "Enter")
        says(ada, "Audited precision: 100.0%", "main")
        press(bob, "n")
        ping(ada)
        for page in (ada, bob):
            says(page, "Audited precision: 66.7%", "main")
        expect(ada.locator("a[href^='/grid']:visible")).to_have_count(0)
