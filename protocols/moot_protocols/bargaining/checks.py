"""The rules that a move can break."""

from moot_protocols import Sentence, rule
from moot_protocols.bargaining.dialogue import Dialogue
from moot_protocols.bargaining.domain import OPEN, fits, misfit, open_issues
from moot_protocols.bargaining.moves import AFTER_A_DEAL, ANSWERS, OFFERS, Move
from moot_protocols.bargaining.phrases import ordered, stated, thing, values
from moot_protocols.logic import BadArgument, Rule, atom_of, negate
from moot_protocols.model import sentence, unknown
from moot_protocols.prose import counted, listing

MAX_COMMITMENTS = 2_000


@rule("opening", "admission")
def opened(dialogue: Dialogue, move: Move) -> str | None:
    """The first party listed opens the negotiation, once, or withdraws. Each of the others enters
    by its first move."""
    if not dialogue.moves and move.act not in ("open", "withdraw"):
        return "the negotiation starts with open."
    return "the negotiation is already open." if dialogue.moves and move.act == "open" else None


@rule("domain", "locution")
def in_domain(dialogue: Dialogue, move: Move) -> str | None:
    """A proposal names only the issues and values of the terms. A range's value lies between its
    ends, and on a step if it has one."""
    for proposal in (move.proposal, move.change, *(move.prefer or ())):
        if proposal and (cause := misfit(dialogue.terms.issues, proposal)):
            return sentence(cause)
    return None


@rule("addressee", "locution")
def to_another(dialogue: Dialogue, move: Move) -> str | None:
    """A challenge, question, request or promise is put to one other party: the one named in `to`,
    or else the one that spoke last."""
    if move.to == move.by:
        return f"{move.by} cannot address itself."
    if move.to and move.to not in dialogue.terms.agents:
        return sentence(unknown("party", move.to, dialogue.terms.agents))
    return None


@rule("deal", "commitment")
def keeps_deal(dialogue: Dialogue, move: Move) -> str | None:
    """A deal binds every party, and any may close it on its turn. Until then they may only ask
    for, make and answer plain offers. One that all accept replaces the deal's proposal, and leaves
    its rewards and promises as they are."""
    if dialogue.deal and (move.act not in AFTER_A_DEAL or move.about):
        return "there is a deal, and all that is left is to close it or to offer a better one."
    if move.act == "close" and not dialogue.deal:
        return "there is no deal to close; withdraw to leave without one."
    return None


@rule("challenge", "commitment")
def answers_challenge(dialogue: Dialogue, move: Move) -> str | None:
    """The move after a challenge is a support, a retraction or a withdrawal. A claim's support
    has a `because`, which may be the claim itself, on the speaker's word. A rejection's support
    is a claim, or a preference for other values over some of those rejected."""
    challenge = dialogue.demands("challenge")
    if challenge is None or move.act == "withdraw":
        return None
    claim = challenge.about
    if move.act == "retract" and move.about in (None, claim) and not (move.will or move.prefer):
        return None
    if move.act == "assert" and claim and move.about == claim and move.because:
        return None
    if move.act == "assert" and not claim:
        rejected = dialogue.rejections[move.by].proposal
        if move.prefer and not fits(rejected, dialogue.settled(move.prefer[1])):
            return Sentence("the rejected offer did not have {}.", values(move.prefer[1]))
        return None
    support = 'assert it with a "because"' if claim else "assert a reason"
    template = "{} has challenged {}, so {} must {}, retract it or withdraw."
    challenged = thing(claim) if claim else "the rejection"
    return Sentence(template, challenge.by, challenged, move.by, support)


@rule("response")
def answers_demand(dialogue: Dialogue, move: Move) -> str | None:
    """The move after a question asserts the claim or its negation; after a request, it offers
    the values asked for; after a promise, it accepts. Each may be refused instead."""
    demand = dialogue.demand
    if demand is None or demand.act == "challenge":
        idle = move.act == "refuse"
        return "there is no request, promise or question to refuse." if idle else None
    if move.act not in ANSWERS[demand.act]:
        return f"a {demand.act} is answered by {listing(ANSWERS[demand.act], 'or')}."
    if move.act == "assert" and atom_of(move.about or "") != atom_of(demand.about or ""):
        return Sentence("{} asked whether {}.", demand.by, stated(demand.about or ""))
    asked = dialogue.settled(demand.proposal)
    if move.act in OFFERS and not fits(dialogue.settled(move.proposal), asked):
        return Sentence("{} asked for an offer with {}.", demand.by, values(asked))
    if move.act == "accept" and (move.about or move.proposal is not None):
        return f"{demand.by}'s promise is to be accepted or refused first."
    return None


@rule("complete", "locution")
def is_complete(dialogue: Dialogue, move: Move) -> str | None:
    """Only a proposal with a value for every issue can be accepted."""
    if move.about or dialogue.demands("promise"):
        return None
    asked = dialogue.demands("request") or dialogue.offer_to(move.by)
    for proposal in (asked.proposal if asked else None, move.proposal):
        if proposal is not None and (missing := open_issues(dialogue.terms.issues, proposal)):
            return Sentence("the proposal leaves {:name} open, so it cannot be accepted.", missing)
    return None


@rule("table")
def answers_offer(dialogue: Dialogue, move: Move) -> str | None:
    """An offer is accepted or rejected once by each other party, while it is on the table. It
    stands until all have answered, or one counters it. A move that restates the proposal must have
    it right."""
    if move.about or dialogue.demand:
        return None
    offer = dialogue.offer_to(move.by)
    if offer is None:
        others = dialogue.terms.others(move.by)
        return f"{listing(others)} {'have' if others[1:] else 'has'} no offer on the table."
    if move.proposal is not None and dialogue.settled(move.proposal) != offer.proposal:
        return Sentence("the offer on the table is {}.", values(offer.proposal))
    return None


@rule("change", "locution")
def names_a_change(dialogue: Dialogue, move: Move) -> str | None:
    """A rejection may name one issue to move, with or without the value wanted, which is not the
    one offered. This binds nobody."""
    if move.change is None or dialogue.table is None:
        return None
    if len(move.change) != 1:
        return f"a rejection names one issue to move, not {len(move.change)}."
    for issue, value in dialogue.settled(move.change).items():
        if value == dialogue.table.proposal.get(issue, OPEN):
            return Sentence("the offer already has {:name} = {:name}.", issue, value)
    return None


@rule("bound", "commitment")
def keeps_offer(dialogue: Dialogue, move: Move) -> str | None:
    """An offer binds its maker until it is answered: it may be repeated, or argued for, but not
    replaced."""
    own = dialogue.offer_of(move.by)
    if own and dialogue.settled(move.proposal) != own.proposal:
        return f"{move.by} is bound by its offer in move {own.move}, which is still unanswered."
    return None


@rule("rounds", "termination")
def within_rounds(dialogue: Dialogue, move: Move) -> str | None:
    """Each agent makes at most `rounds` offers before there is a deal, and as many after.
    Repeating an unanswered one does not count."""
    if dialogue.rounds_left(move.by) or dialogue.offer_of(move.by):
        return None
    return f"{move.by} has used its {counted(dialogue.terms.settings.rounds, 'round')}."


@rule("content", "locution")
def has_content(dialogue: Dialogue, move: Move) -> str | None:
    """An assertion has a claim, a preference between two different proposals, or both. A move
    accepts or retracts one thing."""
    if move.act == "assert" and not (move.about or (move.prefer and not move.because)):
        return 'assert needs a claim under "about", or just a preference under "prefer".'
    if move.prefer and not (all(pair := dialogue.preference(move)) and pair[0] != pair[1]):
        return "a preference compares two different proposals, each with a value."
    named = [field for field in (move.about, move.prefer, move.will, move.proposal) if field]
    if move.act != "assert" and len(named) > 1:
        return f"a move can {move.act} only one thing."
    return None


@rule("argument", "locution")
def is_argument(dialogue: Dialogue, move: Move) -> str | None:
    """`because` derives the claim by defeasible rules, with nothing to spare, no contradiction,
    and no premise that the speaker has supported by this very claim."""
    if not (move.about and move.because):
        return None
    for formula in move.because:
        if isinstance(formula, Rule) and formula.strict:
            return f"every rule is open to dispute here; write {formula.defeasible()}."
    try:
        argument = move.argument
    except BadArgument as error:
        return str(error)
    premises = () if argument.is_bare else argument.premises
    if premise := dialogue.information[move.by].resting_on(move.about, premises):
        return Sentence(
            "it is circular: {} has supported {} by {}.", move.by, thing(premise), thing(move.about)
        )
    return None


@rule("contradiction", "commitment")
def is_consistent(dialogue: Dialogue, move: Move) -> str | None:
    """Nobody asserts or accepts the negation of its own commitment, or a preference that those
    it has stated reverse. It must retract first."""
    held = dialogue.commitments.of(move.by, "claim")
    claims = dict.fromkeys(move.claims)
    for claim in claims:
        if negate(claim) in claims:
            both = [thing(claim), thing(negate(claim))]
            return Sentence("the move itself commits {} to both {}.", move.by, both)
        if contrary := held.get(negate(claim)):
            template = "{} is committed to {}, since move {}."
            return Sentence(template, move.by, thing(contrary.what), contrary.made)
    if move.prefer:
        better, worse = dialogue.preference(move)
        if dialogue.information[move.by].ranks_above((worse, better)):
            return Sentence("{} is committed to preferring {}.", move.by, ordered((worse, better)))
    return None


@rule("limit", "termination")
def within_store(dialogue: Dialogue, move: Move) -> str | None:
    """An agent is committed to at most 2,000 claims, rules and preferences at a time."""
    held = dialogue.commitments.of(move.by, "claim")
    fresh = sum(claim not in held for claim in move.claims) + bool(move.prefer)
    if len(held) + len(dialogue.information[move.by].preferences) + fresh > MAX_COMMITMENTS:
        return f"{move.by} may hold at most {MAX_COMMITMENTS:,} claims, rules and preferences."
    return None


@rule("held", "commitment")
def hearer_holds(dialogue: Dialogue, move: Move) -> str | None:
    """A claim that is accepted is another party's commitment, and one that is challenged is a
    commitment of the party addressed. Neither is yet one of the speaker's."""
    others = dialogue.terms.others(move.by) if move.act == "accept" else [dialogue.addressee(move)]
    if move.about and not any(move.about in dialogue.commitments.of(o, "claim") for o in others):
        nobody = "no other party is" if others[1:] else f"{others[0]} is not"
        return Sentence("{} committed to {}.", nobody, thing(move.about))
    if move.about and move.about in dialogue.commitments.of(move.by, "claim"):
        return Sentence("{} is itself committed to {}.", move.by, thing(move.about))
    return None


@rule("grounds")
def may_be_challenged(dialogue: Dialogue, move: Move) -> str | None:
    """A challenge is to a rejection that is its maker's latest move, or to a claim that has no
    support yet. A rule is not challenged but undercut."""
    other = dialogue.addressee(move)
    if not move.about:
        if other in dialogue.rejections:
            return None
        return f'no offer has just been rejected by {other}; name a claim in "about".'
    if move.about[0] == "(":
        return Sentence("a rule is not challenged; assert {:quoted} instead.", negate(move.about))
    if move.about in dialogue.information[other].supports:
        template = "{} has supported {:quoted}; challenge one of the premises."
        return Sentence(template, other, move.about)
    return None


@rule("retraction", "commitment")
def may_be_retracted(dialogue: Dialogue, move: Move) -> str | None:
    """An agent retracts what has just been challenged, or a claim, preference or threat of its
    own. An offer, a reward and a promise cannot be retracted."""
    if dialogue.demand:
        return None
    if move.prefer:
        held = dialogue.preference(move) in dialogue.information[move.by].preferences
        return None if held else f"{move.by} is not committed to that preference."
    if move.will:
        held = move.will in dialogue.commitments.of(move.by, "threat")
        return None if held else Sentence("{} is not threatening {:clause}.", move.by, move.will)
    if move.about:
        held = move.about in dialogue.commitments.of(move.by, "claim")
        return None if held else Sentence("{} is not committed to {}.", move.by, thing(move.about))
    return 'nothing has been challenged; name what is retracted in "about", "prefer" or "will".'


@rule("repetition", "termination")
def not_repeated(dialogue: Dialogue, move: Move) -> str | None:
    """No agent makes the same assertion, concession, challenge, question, request or promise
    twice to the same party, except as an answer that is due. Nor does it promise a deed that it
    already owes."""
    if dialogue.demand or (move.act == "accept" and not move.about):
        return None
    if move.will in dialogue.commitments.of(move.by, "promise"):
        return Sentence("{} has already promised {:clause}.", move.by, move.will)
    if dialogue.utterance(move) in dialogue.information[move.by].said:
        return f"{move.by} has said this before."
    return None
