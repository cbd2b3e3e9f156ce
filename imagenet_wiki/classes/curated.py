"""The names that we give to ImageNet's classes, where their list gives none of its own."""

from dataclasses import replace

from imagenet_wiki.classes.model import ImageClass
from imagenet_wiki.classes.proposals import bundled_proposals


def with_curated_name(c: ImageClass) -> ImageClass:
    """Return the class under its proposal's plain name, if WordNet's first name would mislead."""
    if c.is_named_by_list:
        return c
    proposal = bundled_proposals().get(c.synset)
    return replace(c, written_name=proposal.plain_name if proposal else "")
