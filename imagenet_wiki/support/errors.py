from imagenet_wiki.support.messages import Error as Error  # noqa  # ALIAS
