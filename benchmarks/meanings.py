"""How often a bare name gets a stated meaning, and how often that is not the right synset.

python -m benchmarks.meanings DATA
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from imagenet_wiki.classes.sets import wnids_in_set
from imagenet_wiki.classes.wordnet import open_wordnet
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import progress

Named = list[tuple[str, str]]  # each name with its wnid


def lists(data: Path) -> dict[str, list[Named]]:
    tree, chance = open_wordnet(offline=True), random.Random(0)
    ilsvrc, everything = wnids_in_set("1k"), wnids_in_set("21k")
    written = json.loads((data / "class-lists" / "openai_imagenet_names.json").read_bytes())

    def named(wnids: list[str]) -> Named:
        return [(tree.names(int(wnid[1:]))[0], wnid) for wnid in wnids]

    def by_any_name(wnids: list[str]) -> Named:
        return [(chance.choice(tree.names(int(w[1:]))[:2]), w) for w in wnids]

    below: dict[int, list[str]] = {}
    for wnid in everything:
        for up in tree.lineage(int(wnid[1:]))[1:]:
            below.setdefault(up, []).append(wnid)
    kinds = chance.sample([of for of in below.values() if 30 <= len(of) <= 300], 60)
    return {
        "ILSVRC's first names, in order": [named(ilsvrc)],
        "OpenAI's names for them": [list(zip(written, ilsvrc, strict=True))],
        "random lists of 30 of them": [by_any_name(chance.sample(ilsvrc, 30)) for _ in range(40)],
        "lists of 12 of one kind": [by_any_name(chance.sample(of, 12)) for of in kinds],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as scratch, progress.silenced():
        for heading, samples in lists(parser.parse_args().data).items():
            pairs = []
            for sample in samples:
                (path := Path(scratch, "names.json")).write_text(json.dumps([n for n, _ in sample]))
                pairs += zip(load_classes(path, offline=True), sample, strict=True)
            stated = [c.meaning == wnid for c, (_, wnid) in pairs if c.meaning]
            first = sum(c.guesses[0].wnid == wnid for c, (_, wnid) in pairs if c.guesses)
            print(
                f"{heading}: {len(stated) / len(pairs):.1%} stated, {stated.count(False)} of "
                f"{len(pairs):,} with another synset; the first guess is right for "
                f"{first / len(pairs):.1%}"
            )


if __name__ == "__main__":
    main()
