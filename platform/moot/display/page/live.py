"""The page of one run, on loopback. It is read-only."""

from moot.display.page.server import Broadcast, PageServer


class LivePage(PageServer):
    """A context in which `url` shows every event given to `publish`."""

    def __init__(self) -> None:
        broadcast = Broadcast()
        super().__init__([broadcast])
        self.url, self.publish = self.link(broadcast), broadcast.publish
