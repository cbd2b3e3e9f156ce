from imagenet_wiki.dataset.prompts.caption_words import read_caption_words as read_topic  # noqa  # ALIAS
