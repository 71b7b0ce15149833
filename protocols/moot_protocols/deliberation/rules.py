"""The acts and rules of deliberation."""

from moot_protocols import Act, Protocol, ProtocolRule, rule
from moot_protocols.declaration import Performative, Update
from moot_protocols.deliberation.dialogue import MAX_DEPTH, Dialogue
from moot_protocols.deliberation.inquiry_rules import (
    bears_on_a_question,
    can_be_told,
    changes_poll,
    changes_position,
    from_its_source,
    inquiry_is_on,
    names_proposals,
    new_questions,
    new_survey,
    new_testimony,
    scores_count,
)
from moot_protocols.deliberation.moves import ATTACKS, SURRENDERS, Move
from moot_protocols.deliberation.terms import Terms
from moot_protocols.deliberation.tree import content_of, reply_key
from moot_protocols.deliberation.view import View
from moot_protocols.logic import BadArgument, defeats
from moot_protocols.view import listing


@rule("own-move")
def not_own_move(dialogue: Dialogue, move: Move) -> str | None:
    """An agent replies only to the moves of others, unless `reply_to_self` is set."""
    target = dialogue.nodes.get(move.to or 0)
    if target and target.move.by == move.by and not dialogue.terms.settings.reply_to_self:
        return f"move {move.to} is {move.by}'s own."
    return None


@rule("reply", "locution")
def fits_target(dialogue: Dialogue, move: Move) -> str | None:
    """A reply is one of the responses to its target, and is about what the target offers."""
    if not 0 < (move.to or 0) <= len(dialogue.moves):
        return f"there is no move {move.to} to reply to."
    if move.to not in dialogue.nodes:
        return f"move {move.to} is a {dialogue.moves[(move.to or 0) - 1].act}, and takes no reply."
    target = dialogue.target(move)
    act = target.move.act
    if move.act not in ATTACKS[act] and move.act != SURRENDERS.get(act):
        return f"move {move.to} is a {act}, which is answered by {_responses(act)}."
    if move.act == "argue" and act != "argue":
        (claim,) = dialogue.claims_against(target)
        if move.about != claim:
            return f"move {move.to} asks for an argument for {claim}."
    if move.act == "why" and move.about not in (premises := dialogue.questionable(target)):
        return f"in move {move.to}, {listing(premises, 'or')} can be questioned, not {move.about}."
    if move.act == "concede" and move.about not in dialogue.concedable(target):
        return f"{move.about} is neither the claim nor a premise of move {move.to}."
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
        return f"under {strength} it is weaker than the case for {attacks[0].on} in move {move.to}."
    return f"{move.about} negates no ordinary premise, defeasible step or rule of move {move.to}."


@rule("relevance")
def relevant(dialogue: Dialogue, move: Move) -> str | None:
    """An attack changes the winning parts of its tree (weak relevance) or the status of the
    proposal (strong). A surrender is relevant if an attack in its place would be."""
    target, relevance = dialogue.target(move), dialogue.terms.settings.relevance
    if target.attack_is_relevant(relevance):
        return None
    option, status = target.option, dialogue.status(target.option)
    if relevance == "strong":
        return f"{option} is already {status}, and under strong relevance a reply must change its status."  # noqa: E501
    return (
        f"a reply to move {move.to} would neither add nor remove a reason why {option} is {status}."
    )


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
            return f"it rests on {node.move.about}, which move {node.id} questions."
    return None


@rule("surrendered", "commitment")
def not_surrendered(dialogue: Dialogue, move: Move) -> str | None:
    """Who has surrendered to a move does not argue against it, nor question what it conceded."""
    target = dialogue.target(move)
    if move.act == "argue" and move.by in target.given_up_by:
        return f"{move.by} has surrendered to move {move.to}."
    if move.act == "why" and (move.by, "concede", move.about) in target.replies:
        return f"{move.by} has conceded {move.about}."
    return None


@rule("one-proposal")
def one_proposal(dialogue: Dialogue, move: Move) -> str | None:
    """A turn holds at most one proposal, unless `one_proposal` is off."""
    if dialogue.proposed_this_turn and dialogue.terms.settings.one_proposal:
        return f"{move.by} has already proposed in this turn."
    return None


@rule("unique-proposal")
def unique_proposal(dialogue: Dialogue, move: Move) -> str | None:
    """An option is proposed once, unless `unique_proposal` is off."""
    if move.about in dialogue.proposals and dialogue.terms.settings.unique_proposal:
        return f"{move.about} was proposed in move {dialogue.proposals[move.literal][0].id}."
    return None


@rule("preference", "commitment")
def consistent_preference(dialogue: Dialogue, move: Move) -> str | None:
    """A preference compares two proposed options that its speaker's order leaves unrelated."""
    a, b = move.pair
    order = dialogue.preferences[move.by]
    if a == b:
        return "a preference compares two different options."
    for option in move.pair:
        if option not in dialogue.proposals:
            return f"{option} has not been proposed."
    if order.at_least(a, b) or order.at_least(b, a):
        place = ("level with", "above", "below")[order.compare(a, b)]
        return f"what {move.by} has said already puts {a} {place} {b}."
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
    if move.to and dialogue.target(move).depth >= MAX_DEPTH:
        return f"a reply lies at most {MAX_DEPTH:,} deep."
    return None


def _responses(act: str) -> str:
    surrender = [SURRENDERS[act]] if act in SURRENDERS else []
    return listing([*ATTACKS[act], *surrender], "or")


def _reply(
    name: str,
    performative: Performative,
    meaning: str,
    fields: tuple[str, ...] = (),
    content: tuple[ProtocolRule, ...] = (),
    binding: tuple[ProtocolRule, ...] = (),
) -> Act:
    rules = (not_own_move, fits_target, *content, relevant, not_repeated, *binding, within_limits)
    attacks = name in ATTACKS
    return Act(
        name,
        performative,
        meaning,
        fields=("to", *fields),
        preconditions=rules,
        response=_responses(name) if attacks else "",
        informs=Dialogue.attack if attacks else None,
        commits=None if attacks else Dialogue.surrender,
    )


def _preference(name: str, meaning: str) -> Act:
    rules = (consistent_preference, within_limits)
    return Act(name, "inform", meaning, ("about",), preconditions=rules, commits=Dialogue.prefer)


def _position(
    name: str,
    performative: Performative,
    meaning: str,
    field: str,
    update: Update,
    *own: ProtocolRule,
) -> Act:
    rules = (inquiry_is_on, *own, names_proposals, changes_position, within_limits)
    return Act(name, performative, meaning, (field,), preconditions=rules, commits=update)


PROTOCOL = Protocol(
    name="deliberation",
    summary="Agents argue over proposals for action, and one proposal is chosen.",
    source="Kok, Meyer, Prakken and Vreeswijk, "
    "A Formal Argumentation Framework for Deliberation Dialogues",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
    stages={"opening": ("deliberating", "decided"), "deliberating": ("decided",), "decided": ()},
    acts=(
        Act(
            "propose",
            "propose",
            "This option should be taken.",
            fields=("about",),
            preconditions=(one_proposal, unique_proposal, within_limits),
            response=_responses("propose"),
            informs=Dialogue.propose,
        ),
        _reply("why-propose", "query-ref", "Why should the option be taken?"),
        _reply("reject", "reject-proposal", "The option should not be taken."),
        _reply("why-reject", "query-ref", "Why should the option not be taken?"),
        _reply(
            "argue",
            "inform",
            "The claim holds, for these reasons.",
            fields=("about", "because"),
            content=(is_argument, from_its_source, defeats_target),
            binding=(not_circular, not_surrendered),
        ),
        _reply(
            "why", "query-ref", "Why does this premise hold?", ("about",), (), (not_surrendered,)
        ),
        _reply("concede", "confirm", "I accept this claim or premise.", ("about",)),
        _reply("retract", "inform", "I do not maintain the premise that was questioned."),
        _reply("drop-propose", "cancel", "I do not maintain the proposal."),
        _reply("drop-reject", "cancel", "I do not maintain the rejection."),
        _preference("prefer", "I prefer the first option to the second."),
        _preference("prefer-equal", "I find the two options equally good."),
        Act(
            "ask",
            "query-ref",
            "What does anyone know for or against these?",
            fields=("about",),
            preconditions=(inquiry_is_on, new_questions, within_limits),
            response="tell",
            informs=Dialogue.ask,
        ),
        Act(
            "tell",
            "inform",
            "I hold these premises and rules.",
            fields=("because",),
            preconditions=(
                inquiry_is_on,
                can_be_told,
                new_testimony,
                bears_on_a_question,
                from_its_source,
                within_limits,
            ),
            commits=Dialogue.tell,
        ),
        Act(
            "survey",
            "query-ref",
            "What does anyone else know of these, for every candidate on a long list?",
            fields=("about",),
            preconditions=(inquiry_is_on, new_survey, within_limits),
            response="tell or poll",
            informs=Dialogue.survey,
        ),
        Act(
            "poll",
            "inform",
            "These are candidates, and I would place them so. It does not bind me.",
            fields=("scores",),
            optional=("about",),
            preconditions=(inquiry_is_on, changes_poll, within_limits),
            informs=Dialogue.take_poll,
        ),
        _position(
            "object",
            "reject-proposal",
            "I would rather we did nothing than any of these options.",
            "about",
            Dialogue.raise_objection,
        ),
        _position(
            "withdraw",
            "cancel",
            "I no longer object to these options.",
            "about",
            Dialogue.withdraw_objection,
        ),
        _position(
            "rank",
            "inform",
            "This is how I now rank the options, whatever I said before.",
            "order",
            Dialogue.rank,
        ),
        _position(
            "score",
            "inform",
            "These options are worth this much to me.",
            "scores",
            Dialogue.score,
            scores_count,
        ),
        Act("skip", "inform", "I end my turn.", optional=("forfeit",)),
    ),
    rules=(
        ProtocolRule("participants", "admission", "The listed agents take part, in that order."),
        ProtocolRule(
            "outcome",
            "win-and-loss",
            "An option is justifiable if its proposal is in, else invalid if its proposer dropped "
            "it, else defensible. The rule named by `outcome` picks the winner.",
        ),
        ProtocolRule(
            "objections",
            "win-and-loss",
            "An option cannot win if a majority objects to it, or an agent with a veto: one under "
            "`veto`, the `authority`, or anyone under `unanimous`. A tie goes to the option with "
            "fewer objections, and then to the earlier.",
        ),
        ProtocolRule(
            "quorum",
            "win-and-loss",
            "A dialogue that is over has an outcome only if `quorum` agents, and all with a veto, "
            "have ended a turn, other than by forfeit, since the winner last became justifiable "
            "and since the last move that asked or testified to anything; at the move limit, also "
            "since the last objection, withdrawal, ranking or score. A turn in which an agent "
            "spoke does not count if the agent later forfeits within its share of the moves.",
        ),
        ProtocolRule(
            "end", "termination", "The dialogue ends on one more skip in a row than it has agents."
        ),
    ),
)
