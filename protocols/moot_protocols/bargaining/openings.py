"""What the speaker might say: the moves that can be listed, and the families that cannot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from moot_protocols import Opening
from moot_protocols.bargaining.moves import ANSWERS, OFFERS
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
    if act not in _NEEDS:
        yield {}
    if act == "offer":
        yield from ({"proposal": proposal} for proposal in _obvious_proposals(dialogue))
    elif act == "request":
        yield {"proposal": {}}
    elif act in ("accept", "challenge"):
        yield from ({"about": claim} for claim in list(held(dialogue.terms.other(by), "claim")))
    elif act == "retract" and not demand:
        yield from ({"about": claim} for claim in list(held(by, "claim")))
        yield from ({"will": deed} for deed in list(held(by, "threat")))
        for better, worse in list(dialogue.information[by].preferences):
            yield {"prefer": (dict(better), dict(worse))}
    elif act == "assert" and demand and demand.about:
        yield {"about": demand.about, "because": demand.about}
        yield {"about": negate(demand.about)}


def _obvious_proposals(dialogue: "Dialogue") -> list[dict[str, str]]:
    """Each side's latest offer, and the first and the last value of every issue."""
    latest = [store.offers[-1].proposal for store in dialogue.information.values() if store.offers]
    ends = [{i: values[end] for i, values in dialogue.terms.issues.items()} for end in (0, -1)]
    asked = dialogue.settled(dialogue.demand.proposal if dialogue.demand else None)
    proposals = (dialogue.settled(proposal | asked) for proposal in (*latest, *ends))
    return list({tuple(proposal.items()): proposal for proposal in proposals}.values())


def unlisted(dialogue: "Dialogue") -> Iterator[Opening]:
    if dialogue.turn is None or not dialogue.moves or dialogue.deal:
        return
    own, demand = dialogue.offer_of(dialogue.speaker), dialogue.demand
    for act, needs in _NEEDS.items():
        if demand and act not in ANSWERS[demand.act]:
            continue
        if act == "assert" and demand and demand.about:
            claims = [demand.about, *[negate(demand.about)] * (demand.act == "question")]
            yield from (Opening(act, {"about": c}, "the premises and rules for it") for c in claims)
        elif act not in OFFERS or (not own and dialogue.rounds_left(dialogue.speaker)):
            yield Opening(act, {}, needs)
        elif own and act != "offer":
            needs = needs.removeprefix("a proposal, ").removeprefix("and ")
            yield Opening(act, {"proposal": own.proposal}, needs)
