"""Readers of what a run starts from: the exported dataset, others' files, and a corpus."""
