"""One role at a time, for parties on separate hosts."""
