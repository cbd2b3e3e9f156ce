"""From the options that a user gave a build to those that it uses, saves and locks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from imagenet_wiki.classes import SETS
from imagenet_wiki.classes.proposals import BUNDLED
from imagenet_wiki.classes.published import PUBLISHED
from imagenet_wiki.dataset.folder import check_folder
from imagenet_wiki.dataset.prompts.style import checked_templates
from imagenet_wiki.matching.rules import MatchSettings
from imagenet_wiki.options import FLAGS, LOCAL, NONE, WIKI, BuildOptions, Locked
from imagenet_wiki.sources.langlinks_table import check_table, table_beside
from imagenet_wiki.sources.links import WIKIDATA
from imagenet_wiki.sources.live import LIVE
from imagenet_wiki.sources.source import KnownTitles, Source
from imagenet_wiki.support import Error, StrPath, file_digest, say
from imagenet_wiki.support.http import Web
from imagenet_wiki.wiki.rendered import not_yet_fetched
from imagenet_wiki.work_folder import check_work_folder, curation_for
from imagenet_wiki.workspace import Workspace

# The bundled proposals are titles of the English Wikipedia, which the Simple one mostly shares.
_WIKIS_WITH_PROPOSALS = ("enwiki", "simplewiki")
# An option that takes a file takes these words too, even if a file has the same name.
_NOT_FILES = (*SETS, PUBLISHED, WIKIDATA, BUNDLED, NONE)
_DIGEST_DIGITS = 16  # of a file's SHA-256, in a lock
# A live build may spend this long on the wiki's own rendering without being asked to.
_RENDERING_MINUTES = 3


def checked_options(given: BuildOptions, web: Web) -> BuildOptions:
    """Refuse whatever can be refused before the long pass, and return the options made exact."""
    options = replace(
        with_addresses(given, web),
        template=checked_templates(given.template),
        curation=curation_for(Path(given.work), given.curation),
        # Later commands may run in another folder.
        wordnet=Path(given.wordnet).resolve() if given.wordnet else None,
    )
    options.check()
    out = Path(options.out)
    work = Path(options.work)
    check_folder(out, force=options.force)
    check_work_folder(work)
    if work.resolve().is_relative_to(out.resolve()):
        raise Error(
            f"The work folder would lie inside the dataset. Choose an --out other than {out}."
        )
    return options


def with_addresses(options: BuildOptions, web: Web) -> BuildOptions:
    """Return the options with the environment's addresses filled in, and with no password in them.

    A login that an address held is kept by `web` alone, so that saving the options saves none.
    """
    return replace(
        options,
        mirror=web.address(options.mirror, "mirror"),
        api=web.address(options.api, "api"),
        release=web.address(options.release, "release"),
        offline=web.offline,
    )


def fitted_to_source(options: BuildOptions, source: Source) -> BuildOptions:
    """Refuse options that this source cannot serve, and fill in the defaults that depend on it."""
    codes = options.language_codes
    if source.language in codes:
        raise Error(f"--languages is for others than the wiki's own. Leave out {source.language}.")
    if (options.render == WIKI or codes or options.facts) and not source.is_on_the_web:
        raise Error(
            "--render wiki, --languages and --facts need a real wiki, which this source is not."
        )
    if options.langlinks:
        check_table(Path(options.langlinks), source.wiki)

    # With no list of titles, or with the paper's rule, the user wants no further evidence either.
    takes_evidence = (
        source.has_links and options.correspondences != NONE and options.method != "paper"
    )
    usual_proposals = BUNDLED if takes_evidence and source.wiki in _WIKIS_WITH_PROPOSALS else NONE
    return replace(
        options,
        classes=options.classes or source.classes,
        correspondences=source.list_to_use(options.correspondences),
        links=options.links or NONE,
        proposals=options.proposals or usual_proposals,
    )


def locked_options(
    options: BuildOptions, known: KnownTitles, settings: MatchSettings
) -> dict[str, Any]:
    """Return the options that shape a dataset, by name, as its lock file records them.

    Each has the value that the build came to use, and one that is not set is left out.
    """
    used = replace(
        options,
        links=known.links_from,
        proposals=options.proposals if known.proposals else NONE,
        threshold=settings.rules.threshold,
        template=list(options.templates) or None,
        languages=",".join(options.language_codes) or None,
        # `with_text_options` settles these two, once the articles are known.
        render=options.render or LOCAL,
        langlinks=None,
    )
    locked = {}
    for name, flag in FLAGS.items():
        value = getattr(used, name)
        if flag.locked == Locked.NEVER or value is None or value is False:
            continue
        locked[name] = _file_in_lock(value) if flag.locked == Locked.AS_FILE else value
    return locked


def _file_in_lock(value: StrPath) -> str:
    """Return a word such as `1k` as it is, a folder's name, or a file's name and digest."""
    if value in _NOT_FILES:
        return str(value)
    path = Path(value).absolute()
    if path.is_file():
        return f"{path.name}, sha256 {file_digest(path)[:_DIGEST_DIGITS]}"
    return path.name


def with_text_options(workspace: Workspace) -> Workspace:
    """Settle who renders the articles, and which table of language links is read, if any."""
    options = workspace.options
    if options.render == WIKI and workspace.origin.markup != "wikitext":
        raise Error(f"--render wiki needs revisions, and {workspace.origin.name} has plain text.")
    locked = {**workspace.locked_options, "render": options.render or _usual_renderer(workspace)}
    if table := _table_of_language_links(workspace):
        check_table(table, workspace.index.site.name)
        locked["langlinks"] = table.name
        options = replace(options, langlinks=table.resolve())
    return replace(workspace, options=options, locked_options=locked)


def _table_of_language_links(workspace: Workspace) -> Path | None:
    """Return the file to read language links from, or None if the wiki is to be asked for them.

    That is `--langlinks`, or offline Wikimedia's NAME-langlinks.sql.gz, if it lies beside the dump.
    """
    options = workspace.options
    if options.langlinks:
        return Path(options.langlinks)
    if options.language_codes and options.offline and Path(options.dump).exists():
        return table_beside(Path(options.dump), workspace.origin.name)
    return None


def _usual_renderer(workspace: Workspace) -> str:
    """Return the default of `--render`: the wiki if the source is live and that is quick."""
    if workspace.origin.kind != LIVE:  # Whoever uses a dump wants no requests.
        return LOCAL
    titles = {title for choice in workspace.choices().values() for title in choice.titles}
    revisions = [page.revision_id for page in workspace.index.choosable(titles).values()]
    requests = len(not_yet_fetched(workspace.client, workspace.origin.api, revisions))
    client = workspace.client
    affordable = 0 if client.web.offline else client.pace.per_minute * _RENDERING_MINUTES
    if requests <= affordable:
        return WIKI
    say(
        f"Rendering with our templates. --render wiki gives Wikipedia's own text, "
        f"in {requests:,} requests."
    )
    return LOCAL
