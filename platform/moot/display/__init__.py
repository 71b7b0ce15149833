"""Shows dialogues: in the terminal, on a page, as exports, and to a person in a seat."""
