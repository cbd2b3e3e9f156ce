from imagenet_wiki.support.disk_cache import DiskCache as Memo  # noqa  # ALIAS
from imagenet_wiki.support.disk_cache import code_version as code_version  # noqa  # ALIAS
from imagenet_wiki.support.disk_cache import make_cache_key as key_of  # noqa  # ALIAS
