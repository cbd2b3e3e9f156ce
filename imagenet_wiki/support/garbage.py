from imagenet_wiki.support.memory import collect_garbage_seldom as collect_seldom  # noqa  # ALIAS
from imagenet_wiki.support.memory import garbage_collector_paused as collector_paused  # noqa  # ALIAS
