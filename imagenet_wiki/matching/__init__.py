"""Matching classes to articles. docs/matching.md describes the method.

`matcher.match_classes` runs these steps:

1. concept.py takes each class apart into words, and candidates.py finds titles for it.
2. lead.py reads each candidate's opening, and evidence/ rejects it or computes its signals.
3. training.py refits the signals' weights, if enough classes have known articles.
4. ranking.py weighs the signals, and gives each class a `Match` (result.py).
5. broader.py offers a substitute for each class that is still unsure.
"""
