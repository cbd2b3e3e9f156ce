"""`--render`, `--languages`, `--texts` and `--facts`: checking them, and what a build records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from imagenet_wiki.dataset.extras.records import LOCAL, RENDERERS, WIKI, language_codes
from imagenet_wiki.sources.lookups.kept import Lookups
from imagenet_wiki.sources.lookups.langlinks_table import check_table, table_beside
from imagenet_wiki.sources.lookups.rendered import not_yet_fetched
from imagenet_wiki.sources.mediawiki.contact import per_minute
from imagenet_wiki.sources.mediawiki.live import LIVE
from imagenet_wiki.support import Error, StrPath, say
from imagenet_wiki.workspace import Workspace

_MINUTES = 3  # that a live build may spend on the wiki's rendering, unasked


@dataclass(frozen=True)
class Additions:
    render: str | None
    languages: str | Sequence[str] | None
    langlinks: StrPath | None
    texts: bool
    facts: bool

    def check(self, wiki: str, language: str, is_on_the_web: bool) -> None:
        if self.render not in (None, *RENDERERS):
            raise Error(f"--render {self.render} is neither {' nor '.join(RENDERERS)}.")
        codes = language_codes(self.languages)
        if language in codes:
            raise Error(f"--languages is for others than the wiki's own. Leave out {language}.")
        if (self.texts or self.langlinks) and not codes:
            raise Error(
                f"--{'texts' if self.texts else 'langlinks'} needs --languages, such as fr,ja."
            )
        if (self.render == WIKI or codes or self.facts) and not is_on_the_web:
            raise Error(
                "--render wiki, --languages and --facts need a real wiki, which this source is not."
            )
        if self.langlinks:
            check_table(Path(self.langlinks), wiki)

    def added_to(self, workspace: Workspace, dump: StrPath) -> Workspace:
        if self.render == WIKI and workspace.origin.markup != "wikitext":
            raise Error(
                f"--render wiki needs revisions, and {workspace.origin.name} has plain text."
            )
        codes = language_codes(self.languages)
        options: dict[str, Any] = {"render": self.render or _usual_renderer(workspace)}
        options |= {"languages": ",".join(codes), "texts": self.texts, "facts": self.facts}
        table = Path(self.langlinks) if self.langlinks else None
        if codes and not table and workspace.web.offline and Path(dump).exists():
            table = table_beside(Path(dump), workspace.origin.name)
        if table:
            check_table(table, workspace.index.site.name)
            options["langlinks"] = table.name
        options = {**workspace.options, **{name: value for name, value in options.items() if value}}
        return replace(
            workspace,
            options=options,
            langlinks=str(table.resolve()) if table else "",
            must_render=bool(self.render),
        )


def _usual_renderer(workspace: Workspace) -> str:
    """A dump is for those who want no requests. A live wiki renders, if that is quick."""
    if workspace.origin.kind != LIVE:
        return LOCAL
    titles = {title for choice in workspace.choices().values() for title in choice.titles}
    revisions = [page.revision_id for page in workspace.index.choosable(titles).values()]
    due = len(not_yet_fetched(Lookups(workspace.web), workspace.origin.api, revisions))
    if due <= (0 if workspace.web.offline else _MINUTES * per_minute(workspace.web)):
        return WIKI
    say(
        f"Rendering with our templates. --render wiki gives Wikipedia's own text, "
        f"in {due:,} requests."
    )
    return LOCAL
