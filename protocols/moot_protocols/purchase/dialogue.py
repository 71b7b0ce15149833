"""The state of a purchase, as the referee knows it or as one participant has heard it."""

from collections.abc import Collection, Iterable, Iterator
from itertools import permutations
from typing import Any, Literal, NamedTuple

import moot_protocols
from moot_protocols import HIDDEN, Opening
from moot_protocols.purchase.goods import Option
from moot_protocols.purchase.moves import STAGES, Deal, Move
from moot_protocols.purchase.offers import Offers
from moot_protocols.purchase.terms import Role, Terms

SHORTEST_VISIT = 3
"""The visit itself, a question and its answer."""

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
    """A price named, in its speaker's information store. An empty audience is everyone."""

    audience: tuple[str, ...]
    seller: str
    option: Option


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    """A purchase so far."""

    def setup(self) -> None:
        agents = self.terms.agents
        self.opened = False
        self.present: set[str] = set()
        self.left: set[str] = set()
        self.round = 1
        self.visitor: str | None = None
        self.host: str | None = None
        """Whom the visitor is talking with. Both are None outside a visit."""
        self._spent = dict.fromkeys(self.terms.buyers, 0)
        """The moves of each buyer's finished visits, its hosts' included."""
        self._visitors_allowance = 0
        self.requests: list[Move] = []
        self.information: dict[str, list[Entry]] = {agent: [] for agent in agents}
        self.offers: Offers = Offers(self.terms.buyers)
        self.bids: dict[str, dict[Deal, None]] = {seller: {} for seller in self.terms.sellers}
        """For each seller, the deals that buyers have desired or agreed to, in order."""
        self.refused: set[tuple[str, Deal]] = set()
        self.commitments: dict[str, dict[Deal, int]] = {agent: {} for agent in agents}
        """The deals that each agent has agreed to, with the id of the move."""
        self.sales: list[Deal] = []
        self._met: set[Deal] = set()
        self.unanswered: dict[Deal, str] = {}
        """The deals that just one party has agreed to, and still is bound to, with that party."""
        self.retracted: list[tuple[int, str, Deal]] = []
        """Each agreement that was taken back, with the move that did so and its speaker."""
        self.just_lifted: dict[Deal, str] = {}
        """The commitments that the latest retraction, refusal, `sold-out` or withdrawal lifted."""
        self._passes = 0
        self.has_gaps = False
        """Whether this copy lacks some moves, so that more may have happened than it shows."""
        self._holders = set(agents)
        """The agents that could own this copy, judging by which moves it has and lacks."""

    def checkpoint(self) -> None:
        self.trail.keep(self.present, self.left, self._holders)
        self.trail.keep_length(self.requests, self.sales, self.retracted)

    def allowance(self, buyer: str) -> int:
        """What is left of a buyer's share of the moves, after its visits and one move a round."""
        if buyer == self.visitor:
            return self._visitors_allowance
        return self.terms.share - self._spent[buyer] - self.round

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
        return self.has_gaps and any(a != move.by and move.reaches(a) for a in self._holders)

    def standing(self, deal: Deal) -> Literal["open", "met", "lifted"]:
        """What has become of a commitment to a deal."""
        if deal in self._met:
            return "met"
        return "open" if deal in self.unanswered else "lifted"

    def first_offer(self, sale: Deal) -> Option:
        """The item that was sold, as its seller first offered it to its buyer."""
        for move in self.offers.moves:
            is_own = move.by == sale.seller and move.seller in (None, move.by)
            if is_own and move.buyer in (None, sale.buyer) and move.reaches(sale.buyer):
                for option in move.options:
                    if option.item == sale.option.item:
                        return option
        return sale.option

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

    def is_news(self, move: Move) -> bool:
        return bool(move.say.strip()) or move.act not in (HIDDEN, "pass")

    def decline(self) -> Move:
        return Move(by=self.speaker, act="pass")

    def forfeit(self) -> Move:
        # Not a pass: a seller that has crashed would then delay every round by a deadline.
        return Move(by=self.speaker, act="withdraw")

    def candidates(self, act: str) -> Iterator[Move]:
        by = self.speaker
        if act in ("open", "enter", "pass", "withdraw", "retract"):
            yield Move(by=by, act=act)
        elif act == "visit":
            for host in (*self.terms.sellers, *self.terms.advisers):
                yield Move(by=by, act=act, host=host)
        elif act == "sold-out":
            for buyer, _, option in self.bids.get(by, ()):
                yield Move(by=by, act=act, audience=(buyer,), items=(option.item,))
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
        if self.terms.roles[by] == "seller":
            yield Opening("sold-out", {}, "items, and an audience if it is private")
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
        self._lift([deal for deal in self.unanswered if move.by in (deal.buyer, deal.seller)])

    def begin_visit(self, move: Move) -> None:
        """The speaker moves again, and the host may answer each of its moves at once."""
        self._visitors_allowance = self.allowance(move.by)
        self.visitor, self.host = move.by, move.host

    def record_request(self, move: Move) -> None:
        """The request stands for the rest of the dialogue."""
        self.requests.append(move)

    def record_offer(self, move: Move) -> None:
        """For each option, (audience, seller, option) joins the speaker's store."""
        self._store(move)
        self.offers.add(move, self.trail)

    def record_bid(self, move: Move) -> None:
        """For each option, (audience, seller, option) joins the speaker's store."""
        self._store(move)
        self._bid(move)

    def record_refusal(self, move: Move) -> None:
        """Each deal is closed for good, which lifts the other party's commitment to it."""
        deals = move.deals()
        self.trail.add_all(self.refused, [(move.by, deal) for deal in deals])
        self._lift(deals)

    def record_sold_out(self, move: Move) -> None:
        """Each hearer's unmet commitment to buy one of the items from the speaker is lifted."""
        self._lift(
            deal
            for deal, party in self.unanswered.items()
            if deal.seller == move.by != party
            and deal.option.item in move.items
            and move.reaches(party)
        )

    def retract(self, move: Move) -> None:
        """The speaker's unmet commitments are lifted. Either party may agree to them afresh."""
        self._lift(deal for deal, party in self.unanswered.items() if party == move.by)
        self.retracted += [(len(self.moves), move.by, deal) for deal in self.just_lifted]

    def _lift(self, deals: Iterable[Deal]) -> None:
        self.just_lifted = {deal: party for deal in deals if (party := self.unanswered.get(deal))}
        self.trail.delete(self.unanswered, self.just_lifted)

    def commit(self, move: Move) -> None:
        """Each deal joins the speaker's store. One that the other party is bound to is a sale."""
        if move.buyer:
            self.offers.add(move, self.trail)
        else:
            self._bid(move)
        for deal in move.deals():
            bound = self.unanswered.get(deal)
            if bound == move.by or deal in self._met:
                continue
            self.trail.put(self.commitments[move.by], deal, len(self.moves))
            if bound:
                self.sales.append(deal)
                self.trail.add(self._met, deal)
                self.trail.delete(self.unanswered, [deal])
            else:
                self.trail.put(self.unanswered, deal, move.by)

    def _store(self, move: Move) -> None:
        seller = move.seller or move.by
        self.trail.keep_length(store := self.information[move.by])
        store += [Entry(move.audience, seller, option) for option in move.options]

    def _bid(self, move: Move) -> None:
        for deal in move.deals():
            self.trail.put(self.bids[deal.seller], deal, None)

    def advance(self, move: Move) -> None:
        # Turns and the end depend only on acts that take no audience, so every copy agrees.
        # Every agent's copy runs this for every move, and in a large market most are hidden.
        act, by, visitor = move.act, move.by, self.visitor
        self._passes = self._passes + 1 if act == "pass" and not visitor else 0
        if act == HIDDEN:
            self.has_gaps = True
            self._holders.discard(by)
        elif move.audience:
            self._holders &= {by, *move.audience}
        if act in _STAGE_OF:
            self.stage = max(self.stage, self._stage_of(move), key=STAGES.index)
        elif (act == "withdraw" or self._passes) and self._is_over():
            self.finished, self.stage = True, "closing"
            return
        if not visitor:
            self._start_next_turn()
            return
        self._visitors_allowance -= 1
        if by != visitor:
            self.speaker = visitor
        elif act in ("pass", "withdraw") or self._visitors_allowance <= 0:
            self._end_visit(visitor)
        elif act in ("visit", "retract"):
            self.speaker = visitor
        elif self.host in self.present:
            self.speaker = self.host
        else:
            self._end_visit(visitor)

    def _is_over(self) -> bool:
        terms, left = self.terms, self.left
        have_all_passed = self._passes == len(terms.agents) - len(left)
        return have_all_passed or left.issuperset(terms.sellers) or left.issuperset(terms.buyers)

    def _end_visit(self, visitor: str) -> None:
        spent = self.terms.share - self.round - self._visitors_allowance
        self.trail.put(self._spent, visitor, spent)
        self.speaker, self.visitor, self.host = visitor, None, None
        self._start_next_turn()

    def _start_next_turn(self) -> None:
        first = self.terms.agents[0]
        while True:
            self.pass_turn()
            self.round += self.speaker == first
            if self.speaker not in self.left:
                return

    def _stage_of(self, move: Move) -> str:
        if move.criteria or move.about == "criteria":
            assessing = move.criteria and self.terms.roles[move.by] == "buyer"
            return "assess-criteria" if assessing else "seek-criteria"
        return _STAGE_OF[move.act]


def _written(deal: Deal) -> dict[str, Any]:
    return {"buyer": deal.buyer, "seller": deal.seller, **deal.option.model_dump(mode="json")}
