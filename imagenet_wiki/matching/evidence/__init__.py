"""The evidence for and against each candidate article.

A signal is one piece of evidence: a number from 0 to 1 that compares a class with a candidate.
features.py gathers the signals from the other modules here. weights.toml explains each signal
and gives its weight, and wording.py puts it in words for a reviewer.
"""
