from imagenet_wiki.benchmarks.runtime import choose_compute as choose_compute  # noqa  # ALIAS
