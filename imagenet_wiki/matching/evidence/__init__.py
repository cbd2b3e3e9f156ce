"""What speaks for and against a candidate. features.py gathers it, and weights.toml weighs it."""
