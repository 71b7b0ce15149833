"""A negotiation in words: its moves, its offers and commitments, and how it ended."""

from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import OPEN, worded
from moot_protocols.bargaining.moves import ANSWERS, Move, preference_worded
from moot_protocols.bargaining.stores import Commitment
from moot_protocols.view import counted, listing

_PHRASES = {
    "open": "opens the negotiation",
    "offer": "offers {proposal}",
    "request": "asks for an offer of {proposal}",
    "reject": "rejects the offer",
    "appeal": "offers {proposal}, and appeals to {kind}: {claim}",
    "threaten": "offers {proposal}, and threatens {will} if there is no deal",
    "reward": "offers {proposal}, with {will} as a reward",
    "promise": "promises {will}{in_return}",
    "refuse": "refuses the {answered}",
    "question": "asks whether {claim}",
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
    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} negotiate over {listing(terms.issues)}."

    def sentence(self, move_id: int) -> str:
        moves = self.dialogue.moves
        move, before = moves[move_id - 1], moves[max(move_id - 2, 0)]
        return f"{move.by} {_predicate(move, before)}."

    def target(self, move_id: int) -> int | None:
        moves, stores = self.dialogue.moves, self.dialogue.commitments
        move, is_due = moves[move_id - 1], move_id > 1 and moves[move_id - 2].act in ANSWERS
        if is_due or move.act == "close" or (move.act == "challenge" and not move.about):
            return move_id - 1
        if move.act in ("accept", "challenge") and move.about:
            answered = [c for c in stores.ledger if (c.kind, c.what) == ("claim", move.about)]
        else:
            answered = [c for c in stores.changes.get(move_id, ()) if c.kind == "offer"]
        return max((c.made for c in answered if c.by != move.by and c.made < move_id), default=None)

    def remarks(self) -> Iterator[str]:
        id = len(self.dialogue.moves)
        groups: dict[str, list[Commitment]] = {}
        for commitment in self.dialogue.commitments.changes.get(id, ()):
            change = "released from" if commitment.lifted == id else "committed to"
            who = "both are" if commitment.kind == "deal" else f"{commitment.by} is"
            groups.setdefault(f"{who} {change}", []).append(commitment)
        yield from (
            f"{lead} {'; '.join(dict.fromkeys(map(_brief, group)))}"
            for lead, group in groups.items()
        )

    def panels(self) -> Iterator[Panel]:
        dialogue, issues = self.dialogue, self.dialogue.terms.issues
        offers = [offer for store in dialogue.information.values() for offer in store.offers]
        narrow = len(issues) <= _MAX_COLUMNS
        rows = []
        for offer in sorted(offers, key=lambda offer: offer.move):
            values = [offer.proposal.get(issue, OPEN) for issue in issues]
            cells = values if narrow else [worded(offer.proposal)]
            fate = offer.fate + (f", with {listing(offer.rewards)}" if offer.rewards else "")
            rows.append([str(offer.move), offer.by, *cells, fate])
        if rows:
            yield Table("Offers", ["move", "by", *(issues if narrow else ["offer"]), "fate"], rows)
        if ledger := dialogue.commitments.ledger:
            yield Table(
                "Commitments",
                ["agent", "commitment", "made", "lifted"],
                [[c.by, _brief(c), str(c.made), str(c.lifted or "stands")] for c in ledger],
            )

    def headline(self) -> str:
        deal = self.dialogue.deal
        return f"a deal on {worded(deal.proposal)}" if deal else "no deal"

    def explanation(self) -> Iterator[str]:
        dialogue, outcome = self.dialogue, self.dialogue.outcome()
        if dialogue.deal and outcome:
            deal, taker = dialogue.deal, dialogue.terms.other(dialogue.deal.by)
            yield f"{taker} accepted the offer that {deal.by} made in move {deal.move}."
            for kind in ("reward", "promise"):
                for deed in outcome[f"{kind}s"]:
                    yield f"The deal includes {deed['by']}'s {kind} of {deed['will']}."
        else:
            yield from self._why_no_deal()
        for c in dialogue.commitments.ledger:
            if c.kind == "claim" and c.lifted:
                claimed = f"{c.by} claimed {_clause(c.what)} in move {c.made}"
                yield f"{claimed}, and retracted it in move {c.lifted}."

    def _why_no_deal(self) -> Iterator[str]:
        dialogue = self.dialogue
        if dialogue.finished:
            yield f"{dialogue.moves[-1].by} withdrew."
        for agent, store in dialogue.information.items():
            if store.offers:
                made, last = counted(len(store.offers), "offer"), worded(store.offers[-1].proposal)
                yield f"{agent} made {made}, and got as far as {last}."
        for threat in dialogue.threats_due():
            yield f"{threat['by']}'s threat of {threat['will']} falls due."


def _predicate(move: Move, before: Move) -> str:
    claim = _clause(move.about or "")
    if move.because:
        vouched = move.because == (move.about,)
        claim += ", on its word" if vouched else f", because {'; '.join(move.because)}"
    preference = move.prefer and preference_worded(move.preference)
    match move.act:
        case "assert" if preference:
            return f"prefers {preference}" + (f", as it believes {claim}" if claim else "")
        case "assert":
            return f"asserts {claim}"
        case "challenge":
            return f"asks why {claim or 'the offer was rejected'}"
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


def _brief(commitment: Commitment) -> str:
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
