"""What a referee and an agent keep on disk, so that a restart loses nothing."""
