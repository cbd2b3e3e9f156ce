"""Short sentences about a class, for an image-text model such as CLIP."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.dataset.prompts import naming
from imagenet_wiki.dataset.prompts.length import LIMIT, fitted, most_tokens, sentence, shortened
from imagenet_wiki.dataset.prompts.topic import read_topic
from imagenet_wiki.support import Error
from imagenet_wiki.text import Article
from imagenet_wiki.text.languages import language_of
from imagenet_wiki.text.languages.english.captions import plain_definition, same, stands_alone
from imagenet_wiki.text.names import is_latin, without_brackets
from imagenet_wiki.text.visual import descriptions

KEYS = ("name", "wnid")
_MOST_ARTICLES, _MOST_NAMES, _MOST_DESCRIPTIONS = 2, 12, 2
_NAME_TOKENS = LIMIT - most_tokens("a photo of a .")


def class_prompts(c: ImageClass, articles: Sequence[Article]) -> list[str]:
    """`articles` are the class's own, and may be none."""
    return list(dict.fromkeys(p for kind in prompts_by_kind(c, articles).values() for p in kind))


def prompts_by_kind(c: ImageClass, articles: Sequence[Article]) -> dict[str, list[str]]:
    names = [" ".join(name.replace("_", " ").split()) for name in c.names[:_MOST_NAMES]]
    c = replace(c, names=tuple(shortened(name, _NAME_TOKENS) or "thing" for name in names))
    read = [(article, read_topic(article)) for article in articles[:_MOST_ARTICLES]]
    read = [(a, o) for a, o in read if naming.is_about(o.title, c)]
    read = [(a, o) for a, o in read if most_tokens(o.title) <= _NAME_TOKENS]
    topics = [topic for _, topic in read]
    name = naming.main_name(c, topics)

    def photo(of: str) -> str:
        return f"a photo of {naming.with_article(of, c, topics)}"

    titles = naming.distinct((topic.title for topic in topics), but=[name])
    titles = [title for title in titles if " " in title or not is_latin(title)]
    others = naming.other_names(c, topics, [name, *titles])
    nearest, everyday = naming.kinds(c, topics)
    # The gloss goes with the list's own name, which may be all that others know the class by.
    glossed = name if same(name) == same(c.names[0]) else c.names[0]
    found = {
        "name": [f"{photo(name)}."],
        "title": [sentence(photo(title)) for title in titles],
        "other names": [
            sentence(f"{photo(name)}, also called {' or '.join(others[:2])}") if others else ""
        ],
        "nearest kind": [_type_of(photo(name), nearest, [name])],
        "everyday kind": [_type_of(photo(name), everyday, [name, nearest])],
        "gloss": [fitted(f"{photo(glossed)}, ", plain_definition(without_brackets(c.gloss)))],
        "definition": [],
        "appearance": [],
    }
    for article, topic in read[:1]:
        is_same = naming.is_own(topic.title, c) or is_latin(topic.title)
        start = subject = photo(name if is_same else topic.title)
        if topic.plural and not is_latin(topic.plural):
            start = f"a photo of {topic.plural}"
        found["definition"] = [fitted(f"{start}, ", topic.definition)]
        found["appearance"] = _appearance(subject, article)
    return {kind: [" ".join(p.split()) for p in prompts if p] for kind, prompts in found.items()}


def _type_of(start: str, kind: str, said: list[str]) -> str:
    return sentence(f"{start}, a type of {kind}") if naming.distinct([kind], said) else ""


def _appearance(start: str, article: Article) -> list[str]:
    """Whole sentences whose subject is the class, or a part of it."""
    said = map(without_brackets, descriptions(article.sections, language_of(article.language))[:12])
    alone = [text for text in said if stands_alone(text, start.split()[-1])]
    return list(filter(None, (sentence(f"{start}. {text}") for text in alone)))[:_MOST_DESCRIPTIONS]


def prompts_text(
    classes: Sequence[ImageClass], articles: Mapping[str, Sequence[Article]], key: str
) -> str:
    """JSON of each class's prompts, in the classes' order."""
    if key not in KEYS:
        raise Error(f"--key {key} is none of {', '.join(KEYS)}.")
    keys = unique_names(classes) if key == "name" else [c.wnid for c in classes]
    prompts = (class_prompts(c, articles[c.wnid]) for c in classes)
    return json.dumps(dict(zip(keys, prompts, strict=True)), indent=1, ensure_ascii=False) + "\n"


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
