from imagenet_wiki.meaning.variants import model_names as model_names  # noqa  # ALIAS
