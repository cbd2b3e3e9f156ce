from imagenet_wiki.matching.concept import Concept as Concept  # noqa  # ALIAS
from imagenet_wiki.matching.concept import build_concept as describe  # noqa  # ALIAS
