"""The acts of bargaining, each in the form of McBurney et al., and the protocol."""

from moot_protocols import Act, FieldKind, Protocol, ProtocolRule
from moot_protocols.bargaining import checks, kinds
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.moves import Move
from moot_protocols.bargaining.phrases import accepts, asserts, phrase, retracts
from moot_protocols.bargaining.terms import Terms
from moot_protocols.bargaining.view import View

_DUE = (checks.answers_challenge, checks.answers_demand)
_ASKING = (*_DUE, checks.to_another)


_ADVICE = """\
A deal is worth to you the sum of your utility for each of its values, of your worth (a formula \
over the issues and your constants), and of its deeds. Accept nothing that fails one of your \
requires, or is worth less than your reservation (0 if your brief has none). While you believe a \
claim under when, add its figures too. If your brief has a discount, what a deal gains you over \
your reservation is multiplied by it after each round, which is one offer from each party. The \
other side does not know your figures: keep them out of say.
An offer gives a value for every issue. An issue with from and to is a range: give any number, \
such as 1250.5, or date, such as 2030-01-31, between its ends, and on its step if it has one. \
Your utility for a range is given at a few points, and is linear between them.
Start high, and concede where it costs you least; each side may make only so many offers. reject \
uses none of them, and its change may name the one issue that you most want moved: price, or with \
the value that you want, {"price": "900"}. If the other side rejects an offer, challenge asks \
why, and an argument against its reason may change its mind. withdraw ends the talks with no deal. \
A deal binds once all have accepted it. Then close ends the talks, unless you want to offer a deal \
that may be better for all. Accept such an offer only if it is worth more to you than the deal."""


def _offer(name: str, meaning: str, label: str, says: str, **fields: FieldKind) -> Act:
    claims = "about" in fields
    argued = (checks.is_argument, checks.is_consistent, checks.within_store) if claims else ()
    return Act(
        name,
        "propose",
        meaning,
        fields=("proposal", *fields),
        optional=("because",) if claims else (),
        preconditions=(*_DUE, checks.keeps_offer, checks.within_rounds, *argued),
        response="accept, reject, or counter with an offer or a request; a dispute may come first",
        informs=Dialogue.record_offer,
        commits=Dialogue.commit_to_offer,
        label=label,
        phrase=phrase(says),
        kinds={"proposal": kinds.PROPOSAL, **fields}
        | ({"because": kinds.BECAUSE} if claims else {}),
        force="Arguing" if claims else "Offering",
    )


ACTS = (
    Act(
        "open",
        "cfp",
        "Let us settle these issues.",
        label="Open the negotiation",
        phrase="opens the negotiation",
        force="Opening",
    ),
    _offer(
        "offer", "I will settle on these values.", "Make an offer", "offers {proposal}{instead}"
    ),
    Act(
        "request",
        "cfp",
        "Make me an offer with these values, and fill in the open ones.",
        fields=("proposal",),
        optional=("to",),
        preconditions=(*_ASKING, checks.not_repeated),
        response="an offer that has those values, refuse or withdraw",
        informs=Dialogue.record_request,
        label="Ask for an offer",
        phrase=phrase("asks{whom} for {requested}"),
        kinds={"proposal": kinds.PROPOSAL, "to": kinds.TO},
        force="Requesting",
    ),
    Act(
        "accept",
        "accept-proposal",
        "I accept the claim named; else the promise just made; else the offer on the table.",
        optional=("proposal", "about"),
        preconditions=(
            checks.answers_challenge,
            checks.is_complete,
            checks.answers_demand,
            checks.has_content,
            checks.answers_offer,
            checks.hearer_holds,
            checks.is_consistent,
            checks.within_store,
            checks.not_repeated,
        ),
        response="close or a better offer, once every party has accepted an offer",
        informs=Dialogue.record,
        commits=Dialogue.commit_to_accepted,
        label="Accept",
        phrase=accepts,
        kinds={"proposal": kinds.PROPOSAL, "about": kinds.CLAIM},
        force="Agreeing",
    ),
    Act(
        "reject",
        "reject-proposal",
        "I turn down the offer on the table; this is the issue that I would have moved.",
        optional=("proposal", "change"),
        preconditions=(*_DUE, checks.answers_offer, checks.names_a_change),
        response="none required; the rejection may be challenged",
        commits=Dialogue.release_offer,
        label="Reject",
        phrase=phrase("rejects the offer{change}"),
        kinds={"proposal": kinds.PROPOSAL, "change": kinds.CHANGE},
        force="Disagreeing",
    ),
    _offer(
        "appeal",
        "I offer this, and here is a reason to accept it.",
        "Offer, with an appeal",
        "offers {proposal}, and appeals to {kind}: {case}",
        kind=kinds.APPEAL,
        about=kinds.CLAIM,
    ),
    _offer(
        "threaten",
        "I offer this, and if we reach no deal I will do this deed.",
        "Offer, with a threat",
        "offers {proposal}, and threatens {will:clause} if there is no deal",
        will=kinds.WILL,
    ),
    _offer(
        "reward",
        "I offer this, and if you accept it I will also do this deed.",
        "Offer, with a reward",
        "offers {proposal}, with {will:clause} as a reward",
        will=kinds.WILL,
    ),
    Act(
        "promise",
        "propose",
        "In any deal I will do this deed, if you will do that one.",
        fields=("will",),
        optional=("wants", "to"),
        preconditions=(*_ASKING, checks.not_repeated),
        response="accept, refuse or withdraw",
        informs=Dialogue.record,
        commits=Dialogue.commit_to_promise,
        label="Promise",
        phrase=phrase("promises{whom} {will:clause}{in_return}"),
        kinds={"will": kinds.WILL, "wants": kinds.WANTS, "to": kinds.TO},
        force="Promising",
    ),
    Act(
        "refuse",
        "refuse",
        "I turn down your request or promise, or will not answer your question.",
        preconditions=_DUE,
        commits=Dialogue.release_promise,
        label="Refuse",
        phrase=phrase("refuses the {answered}"),
        force="Disagreeing",
    ),
    Act(
        "assert",
        "inform",
        "This claim holds, for these reasons; or I prefer this to that, on the claim's ground.",
        optional=("about", "because", "prefer"),
        preconditions=(
            checks.has_content,
            *_DUE,
            checks.is_argument,
            checks.is_consistent,
            checks.within_store,
            checks.not_repeated,
        ),
        response="none required; the claim may be accepted, challenged or contradicted",
        informs=Dialogue.record_assertion,
        commits=Dialogue.commit_to_assertion,
        label="Make a claim",
        phrase=asserts,
        kinds={"about": kinds.CLAIM, "because": kinds.BECAUSE, "prefer": kinds.PREFER},
    ),
    Act(
        "challenge",
        "query-ref",
        "Why does this claim hold? With no claim: why did you reject the offer?",
        optional=("about", "to"),
        preconditions=(
            *_ASKING,
            checks.hearer_holds,
            checks.may_be_challenged,
            checks.not_repeated,
        ),
        response="a support by assert, retract or withdraw",
        informs=Dialogue.record,
        label="Ask why",
        phrase=phrase("asks{whom} why {challenged}"),
        kinds={"about": kinds.CLAIM, "to": kinds.TO},
        force="Pure Challenging",
    ),
    Act(
        "question",
        "query-if",
        "Does this claim hold?",
        fields=("about",),
        optional=("to",),
        preconditions=(*_ASKING, checks.not_repeated),
        response="assert the claim or its negation, refuse or withdraw",
        informs=Dialogue.record,
        label="Ask a question",
        phrase=phrase("asks{whom} whether {case}"),
        kinds={"about": kinds.CLAIM, "to": kinds.TO},
        force="Pure Questioning",
    ),
    Act(
        "retract",
        "inform",
        "I do not maintain this claim, preference or threat; by default, what you challenged.",
        optional=("about", "prefer", "will"),
        preconditions=(*_DUE, checks.has_content, checks.may_be_retracted),
        commits=Dialogue.release_retracted,
        label="Take something back",
        phrase=retracts,
        kinds={"about": kinds.CLAIM, "prefer": kinds.PREFER, "will": kinds.WILL},
        force="Retracting",
    ),
    Act(
        "withdraw",
        "cancel",
        "I leave, so there is no deal.",
        commits=Dialogue.release_all,
        label="Leave with no deal",
        phrase="withdraws",
        force="Closing",
    ),
    Act(
        "close",
        "confirm",
        "The deal is done.",
        commits=Dialogue.release_table,
        label="Close the deal",
        phrase="closes the deal",
        force="Closing",
    ),
)

PROTOCOL = Protocol(
    name="bargaining",
    summary="2 to 20 parties settle several issues by offers, and by arguments that change minds.",
    source="the acts of Sierra et al. (1997) and Amgoud et al. (2000), under rules of Moot's own",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
    advice=_ADVICE,
    stages={
        "opening": ("conflict-recognition", "management", "agreement", "closing"),
        "conflict-recognition": ("diagnosis", "management", "closing"),
        "diagnosis": ("conflict-recognition", "management", "agreement", "closing"),
        "management": ("conflict-recognition", "diagnosis", "agreement", "closing"),
        "agreement": ("closing",),
        "closing": (),
    },
    acts=ACTS,
    rules=(
        checks.opened,
        checks.in_domain,
        checks.keeps_deal,
        ProtocolRule(
            "floor",
            "structural",
            "No party moves twice running, so two parties alternate. A challenge, question, "
            "request or promise gives the floor to the party addressed, and the answer gives it "
            "back. Otherwise it goes to the next party in the list that has yet to answer the "
            "offer on the table, or else to that offer's maker. With no offer on the table it goes "
            "to the maker of a deal that has just been made, or else to the next party that has a "
            "round left, counting from the maker of an offer that has just failed.",
        ),
        ProtocolRule(
            "consent",
            "commitment",
            "Nobody is held to a deal that has changed since it agreed. A new reward or an "
            "accepted promise calls for every answer to the offer again, and a promise to which "
            "the offer's maker is no party makes the offer lapse.",
        ),
        ProtocolRule(
            "outcome",
            "win-and-loss",
            "All win if every other party accepts an offer: the deal is its proposal, its rewards "
            "and every accepted promise. Otherwise all lose, and the threats that stand fall due.",
        ),
        ProtocolRule("end", "termination", "The negotiation ends on close or withdraw."),
    ),
)
