"""Starts processes quickly, by forking one that has imported SPADE and holds no brief.

Each child reads its own orders from its own socket after the fork. `multiprocessing` is not used
because its children import the caller's `__main__`.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


class Forkserver:
    """A process that has imported SPADE, and forks a child on each request."""

    def __init__(self, folder: Path, preload: str = "") -> None:
        """Temporary files go in `folder`. `preload` names the protocol that will be played."""
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), preload],
                pass_fds=[theirs.fileno()],
                env=os.environ | {"TMPDIR": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=2,  # what a strategy prints must not mix with a verdict
                start_new_session=True,  # Ctrl-C is for the launcher, which ends the rest
            )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def fork(self, *inherited: socket.socket) -> socket.socket:
        """A socket to a new child. It closes when the child ends."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"!"], [s.fileno() for s in (theirs, *inherited)])
        return ours

    def close(self) -> None:
        """End every child, and wait until all are gone."""
        self._control.close()
        with suppress(ProcessLookupError):
            if self.is_running:
                self._process.terminate()  # it may still be importing
        self._process.wait()


def _serve(control: socket.socket, preload: str) -> None:
    children: set[int] = set()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        from moot.running.local import child

        child.warm_up(preload)
        gc.freeze()  # or the collector would touch, and so copy, every shared page
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # from here on, closing the socket ends it
        while descriptors := socket.recv_fds(control, 1, 2)[1]:
            if (pid := os.fork()) == 0:
                control.close()
                _run_child(descriptors)
            children.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
    finally:
        for pid in children:  # none has been reaped, so no id can have been reused
            os.kill(pid, signal.SIGKILL)
        for pid in children:
            os.waitpid(pid, 0)


def _run_child(descriptors: list[int]) -> NoReturn:
    from moot.running.local import child

    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        child.main(*(socket.socket(fileno=descriptor) for descriptor in descriptors))
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(0)


if __name__ == "__main__":
    gc.disable()
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
    os._exit(0)
