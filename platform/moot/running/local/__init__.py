"""Whole dialogues over XMPP on this machine, with a process for each party."""
