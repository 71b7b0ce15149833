"""A negotiation in words: its moves, its offers and commitments, and how it ended."""

from bisect import bisect
from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import OPEN, worded
from moot_protocols.bargaining.moves import ANSWERS, Move, preference_worded
from moot_protocols.bargaining.stores import Commitment, Offer
from moot_protocols.logic import negate
from moot_protocols.view import counted, listing

_PHRASES = {
    "open": "opens the negotiation",
    "offer": "offers {proposal}",
    "request": "asks{whom} for an offer of {proposal}",
    "reject": "rejects the offer{change}",
    "appeal": "offers {proposal}, and appeals to {kind}: {claim}",
    "threaten": "offers {proposal}, and threatens {will} if there is no deal",
    "reward": "offers {proposal}, with {will} as a reward",
    "promise": "promises{whom} {will}{in_return}",
    "refuse": "refuses the {answered}",
    "question": "asks{whom} whether {claim}",
    "withdraw": "withdraws",
    "close": "closes the deal",
}
_APPEALS = {
    "prevailing-practice": "prevailing practice",
    "counterexample": "a counterexample",
    "past-promise": "a past promise",
    "self-interest": "self-interest",
}
_MAX_COLUMNS = 6


class View(moot_protocols.View[Dialogue]):
    """Words a negotiation for the terminal and the page."""

    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} negotiate over {listing(terms.issues)}."

    def sentence(self, move_id: int) -> str:
        moves = self.dialogue.moves
        move, before = moves[move_id - 1], moves[max(move_id - 2, 0)]
        return f"{move.by} {_predicate(self.dialogue, move, before)}."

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
            f"{lead} {'; '.join(dict.fromkeys(map(_commitment_worded, group)))}"
            for lead, group in groups.items()
        )

    def panels(self) -> Iterator[Panel]:
        dialogue, issues = self.dialogue, self.dialogue.terms.issues
        narrow = len(issues) <= _MAX_COLUMNS
        rows = []
        for offer in dialogue.offers:
            values = [offer.proposal.get(issue, OPEN) for issue in issues]
            cells = values if narrow else [worded(offer.proposal)]
            rows.append([str(offer.move), offer.by, *cells, self._fate(offer)])
        if rows:
            yield Table("Offers", ["move", "by", *(issues if narrow else ["offer"]), "fate"], rows)
        if ledger := dialogue.commitments.ledger:
            yield Table(
                "Commitments",
                ["agent", "commitment", "made", "lifted"],
                [
                    [c.by, _commitment_worded(c), str(c.made), str(c.lifted or "stands")]
                    for c in ledger
                ],
            )

    def _fate(self, offer: Offer) -> str:
        fate: str = offer.fate
        if offer.rejecters and len(self.dialogue.terms.agents) > 2:
            fate = "rejected" if fate == "rejected" else f"{fate}; rejected"
            fate += f" by {listing(offer.rejecters)}"
        return fate + (f", with {listing(offer.rewards)}" if offer.rewards else "")

    def headline(self) -> str:
        deal = self.dialogue.deal
        return f"a deal on {worded(deal.proposal)}" if deal else "no deal"

    def explanation(self) -> Iterator[str]:
        dialogue, outcome = self.dialogue, self.dialogue.outcome()
        if dialogue.deal and outcome:
            deal = dialogue.deal
            takers = listing(party for party in dialogue.terms.agents if party != deal.by)
            yield f"{takers} accepted the offer that {deal.by} made in move {deal.move}."
            for kind in ("reward", "promise"):
                for deed in outcome[f"{kind}s"]:
                    yield f"The deal includes {deed['by']}'s {kind} of {deed['will']}."
        else:
            yield from self._why_no_deal()
        for c in dialogue.commitments.ledger:
            if c.kind == "claim" and c.lifted:
                claimed = f"{c.by} claimed {_clause(c.what)} in move {c.made}"
                yield f"{claimed}, and retracted it in move {c.lifted}."
                yield from self._what_moved(c)

    def _what_moved(self, retracted: Commitment) -> Iterator[str]:
        """The last argument against a claim, or against its maker's case for it."""
        targets, found = {negate(retracted.what)}, 0
        for id in range(retracted.made, retracted.lifted or 0):
            move = self.dialogue.moves[id - 1]
            if move.about and move.act in ("assert", "appeal"):
                if move.by == retracted.by and negate(move.about) in targets:
                    targets.update(move.argument.weak_points)
                elif move.by != retracted.by and move.about in targets:
                    found = id
        if found:
            yield f"  It did so after the argument in move {found}:"
            yield f"  {found}. {self.sentence(found)}"

    def _why_no_deal(self) -> Iterator[str]:
        dialogue = self.dialogue
        if dialogue.finished:
            yield f"{dialogue.moves[-1].by} withdrew."
        for agent, store in dialogue.information.items():
            if store.offers:
                made, last = counted(len(store.offers), "offer"), worded(store.offers[-1].proposal)
                yield f"{agent} made {made}, and got as far as {last}."
        supported = [offer for offer in dialogue.offers if any(offer.answers.values())]
        if supported:
            nearest = max(reversed(supported), key=lambda offer: sum(offer.answers.values()))
            others = dialogue.terms.others(nearest.by)
            lacking = listing(party for party in others if not nearest.answers.get(party))
            yield f"The offer of move {nearest.move} came nearest: all but {lacking} accepted it."
        for threat in dialogue.threats_due():
            yield f"{threat['by']}'s threat of {threat['will']} falls due."


def _predicate(dialogue: Dialogue, move: Move, before: Move) -> str:
    claim = _clause(move.about or "")
    if move.because:
        vouched = move.because == (move.about,)
        claim += ", on its word" if vouched else f", because {'; '.join(move.because)}"
    preference = move.prefer and preference_worded(dialogue.preference(move))
    whom = f" {move.to or before.by}" if len(dialogue.terms.agents) > 2 else ""
    match move.act:
        case "assert" if preference:
            return f"prefers {preference}" + (f", as it believes {claim}" if claim else "")
        case "assert":
            return f"asserts {claim}"
        case "challenge":
            return f"asks{whom} why {claim or 'the offer was rejected'}"
        case "accept" if claim:
            return f"accepts that {claim}"
        case "accept":
            return f"accepts the {'promise' if before.act == 'promise' else 'offer'}"
        case "retract" if preference:
            return f"no longer prefers {preference}"
        case "retract" if move.will:
            return f"retracts the threat of {move.will}"
        case "retract":
            return f"retracts {_thing(move.about or before.about or 'the rejection')}"
    return _PHRASES[move.act].format(
        proposal=worded(move.proposal or {}),
        kind=_APPEALS.get(move.kind or ""),
        claim=claim,
        will=move.will,
        in_return=f" in return for {move.wants}" if move.wants else "",
        answered=before.act,
        whom=whom,
        change="".join(
            f", and would move {issue}" + (f" to {value}" if value != OPEN else "")
            for issue, value in (move.change or {}).items()
        ),
    )


def _clause(claim: str) -> str:
    """A claim, worded to follow "that"."""
    if claim.startswith("~("):
        return f"the rule {claim[1:]} does not apply"
    return f"the rule {claim} applies" if claim.startswith("(") else claim


def _thing(claim: str) -> str:
    """A claim, worded as what is held or retracted."""
    if claim.startswith("~("):
        return f"the denial of the rule {claim[1:]}"
    return f"the rule {claim}" if claim.startswith("(") else claim


def _commitment_worded(commitment: Commitment) -> str:
    match commitment.kind:
        case "claim":
            return _thing(commitment.what)
        case "preference":
            return f"preferring {commitment.what}"
        case "offer":
            return f"the offer of move {commitment.made}"
        case "deal":
            return "the deal"
    return f"the {commitment.kind} of {commitment.what}"
