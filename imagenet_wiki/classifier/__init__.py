"""Naming the pictures of a folder with an image-text model. docs/classify.md is the manual."""
