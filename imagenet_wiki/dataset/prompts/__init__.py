"""Short sentences about a class, for an image-text model such as CLIP."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.model import InferredBy
from imagenet_wiki.dataset.prompts import naming
from imagenet_wiki.dataset.prompts.caption_words import read_caption_words
from imagenet_wiki.dataset.prompts.length import LIMIT, fitted, most_tokens, sentence, shortened
from imagenet_wiki.dataset.prompts.style import GAP, Style
from imagenet_wiki.text import Article, opening_sentence
from imagenet_wiki.text.languages import ENGLISH, language_of
from imagenet_wiki.text.languages.english.captions import plain_definition, same
from imagenet_wiki.text.names import is_latin, without_brackets
from imagenet_wiki.text.passes.holes import OMISSION

_MOST_ARTICLES, _MOST_NAMES = 2, 12
# The kinds of sentence for a class that its list names, and for one that only WordNet does.
_OWN_NAME = ("name", "bare name", "kind", "title", "other names")
_WORDNETS_NAME = ("name", "title", "other names", "nearest kind", "everyday kind", "gloss")
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_LONGEST_OPENING = 500  # characters. How many tokens they are depends on the model.
_NAME_TOKENS = LIMIT - most_tokens("a photo of a .")


class PromptSource(StrEnum):
    NAME = "name"  # the class's own name, with the user's template and kind
    WORDNET = "wordnet"
    WIKIPEDIA = "wikipedia"
    USER = "user"


Prompts = dict[str, str]  # each with its PromptSource


def class_prompts(c: ImageClass, articles: Sequence[Article], style: Style) -> Prompts:
    """`articles` are the class's own, and may be none."""
    if own := style.replaced.get(c.wnid):
        return dict.fromkeys(own, PromptSource.USER.value)
    if c.language != "en":
        return foreign_prompts(c.names[0], style.templates, articles[0] if articles else None)
    articles = [article for article in articles if language_of(article.language) is ENGLISH]
    found: Prompts = {}
    for kind, prompts in prompts_by_kind(c, articles, style).items():
        for prompt, source in prompts.items() if kind in shipped_kinds(c) else ():
            found.setdefault(prompt, source)
    return found


def foreign_prompts(name: str, templates: Sequence[str], article: Article | None) -> Prompts:
    """In any language: the name in the user's frames, and the article's opening sentence."""
    found = {t.replace(GAP, name): PromptSource.NAME.value for t in templates or [GAP]}
    opening = " ".join(_ASIDE.sub("", opening_sentence(article)).split()) if article else ""
    if opening and OMISSION not in opening:
        found.setdefault(opening[:_LONGEST_OPENING], PromptSource.WIKIPEDIA.value)
    return found


def shipped_kinds(c: ImageClass) -> Sequence[str]:
    """docs/prompts.md has what each adds."""
    if not c.is_named_by_list:
        return _WORDNETS_NAME
    return _OWN_NAME if c.given and not c.given.gloss else (*_OWN_NAME, "gloss")


def prompts_by_kind(c: ImageClass, articles: Sequence[Article], style: Style) -> dict[str, Prompts]:
    names = [" ".join(name.replace("_", " ").split()) for name in c.names[:_MOST_NAMES]]
    c = replace(c, names=tuple(shortened(name, _NAME_TOKENS) or "thing" for name in names))
    topics = [read_caption_words(article) for article in articles[:_MOST_ARTICLES]]
    topics = [
        t for t in topics if naming.is_about(t.title, c) and most_tokens(t.title) <= _NAME_TOKENS
    ]
    name = c.names[0] if c.is_named_by_list else naming.main_name(c, topics)

    def photo(of: str) -> str:
        if style.templates:
            return style.templates[0].replace(GAP, of).rstrip(". ")
        return f"a photo of {naming.with_article(of, c, topics)}"

    titles = naming.distinct((topic.title for topic in topics), but=[name])
    titles = [title for title in titles if " " in title or not is_latin(title)]
    others = naming.other_names(c, topics, [name, *titles])[:2]
    nearest, everyday = naming.kinds(c, topics)
    told = (c.given.bracketed or c.given.kind) if c.given else style.kind
    needs_telling = naming.is_ambiguous(name, c) or c.inferred_by == InferredBy.ARTICLE
    # The gloss goes with the list's own name, which may be all that others know the class by.
    glossed = name if same(name) == same(c.names[0]) else c.names[0]
    gloss = fitted(f"{photo(glossed)}, ", plain_definition(without_brackets(c.gloss)))
    of_meaning, of_name = _source_of_meaning(c), _source_of_names([name], c)
    found = {
        "name": (of_name, [t.replace(GAP, name) for t in style.templates] or [f"{photo(name)}."]),
        "bare name": (of_name, [sentence(name)]),
        "kind": (
            PromptSource.NAME if told else of_meaning,
            _with_kind(name, told or everyday or (nearest if needs_telling else "")),
        ),
        "title": (PromptSource.WIKIPEDIA, [sentence(photo(title)) for title in titles]),
        "other names": (
            _source_of_names(others, c),
            [sentence(f"{photo(name)}, also called {' or '.join(others)}") if others else ""],
        ),
        "nearest kind": (of_meaning, [_type_of(photo(name), nearest, [name])]),
        "everyday kind": (
            PromptSource.NAME if told else of_meaning,
            [_type_of(photo(name), told or everyday, [name, nearest])],
        ),
        "gloss": (of_meaning, [gloss]),
    }
    return {
        kind: {" ".join(prompt.split()): source.value for prompt in prompts if prompt}
        for kind, (source, prompts) in found.items()
    }


def _source_of_meaning(c: ImageClass) -> PromptSource:
    if c.inferred_by == InferredBy.ARTICLE:
        return PromptSource.WIKIPEDIA
    return (
        PromptSource.WORDNET if c.meaning or c.inferred_by == InferredBy.LIST else PromptSource.NAME
    )


def _source_of_names(names: Sequence[str], c: ImageClass) -> PromptSource:
    own = c.given.names if c.given else c.names[:1] if c.meaning else c.names
    if set(map(same, names)) <= {*map(same, own), same(c.names[0])}:
        return PromptSource.NAME
    is_known = set(map(same, names)) <= set(map(same, c.names))
    return PromptSource.WORDNET if is_known else PromptSource.WIKIPEDIA


def _with_kind(name: str, kind: str) -> list[str]:
    if not kind or same(name) == same(kind):
        return []
    has_it = same(name).endswith(same(kind))
    return [sentence(f"{name}, a type of {kind}"), "" if has_it else sentence(f"{name} {kind}")]


def _type_of(start: str, kind: str, said: list[str]) -> str:
    return sentence(f"{start}, a type of {kind}") if naming.distinct([kind], said) else ""


def unique_names(classes: Sequence[ImageClass]) -> list[str]:
    """First names. Those that repeat, in any case, gain their kind or, if that does too, their id.

    No article has a say, so that a decision in review never renames a class.
    """
    keys = [c.names[0] for c in classes]
    for qualify in (
        lambda c: next(filter(None, naming.kinds(c, [])[::-1]), c.wnid),
        lambda c: c.wnid,
    ):
        uses = Counter(key.casefold() for key in keys)
        keys = [
            f"{c.names[0]} ({qualify(c)})" if uses[key.casefold()] > 1 else key
            for c, key in zip(classes, keys, strict=True)
        ]
    taken = set()
    for i in range(len(keys)):  # A list may itself hold a name such as "crane (n02012849)".
        while keys[i] in taken:
            keys[i] += f" ({classes[i].wnid})"
        taken.add(keys[i])
    return keys
