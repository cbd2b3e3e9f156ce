from imagenet_wiki.meaning.loading import preview_classes as how_it_was_read  # noqa  # ALIAS
