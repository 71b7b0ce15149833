"""The acts and rules of a purchase."""

from dataclasses import replace

from moot_protocols import Act, Protocol, ProtocolRule
from moot_protocols.declaration import Performative, Update
from moot_protocols.purchase.checks import (
    complete,
    consistent,
    has_content,
    in_domain,
    in_own_name,
    in_role,
    is_informed,
    known_audience,
    may_enter,
    may_visit,
    not_yet_open,
    present,
    right_party,
    was_asked,
    was_bid,
    was_offered,
)
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.kinds import KINDS
from moot_protocols.purchase.moves import STAGES, Move
from moot_protocols.purchase.phrases import phrase
from moot_protocols.purchase.terms import Terms
from moot_protocols.purchase.view import View


def _dealing(
    name: str,
    performative: Performative,
    meaning: str,
    *further: ProtocolRule,
    label: str,
    says: str,
    force: str,
    response: str = "",
    informs: Update | None = None,
    commits: Update | None = None,
) -> Act:
    """An act between a buyer and a seller."""
    fields = ("seller" if name.endswith("-to-buy") else "buyer", "options")
    rules = (present, in_role, known_audience, right_party, has_content, in_domain, *further)
    rules += (consistent,)
    return Act(
        name,
        performative,
        meaning,
        fields,
        ("audience",),
        rules,
        response,
        informs,
        commits,
        phrase=phrase("{aside}" + says),
        label=label,
        force=force,
    )


ACTS = (
    Act(
        "open",
        "inform",
        "I open a dialogue about the product, and am present in my role.",
        preconditions=(not_yet_open,),
        response="Each other agent may enter.",
        informs=Dialogue.admit,
        label="Open",
        phrase=phrase("opens the dialogue as {role}"),
        force="Opening",
    ),
    Act(
        "enter",
        "inform",
        "I am present in my role.",
        preconditions=(may_enter,),
        informs=Dialogue.admit,
        label="Enter",
        phrase=phrase("enters as {role}"),
        force="Opening",
    ),
    Act(
        "visit",
        "request",
        "I spend my turn talking with this seller or adviser.",
        fields=("host",),
        preconditions=(present, in_role, may_visit),
        response="The host has a move after each of the visitor's.",
        informs=Dialogue.begin_visit,
        label="Visit",
        phrase="visits {host}",
        force="Requesting",
    ),
    Act(
        "seek-info",
        "cfp",
        "Which options satisfy this constraint? Or, with `about: criteria`: what should I go by?",
        optional=("audience", "constraint", "about"),
        preconditions=(present, known_audience, has_content, in_domain),
        response="None required. The audience may say `willing-to-sell`, or `prefer` criteria.",
        informs=Dialogue.record_request,
        label="Ask",
        phrase=phrase("{aside}asks {sought}"),
        force="Pure Questioning",
    ),
    Act(
        "willing-to-sell",
        "propose",
        "The seller, by default I, is willing to supply these options to any buyer in the "
        "audience. With no options: there is nothing to offer.",
        optional=("audience", "seller", "options"),
        preconditions=(
            present,
            in_role,
            known_audience,
            right_party,
            in_own_name,
            in_domain,
            was_asked,
        ),
        informs=Dialogue.record_offer,
        label="Offer for sale",
        phrase=phrase("{aside}{offers}"),
        force="Offering",
    ),
    Act(
        "sold-out",
        "inform",
        "I have no more of these items.",
        fields=("items",),
        optional=("audience",),
        preconditions=(present, in_role, known_audience, has_content),
        commits=Dialogue.record_sold_out,
        label="Sold out",
        phrase=phrase("{aside}has sold out of {items:name}"),
    ),
    _dealing(
        "desire-to-buy",
        "propose",
        "I would like to buy one of these options from the seller, but do not yet commit.",
        response="None required. The seller may agree or refuse to sell.",
        informs=Dialogue.record_bid,
        label="Bid",
        says="would like to buy {options} from {seller}",
        force="Offering",
    ),
    Act(
        "prefer",
        "inform",
        "I prefer each of `options` to each of `over`. Or: weigh options by these `criteria`.",
        optional=("audience", "options", "over", "criteria"),
        preconditions=(present, in_role, known_audience, has_content, in_domain, is_informed),
        label="State a preference",
        phrase=phrase("{aside}{prefers}"),
    ),
    _dealing(
        "refuse-to-buy",
        "reject-proposal",
        "I will not buy these options from the seller.",
        was_offered,
        informs=Dialogue.record_refusal,
        label="Refuse to buy",
        says="refuses to buy {options} from {seller}",
        force="Disagreeing",
    ),
    _dealing(
        "refuse-to-sell",
        "reject-proposal",
        "I will not sell these options to the buyer.",
        was_bid,
        informs=Dialogue.record_refusal,
        label="Refuse to sell",
        says="refuses to sell {options} to {buyer}",
        force="Disagreeing",
    ),
    _dealing(
        "agree-to-buy",
        "accept-proposal",
        "I commit to buying each of these options from the seller.",
        complete,
        was_offered,
        response="None required. The seller's `agree-to-sell` makes a sale.",
        commits=Dialogue.commit,
        label="Agree to buy",
        says="agrees to buy {options} from {seller}",
        force="Agreeing",
    ),
    _dealing(
        "agree-to-sell",
        "accept-proposal",
        "I commit to selling each of these options to the buyer.",
        complete,
        was_bid,
        response="None required. The buyer's `agree-to-buy` makes a sale.",
        commits=Dialogue.commit,
        label="Agree to sell",
        says="agrees to sell {options} to {buyer}",
        force="Agreeing",
    ),
    Act(
        "retract",
        "cancel",
        "I take back every agreement of mine that the other party has not met. In a visit: the "
        "host has not kept its word.",
        preconditions=(present,),
        commits=Dialogue.retract,
        label="Take back what was not met",
        phrase="takes back any agreement that was not met",
        force="Retracting",
    ),
    Act(
        "withdraw",
        "cancel",
        "I leave for good.",
        informs=Dialogue.dismiss,
        label="Leave for good",
        phrase="leaves",
        force="Closing",
    ),
    Act(
        "pass",
        "inform",
        "I have nothing to say in this turn.",
        label="Pass",
        phrase="passes",
        force="Passing",
    ),
)

PROTOCOL = Protocol(
    name="purchase",
    summary="Buyers, sellers and advisers come and go, talk in private, and agree on sales.",
    source="the consumer purchase protocol of McBurney et al. (2003), as a later survey reports it",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
    acts=[
        replace(act, kinds={field: KINDS[field] for field in (*act.fields, *act.optional)})
        for act in ACTS
    ],
    stages={stage: STAGES[index + 1 :] for index, stage in enumerate(STAGES)},
    rules=(
        ProtocolRule(
            "rounds",
            "structural",
            "The agents that have not withdrawn take turns in listed order. A turn is one move, "
            "unless it begins with a visit.",
        ),
        ProtocolRule(
            "visits",
            "structural",
            "A visitor moves again after `visit` and `retract`. After any other move its host has "
            "one, and then the visitor again. Its turn ends when it passes or withdraws, or speaks "
            "with its host gone or its share used up. A share is `max_moves` divided by the number "
            "of agents. Each round uses one move of it, and so does each move of a visit, by "
            "either party.",
        ),
        ProtocolRule(
            "binding",
            "commitment",
            "Only the two agree acts commit. A commitment is met when the other party agrees too, "
            "and lifted if before that its maker retracts, the other refuses or is sold out, or "
            "either withdraws.",
        ),
        ProtocolRule(
            "sale",
            "win-and-loss",
            "The outcome is every deal that both its buyer and its seller have agreed to.",
        ),
        ProtocolRule(
            "end",
            "termination",
            "The dialogue ends when no buyer or no seller is left, or when all who are left have "
            "passed in a row, outside visits. An agent that forfeits a turn withdraws.",
        ),
    ),
)
