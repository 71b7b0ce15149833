"""The acts and rules of deliberation."""

from dataclasses import replace

from moot_protocols import Act, Protocol, ProtocolRule, rule
from moot_protocols.declaration import Performative, Update
from moot_protocols.deliberation.dialogue import MAX_DEPTH, Dialogue
from moot_protocols.deliberation.inquiry_rules import (
    bears_on_a_question,
    can_be_told,
    changes_poll,
    changes_position,
    from_its_source,
    grades_in_range,
    has_cause_to_wait,
    inquiry_is_on,
    names_proposals,
    new_questions,
    new_suggestion,
    new_survey,
    new_testimony,
    scores_count,
    was_witness,
)
from moot_protocols.deliberation.moves import ATTACKS, SURRENDERS, Move
from moot_protocols.deliberation.requirement_rules import (
    changes_answer,
    fits_question,
    has_a_holder,
    holds_what_is_sought,
    may_answer,
    may_require,
    new_names,
    questions_an_answer,
)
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
    """A reply is one of the responses to its target, and is about what the target offers. With
    no mutual goal, a proposal takes no reply."""
    if not 0 < (move.to or 0) <= len(dialogue.moves):
        return f"there is no move {move.to} to reply to."
    if move.to not in dialogue.nodes:
        return f"move {move.to} is a {dialogue.moves[(move.to or 0) - 1].act}, and takes no reply."
    if not dialogue.terms.goal:
        return "with no mutual goal an option needs no argument; to oppose it, object."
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
    if move.to in dialogue.nodes and dialogue.target(move).depth >= MAX_DEPTH:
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


def _why() -> Act:
    """The rules of a tree do not apply to a `why` that questions an answer."""

    def in_trees(of: ProtocolRule) -> ProtocolRule:
        return replace(of, check=lambda d, m: None if d.questions_answer(m) else of.check(d, m))

    meaning = "Why does this premise hold? Or, after an answer: why is that so of this option?"
    act = _reply("why", "query-ref", meaning, ("about",), (), (not_surrendered,))
    rules = (*map(in_trees, act.preconditions[:-1]), questions_an_answer, within_limits)
    return replace(act, preconditions=rules, informs=Dialogue.question)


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
        _why(),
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
            "recant",
            "inform",
            "I no longer hold these premises and rules.",
            fields=("because",),
            preconditions=(inquiry_is_on, can_be_told, was_witness, within_limits),
            commits=Dialogue.recant,
        ),
        Act(
            "survey",
            "query-ref",
            "I have more options. Where would you place those named, and which others would you "
            "prefer? And what does anyone know of these questions, for all of them?",
            optional=("about",),
            preconditions=(inquiry_is_on, new_survey, within_limits),
            response="poll, suggest or tell",
            informs=Dialogue.survey,
        ),
        Act(
            "suggest",
            "request",
            "I might prefer these options. If they are on your list, name them.",
            fields=("digests",),
            preconditions=(inquiry_is_on, new_suggestion, within_limits),
            response="ask",
            informs=Dialogue.suggest,
        ),
        Act(
            "poll",
            "inform",
            "I would place these options so, and no other above `rest`. It does not bind me.",
            optional=("scores", "rest", "about"),
            preconditions=(inquiry_is_on, changes_poll, within_limits),
            informs=Dialogue.take_poll,
        ),
        Act(
            "require",
            "inform",
            "I have a requirement of this name.",
            fields=("text",),
            preconditions=(inquiry_is_on, may_require, within_limits),
            commits=Dialogue.require,
        ),
        Act(
            "seek",
            "query-ref",
            "Who has these columns, or beliefs on these claims?",
            fields=("about",),
            optional=("optional",),
            preconditions=(inquiry_is_on, new_names, within_limits),
            response="hold",
            informs=Dialogue.seek,
        ),
        Act(
            "hold",
            "inform",
            "I have these columns, or beliefs on these claims. With the cause `secret`, I answer "
            "tests of them but tell no value. If they are `optional`, an option may have no value.",
            fields=("about",),
            optional=("cause", "optional"),
            preconditions=(inquiry_is_on, holds_what_is_sought, within_limits),
            commits=Dialogue.hold,
        ),
        Act(
            "test",
            "query-if",
            "Is this so of each option? Or: what is its value?",
            fields=("text",),
            optional=("wants",),
            preconditions=(inquiry_is_on, has_a_holder, within_limits),
            response="answer",
            informs=Dialogue.put_test,
        ),
        Act(
            "answer",
            "inform",
            "For these options the answer is yes, no or unknown; or these are the values.",
            fields=("to",),
            optional=("about", "result", "cause", "column", "given", "claims", "values", "rest"),
            preconditions=(inquiry_is_on, may_answer, fits_question, changes_answer, within_limits),
            response="why",
            commits=Dialogue.answer,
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
        _position(
            "grade",
            "inform",
            "These options tie. Each is so many tenths of the way to my best.",
            "scores",
            Dialogue.grade,
            grades_in_range,
        ),
        Act(
            "skip",
            "inform",
            "I end my turn.",
            optional=("forfeit", "waiting"),
            preconditions=(has_cause_to_wait,),
        ),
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
            "An option cannot win if a majority objects to it, or an agent with a veto. Everyone "
            "has one, unless `veto` says otherwise; the `authority` always has, and so has "
            "everyone under `unanimous`. Nor can it win until each requirement is answered yes "
            "for it, and each name that is sought and not optional is held. A tie goes to the "
            "option with fewer objections, then to the higher sum of grades, and then to the "
            "first name in alphabetical order; in edition 1, to the earlier proposal.",
        ),
        ProtocolRule(
            "quorum",
            "win-and-loss",
            "A dialogue that is over has an outcome only if `quorum` agents, and all who have a "
            "veto by name or by the outcome rule, have ended a turn, neither waiting nor by "
            "forfeit, since the winner last became justifiable and since the last move that asked, "
            "answered or testified to anything. At the move limit they must also have done so "
            "since the last objection, withdrawal, ranking, score or grade. From edition 2 that "
            "holds after a tie too, a poll or a suggestion counts as testimony, and in a finished "
            "dialogue each rival counts as the winner does. A turn in which an agent spoke does "
            "not count if the agent later forfeits within its share of the moves, and no turn "
            "counts if it later waits.",
        ),
        ProtocolRule(
            "end",
            "termination",
            "The dialogue ends on one more skip in a row than it has agents. A skip that is "
            "waiting starts the count again.",
        ),
    ),
)
