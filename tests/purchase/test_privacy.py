"""What reaches each seller over a real broker."""

import asyncio

import pytest

import moot
from moot_agents.xmpp import channel
from moot_agents.xmpp.participant import Participant
from moot_agents.xmpp.stanzas import read_stanza
from tests.purchase.market import EXAMPLE

# What only the buyer and that seller, or the buyer and the adviser, ever say to one another.
KEPT_FROM = {"spokes": ["Sprint", "criteria"], "volt": ["Tourer", "Cargo", "criteria"]}


class Wiretap:
    """Keeps every message that the server delivers to a seller."""

    def __init__(self):
        self.received = {seller: [] for seller in KEPT_FROM}
        self.well_along = {seller: asyncio.Event() for seller in KEPT_FROM}

    def read(self, xml):
        stanza, seller = read_stanza(xml), xml.get("to").partition("@")[0]
        self.received[seller].append(stanza)
        if "desire-to-buy" in stanza.body:
            self.well_along[seller].set()
        return stanza


async def listen(spawned, seller, wiretap):
    """Play, drop out at the buyer's first bid, and come back, so that the log is sent again."""
    async with Participant(spawned.account(seller), spawned.signer(seller)) as agent:
        playing = asyncio.create_task(agent.play(spawned.engagement(seller)))
        await wiretap.well_along[seller].wait()
    with pytest.raises(moot.RunFailed, match="the agent stopped"):
        await playing
    return await spawned.play(seller), wiretap.received[seller]


async def test_a_seller_never_receives_what_was_said_to_the_other_and_signatures_verify(
    moot_spawn, monkeypatch
):
    spawned, wiretap = moot_spawn(EXAMPLE, vacant=list(KEPT_FROM)), Wiretap()
    monkeypatch.setattr(channel, "read_stanza", wiretap.read)
    async with asyncio.timeout(30):
        heard = await asyncio.gather(*(listen(spawned, seller, wiretap) for seller in KEPT_FROM))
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
            for move in batch.read(copy.protocol):
                copy.play_hidden(move.by) if move.act == "hidden" else copy.play(move)
        assert [m.act != "hidden" for m in copy.moves] == [m.reaches(seller) for m in verdict.moves]
        transcript = moot.Verdict(copy, record=record).to_dict()
        partial = moot.judge(transcript, keys=keys)
        assert partial.signers_verified and partial.finished and partial.refused is None
        assert partial.outcome == (verdict.outcome if seller == "spokes" else None)

        hidden = next(b for b in transcript["record"]["batches"] if "hash" in b["moves"][0])
        hidden["moves"][0]["hash"] = "0" * 64
        assert moot.judge(transcript, keys=keys).refused.rule == "signature"


def test_a_sale_that_was_not_heard_is_not_denied():
    data = moot.load(EXAMPLE).written()
    data["agents"]["bob"] = data["agents"]["bea"]
    data["buyers"].append("bob")
    verdict = moot.run(data)
    assert len(verdict.dialogue.sales) == 2
    heard = verdict.dialogue.protocol.open(verdict.dialogue.terms)
    for move in verdict.moves:
        heard.play_as_heard_by("bea", move)
    assert "Whether bob bought anything is not known" in str(list(heard.view.overview()))
