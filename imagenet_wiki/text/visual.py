"""The part of an article that says what its subject looks like, chosen by its words alone."""

import re
from collections.abc import Iterator

from imagenet_wiki.text.article import Article, Section

_VISUAL_HEADING = re.compile(
    r"\b(description|appearance|characteristics|morphology|anatomy|identification|physical"
    r"|plumage|coat|colou?r\w*|size|shapes?|design|construction|structure|components|parts"
    r"|features|materials?)\b",
    re.IGNORECASE,
)
_UNRELATED_HEADING = re.compile(
    r"\b(history|etymology|taxonomy|culture|cultural|mythology|folklore|fiction|media|notable"
    r"|references|notes|sources|bibliography|reading|links|see also)\b",
    re.IGNORECASE,
)
_COLOURS = """black blackish blue bluish bronze brown brownish buff chestnut color colour
    coloration colouration colored coloured cream crimson dark fawn golden gray grayish green
    greenish grey greyish maroon olive orange pale pink pinkish purple purplish red reddish rufous
    scarlet silver silvery tan tawny violet white whitish yellow yellowish bright darker paler"""
_SURFACES = """banded barred blotch blotches brindle curly dotted feathered fluffy furry glossy
    hairy iridescent marking mottled opaque patch patches patterned rough scaly shaggy shiny silky
    smooth speckled spiny spot spotted streak streaked stripe striped texture translucent
    transparent wiry woolly wrinkled"""
_SHAPES = """appearance arched broad bulky circular concave cone conical convex curved cylinder
    cylindrical diameter disc dome elongated erect flat flattened height hollow hooked horizontal
    length narrow oblong oval pointed rectangular resemble resembling round rounded shape shaped
    slender slim spherical spiral stocky stout tall tapered tapering thick thin triangular tubular
    upright vertical cm mm inches long short"""
_PARTS = """abdomen antennae beak belly bill blade body breast claw coat crest ear eye face
    feather feet fin flank flower frame fur hair handle head horn knob leaf leaves leg lid limb
    mane muzzle neck nose petal plumage rim roof rump shaft shell skin sleeve snout stalk stem
    strap tail tentacle throat tube tusk underparts underside upperparts wall wheel wing"""
_MATERIALS = """aluminium aluminum brass brick canvas ceramic cloth concrete cotton fabric glass
    leather metal plastic rubber steel stone wire wood wooden wool"""
_VISUAL_WORDS = frozenset(
    word + plural
    for word in f"{_COLOURS} {_SURFACES} {_SHAPES} {_PARTS} {_MATERIALS}".split()
    for plural in ("", "s")
)
_WORD = re.compile(r"[a-z]+")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\]\"”][.!?])\s+(?=[A-Z])|\n")

# How many different visual words a sentence needs, by where it stands.
_IN_VISUAL_SECTION, _IN_LEAD, _ELSEWHERE = 1, 1, 3


def visual_text(article: Article) -> str:
    """The sentence that defines the subject, then the sentences that describe its appearance."""
    paragraphs: list[str] = []
    for section, needed in _sections(article):
        for paragraph in section.paragraphs:
            sentences = _SENTENCE_END.split(paragraph)
            kept = [] if paragraphs else [sentences.pop(0)]
            kept += [sentence for sentence in sentences if _visual_words(sentence) >= needed]
            if kept:
                paragraphs.append(" ".join(kept))
    return "\n\n".join(paragraphs)


def _sections(article: Article) -> Iterator[tuple[Section, int]]:
    """Each section worth reading, with the visual words that its sentences need."""
    above: list[Section] = []
    for section in article.sections:
        above = [*(s for s in above if s.heading and s.level < section.level), section]
        headings = " / ".join(s.heading for s in above)
        if not section.heading:
            yield section, _IN_LEAD
        elif _VISUAL_HEADING.search(headings) and not _UNRELATED_HEADING.search(section.heading):
            yield section, _IN_VISUAL_SECTION
        elif not _UNRELATED_HEADING.search(headings):
            yield section, _ELSEWHERE


def _visual_words(sentence: str) -> int:
    return len(_VISUAL_WORDS.intersection(_WORD.findall(sentence.lower())))
