"""The page of one run, on loopback. It is read-only."""

from moot.display.page.server import Channel, PageServer


class LivePage(PageServer):
    """A context in which `url` shows every event given to `publish`."""

    def __init__(self) -> None:
        channel = Channel()
        super().__init__([channel])
        self.url, self.publish = self.link(channel), channel.publish
