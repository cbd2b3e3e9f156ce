"""`--dump sample`: the miniature wiki that the package carries."""

from pathlib import Path

from imagenet_wiki.classes.published import PUBLISHED
from imagenet_wiki.dumps.dump import open_dump
from imagenet_wiki.sources.source import MADE_UP, KnownTitles, Origin, Pages, Source, SourceContext

SAMPLE_DUMP = Path(__file__).parent.parent / "sample" / "samplewiki.xml"
SAMPLE_CLASSES = SAMPLE_DUMP.with_name("classes.csv")

_ORIGIN = Origin(
    "sample",
    "sample",
    description=f"{MADE_UP} They are from the miniature wiki that imagenet-wiki carries as a\n"
    "sample, not from Wikipedia, and their URLs lead nowhere. Do not report results on them.",
    attribution="The made-up text is under the MIT licence, as imagenet-wiki is.",
    licence="mit",
    is_on_the_web=False,
)


class Sample(Source):
    """The made-up wiki, with its own list of classes."""

    wiki = "samplewiki"
    classes = SAMPLE_CLASSES
    has_links = False
    is_on_the_web = False

    def open(self, known: KnownTitles) -> Pages:
        return Pages(open_dump(SAMPLE_DUMP), _ORIGIN)

    def list_to_use(self, correspondences: str | Path) -> str | Path:
        """Return "none" in the place of the published list, whose titles are Wikipedia's."""
        return "none" if correspondences == PUBLISHED else correspondences


def recognise(given: str | Path, context: SourceContext) -> Source | None:
    """Return this source if `--dump` is `sample`, and else None."""
    return Sample() if given == "sample" else None
