"""What an export keeps for the next, which must give the same bytes as a first one."""

import shutil
from pathlib import Path

from imagenet_wiki.dataset import prompts
from imagenet_wiki.index import articles
from imagenet_wiki.sources.sample import SAMPLE_CLASSES, SAMPLE_DUMP


def files(out):
    return {p.relative_to(out): p.read_bytes() for p in Path(out).rglob("*") if p.is_file()}


def counted(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


def test_only_what_changed_is_done_again(cli, monkeypatch):
    shutil.copy(SAMPLE_DUMP, "dump.xml")
    options = ("--classes", SAMPLE_CLASSES, "--correspondences", "none", "--workers", "1")
    cli("build", "--dump", "dump.xml", *options)
    rendered = counted(monkeypatch, articles, "_render")
    prompted = counted(monkeypatch, prompts, "class_prompts")
    cli("decide", "cosy", "Teapot")
    cli("export", "--workers", "1")
    assert len(rendered) <= 1 and [c.names[0] for c, *_ in prompted] == ["cosy"]

    # In another dump, only the page whose text differs is rendered.
    rendered.clear()
    Path("dump.xml").write_bytes(SAMPLE_DUMP.read_bytes().replace(b"African relatives", b"Kin"))
    cli("build", "--dump", "dump.xml", *options)
    assert [given[2] for given in rendered] == ["Zebra"]
    cli("build", "--dump", "dump.xml", *options, "--work", "cold", "--out", "cold-out")
    assert files("cold-out") == files("imagenet-wiki")


def test_a_damaged_cache_or_another_renderer_changes_no_byte(cli, monkeypatch):
    cli("build", "--dump", "sample")
    first = files("imagenet-wiki")
    for damage in (lambda data: data.replace(b"striped", b"spotted"), lambda data: data[:50]):
        for path in Path(".imagenet-wiki/index").glob("*.sqlite"):
            path.write_bytes(damage(path.read_bytes()))
        cli("export")
        assert files("imagenet-wiki") == first
    cli("export")
    rendered = counted(monkeypatch, articles, "_render")
    monkeypatch.setattr(articles, "PARSER_VERSION", "another")
    cli("export", "--workers", "1")
    assert len(rendered) > 20
