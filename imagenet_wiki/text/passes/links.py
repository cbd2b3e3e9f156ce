"""What a link shows."""

import re
from collections.abc import Iterable

from imagenet_wiki.text.marks import GAP
from imagenet_wiki.text.passes.context import Context

_ENGLISH_NAMESPACES = ("File", "Image", "Media", "Category")
_OTHER_SITES = re.compile(
    r"(?:[bcdmnqsvw]|mw|wp|voy|doi|hdl|rfc|meta|wikt|wiktionary|commons|species"
    r"|wiki(?:pedia|source|quote|books|news|species|voyage|versity|data))(?::[a-z]{2})?:",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm)\s*$", re.IGNORECASE)
# No namespace, nothing nested, and a label that cannot become markup once its brackets are gone.
_PLAIN = re.compile(
    r"\[\[(?:[^\[\]{}|:\n]*+\|)?+([^\[\]{}|:=\n'*#;! ][^\[\]{}|:=\n]*+)(?<!')\]\]",
)
_URL = r"(?:(?:https?|ftps?|irc|git|gopher|telnet):)?//|mailto:|news:"
_EXTERNAL = re.compile(
    rf'\[(?:{_URL})[^\s\[\]<>"]*+ *+((?:[^\[\]\n]++|\[(?!{_URL})[^\[\]\n]*+\])*+)(\])?',
    re.IGNORECASE,
)


def namespace_keys(local_names: Iterable[str]) -> frozenset[str]:
    return frozenset(_key(name) for name in (*_ENGLISH_NAMESPACES, *local_names) if name)


def _key(namespace: str) -> str:
    return namespace.replace("_", " ").strip().casefold()


def is_hidden(target: str, namespaces: frozenset[str]) -> bool:
    """Whether a link is to a file, a category or another language, and so is not in the prose."""
    prefix, colon, rest = target.strip().partition(":")
    if not colon or not prefix or rest.startswith("//"):
        return False
    if _key(prefix) in namespaces:
        return True
    if _OTHER_SITES.match(f"{prefix}:"):
        return False
    return bool(_LANGUAGE.fullmatch(prefix) or _MEDIA_FILE.search(rest))


def link_text(target: str, label: str | None) -> str:
    if label and label.strip():
        return label
    target = target.strip().removeprefix(":")
    if re.match(_URL, target):  # An external link with a pair of brackets too many.
        return f"[{target}]"
    if site := _OTHER_SITES.match(target):
        target = target[site.end() :]
    if label is None:
        return target
    # The pipe trick: [[Kite (bird)|]] and [[Perth, Scotland|]].
    return target.partition(" (" if target.endswith(")") else ", ")[0]


def resolve_plain_links(text: str) -> str:
    """Most of a page's markup is plain links, and a parser's node for each is most of its cost."""
    return _PLAIN.sub(lambda link: link[1], text)


def resolve_external_links(text: str, context: Context) -> str:
    def label(link: re.Match[str]) -> str:
        if not link[2]:
            context.count_unclosed()
        return link[1].strip() or GAP

    return _EXTERNAL.sub(label, text)
