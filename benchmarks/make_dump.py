"""Make a dump of any size, with a real dump's mix of pages, for timing.

    python benchmarks/make_dump.py DATA FOLDER --megabytes 2000

Half of the pages are redirects and a tenth are categories, in a deep graph with cycles. The
articles are real wikitext, cut so that a page averages 4 kB, under new titles. The testbed's own
pages are spread among them, so that a build has classes to match and real articles to render.
"""

import argparse
import bz2
import random
import re
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.dumps.ranges import plan_ranges, read_pages
from imagenet_wiki.support import atomic_write, progress
from imagenet_wiki.text.site import ARTICLE, CATEGORY, Page

# The dumps in DATA that lend their wikitext, besides the testbed.
REAL_DUMPS = "dumps/enwiki-*.bz2"
# Wikimedia's multistream dumps have as many.
PAGES_PER_STREAM = 100
ROOT_CATEGORIES = ["Animals", "Plants", "Artificial objects", "Foods", "Films", "People", "Places"]

# The mix of the made-up pages. Those that are neither redirects nor categories are articles.
REDIRECT_SHARE = 0.5
CATEGORY_SHARE = 0.1
# A title's number of words is drawn from these.
TITLE_LENGTHS = [1, 2, 2, 3, 3, 4]
QUALIFIED_TITLE_SHARE = 0.15  # titles that end in a word in brackets
CATEGORIES_PER_ARTICLE = 5
PARENTS_PER_CATEGORY = 2
# Parents are never drawn from this oldest share of the categories, which makes the graph deep.
UNUSED_PARENT_SHARE = 0.3
CYCLE_SHARE = 0.1  # categories that get two more parents, which may close a cycle
# Only articles longer than this lend their text, so that there is something to cut.
MIN_WIKITEXT_CHARACTERS = 2000
# An article's length is log-normal. These give the average of 4 kB over all pages.
LOG_LENGTH_MEAN = 9.35
LOG_LENGTH_DEVIATION = 0.9

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">
  <siteinfo>
    <sitename>Wikipedia</sitename>
    <dbname>enwiki</dbname>
    <base>https://en.wikipedia.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
"""
FOOTER = "</mediawiki>\n"
PAGE = """  <page>
    <title>{title}</title>
    <ns>{namespace}</ns>
    <id>{number}</id>{redirect}
    <revision>
      <id>{revision}</id>
      <parentid>{parent}</parentid>
      <timestamp>2019-{month:02d}-{day:02d}T12:00:00Z</timestamp>
      <contributor>
        <username>Editor {editor}</username>
        <id>{editor}</id>
      </contributor>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">{text}</text>
      <sha1>{sha1:031x}</sha1>
    </revision>
  </page>
"""


class Draft(NamedTuple):
    """A page that has yet to get its ids and its XML."""

    title: str  # with `Category:` before a category's name
    wikitext: str
    redirect: str | None = None  # the title that it redirects to


def real_pages(*paths: Path) -> list[Page]:
    """Return every article, redirect and category of the dumps at these paths."""
    pages = []
    for path in paths:
        for task in plan_ranges(open_dump(path)):
            pages.extend(read_pages(task))
    return pages


def title_words(pages: list[Page]) -> list[str]:
    """Return the words of the pages' titles, with repeats, so that common words stay common."""
    return [word for page in pages for word in re.findall(r"[A-Za-z]{2,}", page.title)]


class PageMaker:
    """An endless supply of made-up pages, from the title words and wikitext of `pool`.

    No page gets a title that is in `taken_titles`, to which each new title is added.
    """

    def __init__(self, pool: list[Page], taken_titles: set[str], rng: random.Random):
        self._taken_titles = taken_titles
        self._rng = rng
        self._words = title_words(pool)
        self._wikitexts = [
            re.sub(r"\[\[Category:.*", "", page.wikitext)
            for page in pool
            if page.redirect is None
            and "{{" in page.wikitext
            and len(page.wikitext) > MIN_WIKITEXT_CHARACTERS
        ]
        self._articles = ["Main Page"]
        self._categories = list(ROOT_CATEGORIES)

    def pages(self) -> Iterator[Draft]:
        """Yield redirects, categories and articles at random, without end."""
        # A category is named one turn ahead, so that the one before it can have it as a parent.
        next_category = self._new_title("Category:")
        while True:
            draw = self._rng.random()
            if draw < REDIRECT_SHARE:
                yield self._redirect()
            elif draw < REDIRECT_SHARE + CATEGORY_SHARE:
                name = next_category
                next_category = self._new_title("Category:")
                yield self._category(name, next_category)
            else:
                yield self._article()

    def _redirect(self) -> Draft:
        """Make a redirect to one of the articles so far."""
        target = self._rng.choice(self._articles)
        wikitext = f"#REDIRECT [[{target}]]\n\n{{{{R from move}}}}"
        return Draft(self._new_title(), wikitext, target)

    def _category(self, name: str, next_name: str) -> Draft:
        """Make the category `name`. Its parents are older, but may include the next one made."""
        parents = []
        for _ in range(PARENTS_PER_CATEGORY):
            position = int(len(self._categories) * self._rng.uniform(UNUSED_PARENT_SHARE, 1))
            parents.append(self._categories[position])
        if self._rng.random() < CYCLE_SHARE:
            parents += [self._categories[-1], next_name]
        self._categories.append(name)
        return Draft(f"Category:{name}", "{{Commons category}}" + category_links(parents))

    def _article(self) -> Draft:
        """Make an article of the start of a real one, in some of the categories so far."""
        title = self._new_title()
        self._articles.append(title)
        wikitext = self._shorten(self._rng.choice(self._wikitexts))
        categories = self._rng.choices(self._categories, k=CATEGORIES_PER_ARTICLE)
        return Draft(title, wikitext + category_links(categories))

    def _new_title(self, prefix: str = "") -> str:
        """Return a random title that is still free after `prefix`, which the result lacks."""
        while True:
            words = self._rng.choices(self._words, k=self._rng.choice(TITLE_LENGTHS))
            title = " ".join(words).capitalize()
            qualifier = self._rng.choice(self._words).lower()
            if self._rng.random() < QUALIFIED_TITLE_SHARE:
                title += f" ({qualifier})"
            if prefix + title not in self._taken_titles:
                self._taken_titles.add(prefix + title)
                return title

    def _shorten(self, wikitext: str) -> str:
        """Cut wikitext at the first blank line after a random length."""
        length = int(self._rng.lognormvariate(LOG_LENGTH_MEAN, LOG_LENGTH_DEVIATION))
        # The first bold words come after the infobox, which must not be cut.
        end = wikitext.find("\n\n", max(length, wikitext.find("'''")))
        return wikitext[:end] if end > 0 else wikitext


def category_links(names: list[str]) -> str:
    """Return the wikitext that puts a page into these categories."""
    return "".join(f"\n[[Category:{name}]]" for name in names)


def page_xml(page: Draft, page_id: int, rng: random.Random) -> bytes:
    """Return a page's <page> element, with a random revision id, date, editor and hash."""
    revision_id = rng.randrange(10**8, 10**9)
    return PAGE.format(
        title=escape(page.title),
        namespace=CATEGORY if page.title.startswith("Category:") else ARTICLE,
        number=page_id,
        redirect=f"\n    <redirect title={quoteattr(page.redirect)} />" if page.redirect else "",
        revision=revision_id,
        parent=rng.randrange(revision_id),
        month=rng.randint(1, 12),
        day=rng.randint(1, 28),
        editor=rng.randrange(10**5),
        text=escape(page.wikitext, {'"': "&quot;"}),
        sha1=rng.getrandbits(124),
    ).encode()


def xml_pages(data: Path, size: int, seed: int = 0) -> Iterator[bytes]:
    """Yield the XML of pages that come to `size` bytes: the testbed's, spread among made-up ones.

    `data` is the folder that holds testbed/ and dumps/. All the testbed's pages are yielded, even
    if they exceed `size`.
    """
    rng = random.Random(seed)
    testbed = real_pages(data / "testbed")
    real = []
    for page in testbed:
        title = f"Category:{page.title}" if page.namespace == CATEGORY else page.title
        real.append(Draft(title, page.wikitext, page.redirect))
    pool = testbed + real_pages(*sorted(data.glob(REAL_DUMPS)))
    made_up = PageMaker(pool, {draft.title for draft in real}, rng).pages()
    bytes_written = 0
    real_written = 0
    for page_id in count(1):
        if real_written < len(real) * min(1, bytes_written / size):
            draft = real[real_written]
            real_written += 1
        elif bytes_written < size:
            draft = next(made_up)
        else:
            return
        xml = page_xml(draft, page_id, rng)
        bytes_written += len(xml)
        yield xml


def make_dump(data: Path, folder: Path, megabytes: int, single_stream: bool = False) -> Path:
    """Write a bz2 dump with `megabytes` of XML into `folder`, unless it is there. Return its path.

    `data` is the folder that holds testbed/ and dumps/. The file is multistream by default.
    """
    form = "" if single_stream else "-multistream"
    path = folder / f"speed-{megabytes}MB-pages-articles{form}.xml.bz2"
    if path.exists():
        return path
    size = megabytes * 10**6
    pages = xml_pages(data, size)
    page_groups = iter(lambda: b"".join(islice(pages, PAGES_PER_STREAM)), b"")
    with (
        atomic_write(path) as temporary,
        temporary.open("wb") as file,
        progress.bar(f"Writing {path.name}", size) as advance,
    ):
        compressor = bz2.BZ2Compressor()
        for xml in chain([HEADER.encode()], page_groups, [FOOTER.encode()]):
            file.write(compressor.compress(xml) if single_stream else bz2.compress(xml))
            advance(len(xml))
        if single_stream:
            file.write(compressor.flush())
    return path


def main() -> None:
    """Make the dump that the command line asks for, and print its path."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds testbed/ and dumps/")
    parser.add_argument("folder", type=Path, help="where to write the dump")
    parser.add_argument("--megabytes", type=int, default=200, help="size of the XML; at least 100")
    parser.add_argument("--single-stream", action="store_true", help="write one bz2 stream")
    args = parser.parse_args()
    print(make_dump(args.data, args.folder, args.megabytes, args.single_stream))


if __name__ == "__main__":
    main()
