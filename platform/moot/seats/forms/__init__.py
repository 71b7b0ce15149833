"""The forms in which a person fills in a move, with no formula or YAML to type."""
