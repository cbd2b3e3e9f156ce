"""Prompts: short sentences about a class, for an image-text model such as CLIP.

There are several kinds of prompt, such as "name" and "gloss". docs/prompts.md has an example of
each. A gloss is a class's definition, and a template is the user's frame for a name, such as
"a sketch of {}."
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from zlib import crc32

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.classes.curated import curated_line
from imagenet_wiki.classes.model import InferredBy
from imagenet_wiki.dataset.prompts import naming
from imagenet_wiki.dataset.prompts.caption_words import CaptionWords, read_caption_words
from imagenet_wiki.dataset.prompts.length import (
    TOKEN_LIMIT,
    cut_to_tokens,
    estimate_tokens,
    sentence_if_fits,
    sentence_with_clauses,
)
from imagenet_wiki.dataset.prompts.list_names import ListNames
from imagenet_wiki.dataset.prompts.style import GAP, Style
from imagenet_wiki.support.disk_cache import DiskCache, make_cache_key
from imagenet_wiki.text import Article, opening_sentence
from imagenet_wiki.text.languages import ENGLISH, language_of
from imagenet_wiki.text.languages.english.captions import plain_definition
from imagenet_wiki.text.languages.english.grammar import singular_key
from imagenet_wiki.text.marks import OMISSION
from imagenet_wiki.text.names import is_latin, without_brackets

# These bound the number of prompts, and the work, for a class with many articles or names.
_MAX_ARTICLES = 2
_MAX_OTHER_NAMES = 2  # in "also called this or that"
# A name may take all the tokens that the usual frame leaves.
_MAX_NAME_TOKENS = TOKEN_LIMIT - estimate_tokens("a photo of a .")
# Outside English this bounds an opening sentence, since its number of tokens depends on the model.
_MAX_FOREIGN_OPENING_CHARACTERS = 500

# The kinds of prompt that a class gets. docs/prompts.md has the measurements that chose them.
_KINDS_IF_NAMED_BY_LIST = ("name", "bare name", "kind", "title", "other names")
_KINDS_IF_NAMED_BY_WORDNET = ("name", "title", "nearest kind", "everyday kind", "gloss")
# A curated name needs neither a title nor WordNet's parent to say what it means. The parent is
# often obscure or false: "a green mamba, a type of black mamba".
_KINDS_IF_CURATED = ("name", "bare name", "everyday kind", "gloss")
# Where the photographs do not show what WordNet means, its kinds mislead as much as its gloss.
_KINDS_IF_GLOSS_MISLEADS = ("name", "bare name")

# An aside in round brackets, which may be the full-width ones of Chinese and Japanese.
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")


class PromptSource(StrEnum):
    """Where a prompt's content came from."""

    NAME = "name"  # the class's own name, with the user's template and kind
    WORDNET = "wordnet"
    WIKIPEDIA = "wikipedia"
    USER = "user"


Prompts = dict[str, str]  # each sentence, with the value of its PromptSource


def list_prompts(
    classes: Sequence[ImageClass],
    articles: Mapping[str, Sequence[Article]],
    style: Style,
    cache: DiskCache | None = None,
) -> dict[str, Prompts]:
    """Return the prompts of each class of a list, by its id. None of ours names another class.

    `articles` has each class's own articles, by its id, and may lack any. With a `cache`, prompts
    are made again only for a class that has changed.
    """
    prompts: dict[str, Prompts] = {}
    keys: dict[str, str] = {}
    if cache:
        all_names = make_cache_key([c.name for c in classes])
        keys = {c.wnid: _cache_key(c, articles.get(c.wnid, ()), style, all_names) for c in classes}
        cached = cache.get(keys.values())
        prompts = {wnid: cached[key] for wnid, key in keys.items() if key in cached}
    missing = [c for c in classes if c.wnid not in prompts]
    if missing:
        names = ListNames(classes)
        for c in missing:
            prompts[c.wnid] = class_prompts(c, articles.get(c.wnid, ()), style, names)
    if cache:
        cache.put({keys[c.wnid]: prompts[c.wnid] for c in missing})
    return _without_shared_titles({c.wnid: prompts[c.wnid] for c in classes})


def _cache_key(c: ImageClass, articles: Sequence[Article], style: Style, all_names: str) -> str:
    """Return a key for all that a class's prompts depend on. `all_names` is a hash of the list."""
    texts = [(a.title, crc32(a.text.encode()), len(a.text), a.url) for a in articles]
    wishes = (style.kind, style.templates, style.replaced.get(c.wnid))
    return make_cache_key(c, curated_line(c), texts, wishes, all_names)


def _without_shared_titles(prompts_by_id: dict[str, Prompts]) -> dict[str, Prompts]:
    """Leave out each prompt from an article that two classes have: it cannot tell them apart."""
    uses = Counter(sentence for prompts in prompts_by_id.values() for sentence in prompts)
    return {
        wnid: {
            sentence: source
            for sentence, source in prompts.items()
            if uses[sentence] == 1 or source != PromptSource.WIKIPEDIA
        }
        for wnid, prompts in prompts_by_id.items()
    }


def class_prompts(
    c: ImageClass, articles: Sequence[Article], style: Style, names: ListNames | None = None
) -> Prompts:
    """Return the prompts of the class `c`, each with its source.

    `articles` are the class's own, and may be none. `style` has the user's templates and kind, and
    any sentences of theirs that replace ours. `names` are those of the class's whole list.
    """
    if users_prompts := style.replaced.get(c.wnid):
        return dict.fromkeys(users_prompts, PromptSource.USER.value)
    if c.language != "en":
        return foreign_prompts(c.name, style.templates, articles[0] if articles else None)
    english = [article for article in articles if language_of(article.language) is ENGLISH]
    by_kind = prompts_by_kind(c, english, style, names or ListNames())
    prompts: Prompts = {}
    for kind in shipped_kinds(c):
        for sentence, source in by_kind[kind].items():
            prompts.setdefault(sentence, source)
    return prompts


def foreign_prompts(name: str, templates: Sequence[str], article: Article | None) -> Prompts:
    """Return prompts that need no grammar, and so suit any language.

    They are the name in each template, or else alone, and the article's opening sentence.
    """
    sentences = [template.replace(GAP, name) for template in templates] or [name]
    prompts = dict.fromkeys(sentences, PromptSource.NAME.value)
    if article:
        opening = " ".join(_ASIDE.sub("", opening_sentence(article)).split())
        if opening and OMISSION not in opening:
            opening = opening[:_MAX_FOREIGN_OPENING_CHARACTERS]
            prompts.setdefault(opening, PromptSource.WIKIPEDIA.value)
    return prompts


def shipped_kinds(c: ImageClass) -> Sequence[str]:
    """Return the kinds of prompt that an export gives this class."""
    if line := curated_line(c):
        return _KINDS_IF_GLOSS_MISLEADS if line.photographs_show else _KINDS_IF_CURATED
    if not c.is_named_by_list:
        return _KINDS_IF_NAMED_BY_WORDNET
    if c.given and not c.given.gloss:
        return _KINDS_IF_NAMED_BY_LIST  # Any gloss that it has is only inferred.
    return (*_KINDS_IF_NAMED_BY_LIST, "gloss")


def prompts_by_kind(
    c: ImageClass, articles: Sequence[Article], style: Style, names: ListNames
) -> dict[str, Prompts]:
    """Return every kind of prompt for the class `c`, by the kind's name, whether shipped or not.

    `articles` are the class's own, in English. A kind is empty if it has nothing to say, or if
    what it would say holds another of the list's `names`.
    """

    def unless_misleading(phrase: str) -> str:
        return "" if names.names_another_class(phrase, c) else phrase

    name = _fit_for_prompt(c.name)
    captions = [] if curated_line(c) else _read_own_articles(c, articles)
    # A genus alone, such as "Lagopus", is no name for a caption.
    titles = [caption.title for caption in captions]
    titles = [unless_misleading(t) for t in titles if " " in t or not is_latin(t)]
    titles = naming.distinct_names(titles, excluding=[name])
    synonyms = map(unless_misleading, naming.listed_synonyms(c, [name, *titles]))
    other_names = [_fit_for_prompt(synonym) for synonym in synonyms if synonym][:_MAX_OTHER_NAMES]

    users_kind = (c.given.bracketed or c.given.kind) if c.given else style.kind
    nearest_kind = "" if curated_line(c) else unless_misleading(naming.nearest_kind(c))
    plain_kind = users_kind or unless_misleading(naming.everyday_kind(c, captions))

    def photo_of(subject: str) -> str:
        """Return "a photo of a zebra", or the same in the user's first template."""
        if style.templates:
            return style.templates[0].replace(GAP, subject).rstrip(". ")
        return f"a photo of {naming.with_indefinite_article(subject, c, captions, [plain_kind])}"

    photo = photo_of(name)
    named = [template.replace(GAP, name) for template in style.templates] or [_ended(photo)]
    also_called = ""
    if other_names:
        also_called = sentence_if_fits(f"{photo}, also called {' or '.join(other_names)}")
    definition = plain_definition(without_brackets(c.gloss))
    with_gloss = sentence_with_clauses(f"{photo}, ", definition, unless_misleading)

    meaning_source = _source_of_meaning(c)
    kind_source = PromptSource.NAME if users_kind else meaning_source
    return {
        "name": _label(PromptSource.NAME, named),
        "bare name": _label(PromptSource.NAME, [sentence_if_fits(name)]),
        "kind": _label(kind_source, _name_with_kind(name, plain_kind, bool(users_kind))),
        "title": _label(PromptSource.WIKIPEDIA, [sentence_if_fits(photo_of(t)) for t in titles]),
        "other names": _label(PromptSource.NAME, [also_called]),
        "nearest kind": _label(meaning_source, [_a_type_of(photo, nearest_kind, [name])]),
        "everyday kind": _label(kind_source, [_a_type_of(photo, plain_kind, [name, nearest_kind])]),
        "gloss": _label(meaning_source, [with_gloss]),
    }


def unique_names(classes: Sequence[ImageClass]) -> list[str]:
    """Return a name for each class, so that no two are the same.

    It is the class's own name. Names that repeat, in any letter case, gain their kind, as in
    "crane (bird)", or their id if they share that too. No article has a say, so that a decision in
    review never renames a class.
    """
    names = [c.name for c in classes]
    names = _qualify_repeats(classes, names, kind_or_id)
    names = _qualify_repeats(classes, names, lambda c: c.wnid)
    # A list may itself hold a name such as "crane (n02012849)".
    unique: dict[str, None] = {}
    for c, name in zip(classes, names, strict=True):
        while name in unique:
            name += f" ({c.wnid})"
        unique[name] = None
    return list(unique)


def _qualify_repeats(
    classes: Sequence[ImageClass], names: list[str], qualifier: Callable[[ImageClass], str]
) -> list[str]:
    """Return `names`, with each that repeats replaced by its class's "name (qualifier)"."""
    counts = Counter(name.casefold() for name in names)
    return [
        f"{c.name} ({qualifier(c)})" if counts[name.casefold()] > 1 else name
        for c, name in zip(classes, names, strict=True)
    ]


def kind_or_id(c: ImageClass) -> str:
    """Return what tells a class from its namesakes: its everyday kind, its parent, or its id."""
    return naming.everyday_kind(c, []) or naming.nearest_kind(c) or c.wnid


def _fit_for_prompt(name: str) -> str:
    """Return a name as a prompt can hold it: with no underscores, not too long and not empty."""
    spaced = " ".join(name.replace("_", " ").split())
    return cut_to_tokens(spaced, _MAX_NAME_TOKENS) or "thing"


def _ended(sentence: str) -> str:
    """End a sentence with a full stop, unless its last word has one, as "Urtica dioica L." does."""
    return sentence.removesuffix(".") + "."


def _read_own_articles(c: ImageClass, articles: Sequence[Article]) -> list[CaptionWords]:
    """Return the words of the articles that are about the class itself, and whose titles fit."""
    return [
        caption
        for caption in map(read_caption_words, articles[:_MAX_ARTICLES])
        if naming.is_about_class(caption.title, c)
        and estimate_tokens(caption.title) <= _MAX_NAME_TOKENS
    ]


def _label(source: PromptSource, sentences: Iterable[str]) -> Prompts:
    """Pair each sentence with its source. Empty ones are left out."""
    return {" ".join(sentence.split()): source.value for sentence in sentences if sentence}


def _source_of_meaning(image_class: ImageClass) -> PromptSource:
    """Return where the class's gloss and ancestors came from."""
    if image_class.inferred_by == InferredBy.ARTICLE:
        return PromptSource.WIKIPEDIA
    if image_class.meaning or image_class.inferred_by == InferredBy.LIST:
        return PromptSource.WORDNET
    return PromptSource.NAME


def _name_with_kind(name: str, kind: str, is_users_kind: bool) -> list[str]:
    """Return "Persian, a type of cat." and "Persian cat.", less any that would repeat itself.

    Only a kind that the user gave may follow the name. An inferred one would give "human mammal".
    """
    if not kind or singular_key(name) == singular_key(kind):
        return []
    sentences = [sentence_if_fits(f"{name}, a type of {kind}")]
    if is_users_kind and not singular_key(name).endswith(singular_key(kind)):
        sentences.append(sentence_if_fits(f"{name} {kind}"))
    return sentences


def _a_type_of(start: str, kind: str, already_said: list[str]) -> str:
    """Return "`start`, a type of `kind`.", or "" if there is no kind or it is `already_said`."""
    if not naming.distinct_names([kind], excluding=already_said):
        return ""
    return sentence_if_fits(f"{start}, a type of {kind}")
