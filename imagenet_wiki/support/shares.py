from imagenet_wiki.support.proportions import wilson_interval as wilson_interval  # noqa  # ALIAS
