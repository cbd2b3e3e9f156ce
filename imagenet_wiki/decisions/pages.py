"""`ChosenPage`, an article that was chosen for a class, and the notation that people use for one.

The notation shows the article's relation to the class. `Dog` is the class's own article,
`Dog#Breeds` is one section of an article, and `Dog [broader]` is an article on a more general
kind. In what people type, the page's address may stand for its title.
"""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urlsplit

from imagenet_wiki.matching.result import Candidate, Relation

_BROADER_MARK = "[broader]"
# People often leave out the scheme. The path then tells an address from a title such as "AC/DC".
_URL_START = re.compile(r"https?://[\w.:-]+/|(?:[\w-]+\.)+[\w:-]+/(?:wiki/|w/index\.php\?)")
# A browser's link to some words of a page has them after this mark, behind any heading.
_TEXT_FRAGMENT_MARK = ":~:"
# More words would tell articles apart better, and make every line of the decision log longer.
_LOGGED_OPENING_WORDS = 20


@dataclass(frozen=True, slots=True)
class ChosenPage:
    """An article as the decision log keeps it, with enough to find it again in another dump."""

    title: str
    page_id: int = 0  # the wiki's id for the page, or 0 if that is not known
    opening: str = ""  # the article's first words
    relation: Relation = Relation.SAME
    section: str = ""  # the heading, where the relation is SECTION

    @property
    def label(self) -> str:
        return format_page(self.title, self.relation, self.section)


def to_chosen_page(candidate: Candidate) -> ChosenPage:
    """Return what the decision log keeps of a candidate article that someone has chosen."""
    return ChosenPage(
        title=candidate.title,
        page_id=candidate.page_id,
        opening=" ".join(candidate.opening.split()[:_LOGGED_OPENING_WORDS]),
        relation=Relation(candidate.relation),
        section=candidate.section,
    )


def format_page(title: str, relation: str = Relation.SAME, section: str = "") -> str:
    """Write an article as people read and type it: `Dog`, `Dog#Breeds` or `Dog [broader]`."""
    if section:
        return f"{title}#{section}"
    if relation == Relation.BROADER:
        return f"{title} {_BROADER_MARK}"
    return title


def parse_page(text: str) -> ChosenPage:
    """Split `Dog`, `Dog#Breeds` or `Dog [broader]` into a title, a relation and a section.

    Nothing is looked up. The title stays as it was typed, and may be an address.
    """
    text = text.strip()
    relation = Relation.SAME
    if text.lower().endswith(_BROADER_MARK):
        text = text[: -len(_BROADER_MARK)]
        relation = Relation.BROADER
    title, _, section = text.partition("#")
    if _URL_START.match(title):
        section = unquote(section.partition(_TEXT_FRAGMENT_MARK)[0])
    section = section.strip()
    if section:
        relation = Relation.SECTION
    return ChosenPage(title.strip(), relation=relation, section=section)


def extract_title(text: str) -> str:
    """Return the title in an address that was pasted from a browser, or else the text itself.

    Underscores become spaces, since no title holds one.
    """
    text = text.strip()
    if not _URL_START.match(text):
        return text.replace("_", " ")
    address = urlsplit(text)
    parameters = parse_qs(address.query)
    if "title" in parameters:
        title = parameters["title"][0]
    else:
        title = unquote(address.path.partition("/wiki/")[2]) or text
    return title.replace("_", " ")
