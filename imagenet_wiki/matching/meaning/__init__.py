"""Matching a list of bare names, and what its articles then say that they mean."""
