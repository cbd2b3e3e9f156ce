"""The same dataset again, from its lock file and its source."""

import filecmp
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from imagenet_wiki.api.gathering import pages_from
from imagenet_wiki.dataset.addresses import is_withheld, with_addresses_of
from imagenet_wiki.dataset.card_file import CARD, read_metadata
from imagenet_wiki.dataset.earlier_lock import upgraded, with_exported_prompts
from imagenet_wiki.dataset.extras.gather import ForeignTexts, Translations
from imagenet_wiki.dataset.extras.records import text_digest
from imagenet_wiki.dataset.extras.rendering import as_the_wiki_renders, foreign_articles
from imagenet_wiki.dataset.folder import (
    LOCK,
    check_folder,
    has_its_lock,
    is_intact,
    reviewed_classes,
    staged,
)
from imagenet_wiki.dataset.lock import Lock, Revision, read_lock, revisions_of, versions
from imagenet_wiki.dataset.parts import parts_chosen
from imagenet_wiki.dataset.writing import write_dataset
from imagenet_wiki.decisions.status import Status
from imagenet_wiki.dumps.dump import Dump
from imagenet_wiki.index.articles import fetch_articles
from imagenet_wiki.index.store import open_index
from imagenet_wiki.options import WIKI, BuildOptions
from imagenet_wiki.sources import find_source
from imagenet_wiki.sources.source import KnownTitles, SourceContext
from imagenet_wiki.support import (
    DEFAULT_OUT_FOLDER,
    DEFAULT_WORK_FOLDER,
    Error,
    StrPath,
    is_offline,
    join_first_few,
    say,
)
from imagenet_wiki.support.http import Web
from imagenet_wiki.support.logins import split_login
from imagenet_wiki.text import Article
from imagenet_wiki.text.site import ARTICLE, Page
from imagenet_wiki.wiki.client import TITLES_PER_REQUEST, WikiClient, explaining_failures, usual_api
from imagenet_wiki.wiki.extract import Extract, fetched, header_xml
from imagenet_wiki.wiki.properties import api_beside, language_links
from imagenet_wiki.wiki.revisions import fetch_revisions
from imagenet_wiki.work_folder import remembered_api, remembered_logins

_MAX_LISTED = 20  # differences in one message


def rebuild(
    export: StrPath,
    *,
    dump: StrPath | None = None,
    api: str | None = None,
    contact: str | None = None,
    out: StrPath = DEFAULT_OUT_FOLDER,
    force: bool = False,
    workers: int | None = None,
    offline: bool = False,
) -> list[str]:
    """Write the dataset of an export or a lock file again, and return the names of its files.

    If the result does not have the same bytes, raise an Error that names what differs.
    """
    export = Path(export)
    out = Path(out)
    lock = _without_logins(read_lock(export))
    lock_file = export / LOCK if export.is_dir() else export
    is_in_place = out.resolve() == lock_file.parent.resolve()
    check_folder(out, lock.classes, force)
    if not force:
        _check_no_review_is_lost(out, lock)
    # In place, the new files mend those that are missing or cut short.
    faults = _faults_of(export, lock) if export.is_dir() and not is_in_place else []

    with Web(is_offline(offline), contact) as web:
        api = web.address(api, "api") or _private_api(lock, web)
        articles, foreign = _fetch_texts(lock, dump, api, WikiClient(web), workers)
    _check_source(lock, articles)
    lock = with_exported_prompts(lock, lock_file.parent)
    if not lock.prompts:
        say("This lock lacks its prompts, and so do the files beside it. They are made anew.")

    with staged(out, lock.classes, force) as staging:
        files, differences = _write_again(staging, lock, articles, foreign)
        if differences and is_in_place:
            raise Error(_report(lock, f"{out} is left as it is. The result differs", differences))
    if differences:
        raise Error(
            _report(lock, f"Wrote {out} from the same revisions, but it differs", differences)
        )
    if faults:
        raise Error(
            _report(lock, f"Wrote {out} as the lock file has it, but {export} differs", faults)
        )
    is_same_lock = filecmp.cmp(lock_file, out / LOCK, shallow=False)
    return [*files, LOCK] if is_same_lock else files


def _fetch_texts(
    lock: Lock, dump: StrPath | None, api: str | None, client: WikiClient, workers: int | None
) -> tuple[dict[str, Article], ForeignTexts]:
    """Fetch and render a lock's articles. Return them by title, and those in other languages."""
    with TemporaryDirectory() as scratch:
        pages = _pages(lock, dump, api, client, Path(scratch))
        index = open_index(pages, Path(scratch), workers)
        articles, _ = fetch_articles(index, lock.articles, lock.origin.markup, workers)
    if lock.options.get("render") == WIKI:
        wanted = {t: a for t, a in articles.items() if t not in lock.extras.rendered_locally}
        articles |= as_the_wiki_renders(client, _api_of(lock, api), wanted)[0]
    apis = _foreign_apis(lock, client, api)
    foreign = dict(foreign_articles(client, apis, _foreign_revisions(lock)))
    return with_addresses_of(lock, articles), foreign


def _check_source(lock: Lock, articles: Mapping[str, Article]) -> None:
    """Raise Error if these articles show that the source is not the one that the lock names."""
    # Another version may render the same revision otherwise. So may the wiki, which renders an old
    # revision with today's templates. Without either, another text means another source.
    may_render_otherwise = lock.versions != versions() or lock.options.get("render") == WIKI
    wrong = _differences(lock.articles, revisions_of(articles), not may_render_otherwise)
    if wrong:
        raise Error(_report(lock, "Nothing was written. The source differs", wrong))


def _write_again(
    staging: Path, lock: Lock, articles: Mapping[str, Article], foreign: ForeignTexts
) -> tuple[list[str], list[str]]:
    """Write the dataset into `staging`. Return its data files, and how it differs from the lock."""
    chosen, _ = parts_chosen(lock.choices, articles)
    whole_lock = lock if lock.prompts else upgraded(lock, chosen)
    written_lock, _ = write_dataset(staging, whole_lock, articles, chosen, foreign)
    files = written_lock.data_files

    revisions = revisions_of(articles)
    translations, changed_translations = _with_todays_texts(lock.extras.translations, foreign)
    differences = [
        *_differences(lock.articles, revisions, with_texts=True),
        *changed_translations,
        *(f"{name} is not among the files" for name in lock.data_files if name not in files),
    ]
    if len(files) > len(lock.data_files):
        differences.append(f"the lock file names {len(lock.data_files)} of {len(files)} files")
    if differences:
        # The new dataset's lock must be true of it, so it is written once more with that lock.
        extras = replace(lock.extras, translations=translations)
        true_lock = replace(whole_lock, articles=revisions, extras=extras, versions=versions())
        for name in files:
            (staging / name).unlink()
        write_dataset(staging, true_lock, articles, chosen, foreign)
    return files, differences


def _check_no_review_is_lost(out: Path, lock: Lock) -> None:
    """Raise Error if the export in `out` has reviewed classes that the lock's dataset lacks."""
    kept = {wnid for wnid, choice in lock.choices.items() if choice.status == Status.REVIEWED}
    if lost := [name for wnid, name in reviewed_classes(out).items() if wnid not in kept]:
        raise Error(
            f"{out} has reviewed classes that this dataset lacks: {join_first_few(lost)}. It is "
            "left as it is. Choose another folder with --out, or add --force to replace it."
        )


def _faults_of(export: Path, lock: Lock) -> list[str]:
    """Open an export's own files, and return how they differ from what its lock file says."""
    faults = [
        f"{name} has other content" if (export / name).exists() else f"{name} is missing"
        for name in lock.data_files
        if not is_intact(export, name)
    ]
    metadata = read_metadata(export)
    if metadata is None:
        return [*faults, f"{CARD} is missing, or is not an export's card"]
    if not has_its_lock(export, metadata):
        faults.append(f"{CARD} gives the digest of another lock file")
    listed = str(metadata.get("configs"))
    return faults + [f"{CARD} does not list {n}" for n in lock.data_files if n not in listed]


def _without_logins(lock: Lock) -> Lock:
    """Take out the passwords that a lock of an earlier release may hold."""
    apis = {code: split_login(url)[0] for code, url in lock.extras.apis.items()}
    origin = replace(lock.origin, api=split_login(lock.origin.api)[0])
    return replace(lock, origin=origin, extras=replace(lock.extras, apis=apis))


def _private_api(lock: Lock, web: Web) -> str | None:
    """Return the last build's `--api`, if the lock withholds its wiki's address."""
    if not (is_withheld(lock.origin.api) or is_withheld(lock.site.base)):
        return None
    web.logins |= remembered_logins(DEFAULT_WORK_FOLDER)
    return remembered_api(DEFAULT_WORK_FOLDER)


def _pages(
    lock: Lock, dump: StrPath | None, api: str | None, client: WikiClient, scratch: Path
) -> Dump:
    """Return a dump with the lock's articles: from `dump` if it is given, or else from the wiki."""
    given = dump
    if given is None and lock.origin.kind in ("sample", "published"):
        given = lock.origin.kind  # These two need no path, and are on no wiki.
    if given is None or given == f"{lock.site.name}-live":
        return _by_revision(lock, api, client, scratch)
    titles = {title: (title,) for title in lock.articles}
    source = find_source(given, SourceContext(BuildOptions(given, api=api), client))
    return pages_from(source, KnownTitles(list(titles), titles), client).dump


def _by_revision(lock: Lock, given_api: str | None, client: WikiClient, scratch: Path) -> Dump:
    """Fetch the lock's revisions from the wiki's API, and write them as a dump in `scratch`."""
    if client.web.offline:
        raise Error(
            f"With --offline, give the dump: --dump PATH. The lock names {lock.origin.name}."
        )
    url = _api_of(lock, given_api)
    say(f"Fetching the articles from {url}, each by the id of its revision.")
    api = client.api(url)
    with (
        explaining_failures(url),
        client.budget.expecting(1 + len(lock.articles) // TITLES_PER_REQUEST),
    ):
        found = dict(fetch_revisions(api, sorted({r.revision_id for r in lock.articles.values()})))
    pages = {}
    for title, (page_id, revision_id, _) in lock.articles.items():
        if revision := found[revision_id]:
            timestamp, wikitext = revision
            # It goes under the title and id that it had then, since it may have been moved.
            page = Page(title, ARTICLE, page_id, revision_id, timestamp, None, wikitext)
            pages[title] = fetched(page)
    extract = Extract(scratch / "pages")
    extract.begin(header_xml(lock.site))
    return extract.write(pages)


def _api_of(lock: Lock, given: str | None) -> str:
    """Return the api.php to ask: `given`, or the lock's, or the usual one of its wiki."""
    if given:
        return given
    if is_withheld(lock.site.base):
        raise Error("The lock file withholds its wiki's address. Give it with --api URL.")
    # A copy of a Wikipedia has the same revisions as the Wikipedia itself.
    is_known = lock.origin.api and not is_withheld(lock.origin.api)
    return lock.origin.api if is_known else usual_api(lock.site.name)


def _foreign_apis(lock: Lock, client: WikiClient, given: str | None) -> dict[str, str]:
    """Return each language's api.php. One that is withheld is found by the articles' links."""
    apis = dict(lock.extras.apis)
    for code in [code for code, url in apis.items() if is_withheld(url)]:
        links = language_links(client, _api_of(lock, given), sorted(lock.articles), [code])
        urls = [of_title[code][1] for of_title in links.values() if code in of_title]
        if not any(urls):
            raise Error(f"The wiki no longer links to its counterpart in the language {code}.")
        apis[code] = api_beside(client, max(urls))
    return apis


def _foreign_revisions(lock: Lock) -> dict[str, list[int]]:
    """Return the ids of the revisions that the lock has in each other language, by its code."""
    translations = lock.extras.translations.values()
    return {
        code: sorted({names[code].revision_id for names in translations if code in names} - {0})
        for code in lock.extras.apis
    }


def _with_todays_texts(
    translations: Translations, texts: ForeignTexts
) -> tuple[Translations, list[str]]:
    """Return the translations with the digests of these texts, and a line for each that changed."""
    today = {wnid: dict(by_language) for wnid, by_language in translations.items()}
    changed = []
    for by_language in today.values():
        for code, locked in by_language.items():
            article = texts.get((code, locked.revision_id))
            digest = text_digest(article) if article else ""
            if digest != locked.sha256:
                by_language[code] = locked._replace(sha256=digest)
                changed.append(
                    f"{code}:{locked.title}: revision {locked.revision_id} gives another text, "
                    "or none"
                )
    return today, changed


def _differences(
    locked: Mapping[str, Revision], found: Mapping[str, Revision], with_texts: bool
) -> list[str]:
    """Return a line for each locked article that was not found, or was found as another revision.

    With `with_texts`, one whose revision gave another text gets a line too.
    """
    lines = []
    for title, then in locked.items():
        now = found.get(title)
        if now is None:
            lines.append(f"{title}: the source does not have it")
        elif now.revision_id != then.revision_id:
            lines.append(
                f"{title}: the source has revision {now.revision_id}, and not {then.revision_id}"
            )
        elif with_texts and now != then:
            lines.append(f"{title}: revision {then.revision_id} gives another text or page id")
    return lines


def _report(lock: Lock, heading: str, items: list[str]) -> str:
    """Return a message that lists differences from a lock, and says what it was made from."""
    lines = [f"{heading} from the lock file ({len(items):,}):"]
    lines += [f"  {item}" for item in items[:_MAX_LISTED]]
    if len(items) > _MAX_LISTED:
        lines.append(f"  and {len(items) - _MAX_LISTED:,} more")
    checksum = lock.checksum and f", whose SHA-256 is {lock.checksum}"
    lines.append(f"The dataset was made from {lock.origin.name}{checksum}.")
    installed = versions()
    others = [
        f"{name} {then}" for name, then in lock.versions.items() if installed.get(name) != then
    ]
    if others:
        lines.append(f"It was made with other versions than those here: {join_first_few(others)}.")
    return "\n".join(lines)
