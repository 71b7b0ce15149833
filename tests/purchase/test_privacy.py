"""What reaches each seller over a real broker."""

import asyncio

from moot_agents.runtime.participant import Participant

import moot
from moot_protocols.record import unseal
from tests.purchase.market import EXAMPLE

# What only the buyer and that seller, or the buyer and the adviser, ever say to one another.
KEPT_FROM = {"spokes": ["Sprint", "criteria"], "volt": ["Tourer", "Cargo", "criteria"]}


class Wiretap(Participant):
    """Keeps every message that the server delivers to it."""

    def __init__(self, spawned, name, received):
        self.received, self.well_along = received, asyncio.Event()
        super().__init__(spawned.account(name), spawned.signer(name))

    def receive(self, stanza):
        self.received.append(stanza)
        if "desire-to-buy" in stanza.body:
            self.well_along.set()
        super().receive(stanza)


async def listen(spawned, seller):
    """Play, drop out at the buyer's first bid, and come back, so that the log is sent again."""
    received = []
    async with Wiretap(spawned, seller, received) as agent:
        playing = asyncio.create_task(agent.play(spawned.engagement(seller)))
        await agent.well_along.wait()
        playing.cancel()
    async with Wiretap(spawned, seller, received) as agent:
        return (await agent.play(spawned.engagement(seller))).record(), received


async def test_a_seller_never_receives_what_was_said_to_the_other_and_signatures_verify(moot_spawn):
    spawned = moot_spawn(EXAMPLE, vacant=list(KEPT_FROM))
    async with asyncio.timeout(30):
        heard = await asyncio.gather(*(listen(spawned, seller) for seller in KEPT_FROM))
    verdict, keys = spawned.verdict(), spawned.admission.keys.written()
    assert verdict.ok and verdict.outcome[0]["seller"] == "spokes"
    assert moot.judge(verdict.to_dict(), keys=keys).signers_verified
    sealed = [each for batch in verdict.record.batches for each in batch.moves]

    for seller, (record, received) in zip(KEPT_FROM, heard, strict=True):
        wire = "\n".join(stanza.body for stanza in received)
        for word in KEPT_FROM[seller]:
            assert word in verdict.to_json() and word not in wire
        assert wire.count(sealed[0].salt) > 1, "the log was not sent again"
        for move, original in zip(verdict.moves, sealed, strict=True):
            assert (original.salt in wire) == move.reaches(seller) or move.by == seller
        assert {s.performative for s in received if '"hash"' in s.body} == {"inform"}

        copy = spawned.scenario.protocol.open(spawned.scenario.terms)
        for batch in record.batches:
            list(unseal(batch, copy))
        assert [m.act != "hidden" for m in copy.moves] == [m.reaches(seller) for m in verdict.moves]
        transcript = moot.Verdict(copy, record=record).to_dict()
        partial = moot.judge(transcript, keys=keys)
        assert partial.signers_verified and partial.finished and partial.refused is None
        assert partial.outcome == (verdict.outcome if seller == "spokes" else None)

        hidden = next(b for b in transcript["record"]["batches"] if "hash" in b["moves"][0])
        hidden["moves"][0]["hash"] = "0" * 64
        assert moot.judge(transcript, keys=keys).refused.rule == "signature"
