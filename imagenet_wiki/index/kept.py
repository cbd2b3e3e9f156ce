from imagenet_wiki.index.catalogue import kept_dump_path as kept_path  # noqa  # ALIAS
from imagenet_wiki.index.catalogue import keep_dump_copy as keep_pages  # noqa  # ALIAS
