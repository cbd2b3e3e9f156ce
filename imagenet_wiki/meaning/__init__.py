"""What we infer of a bare name: a class whose list gives no wnid, gloss or ancestors.

In the order of a build:

- loading.py reads a list of classes, and adds what WordNet says of each.
- infer.py guesses the meanings of the bare names. It draws on senses.py for the probability of each
  meaning, on theme.py for what most of the list is, and on bounds.py for what `--kind` rules out.
- match_list.py matches the classes, and revises the guesses by the articles that it finds.
  variants.py handles names such as "737-800", which only their model's article describes.
- settled.py takes a name's meaning from its article, once that is decided or sure.

comparison.py serves the decision log, which asks whether two lists mean the same by a name.
"""
