"""A person in one seat of a dialogue, at the terminal."""
