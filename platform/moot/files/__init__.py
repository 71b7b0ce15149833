"""The files that users write, and those that Moot writes for them."""
