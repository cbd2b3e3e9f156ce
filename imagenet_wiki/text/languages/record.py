"""What we know of a language. No default holds a word: no language borrows another's rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import regex

from imagenet_wiki.text.marks import GAP
from imagenet_wiki.text.names import words
from imagenet_wiki.text.templates import Rulebook, own_templates

Pattern = re.Pattern[str]
NEVER: Pattern = re.compile(r"\A(?!)")  # Anchored, it fails once and not at every character.
LONGEST_SENTENCE = 1000  # characters
# Thai, Lao, Burmese, Khmer, Chinese and Japanese, which put no space between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"
_CLEAN_DROP = re.compile(
    rf"（[ 、，；：]*+{GAP}[ 、，；：{GAP}]*+）|(?<=（){GAP}++ ?[、，；] ?"
    rf"|[、，；] ?{GAP}++(?=[、，；）])|(?<=[{UNSPACED}]){GAP}++"
    rf"|(?<!{GAP}){GAP}++(?=[{UNSPACED}])"
    rf"|(?<=[\w)»]){GAP}++(?= [:;!?])|(?<=[0-9] [$£€]){GAP}++"
)


def sentence_end(*abbreviations: str) -> Pattern:
    """By Unicode's sentence terminators. A full stop ends none after an initial or abbreviation."""
    short = "|".join([r"\p{LC}", *abbreviations])
    closers = r"""(?:[\p{Pe}\p{Pf}"“]| »){0,3}"""
    return regex.compile(
        rf"\n|(?<=\p{{STerm}}{closers})(?<!\b(?:{short})\.)\s++(?![\p{{Ll}}»:;]|(?<=\. )\d)"
        r"|(?<=[。！？｡।॥])(?![\p{STerm}\p{Pe}\p{Pf}\s])"
    )


_ANY_SENTENCE_END = sentence_end()


@dataclass(frozen=True)
class PageWords:
    """How a wiki marks what is not an article's prose."""

    closing_heading: Pattern = NEVER  # References, See also and their kin, in lower case
    also_subjects: frozenset[str] = frozenset()  # Of those, the ones that stay if they hold prose,
    closing_only_at_top: frozenset[str] = frozenset()  # and those that stay as a subsection.
    hatnote: Pattern = NEVER  # the start of a line, typed by hand, that points to another page
    leftover: Pattern = re.compile(r"[\W_]*+")  # a clause that only introduced something dropped
    disambiguation_template: str = "(?!)"  # patterns of names, in lower case
    set_index_template: str = "(?!)"
    may_refer_to: str = "(?!)"  # in the first line of a disambiguation page
    overview_title: Pattern = NEVER  # of a list, a glossary or a history
    maintenance_category: Pattern = NEVER
    disambiguation_suffix: str = " (disambiguation)"  # of a title
    # Beside MediaWiki's canonical ones, and those that the wiki itself states:
    namespaces: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    redirect_words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Typography:
    """The defaults go by the shape of the text."""

    raised_ending: Pattern = re.compile(r"[^\W\d_]{2,4}|[eoaºª]")  # of "1er": it is no exponent
    clean_drop: Pattern = _CLEAN_DROP  # goes with no mending, and leaves no space
    switch: Pattern = re.compile(r"__[^\W\d_a-z][^\W\da-z]{1,40}__")  # as __NOTOC__, translated


@dataclass(frozen=True)
class Grammar:
    stop_words: frozenset[str] = frozenset()
    singular: Callable[[str], str] = str
    plurals: Callable[[str], list[str]] = lambda _: []
    stem: Callable[[str], str] = str
    head_phrase: Callable[[str], str] = str  # the start of a phrase, which ends with its head noun
    sentence_end: Pattern = _ANY_SENTENCE_END  # what lies between two
    brackets: tuple[str, ...] = ("()", "（）", "「」", "『』")  # No sentence ends inside a pair.

    def stems(self, text: str) -> frozenset[str]:
        """The words that carry meaning, without their endings."""
        return self.stems_of(words(text))

    def stems_of(self, found: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self.stem, set(found) - self.stop_words))

    def sentences(self, text: str) -> Iterator[str]:
        sentence = ""
        spaces = ["", *(end and " " for end in self.sentence_end.findall(text))]
        for space, piece in zip(spaces, self.sentence_end.split(text), strict=True):
            sentence = f"{sentence}{space}{piece.strip()}".strip()
            # As after "(pl. Keeshonden".
            is_open = any(sentence.count(b[0]) > sentence.count(b[1]) for b in self.brackets)
            if sentence and not (is_open and len(sentence) < LONGEST_SENTENCE):
                yield sentence
                sentence = ""
        if sentence:
            yield sentence


@dataclass(frozen=True)
class OpeningWords:
    """The parts of "The tench, also called the doctor fish, is a species of fish that…"."""

    verb: Pattern = NEVER  # "is". The group that takes part is named `singular` or `plural`.
    between_names: Pattern = NEVER  # ", also called"
    before_name: Pattern = NEVER  # "the"
    latin_place: Pattern = NEVER  # two words that stand where a species' Latin name does
    kind_of: Pattern = NEVER  # "a species of"
    after_kind: Pattern = NEVER  # "that"
    between_kinds: Pattern = NEVER  # the "or" of "a boat or raft"
    generic: Pattern = NEVER  # "A lake is", which no one lake's article says
    living: Pattern = NEVER  # a word that shows a taxon or a breed
    taxobox: Pattern = NEVER  # the name of a template that does
    role: Pattern = NEVER  # a word that shows a kind of person
    one_species: Pattern = NEVER  # the definition of a species,
    many_species: Pattern = NEVER  # and of a group of them
    abstract_endings: tuple[str, ...] = ()  # of the title of an activity or a field


@dataclass(frozen=True)
class VisualWords:
    looks: frozenset[str] = frozenset()  # of colour, surface, shape and material
    parts: frozenset[str] = frozenset()
    visual_heading: Pattern = NEVER
    unrelated_heading: Pattern = NEVER
    not_of_looks: Pattern = NEVER  # a word that shows a sentence to be about something else
    without_range: Callable[[str], str] = str  # cuts a sentence where it turns to range or history


@dataclass(frozen=True)
class HoleRules:
    """What a sentence needs at some place in it. english/holes.py explains each."""

    is_needed: Callable[[str, str], bool] = lambda *_: False
    is_a_number: Callable[[str, str], bool] = lambda *_: False
    pronunciation_aside: Pattern = NEVER


@dataclass(frozen=True, eq=False)
class Language:
    pages: PageWords = PageWords()
    grammar: Grammar = Grammar()
    openings: OpeningWords = OpeningWords()
    visual: VisualWords = VisualWords()
    holes: HoleRules = HoleRules()
    templates: Rulebook = field(default_factory=own_templates)
    typography: Typography = Typography()
