"""The passes that turn wikitext into plain text. ../renderer.py runs them in order."""
