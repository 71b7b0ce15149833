"""The acts and rules of an exchange."""

from collections.abc import Sequence

from moot_protocols import Act, Protocol, ProtocolRule, Sentence, rule
from moot_protocols.exchange.dialogue import Dialogue, content_of
from moot_protocols.exchange.kinds import KINDS
from moot_protocols.exchange.moves import CRITICISED, Move
from moot_protocols.exchange.phrases import accepts, listed, proposes
from moot_protocols.exchange.resources import MAX_GOALS, Goal, Plan, Resource, reaches
from moot_protocols.exchange.terms import Terms
from moot_protocols.exchange.view import View


@rule("critique", "locution")
def criticises_last_proposal(dialogue: Dialogue, move: Move) -> str | None:
    """A critique names only what the last proposal asked for (`cannot_give`), said that the
    speaker could use (`do_not_have`), or took for the speaker's goals (`not_my_goals`)."""
    critique, last = move.critique, dialogue.proposal
    if critique is None:
        return None
    for kind, part in CRITICISED.items():
        if denied := getattr(critique, kind):
            if last is None:
                return "there is no proposal yet to criticise."
            if stray := sorted(set(denied).difference(getattr(last, part))):
                answered = f'"{part}" of move {len(dialogue.moves)}'
                template = '"{}" answers {}, which does not name {}.'
                return Sentence(template, kind, answered, listed(stray, "or"))
    return None


def _flaw(
    received: Sequence[Resource],
    support: Sequence[Resource],
    goals: Sequence[Goal],
    parted_with: Sequence[Resource],
) -> str | None:
    """What is wrong with one side's justification. Definition 4.1 asks the same of both."""
    if not goals:
        return Sentence("it names {} for use, but no goal.", listed(support)) if support else None
    used = {*received, *support}
    if not reaches(used, goals):
        return Sentence(
            "{:clause} cannot be achieved with {}.", goals, listed([*received, *support])
        )
    if reaches(set(support), goals):
        return Sentence("{:clause} can be achieved with {} alone.", goals, listed(support))
    for resource in parted_with:
        if resource in used and not isinstance(resource, Plan):
            template = "{:clause} cannot be both handed over and used for {:clause}."
            return Sentence(template, resource, goals)
    return None


@rule("demand", "locution")
def demand_is_justified(dialogue: Dialogue, move: Move) -> str | None:
    """If given, `using` achieves `goals` with `get` and not without, and no object in either is
    given away (conditions 3, 5 and 7 of Definition 4.1)."""
    return _flaw(move.get, move.using, move.goals, move.give)


@rule("offer", "locution")
def offer_is_justified(dialogue: Dialogue, move: Move) -> str | None:
    """If given, `you_use` achieves `your_goals` with `give` and not without, and no object in
    either is asked for (conditions 4, 6 and 8 of Definition 4.1)."""
    return _flaw(move.give, move.you_use, move.your_goals, move.get)


@rule("consistency", "commitment")
def consistent(dialogue: Dialogue, move: Move) -> str | None:
    """An agent never says both that it has a resource (`give`, `using`) and that it lacks it
    (`get`, `cannot_give`, `do_not_have`), nor both states and disowns a goal."""
    said = dialogue.said[move.by]
    owned, lacked, disowned = move.owned, move.lacked, move.disowned
    for items, opposite_now, opposite_before, claim, opposite in (
        (owned, lacked, said.lacks, "has", "lacks"),
        (lacked, (), said.has, "lacks", "has"),
        (disowned, move.goals, said.wants, "does not want", "wants"),
        (move.goals, (), said.does_not_want, "wants", "does not want"),
    ):
        if not (items and (opposite_now or opposite_before)):
            continue
        now = set(opposite_now)
        for item in items:
            if item in opposite_before or item in now:
                when = f"move {opposite_before[item]}" if item in opposite_before else "this move"
                template = "{} says that it {} {:clause}, but by {} it {} that."
                return Sentence(template, move.by, claim, item, when, opposite)
    return None


@rule("repetition")
def not_repeated(dialogue: Dialogue, move: Move) -> str | None:
    """No agent makes the same utterance twice: the same proposal, reasons and critique."""
    earlier = dialogue.uttered.get(content_of(move))
    return f"move {earlier} was this very utterance." if earlier else None


@rule("goals")
def few_goals(dialogue: Dialogue, move: Move) -> str | None:
    """An agent states at most 200 goals in a dialogue."""
    if len({*dialogue.said[move.by].wants, *move.goals}) > MAX_GOALS:
        return f"{move.by} would have stated more than {MAX_GOALS} goals."
    return None


@rule("acceptable", "locution")
def acceptable(dialogue: Dialogue, move: Move) -> str | None:
    """There is a proposal to accept, and it does not ask for one of its speaker's stated goals."""
    if (last := dialogue.proposal) is None:
        return "there is no proposal yet to accept."
    if goals := [goal for goal in last.get if goal in dialogue.said[last.by].wants]:
        template = "move {} asks for {:clause}, and nobody can give a goal."
        return Sentence(template, len(dialogue.moves), goals)
    return None


@rule("can-give", "commitment")
def can_give(dialogue: Dialogue, move: Move) -> str | None:
    """An agent does not agree to give what it has said that it lacks."""
    lacks = dialogue.said[move.by].lacks
    for resource in dialogue.proposal.get if dialogue.proposal else ():
        if resource in lacks:
            template = "{} would give {:clause}, but by move {} it lacks that."
            return Sentence(template, move.by, resource, lacks[resource])
    return None


PROTOCOL = Protocol(
    name="exchange",
    summary="Two agents trade objects and plans, with reasons and critiques.",
    source="Pilotti, Casali and Chesñevar, Assessing communication strategies in "
    "argumentation-based negotiation agents equipped with belief revision",
    terms=Terms,
    move=Move,
    dialogue=Dialogue,
    view=View,
    stages={"opening": ("negotiating", "closed"), "negotiating": ("closed",), "closed": ()},
    acts=(
        Act(
            "propose",
            "propose",
            "I offer this for that, for these reasons; and your proposal got this wrong.",
            optional=tuple(KINDS),
            preconditions=(
                criticises_last_proposal,
                demand_is_justified,
                offer_is_justified,
                consistent,
                not_repeated,
                few_goals,
            ),
            response="propose, accept or withdraw",
            informs=Dialogue.table,
            commits=Dialogue.commit,
            label="Propose an exchange",
            phrase=proposes,
            kinds=KINDS,
            force="Offering",
        ),
        Act(
            "accept",
            "accept-proposal",
            "I agree to the last proposal.",
            preconditions=(acceptable, can_give),
            label="Accept",
            phrase=accepts,
            force="Agreeing",
        ),
        Act(
            "withdraw",
            "cancel",
            "I leave without a deal.",
            label="Leave with no deal",
            phrase="withdraws",
            force="Closing",
        ),
    ),
    rules=(
        ProtocolRule("participants", "admission", "Two agents alternate; the first listed starts."),
        ProtocolRule(
            "outcome",
            "win-and-loss",
            "An accepted proposal is the deal: its objects change hands and its plans are copied.",
        ),
        ProtocolRule(
            "end", "termination", "`accept` and `withdraw` end the dialogue. A forfeit withdraws."
        ),
    ),
)
