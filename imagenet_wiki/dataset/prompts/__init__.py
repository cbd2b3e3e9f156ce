"""Prompts: short sentences about a class, for an image-text model such as CLIP.

There are several kinds of prompt, such as "name" and "gloss". docs/prompts.md has an example of
each. A gloss is a class's definition, and a template is the user's frame for a name, such as
"a sketch of {}."
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import StrEnum

from imagenet_wiki.classes import ImageClass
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
from imagenet_wiki.dataset.prompts.style import GAP, Style
from imagenet_wiki.text import Article, opening_sentence
from imagenet_wiki.text.languages import ENGLISH, language_of
from imagenet_wiki.text.languages.english.captions import plain_definition
from imagenet_wiki.text.languages.english.grammar import singular_key
from imagenet_wiki.text.marks import OMISSION
from imagenet_wiki.text.names import is_latin, without_brackets

# These bound the number of prompts, and the work, for a class with many articles or names.
_MAX_ARTICLES = 2
_MAX_NAMES = 12
_MAX_OTHER_NAMES = 2  # in "also called this or that"
# A name may take all the tokens that the usual frame leaves.
_MAX_NAME_TOKENS = TOKEN_LIMIT - estimate_tokens("a photo of a .")
# Outside English this bounds an opening sentence, since its number of tokens depends on the model.
_MAX_FOREIGN_OPENING_CHARACTERS = 500

# The kinds of prompt that a class gets. docs/prompts.md has the measurements that chose them.
_KINDS_IF_NAMED_BY_LIST = ("name", "bare name", "kind", "title", "other names")
_KINDS_IF_NAMED_BY_WORDNET = (
    "name",
    "title",
    "other names",
    "nearest kind",
    "everyday kind",
    "gloss",
)

# An aside in round brackets, which may be the full-width ones of Chinese and Japanese.
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")


class PromptSource(StrEnum):
    """Where a prompt's content came from."""

    NAME = "name"  # the class's own name, with the user's template and kind
    WORDNET = "wordnet"
    WIKIPEDIA = "wikipedia"
    USER = "user"


Prompts = dict[str, str]  # each sentence, with the value of its PromptSource


def class_prompts(c: ImageClass, articles: Sequence[Article], style: Style) -> Prompts:
    """Return the prompts of the class `c`, each with its source.

    `articles` are the class's own, and may be none. `style` has the user's templates and kind, and
    any sentences of theirs that replace ours.
    """
    if users_prompts := style.replaced.get(c.wnid):
        return dict.fromkeys(users_prompts, PromptSource.USER.value)
    if c.language != "en":
        return foreign_prompts(c.names[0], style.templates, articles[0] if articles else None)
    english = [article for article in articles if language_of(article.language) is ENGLISH]
    wanted_kinds = shipped_kinds(c)
    prompts: Prompts = {}
    for kind, sentences in prompts_by_kind(c, english, style).items():
        if kind in wanted_kinds:
            for sentence, source in sentences.items():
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


def shipped_kinds(image_class: ImageClass) -> Sequence[str]:
    """Return the kinds of prompt that an export gives this class."""
    if not image_class.is_named_by_list:
        return _KINDS_IF_NAMED_BY_WORDNET
    if image_class.given and not image_class.given.gloss:
        return _KINDS_IF_NAMED_BY_LIST  # Any gloss that it has is only inferred.
    return (*_KINDS_IF_NAMED_BY_LIST, "gloss")


def prompts_by_kind(c: ImageClass, articles: Sequence[Article], style: Style) -> dict[str, Prompts]:
    """Return every kind of prompt for the class `c`, by the kind's name, whether shipped or not.

    `articles` are the class's own, in English. A kind is empty if it has nothing to say.
    """
    c = _with_tidy_names(c)
    captions = _read_own_articles(c, articles)
    name = c.names[0] if c.is_named_by_list else naming.choose_main_name(c, captions)
    titles = naming.distinct_names((caption.title for caption in captions), excluding=[name])
    # A genus alone, such as "Lagopus", is no name for a caption.
    titles = [title for title in titles if " " in title or not is_latin(title)]
    other_names = naming.find_other_names(c, captions, [name, *titles])[:_MAX_OTHER_NAMES]

    def photo_of(subject: str) -> str:
        """Return "a photo of a zebra", or the same in the user's first template."""
        if style.templates:
            return style.templates[0].replace(GAP, subject).rstrip(". ")
        return f"a photo of {naming.with_indefinite_article(subject, c, captions)}"

    photo = photo_of(name)
    named = [template.replace(GAP, name) for template in style.templates] or [f"{photo}."]
    also_called = ""
    if other_names:
        also_called = sentence_if_fits(f"{photo}, also called {' or '.join(other_names)}")

    # The gloss goes with the list's own name, which may be all that others know the class by.
    glossed_name = name if singular_key(name) == singular_key(c.names[0]) else c.names[0]
    definition = plain_definition(without_brackets(c.gloss))
    with_gloss = sentence_with_clauses(f"{photo_of(glossed_name)}, ", definition)

    nearest_kind, everyday_kind = naming.find_kinds(c, captions)
    users_kind = (c.given.bracketed or c.given.kind) if c.given else style.kind
    plain_kind = users_kind or everyday_kind
    # WordNet's nearest kind is often obscure, so it stands in only where the name may mislead.
    may_mislead = naming.is_ambiguous(name, c) or c.inferred_by == InferredBy.ARTICLE
    short_kind = plain_kind or (nearest_kind if may_mislead else "")

    name_source = _source_of_names([name], c)
    meaning_source = _source_of_meaning(c)
    kind_source = PromptSource.NAME if users_kind else meaning_source
    return {
        "name": _label(name_source, named),
        "bare name": _label(name_source, [sentence_if_fits(name)]),
        "kind": _label(kind_source, _name_with_kind(name, short_kind)),
        "title": _label(PromptSource.WIKIPEDIA, [sentence_if_fits(photo_of(t)) for t in titles]),
        "other names": _label(_source_of_names(other_names, c), [also_called]),
        "nearest kind": _label(meaning_source, [_a_type_of(photo, nearest_kind, [name])]),
        "everyday kind": _label(kind_source, [_a_type_of(photo, plain_kind, [name, nearest_kind])]),
        "gloss": _label(meaning_source, [with_gloss]),
    }


def unique_names(classes: Sequence[ImageClass]) -> list[str]:
    """Return a name for each class, so that no two are the same.

    It is the class's first name. Names that repeat, in any letter case, gain their kind, as in
    "crane (bird)", or their id if they share that too. No article has a say, so that a decision in
    review never renames a class.
    """
    names = [image_class.names[0] for image_class in classes]
    names = _qualify_repeats(classes, names, _kind_or_id)
    names = _qualify_repeats(classes, names, lambda image_class: image_class.wnid)
    # A list may itself hold a name such as "crane (n02012849)".
    unique: dict[str, None] = {}
    for image_class, name in zip(classes, names, strict=True):
        while name in unique:
            name += f" ({image_class.wnid})"
        unique[name] = None
    return list(unique)


def _qualify_repeats(
    classes: Sequence[ImageClass], names: list[str], qualifier: Callable[[ImageClass], str]
) -> list[str]:
    """Return `names`, with each that repeats replaced by its class's "first name (qualifier)"."""
    counts = Counter(name.casefold() for name in names)
    return [
        f"{c.names[0]} ({qualifier(c)})" if counts[name.casefold()] > 1 else name
        for c, name in zip(classes, names, strict=True)
    ]


def _kind_or_id(image_class: ImageClass) -> str:
    nearest_kind, everyday_kind = naming.find_kinds(image_class, [])
    return everyday_kind or nearest_kind or image_class.wnid


def _with_tidy_names(image_class: ImageClass) -> ImageClass:
    """Return the class with names that fit a prompt: no underscores, not too long, not empty."""
    names = []
    for name in image_class.names[:_MAX_NAMES]:
        spaced = " ".join(name.replace("_", " ").split())
        names.append(cut_to_tokens(spaced, _MAX_NAME_TOKENS) or "thing")
    return replace(image_class, names=tuple(names))


def _read_own_articles(image_class: ImageClass, articles: Sequence[Article]) -> list[CaptionWords]:
    """Return the words of the articles that are about the class itself, and whose titles fit."""
    return [
        caption
        for caption in map(read_caption_words, articles[:_MAX_ARTICLES])
        if naming.is_about_class(caption.title, image_class)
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


def _source_of_names(names: Sequence[str], image_class: ImageClass) -> PromptSource:
    """Return the nearest source that has all these names: the list, WordNet, or an article."""
    if image_class.given:
        listed_names = image_class.given.names
    elif image_class.meaning:
        listed_names = ()  # All but its first name are WordNet's.
    else:
        listed_names = image_class.names
    wanted = set(map(singular_key, names))
    if wanted.issubset(map(singular_key, [image_class.names[0], *listed_names])):
        return PromptSource.NAME
    if wanted.issubset(map(singular_key, image_class.names)):
        return PromptSource.WORDNET
    return PromptSource.WIKIPEDIA


def _name_with_kind(name: str, kind: str) -> list[str]:
    """Return "Persian, a type of cat." and "Persian cat.", less any that would repeat itself."""
    if not kind or singular_key(name) == singular_key(kind):
        return []
    sentences = [sentence_if_fits(f"{name}, a type of {kind}")]
    if not singular_key(name).endswith(singular_key(kind)):
        sentences.append(sentence_if_fits(f"{name} {kind}"))
    return sentences


def _a_type_of(start: str, kind: str, already_said: list[str]) -> str:
    """Return "`start`, a type of `kind`.", or "" if there is no kind or it is `already_said`."""
    if not naming.distinct_names([kind], excluding=already_said):
        return ""
    return sentence_if_fits(f"{start}, a type of {kind}")
