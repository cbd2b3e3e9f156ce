"""Matching classes to articles."""
