"""The classes of a dataset: ImageNet's sets, class files, WordNet, and lists of known titles."""

from imagenet_wiki.classes.lookup import find_class
from imagenet_wiki.classes.model import SPLITS, Ancestor, ImageClass
from imagenet_wiki.classes.sets import DEFAULT_SET, SETS, usual_splits

__all__ = ["DEFAULT_SET", "SETS", "SPLITS", "Ancestor", "ImageClass", "find_class", "usual_splits"]
