"""A language's record: the word lists, patterns and functions by which we read its articles.

Every part is optional. No default holds a word, so no language borrows another's rules. A default
pattern is usually NEVER, and a default function such as `str` changes nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import regex

from imagenet_wiki.text.marks import DROPPED
from imagenet_wiki.text.names import words
from imagenet_wiki.text.templates import Rulebook, own_templates

Pattern = re.Pattern[str]
# This matches nothing. Being anchored, it fails once and not at every character.
NEVER: Pattern = re.compile(r"\A(?!)")
# Text of more characters than this is not read as one sentence, which bounds the time.
LONGEST_SENTENCE = 1000
# Thai, Lao, Burmese, Khmer, Chinese and Japanese put no space between words.
UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"
# The invisible mark DROPPED stands where something such as a footnote was removed. Here it goes
# without leaving a space.
_TRACELESS_DROP = re.compile(
    # It fills full-width brackets, or opens them with a comma after it. Those go too.
    rf"（[ 、，；：]*+{DROPPED}[ 、，；：{DROPPED}]*+）|(?<=（){DROPPED}++ ?[、，；] ?"
    # It stands between full-width commas, of which one goes.
    rf"|[、，；] ?{DROPPED}++(?=[、，；）])"
    # It touches a script that has no spaces.
    rf"|(?<=[{UNSPACED_SCRIPTS}]){DROPPED}++|(?<!{DROPPED}){DROPPED}++(?=[{UNSPACED_SCRIPTS}])"
    # It stands before spaced punctuation, or after a currency's sign, as French has them.
    rf"|(?<=[\w)»]){DROPPED}++(?= [:;!?])|(?<=[0-9] [$£€]){DROPPED}++"
)


def sentence_end(*abbreviations: str) -> Pattern:
    """Return a pattern for what lies between two sentences, by Unicode's sentence terminators.

    A full stop ends no sentence after a single letter, or after one of `abbreviations`. Those are
    regular expressions, written without the stop.
    """
    abbreviation = "|".join([r"\p{LC}", *abbreviations])
    closing_marks = r"""(?:[\p{Pe}\p{Pf}"“]| »){0,3}"""
    return regex.compile(
        # A new line, or the space after a terminator and any closing brackets and quotation marks.
        rf"\n|(?<=\p{{STerm}}{closing_marks})(?<!\b(?:{abbreviation})\.)\s++"
        # The sentence goes on if lower case follows, or a digit follows a full stop.
        r"(?![\p{Ll}»:;]|(?<=\. )\d)"
        # The terminators of East and South Asian scripts need no space after them.
        r"|(?<=[。！？｡।॥])(?![\p{STerm}\p{Pe}\p{Pf}\s])"
    )


_ANY_SENTENCE_END = sentence_end()


@dataclass(frozen=True)
class PageWords:
    """The words by which a wiki marks what is not an article's prose."""

    # This matches, in lower case, the heading of a closing section such as References or See also.
    closing_heading: Pattern = NEVER
    # These closing headings may also be topics, so their sections stay if they hold prose.
    also_subjects: frozenset[str] = frozenset()
    # These are closing headings only of a main section, and not of a subsection.
    closing_only_at_top: frozenset[str] = frozenset()
    # This matches the start of a line, typed by hand, that only points to another page.
    hatnote: Pattern = NEVER
    # This matches a clause that only introduced something which was dropped, such as "pronounced".
    leftover: Pattern = re.compile(r"[\W_]*+")
    # These two regular expressions match the lower-case names of templates that mark such pages.
    disambiguation_template: str = "(?!)"
    set_index_template: str = "(?!)"
    # This regular expression is found in the first line of a disambiguation page.
    may_refer_to: str = "(?!)"
    # This matches the title of a list, a glossary or a history.
    overview_title: Pattern = NEVER
    # This is found in the name of a category that is for editors, and says nothing of the subject.
    maintenance_category: Pattern = NEVER
    disambiguation_suffix: str = " (disambiguation)"  # the end of such a page's title
    # These two add to MediaWiki's canonical words, and to those that the wiki itself states.
    namespaces: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # names, by number
    redirect_words: tuple[str, ...] = ()  # in lower case, with their "#"


@dataclass(frozen=True)
class Typography:
    """Patterns for a language's way of writing. The defaults go by the shape of the text."""

    # This matches raised letters that end an ordinal, as in "1er", and so are no exponent.
    ordinal_ending: Pattern = re.compile(r"[^\W\d_]{2,4}|[eoaºª]")
    # This matches the marks of removals that go with no mending, and leave no space.
    traceless_drop: Pattern = _TRACELESS_DROP
    # This matches a translated switch such as __NOTOC__, which shows nothing.
    behaviour_switch: Pattern = re.compile(r"__[^\W\d_a-z][^\W\da-z]{1,40}__")


@dataclass(frozen=True)
class Grammar:
    """A language's word endings, and where its phrases and sentences end."""

    stop_words: frozenset[str] = frozenset()
    singular: Callable[[str], str] = str
    plurals: Callable[[str], list[str]] = lambda _: []
    stem: Callable[[str], str] = str
    head_phrase: Callable[[str], str] = str  # cuts a phrase after its head noun
    sentence_end: Pattern = _ANY_SENTENCE_END  # what lies between two sentences
    brackets: tuple[str, ...] = ("()", "（）", "「」", "『』")  # No sentence ends inside a pair.

    def stems(self, text: str) -> frozenset[str]:
        """Return the stems of a text's words, leaving out the stop words."""
        return self.stems_of(words(text))

    def stems_of(self, lower_case_words: Iterable[str]) -> frozenset[str]:
        """Return the stems of these words, leaving out the stop words."""
        return frozenset(map(self.stem, set(lower_case_words) - self.stop_words))

    def sentences(self, text: str) -> Iterator[str]:
        """Yield a text's sentences, stripped. None ends inside brackets, unless it is very long."""
        pieces = self.sentence_end.split(text)
        # Where two pieces are put together again, they get a space only if they had one.
        spaces = [" " if between else "" for between in self.sentence_end.findall(text)]
        sentence = ""
        for space, piece in zip(["", *spaces], pieces, strict=True):
            sentence = f"{sentence}{space}{piece.strip()}".strip()
            # The full stop of "(pl. Keeshonden)" ends no sentence.
            goes_on = self._has_open_bracket(sentence) and len(sentence) < LONGEST_SENTENCE
            if sentence and not goes_on:
                yield sentence
                sentence = ""
        if sentence:
            yield sentence

    def _has_open_bracket(self, text: str) -> bool:
        return any(text.count(pair[0]) > text.count(pair[1]) for pair in self.brackets)


@dataclass(frozen=True)
class OpeningWords:
    """Patterns for the parts of an article's first sentence.

    The examples are from "The tench, also called the doctor fish, is a species of fish that…".
    """

    verb: Pattern = NEVER  # "is". A group named `singular` or `plural` shows its number.
    between_names: Pattern = NEVER  # ", also called"
    before_name: Pattern = NEVER  # "the"
    latin_place: Pattern = NEVER  # Its group is two words that stand where a Latin name does.
    kind_of: Pattern = NEVER  # "a species of"
    after_kind: Pattern = NEVER  # "that"
    between_kinds: Pattern = NEVER  # the "or" of "a boat or raft"
    generic: Pattern = NEVER  # a start such as "A lake", which no single lake's article has
    living: Pattern = NEVER  # a word that shows the subject to be a taxon or a breed
    taxobox: Pattern = NEVER  # the name of a template that shows the same
    role: Pattern = NEVER  # a word that shows the subject to be a kind of person
    one_species: Pattern = NEVER  # the definition of a single species
    many_species: Pattern = NEVER  # the definition of a group of species
    abstract_endings: tuple[str, ...] = ()  # endings of the titles of activities and fields


@dataclass(frozen=True)
class VisualWords:
    """The words that show whether a sentence or a section says what a thing looks like."""

    looks: frozenset[str] = frozenset()  # words of colour, surface, shape and material
    parts: frozenset[str] = frozenset()  # names of parts, such as "wing" and "handle"
    visual_heading: Pattern = NEVER  # such as "Description"
    unrelated_heading: Pattern = NEVER  # such as "History"
    other_topic: Pattern = NEVER  # a word that shows a sentence to be about something else
    # This cuts a sentence where it turns to the subject's range (where it lives) or its history.
    without_range: Callable[[str], str] = str


@dataclass(frozen=True)
class GapRules:
    """Rules for what a sentence needs at a gap, where a template stood.

    The functions take the text before the gap and the text after it.
    """

    # This says whether the sentence is broken if nothing fills the gap.
    needs_words: Callable[[str, str], bool] = lambda *_: False
    # This says whether what fills the gap must be an amount.
    needs_number: Callable[[str, str], bool] = lambda *_: False
    # This matches an aside that only gives a pronunciation, and can go whole.
    pronunciation_aside: Pattern = NEVER


@dataclass(frozen=True, eq=False)
class Language:
    """All that we know of one language, and of the templates of its Wikipedia."""

    pages: PageWords = PageWords()
    grammar: Grammar = Grammar()
    openings: OpeningWords = OpeningWords()
    visual: VisualWords = VisualWords()
    gaps: GapRules = GapRules()
    templates: Rulebook = field(default_factory=own_templates)
    typography: Typography = Typography()
