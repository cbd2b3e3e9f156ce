"""What a bare name means. That is a class whose list gives no wnid, gloss or ancestors.

In the order of a build:

- loading.py reads a list of classes, and adds what WordNet says of each wnid. spellings.py finds
  what to look up for each name, kinds.py reads `--kind` and brackets, and header.py checks that the
  first line is a class.
- match_list.py matches the classes. It takes a guess at each name's meaning from senses.py, and
  what the list is about from context.py. doubts.py says where a match must wait for review, and
  variants.py handles names such as "737-800". No guess outlasts this stage.
- settled.py takes a name's gloss and ancestors from its article, once that is decided or sure.

comparison.py serves the decision log, which asks whether two lists mean the same by a name.
"""
