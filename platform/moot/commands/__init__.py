"""One module for each subcommand of `moot`."""
