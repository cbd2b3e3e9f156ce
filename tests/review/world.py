"""A small build whose matches are given, so that no test depends on the matcher's weights."""

import json
from dataclasses import replace
from pathlib import Path

from imagenet_wiki.matching.result import Candidate, Match
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.sources.source import Origin
from imagenet_wiki.workspace import Workspace, open_workspace, save_workspace
from tests.made_dumps import index_of, write_classes, write_dump

LOG = Path("curation/testwiki.jsonl")

# These are the ids of the five classes.
CRANE = "n00000001"
HOIST = "n00000002"
SORREL = "n00000003"
TENCH = "n00000004"
COSY = "n00000005"

PAGES = {
    "Crane (bird)": "'''Cranes''' are tall wading birds of marshes.\n==Dance==\nPairs leap.",
    "Crane (machine)": "A '''crane''' is a machine that lifts heavy loads.",
    "Crane": "'''Crane''' may refer to:\n* [[Crane (bird)]]\n* [[Hoist]]\n{{disambiguation}}",
    "Hoist": "A '''hoist''' raises things with a rope and a drum.",
    "Sorrel": "'''Sorrel''' is a sour herb grown in gardens.",
    "Sorrel (horse)": "A '''sorrel''' is a horse with a reddish coat.",
    "Tench": "The '''tench''' is a freshwater fish of weedy lakes.",
    "Tinca tinca": "#REDIRECT [[Tench]]",
    "Tea warmer": "A '''tea warmer''' is a padded cover for a teapot.",
    "Sorrel, Louisiana": "'''Sorrel''' is a village.",
}
# Each class has its id, names, definition, split and ancestors.
CLASSES = [
    (CRANE, "crane", "large long-necked wading bird", "train", "wading bird; animal"),
    (HOIST, "crane, derrick", "lifts and moves heavy objects", "train", "artifact"),
    (SORREL, "sorrel", "a horse of a brownish orange color", "validation", "horse; animal"),
    (TENCH, "tench", "freshwater game fish", "train", "fish; animal"),
    (COSY, "cosy", "keeps a teapot warm", "test", "artifact"),
]
BIRD = Candidate("Crane (bird)", 0.8, "by its title", "Cranes are tall.", ("Waders", "Animals"))
MATCHES = {
    CRANE: Match((BIRD, Candidate("Crane (machine)", 0.1))),
    HOIST: Match((Candidate("Crane (machine)", 0.6), BIRD, Candidate("Hoist", 0.1))),
    SORREL: Match((Candidate("Sorrel", 0.5), Candidate("Sorrel (horse)", 0.4))),
    TENCH: Match((Candidate("Tench", 0.99),), automatic=True),
}


def build(pages=PAGES, classes=CLASSES, matches=MATCHES, published=None, limitation="", names=None):
    """Leave a finished build in the current folder, without running the matcher.

    `pages` is wikitext by title. `matches` and `published`, a list of titles, are by class id. So
    is `names`, for classes whose name is not the first of their synonyms.
    """
    work = Path(".imagenet-wiki")
    index = index_of(write_dump("dump.xml", pages), work)
    loaded = load_classes(write_classes("classes.csv", classes))
    if names:
        loaded = [replace(c, written_name=names.get(c.wnid, "")) for c in loaded]
    matches = {c.wnid: matches.get(c.wnid, Match()) for c in loaded}
    origin = Origin("testwiki-20200101", date="2020-01-01", limitation=limitation)
    save_workspace(Workspace(work, LOG.parent, origin, index, loaded, published or {}, matches))


def reviewed():
    """Return the articles of each class that a person has decided, by class id."""
    choices = open_workspace().choices()
    return {wnid: choice.written for wnid, choice in choices.items() if choice.status == "reviewed"}


def logged():
    """Return the decision log's lines, parsed. There are none before the first answer."""
    if not LOG.exists():
        return []
    return [json.loads(line) for line in LOG.read_bytes().splitlines()]
