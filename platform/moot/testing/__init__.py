"""Test your own protocols, strategies and agents."""
