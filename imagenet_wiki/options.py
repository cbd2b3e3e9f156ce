"""The options of `build`. Each is declared once, here, beside its flag.

A field of `BuildOptions` is both a keyword of `imagenet_wiki.build` and a flag of the command. The
work folder saves all of them for the commands that follow a build, and a dataset's lock file and
card record those that shape the dataset.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from enum import Enum, auto
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from imagenet_wiki.support import DEFAULT_OUT_FOLDER, DEFAULT_WORK_FOLDER, Error, StrPath

Keywords = ParamSpec("Keywords")
Result = TypeVar("Result")

# `--correspondences`, `--links` and `--proposals` take this for "use no such list".
NONE = "none"

# These are the values of `--route`, which says how a named or multistream dump is read.
AUTO = "auto"
SCAN = "scan"
STREAMS = "streams"
API = "api"
ROUTES = (AUTO, SCAN, STREAMS, API)

# These are the values of `--render`, which says who turns wikitext into text.
LOCAL = "local"
WIKI = "wiki"
RENDERERS = (LOCAL, WIKI)

ALL_LANGUAGES = "all"
# A Wikipedia's code of a language is like `fr`, `zh-yue` or `zh-min-nan`.
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+){0,2}")

# These are the titles of the panels in `build --help`.
_SOURCE_PANEL = "Getting the source"
_MATCHER_PANEL = "The matcher"
_EXTRAS_PANEL = "More from the wiki"


class Locked(Enum):
    """How a lock file records an option."""

    NEVER = auto()  # It does not shape the dataset, or it is recorded elsewhere.
    AS_VALUE = auto()
    AS_FILE = auto()  # If it names a file, then by name and digest, since a path is one machine's.


@dataclass(frozen=True)
class Flag:
    """How an option appears on the command line, and in a lock file."""

    help: str
    metavar: str | None = None  # what `--help` shows in the place of its value
    _: KW_ONLY
    panel: str | None = None
    locked: Locked = Locked.NEVER
    may_repeat: bool = False
    envvar: str | None = None
    minimum: int | None = None
    maximum: int | None = None


@dataclass(frozen=True)
class BuildOptions:
    """What a user asks of a build. None leaves the choice to us, and it may depend on the source.

    `--help` and the lock file list the options in this order.
    """

    dump: Annotated[
        StrPath,
        Flag(
            "A file, a folder of parts, enwiki-live, enwiki-20200120, `published` or `sample`.",
            "SOURCE",
        ),
    ]
    _: KW_ONLY

    # Getting the source
    dump_dir: Annotated[
        StrPath | None,
        Flag("Look for a named dump here, and save it here.", "DIR", panel=_SOURCE_PANEL),
    ] = None
    mirror: Annotated[
        str | None,
        Flag("Download dumps from here, not Wikimedia or archive.org.", "URL", panel=_SOURCE_PANEL),
    ] = None
    release: Annotated[
        str | None,
        Flag("A copy of Bujwid and Sullivan's release.", "URL", panel=_SOURCE_PANEL),
    ] = None
    contact: Annotated[
        str | None,
        Flag(
            "Your email or URL. Wikimedia then allows more requests.",
            "ADDRESS",
            panel=_SOURCE_PANEL,
        ),
    ] = None
    route: Annotated[
        str,
        Flag(
            "Scan the whole dump, read only its streams with known titles, or ask the wiki's API.",
            "|".join(ROUTES),
            panel=_SOURCE_PANEL,
        ),
    ] = AUTO
    api: Annotated[str | None, Flag("The wiki's api.php.", "URL", panel=_SOURCE_PANEL)] = None
    refresh: Annotated[
        bool, Flag("Ask the wiki and Wikidata again for what is cached.", panel=_SOURCE_PANEL)
    ] = False

    # The classes
    classes: Annotated[
        StrPath | None,
        Flag(
            "imagenet-wiki (the default), 1k, mp500, 21k, a class list, or a folder of folders.",
            "SET|FILE|DIR",
            locked=Locked.AS_FILE,
        ),
    ] = None
    kind: Annotated[
        str | None,
        Flag("What all the classes are: bird, food, flower.", "WORD", locked=Locked.AS_VALUE),
    ] = None
    column: Annotated[
        str | None,
        Flag("The class file's column or key with the names.", "NAME", locked=Locked.AS_VALUE),
    ] = None
    wordnet: Annotated[StrPath | None, Flag("A copy of WordNet 3.0.", "DIR")] = None
    correspondences: Annotated[
        StrPath,
        Flag(
            "A list of the articles that people have already chosen for the classes.",
            "published|none|PATH",
            locked=Locked.AS_FILE,
        ),
    ] = "published"

    # The matcher
    links: Annotated[
        StrPath | None,
        Flag(
            "Other people's links from classes to articles, as evidence. By default none.",
            "wikidata|none|PATH",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_FILE,
        ),
    ] = None
    proposals: Annotated[
        StrPath | None,
        Flag(
            "The title expected for each class, as evidence. By default our model-labelled ones, "
            "or none with --correspondences none.",
            "bundled|none|PATH",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_FILE,
        ),
    ] = None
    images: Annotated[
        StrPath | None,
        Flag(
            "Each class's photographs, as evidence: DIR/CLASS_ID/, or a file from `bench "
            "features`. It needs the benchmarks extra.",
            "DIR|FEATURES.npz",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_FILE,
        ),
    ] = None
    method: Annotated[
        str,
        Flag(
            "Our matcher, or the rule of Bujwid and Sullivan's paper.",
            "ranked|paper",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = "ranked"
    rules: Annotated[
        StrPath | None,
        Flag(
            "TOML that overrides the matcher's rules.",
            "FILE",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_FILE,
        ),
    ] = None
    threshold: Annotated[
        float | None,
        Flag(
            "The confidence from which a match needs no review.",
            "P",
            panel=_MATCHER_PANEL,
            locked=Locked.AS_VALUE,
            minimum=0,
            maximum=1,
        ),
    ] = None

    # What the dataset holds
    template: Annotated[
        str | Sequence[str] | None,
        Flag(
            'A prompt with {} for the name, such as "a satellite photo of {}." May be repeated.',
            "TEXT",
            locked=Locked.AS_VALUE,
            may_repeat=True,
        ),
    ] = None
    public_wiki: Annotated[
        bool,
        Flag(
            "Put the wiki's address in the dataset, even if it is not one of Wikimedia's.",
            panel=_SOURCE_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = False
    render: Annotated[
        str | None,
        Flag(
            "Make the text with our own templates, or from the wiki's HTML. By default the wiki's "
            "in a short live build, and otherwise ours.",
            "|".join(RENDERERS),
            panel=_EXTRAS_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = None
    languages: Annotated[
        str | Sequence[str] | None,
        Flag(
            "Add each class's name in these languages.",
            "fr,ja,...|all",
            panel=_EXTRAS_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = None
    texts: Annotated[
        bool,
        Flag(
            "With --languages, add the articles in those languages too.",
            panel=_EXTRAS_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = False
    facts: Annotated[
        bool,
        Flag(
            "Add Wikidata's id, a taxon's ranks, and the article's lead picture.",
            panel=_EXTRAS_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = False
    langlinks: Annotated[
        StrPath | None,
        Flag(
            "A dump's table of language links, for --languages without a network.",
            "FILE",
            panel=_EXTRAS_PANEL,
            locked=Locked.AS_VALUE,
        ),
    ] = None
    # Each export may change these two, so it adds them to its lock file itself.
    best_guess: Annotated[bool, Flag("Give each pending class its top candidate.")] = False
    broader: Annotated[bool, Flag("Give a class without an article a broader one.")] = False

    # Folders and machines
    out: Annotated[StrPath, Flag("Where the dataset goes.", "DIR")] = DEFAULT_OUT_FOLDER
    force: Annotated[
        bool, Flag("Replace a dataset of other classes, or one whose files were edited.")
    ] = False
    curation: Annotated[
        StrPath | None,
        Flag("The folder of decision logs. By default the last build's, or else curation.", "DIR"),
    ] = None
    work: Annotated[StrPath, Flag("The work folder: a cache, safe to delete.", "DIR")] = (
        DEFAULT_WORK_FOLDER
    )
    workers: Annotated[
        int | None, Flag("The number of processes. By default one for each core.", "N", minimum=1)
    ] = None
    scheduler: Annotated[str | None, Flag("Scan on this Dask cluster.", "ADDRESS")] = None
    offline: Annotated[bool, Flag("Open no connection.", envvar="IMAGENET_WIKI_OFFLINE")] = False

    @property
    def language_codes(self) -> list[str]:
        """Return the codes in `languages`, sorted."""
        return parse_language_codes(self.languages)

    @property
    def templates(self) -> tuple[str, ...]:
        """Return `template` as a tuple, whether it is one text, several or None."""
        if isinstance(self.template, str):
            return (self.template,)
        return tuple(self.template or ())

    def check(self) -> None:
        """Refuse values that no option takes, and options that contradict each other."""
        if self.route not in ROUTES:
            raise Error(f"--route {self.route} is not one of {', '.join(ROUTES)}.")
        if self.render not in (None, *RENDERERS):
            raise Error(f"--render {self.render} is neither {' nor '.join(RENDERERS)}.")
        if self.refresh and self.offline:
            raise Error("--refresh asks the wiki again, which --offline forbids. Leave one out.")
        if self.method == "paper" and self.proposals not in (None, NONE):
            raise Error("--method paper weighs no evidence, so --proposals does not apply to it.")
        if self.method == "paper" and self.images:
            raise Error("--method paper weighs no evidence, so --images does not apply to it.")
        if not self.language_codes and (self.texts or self.langlinks):
            flag = "--texts" if self.texts else "--langlinks"
            raise Error(f"{flag} needs --languages, such as fr,ja.")


FLAGS: dict[str, Flag] = {
    field.name: BuildOptions.__annotations__[field.name].__metadata__[0]
    for field in fields(BuildOptions)
}


def parse_language_codes(given: str | Sequence[str] | None) -> list[str]:
    """Return the sorted codes in a text such as "fr, ja", or only "all" if that is among them."""
    text = given if isinstance(given, str) else ",".join(given or ())
    codes = sorted(set(re.findall(r"[^\s,;]+", text.lower().replace("_", "-"))))
    for code in codes:
        if not _LANGUAGE_CODE.fullmatch(code):
            raise Error(f"{code!r} is no Wikipedia's code of a language, as fr and zh-yue are.")
    return [ALL_LANGUAGES] if ALL_LANGUAGES in codes else codes


def called_with_fields_of(
    make_options: Callable[Keywords, BuildOptions],
) -> Callable[[Callable[[BuildOptions], Result]], Callable[Keywords, Result]]:
    """Turn a function of `BuildOptions` into one that takes their fields as its arguments.

    `f(options)` can then be called as `f("sample", kind="bird")`, and editors, type checkers and
    `help()` see each keyword. `make_options` is the class itself.
    """

    def decorate(function: Callable[[BuildOptions], Result]) -> Callable[Keywords, Result]:
        @wraps(function)
        def with_keywords(*args: Keywords.args, **keywords: Keywords.kwargs) -> Result:
            return function(make_options(*args, **keywords))

        parameters = [
            parameter.replace(annotation=type_of_option(name))
            for name, parameter in inspect.signature(make_options).parameters.items()
        ]
        signature = inspect.signature(function).replace(parameters=parameters)
        with_keywords.__signature__ = signature  # type: ignore[attr-defined]
        return with_keywords

    return decorate


def type_of_option(name: str) -> Any:
    """Return the type of a field of `BuildOptions`, without its `Flag`."""
    return BuildOptions.__annotations__[name].__origin__
