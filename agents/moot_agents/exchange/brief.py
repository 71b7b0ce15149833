"""One trader's mental state at the start (Definition 3.1)."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from pydantic import Field

import moot_agents
from moot_protocols import Model
from moot_protocols.exchange import Plan, Terms, reaches
from moot_protocols.exchange.resources import Goals, Resources, objects_in
from moot_protocols.logic import mentions
from moot_protocols.model import Misplaced, did_you_mean

_MAX_TYPOS = 5
"""Names of one kind to look up near misses for; each look-up reads every other name."""


class Weights(Model):
    """How the paper's agents rank proposals (section 5.3)."""

    utility: float = Field(0.5, ge=-1e15, le=1e15, description="The weight of gain in cost.")
    information: float = Field(0.5, ge=-1e15, le=1e15, description="The weight of what is new.")


class Brief(moot_agents.Brief):
    goals: Goals = Field((), description="What the agent must achieve: all of these.")
    has: Resources = Field((), description="Its objects and plans.")
    thinks_other_has: Resources = Field((), description="Perhaps wrongly.")
    thinks_other_wants: Goals = Field((), description="Perhaps wrongly.")
    weights: Weights = Field(Weights.model_construct(), description="For the paper's strategies.")

    def named_goals(self) -> set[str]:
        plans = (plan for plan in self.has + self.thinks_other_has if isinstance(plan, Plan))
        return {*self.goals, *self.thinks_other_wants, *(plan.conclusion for plan in plans)}

    def named_objects(self) -> Iterator[tuple[str, str, int]]:
        """Each name used as an object, with the key and the index at which it stands."""
        for key in ("has", "thinks_other_has"):
            for index, resource in enumerate(getattr(self, key)):
                for name in resource.conditions if isinstance(resource, Plan) else (resource,):
                    yield name, key, index

    def check(self, name: str, terms: Terms) -> None:
        goals = self.named_goals()
        for thing, key, index in self.named_objects():
            if thing in goals:
                raise Misplaced(_both(thing), key, index)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        if not self.goals:
            yield f"{name} has no goals, so it will agree to give anything that it has"
        elif reaches(set(self.has), self.goals):
            yield f"{name} can reach its goals alone, so it trades only to help"
        goals = {goal for brief in briefs.values() for goal in brief.named_goals()}
        yield from map(_both, dict.fromkeys(t for t, *_ in self.named_objects() if t in goals))

        held = {resource for brief in briefs.values() for resource in brief.has}
        plans = [plan for plan in held if isinstance(plan, Plan)]
        planned = {plan.conclusion for plan in plans}
        yield from _strays("nobody has a plan for the goal", self.goals, planned)
        needed = {thing for plan in plans for thing in plan.conditions}
        unheld = sorted(needed - held)
        for thing in islice(sorted(objects_in(self.has) - needed), _MAX_TYPOS):
            # Numbered names are alike by design.
            if not thing[-1].isdigit() and (meant := did_you_mean(thing, unheld)):
                yield f'no plan uses "{thing}"{meant}'

        if self.secret or terms.costs:
            known = goals | held | needed
            known.update(*(brief.thinks_other_has for brief in briefs.values()))
            if name == terms.agents[0]:
                yield from _strays("nobody mentions the priced resource", terms.costs, known)
            atoms = {atom for formula in known for atom in mentions(formula)}
            yield from _strays("nobody mentions the secret", sorted(self.secret_atoms), atoms)


def _both(name: str) -> str:
    return (
        f'"{name}" is used both as a goal and as an object; rename one, for a goal is only '
        "achieved, never held or needed by a plan"
    )


def _strays(complaint: str, names: Iterable[str], known: set[str]) -> Iterator[str]:
    # A price list may well cover plans that nobody knows.
    unknown = (name for name in names if name not in known and not isinstance(name, Plan))
    for name in islice(unknown, _MAX_TYPOS):
        yield f'{complaint} "{name}"{did_you_mean(name, sorted(known))}'
