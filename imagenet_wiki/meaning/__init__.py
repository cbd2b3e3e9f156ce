"""What we infer of a class that its list gives only a bare name, from WordNet and from articles."""
