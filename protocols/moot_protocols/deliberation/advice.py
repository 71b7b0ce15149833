"""How to play a deliberation well, for a language model."""

from moot_protocols.deliberation.terms import Terms


def advice(terms: Terms) -> str:
    return "Share what only you know before you rank the options."
