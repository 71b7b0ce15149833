"""The acts and rules of planning."""

from moot_protocols import Act, Protocol, ProtocolRule, Sentence, rule
from moot_protocols.declaration import Performative
from moot_protocols.logic import atom_of
from moot_protocols.planning import kinds
from moot_protocols.planning.dialogue import Dialogue
from moot_protocols.planning.game import ASKS, MAX_DEFERRALS, TELLS
from moot_protocols.planning.moves import Move
from moot_protocols.planning.phrases import does, phrase, worded
from moot_protocols.planning.steps import Step
from moot_protocols.planning.terms import Terms
from moot_protocols.planning.view import View
from moot_protocols.prose import counted, listing

_FORCES = {
    "inform": "Asserting",
    "propose": "Offering",
    "request": "Requesting",
    "query-if": "Pure Questioning",
}


def _step(dialogue: Dialogue, move: Move) -> Step:
    step = dialogue.step(move)
    assert step, "the rule on the subject or the plan is checked first"
    return step


@rule("closing")
def closing_comes_last(dialogue: Dialogue, move: Move) -> str | None:
    """`disclose` is the only move once the plan is over, and is not made before."""
    over = dialogue.position.speaker is None
    if over == (move.act == "disclose"):
        return None
    return "the plan is over, and only disclose is left." if over else "the plan is not over yet."


@rule("duty", "commitment")
def duty_is_met(dialogue: Dialogue, move: Move) -> str | None:
    """The move after a `request` is the requested act, and the move after `ask-forced` tells the
    fact. The only other choice is `refuse`, which answers nothing else."""
    duty = dialogue.position.duty
    if duty is None:
        return "there is no request to refuse." if move.act == "refuse" else None
    if move.act == "refuse" or dialogue.step(move) in duty.content:
        return None
    return Sentence("{} must {: or}.", move.by, [*map(worded, duty.content), "refuse"])


@rule("subject", "locution")
def fit_subject(dialogue: Dialogue, move: Move) -> str | None:
    """An agent tells facts that it holds and asks about one that its partner holds. It proposes
    an act that opens the domain plan, and requests such an act of its partner's."""
    if dialogue.step(move):
        return None
    subjects = [*filter(None, dialogue.game.subjects(dialogue.seat, move.act))]
    if move.act == "tell":
        template = "tell gives one value each for two or more facts; {} holds {:quoted}."
        return Sentence(template, move.by, subjects)
    template = "{}'s {} can be about {:quoted or}, not {:quoted}."
    return Sentence(template, move.by, move.act, subjects, move.about)


@rule("talk")
def talk_is_open(dialogue: Dialogue, move: Move) -> str | None:
    """A negotiation act is one of `acts`, unless it is owed as an answer. It comes before the
    domain plan and within `lookahead` acts, where a question leaves room for its answer."""
    position, step, settings = dialogue.position, _step(dialogue, move), dialogue.terms.settings
    if position.duty:
        return None
    if not dialogue.game.is_offered(step):
        return f"the terms offer {listing(dict.fromkeys(('pass', *settings.acts)))} only."
    if position.has_time_for(step):
        return None
    if dialogue.outcome():
        return "the domain plan has started, so the talk is over."
    lacking = "an answer" if position.talk else "another"
    return f"the talk holds {counted(settings.lookahead, 'act')}, with no room for {lacking}."


@rule("news")
def is_news(dialogue: Dialogue, move: Move) -> str | None:
    """A belief that has been told is not told or asked about again."""
    position, step = dialogue.position, _step(dialogue, move)
    if position.is_news(step):
        return None
    told = (claim for claim in position.told if {claim, ~claim} & step.needs)
    fact = move.about or atom_of(dialogue.game.facts.literals(told)[0])
    return Sentence("whether {:quoted} holds has been told already.", fact)


@rule("plan", "locution")
def follows_plan(dialogue: Dialogue, move: Move) -> str | None:
    """A domain act is the speaker's to do, and comes next in some decomposition of the plan."""
    if dialogue.step(move):
        return None
    own = [step.about for step in dialogue.position.plan.steps if step.by == dialogue.seat]
    template = "here the plan lets {} do {:quoted or}, not {:quoted}."
    return Sentence(template, move.by, own, move.about)


@rule("precondition", "commitment")
def precondition_can_hold(dialogue: Dialogue, move: Move) -> str | None:
    """An act that is done, proposed or requested has no precondition that the public record
    denies. A precondition on which the actor holds no belief must be on that record."""
    position, step = dialogue.position, _step(dialogue, move)
    acts = step.content or (step,)
    if any(map(position.allows, acts)):
        return None
    denied = [claim for claim in acts[0].needs | acts[0].hearsay if position.shows(~claim)]
    unheard = [claim for claim in acts[0].hearsay if not position.shows(claim)]
    needs, verb = (
        dialogue.game.facts.literals(denied or unheard),
        "denies" if denied else "does not show",
    )
    return Sentence("{:quoted} needs {:quoted}, which the record {}.", move.about, needs, verb)


@rule("stop")
def talk_is_over(dialogue: Dialogue, move: Move) -> str | None:
    """`stop` is open once the talk is over."""
    return "the talk is still open; pass instead." if dialogue.position.talk else None


@rule("deferral")
def partner_can_act(dialogue: Dialogue, move: Move) -> str | None:
    """Once the talk is over, `defer` hands the turn to a partner that the record allows an act.
    It is free, and is made at most three times in a row."""
    position = dialogue.position
    if position.talk:
        return "the talk is still open; pass instead."
    if not position.has_act(1 - dialogue.seat):
        return f"the plan has no act for {dialogue.terms.other(move.by)} here."
    if position.deferrals == MAX_DEFERRALS:
        return f"the turn has been handed over {MAX_DEFERRALS} times; act or stop."
    return None


@rule("disclosure", "locution")
def discloses_what_is_owed(dialogue: Dialogue, move: Move) -> str | None:
    """A closing move gives one value each for facts that its speaker holds, on which the reward
    depends and the record is silent. It may leave any out."""
    owed = dialogue.game.facts.literals(dialogue.owed(dialogue.seat))
    atoms = list(map(atom_of, move.facts))
    for literal, atom in zip(move.facts, atoms, strict=True):
        if atom not in owed:
            return Sentence("{} is to disclose {:quoted}, not {:quoted}.", move.by, owed, literal)
        if atoms.count(atom) > 1:
            return Sentence("{:quoted} is given as both true and false.", atom)
    return None


def _talk(
    name: str, performative: Performative, meaning: str, label: str, says: str, response: str = ""
) -> Act:
    is_of_fact = name in TELLS or name in ASKS
    content = is_news if is_of_fact else precondition_can_hold
    return Act(
        name,
        performative,
        meaning,
        fields=("about",),
        preconditions=(fit_subject, talk_is_open, content),
        response=response,
        informs=Dialogue.take_step,
        label=label,
        phrase=phrase(says),
        kinds={"about": kinds.subject(name, "The fact" if is_of_fact else "The act")},
        force=_FORCES[performative],
    )


PROTOCOL = Protocol(
    name="planning",
    summary="Two agents talk, at a price for each act, and then carry out a joint plan.",
    source="McEleney, A Planner for Efficient Dialogues",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
    stages={"talking": ("acting", "closed"), "acting": ("closed",), "closed": ()},
    acts=(
        Act(
            "pass",
            "inform",
            "I have nothing to say.",
            preconditions=(talk_is_open,),
            informs=Dialogue.take_step,
            label="Pass",
            phrase="passes",
            force="Passing",
        ),
        _talk(
            "tell-true",
            "inform",
            "I believe this fact.",
            "Say that it is so",
            "tells {partner} {beliefs}",
        ),
        _talk(
            "tell-false",
            "inform",
            "I believe that this fact is false.",
            "Say that it is not so",
            "tells {partner} {beliefs}",
        ),
        _talk(
            "propose",
            "propose",
            "I would open the plan with this act.",
            "Propose",
            "proposes {about:clause}",
        ),
        _talk(
            "request",
            "request",
            "Open the plan with this act.",
            "Request",
            "requests {about:quoted} of {partner}",
            "do or refuse",
        ),
        _talk(
            "ask-forced",
            "query-if",
            "Tell me this fact.",
            "Ask, and demand an answer",
            "asks whether {about:clause}, and {partner} must answer",
            "tell-true, tell-false or refuse",
        ),
        _talk(
            "ask-autonomous",
            "query-if",
            "I would like to be told this fact.",
            "Ask, and leave the answer to them",
            "asks whether {about:clause}, if {partner} thinks it worth answering",
            "any move",
        ),
        Act(
            "refuse",
            "refuse",
            "I cannot or will not do as asked.",
            informs=Dialogue.take_step,
            label="Refuse",
            phrase="refuses",
            force="Disagreeing",
        ),
        Act(
            "do",
            "inform",
            "I carry out this act of the domain plan.",
            fields=("about",),
            preconditions=(follows_plan, precondition_can_hold),
            informs=Dialogue.take_step,
            label="Do",
            phrase=does,
            force="Acting",
            kinds={"about": kinds.ACT},
        ),
        Act(
            "defer",
            "inform",
            "I leave the next act of the domain plan to you.",
            preconditions=(partner_can_act,),
            informs=Dialogue.take_step,
            label="Leave the next act to them",
            phrase=phrase("leaves the next act to {partner}"),
            force="Passing",
        ),
        Act(
            "stop",
            "cancel",
            "The plan ends here, whether or not it is complete.",
            preconditions=(talk_is_over,),
            informs=Dialogue.take_step,
            label="End the plan",
            phrase="ends the plan",
            force="Closing",
        ),
        # After the other acts, since a list of legal moves can hold thousands of these.
        Act(
            "tell",
            "inform",
            "I believe each of these. It costs as much as telling them one by one.",
            fields=("facts",),
            preconditions=(fit_subject, talk_is_open, is_news),
            informs=Dialogue.take_step,
            label="Tell several facts",
            phrase=phrase("tells {partner} {beliefs}"),
            kinds={"facts": kinds.FACTS},
        ),
        Act(
            "disclose",
            "inform",
            "These are the facts that the reward depends on, as they stood at the start.",
            optional=("facts",),
            preconditions=(discloses_what_is_owed,),
            informs=Dialogue.close,
            label="Disclose",
            phrase=phrase("discloses {beliefs}"),
            kinds={"facts": kinds.FACTS},
        ),
    ),
    rules=(
        ProtocolRule(
            "participants",
            "admission",
            "Two agents take turns, the first listed first. Once the talk is over, the turn "
            "skips an agent that has no act to do, and one that has may `defer`.",
        ),
        closing_comes_last,
        duty_is_met,
        ProtocolRule(
            "utility",
            "win-and-loss",
            "The agents share the rewards of the acts done, less the cost of every move. A fact "
            "that is not disclosed counts at its worst.",
        ),
        ProtocolRule(
            "end",
            "termination",
            "The plan is over on `stop`, or when the record allows no further act. The dialogue "
            "ends once each agent with a fact to disclose has made its closing move.",
        ),
    ),
)
