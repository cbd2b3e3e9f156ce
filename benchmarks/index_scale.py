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
from make_dump import ROOT_CATEGORIES, real_pages, title_words
from measure import measure, python_call

from imagenet_wiki.classes.wordnet import taxonomy_for
from imagenet_wiki.decisions.candidates import search_candidates
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.index.ingest import build_index, finish_index, index_folder
from imagenet_wiki.index.shards import SCHEMA, write_shard
from imagenet_wiki.index.store import Index
from imagenet_wiki.matching.matcher import match_classes
from imagenet_wiki.matching.result import save_matches
from imagenet_wiki.matching.rules import load_settings
from imagenet_wiki.meaning.loading import load_classes
from imagenet_wiki.support import progress
from imagenet_wiki.text.site import ARTICLE, CATEGORY

QUERIES = ["tench", "golden retreiver", "great white shark", "crane bird", "spoon", "a", "sccooter"]

PAGES_PER_SHARD = 20_000
# Made-up pages get their ids from here on.
FIRST_PAGE_ID = 10**6
# Of every 20 pages, the other 9 are redirects.
ARTICLES_PER_20_PAGES = 6
CATEGORIES_PER_20_PAGES = 5
# These make 35 category links for every 20 pages.
PARENTS_PER_CATEGORY = 2
CATEGORIES_PER_ARTICLE = 4
EXTRA_CATEGORY_SHARE = 1 / 6  # articles that are in one more
# A category's parent is nearer the roots, except for this share of the links, which close cycles.
CYCLE_SHARE = 0.01
# A parent's place in the list of categories, as a multiple of its child's place.
PARENT_PLACE_RANGE = (0.1, 0.9)
CYCLE_PARENT_PLACE = 1.2

# A title's number of words is drawn from these.
TITLE_LENGTHS = [1, 2, 2, 3, 3, 3, 4, 4]
QUALIFIERS = ["(film)", "(album)", "(band)", "(surname)", "(genus)", "(tool)", "(town)", "(song)"]
QUALIFIED_TITLE_SHARE = 1 / 7


def draw_titles(words: list[str], count: int, rng: np.random.Generator) -> pa.Array:
    """Return `count` distinct random titles of one to four of `words`, some with a qualifier."""
    vocabulary = pa.array([word.lower() for word in words])
    # We draw twice as many as we need, since some will be the same.
    draws = 2 * count
    lengths = rng.choice(TITLE_LENGTHS, draws)
    # Each column holds one word of every title, and is null where the title has no such word.
    columns = []
    for place in range(max(TITLE_LENGTHS)):
        word_numbers = pa.array(rng.integers(len(words), size=draws), mask=lengths <= place)
        columns.append(vocabulary.take(word_numbers))
    qualifier_numbers = rng.integers(len(QUALIFIERS), size=draws)
    is_unqualified = rng.random(draws) > QUALIFIED_TITLE_SHARE
    columns.append(pa.array(QUALIFIERS).take(pa.array(qualifier_numbers, mask=is_unqualified)))
    titles = pc.unique(pc.binary_join_element_wise(*columns, " ", null_handling="skip"))
    return pc.ascii_capitalize(titles.take(rng.permutation(len(titles))[:count]))


class MadeUpPages:
    """The made-up pages, numbered from 0: first the articles, then redirects, then categories.

    `real_rows` is the table of the testbed's shards, and `words` are what titles are made of.
    """

    def __init__(self, real_rows: pa.Table, words: list[str], count: int, rng: np.random.Generator):
        self._rng = rng
        is_article = pc.field("redirect").is_null() & (pc.field("namespace") == ARTICLE)
        self._real_articles = real_rows.filter(is_article)
        self._article_count = count * ARTICLES_PER_20_PAGES // 20
        self._category_count = count * CATEGORIES_PER_20_PAGES // 20
        self._first_category = count - self._category_count

        titles = draw_titles(words, count, rng)
        categories_start = len(titles) - self._category_count
        # The real pages' categories join the graph near its roots, which come first.
        real_categories = pc.list_flatten(real_rows["categories"]).to_pylist()
        known = pa.array(dict.fromkeys(ROOT_CATEGORIES + real_categories))
        self._categories = pa.concat_arrays([known, titles[categories_start + len(known) :]])
        self._titles = pa.concat_arrays([titles[:categories_start], self._categories])

    def shard(self, shard_number: int, page_numbers: np.ndarray) -> pa.Table:
        """Return the table of a shard that holds the pages with these numbers."""
        size = len(page_numbers)
        is_article = page_numbers < self._article_count
        is_category = page_numbers >= self._first_category
        categories = self._draw_categories(page_numbers, is_article, is_category)
        # An article takes its opening, and every column that is not set below, from a real one.
        model_rows = self._rng.integers(len(self._real_articles), size=size)
        models = self._real_articles.take(pa.array(model_rows, mask=~is_article))
        targets = self._rng.integers(self._article_count, size=size)
        titles = self._titles.take(page_numbers)
        columns = {
            **dict(zip(models.column_names, models.columns, strict=True)),
            "shard": np.full(size, shard_number),
            "row": np.arange(size),
            # A key is its title in lower case, without the qualifier and the spaces.
            "key": pc.replace_substring_regex(pc.ascii_lower(titles), r" \(.*\)$| ", ""),
            "title": titles,
            "namespace": np.where(is_category, CATEGORY, ARTICLE),
            "page_id": page_numbers + FIRST_PAGE_ID,
            # Where a real page has the same title, its later revision wins.
            "revision_id": np.zeros(size, int),
            "redirect": self._titles.take(pa.array(targets, mask=is_article | is_category)),
            "categories": categories,
        }
        return pa.table(columns, schema=SCHEMA)

    def _draw_categories(
        self, page_numbers: np.ndarray, is_article: np.ndarray, is_category: np.ndarray
    ) -> pa.ListArray:
        """Return a random list of the categories that each page is in. A redirect is in none."""
        has_extra = self._rng.random(len(page_numbers)) < EXTRA_CATEGORY_SHARE
        article_links = np.where(is_article, CATEGORIES_PER_ARTICLE + has_extra, 0)
        link_counts = np.where(is_category, PARENTS_PER_CATEGORY, article_links)
        # This is a page's place in the list of categories. An article counts as after its end.
        places = np.where(is_category, page_numbers - self._first_category, self._category_count)

        # From here on, each array has an item for every link.
        child_places = np.repeat(places, link_counts)
        total = len(child_places)
        closes_cycle = self._rng.random(total) < CYCLE_SHARE
        usual_factors = self._rng.uniform(*PARENT_PLACE_RANGE, total)
        factors = np.where(closes_cycle, CYCLE_PARENT_PLACE, usual_factors)
        # An article may be in any category.
        factors = np.where(child_places == self._category_count, self._rng.random(total), factors)
        parent_places = np.minimum(child_places * factors, self._category_count - 1).astype(int)
        list_starts = np.append(0, np.cumsum(link_counts))
        return pa.ListArray.from_arrays(list_starts, self._categories.take(parent_places))


def write_index(data: Path, work: Path, page_count: int) -> None:
    """Index the testbed in `work`, and add `page_count` made-up pages unless it has them already.

    `data` is the folder that holds testbed/. The final sort is timed, and printed as a table's row.
    """
    dump = open_dump(data / "testbed")
    build_index(dump, work)
    has_made_up_pages = Index(dump, work).counts["articles"] > page_count // 10
    if has_made_up_pages:
        return
    folder = index_folder(dump, work)
    real_shards = sorted((folder / "shards").iterdir())
    real_rows = pa.concat_tables(map(pq.read_table, real_shards)).combine_chunks()
    words = title_words(real_pages(data / "testbed")) + class_name_words()
    rng = np.random.default_rng(0)
    pages = MadeUpPages(real_rows, words, page_count, rng)

    groups = np.array_split(rng.permutation(page_count), page_count // PAGES_PER_SHARD)
    with progress.bar("Writing the index", page_count) as advance:
        for shard_number, page_numbers in enumerate(groups, start=len(real_shards)):
            write_shard(folder, shard_number, pages.shard(shard_number, page_numbers))
            advance(len(page_numbers))
    report("sort the titles and categories", python_call(sort_shards, folder))


def class_name_words() -> list[str]:
    """Return the words of all ImageNet-21k's names that are only letters, with repeats."""
    names = [name for image_class in load_classes("21k") for name in image_class.names]
    return [word for word in " ".join(names).split() if word.isalpha()]


def sort_shards(folder: Path) -> None:
    """Do the last step of a scan for the index in `folder`: sort its shards into tables."""
    finish_index(folder, sorted(folder.glob("shards/*.parquet")))


def match(data: Path, work: Path, classes: str) -> None:
    """Match the class set named `classes` against the index in `work`, and save the matches."""
    index = Index(open_dump(data / "testbed"), work)
    image_classes = load_classes(classes)
    settings = replace(load_settings(), taxonomy=taxonomy_for(image_classes))
    save_matches(work, match_classes(index, image_classes, {}, settings))


def report(step: str, command: list[object]) -> None:
    """Run a command, and print its time and peak memory as the table's row for `step`."""
    seconds, peak_bytes = measure(command)
    print(f"| {step} | {seconds:.0f} s | {peak_bytes / 1e9:.1f} GB |")


def report_search(index: Index) -> None:
    """Search the titles for each of QUERIES, and print the median and slowest time as a row."""
    times = []
    for query in QUERIES:
        started = time.perf_counter()
        search_candidates(index, query)
        times.append(time.perf_counter() - started)
    median = statistics.median(times)
    print(f"| search, median and slowest | {median:.2f} s, {max(times):.2f} s | |")


def main() -> None:
    """Write the index if need be, and print a Markdown table of timings, then its page counts."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/")
    parser.add_argument("folder", type=Path, help="where the index is written and kept")
    parser.add_argument("--pages", type=int, default=20_000_000, help="how many pages to make up")
    parser.add_argument(
        "--classes", nargs="*", default=["imagenet-wiki", "21k"], help="the class sets to match"
    )
    parser.add_argument("--against", type=Path, help="a checkout of another commit, to time too")
    args = parser.parse_args()

    data = args.data.resolve()
    work = (args.folder / f"index-{args.pages}").resolve()
    print("| step | time | peak memory |\n|---|--:|--:|")
    write_index(data, work, args.pages)
    for classes in args.classes:
        if args.against:
            other_command = python_call(match, data, work, classes, checkout=args.against)
            report(f"match {classes} in {args.against}", other_command)
        report(f"match {classes}", python_call(match, data, work, classes))
    index = Index(open_dump(data / "testbed"), work)
    report_search(index)
    print(index.counts)


if __name__ == "__main__":
    main()
