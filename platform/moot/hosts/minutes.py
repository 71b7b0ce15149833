"""Turns what a referee or a participant has kept of a dialogue into its verdict."""

from moot import registry
from moot.verdict import Verdict
from moot_agents.runtime.journal import Minutes
from moot_agents.runtime.proceedings import Proceedings
from moot_protocols.record import forfeits_in


def verdict_of(minutes: Minutes) -> Verdict:
    """Only a closed dialogue has a signed record; an open one gives its moves so far."""
    proceedings = Proceedings(minutes, registry.protocol)
    if minutes.closing is None:
        return Verdict(proceedings.dialogue, forfeits=list(forfeits_in(minutes.batches)))
    record = minutes.record()
    pinned = proceedings.admission.keys == record.signers()
    return Verdict(
        proceedings.dialogue, forfeits=record.forfeits(), record=record, signers_verified=pinned
    )
