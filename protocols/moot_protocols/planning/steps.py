"""The edges of the game tree, compiled from the plan rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from moot_protocols.logic import Literal, atom_of
from moot_protocols.model import Misplaced
from moot_protocols.planning.facts import NOTHING, Claims, Facts, believed
from moot_protocols.planning.plan_rules import Action, Plan


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """An act by one of the two agents, who is given by its seat: 0 or 1."""

    by: int
    act: str
    about: str | None = None
    cost: float = 0
    needs: Claims = NOTHING
    """The precondition on the actor's own beliefs, which the act therefore reveals."""
    hearsay: Claims = NOTHING
    """The rest of the precondition, which must be on the public record."""
    effects: Claims = NOTHING
    rewards: tuple[tuple[Claims, float], ...] = ()
    """Each amount, after the condition on which it is earned."""
    then: "Choice | None" = None
    """For a domain act, what remains of the plan."""
    topic: int | None = None
    """The variable that is told or asked about."""
    content: tuple["Step", ...] = ()
    """The steps, any one of which would do what is proposed, requested or asked."""
    binding: bool = False
    """Whether the partner must do one of those steps next, or refuse."""
    intended: bool = False
    """Whether the precondition is that the speaker intends the content."""
    facts: tuple[Literal, ...] = ()
    """For a `tell` of several beliefs, what is told."""

    def __str__(self) -> str:
        return f"{self.act} {self.about or ', '.join(self.facts)}".rstrip()


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    """A point in the domain plan."""

    steps: tuple[Step, ...]
    complete: bool
    """Whether the acts so far make a whole plan."""
    assured: bool
    """Whether the plan can be completed from here by acts that have no precondition."""
    relevant: Claims
    """Both values of each variable that the rest of the plan depends on."""
    preconditions: Claims
    """The part of `relevant` that some precondition mentions."""
    estimated: Claims
    """The part of `relevant` that an agent must estimate, as it chooses without knowing it."""
    choosers: frozenset[int]
    """The seats that have a choice anywhere in the rest of the plan."""
    size: int
    """The number of nodes in the tree from here."""


def plan_tree(plans: Iterable[Plan], agents: Sequence[str], facts: Facts) -> Choice:
    """Merge plans that start alike. The partner sees only acts, not the rules behind them."""
    shared: dict[tuple[Plan, ...], Choice] = {}

    def merge(plans: tuple[Plan, ...]) -> Choice:
        if plans in shared:
            return shared[plans]
        branches: dict[tuple[int, str], tuple[Action, list[Plan]]] = {}
        for plan in filter(None, plans):
            action = plan[0]
            for seat in [agents.index(action.by)] if action.by else (0, 1):
                first, rests = branches.setdefault((seat, action.name), (action, []))
                if first != action:
                    raise Misplaced(
                        f'two plans reach "{action.name}" by the same acts, but the rules above '
                        "it give it different conditions or results; put those on acts that differ",
                        "rules",
                    )
                rests.append(plan[1:])
        steps = tuple(
            _step(seat, action, merge(tuple(rests)), facts)
            for (seat, _), (action, rests) in branches.items()
        )
        shared[plans] = _choice(steps, () in plans, facts)
        return shared[plans]

    return merge(tuple(plans))


def _choice(steps: tuple[Step, ...], complete: bool, facts: Facts) -> Choice:
    rests = [step.then for step in steps if step.then]
    needed = NOTHING.union(*(step.needs | step.hearsay for step in steps))
    mentioned = needed.union(*(when for step in steps for when, _ in step.rewards))
    relevant = mentioned.union((~c for c in mentioned), *(rest.relevant for rest in rests))
    seats = frozenset(() if _is_foregone(steps, complete) else (step.by for step in steps))
    unknown = frozenset(claim for claim in relevant if seats - {facts.holder(claim)})
    return Choice(
        steps,
        complete,
        complete or any(s.then and s.then.assured and not s.needs | s.hearsay for s in steps),
        relevant,
        preconditions=needed.union((~c for c in needed), *(rest.preconditions for rest in rests)),
        estimated=unknown.union(*(rest.estimated for rest in rests)),
        choosers=seats.union(*(rest.choosers for rest in rests)),
        size=1 + sum({step.about: step.then.size for step in steps if step.then}.values()),
    )


def _is_foregone(steps: tuple[Step, ...], complete: bool) -> bool:
    """Whether there is one act here, which its actor does if it can, whatever else it believes."""
    if len(steps) != 1:
        return False
    (step,) = steps
    assert step.then
    if not complete:  # the actor may stop instead, if the plan could not be finished anyway
        return step.then.assured
    least = sum(min(amount, 0) if when else amount for when, amount in step.rewards)
    return least >= step.cost and not step.then.steps


def _step(seat: int, action: Action, then: Choice, facts: Facts) -> Step:
    claims = frozenset(facts.claim(seat, believed(p)) for p in action.precondition)
    if clash := facts.literals(claim for claim in claims if ~claim in claims and claim >= 0):
        cause = f'with the rules above it, "{action.name}" needs both {clash[0]} and ~{clash[0]}'
        raise Misplaced(cause, "rules", action.name.partition("(")[0])
    needs = frozenset(claim for claim in claims if facts.holder(claim) == seat)
    # A physical precondition is seen to hold, so it changes the mind of a partner who doubted it.
    physical = (believed(p) for p in action.precondition if not atom_of(p).startswith("bel("))
    seen = [literal for literal in physical if all(atom_of(literal) in h for h in facts.held)]
    rewards = tuple(
        (frozenset(facts.claim(seat, believed(literal)) for literal in when), amount)
        for when, amount in action.rewards
    )
    return Step(
        seat,
        "do",
        action.name,
        action.cost,
        needs=needs,
        hearsay=claims - needs,
        effects=facts.for_all([*seen, *map(believed, action.effects)]),
        rewards=rewards,
        then=then,
    )
