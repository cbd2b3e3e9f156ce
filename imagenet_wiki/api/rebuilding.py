"""The same dataset again, from its lock file and its source."""

import filecmp
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imagenet_wiki.dataset.extras.gather import ForeignTexts, Translations
from imagenet_wiki.dataset.extras.records import WIKI, Asked, text_digest
from imagenet_wiki.dataset.extras.rendering import as_the_wiki_renders, foreign_articles
from imagenet_wiki.dataset.folder import CARD, LOCK, check_replaceable, staged
from imagenet_wiki.dataset.lock import Lock, Revision, read_lock, versions
from imagenet_wiki.dataset.prompts import class_prompts
from imagenet_wiki.dataset.writing import own_articles, parts_chosen, write_dataset
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.index.store import open_index
from imagenet_wiki.sources import find_source
from imagenet_wiki.sources.extract import Extract, fetched, header_xml
from imagenet_wiki.sources.lookups.kept import Lookups
from imagenet_wiki.sources.mediawiki.client import Api, failures_named, usual_api
from imagenet_wiki.sources.mediawiki.current import TITLES_PER_REQUEST
from imagenet_wiki.sources.mediawiki.revisions import fetch_revisions
from imagenet_wiki.sources.source import KnownTitles, SourceOptions
from imagenet_wiki.support import OUT, Error, StrPath, address, is_offline, say, some, warn
from imagenet_wiki.support.http import Web
from imagenet_wiki.text.site import ARTICLE, Page

_NAMED = 20


def rebuild(
    export: StrPath,
    *,
    dump: StrPath | None = None,
    api: str | None = None,
    contact: str | None = None,
    out: StrPath = OUT,
    workers: int | None = None,
    offline: bool = False,
) -> list[str]:
    """Write the dataset of an export or a lock file again, and give the names of its files.

    If the result does not have the same bytes, the error names what differs.
    """
    lock, out = read_lock(Path(export)), Path(out)
    check_replaceable(out)
    with TemporaryDirectory() as scratch, Web(is_offline(offline), contact) as web:
        pages = _pages(lock, dump, SourceOptions(web, api=address(api, "api")), Path(scratch))
        index = open_index(pages, Path(scratch), workers)
        articles, _ = fetch_articles(index, lock.articles, lock.origin.markup, workers)
        lookups = Lookups(web)
        if is_rendered := Asked.of(lock.options).render == WIKI:
            wanted = {t: a for t, a in articles.items() if t not in lock.extras.rendered_locally}
            articles |= as_the_wiki_renders(lookups, _api_of(lock, address(api, "api")), wanted)[0]
        foreign = dict(foreign_articles(lookups, lock.extras.apis, _foreign_revisions(lock)))
    revisions = {title: Revision.of(articles[title]) for title in sorted(articles)}
    # Another version may render the same revision otherwise. With this one, the source is wrong.
    # So may the wiki, which renders an old revision with today's templates.
    is_other_version = lock.versions != versions() or is_rendered
    if wrong := list(_differences(lock.articles, revisions, with_texts=not is_other_version)):
        raise Error(_report(lock, "Nothing was written. The source differs", wrong))
    chosen, _ = parts_chosen(lock.choices, articles)
    prompts = {
        c.wnid: class_prompts(c, own_articles(chosen[c.wnid]), lock.style) for c in lock.classes
    }
    with staged(out) as staging:
        files = write_dataset(staging, lock, articles, chosen, prompts, foreign).lock.data_files
        differences = [*_differences(lock.articles, revisions, with_texts=True)]
        translations, changed = _with_todays_texts(lock.extras.translations, foreign)
        differences += changed
        differences += [
            f"{name} is not among the files" for name in lock.data_files if name not in files
        ]
        if differences and out.resolve() in (Path(export).resolve(), Path(export).resolve().parent):
            raise Error(_report(lock, f"{out} is left as it is. The result differs", differences))
        if differences:  # The new dataset's lock must be true of it.
            extras = replace(lock.extras, translations=translations)
            now = replace(lock, articles=revisions, extras=extras, versions=versions())
            for name in files:
                (staging / name).unlink()
            write_dataset(staging, now, articles, chosen, prompts, foreign)
        elif (card := Path(export, CARD)).is_file() and not filecmp.cmp(
            card, staging / CARD, False
        ):
            warn(f"{card} was edited, or is of another version. The new card is the unedited one.")
    if differences:
        raise Error(
            _report(lock, f"Wrote {out} from the same revisions, but it differs", differences)
        )
    return [*files, LOCK]


def _pages(lock: Lock, dump: StrPath | None, options: SourceOptions, scratch: Path) -> Dump:
    given = dump or {"sample": "sample", "published": "published"}.get(lock.origin.kind)
    if given is None or given == f"{lock.site.name}-live":
        return _by_revision(lock, options, scratch)
    titles = {title: (title,) for title in lock.articles}
    return find_source(given, options).open(KnownTitles(list(titles), titles)).dump


def _by_revision(lock: Lock, options: SourceOptions, scratch: Path) -> Dump:
    if options.web.offline:
        raise Error(
            f"With --offline, give the dump: --dump PATH. The lock names {lock.origin.name}."
        )
    url = _api_of(lock, options.api)
    say(f"Fetching the articles from {url}, each by the id of its revision.")
    api = Api(options.web, url, most_requests=1 + len(lock.articles) // TITLES_PER_REQUEST)
    with failures_named(api):
        found = dict(fetch_revisions(api, sorted({r.revision_id for r in lock.articles.values()})))
    pages = {
        # Under the title and id that it had then: it may have been moved since.
        title: fetched(Page(title, ARTICLE, page_id, revision_id, revision[0], None, revision[1]))
        for title, (page_id, revision_id, _) in lock.articles.items()
        if (revision := found[revision_id])
    }
    (extract := Extract(scratch / "pages")).begin(header_xml(lock.site))
    return extract.write(pages)


def _api_of(lock: Lock, given: str | None) -> str:
    return given or lock.origin.api or usual_api(lock.site.name)


def _foreign_revisions(lock: Lock) -> dict[str, list[int]]:
    translations = lock.extras.translations.values()
    return {
        code: sorted({of[code].revision_id for of in translations if code in of} - {0})
        for code in lock.extras.apis
    }


def _with_todays_texts(
    translations: Translations, texts: ForeignTexts
) -> tuple[Translations, list[str]]:
    """And what differs."""
    today, changed = {wnid: dict(of) for wnid, of in translations.items()}, []
    for of_class in today.values():
        for code, t in of_class.items():
            article = texts.get((code, t.revision_id))
            if (digest := text_digest(article) if article else "") != t.sha256:
                of_class[code] = t._replace(sha256=digest)
                changed.append(
                    f"{code}:{t.title}: revision {t.revision_id} gives another text, or none"
                )
    return today, changed


def _differences(
    locked: Mapping[str, Revision], found: Mapping[str, Revision], with_texts: bool
) -> Iterator[str]:
    for title, then in locked.items():
        if (now := found.get(title)) is None:
            yield f"{title}: the source does not have it"
        elif now.revision_id != then.revision_id:
            yield f"{title}: the source has revision {now.revision_id}, and not {then.revision_id}"
        elif with_texts and now != then:
            yield f"{title}: revision {then.revision_id} gives another text or page id"


def _report(lock: Lock, heading: str, items: list[str]) -> str:
    lines = [f"{heading} from the lock file ({len(items):,}):"]
    lines += [f"  {item}" for item in items[:_NAMED]]
    lines += [f"  and {len(items) - _NAMED:,} more"] if len(items) > _NAMED else []
    checksum = lock.checksum and f", whose SHA-256 is {lock.checksum}"
    lines.append(f"The dataset was made from {lock.origin.name}{checksum}.")
    if others := [
        f"{name} {then}" for name, then in lock.versions.items() if versions().get(name) != then
    ]:
        lines.append(f"It was made with other versions than those here: {some(others)}.")
    return "\n".join(lines)
