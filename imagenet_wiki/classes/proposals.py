"""Proposals: the title that someone expects a class's article to have. They are only evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.correspondences import for_classes
from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.support import Error, Row, read_table, say, some

BUNDLED = "bundled"
SAME, SECTION, BROADER, NONE = RELATIONS = ("same", "section", "broader", "none")
COLUMNS = ("wnid", "title", "second_title", "relation", "sure", "plain_name")

_ID_COLUMNS = ("wnid", "id", "class", "name")
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_LONGEST_TITLE = 255
# A wheel carries the file beside this one; a checkout keeps it with the logs.
_PLACES = (
    Path(__file__).with_name("proposals.tsv"),
    Path(__file__).parents[2] / "curation/proposals.tsv",
)


@dataclass(frozen=True, slots=True)
class Proposal:
    titles: tuple[str, ...]  # that one article may go by, the likeliest first; none for NONE
    relation: str = SAME
    is_sure: bool = False
    section: str = ""
    plain_name: str = ""  # where the class's first name would mislead


Proposals = dict[str, Proposal]  # by class


def load_proposals(given: str | Path, classes: Sequence[ImageClass]) -> Proposals:
    """Ours serve only a class that its list ties to WordNet, and no meaning that was guessed."""
    if given == NONE:
        return {}
    if given == BUNDLED:
        ours = bundled_proposals() if any(c.synset for c in classes) else {}
        return {c.wnid: ours[c.synset] for c in classes if c.synset in ours}
    if not Path(given).exists():
        raise Error(f"--proposals {given} is neither `bundled`, `none` nor a file.")
    return for_classes(read_proposals(Path(given)), classes, str(given))


@cache
def bundled_proposals() -> Proposals:
    return read_proposals(next(path for path in _PLACES if path.is_file()))


def read_proposals(path: Path) -> Proposals:
    rows = read_table(path, *([column, "title"] for column in _ID_COLUMNS))
    if not rows:
        raise Error(f"{path} has no proposals. It needs the header {', '.join(COLUMNS)}.")
    key = next(column for column in _ID_COLUMNS if column in rows[0].cells)
    if unused := [name for name in rows[0].cells if name and name not in (*COLUMNS, key)]:
        say(f"{path}: not used: {some(unused)}. The columns that are read: {', '.join(COLUMNS)}.")
    proposals: Proposals = {}
    for row in rows:
        try:
            if not (wnid := row.cells[key]):
                raise ValueError("it names no class")
            if proposals.setdefault(wnid, proposal := _proposal(row)) != proposal:
                raise ValueError(f"{wnid} has another proposal further up")
        except ValueError as error:
            raise Error(f"{path}, line {row.line}: {error}.") from None
    return proposals


def _proposal(row: Row) -> Proposal:
    cell = dict.fromkeys(COLUMNS, "") | row.cells
    title, _, section = map(str.strip, cell["title"].partition("#"))
    relation = cell["relation"].lower() or (SECTION if section else SAME if title else "")
    if relation not in RELATIONS:
        raise ValueError(f"it needs a title, or one of the relations {', '.join(RELATIONS)}")
    if bool(title) == (relation == NONE):
        raise ValueError("every relation but `none` needs a title, and `none` takes none")
    if bool(section) != (relation == SECTION):
        raise ValueError("the relation `section` and a title like Article#Heading go together")
    if (is_sure := _YES_OR_NO.get(cell["sure"].lower() or "no")) is None:
        raise ValueError(f"`sure` is yes or no, and not {cell['sure'][:40]!r}")
    titles = (title, cell["second_title"].partition("#")[0].strip()) if title else ()
    if any(len(title) > _LONGEST_TITLE for title in titles):
        raise ValueError(f"no title has over {_LONGEST_TITLE} characters")
    return Proposal(tuple(filter(None, titles)), relation, is_sure, section, cell["plain_name"])
