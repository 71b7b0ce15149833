"""What an agent knows: its beliefs, tables and secrets, and what a program feeds it."""
