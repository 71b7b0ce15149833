"""Calling a strategy within its deadline, and telling a display how the run goes."""
