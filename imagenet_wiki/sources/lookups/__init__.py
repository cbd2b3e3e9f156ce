"""What is asked about the chosen articles alone: their HTML, other languages, and Wikidata."""
