"""The embedded XMPP server, for dialogues on one machine."""

DOMAIN = "localhost"
HOST = "127.0.0.1"
