"""What the matcher says of a class."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from imagenet_wiki.files import replacing


@dataclass(frozen=True)
class Candidate:
    title: str
    confidence: float
    how: str = ""  # how it was found, in a few words
    opening: str = ""  # its first sentence, as plain text
    category_path: tuple[str, ...] = ()  # from the article up to a category tied to the class
    evidence: dict[str, float] = field(default_factory=dict)
    rejected: str = ""  # the reason, if it was


@dataclass(frozen=True)
class Match:
    candidates: tuple[Candidate, ...] = ()  # best first
    rejected: tuple[Candidate, ...] = ()
    automatic: bool = False  # whether the first candidate is sure enough to stand unreviewed


def save_matches(work: Path, matches: Mapping[str, Match]) -> None:
    with replacing(work / "matches.json") as temporary:
        temporary.write_text(json.dumps({k: asdict(m) for k, m in matches.items()}), "utf-8")


def load_matches(work: Path) -> Mapping[str, Match]:
    def candidates(records: list[dict]) -> tuple[Candidate, ...]:
        return tuple(
            Candidate(**{**r, "category_path": tuple(r["category_path"])}) for r in records
        )

    return {
        wnid: Match(candidates(m["candidates"]), candidates(m["rejected"]), m["automatic"])
        for wnid, m in json.loads((work / "matches.json").read_bytes()).items()
    }
