"""Looking up the facts of the classes' own articles, and their counterparts in other languages."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.extras.names import name_in, read_name_evidence
from imagenet_wiki.dataset.extras.records import Facts, Translation, text_digest
from imagenet_wiki.dataset.extras.rendering import foreign_articles
from imagenet_wiki.options import ALL_LANGUAGES
from imagenet_wiki.sources.langlinks_table import read_table_of_links
from imagenet_wiki.support import join_first_few, say, warn
from imagenet_wiki.text import Article
from imagenet_wiki.wiki import properties, wikidata
from imagenet_wiki.wiki.client import WikiClient
from imagenet_wiki.wiki.language_codes import standard_code, wiki_code

Translations = dict[str, dict[str, Translation]]  # by class id, and then by language
ForeignTexts = dict[tuple[str, int], Article]  # by language and revision id

# This Wikipedia is linked as if it were a language, but it is in English.
_SIMPLE_ENGLISH = "simple"
_LANGUAGES_NAMED_IN_SUMMARY = 12


@dataclass(frozen=True)
class HomeWiki:
    """The wiki that the classes' articles are from, as a place to look things up."""

    client: WikiClient
    api: str  # the address of its api.php
    table: Path | None  # its table of language links, which is then read in the place of any API


def facts_of(wiki: HomeWiki, titles: Sequence[str]) -> dict[str, Facts]:
    """Return the Wikidata item, taxonomy and picture of each article that has any, by title."""
    item_ids = properties.wikidata_ids(wiki.client, wiki.api, titles)
    pictures = properties.lead_pictures(wiki.client, wiki.api, titles)
    items = wikidata.fetch_items(wiki.client, set(item_ids.values()))
    taxonomies = wikidata.taxonomies(wiki.client, items)
    without = [title for title in titles if item_ids.get(title) not in items]
    if without:
        warn(
            f"Articles that have no item in Wikidata ({len(without):,}): {join_first_few(without)}."
        )

    facts = {}
    for title in titles:
        item_id = item_ids.get(title, "")
        if item_id in items:
            item = items[item_id]
            picture = pictures.get(title) or item.picture
            facts[title] = Facts(item_id, item.scientific_name, taxonomies[item_id], picture)
        elif title in pictures:
            facts[title] = Facts(picture=pictures[title])
    return facts


def translations_of(
    wiki: HomeWiki, articles: Mapping[ImageClass, Article], languages: Sequence[str]
) -> Translations:
    """Return each class's name in these languages, with its article's title and address there.

    `articles` has each class's first article, if that is about the class and nothing broader.
    """
    links, items = _links_and_items(wiki, list(articles.values()), languages)
    if ALL_LANGUAGES in languages:
        linked_languages = {standard_code(code) for of_title in links.values() for code in of_title}
        languages = sorted(linked_languages - {_SIMPLE_ENGLISH})

    translations: Translations = {}
    for image_class, article in articles.items():
        item = items.get(article.title)
        evidence = read_name_evidence(image_class, article, item)
        for code in languages:
            title, url = links[article.title].get(code, ("", ""))
            if "#" in title:  # The link leads to a section of an article on something broader.
                title = ""
            name = name_in(code, title, item, evidence)
            if name:
                url = (url or _wikipedia_url(code, title)) if title else ""
                translations.setdefault(image_class.wnid, {})[code] = Translation(name, title, url)
    return translations


def _links_and_items(
    wiki: HomeWiki, articles: Sequence[Article], languages: Sequence[str]
) -> tuple[dict[str, properties.Links], dict[str, wikidata.Item]]:
    """Return the articles' language links and their Wikidata items, both by title."""
    if wiki.table:
        links = read_table_of_links(wiki.table, {a.page_id: a.title for a in articles})
        say("With a langlinks table, names come from titles alone, and not from Wikidata.")
        return links, {}
    titles = sorted({article.title for article in articles})
    links = properties.language_links(wiki.client, wiki.api, titles, languages)
    item_ids = properties.wikidata_ids(wiki.client, wiki.api, titles)
    items = wikidata.fetch_items(wiki.client, set(item_ids.values()))
    return links, {title: items[item_id] for title, item_id in item_ids.items() if item_id in items}


def _wikipedia_url(code: str, title: str) -> str:
    """Return the address of an article in the Wikipedia of this language."""
    path = quote(title.replace(" ", "_"), safe="/:(),")
    return f"https://{wiki_code(code)}.wikipedia.org/wiki/{path}"


def with_texts(
    client: WikiClient, translations: Translations
) -> tuple[Translations, dict[str, str], ForeignTexts]:
    """Fetch today's text of each translation's article.

    Return the translations with their revisions filled in, each language's api.php, and the texts.
    """
    urls_by_language: dict[str, dict[str, str]] = defaultdict(dict)  # and then by title
    for of_class in translations.values():
        for code, translation in of_class.items():
            if translation.title:
                urls_by_language[code][translation.title] = translation.url
    apis = {
        code: properties.api_beside(client, min(urls.values()))
        for code, urls in sorted(urls_by_language.items())
    }
    current = {
        code: properties.current_revisions(client, api, urls_by_language[code])
        for code, api in apis.items()
    }
    revision_ids = {
        code: sorted({page.revision_id for page in pages.values()})
        for code, pages in current.items()
    }
    texts = dict(foreign_articles(client, apis, revision_ids))

    completed = {wnid: dict(of_class) for wnid, of_class in translations.items()}
    lacking = []
    for of_class in completed.values():
        for code, translation in of_class.items():
            page = current.get(code, {}).get(translation.title)
            if page and (code, page.revision_id) in texts:
                of_class[code] = Translation(
                    translation.name,
                    page.title,
                    f"{apis[code].removesuffix('api.php')}index.php?oldid={page.revision_id}",
                    page.revision_id,
                    text_digest(texts[code, page.revision_id]),
                )
            elif translation.title:
                lacking.append(f"{code}:{translation.title}")
    if lacking:
        warn(
            f"Links that lead to no article, so give no text ({len(lacking):,}): "
            f"{join_first_few(lacking)}."
        )
    return completed, apis, texts


def say_coverage(translations: Translations, classes: int, languages: Sequence[str]) -> None:
    """Say how many of the `classes` have a name in each language, and warn of one with none."""
    counts = Counter(code for of_class in translations.values() for code in of_class)
    if counts:
        most_first = sorted(counts, key=lambda code: (-counts[code], code))
        figures = [f"{code} {counts[code]:,}" for code in most_first]
        say(
            f"Classes with a name in each language, of {classes:,}: "
            f"{join_first_few(figures, _LANGUAGES_NAMED_IN_SUMMARY)}."
        )
    without_names = sorted(set(languages) - {ALL_LANGUAGES} - counts.keys())
    if without_names or not counts:
        named = ", ".join(without_names) or "any language"
        warn(f"No class has a name in {named}. A code is as in fr.wikipedia.org.")
