"""Looking up the languages and the facts of the classes' own articles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.extras.names import name_in, original
from imagenet_wiki.dataset.extras.records import Facts, Translation, text_digest
from imagenet_wiki.dataset.extras.rendering import foreign_articles
from imagenet_wiki.options import ALL_LANGUAGES
from imagenet_wiki.sources.langlinks_table import read_table_of_links
from imagenet_wiki.support import join_first_few, say, warn
from imagenet_wiki.text import Article
from imagenet_wiki.wiki import properties, wikidata
from imagenet_wiki.wiki.client import WikiClient

Translations = dict[str, dict[str, Translation]]  # by class, then language
ForeignTexts = dict[tuple[str, int], Article]  # by language and revision
_NO_LANGUAGE = ("simple",)


@dataclass(frozen=True)
class Asking:
    client: WikiClient
    api: str  # of the articles' own wiki
    table: Path | None  # of language links, which then stands for the API and Wikidata


def facts_of(asking: Asking, titles: Sequence[str]) -> dict[str, Facts]:
    client = asking.client
    ids, pictures = (
        ask(client, asking.api, titles) for ask in (properties.items, properties.lead_pictures)
    )
    items = wikidata.fetch_items(client, set(ids.values()))
    ranks = wikidata.taxonomies(client, items)
    if without := [title for title in titles if ids.get(title) not in items]:
        warn(
            f"Articles that have no item in Wikidata ({len(without):,}): {join_first_few(without)}."
        )
    found = {title: Facts(picture=pictures.get(title, "")) for title in titles}
    for title, id in ids.items():
        if item := items.get(id):
            found[title] = Facts(
                id, item.scientific_name, ranks[id], found[title].picture or item.picture
            )
    return {title: facts for title, facts in found.items() if facts != Facts()}


def translations_of(
    asking: Asking, own: Mapping[ImageClass, Article], languages: Sequence[str]
) -> Translations:
    """`own` has each class's first article, if that is no broader one."""
    titles, client = sorted({article.title for article in own.values()}), asking.client
    items: dict[str, wikidata.Item] = {}
    if asking.table:
        links = read_table_of_links(asking.table, {a.page_id: a.title for a in own.values()})
        say("With a langlinks table, names come from titles alone, and not from Wikidata.")
    else:
        links = properties.language_links(client, asking.api, titles, languages)
        ids = properties.items(client, asking.api, titles)
        found = wikidata.fetch_items(client, set(ids.values()))
        items = {title: found[id] for title, id in ids.items() if id in found}
    if ALL_LANGUAGES in languages:
        languages = sorted({code for of in links.values() for code in of} - {*_NO_LANGUAGE})
    translations: Translations = {}
    for c, article in own.items():
        item = items.get(article.title)
        english, of_class = original(c, article, item), {}
        for code in languages:
            title, url = links[article.title].get(code, ("", ""))
            title = "" if "#" in title else title  # A section of an article on something broader.
            if name := name_in(code, title, item, english):
                of_class[code] = Translation(
                    name, title, title and (url or _usual_url(code, title))
                )
        translations |= {c.wnid: of_class} if of_class else {}
    return translations


def _usual_url(code: str, title: str) -> str:
    return f"https://{code}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}"


def with_texts(
    client: WikiClient, translations: Translations
) -> tuple[Translations, dict[str, str], ForeignTexts]:
    """Each with its article's revision of today. And the API of each language, and the texts."""
    linked: dict[str, dict[str, str]] = defaultdict(dict)
    for of_class in translations.values():
        for code, t in of_class.items():
            linked[code] |= {t.title: t.url} if t.title else {}
    apis = {
        code: properties.api_beside(client, min(of.values()))
        for code, of in sorted(linked.items())
        if of
    }
    current = {
        code: properties.current_revisions(client, url, linked[code]) for code, url in apis.items()
    }
    revisions = {
        code: sorted({page.revision_id for page in of.values()}) for code, of in current.items()
    }
    texts, lacking = dict(foreign_articles(client, apis, revisions)), []

    def completed(code: str, t: Translation) -> Translation:
        page = current.get(code, {}).get(t.title)
        if not page or (code, page.revision_id) not in texts:
            lacking.extend([f"{code}:{t.title}"] if t.title else [])
            return t
        url = f"{apis[code].removesuffix('api.php')}index.php?oldid={page.revision_id}"
        return Translation(
            t.name, page.title, url, page.revision_id, text_digest(texts[code, page.revision_id])
        )

    found = {
        w: {code: completed(code, t) for code, t in of.items()} for w, of in translations.items()
    }
    if lacking:
        warn(
            f"Links that lead to no article, so give no text ({len(lacking):,}): "
            f"{join_first_few(lacking)}."
        )
    return found, apis, texts


def say_coverage(translations: Translations, classes: int, languages: Sequence[str]) -> None:
    counts: dict[str, int] = dict.fromkeys(set(languages) - {ALL_LANGUAGES}, 0)
    for code in (code for of in translations.values() for code in of):
        counts[code] = counts.get(code, 0) + 1
    by_count = [
        f"{code} {n:,}" for code, n in sorted(counts.items(), key=lambda p: (-p[1], p[0])) if n
    ]
    if by_count:
        say(
            f"Classes with a name in each language, of {classes:,}: {join_first_few(by_count, 12)}."
        )
    if none := sorted(code for code, n in counts.items() if not n) or (
        [] if by_count else ["any language"]
    ):
        warn(f"No class has a name in {', '.join(none)}. A code is as in fr.wikipedia.org.")
