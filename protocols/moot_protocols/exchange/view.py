"""An exchange in words."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

import moot_protocols
from moot_protocols import Table
from moot_protocols.exchange.dialogue import Dialogue
from moot_protocols.exchange.moves import Critique, Move
from moot_protocols.exchange.resources import Plan, Resource
from moot_protocols.view import counted, listing

_FATES = {"propose": "countered", "accept": "accepted", "withdraw": "declined"}
"""What became of a proposal, by the act of its reply."""


def worded(resource: Resource) -> str:
    return f"the plan ({resource})" if isinstance(resource, Plan) else resource


def listed(resources: Iterable[Resource], conjunction: str = "and") -> str:
    return listing(map(worded, resources), conjunction)


class View(moot_protocols.View[Dialogue]):
    """Words each utterance, and tabulates the offers and what each agent has said of itself."""

    def topic(self) -> str:
        return f"{listing(self.dialogue.terms.agents)} look for a trade that serves both."

    def sentence(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        hearer = self.dialogue.terms.other(move.by)
        if move.act == "accept":
            return f"{move.by} accepts {hearer}'s proposal."
        if move.act == "withdraw":
            return f"{move.by} withdraws."
        sentences = [f"{move.by} offers {listed(move.give)}, and asks for {self._demand(move)}."]
        if move.critique and (objections := [*_objections(move.critique)]):
            sentences.insert(0, f"{move.by} {'; '.join(objections)}.")
        if move.using:
            sentences.append(
                f"With {listed(move.using)}, {move.by} can then {_achieve(move.goals)}"
            )
        elif not {*move.goals} <= {*move.get}:
            sentences.append(f"With that, {move.by} can {_achieve(move.goals)}")
        if move.your_goals:
            means = listed(move.you_use) if move.you_use else "the offer"
            sentences.append(f"With {means}, {hearer} could then {_achieve(move.your_goals)}")
        return " ".join(sentences)

    def target(self, move_id: int) -> int | None:
        return move_id - 1 or None

    def _demand(self, move: Move) -> str:
        return listing(
            f"the goal {item} itself" if item in move.goals else worded(item) for item in move.get
        )

    def panels(self) -> Iterator[Table]:
        givers = [f"{agent} gives" for agent in self.dialogue.terms.agents]
        yield Table("Who gives what", ("Move", *givers, "Fate"), [*self._offers()])
        rows = [
            (agent, *(", ".join(store) for store in (said.wants, said.has, said.lacks)))
            for agent, said in self.dialogue.said.items()
        ]
        yield Table("What each has said of itself", ("Agent", "Wants", "Has", "Lacks"), rows)

    def _offers(self) -> Iterator[tuple[str, ...]]:
        moves, agents = self.dialogue.moves, self.dialogue.terms.agents
        for id, (move, reply) in enumerate(zip_longest(moves, moves[1:]), 1):
            if move.act == "propose":
                gifts = (listed(move.given_by(agent)) for agent in agents)
                yield str(id), *gifts, _FATES[reply.act] if reply else "open"

    def headline(self) -> str:
        if (deal := self.dialogue.deal) is None:
            return "no deal"
        agents = self.dialogue.terms.agents
        return "; ".join(f"{agent} gives {listed(deal.given_by(agent))}" for agent in agents)

    def explanation(self) -> Iterator[str]:
        dialogue = self.dialogue
        if deal := dialogue.deal:
            hearer = dialogue.terms.other(deal.by)
            yield f"{hearer} accepted what {deal.by} proposed in move {len(dialogue.moves) - 1}."
            for name, gets, gives in (
                (deal.by, deal.get, deal.give),
                (hearer, deal.give, deal.get),
            ):
                wants = dialogue.said[name].wants
                worth, price = dialogue.terms.cost(gets), dialogue.terms.cost(gives)
                goals = listing(wants) if wants else "its goals"
                yield f"  {name} gets {listed(gets)}, and by its own word can now achieve {goals}."
                yield f"    At the public costs it gets a value of {worth:g}, and gives {price:g}."
        elif dialogue.finished:
            proposals = counted(len(dialogue.moves) - 1, "proposal")
            yield f"{dialogue.moves[-1].by} withdrew after {proposals}."


def _achieve(goals: Iterable[str]) -> str:
    return f"achieve {listing(goals)}."


def _objections(critique: Critique) -> Iterator[str]:
    if critique.cannot_give:
        yield f"cannot give {listed(critique.cannot_give, 'or')}"
    if critique.do_not_have:
        yield f"does not have {listed(critique.do_not_have, 'or')}"
    if critique.not_my_goals:
        yield f"does not want {listed(critique.not_my_goals, 'or')}"
