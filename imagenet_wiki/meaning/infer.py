"""Telling a person what a bare name's gloss and ancestors rest on."""

from imagenet_wiki.classes.model import ImageClass, InferredBy


def inference(image_class: ImageClass) -> str:
    """Return a note for `show` and the review, or "" if the class has only what the user said."""
    if image_class.inferred_by == InferredBy.ARTICLE:
        return "its meaning is inferred from its article"
    return ""
