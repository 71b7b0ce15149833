"""The preconditions of the acts of a purchase.

Each rule looks only at what the speaker has heard, so a refusal gives nothing away.
"""

from collections.abc import Callable

from moot_protocols import ProtocolRule, Sentence, rule
from moot_protocols.declaration import Check, wording
from moot_protocols.model import Misplaced, sentence, unknown
from moot_protocols.prose import listing
from moot_protocols.purchase.dialogue import SHORTEST_VISIT, Dialogue
from moot_protocols.purchase.moves import Move
from moot_protocols.purchase.phrases import needed, priced


def grounds(name: str) -> Callable[[Check], ProtocolRule]:
    """Make a rule that needs an earlier move, which a copy with gaps takes on trust."""

    def declared(check: Check) -> ProtocolRule:
        def unless_missed(dialogue: Dialogue, move: Move) -> str | None:
            reason = check(dialogue, move)
            return None if reason and dialogue.may_lack_grounds(move) else reason

        return ProtocolRule(name, "structural", wording(check), unless_missed)

    return declared


@rule("open", "admission")
def not_yet_open(dialogue: Dialogue, move: Move) -> str | None:
    """The dialogue is opened once, by any agent."""
    return "the dialogue is open already." if dialogue.opened else None


@rule("enter", "admission")
def may_enter(dialogue: Dialogue, move: Move) -> str | None:
    """An agent enters once, at any of its turns after the opening."""
    if not dialogue.opened:
        return "nobody has opened the dialogue."
    return f"{move.by} is present already." if move.by in dialogue.present else None


@rule("presence", "admission")
def present(dialogue: Dialogue, move: Move) -> str | None:
    """An agent that has not opened or entered may only do so, pass or withdraw."""
    return None if move.by in dialogue.present else f"{move.by} has not entered."


@rule("role", "locution")
def in_role(dialogue: Dialogue, move: Move) -> str | None:
    """Only a buyer visits, desires, refuses or agrees to buy, and prefers options. Only a seller
    refuses or agrees to sell, or is sold out. A seller or an adviser says what a seller is willing
    to sell."""
    if move.act == "willing-to-sell":
        allowed = ["seller", "adviser"]
    elif move.act == "prefer" and not move.options:
        return None
    else:
        allowed = ["seller" if move.act.endswith(("-to-sell", "sold-out")) else "buyer"]
    if (role := dialogue.terms.roles[move.by]) not in allowed:
        whose = listing((f"{each}s" for each in allowed), "and")
        return f"this is for {whose}, and {move.by} is one of the {role}s."
    return None


@rule("audience", "locution")
def known_audience(dialogue: Dialogue, move: Move) -> str | None:
    """An audience is made of listed agents. Those outside it learn only who spoke."""
    for name in move.audience:
        if name not in dialogue.terms.roles:
            return sentence(unknown("agent", name, dialogue.terms.agents))
    return None


@rule("party", "locution")
def right_party(dialogue: Dialogue, move: Move) -> str | None:
    """`seller` names a seller and `buyer` a buyer. Except in `willing-to-sell`, that party is
    present and in the audience."""
    terms = dialogue.terms
    role, party = ("buyer", move.buyer) if move.buyer else ("seller", move.seller or move.by)
    if terms.roles.get(party) != role:
        if party == move.by and move.act == "willing-to-sell":
            return "an adviser names the seller that it speaks of."
        return sentence(unknown(role, party, terms.buyers if move.buyer else terms.sellers))
    if move.act == "willing-to-sell":
        return None
    if party not in dialogue.present:
        return _absence(dialogue, party)
    return None if move.reaches(party) else f"{party} is not in the audience."


@rule("hearsay", "locution")
def in_own_name(dialogue: Dialogue, move: Move) -> str | None:
    """A seller offers only its own goods, unless `hearsay` is `anyone`."""
    terms = dialogue.terms
    is_rival = terms.roles[move.by] == "seller" and move.seller not in (None, move.by)
    if is_rival and terms.settings.hearsay == "advisers":
        return f"{move.by} is a seller, and may not speak for {move.seller}."
    return None


@rule("host")
def may_visit(dialogue: Dialogue, move: Move) -> str | None:
    """The host is a seller or an adviser that is present, and the buyer has three moves left of
    its share."""
    terms, host = dialogue.terms, move.host
    if host not in (hosts := terms.sellers + terms.advisers):
        return sentence(unknown("seller or adviser", host, hosts))
    if host not in dialogue.present:
        return _absence(dialogue, host)
    if dialogue.allowance(move.by) < SHORTEST_VISIT:
        return f"{move.by} has too little left of its share of {terms.share:,} moves."
    return None


def _absence(dialogue: Dialogue, agent: str) -> str:
    return f"{agent} has {'left' if agent in dialogue.left else 'not entered'}."


@rule("content", "locution")
def has_content(dialogue: Dialogue, move: Move) -> str | None:
    """A desire, refusal or agreement names an option. `prefer` gives either criteria, or some
    options over others. A request for criteria has no constraint. `sold-out` names an item."""
    if move.act == "sold-out":
        return None if move.items else "sold-out names at least one item."
    if move.act == "seek-info":
        both = move.about == "criteria" and move.constraint
        return "a request for criteria takes no constraint." if both else None
    if move.act != "prefer":
        return None if move.options else f"{move.act} names at least one option."
    if not bool(move.options) == bool(move.over) != bool(move.criteria):
        return 'prefer takes either "criteria", or "options" and "over".'
    return None if set(move.options).isdisjoint(move.over) else "no option is better than itself."


@rule("domain", "locution")
def in_domain(dialogue: Dialogue, move: Move) -> str | None:
    """Every feature and value is one that the terms declare."""
    terms = dialogue.terms
    try:
        for option in (*move.options, *move.over):
            terms.check_option(option)
        terms.check_constraint(move.constraint)
        terms.check_criteria(move.criteria)
    except Misplaced as error:
        return sentence(str(error))
    return None


@rule("complete", "commitment")
def complete(dialogue: Dialogue, move: Move) -> str | None:
    """Only an option that gives every feature can be agreed to."""
    for option in move.options:
        if missing := dialogue.terms.missing_from(option):
            return Sentence("{} leaves {:name} open.", priced(option), missing)
    return None


@rule("consistency", "commitment")
def consistent(dialogue: Dialogue, move: Move) -> str | None:
    """Nobody refuses a deal that it has agreed to, nor desires or agrees to one that either
    party has refused. The same goods at another price are another deal."""
    for deal in move.deals():
        if not move.act.startswith("refuse"):
            for party in (move.by, deal.other_than(move.by)):
                if (party, deal) in dialogue.refused:
                    return Sentence("{} has refused {}.", party, priced(deal.option))
        elif id := dialogue.commitments[move.by].get(deal):
            return Sentence("{} agreed to {} in move {}.", move.by, priced(deal.option), id)
    return None


@grounds("asked")
def was_asked(dialogue: Dialogue, move: Move) -> str | None:
    """Another agent has sought information from the speaker, with a constraint that every one
    of the options satisfies."""
    if dialogue.was_asked_for(move.by, move.options):
        return None
    request = next(dialogue.asked(move.by, "options"), None)
    if request is None:
        return f"nobody has asked {move.by} for options."
    template = "{} asked for {}, which {} does not meet."
    return next(
        Sentence(template, request.by, needed(name, condition), priced(option))
        for option in move.options
        for name, condition in request.constraint.items()
        if not option.meets({name: condition})
    )


@grounds("offered")
def was_offered(dialogue: Dialogue, move: Move) -> str | None:
    """The buyer has heard that the seller is willing, or agrees, to sell each option."""
    for buyer, seller, option in move.deals():
        if (seller, option) not in dialogue.offers[buyer]:
            template = "{} has not heard that {} sells {} with these features."
            return Sentence(template, buyer, seller, priced(option))
    return None


@grounds("bid")
def was_bid(dialogue: Dialogue, move: Move) -> str | None:
    """The buyer has desired or agreed to buy each option from the speaker."""
    for deal in move.deals():
        if deal not in dialogue.bids[move.by]:
            template = "{} has not asked to buy {} with these features."
            return Sentence(template, deal.buyer, priced(deal.option))
    return None


@grounds("informed")
def is_informed(dialogue: Dialogue, move: Move) -> str | None:
    """A buyer compares only options that it has heard are for sale. A seller or an adviser gives
    criteria only when it has been asked for them."""
    if move.by not in dialogue.offers:
        asked = any(dialogue.asked(move.by, "criteria"))
        return None if asked else f"nobody has asked {move.by} for criteria."
    heard = {option for _, option in dialogue.offers[move.by]}
    for option in (*move.options, *move.over):
        if option not in heard:
            template = "{} has not heard that {} is for sale with these features."
            return Sentence(template, move.by, priced(option))
    return None
