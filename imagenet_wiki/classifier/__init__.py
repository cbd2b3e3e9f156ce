"""Naming pictures with an image-text model. docs/classify.md is the manual.

predictor.py joins the steps: inputs.py takes pictures in, encoding.py turns them into features,
probabilities.py scores those, and explain.py adds sentences. spreadsheet.py, page.py and sorting.py
write the results.
"""
