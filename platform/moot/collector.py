"""The garbage collector of a process that Moot has started. A caller's is never touched."""

import gc


def collect_seldom() -> None:
    """At Python's rate of one collection for 700 to 2,000 new objects, the same live objects are
    scanned again and again, which takes up to half of the time."""
    gc.set_threshold(100_000)
    gc.enable()
