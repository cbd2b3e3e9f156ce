from imagenet_wiki.matching.concept import Concept as Concept  # noqa  # ALIAS
from imagenet_wiki.matching.concept import describe as describe  # noqa  # ALIAS
