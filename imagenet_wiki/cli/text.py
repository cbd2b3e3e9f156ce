"""The `text` command, which prints one page of wikitext or HTML as plain text."""

import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, printable, warn
from imagenet_wiki.support.reading import decode_text

_LANGUAGE_CODE = re.compile(r"(?i)[a-z]{2,3}(?:-[a-z0-9]+)*|simple")
# A whole page of HTML starts so, and so does the fragment that MediaWiki's API gives.
_START_OF_HTML = re.compile(r'(?i)\s*<(?:!doctype html|html|div class="[^"]*mw-parser-output)')
_LANGUAGE_HELP = "The wiki's language code, such as fr. Default: what the HTML states, or else en."


@o.takes(
    option("--html", bool, False, "The file is the wiki's HTML of a page, not its wikitext."),
    option("--language", str | None, None, _LANGUAGE_HELP, "CODE"),
    option("--abstract", bool, False, "Print only the text before the first heading."),
    o.JSON,
)
def text(
    file: Annotated[Path, Argument(metavar="FILE|-", help="The page, or - for stdin.")],
    html: bool,
    language: str | None,
    abstract: bool,
    json: bool,
) -> None:
    """Turn wikitext or HTML into plain text, as a reader sees it.

    Try: echo "It weighs {{convert|3|to|5|kg}}." | imagenet-wiki text -
    """
    from imagenet_wiki.text import PageTooComplex, render
    from imagenet_wiki.text.languages import has_record

    if language is not None and not _LANGUAGE_CODE.fullmatch(language):
        raise Error(f"--language takes a wiki's code, such as fr or zh-yue, and not {language!r}.")
    source_name, page = _read_page(file)
    _check_markup(source_name, page, html)
    try:
        article = render(page, html=html, language=language)
    except PageTooComplex as error:
        raise Error(f"{source_name}: {error}. Mend its markup, or render it in parts.") from None
    if not html and not has_record(article.language):
        warn(
            f"There are no rules for the language {article.language}, so its templates are "
            "dropped, and its categories and sections such as References stay. For better text, "
            "pass the page's HTML with --html."
        )
    dropped = article.dropped_templates.most_common()
    if json:
        o.print_json(
            {
                "text": article.text,
                "abstract": article.abstract,
                "sections": [asdict(section) for section in article.sections],
                "dropped_templates": dict(dropped),
            }
        )
        return
    # Bytes are printed, so that the output is UTF-8 whatever the locale.
    echo(printable(article.abstract if abstract else article.text).encode())
    if dropped:
        counts = ", ".join(f"{template} ({count})" for template, count in dropped)
        warn(f"These templates could not be rendered, so words may be missing: {counts}")


def _read_page(file: Path) -> tuple[str, str]:
    """Read a file, or standard input for "-". Return a name for it in messages, and its text."""
    if file == Path("-"):
        return "standard input", decode_text(sys.stdin.buffer.read(), "standard input")
    return str(file), decode_text(file.read_bytes(), str(file))


def _check_markup(source_name: str, page: str, html: bool) -> None:
    """Raise an `Error` if a page is plainly not HTML though `html` is set, or the reverse."""
    if html and re.match(r'\s*\{\s*"', page):
        raise Error(f"{source_name} is JSON. Save the HTML that it holds, and pass that.")
    if html and page.strip() and not re.match(r"\s*<", page):
        raise Error(
            f"{source_name} does not start with a tag. If it is wikitext, leave out --html."
        )
    if not html and _START_OF_HTML.match(page):
        raise Error(f"{source_name} is a page of HTML, and not wikitext. Add --html.")
