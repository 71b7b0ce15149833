"""What a program that owns its process may do to the libraries, and an import must not."""

import logging

from moot_agents.xmpp.spade_base import remove_upload_folder


def quiet_libraries() -> None:
    """Silence what Moot reports in its own words, and remove the folder that SPADE leaves."""
    logging.getLogger("slixmpp").setLevel(logging.CRITICAL)
    logging.getLogger("spade").setLevel(logging.ERROR)
    remove_upload_folder()
