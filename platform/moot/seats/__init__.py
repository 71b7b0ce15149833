"""One seat of a dialogue, for whoever takes it: a person, or another program."""
