"""Runs dialogues: in one process, in local processes, and in a user's own agents."""
