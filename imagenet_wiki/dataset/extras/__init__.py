"""What an export may add to its articles: the wiki's rendering, other languages, and facts."""
