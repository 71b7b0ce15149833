"""Moot's figures. Run them with `python -m benchmarks`."""
