"""Limits that hold in every protocol."""

MAX_AGENTS = 200

MAX_MOVE_BYTES = 32_000
"""One move as UTF-8 JSON. Escaping for XML can make that five times as long."""

MAX_SAY_LENGTH = 4_000
"""Characters of free text on one move."""

MAX_BODY_BYTES = 240_000
"""One message after escaping. Prosody and ejabberd disconnect at 256 KiB a stanza."""

REFUSALS_PER_TURN = 3
"""This many refused messages cost an agent its turn."""

SEAL_BYTES = 100
"""What each move counts for in a batch, besides its text."""

MAX_BATCH_BYTES = MAX_MOVE_BYTES + SEAL_BYTES

MESSAGES_PER_SECOND, MESSAGE_BURST = 20, 100
"""From one account in one dialogue, not counting accepted batches. More are dropped unread."""
