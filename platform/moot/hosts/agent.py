"""One agent, from its own file to the verdict."""

from moot import registry
from moot.errors import RunFailed
from moot.hosts.files import Summons
from moot.hosts.minutes import verdict_of
from moot.scenario import StrategyChoice
from moot.verdict import Verdict
from moot_agents.observer import Observer
from moot_agents.runtime.mind import Engagement
from moot_agents.runtime.participant import Participant


def engage(
    summons: Summons, strategy: StrategyChoice | None, seed: int, observer: Observer
) -> Engagement:
    terms, admission, name, brief = summons
    chosen = registry.strategy(terms.protocol, strategy or brief.strategy or "default")
    protocol = registry.protocol(terms.protocol)
    return Engagement(name, protocol, terms, admission, brief, chosen, seed, observer)


async def attend(participant: Participant, engagement: Engagement) -> Verdict:
    """Play a dialogue out, and check every signature in its record."""
    minutes = await participant.play(engagement)

    def check() -> Verdict:
        if fault := minutes.record().first_fault(engagement.terms.agents):
            raise RunFailed(f"the referee's record does not verify: {fault}")
        return verdict_of(minutes)

    return await participant.workers.run(check)
