"""The index of a dump: the scan that makes it (ingest), and the store that answers from it."""
