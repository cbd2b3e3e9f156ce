"""Matching a few classes against a few pages."""

from pathlib import Path

from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.meaning.loading import load_classes
from tests.made_dumps import index_of, write_classes, write_dump

CRANE = ("crane", "large long-necked wading bird of marshes", "wading bird; bird; animal")
BIRD = "'''Cranes''' are a family (Gruidae) of long-necked wading birds of marshes."


def in_categories(*names):
    return "\n" + "".join(f"[[Category:{name}]]" for name in names)


def settings_from(rules, method="ranked"):
    Path("rules.toml").write_text(rules, encoding="utf-8")
    return load_settings(method, Path("rules.toml"))


def classes_of(rows):
    """Return a class for each row of (names, gloss, ancestors). The ids are c0, c1 and so on."""
    listed = [(f"c{n}", names, gloss, "train", up) for n, (names, gloss, up) in enumerate(rows)]
    return load_classes(write_classes("classes.csv", listed))


def match_all(pages, rows, decided=None, rules="", method="ranked"):
    index = index_of(write_dump("dump.xml", pages))
    matches = match_classes(index, classes_of(rows), decided or {}, settings_from(rules, method))
    return list(matches.values())


def match(pages, row=CRANE, **options):
    return match_all(pages, [row], **options)[0]


def titles(candidates):
    return [candidate.title for candidate in candidates]


def by_title(candidates):
    return {candidate.title: candidate for candidate in candidates}
