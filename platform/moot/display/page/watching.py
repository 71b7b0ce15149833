"""`moot run --watch`: a run followed in the browser, beside whatever else observes it."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from moot.display.output import complain
from moot.display.page.live import LivePage
from moot.display.page.recorder import Recorder
from moot.display.page.visibility import Visibility
from moot.errors import MootError
from moot.files.scenario import Seating
from moot.verdict import Verdict
from moot_agents.running.observer import Broadcast, Observer


def watch(
    play: Callable[[Observer], Verdict], observer: Observer, seating: Seating, private: bool
) -> Verdict:
    """Serve the page during `play`, and after it until the user interrupts."""
    with LivePage() as page:
        complain(f"Watch at {page.url}")
        recorder = Recorder(page.publish, Visibility(private), seating)
        verdict = recorded(play, observer, [recorder])
        stay_up(f"The page stays at {page.url} until you press Ctrl-C.")
    return verdict


def recorded(
    play: Callable[[Observer], Verdict], observer: Observer, recorders: Sequence[Recorder]
) -> Verdict:
    """Play, and tell each recorder how the run ends, whatever ends it."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, _hang_up)
    try:
        verdict = play(Broadcast(observer, *recorders))
    except (MootError, KeyboardInterrupt) as error:
        for recorder in recorders:
            recorder.break_off(str(error) or "The run was interrupted.")
        raise
    for recorder in recorders:
        recorder.end(verdict)
    return verdict


def _hang_up(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # both the shell and the terminal may send it
    raise KeyboardInterrupt("The terminal that ran the dialogue was closed.")


def stay_up(message: str) -> None:
    """Wait until the user interrupts."""
    with suppress(KeyboardInterrupt):
        complain(message)
        while True:
            time.sleep(3600)
