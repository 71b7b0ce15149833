"""Agents that bargain."""
