from imagenet_wiki.decisions.entries import Author as Author  # noqa  # ALIAS

from imagenet_wiki.decisions.entries import current_author as author_of  # noqa  # ALIAS
