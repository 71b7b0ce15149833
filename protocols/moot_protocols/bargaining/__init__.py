"""Bargaining: two agents settle several issues by offers and arguments."""
