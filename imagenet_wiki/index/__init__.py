"""The index of a dump: the scan that makes it, and every query to it. All SQL is here.

An index is a folder of Parquet files. `ingest.py` makes it, and `store.py` answers questions from
it. It knows every page's title, categories and opening words, and where its text lies in the dump.
"""
