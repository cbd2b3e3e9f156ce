import json
from pathlib import Path

PAGE = "A [[yak]] weighs {{cvt|500|kg}}.{{odd}}\n== Diet ==\nGrass."


def test_file(cli):
    Path("yak.wiki").write_text(PAGE, encoding="utf-8-sig", newline="\r\n")
    result = cli("text", "yak.wiki")
    assert result.stdout == "A yak weighs 500 kg (1,100 lb).\n\nDiet\n\nGrass.\n"
    assert "odd (1)" in result.stderr


def test_standard_input(cli):
    assert cli("text", "-", "--abstract", input=PAGE).stdout == "A yak weighs 500 kg (1,100 lb).\n"


def test_json(cli):
    result = json.loads(cli("text", "-", "--json", input=PAGE).stdout)
    assert result["sections"][1] == {"heading": "Diet", "level": 2, "paragraphs": ["Grass."]}
    assert result["dropped_templates"] == {"odd": 1}


def test_failures_name_the_file_and_the_cause(cli):
    Path("latin.wiki").write_bytes("кошка\nсобака".encode("cp1251"))
    Path("broken.wiki").write_text("<div>x" * 2000)
    assert "latin.wiki is not text in UTF-8" in cli("text", "latin.wiki", code=1).stderr
    assert "broken.wiki: the page is past the limit" in cli("text", "broken.wiki", code=1).stderr
    assert "absent.wiki: No such file" in cli("text", "absent.wiki", code=1).stderr


def test_html_and_language(cli):
    html = "<p>Un yack.</p><h2>Annexes</h2><p>Rien</p>"
    assert cli("text", "-", "--html", "--language", "fr", input=html).stdout == "Un yack.\n"
    assert cli("text", "-", "--language", "fr", input="{{unité|1.5|m}}").stdout == "1,5 m\n"
    assert "no rules for the language nl" in cli("text", "-", "--language", "nl", input="a").stderr


def test_the_wrong_markup_or_code_is_named(cli):
    assert "leave out --html" in cli("text", "-", "--html", input=PAGE, code=1).stderr
    assert "is JSON" in cli("text", "-", "--html", input='{"parse": {}}', code=1).stderr
    assert "Add --html" in cli("text", "-", input="<!DOCTYPE html><p>A yak.", code=1).stderr
    assert "'French'" in cli("text", "-", "--language", "French", input="a", code=1).stderr
