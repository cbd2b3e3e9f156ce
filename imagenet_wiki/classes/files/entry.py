from imagenet_wiki.classes.files.parsed_class import ParsedClass as ListedClass  # noqa  # ALIAS
from imagenet_wiki.classes.files.parsed_class import parse_names as names_in  # noqa  # ALIAS
