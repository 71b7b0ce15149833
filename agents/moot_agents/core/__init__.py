"""The player and the referee of one dialogue. Nothing here does I/O or reads a clock."""
