"""The acts of deliberation, and the protocol."""

from dataclasses import replace

from moot_protocols import Act, FieldKind, Protocol, ProtocolRule
from moot_protocols.declaration import Performative
from moot_protocols.deliberation import phrases
from moot_protocols.deliberation.advice import advice
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.discussion_rules import follows_a_move, is_a_sentence, new_sentence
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
from moot_protocols.deliberation.moves import ATTACKS, MAX_GRADE, Move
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
from moot_protocols.deliberation.tree_rules import (
    consistent_preference,
    defeats_target,
    fits_target,
    is_argument,
    not_circular,
    not_own_move,
    not_repeated,
    not_surrendered,
    one_proposal,
    relevant,
    responses,
    unique_proposal,
    within_limits,
)
from moot_protocols.deliberation.view import View

_CHALLENGING, _QUESTIONING, _RETRACTING = "Pure Challenging", "Pure Questioning", "Retracting"

_MOVE = FieldKind("move")
_PROPOSED = FieldKind("name", "many", "The options", lambda dialogue: dialogue.proposals)
_NAMED = FieldKind("name", "many", "The options", lambda dialogue: dialogue.inquiry.options)
_OPTION = replace(_NAMED, shape="one", label="The option")
_QUESTIONS = FieldKind("formula", "many", "What you ask about")
_COLUMNS = FieldKind("name", "many", "The columns")


def _reply(
    name: str,
    performative: Performative,
    meaning: str,
    label: str,
    phrase: phrases.Phrase,
    force: str = "Asserting",
    content: tuple[ProtocolRule, ...] = (),
    binding: tuple[ProtocolRule, ...] = (),
    **kinds: FieldKind,
) -> Act:
    """An attack or a surrender in a proposal's tree."""
    rules = (not_own_move, fits_target, *content, relevant, not_repeated, *binding, within_limits)
    attacks = name in ATTACKS
    return Act(
        name,
        performative,
        meaning,
        fields=("to", *kinds),
        preconditions=rules,
        response=responses(name) if attacks else "",
        informs=Dialogue.attack if attacks else None,
        commits=None if attacks else Dialogue.surrender,
        phrase=phrase,
        label=label,
        kinds={"to": _MOVE, **kinds},
        force=force,
    )


def _why() -> Act:
    """The rules of a tree do not apply to a `why` that questions an answer."""

    def in_trees(of: ProtocolRule) -> ProtocolRule:
        return replace(of, check=lambda d, m: None if d.questions_answer(m) else of.check(d, m))

    act = _reply(
        "why",
        "query-ref",
        "Why does this premise hold? Or, after an answer: why is that so of this option?",
        "Ask for the reason",
        phrases.why,
        _CHALLENGING,
        binding=(not_surrendered,),
        about=FieldKind("formula", label="What you question"),
    )
    rules = (*map(in_trees, act.preconditions[:-1]), questions_an_answer, within_limits)
    return replace(act, preconditions=rules, informs=Dialogue.question)


def _preference(name: str, meaning: str, label: str, template: str) -> Act:
    return Act(
        name,
        "inform",
        meaning,
        fields=("about",),
        preconditions=(consistent_preference, within_limits),
        commits=Dialogue.prefer,
        phrase=phrases.of_pair(template),
        label=label,
        kinds={"about": _PROPOSED},
    )


def _inquiry(*own: ProtocolRule) -> tuple[ProtocolRule, ...]:
    """The preconditions of an act that the paper does not have."""
    return inquiry_is_on, *own, within_limits


def _position(*own: ProtocolRule) -> tuple[ProtocolRule, ...]:
    return _inquiry(*own, names_proposals, changes_position)


def _reason(name: str, meaning: str, side: str) -> Act:
    return Act(
        name,
        "inform",
        meaning,
        fields=("about", "text"),
        preconditions=_inquiry(is_a_sentence, new_sentence),
        response="reply",
        informs=Dialogue.remark,
        phrase=f'gives a reason {side} {{about}}: "{{text}}"',
        label=f"Give a reason {side}",
        kinds={"about": _OPTION, "text": FieldKind("text", label="Your reason, in a sentence")},
    )


_PAPER = (
    Act(
        "propose",
        "propose",
        "This option should be taken.",
        fields=("about",),
        preconditions=(one_proposal, unique_proposal, within_limits),
        response=responses("propose"),
        informs=Dialogue.propose,
        phrase="proposes {about}",
        label="Propose an option",
        kinds={"about": FieldKind("name", label="The option", is_open=True)},
    ),
    _reply(
        "why-propose",
        "query-ref",
        "Why should the option be taken?",
        "Ask why",
        phrases.of_tree("asks why {:name} should be chosen"),
        _CHALLENGING,
    ),
    _reply(
        "reject",
        "reject-proposal",
        "The option should not be taken.",
        "Reject",
        phrases.of_tree("rejects {:name}"),
    ),
    _reply(
        "why-reject",
        "query-ref",
        "Why should the option not be taken?",
        "Ask why not",
        phrases.of_tree("asks why {:name} should be rejected"),
        _CHALLENGING,
    ),
    _reply(
        "argue",
        "inform",
        "The claim holds, for these reasons.",
        "Argue",
        phrases.argue,
        content=(is_argument, from_its_source, defeats_target),
        binding=(not_circular, not_surrendered),
        about=FieldKind("formula", label="Your claim"),
        because=FieldKind("formula", "many", "Your reasons"),
    ),
    _why(),
    _reply(
        "concede",
        "confirm",
        "I accept this claim or premise.",
        "Accept a point",
        phrases.concede,
        "Agreeing",
        about=FieldKind("formula", label="What you accept"),
    ),
    _reply(
        "retract",
        "inform",
        "I do not maintain the premise that was questioned.",
        "Take it back",
        phrases.retract,
        _RETRACTING,
    ),
    _reply(
        "drop-propose",
        "cancel",
        "I do not maintain the proposal.",
        "Give up the proposal",
        phrases.of_tree("drops the proposal of {:name}"),
        _RETRACTING,
    ),
    _reply(
        "drop-reject",
        "cancel",
        "I do not maintain the rejection.",
        "Give up the rejection",
        phrases.of_tree("drops the rejection of {:name}"),
        _RETRACTING,
    ),
    _preference(
        "prefer",
        "I prefer the first option to the second.",
        "Prefer one to another",
        "prefers {:name} to {:name}",
    ),
    _preference(
        "prefer-equal",
        "I find the two options equally good.",
        "Call two equal",
        "finds {:name} and {:name} equally good",
    ),
)

_SENTENCES = (
    _reason("support", "This sentence is a reason for the option.", "for"),
    _reason(
        "oppose", "This sentence is a reason against the option. It rules nothing out.", "against"
    ),
    Act(
        "question",
        "query-ref",
        "I ask this, in a sentence, perhaps about one option.",
        fields=("text",),
        optional=("about",),
        preconditions=_inquiry(is_a_sentence, new_sentence),
        response="reply",
        informs=Dialogue.remark,
        phrase=phrases.question,
        label="Ask a question",
        kinds={"text": FieldKind("text", label="Your question"), "about": _OPTION},
        force=_QUESTIONING,
    ),
    Act(
        "reply",
        "inform",
        "This sentence answers that move.",
        fields=("to", "text"),
        preconditions=_inquiry(follows_a_move, is_a_sentence, new_sentence),
        informs=Dialogue.remark,
        phrase=phrases.reply,
        label="Answer",
        kinds={"to": _MOVE, "text": FieldKind("text", label="Your answer")},
    ),
)

_INQUIRY = (
    Act(
        "ask",
        "query-ref",
        "What does anyone know for or against these?",
        fields=("about",),
        preconditions=_inquiry(new_questions),
        response="tell",
        informs=Dialogue.ask,
        phrase=phrases.ask,
        label="Ask what the others know",
        kinds={"about": _QUESTIONS},
        force=_QUESTIONING,
    ),
    Act(
        "tell",
        "inform",
        "I hold these premises and rules.",
        fields=("because",),
        preconditions=_inquiry(can_be_told, new_testimony, bears_on_a_question, from_its_source),
        commits=Dialogue.tell,
        phrase=phrases.tell,
        label="Tell what you know",
        kinds={"because": FieldKind("formula", "many", "What you tell")},
    ),
    Act(
        "recant",
        "inform",
        "I no longer hold these premises and rules.",
        fields=("because",),
        preconditions=_inquiry(can_be_told, was_witness),
        commits=Dialogue.recant,
        phrase=phrases.recant,
        label="Take back what you told",
        kinds={"because": FieldKind("formula", "many", "What you take back")},
        force=_RETRACTING,
    ),
    Act(
        "survey",
        "query-ref",
        "I have more options. Where would you place those named, and which others would you "
        "prefer? And what does anyone know of these questions, for all of them?",
        optional=("about",),
        preconditions=_inquiry(new_survey),
        response="poll, suggest or tell",
        informs=Dialogue.survey,
        phrase=phrases.survey,
        label="Ask about every candidate",
        kinds={"about": _QUESTIONS},
        force=_QUESTIONING,
    ),
    Act(
        "suggest",
        "request",
        "I might prefer these options. If they are on your list, name them.",
        fields=("digests",),
        preconditions=_inquiry(new_suggestion),
        response="ask",
        informs=Dialogue.suggest,
        phrase=phrases.suggest,
        label="Suggest options",
    ),
    Act(
        "poll",
        "inform",
        "I would place these options so, and no other above `rest`. It does not bind me.",
        optional=("scores", "rest", "about"),
        preconditions=_inquiry(changes_poll),
        informs=Dialogue.take_poll,
        phrase=phrases.poll,
        label="Place the candidates",
        kinds={
            "scores": replace(_NAMED, value="number", shape="each", label="Place of"),
            "about": replace(_NAMED, label="Those that you would object to"),
        },
    ),
)

_REQUIREMENTS = (
    Act(
        "require",
        "inform",
        "I have a requirement of this name.",
        fields=("text",),
        preconditions=_inquiry(may_require),
        commits=Dialogue.require,
        phrase='requires "{text}"',
        label="State a requirement",
        kinds={
            "text": FieldKind(
                "text",
                label="The name of your requirement",
                hint="Such as: within budget. You then say of each option whether it is met.",
            )
        },
    ),
    Act(
        "seek",
        "query-ref",
        "Who has these columns, or beliefs on these claims?",
        fields=("about",),
        optional=("optional",),
        preconditions=_inquiry(new_names),
        response="hold",
        informs=Dialogue.seek,
        phrase=phrases.seek,
        label="Ask who holds a column",
        kinds={"about": _COLUMNS},
        force=_QUESTIONING,
    ),
    Act(
        "hold",
        "inform",
        "I have these columns, or beliefs on these claims. With the cause `secret`, I answer "
        "tests of them but tell no value. If they are `optional`, an option may have no value.",
        fields=("about",),
        optional=("cause", "optional"),
        preconditions=_inquiry(holds_what_is_sought),
        commits=Dialogue.hold,
        phrase=phrases.hold,
        label="Say that you hold a column",
        kinds={"about": _COLUMNS},
    ),
    Act(
        "test",
        "query-if",
        "Is this so of each option? Or: what is its value?",
        fields=("text",),
        optional=("wants",),
        preconditions=_inquiry(has_a_holder),
        response="answer",
        informs=Dialogue.put_test,
        phrase=phrases.test,
        label="Put a test",
        kinds={"text": FieldKind("text", label="The test", hint="Such as: price <= 100")},
        force=_QUESTIONING,
    ),
    Act(
        "answer",
        "inform",
        "For these options the answer is yes, no or unknown; or these are the values.",
        fields=("to",),
        optional=("about", "result", "cause", "column", "given", "claims", "values", "rest"),
        preconditions=_inquiry(may_answer, fits_question, changes_answer),
        response="why",
        commits=Dialogue.answer,
        phrase=phrases.answer,
        label="Answer for the options",
        kinds={
            "to": _MOVE,
            "about": replace(_NAMED, label="For"),
            "result": FieldKind("text", "one", "Your answer", lambda _: ("yes", "no", "unknown")),
            "values": replace(_NAMED, shape="each", label="Value for"),
            "rest": FieldKind("number", label="The highest value of any other option"),
        },
    ),
)

_POSITIONS = (
    Act(
        "object",
        "reject-proposal",
        "I would rather we did nothing than any of these options.",
        fields=("about",),
        preconditions=_position(),
        commits=Dialogue.raise_objection,
        phrase=phrases.of_options("objects to {}"),
        label="Object to an option",
        kinds={"about": _PROPOSED},
        force="Disagreeing",
    ),
    Act(
        "withdraw",
        "cancel",
        "I no longer object to these options.",
        fields=("about",),
        preconditions=_position(),
        commits=Dialogue.withdraw_objection,
        phrase=phrases.of_options("no longer objects to {}"),
        label="Withdraw an objection",
        kinds={"about": _PROPOSED},
        force=_RETRACTING,
    ),
    Act(
        "rank",
        "inform",
        "This is how I now rank the options, whatever I said before.",
        fields=("order",),
        preconditions=_position(),
        commits=Dialogue.rank,
        phrase="ranks {order}",
        label="Rank the options",
        kinds={"order": replace(_PROPOSED, shape="ranking", label="Place of")},
    ),
    Act(
        "score",
        "inform",
        "These options are worth this much to me.",
        fields=("scores",),
        preconditions=_position(scores_count),
        commits=Dialogue.score,
        phrase=phrases.scores,
        label="Score the options",
        kinds={"scores": replace(_PROPOSED, value="number", shape="each", label="Score of")},
    ),
    Act(
        "grade",
        "inform",
        "These options tie. Each is so many tenths of the way to my best.",
        fields=("scores",),
        preconditions=_position(grades_in_range),
        commits=Dialogue.grade,
        phrase=phrases.scores,
        label="Grade the tie",
        kinds={
            "scores": FieldKind(
                "number",
                "each",
                f"Grade, from 0 to {MAX_GRADE}, of",
                Dialogue.winners,
                limits={"min": "0", "max": str(MAX_GRADE), "step": "1"},
            )
        },
    ),
)

_SKIP = Act(
    "skip",
    "inform",
    "I end my turn.",
    optional=("forfeit", "waiting"),
    preconditions=(has_cause_to_wait,),
    phrase=phrases.skip,
    label="End my turn",
)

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
    advice=advice,
    acts=(*_PAPER, *_SENTENCES, *_INQUIRY, *_REQUIREMENTS, *_POSITIONS, _SKIP),
    rules=(
        ProtocolRule("participants", "admission", "The listed agents take part, in that order."),
        ProtocolRule(
            "outcome",
            "win-and-loss",
            "An option is justifiable if its proposal is in, else invalid if its proposer dropped "
            "it, else defensible. From edition 2 a defensible option counts as justifiable if all "
            "whose challenges to it stand rank it first, alone, and each has voted since the "
            "dispute, or has only asked why and been answered in free text. The rule named by "
            "`outcome` picks the winner. If no vote that it reads has an option that can win, the "
            "options with a `support` are in the running, or all of them if there are none. "
            "Several of those give no decision, unless there is a mutual goal, a requirement, or "
            "an inquiry that led to a proposal or an objection. Without a vote, an option with an "
            "`oppose` never wins.",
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
            "answered, gave a reason or testified. At the move limit they must also have done so "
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
            "waiting starts the count again. With no mutual goal, and while nobody has asked, "
            "told, polled or required anything, it ends sooner: once one option leads, and every "
            "agent has voted, and has ended a turn since the last news. A vote is a ranking or, "
            "under `outcome: utility`, a score. Every move is news but a skip, ranking, score or "
            "grade with no `say`.",
        ),
    ),
)
