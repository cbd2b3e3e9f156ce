from imagenet_wiki.meaning.match_list import read_list_with_articles as read_with_articles  # noqa  # ALIAS
from imagenet_wiki.meaning.match_list import guess_with_longer_names as with_kind_words  # noqa  # ALIAS
