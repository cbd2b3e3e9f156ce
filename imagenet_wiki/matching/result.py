"""What the matcher says of a class, and where that is kept."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from imagenet_wiki.index.rows import Outline
from imagenet_wiki.support import replacing

MATCHES = "matches.parquet"
_CONFIDENCE = re.compile(
    r'\["(?:[^"\\]++|\\.)*+", ([^,]+)'
)  # in a packed candidate, after its title
_SCHEMA = pa.schema(
    [
        ("wnid", pa.string()),
        ("candidates", pa.list_(pa.string())),
        ("rejected", pa.list_(pa.string())),
        ("automatic", pa.bool_()),
        ("verdict", pa.string()),
        ("broader", pa.list_(pa.string())),
        ("candidates_before_links", pa.list_(pa.string())),
        ("automatic_before_links", pa.bool_()),
        ("is_disputed", pa.bool_()),
    ]
)


class Relation(StrEnum):
    """What an article is to a class."""

    SAME = "same"  # its own article
    BROADER = "broader"  # on a kind of thing that includes it
    SECTION = "section"  # One section of it is on the class, and only that is exported.


class ChosenBy(StrEnum):
    """What the choice of an article rests on."""

    PERSON = "person"
    LIST = "list"
    BOTH = "proposal and matcher"
    PROPOSAL = "proposal"
    MATCHER = "matcher"


@dataclass(frozen=True, slots=True)
class Candidate:
    """An article offered for a class, with its evidence."""

    title: str
    confidence: float  # 0 if the matcher did not rank it
    how: str = ""  # how it was found, in a few words
    opening: str = ""  # its first sentence, as plain text
    category_path: tuple[str, ...] = ()  # from the article up to a category tied to the class
    evidence: dict[str, float] = field(default_factory=dict)  # what each piece adds to its score
    rejected: str = ""  # the reason, if it was
    page_id: int = 0
    revision_id: int = 0
    categories: tuple[str, ...] = ()  # its first three
    relation: str = Relation.SAME
    section: str = ""  # its heading, where the relation is SECTION
    chosen_by: str = ChosenBy.MATCHER


def candidate_of(page: Outline, opening: str) -> Candidate:
    ids = page.page_id, page.revision_id
    return Candidate(page.title, 0, "", opening, (), {}, "", *ids, page.categories[:3])


@dataclass(frozen=True, slots=True)
class Match:
    candidates: Sequence[Candidate] = ()  # best first
    rejected: Sequence[Candidate] = ()
    automatic: bool = False  # whether the first candidate is sure enough to stand unreviewed
    verdict: str = ""  # why it is, or is not
    broader: Sequence[Candidate] = ()  # for a class that has no article of its own; at most one
    before_links: "Match | None" = None  # the matcher's own result, where a link has changed it
    is_disputed: bool = False  # whether its proposal and the matcher want different articles


class Packed(Sequence[Candidate]):
    """Candidates as JSON, read when asked for: most commands look at a class's first one only."""

    def __init__(self, records: list[str]):
        self.records = records

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> "Packed":
        if isinstance(candidates, Packed):
            return candidates
        fields = Candidate.__slots__
        return cls([json.dumps([getattr(c, name) for name in fields]) for c in candidates])

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return tuple(Packed(self.records[place]))
        values: Any = (tuple(v) if type(v) is list else v for v in json.loads(self.records[place]))
        return Candidate(*values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


def best_confidence(match: Match) -> float:
    """Of the first candidate, or 0. Sorting all the classes by it unpacks none."""
    ranked = match.candidates
    if isinstance(ranked, Packed) and ranked and (found := _CONFIDENCE.match(ranked.records[0])):
        return float(found[1])
    return ranked[0].confidence if ranked else 0


def save_matches(work: Path, matches: Mapping[str, Match]) -> None:
    columns = [
        list(matches),
        [Packed.of(match.candidates).records for match in matches.values()],
        [Packed.of(match.rejected).records for match in matches.values()],
        [match.automatic for match in matches.values()],
        [match.verdict for match in matches.values()],
        [Packed.of(match.broader).records for match in matches.values()],
        [m.before_links and Packed.of(m.before_links.candidates).records for m in matches.values()],
        [m.before_links and m.before_links.automatic for m in matches.values()],
        [match.is_disputed for match in matches.values()],
    ]
    with replacing(work / MATCHES) as temporary:
        table = pa.table(columns, schema=_SCHEMA)
        pq.write_table(table, temporary, write_statistics=False)


def load_matches(work: Path, sha256: str) -> Mapping[str, Match] | None:
    """None unless the file has this digest: it is damaged, or another build's."""
    data = (work / MATCHES).read_bytes() if (work / MATCHES).exists() else b""
    if hashlib.sha256(data).hexdigest() != sha256:
        return None
    columns = pq.ParquetFile(pa.BufferReader(data)).read().to_pydict().values()
    matches = {}
    for wnid, ranked, rejected, automatic, verdict, broader, own, is_sure, is_disputed in zip(
        *columns, strict=True
    ):
        before_links = None if own is None else Match(Packed(own), Packed(rejected), is_sure)
        matches[wnid] = Match(
            Packed(ranked),
            Packed(rejected),
            automatic,
            verdict,
            Packed(broader),
            before_links,
            is_disputed,
        )
    return matches
