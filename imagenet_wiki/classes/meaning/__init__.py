"""What a class is, where its list gives little more than a name."""
