"""A negotiation in words: its moves, its offers and commitments, and how it ended."""

from bisect import bisect
from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Sentence, Table
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import OPEN
from moot_protocols.bargaining.moves import ANSWERS
from moot_protocols.bargaining.overview import Overview, rebuttal
from moot_protocols.bargaining.phrases import ordered, thing, values
from moot_protocols.bargaining.stores import Commitment, Offer
from moot_protocols.prose import counted, listing
from moot_protocols.view import Block

_MAX_COLUMNS = 6


class View(moot_protocols.View[Dialogue]):
    """Words a negotiation for the terminal and the page."""

    def topic(self) -> str:
        terms = self.dialogue.terms
        return (
            f"{listing(terms.agents)} negotiate over {listing(map(self.words.name, terms.issues))}."
        )

    def target(self, move_id: int) -> int | None:
        moves, stores = self.dialogue.moves, self.dialogue.commitments
        move, is_due = moves[move_id - 1], move_id > 1 and moves[move_id - 2].act in ANSWERS
        if is_due or move.act == "close":
            return move_id - 1
        if move.act == "challenge" and not move.about:
            asked = move.to or moves[move_id - 2].by
            return next(id for id in range(move_id - 1, 0, -1) if moves[id - 1].by == asked)
        if move.act in ("accept", "reject") and not move.about:
            offers = self.dialogue.offers
            return offers[bisect(offers, move_id, key=lambda offer: offer.move) - 1].move
        if move.act in ("accept", "challenge") and move.about:
            answered = [c for c in stores.ledger if (c.kind, c.what) == ("claim", move.about)]
            answered = [c for c in answered if move.to in (None, c.by)]
        else:
            answered = [c for c in stores.changes.get(move_id, ()) if c.kind == "offer"]
        return max((c.made for c in answered if c.by != move.by and c.made < move_id), default=None)

    def remarks(self) -> Iterator[str]:
        id = len(self.dialogue.moves)
        everyone = "both are" if len(self.dialogue.terms.agents) == 2 else "all are"
        groups: dict[str, list[Commitment]] = {}
        for commitment in self.dialogue.commitments.changes.get(id, ()):
            change = "released from" if commitment.lifted == id else "committed to"
            who = everyone if commitment.kind == "deal" else f"{commitment.by} is"
            groups.setdefault(f"{who} {change}", []).append(commitment)
        yield from (
            f"{lead} {'; '.join(dict.fromkeys(map(self._commitment, group)))}"
            for lead, group in groups.items()
        )

    def panels(self) -> Iterator[Panel]:
        dialogue, issues = self.dialogue, self.dialogue.terms.issues
        narrow, name = len(issues) <= _MAX_COLUMNS, self.words.name
        rows = []
        for offer in dialogue.offers:
            if narrow:
                cells = [name(offer.proposal[i]) if i in offer.proposal else OPEN for i in issues]
            else:
                cells = [self.words.say(values(offer.proposal))]
            rows.append([str(offer.move), offer.by, *cells, self._fate(offer)])
        if rows:
            columns = map(name, issues) if narrow else ["offer"]
            yield Table("Offers", ["move", "by", *columns, "fate"], rows)
        if ledger := dialogue.commitments.ledger:
            yield Table(
                "Commitments",
                ["agent", "commitment", "made", "lifted"],
                [
                    [c.by, self._commitment(c), str(c.made), str(c.lifted or "stands")]
                    for c in ledger
                ],
            )

    def _fate(self, offer: Offer) -> str:
        fate: str = offer.fate
        if offer.rejecters and len(self.dialogue.terms.agents) > 2:
            fate = "rejected" if fate == "rejected" else f"{fate}; rejected"
            fate += f" by {listing(offer.rejecters)}"
        rewards = listing(map(self.words.clause, offer.rewards))
        return f"{fate}, with {rewards}" if offer.rewards else fate

    def _commitment(self, commitment: Commitment) -> str:
        match commitment.kind:
            case "claim":
                return self.words.say(thing(commitment.what))
            case "preference":
                preference = self.dialogue.preference(self.dialogue.moves[commitment.made - 1])
                return self.words.say(Sentence("preferring {}", ordered(preference)))
            case "offer":
                return f"the offer of move {commitment.made}"
            case "deal":
                return "the deal"
        return f"the {commitment.kind} of {self.words.clause(commitment.what)}"

    def headline(self) -> str:
        deal = self.dialogue.deal
        return f"a deal on {self.words.say(values(deal.proposal))}" if deal else "no deal"

    def overview(self) -> Iterator[Block]:
        return Overview(self.dialogue, self.words).blocks()

    def explanation(self) -> Iterator[str]:
        dialogue = self.dialogue
        yield from Overview(dialogue, self.words).detail()
        for agent, store in dialogue.information.items():
            yield f"{agent} made {counted(len(store.offers), 'offer')}."
        for claim in dialogue.commitments.ledger:
            if claim.kind == "claim" and (id := rebuttal(dialogue, claim)):
                what = self.words.say(thing(claim.what))
                yield f"{claim.by} took back {what} in move {claim.lifted}, after this argument:"
                yield f"  {id}. {self.sentence(id)}"
