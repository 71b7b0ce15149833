import asyncio

import moot
from tests.embedding.support import TERMS, Guest, Pause, assert_verified, make, running, trio
from tests.xmpp.support import soon


async def test_a_restarted_agent_is_invited_again_and_does_not_consult_again(broker, tmp_path):
    class Consulting(Pause().strategy):
        def setup(self):
            answers.append(self.consult("weather", next, forecasts))
            super().setup()

    answers, forecasts = [], iter(["rain", "sun"])
    pause, key = Pause(), tmp_path / "ann.key"
    strategy = Consulting.given(pause=pause)
    async with trio(broker, moot.Agent) as (referee, ann, ben):
        Guest(ann, key, strategy=strategy), Guest(ben)
        terms = TERMS | {"settings": {"turn_seconds": 4}}
        convening = asyncio.create_task(moot.convene(referee, terms))
        await soon(pause.reached.wait())
        await ann.stop()
        pause.over.set()
        guest = Guest(again := make(broker, "ann", moot.Agent), key, strategy=strategy)
        async with running(again):
            assert_verified(await guest.next())
            assert_verified(await soon(convening))
    assert answers == ["rain", "rain"] and list(tmp_path.iterdir()) == [key]
