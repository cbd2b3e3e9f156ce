"""The matcher's result for a class, and the file in the work folder that keeps all the results."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from imagenet_wiki.index.rows import Outline
from imagenet_wiki.support import atomic_write

MATCHES = "matches.parquet"  # in the work folder

# The most candidates that a Match keeps, and likewise the most rejected pages.
MAX_KEPT_CANDIDATES = 10
# No confidence is 1, so that `--threshold 1` accepts nothing.
MAX_CONFIDENCE = 0.9999
# A reviewer sees a candidate's first few categories, which is enough to tell its subject.
_SHOWN_CATEGORIES = 3


class Relation(StrEnum):
    """How an article relates to a class."""

    SAME = "same"  # It is the class's own article.
    BROADER = "broader"  # It is about a kind of thing that includes the class.
    SECTION = "section"  # One section of it is about the class, and only that is exported.


class ChosenBy(StrEnum):
    """Who or what chose an article for a class."""

    PERSON = "person"
    LIST = "list"
    BOTH = "proposal and matcher"
    PROPOSAL = "proposal"
    MATCHER = "matcher"
    NEAREST = "model-labelled list"


@dataclass(frozen=True, slots=True)
class Candidate:
    """An article that is offered for a class, with the evidence for it."""

    title: str
    confidence: float  # from 0 to 1; 0 if the matcher did not rank it
    how: str = ""  # how it was found, in a few words
    opening: str = ""  # its first sentence, as plain text
    category_path: tuple[str, ...] = ()  # from the article up to a category that suits the class
    evidence: dict[str, float] = field(default_factory=dict)  # each signal's points in its score
    rejected: str = ""  # why it was rejected, if it was
    page_id: int = 0
    revision_id: int = 0
    categories: tuple[str, ...] = ()  # only its first few
    relation: str = Relation.SAME
    section: str = ""  # the heading, where the relation is SECTION
    chosen_by: str = ChosenBy.MATCHER


@dataclass(frozen=True, slots=True)
class Match:
    """All that the matcher has to say about one class."""

    candidates: Sequence[Candidate] = ()  # best first
    rejected: Sequence[Candidate] = ()
    automatic: bool = False  # whether the first candidate is sure enough to need no review
    verdict: str = ""  # why it is automatic, or why not
    broader: Sequence[Candidate] = ()  # at most one substitute, in case it has no article
    # A link is a title that other people have tied to the class, as through Wikidata (linked.py).
    # Where one has changed the match, this is the matcher's own result.
    before_links: "Match | None" = None
    is_disputed: bool = False  # whether its proposal and the matcher want different articles


def candidate_of(page: Outline, opening: str) -> Candidate:
    """Return the page as a candidate that is not ranked yet. `opening` is its first sentence."""
    return Candidate(
        title=page.title,
        confidence=0,
        opening=opening,
        page_id=page.page_id,
        revision_id=page.revision_id,
        categories=page.categories[:_SHOWN_CATEGORIES],
    )


def score_of(candidate: Candidate) -> float:
    """Return the sum of a ranked candidate's points."""
    return sum(candidate.evidence.values())


def best_confidence(match: Match) -> float:
    """Return the confidence of the first candidate, or 0 if there is none."""
    return match.candidates[0].confidence if match.candidates else 0


_CANDIDATE_JSON = TypeAdapter(Candidate)
_JSON_LINES = pa.binary()  # a line for each candidate
_SCHEMA = pa.schema(
    [
        ("wnid", pa.string()),
        ("candidates", _JSON_LINES),
        ("rejected", _JSON_LINES),
        ("automatic", pa.bool_()),
        ("verdict", pa.string()),
        ("broader", _JSON_LINES),
        ("is_disputed", pa.bool_()),
        ("candidates_before_links", _JSON_LINES),  # null unless a link has changed the match
        ("automatic_before_links", pa.bool_()),
    ]
)


class _LazyCandidates(Sequence[Candidate]):
    """Saved candidates, which act as a tuple, but are parsed only when they are asked for.

    Most commands read only each class's first candidate. Parsing them all makes a review of
    21,000 classes start about 40% more slowly.
    """

    def __init__(self, json_lines: bytes):
        self._lines = json_lines.splitlines()

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[Candidate]:
        return map(_CANDIDATE_JSON.validate_json, self._lines)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return tuple(map(_CANDIDATE_JSON.validate_json, self._lines[position]))
        return _CANDIDATE_JSON.validate_json(self._lines[position])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


def save_matches(work: Path, matches: Mapping[str, Match]) -> None:
    """Write the matches, which are keyed by class id, to the work folder."""
    rows = [_row_from_match(wnid, match) for wnid, match in matches.items()]
    with atomic_write(work / MATCHES) as temporary:
        pq.write_table(pa.Table.from_pylist(rows, _SCHEMA), temporary, write_statistics=False)


def load_matches(work: Path, sha256: str) -> Mapping[str, Match] | None:
    """Return the matches that are saved in the work folder, by class id.

    Return None unless the file has the digest `sha256`: it is then missing, damaged, or
    another build's.
    """
    path = work / MATCHES
    data = path.read_bytes() if path.exists() else b""
    if hashlib.sha256(data).hexdigest() != sha256:
        return None
    rows = pq.ParquetFile(pa.BufferReader(data)).read().to_pylist()
    return {row["wnid"]: _match_from_row(row) for row in rows}


def _row_from_match(wnid: str, match: Match) -> dict[str, Any]:
    """Return a class's row of the saved table."""
    row = {
        "wnid": wnid,
        "candidates": _as_json_lines(match.candidates),
        "rejected": _as_json_lines(match.rejected),
        "automatic": match.automatic,
        "verdict": match.verdict,
        "broader": _as_json_lines(match.broader),
        "is_disputed": match.is_disputed,
    }
    if match.before_links:
        row["candidates_before_links"] = _as_json_lines(match.before_links.candidates)
        row["automatic_before_links"] = match.before_links.automatic
    return row


def _match_from_row(row: dict[str, Any]) -> Match:
    """Return the match that a row of the saved table holds."""
    rejected = _LazyCandidates(row["rejected"])
    before_links = None
    if row["candidates_before_links"] is not None:
        before_links = Match(
            candidates=_LazyCandidates(row["candidates_before_links"]),
            rejected=rejected,
            automatic=row["automatic_before_links"],
        )
    return Match(
        candidates=_LazyCandidates(row["candidates"]),
        rejected=rejected,
        automatic=row["automatic"],
        verdict=row["verdict"],
        broader=_LazyCandidates(row["broader"]),
        before_links=before_links,
        is_disputed=row["is_disputed"],
    )


def _as_json_lines(candidates: Sequence[Candidate]) -> bytes:
    lines = (_CANDIDATE_JSON.dump_json(item, exclude_defaults=True) for item in candidates)
    return b"\n".join(lines)
