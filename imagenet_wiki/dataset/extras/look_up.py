"""Doing the look-ups that `--facts`, `--languages` and `--texts` ask of an export."""

from dataclasses import replace
from pathlib import Path

from imagenet_wiki.dataset.contents import Contents, api_of
from imagenet_wiki.dataset.extras import gather
from imagenet_wiki.dataset.extras.records import Extras
from imagenet_wiki.dataset.parts import own_articles
from imagenet_wiki.options import BuildOptions
from imagenet_wiki.workspace import Workspace


def extras_of(
    workspace: Workspace, contents: Contents, options: BuildOptions
) -> tuple[Extras, gather.ForeignTexts]:
    """Look up what `options` asks for. Return the lock file's record of it, and the foreign texts.

    Only a class's own articles are looked up, since a broader one's facts are not the class's.
    """
    extras = Extras(rendered_locally=contents.rendered_locally)
    languages = options.language_codes
    table = Path(options.langlinks) if options.langlinks else None
    # The address of a dump's wiki may be unknown, which must not stop an export that needs none.
    needs_api = options.facts or (languages and not table)
    wiki = gather.HomeWiki(workspace.client, api_of(workspace) if needs_api else "", table)
    articles_by_class = {c: own_articles(contents.chosen[c.wnid]) for c in contents.classes}

    if options.facts:
        titles = {article.title for articles in articles_by_class.values() for article in articles}
        extras = replace(extras, facts=gather.facts_of(wiki, sorted(titles)))
    if not languages:
        return extras, {}
    first_articles = {c: articles[0] for c, articles in articles_by_class.items() if articles}
    translations = gather.translations_of(wiki, first_articles, languages)
    gather.say_coverage(translations, len(contents.classes), languages)
    if not options.texts:
        return replace(extras, translations=translations), {}
    translations, apis, texts = gather.with_texts(workspace.client, translations)
    return replace(extras, translations=translations, apis=apis), texts
