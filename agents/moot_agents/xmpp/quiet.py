"""Process-wide settings for SPADE and slixmpp. Moot's commands apply them; an import does not."""

import logging

from moot_agents.xmpp.spade_base import remove_upload_folder


def quiet_libraries() -> None:
    """Silence logs of errors that Moot reports itself, and remove SPADE's unused upload folder."""
    logging.getLogger("slixmpp").setLevel(logging.CRITICAL)
    logging.getLogger("spade").setLevel(logging.ERROR)
    remove_upload_folder()
