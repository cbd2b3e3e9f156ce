"""The `text` command."""

import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from imagenet_wiki.cli import options as o
from imagenet_wiki.cli.options import option
from imagenet_wiki.support import Error, printable, warn
from imagenet_wiki.support.reading import decode

_CODE = re.compile(r"(?i)[a-z]{2,3}(?:-[a-z0-9]+)*|simple")
_WIKI_HTML = re.compile(r'(?i)\s*<(?:!doctype html|html|div class="[^"]*mw-parser-output)')
_LANGUAGE = "The wiki's language, such as fr. By default what the HTML states, or else en."


@o.takes(
    option("--html", bool, False, "The file is the wiki's HTML of a page, not its wikitext."),
    option("--language", str | None, None, _LANGUAGE, "CODE"),
    option("--abstract", bool, False, "Print only the text before the first heading."),
    o.JSON,
)
def text(
    file: Annotated[Path, Argument(metavar="FILE|-", help="A page; - reads stdin.")],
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

    if language is not None and not _CODE.fullmatch(language):
        raise Error(f"--language takes a wiki's code, such as fr or zh-yue, and not {language!r}.")
    name = "standard input" if file == Path("-") else str(file)
    data = sys.stdin.buffer.read() if file == Path("-") else file.read_bytes()
    page = decode(data, name)
    _check_markup(name, page, html)
    try:
        article = render(page, html=html, language=language)
    except PageTooComplex as error:
        raise Error(f"{name}: {error}. Mend its markup, or render it in parts.") from None
    if not html and not has_record(article.language):
        warn(
            f"There are no rules for the language {article.language}, so its templates are dropped "
            "and its closing sections and categories stay. The page's HTML needs none: see --html."
        )
    dropped = article.dropped_templates.most_common()
    if json:
        whole = {"text": article.text, "abstract": article.abstract}
        sections = [asdict(section) for section in article.sections]
        o.print_json(whole | {"sections": sections, "dropped_templates": dict(dropped)})
        return
    # The output is UTF-8, whatever the locale.
    echo(printable(article.abstract if abstract else article.text).encode())
    if dropped:
        warn("dropped unknown templates: " + ", ".join(f"{t} ({count})" for t, count in dropped))


def _check_markup(name: str, page: str, html: bool) -> None:
    if html and re.match(r'\s*\{\s*"', page):
        raise Error(f"{name} is JSON. Save the HTML that it holds, and pass that.")
    if html and page.strip() and not re.match(r"\s*<", page):
        raise Error(f"{name} does not start with a tag. If it is wikitext, leave out --html.")
    if not html and _WIKI_HTML.match(page):
        raise Error(f"{name} is a page of HTML, and not wikitext. Add --html.")
