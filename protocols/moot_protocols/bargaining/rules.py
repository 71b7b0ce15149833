"""The acts of bargaining, each in the form of McBurney et al., and the protocol."""

from moot_protocols import Act, Protocol, ProtocolRule
from moot_protocols.bargaining import checks
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.moves import Move
from moot_protocols.bargaining.terms import Terms
from moot_protocols.bargaining.view import View

_DUE = (checks.answers_challenge, checks.answers_demand)
_ASKING = (*_DUE, checks.to_another)


def _offer(name: str, meaning: str, *fields: str) -> Act:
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
    )


ACTS = (
    Act("open", "cfp", "Let us settle these issues."),
    _offer("offer", "I will settle on these values."),
    Act(
        "request",
        "cfp",
        "Make me an offer with these values, and fill in the open ones.",
        fields=("proposal",),
        optional=("to",),
        preconditions=(*_ASKING, checks.not_repeated),
        response="an offer that has those values, refuse or withdraw",
        informs=Dialogue.record_request,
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
        response="close, once every party has accepted an offer",
        informs=Dialogue.record,
        commits=Dialogue.commit_to_accepted,
    ),
    Act(
        "reject",
        "reject-proposal",
        "I turn down the offer on the table; this is the issue that I would have moved.",
        optional=("proposal", "change"),
        preconditions=(*_DUE, checks.answers_offer, checks.names_a_change),
        response="none required; the rejection may be challenged",
        commits=Dialogue.release_offer,
    ),
    _offer("appeal", "I offer this, and here is a reason to accept it.", "kind", "about"),
    _offer("threaten", "I offer this, and if we reach no deal I will do this deed.", "will"),
    _offer("reward", "I offer this, and if you accept it I will also do this deed.", "will"),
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
    ),
    Act(
        "refuse",
        "refuse",
        "I turn down your request or promise, or will not answer your question.",
        preconditions=_DUE,
        commits=Dialogue.release_promise,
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
    ),
    Act(
        "retract",
        "inform",
        "I do not maintain this claim, preference or threat; by default, what you challenged.",
        optional=("about", "prefer", "will"),
        preconditions=(*_DUE, checks.has_content, checks.may_be_retracted),
        commits=Dialogue.release_retracted,
    ),
    Act("withdraw", "cancel", "I leave, so there is no deal.", commits=Dialogue.release_all),
    Act("close", "confirm", "The deal is done."),
)

PROTOCOL = Protocol(
    name="bargaining",
    summary="2 to 20 parties settle several issues by offers, and by arguments that change minds.",
    source="the acts of Sierra et al. (1997) and Amgoud et al. (2000), under rules of Moot's own",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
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
            "to the next party that has a round left, counting from the maker of an offer that has "
            "just failed.",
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
