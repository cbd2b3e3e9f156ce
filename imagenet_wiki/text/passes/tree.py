from imagenet_wiki.text.passes.expansion import PARSER_VERSION as PARSER_VERSION  # noqa  # ALIAS
