"""Moot on XMPP: its own SPADE agent, and its messages on the connection of any agent."""
