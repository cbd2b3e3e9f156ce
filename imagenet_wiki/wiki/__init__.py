"""Asking a wiki's API, or Wikidata's.

client.py has the one client, which keeps the pace, the budget and the cache for all requests. Each
of the other modules asks one kind of question through it.
"""
