"""The names by which the review shows a class, and finds it."""

from imagenet_wiki.classes import ImageClass
from imagenet_wiki.text.names import typed_key


def other_names(image_class: ImageClass) -> tuple[str, ...]:
    """Return the synonyms to show beside the class's name, without any that only repeats it."""
    name_key = typed_key(image_class.name)
    return tuple(synonym for synonym in image_class.names if typed_key(synonym) != name_key)


def all_names(image_class: ImageClass) -> tuple[str, ...]:
    """Return the class's name, and then its other names."""
    return (image_class.name, *other_names(image_class))
