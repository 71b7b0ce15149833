"""The state of a purchase, as the referee knows it or as one participant has heard it."""

from collections.abc import Collection, Iterable, Iterator
from itertools import permutations
from typing import Any, Literal, NamedTuple

import moot_protocols
from moot_protocols import HIDDEN, Opening
from moot_protocols.purchase.goods import Option
from moot_protocols.purchase.moves import STAGES, Deal, Move
from moot_protocols.purchase.terms import Role, Terms

_STAGE_OF = {
    "seek-info": "inform",
    "willing-to-sell": "inform",
    "refuse-to-buy": "form-consideration-set",
    "prefer": "select-option",
    "desire-to-buy": "negotiate",
    "refuse-to-sell": "negotiate",
    "agree-to-buy": "confirm",
    "agree-to-sell": "confirm",
}


class Entry(NamedTuple):
    """The paper's (T, P, a) in an information store. An empty audience is everyone."""

    audience: tuple[str, ...]
    seller: str
    option: Option


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    def setup(self) -> None:
        agents = self.terms.agents
        self.opened = False
        self.present: set[str] = set()
        self.left: set[str] = set()
        self.requests: list[Move] = []
        self.information: dict[str, list[Entry]] = {agent: [] for agent in agents}
        self.offers: dict[str, dict[tuple[str, Option], None]] = {b: {} for b in self.terms.buyers}
        """For each buyer, the sellers and options that it has heard are for sale, in order."""
        self.bids: dict[str, dict[Deal, None]] = {seller: {} for seller in self.terms.sellers}
        """For each seller, the deals that buyers have desired or agreed to, in order."""
        self.refused: set[tuple[str, Deal]] = set()
        self.commitments: dict[str, dict[Deal, int]] = {agent: {} for agent in agents}
        """The deals that each agent has agreed to, with the id of the move."""
        self.sales: list[Deal] = []
        self._bound: dict[Deal, str | None] = {}
        """Each deal that a party has agreed to, with that party until it is met or lifted."""
        self.just_lifted: dict[Deal, str] = {}
        """The deals that the latest refusal or withdrawal lifted, with the party that was bound."""
        self._passes = 0
        self._has_gaps = False
        self._holders = set(agents)
        """Those whose copy this could be, judging by what it has heard and missed."""

    def checkpoint(self) -> None:
        self.trail.keep(self.present, self.left, self._holders)
        self.trail.keep_length(self.requests, self.sales)

    @property
    def unanswered(self) -> dict[Deal, str]:
        """The deals that just one party has agreed to, and still is bound to, with that party."""
        return {deal: party for deal, party in self._bound.items() if party}

    def remaining(self, role: Role) -> list[str]:
        """The agents in a role that have not withdrawn."""
        return [a for a, its in self.terms.roles.items() if its == role and a not in self.left]

    def asked(self, agent: str, about: str) -> Iterator[Move]:
        """The requests that others have put to an agent, latest first."""
        for request in reversed(self.requests):
            if request.about == about and request.by != agent and request.reaches(agent):
                yield request

    def was_asked_for(self, agent: str, options: Collection[Option]) -> bool:
        return any(
            all(option.meets(request.constraint) for option in options)
            for request in self.asked(agent, "options")
        )

    def may_lack_grounds(self, move: Move) -> bool:
        """Whether this copy may have missed something that the move's speaker has heard."""
        return self._has_gaps and any(a != move.by and move.reaches(a) for a in self._holders)

    def standing(self, deal: Deal) -> Literal["open", "met", "lifted"]:
        """What has become of a commitment to a deal."""
        if deal in self.commitments[deal.buyer] and deal in self.commitments[deal.seller]:
            return "met"
        return "open" if self._bound.get(deal) else "lifted"

    def first_offer(self, sale: Deal) -> Option:
        """The item that was sold, as its buyer first heard of it."""
        goods = sale.seller, sale.option.item
        return next(o for seller, o in self.offers[sale.buyer] if (seller, o.item) == goods)

    def outcome(self) -> list[dict[str, Any]] | None:
        return [_written(sale) for sale in self.sales] or None

    def summary(self) -> dict[str, Any]:
        commitments = [
            {"by": agent, "move": id, "status": self.standing(deal), **_written(deal)}
            for agent, store in self.commitments.items()
            for deal, id in store.items()
        ]
        return {"stages": list(dict.fromkeys(self.stages)), "commitments": commitments}

    def audience(self, move: Move) -> Collection[str] | None:
        return {move.by, *move.audience} if move.audience else None

    def discloses(self, move: Move) -> Iterable[str]:
        return move.words()

    # Open moves

    def decline(self) -> Move:
        return Move(by=self.speaker, act="pass")

    def forfeit(self) -> Move:
        # Were it a pass, a dead seller would hold up every round until its deadline.
        return Move(by=self.speaker, act="withdraw")

    def candidates(self, act: str) -> Iterator[Move]:
        by = self.speaker
        if act in ("open", "enter", "pass", "withdraw"):
            yield Move(by=by, act=act)
        elif act == "seek-info":
            yield Move(by=by, act=act)
            yield Move(by=by, act=act, about="criteria")
        elif act == "prefer":
            for (seller, better), (other, worse) in permutations(self.offers.get(by, ()), 2):
                if seller == other:
                    yield Move(by=by, act=act, audience=(seller,), options=(better,), over=(worse,))
        elif act.endswith("-to-buy"):
            for seller, option in self.offers.get(by, ()):
                yield Move(by=by, act=act, audience=(seller,), seller=seller, options=(option,))
        elif act != "willing-to-sell":
            for buyer, _, option in self.bids.get(by, ()):
                yield Move(by=by, act=act, audience=(buyer,), buyer=buyer, options=(option,))

    def openings(self) -> Iterator[Opening]:
        if (by := self.turn) is None or by not in self.present:
            return
        yield Opening("seek-info", {}, "a constraint, and an audience if it is private")
        if self.terms.roles[by] == "buyer":
            for seller in filter(self.present.__contains__, self.terms.sellers):
                fields = {"audience": [seller], "seller": seller}
                yield Opening("desire-to-buy", fields, "options, at the prices that you bid")
            yield Opening("prefer", {}, "the criteria that you go by")
            return
        for asker in dict.fromkeys(request.by for request in self.asked(by, "options")):
            yield Opening("willing-to-sell", {"audience": [asker]}, "options that were asked for")
        for asker in dict.fromkeys(request.by for request in self.asked(by, "criteria")):
            yield Opening("prefer", {"audience": [asker]}, "the criteria that you recommend")

    # Updates

    def admit(self, move: Move) -> None:
        """The speaker is present."""
        self.opened = True
        self.present.add(move.by)

    def dismiss(self, move: Move) -> None:
        """The speaker has left, and gets no more turns."""
        self.present.discard(move.by)
        self.left.add(move.by)
        self._lift([deal for deal in self._bound if move.by in (deal.buyer, deal.seller)])

    def record_request(self, move: Move) -> None:
        """The request stands for the rest of the dialogue."""
        self.requests.append(move)

    def record_offer(self, move: Move) -> None:
        """For each option, (audience, seller, option) joins the speaker's store."""
        self._store(move)
        for hearer in move.audience or self.offers:
            self._offer(hearer, move)

    def record_bid(self, move: Move) -> None:
        """For each option, (audience, seller, option) joins the speaker's store."""
        self._store(move)
        self._bid(move)

    def record_refusal(self, move: Move) -> None:
        """Each deal is closed for good, which lifts the other party's commitment to it."""
        deals = move.deals()
        self.trail.add_all(self.refused, [(move.by, deal) for deal in deals])
        self._lift(deals)

    def _lift(self, deals: Iterable[Deal]) -> None:
        self.just_lifted = {deal: party for deal in deals if (party := self._bound.get(deal))}
        self.trail.put_all(self._bound, self.just_lifted, None)

    def commit(self, move: Move) -> None:
        """Each deal joins the speaker's store. One that is in both parties' stores is a sale."""
        if move.buyer:
            self._offer(move.buyer, move)
        else:
            self._bid(move)
        store = self.commitments[move.by]
        for deal in move.deals():
            if deal not in store:
                self.trail.put(store, deal, len(self.moves))
                if is_met := self._bound.get(deal):
                    self.sales.append(deal)
                self.trail.put(self._bound, deal, None if is_met else move.by)

    def _store(self, move: Move) -> None:
        seller = move.seller or move.by
        self.trail.keep_length(store := self.information[move.by])
        store += [Entry(move.audience, seller, option) for option in move.options]

    def _offer(self, hearer: str, move: Move) -> None:
        if hearer in self.offers:
            offers = [(move.seller or move.by, option) for option in move.options]
            self.trail.put_all(self.offers[hearer], offers, None)

    def _bid(self, move: Move) -> None:
        for deal in move.deals():
            self.trail.put(self.bids[deal.seller], deal, None)

    def advance(self, move: Move) -> None:
        # Turns and the end depend only on acts that take no audience, so every copy agrees.
        self._passes = self._passes + 1 if move.act == "pass" else 0
        if move.act == HIDDEN:
            self._has_gaps = True
            self._holders.discard(move.by)
        elif move.audience:
            self._holders &= {move.by, *move.audience}
        deserted = move.act == "withdraw" and not (
            self.remaining("buyer") and self.remaining("seller")
        )
        if deserted or self._passes == len(self.terms.agents) - len(self.left):
            self.finished, self.stage = True, "closing"
            return
        if move.act in _STAGE_OF:
            self.stage = max(self.stage, self._stage_of(move), key=STAGES.index)
        self.pass_turn()
        while self.speaker in self.left:
            self.pass_turn()

    def _stage_of(self, move: Move) -> str:
        if move.criteria or move.about == "criteria":
            assessing = move.criteria and self.terms.roles[move.by] == "buyer"
            return "assess-criteria" if assessing else "seek-criteria"
        return _STAGE_OF[move.act]


def _written(deal: Deal) -> dict[str, Any]:
    return {"buyer": deal.buyer, "seller": deal.seller, **deal.option.model_dump(mode="json")}
