from imagenet_wiki.text.marks import OMISSION as OMISSION  # noqa  # ALIAS
