"""What an agent does once it has entered. Buyers, sellers and advisers each have a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from moot_agents import Strategy
from moot_agents.hearsay.ledger import Word
from moot_agents.purchase.brief import Brief
from moot_protocols.purchase import Dialogue, Move, Option


class Party(Strategy[Dialogue, Brief]):
    """A strategy that plays through a `Role`."""

    consults = True
    """Whether a buyer seeks criteria, and tells sellers what it thinks of their options."""
    haggles = True


class Role(ABC):
    """What a `Trader` hears and says in its role."""

    def __init__(self, agent: Party) -> None:
        self.agent, self.name, self.brief = agent, agent.name, agent.brief

    @abstractmethod
    def hear(self, move: Move, dialogue: Dialogue) -> None:
        """As `Strategy.hear`."""

    @abstractmethod
    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        """As `Strategy.suggest`, except that the `Trader` passes over illegal moves."""

    def beliefs(self) -> Iterator[str]:
        return iter(())

    def words(self) -> Iterator[Word]:
        """What it has taken on others' word, and may remember."""
        return iter(())

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        return iter(())

    def say(self, act: str, *audience: str, **fields: Any) -> Move:
        return Move(by=self.name, act=act, audience=audience, **fields)

    def may_mention(self, option: Option) -> bool:
        return not self.brief.secret or self.brief.may_mention(option.words())

    def speakable(self, field: str, by_feature: dict[str, Any]) -> dict[str, Any]:
        """A constraint or criteria, less the features that would mention a secret."""
        return {
            name: entry
            for name, entry in by_feature.items()
            if self.brief.may_mention(self.say("", **{field: {name: entry}}).words())
        }
