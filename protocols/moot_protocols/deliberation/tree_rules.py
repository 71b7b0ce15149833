"""The paper's rules: for proposals, replies and preferences."""

from moot_protocols import Sentence, rule
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import ATTACKS, SURRENDERS, Move
from moot_protocols.deliberation.tree import MAX_DEPTH, content_of, reply_key
from moot_protocols.logic import BadArgument, defeats
from moot_protocols.prose import listing


@rule("own-move")
def not_own_move(dialogue: Dialogue, move: Move) -> str | None:
    """An agent replies only to the moves of others, unless `reply_to_self` is set."""
    target = dialogue.nodes.get(move.to or 0)
    if target and target.move.by == move.by and not dialogue.terms.settings.reply_to_self:
        return f"move {move.to} is {move.by}'s own."
    return None


@rule("reply", "locution")
def fits_target(dialogue: Dialogue, move: Move) -> str | None:
    """A reply is one of the responses to its target, and is about what the target offers. With
    no mutual goal, a proposal takes no reply."""
    if not 0 < (move.to or 0) <= len(dialogue.moves):
        return f"there is no move {move.to} to reply to."
    if move.to not in dialogue.nodes:
        return f"move {move.to} is a {dialogue.moves[(move.to or 0) - 1].act}, and takes no reply."
    if not dialogue.terms.goal:
        return "with no mutual goal an option needs no argument; use support, oppose or object."
    target = dialogue.target(move)
    act = target.move.act
    if move.act not in ATTACKS[act] and move.act != SURRENDERS.get(act):
        return f"move {move.to} is a {act}, which is answered by {responses(act)}."
    if move.act == "argue" and act != "argue":
        (claim,) = dialogue.claims_against(target)
        if move.about != claim:
            return Sentence("move {} asks for an argument that {:clause}.", move.to, claim)
    if move.act == "why" and move.about not in (premises := dialogue.questionable(target)):
        template = "in move {}, {:quoted or} can be questioned, not {:quoted}."
        return Sentence(template, move.to, premises, move.about)
    if move.act == "concede" and move.about not in dialogue.concedable(target):
        return Sentence(
            "{:quoted} is neither the claim nor a premise of move {}.", move.about, move.to
        )
    return None


@rule("argument", "locution")
def is_argument(dialogue: Dialogue, move: Move) -> str | None:
    """`because` derives the claim with nothing to spare, no contradiction, and no strict rule
    that is not agreed. A general rule serves through those instances whose comparisons are true.
    `do(option)` is argued by deriving the goal from the option, and
    `~do(option)` by deriving the goal's negation from it."""
    try:
        dialogue.argument(move)
    except BadArgument as error:
        return str(error)
    return None


@rule("defeat", "locution")
def defeats_target(dialogue: Dialogue, move: Move) -> str | None:
    """An argument against an argument undermines, rebuts or undercuts it, and is not too weak."""
    target, argument = dialogue.target(move).argument, dialogue.argument(move)
    if target is None or defeats(argument, target, dialogue.ordering):
        return None
    if attacks := argument.attacks_on(target):
        strength = dialogue.terms.settings.strength
        template = "under {} it is weaker than the case for {:quoted} in move {}."
        return Sentence(template, strength, attacks[0].on, move.to)
    template = "{:quoted} negates no ordinary premise, defeasible step or rule of move {}."
    return Sentence(template, move.about, move.to)


@rule("relevance")
def relevant(dialogue: Dialogue, move: Move) -> str | None:
    """An attack changes the winning parts of its tree (weak relevance) or the status of the
    proposal (strong). A surrender is relevant if an attack in its place would be."""
    target, relevance = dialogue.target(move), dialogue.terms.settings.relevance
    if target.attack_is_relevant(relevance):
        return None
    option, status = target.option, dialogue.status(target.option)
    if relevance == "strong":
        template = (
            "{:name} is already {}, and under strong relevance a reply must change its status."
        )
        return Sentence(template, option, status)
    template = "a reply to move {} would neither add nor remove a reason why {:name} is {}."
    return Sentence(template, move.to, option, status)


@rule("repetition")
def not_repeated(dialogue: Dialogue, move: Move) -> str | None:
    """A move never gets the same attack twice, nor the same surrender twice from one agent, and
    an argument never appears twice on one path to the root."""
    target = dialogue.target(move)
    if reply_key(move, move.act in SURRENDERS.values()) in target.replies:
        return f"move {move.to} has had this reply already."
    if move.act == "argue":
        content = content_of(move)
        for node in target.path():
            if node.content == content:
                return f"move {node.id}, on the same branch, made this very argument."
    return None


@rule("circular")
def not_circular(dialogue: Dialogue, move: Move) -> str | None:
    """An answer to `why` has no premise that is questioned on its path to the root, unless it
    is the bare claim and `vouching` is on."""
    target, argument = dialogue.target(move), dialogue.argument(move)
    if target.move.act != "why" or (argument.is_bare and dialogue.terms.settings.vouching):
        return None
    for node in target.path():
        if node.move.act == "why" and node.move.about in argument.premises:
            return Sentence(
                "it rests on {:quoted}, which move {} questions.", node.move.about, node.id
            )
    return None


@rule("surrendered", "commitment")
def not_surrendered(dialogue: Dialogue, move: Move) -> str | None:
    """Who has surrendered to a move does not argue against it, nor question what it conceded."""
    target = dialogue.target(move)
    if move.act == "argue" and move.by in target.given_up_by:
        return f"{move.by} has surrendered to move {move.to}."
    if move.act == "why" and (move.by, "concede", move.about) in target.replies:
        return Sentence("{} has conceded {:quoted}.", move.by, move.about)
    return None


@rule("one-proposal")
def one_proposal(dialogue: Dialogue, move: Move) -> str | None:
    """With a mutual goal, a turn holds at most one proposal, unless `one_proposal` is off."""
    return None if dialogue.may_propose else f"{move.by} has already proposed in this turn."


@rule("unique-proposal")
def unique_proposal(dialogue: Dialogue, move: Move) -> str | None:
    """An option is proposed once, unless `unique_proposal` is off. With no mutual goal, capitals
    and spaces make no new option."""
    option = move.literal if dialogue.terms.goal else dialogue.option_named(move.literal)
    if option not in dialogue.proposals or not dialogue.terms.settings.unique_proposal:
        return None
    id = dialogue.proposals[option][0].id
    return Sentence(
        "{:name} was {}.", option, f"proposed in move {id}" if id else "listed from the start"
    )


@rule("preference", "commitment")
def consistent_preference(dialogue: Dialogue, move: Move) -> str | None:
    """A preference compares two proposed options that its speaker's order leaves unrelated."""
    a, b = move.pair
    order = dialogue.preferences[move.by]
    if a == b:
        return "a preference compares two different options."
    for option in move.pair:
        if option not in dialogue.proposals:
            return Sentence("{:name} has not been proposed.", option)
    if order.at_least(a, b) or order.at_least(b, a):
        place = ("level with", "above", "below")[order.compare(a, b)]
        return Sentence("what {} has said already puts {:name} {} {:name}.", move.by, a, place, b)
    return None


@rule("limit", "termination")
def within_limits(dialogue: Dialogue, move: Move) -> str | None:
    """After `max_turn_moves` moves in a turn only `skip` is legal, and no reply lies more than
    1,000 deep. Unless `quorum` is 0, each agent has an equal share of `max_moves`, of at least
    10 and counting its skips. After that it may only skip."""
    if dialogue.consent.moves_left(move.by) <= 0:
        return f"{move.by} has made its share of {dialogue.terms.share:,} moves."
    if dialogue.turn_moves >= dialogue.terms.settings.max_turn_moves:
        return f"after {dialogue.turn_moves} moves in one turn only skip is legal."
    if move.to in dialogue.nodes and dialogue.target(move).depth >= MAX_DEPTH:
        return f"a reply lies at most {MAX_DEPTH:,} deep."
    return None


def responses(act: str) -> str:
    surrender = [SURRENDERS[act]] if act in SURRENDERS else []
    return listing([*ATTACKS[act], *surrender], "or")
