"""The SPADE referee and participant, their link and the journal. Nothing here knows a protocol."""
