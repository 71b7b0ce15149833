"""Replays written dialogues and transcripts, and checks signed records."""
