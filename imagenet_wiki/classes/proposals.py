"""Reading proposals: the title that someone expects a class's article to have.

A proposal is only evidence for the matcher, and decides nothing by itself. The package comes with
model-labelled proposals for ImageNet's classes, and `--proposals` takes a table of the user's own.
docs/matching.md describes its columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from imagenet_wiki.classes.correspondences import key_by_class_id
from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.support import Error, Row, join_first_few, read_table, say

# The value of `--proposals` that selects those that come with the package.
BUNDLED = "bundled"

# A proposal's relation says what the proposed article is to the class.
SAME = "same"  # It is the class's own article.
SECTION = "section"  # One of its sections is on the class.
BROADER = "broader"  # It is on a kind of thing that includes the class.
NONE = "none"  # No article is expected. This is also the word in `--proposals none`.
RELATIONS = (SAME, SECTION, BROADER, NONE)

COLUMNS = ("wnid", "title", "second_title", "relation", "sure", "plain_name")
# The first of these columns that a table has says which class a row is for.
_CLASS_COLUMNS = ("wnid", "id", "class", "name")
_BOOLEAN_BY_WORD = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
# MediaWiki allows a title 255 bytes.
_MAX_TITLE_CHARACTERS = 255
# A wheel carries the bundled file beside this module, and a checkout keeps it with the logs.
_BUNDLED_PATHS = (
    Path(__file__).with_name("proposals.tsv"),
    Path(__file__).parents[2] / "curation/proposals.tsv",
)


@dataclass(frozen=True, slots=True)
class Proposal:
    titles: tuple[str, ...]  # what the one article may be called, likeliest first; empty for NONE
    relation: str = SAME  # one of RELATIONS
    is_sure: bool = False  # whether the proposal's author was sure of it
    section: str = ""  # the heading, where the relation is SECTION
    plain_name: str = ""  # a clearer name for the class, where its first name would mislead


Proposals = dict[str, Proposal]  # by class id


def load_proposals(given: str | Path, classes: Sequence[ImageClass]) -> Proposals:
    """Return the proposals for these classes, by class id.

    `given` is the value of `--proposals`: "bundled", "none" or the path of a table. A class gets a
    bundled proposal only if its list gives its WordNet id, and never by an inferred meaning.
    """
    if given == NONE:
        return {}
    if given == BUNDLED:
        return {
            c.wnid: bundled_proposals()[c.synset]
            for c in classes
            if c.synset and c.synset in bundled_proposals()
        }
    if not Path(given).exists():
        raise Error(f"--proposals {given} is neither `bundled`, `none` nor a file.")
    return key_by_class_id(read_proposals(Path(given)), classes, str(given))


@cache
def bundled_proposals() -> Proposals:
    """Return the proposals that come with the package, by WordNet id."""
    return read_proposals(next(path for path in _BUNDLED_PATHS if path.is_file()))


def read_proposals(path: Path) -> Proposals:
    """Read a table of proposals. Return them keyed by the id or name that each row gives."""
    headers = [[class_column, "title"] for class_column in _CLASS_COLUMNS]
    rows = read_table(path, *headers)
    if not rows:
        raise Error(f"{path} has no proposals. It needs the header {', '.join(COLUMNS)}.")
    columns = list(rows[0].cells)
    class_column = next(column for column in _CLASS_COLUMNS if column in columns)
    unused = [column for column in columns if column and column not in (*COLUMNS, class_column)]
    if unused:
        say(
            f"{path}: not used: {join_first_few(unused)}. The columns that are read: "
            f"{', '.join(COLUMNS)}."
        )

    proposals: Proposals = {}
    for row in rows:
        place = f"{path}, line {row.line}"
        class_id = row.cells[class_column]
        if not class_id:
            raise Error(f"{place}: it names no class.")
        proposal = _parse_row(row, place)
        if class_id in proposals and proposals[class_id] != proposal:
            raise Error(f"{place}: {class_id} has another proposal further up.")
        proposals[class_id] = proposal
    return proposals


def _parse_row(row: Row, place: str) -> Proposal:
    """Turn a row into a proposal, or raise Error. `place` names the file and line in messages."""
    cells = dict.fromkeys(COLUMNS, "") | row.cells
    title, section = _split_off_section(cells["title"])
    relation = cells["relation"].lower() or _implied_relation(title, section)
    if relation not in RELATIONS:
        raise Error(f"{place}: it needs a title, or one of the relations {', '.join(RELATIONS)}.")
    if bool(title) == (relation == NONE):
        raise Error(f"{place}: every relation but `none` needs a title, and `none` takes none.")
    if bool(section) != (relation == SECTION):
        raise Error(
            f"{place}: the relation `section` and a title like Article#Heading go together."
        )

    is_sure = _BOOLEAN_BY_WORD.get(cells["sure"].lower() or "no")
    if is_sure is None:
        raise Error(f"{place}: `sure` is yes or no, and not {cells['sure'][:40]!r}.")

    second_title, _ = _split_off_section(cells["second_title"])
    titles = tuple(filter(None, (title, second_title))) if title else ()
    if any(len(title) > _MAX_TITLE_CHARACTERS for title in titles):
        raise Error(f"{place}: a title may have at most {_MAX_TITLE_CHARACTERS} characters.")
    return Proposal(titles, relation, is_sure, section, cells["plain_name"])


def _split_off_section(cell: str) -> tuple[str, str]:
    """Split `Article#Heading` into the title and the heading, which is "" if there is none."""
    title, _, section = cell.partition("#")
    return title.strip(), section.strip()


def _implied_relation(title: str, section: str) -> str:
    """Return the relation of a row that states none, or "" if it has no title to go by."""
    if section:
        return SECTION
    return SAME if title else ""
