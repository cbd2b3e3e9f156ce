"""All that an export or a file of prompts is made from: articles, meanings, prompts and extras."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.extras.rendering import as_the_wiki_renders
from imagenet_wiki.dataset.parts import Related, own_articles, parts_chosen
from imagenet_wiki.dataset.prompts import Prompts, list_prompts
from imagenet_wiki.dataset.prompts.own import read_own_prompts
from imagenet_wiki.dataset.prompts.style import Style
from imagenet_wiki.decisions.sections import store_section_lengths
from imagenet_wiki.decisions.status import Choice
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.index.catalogue import PROMPTS_CACHE_FILE
from imagenet_wiki.options import WIKI
from imagenet_wiki.support import join_first_few, warn
from imagenet_wiki.support.disk_cache import DiskCache, code_version
from imagenet_wiki.text import Article
from imagenet_wiki.wiki.client import usual_api
from imagenet_wiki.workspace import Workspace


@dataclass(frozen=True)
class Contents:
    """The classes of an export, and their articles as plain text."""

    classes: list[ImageClass]  # each with the meaning that its article gives it
    articles: dict[str, Article]  # whole, by title
    chosen: dict[str, Related]  # what each class gets of them
    skipped: dict[str, str]  # why, by title
    rendered_locally: list[str]  # in spite of --render wiki


def api_of(workspace: Workspace) -> str:
    """Return the api.php of the build's wiki."""
    return workspace.options.api or workspace.origin.api or usual_api(workspace.index.site.name)


def contents_of(
    workspace: Workspace, choices: Mapping[str, Choice], workers: int | None
) -> Contents:
    """Render the chosen articles, by our templates or the wiki's, and give each class its part."""
    titles = {title for choice in choices.values() for title in choice.titles}
    articles, skipped = fetch_articles(workspace.index, titles, workspace.origin.markup, workers)
    store_section_lengths(workspace.index, {**articles, **skipped})
    local: list[str] = []
    client = workspace.client
    if workspace.renderer == WIKI:
        only_cached = client.web.offline and not workspace.options.render
        articles, local = as_the_wiki_renders(client, api_of(workspace), articles, only_cached)
    if local:
        where = "The cache or the wiki" if client.web.offline else "The wiki"
        warn(
            f"{where} lacks the revision or the templates of these, or shows an error in them, "
            f"so we rendered them ({len(local):,}): {join_first_few(local)}."
        )
    chosen, sections = parts_chosen(choices, articles)
    return Contents(workspace.described(choices), articles, chosen, skipped | sections, local)


def style_of(workspace: Workspace, templates: Sequence[str] = ()) -> Style:
    """Return the user's say in the prompts. Any `templates` replace those of the build."""
    options = workspace.options
    own = read_own_prompts(workspace.curation, workspace.class_list)
    return Style(options.kind or "", tuple(templates or options.templates), own)


def prompts_of(workspace: Workspace, contents: Contents, style: Style) -> dict[str, Prompts]:
    """Return each class's prompts, by its id. They are slow to make, so they are cached."""
    package = Path(__file__).parents[1]
    cache = DiskCache(workspace.index.folder.parent / PROMPTS_CACHE_FILE, code_version(package))
    articles = {wnid: own_articles(related) for wnid, related in contents.chosen.items()}
    return list_prompts(contents.classes, articles, style, cache)
