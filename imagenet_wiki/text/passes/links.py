"""Work out the text that a link shows: `[[target|label]]`, or `[address label]` to another site.

DROPPED is an invisible mark that holds the place of removed markup until the last pass.
"""

import re
from collections.abc import Iterable

from imagenet_wiki.text.context import RenderContext
from imagenet_wiki.text.marks import DROPPED

# These names work on every wiki, beside its own.
_ENGLISH_HIDDEN_NAMESPACES = ("File", "Image", "Media", "Category")
# A prefix such as "wikt:" or "w:fr:" leads to a sister project, and the link is shown in the prose.
_INTERWIKI_PREFIX = re.compile(
    r"(?:[bcdmnqsvw]|mw|wp|voy|doi|hdl|rfc|meta|wikt|wiktionary|commons|species"
    r"|wiki(?:pedia|source|quote|books|news|species|voyage|versity|data))(?::[a-z]{2})?:",
    re.IGNORECASE,
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm)\s*$", re.IGNORECASE)
# A plain link has no namespace, nothing nested, and a label that cannot become markup once its
# brackets are gone. The group is the label, or the target if there is no label.
_PLAIN_LINK = re.compile(
    r"\[\[(?:[^\[\]{}|:\n]*+\|)?+([^\[\]{}|:=\n'*#;! ][^\[\]{}|:=\n]*+)(?<!')\]\]",
)
_SCHEME = r"(?:(?:https?|ftps?|irc|git|gopher|telnet):)?//|mailto:|news:"
# The groups are the label, which may hold square brackets itself, and the closing bracket.
_EXTERNAL_LINK = re.compile(
    rf'\[(?:{_SCHEME})[^\s\[\]<>"]*+ *+((?:[^\[\]\n]++|\[(?!{_SCHEME})[^\[\]\n]*+\])*+)(\])?',
    re.IGNORECASE,
)


def namespace_keys(local_names: Iterable[str]) -> frozenset[str]:
    """Return the names of the namespaces whose links show no text, in lower case.

    `local_names` are a wiki's own names for File, Media and Category. The English ones are added.
    """
    names = (*_ENGLISH_HIDDEN_NAMESPACES, *local_names)
    return frozenset(_namespace_key(name) for name in names if name)


def _namespace_key(namespace: str) -> str:
    return namespace.replace("_", " ").strip().casefold()


def is_hidden_link(target: str, hidden_namespaces: frozenset[str]) -> bool:
    """Say whether a link is to a file, a category or another language, and so shows no text.

    `hidden_namespaces` comes from `namespace_keys`.
    """
    prefix, colon, rest = target.strip().partition(":")
    if not colon or not prefix or rest.startswith("//"):
        return False
    if _namespace_key(prefix) in hidden_namespaces:
        return True
    if _INTERWIKI_PREFIX.match(f"{prefix}:"):
        return False
    return bool(_LANGUAGE_CODE.fullmatch(prefix) or _MEDIA_FILE.search(rest))


def link_text(target: str, label: str | None) -> str:
    """Return the text that `[[target|label]]` shows. `label` is None if the link has no `|`."""
    if label and label.strip():
        return label
    target = target.strip().removeprefix(":")
    if re.match(_SCHEME, target):
        # This is an external link with a pair of brackets too many.
        return f"[{target}]"
    if prefix := _INTERWIKI_PREFIX.match(target):
        target = target[prefix.end() :]
    if label is None:
        return target
    # An empty label is MediaWiki's "pipe trick": [[Kite (bird)|]] and [[Perth, Scotland|]] show
    # "Kite" and "Perth".
    return target.partition(" (" if target.endswith(")") else ", ")[0]


def resolve_plain_links(text: str) -> str:
    """Replace each simple link to an article with its text, and leave other links for the parser.

    Most of a page's markup is such links, and parsing each would be most of the renderer's cost.
    """
    return _PLAIN_LINK.sub(lambda link: link[1], text)


def resolve_external_links(text: str, context: RenderContext) -> str:
    """Replace each `[address label]` with its label. A link with no label is dropped."""

    def label(link: re.Match[str]) -> str:
        """Return a link's label. Too many that lack their `]` raise `PageTooComplex`."""
        if not link[2]:
            context.count_unclosed()
        return link[1].strip() or DROPPED

    return _EXTERNAL_LINK.sub(label, text)
