"""An exchange in words."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Self

import moot_protocols
from moot_protocols import Table
from moot_protocols.exchange.dialogue import Dialogue
from moot_protocols.exchange.overview import overview
from moot_protocols.exchange.phrases import listed
from moot_protocols.exchange.resources import Resource
from moot_protocols.logic import Rule
from moot_protocols.prose import listing
from moot_protocols.view import Block
from moot_protocols.words import PlainWords

_FATES = {"propose": "countered", "accept": "accepted"}
"""What became of a proposal, by the act of its reply. Any other reply declines it."""


class ExchangeWords(PlainWords):
    """Plain words for plans. None has an exception, so that goes without saying."""

    def _rule(self, rule: Rule) -> str:
        return super()._rule(rule.defeasible())


class View(moot_protocols.View[Dialogue]):
    """Words each utterance, and tabulates the offers and what each agent has said of itself."""

    def plain(self) -> Self:
        view, terms = type(self)(self.dialogue), self.dialogue.terms
        view.words = ExchangeWords(terms.words, terms.agents)
        return view

    def topic(self) -> str:
        return f"{listing(self.dialogue.terms.agents)} look for a trade that serves both."

    def target(self, move_id: int) -> int | None:
        return move_id - 1 or None

    def _listed(self, resources: Iterable[Resource]) -> str:
        return self.words.say(listed(resources))

    def panels(self) -> Iterator[Table]:
        givers = [f"{agent} gives" for agent in self.dialogue.terms.agents]
        yield Table("Who gives what", ("Move", *givers, "Fate"), [*self._offers()])
        rows = [
            (
                agent,
                *(
                    ", ".join(map(self.words.clause, store))
                    for store in (said.wants, said.has, said.lacks)
                ),
            )
            for agent, said in self.dialogue.said.items()
        ]
        yield Table("What each has said of itself", ("Agent", "Wants", "Has", "Lacks"), rows)

    def _offers(self) -> Iterator[tuple[str, ...]]:
        moves, agents = self.dialogue.moves, self.dialogue.terms.agents
        for id, (move, reply) in enumerate(zip_longest(moves, moves[1:]), 1):
            if move.act == "propose":
                gifts = (self._listed(move.given_by(agent)) for agent in agents)
                yield str(id), *gifts, _FATES.get(reply.act, "declined") if reply else "open"

    def headline(self) -> str:
        if (deal := self.dialogue.deal) is None:
            return "no deal"
        agents = self.dialogue.terms.agents
        return "; ".join(f"{agent} gives {self._listed(deal.given_by(agent))}" for agent in agents)

    def overview(self) -> Iterator[Block]:
        return overview(self.dialogue, self.words)
