"""What the speaker might say: the moves that can be listed, and the families that cannot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from moot_protocols import Opening
from moot_protocols.bargaining.domain import ends
from moot_protocols.bargaining.moves import AFTER_A_DEAL, ANSWERS, OFFERS
from moot_protocols.logic import negate

if TYPE_CHECKING:
    from moot_protocols.bargaining.dialogue import Dialogue

_NEEDS = {
    "offer": "a proposal",
    "appeal": "a proposal, a kind of appeal, and a claim with any support",
    "reward": "a proposal, and a deed that goes with it",
    "threaten": "a proposal, and a deed to do if there is no deal",
    "request": "a proposal with the values to be filled in left open",
    "promise": "a deed, and any deed wanted in return",
    "assert": "a claim with any support, or a preference",
    "question": "a claim",
}


def listed(dialogue: "Dialogue", act: str) -> Iterator[dict[str, Any]]:
    """The fields of each move of an act that is worth checking."""
    by, demand, held = dialogue.speaker, dialogue.demand, dialogue.commitments.of
    if act not in _NEEDS and act != "challenge":
        yield {}
    if act == "offer":
        yield from ({"proposal": proposal} for proposal in _obvious_proposals(dialogue))
    elif act == "request":
        yield from ({"proposal": {}, **to} for _, to in _addressees(dialogue))
    elif act == "accept":
        claims = (claim for other in dialogue.terms.others(by) for claim in held(other, "claim"))
        yield from ({"about": claim} for claim in dict.fromkeys(claims))
    elif act == "challenge":
        for other, to in _addressees(dialogue):
            yield to
            yield from ({"about": claim, **to} for claim in list(held(other, "claim")))
    elif act == "reject":
        yield from ({"change": issue} for issue in dialogue.terms.issues)
    elif act == "retract" and not demand:
        yield from ({"about": claim} for claim in list(held(by, "claim")))
        yield from ({"will": deed} for deed in list(held(by, "threat")))
        for better, worse in list(dialogue.information[by].preferences):
            yield {"prefer": (dict(better), dict(worse))}
    elif act == "assert" and demand and demand.about:
        yield {"about": demand.about, "because": demand.about}
        yield {"about": negate(demand.about)}


def _addressees(dialogue: "Dialogue") -> Iterator[tuple[str, dict[str, str]]]:
    """Each other party, with the field that addresses it if one is needed."""
    for other in dialogue.terms.others(dialogue.speaker):
        yield other, {} if other == dialogue.last_speaker else {"to": other}


def _obvious_proposals(dialogue: "Dialogue") -> list[dict[str, str]]:
    """Each party's latest offer, and the first and the last value of every issue."""
    latest = [store.offers[-1].proposal for store in dialogue.information.values() if store.offers]
    issues = dialogue.terms.issues
    extremes = [{issue: ends(issues[issue])[end] for issue in issues} for end in (0, 1)]
    asked = dialogue.settled(dialogue.demand.proposal if dialogue.demand else None)
    proposals = (dialogue.settled(proposal | asked) for proposal in (*latest, *extremes))
    return list({tuple(proposal.items()): proposal for proposal in proposals}.values())


def unlisted(dialogue: "Dialogue") -> Iterator[Opening]:
    if dialogue.turn is None or not dialogue.moves:
        return
    own, demand = dialogue.offer_of(dialogue.speaker), dialogue.demand
    if not demand and dialogue.offer_to(dialogue.speaker):
        yield Opening("reject", {}, "a change: one issue, with the value wanted")
    for act, needs in _NEEDS.items():
        if (demand and act not in ANSWERS[demand.act]) or (
            dialogue.deal and act not in AFTER_A_DEAL
        ):
            continue
        if act == "assert" and demand and demand.about:
            claims = [demand.about, *[negate(demand.about)] * (demand.act == "question")]
            yield from (Opening(act, {"about": c}, "the premises and rules for it") for c in claims)
        elif act not in OFFERS or (not own and dialogue.rounds_left(dialogue.speaker)):
            yield Opening(act, {}, needs)
        elif own and act != "offer":
            needs = needs.removeprefix("a proposal, ").removeprefix("and ")
            yield Opening(act, {"proposal": own.proposal}, needs)
