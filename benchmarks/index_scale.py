"""Time matching and title search on an index the size of the English Wikipedia's.

    python benchmarks/index_scale.py DATA FOLDER

The index is written directly (about 6 GB, kept in FOLDER for the next run): the testbed's own
pages, and made-up ones whose titles are drawn from the words of real titles and of ImageNet's
names, so that every class has rivals. Their openings are real.
It shows time and memory, not accuracy.
"""

import argparse
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from make_dump import ROOTS, real_pages, title_words
from measure import measure, python_call

from imagenet_wiki.classes.sets import taxonomy_for
from imagenet_wiki.decisions.titles import search_candidates
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.ingest import build_index, finish_index, index_folder
from imagenet_wiki.index.shards import SCHEMA, shard_path, write_shard
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import save_matches
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import progress
from imagenet_wiki.text.site import CATEGORY

PAGES_PER_SHARD = 20_000
QUERIES = ["tench", "golden retreiver", "great white shark", "crane bird", "spoon", "a", "sccooter"]

QUALIFIERS = ["(film)", "(album)", "(band)", "(surname)", "(genus)", "(tool)", "(town)", "(song)"]


def draw_titles(words: list[str], pages: int, rng: np.random.Generator) -> pa.Array:
    """Distinct titles of one to four words, a seventh of them with a qualifier."""
    vocabulary = pa.array([word.lower() for word in words])
    count = 2 * pages
    lengths = rng.choice([1, 2, 2, 3, 3, 3, 4, 4], count)
    parts = [
        vocabulary.take(pa.array(rng.integers(len(words), size=count), mask=lengths <= place))
        for place in range(4)
    ]
    qualifiers = pa.array(rng.integers(len(QUALIFIERS), size=count), mask=rng.random(count) > 1 / 7)
    parts.append(pa.array(QUALIFIERS).take(qualifiers))
    titles = pc.unique(pc.binary_join_element_wise(*parts, " ", null_handling="skip"))
    return pc.ascii_capitalize(titles.take(rng.permutation(len(titles))[:pages]))


def write_index(data: Path, work: Path, pages: int) -> None:
    """Of every 20 pages, 6 are articles, 9 redirects and 5 categories, with 35 category links."""
    dump = open_dump(data / "testbed")
    build_index(dump, work)
    folder = index_folder(dump, work)
    if Index(dump, work).counts["articles"] > pages // 10:
        return
    shards = sorted((folder / "shards").iterdir())
    real = pa.concat_tables(map(pq.read_table, shards)).combine_chunks()
    leads = real.filter(pc.field("redirect").is_null() & (pc.field("namespace") == 0))
    names = [word for c in load_classes("21k") for word in " ".join(c.names).split()]
    words = title_words(real_pages(data / "testbed")) + [word for word in names if word.isalpha()]
    rng = np.random.default_rng(0)
    titles = draw_titles(words, pages, rng)
    articles, categories = pages * 6 // 20, pages * 5 // 20
    # The real pages' categories join the graph, near its roots.
    known = pa.array(dict.fromkeys(ROOTS + pc.list_flatten(real["categories"]).to_pylist()))
    graph = pa.concat_arrays([known, titles[len(titles) - categories + len(known) :]])
    titles = pa.concat_arrays([titles[: len(titles) - categories], graph])

    with progress.bar("Writing the index", pages) as advance:
        for numbers in np.array_split(rng.permutation(pages), pages // PAGES_PER_SHARD):
            size = len(numbers)
            is_article, is_category = numbers < articles, numbers >= pages - categories
            links = np.where(is_category, 2, is_article * (4 + (rng.random(size) < 1 / 6)))
            # A parent is nearer the roots, except for one in a hundred: those close cycles.
            rank = np.repeat(
                np.where(is_category, numbers - (pages - categories), categories), links
            )
            share = np.where(rng.random(len(rank)) < 0.01, 1.2, rng.uniform(0.1, 0.9, len(rank)))
            share = np.where(rank == categories, rng.random(len(rank)), share)
            parents = graph.take(np.minimum(rank * share, categories - 1).astype(int))
            drawn = leads.take(pa.array(rng.integers(len(leads), size=size), mask=~is_article))
            title = titles.take(numbers)
            targets = pa.array(rng.integers(articles, size=size), mask=is_article | is_category)
            columns = {
                **dict(zip(drawn.column_names, drawn.columns, strict=True)),
                "shard": np.full(size, len(shards)),
                "row": np.arange(size),
                "key": pc.replace_substring_regex(pc.ascii_lower(title), r" \(.*\)$| ", ""),
                "title": title,
                "namespace": is_category * CATEGORY,
                "page_id": numbers + 10**6,
                "revision_id": np.zeros(size, int),  # so that a real page keeps its title
                "redirect": titles.take(targets),
                "categories": pa.ListArray.from_arrays(np.append(0, np.cumsum(links)), parents),
            }
            write_shard(folder, len(shards), pa.table(columns, schema=SCHEMA))
            shards.append(shard_path(folder, len(shards)))
            advance(size)
    report("sort the titles and categories", python_call(finish, folder))


def finish(folder: Path) -> None:
    finish_index(folder, sorted(folder.glob("shards/*.parquet")))


def match(data: Path, work: Path, classes: str) -> None:
    index = Index(open_dump(data / "testbed"), work)
    image_classes = load_classes(classes)
    settings = replace(load_settings(), taxonomy=taxonomy_for(image_classes))
    save_matches(work, match_classes(index, image_classes, {}, settings))


def report(step: str, command: list[object]) -> None:
    seconds, peak = measure(command)
    print(f"| {step} | {seconds:.0f} s | {peak / 1e9:.1f} GB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=20_000_000)
    parser.add_argument("--classes", nargs="*", default=["imagenet-wiki", "21k"])
    parser.add_argument("--against", type=Path, help="a checkout of another commit, to match too")
    args = parser.parse_args()

    work = args.folder / f"index-{args.pages}"
    print("| step | time | peak memory |\n|---|--:|--:|")
    write_index(args.data, work, args.pages)
    for classes in args.classes:
        arguments = args.data.resolve(), work.resolve(), classes
        if args.against:
            theirs = python_call(match, *arguments, checkout=args.against)
            report(f"match {classes} in {args.against}", theirs)
        report(f"match {classes}", python_call(match, *arguments))
    index = Index(open_dump(args.data / "testbed"), work)
    times = []
    for query in QUERIES:
        started = time.perf_counter()
        search_candidates(index, query)
        times.append(time.perf_counter() - started)
    print(
        f"| search, median and slowest | {statistics.median(times):.2f} s, {max(times):.2f} s | |"
    )
    print(index.counts)


if __name__ == "__main__":
    main()
