"""A buyer asks what is for sale, visits those who may help, and buys the best for the money."""

from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any

from moot_agents.hearsay.ledger import Word
from moot_agents.purchase.account import account
from moot_agents.purchase.advice import advice_in, as_words
from moot_agents.purchase.bidding import Bidding, Bids
from moot_agents.purchase.dealings import AGREEMENT, BID, Dealings, RivalsVisits, Topic, topic_of
from moot_agents.purchase.offers import KnownOffers, Offer
from moot_agents.purchase.role import Party, Role
from moot_protocols import HIDDEN, Sentence
from moot_protocols.purchase import Deal, Dialogue, Move
from moot_protocols.purchase.goods import Criteria
from moot_protocols.purchase.phrases import criteria_worded, priced
from moot_protocols.purchase.prospects import Prospects

SMALL_MARKET = 10
"""Among more agents, rival buyers ask for everything, so that one answer serves them all."""

# A buyer gives up an activity once only this part of its share of the moves is left.
KEPT_WHEN_ASKING = 3 / 4  # asking silent parties again, before it bids
KEPT_WHEN_HAGGLING = 1 / 2  # taking advice, and bidding for a better price
KEPT_WHEN_SEARCHING = 1 / 4  # trying tips and unreliable sellers, when it has nothing to buy

CLOSING = 6
"""A buyer with nothing to buy bids until this many moves are left: enough for a visit, a bid, an
agreement, the two answers, and leaving."""

# How many bids beyond `patience` a buyer puts to one seller in a round: few when it haggles, many
# when it has nothing to buy. Without a limit, a seller that keeps naming new goods could stall it.
FEW_BIDS, MANY_BIDS = 5, 25


def _is_out_of_moves(buyer: str, dialogue: Dialogue) -> bool:
    return dialogue.allowance(buyer) <= min(CLOSING, dialogue.terms.share * KEPT_WHEN_SEARCHING)


class Buyer(Role):
    """The role of a buyer, which leaves once it has bought one option."""

    def __init__(self, agent: Party) -> None:
        super().__init__(agent)
        self.adopted: dict[str, Criteria] = {}
        """Each adviser's criteria, for the features that the brief gives no value."""
        self.offers = KnownOffers(self.brief.values, agent.hearsay)
        self._recalled = advice_in(agent.hearsay.recalled(), agent.terms) if agent.consults else {}
        self._reweigh()
        self.dealings = Dealings(len(agent.terms.buyers))
        self.has_asked = False
        self.question: Move | None = None
        """The buyer's latest move to one party, until that party has moved."""
        self.settled: set[Topic] = set()
        """The topics that have been answered, or that need no answer."""
        self.tipped: dict[str, set[str]] = {}
        """The sellers that each adviser has spoken of."""
        self.rivals = RivalsVisits()

    # Hearing

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == HIDDEN and not self.question:
            return
        if move.act == "retract" and move.by == dialogue.visitor and dialogue.host:
            self.dealings.reported.add(dialogue.host)
        if move.by == self.name:
            self._hear_self(move, dialogue)
            return
        role = dialogue.terms.roles[move.by]
        if move.host:
            self.rivals.note_visit(move.by, move.host)
        elif move.act == "withdraw" and role == "buyer":
            self.rivals.note_leaving(move.by, _is_out_of_moves(move.by, dialogue))
        if self.question and move.by in self.question.audience:
            self._hear_reply(move, self.question, dialogue)
            self.question = None
        if move.act == HIDDEN:
            return
        if move.act == "pass" and self.has_asked:
            self.settled.add((move.by, "options"))
        elif role == "seller":
            self._hear_seller(move, dialogue)
        elif role == "adviser":
            self._hear_adviser(move, dialogue)

    def _hear_self(self, move: Move, dialogue: Dialogue) -> None:
        self.has_asked |= move.act == "seek-info" and move.about == "options"
        is_cut_short = move.act == "withdraw" and _is_out_of_moves(self.name, dialogue)
        if is_cut_short and not self._has_bought(dialogue):
            share = dialogue.terms.share
            self.agent.think(f"has used its share of {share:,} moves; raise max_moves to try more")
        if len(move.audience) != 1:
            return
        topic = topic_of(move)
        self.dealings.asked[topic, dialogue.round] += 1
        if move.act in ("prefer", "refuse-to-buy"):
            self.settled.add(topic)
        else:
            self.question = move

    def _hear_reply(self, reply: Move, question: Move, dialogue: Dialogue) -> None:
        """Count the next move of a party that was asked as an answer, an excuse or a miss."""
        topic, is_to_me = topic_of(question), reply.buyer in (None, self.name)
        is_busy = (reply.act == HIDDEN or not is_to_me) and len(dialogue.terms.buyers) > 1
        if question.act == AGREEMENT:
            is_declined = reply.act == "refuse-to-sell"
            is_answer = all(dialogue.standing(deal) == "met" for deal in question.deals())
        elif question.act == BID:
            is_declined = False
            is_answer = is_to_me and reply.act.endswith("-to-sell")
            if is_answer:
                self._hear_counter(reply, question, dialogue)
        else:
            is_declined = reply.act == "willing-to-sell"  # a tip, where it asked for criteria
            is_answer = bool(reply.criteria) if question.about == "criteria" else is_declined
            if is_answer or reply.act == "pass":
                self.settled.add(topic)
                return
        if is_answer:
            return
        if is_busy or is_declined or reply.act == "sold-out":
            self.dealings.excuse(topic, dialogue)
        else:
            self.dealings.miss(topic, dialogue)
        if question.act == BID and reply.act == "pass":
            self._hear_counter(reply, question, dialogue)

    def _hear_counter(self, reply: Move, bid: Move, dialogue: Dialogue) -> None:
        """Note for each item of a bid whether its price fell, is held for now, or is final."""
        prices = {o.item: o.price for o in reply.options if reply.act != "refuse-to-sell"}
        for option in bid.options:
            if not (offer := self.offers.find(reply.by, option.item)):
                continue
            price, offer.bid = prices.get(option.item), option.price
            offer.had_last_offer = offer.is_final
            if price is None and offer.is_tip:
                self.offers.drop_false_tip(offer)
            elif price is not None and (offer.is_tip or price < offer.option.price):
                offer.bids += 1
            elif price is None or offer.held_in or len(dialogue.terms.buyers) == 1:
                offer.is_final = True
            else:
                offer.held_in = dialogue.round

    def _hear_seller(self, move: Move, dialogue: Dialogue) -> None:
        if move.seller not in (None, move.by) or move.buyer not in (None, self.name):
            return
        if move.act in ("willing-to-sell", "agree-to-sell"):
            self.settled.add((move.by, "options"))
            self._note_offers(move, dialogue)
        elif move.act == "refuse-to-sell":
            for option in move.options:
                if (offer := self.offers.find(move.by, option.item)) and offer.option == option:
                    self.offers.drop(move.by, option.item)
        for item in move.items:
            self.offers.drop(move.by, item)

    def _hear_adviser(self, move: Move, dialogue: Dialogue) -> None:
        if move.act == "willing-to-sell" and move.seller:
            self._note_offers(move, dialogue)
            tipped = self.tipped.setdefault(move.by, set())
            if move.seller not in tipped:  # it may know of other sellers too
                tipped.add(move.seller)
                self.settled.discard((move.by, "options"))
        elif move.criteria and self.agent.consults:
            self.settled.add((move.by, "criteria"))
            self._assess(move)

    def _note_offers(self, move: Move, dialogue: Dialogue) -> None:
        seller, refused = move.seller or move.by, dialogue.refused
        for option in move.options:
            deal = Deal(self.name, seller, option)
            if (
                option.meets(self.brief.needs)
                and self.may_mention(option)
                and not dialogue.terms.missing_from(option)
                and not (refused and {(self.name, deal), (seller, deal)} & refused)
            ):
                self.offers.note(seller, option, move.by)
            elif (
                move.by == seller and (tip := self.offers.find(seller, option.item)) and tip.is_tip
            ):
                self.offers.drop_false_tip(tip)

    def _assess(self, move: Move) -> None:
        """Adopt an adviser's criteria, for the features that have no value yet."""
        hearsay, old = self.agent.hearsay, self._recalled.get(move.by, {})
        outdated = {name: old.pop(name) for name in move.criteria if name in old}
        for word in as_words(move.by, outdated):
            hearsay.withdraw(word)
        known = self._weighed()
        fresh = {name: worth for name, worth in move.criteria.items() if name not in known}
        if fresh and hearsay.trusts(move.by):
            before = self.offers.ranked()[:1]
            self.adopted[move.by] = self.adopted.get(move.by, {}) | fresh
            self._reweigh()
            self.agent.gained(criteria_worded(fresh))
            if (after := self.offers.ranked()[:1]) != before:
                better, worse = priced(after[0].option), priced(before[0].option)
                self.agent.think(Sentence("now ranks {} above {}", better, worse))

    def _weighed(self) -> set[str]:
        """The features that have a value, apart from one that it remembers and may be stale."""
        return {*self.brief.values, *chain(*self.adopted.values())}

    def _advice(self) -> dict[str, Criteria]:
        """The criteria in use, by adviser. Today's come before those that it remembers."""
        known, advice = {*self.brief.values}, dict[str, Criteria]()
        for adviser, criteria in chain(self.adopted.items(), self._recalled.items()):
            if used := {name: worth for name, worth in criteria.items() if name not in known}:
                advice[adviser] = advice.get(adviser, {}) | used
                known.update(used)
        return advice

    def _reweigh(self) -> None:
        self.offers.reweigh(reduce(or_, self._advice().values(), self.brief.values))

    def words(self) -> Iterator[Word]:
        return (word for by, criteria in self.adopted.items() for word in as_words(by, criteria))

    def _account_of_advice(self, dialogue: Dialogue) -> Iterator[str]:
        met = (d for d in dialogue.commitments[self.name] if dialogue.standing(d) == "met")
        bought = next(met, None)
        for adviser, criteria in self._advice().items():
            earlier = adviser not in self.adopted
            yield from self.agent.hearsay.took(adviser, criteria_worded(criteria), earlier)
            if bought and (added := bought.option.merit(criteria) + bought.option.price):
                template = "That word adds {:,.12g} to what {:name} is worth to {}."
                yield Sentence(template, added, bought.option.item, self.name)
        yield from self.agent.hearsay.distrust()

    def beliefs(self) -> Iterator[str]:
        return criteria_worded(self.offers.criteria)

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        yield from account(Prospects(dialogue, self.name), self.brief, self.offers.criteria)
        yield from self._account_of_advice(dialogue)

    # Speaking

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        if self._has_bought(dialogue):
            yield self.say("withdraw")
        elif not self.has_asked:
            yield self.say("seek-info", constraint=self._needs(dialogue))
        elif deal := self._bound_to(dialogue):
            if self.dealings.is_excused:
                yield from self._put(dialogue, AGREEMENT, deal.seller, options=deal.option)
            yield self.say("retract")
        else:
            host, has_rivals = dialogue.host, len(dialogue.terms.buyers) > 1
            is_unreported = has_rivals and host not in self.dealings.reported
            yield from self._accept_late_agreement(dialogue, unless_beaten=True)
            if is_unreported and self.dealings.was_let_down_by(host):
                yield self.say("retract")  # the host refused in private, and this warns the others
            yield from self._shop(dialogue)

    def _has_bought(self, dialogue: Dialogue) -> bool:
        return any(dialogue.standing(deal) == "met" for deal in dialogue.commitments[self.name])

    def _bound_to(self, dialogue: Dialogue) -> Deal | None:
        """The deal that the buyer has agreed to, and the seller has not."""
        return next((d for d, party in dialogue.unanswered.items() if party == self.name), None)

    def _accept_late_agreement(
        self, dialogue: Dialogue, unless_beaten: bool = False
    ) -> Iterator[Move]:
        """Agree again to a deal that the seller agreed to after the buyer had retracted.
        That closes the sale, so it needs no visit."""
        criteria, agreed = self.offers.criteria, dialogue.commitments[self.name]
        late = [deal for deal in agreed if dialogue.unanswered.get(deal) == deal.seller]
        for _, seller, option in sorted(late, key=lambda deal: -deal.option.merit(criteria)):
            is_beaten = unless_beaten and any(
                offer.merit > option.merit(criteria) and self.brief.affords(offer.option)
                for offer in self.offers
            )
            if not is_beaten:
                yield self.say(AGREEMENT, seller, seller=seller, options=option)

    def _needs(self, dialogue: Dialogue) -> dict[str, Any]:
        terms = dialogue.terms
        is_large = len(terms.buyers) > 1 and len(terms.agents) > SMALL_MARKET
        return {} if is_large else self.speakable("constraint", self.brief.needs)

    def _shop(self, dialogue: Dialogue) -> Iterator[Move]:
        """Try the reliable sellers, then the others, and leave when nothing is left to try."""
        terms, dealings = dialogue.terms, self.dealings
        sellers = {name for name in terms.sellers if dealings.may_ask((name, AGREEMENT), dialogue)}
        suspects = sellers & dealings.suspects()
        spare = dialogue.allowance(self.name) / max(terms.share, 1)
        if spare > KEPT_WHEN_ASKING:
            yield from self._ask_again(dialogue)
        yield from self._shop_among(sellers - suspects, spare, dialogue)
        yield from self._accept_late_agreement(dialogue)
        if spare > KEPT_WHEN_SEARCHING:
            yield from self._shop_among(suspects, spare, dialogue)
            yield from self._ask_again(dialogue)
            if dealings.is_worth_a_round(dialogue):
                yield self.say("pass")
        yield self.say("withdraw")

    def _shop_among(self, sellers: set[str], spare: float, dialogue: Dialogue) -> Iterator[Move]:
        """Take advice, bid, and agree. `spare` is the part of the buyer's share that is left."""
        ranked = [offer for offer in self.offers.ranked() if offer.seller in sellers]
        bidding = Bidding(self.brief, ranked, dialogue.round)
        if self.agent.consults and spare > KEPT_WHEN_HAGGLING:
            yield from self._consult(ranked, dialogue)
            if len(dialogue.terms.buyers) == 1:
                yield from self._narrow(bidding, dialogue)
        if self.agent.haggles and spare > KEPT_WHEN_HAGGLING:
            yield from self._bid(bidding.for_a_bargain(), FEW_BIDS, dialogue)
        if spare > (KEPT_WHEN_HAGGLING if bidding.affordable else KEPT_WHEN_SEARCHING):
            yield from self._bid(self._tips_to_check(bidding), MANY_BIDS, dialogue)
        for offer in bidding.affordable:
            yield from self._put(dialogue, AGREEMENT, offer.seller, options=offer.option)
        if any(offer.held_in == dialogue.round for offer in ranked):
            yield self.say("pass")
        if self.agent.haggles and not _is_out_of_moves(self.name, dialogue):
            yield from self._bid(bidding.for_anything(self.rivals.in_vain), MANY_BIDS, dialogue)
            yield from self._bid(bidding.last_offers(), MANY_BIDS + FEW_BIDS, dialogue)

    def _put(self, dialogue: Dialogue, act: str, party: str, **fields: Any) -> Iterator[Move]:
        """A move to one party, after a visit if that is needed for a prompt answer."""
        move = self.say(act, party, **fields, **({"seller": party} if "-to-" in act else {}))
        topic = topic_of(move)
        is_open = topic not in self.settled and self.dealings.may_ask(topic, dialogue)
        if is_open and self.agent.can_play(move, dialogue):
            if dialogue.host != party:
                yield self.say("visit", host=party)
            yield move

    def _ask_again(self, dialogue: Dialogue) -> Iterator[Move]:
        """Ask the sellers that have not answered, and the advisers that may have more tips."""
        for party in (*dialogue.terms.sellers, *self.tipped):
            if (party, "options") not in self.settled:
                yield from self._put(dialogue, "seek-info", party, constraint=self._needs(dialogue))

    def _consult(self, ranked: list[Offer], dialogue: Dialogue) -> Iterator[Move]:
        """Seek criteria if the offers differ in a way that it cannot weigh; then assess them."""
        terms = dialogue.terms
        unweighed = terms.features.keys() - self._weighed()
        if any(len({offer.option.features[name] for offer in ranked}) > 1 for name in unweighed):
            for adviser in terms.advisers:
                yield from self._put(dialogue, "seek-info", adviser, about="criteria")
        if self.adopted and len(terms.buyers) == 1 and dialogue.host in terms.advisers:
            yield from self._put(
                dialogue, "prefer", dialogue.host, criteria=reduce(or_, self.adopted.values())
            )

    def _narrow(self, bidding: Bidding, dialogue: Dialogue) -> Iterator[Move]:
        """Tell each shortlisted seller which of its options are out, and which one leads."""
        shortlist = bidding.shortlist()
        bid_to = {offer.seller for offer in bidding.ranked if offer.bid is not None}
        sellers = dict.fromkeys(offer.seller for offer in shortlist if offer.seller not in bid_to)
        # A refusal is final, so it refuses only prices that it could never fall back on.
        rest = [o for o in bidding.ranked if not bidding.is_in_reach(o) and o not in shortlist]
        for seller in sellers:
            if out := [offer.option for offer in rest if offer.seller == seller]:
                yield from self._put(dialogue, "refuse-to-buy", seller, options=out)
        for seller in sellers:
            best, *others = (offer.option for offer in shortlist if offer.seller == seller)
            if others:
                yield from self._put(dialogue, "prefer", seller, options=best, over=others)

    def _tips_to_check(self, bidding: Bidding) -> Iterator[Bids]:
        """A bid at the tipped price, for each affordable tip that beats every affordable offer.

        The buyer does not agree to a tip outright, since the seller's own price may be lower.
        """
        for offer in bidding.ranked:
            if self.brief.affords(offer.option):
                if not offer.is_tip:
                    return
                yield [(offer, offer.option.price)]

    def _bid(self, choices: Iterator[Bids], extra: int, dialogue: Dialogue) -> Iterator[Move]:
        for bids in choices:
            seller = bids[0][0].seller
            if self.dealings.asked[(seller, BID), dialogue.round] < self.brief.patience + extra:
                options = [offer.option.at(price) for offer, price in bids]
                yield from self._put(dialogue, BID, seller, options=options)
