"""One trader's mental state at the start (Definition 3.1)."""

from collections.abc import Iterator, Mapping

from pydantic import Field

from moot_agents.hearsay.brief import TrustingBrief
from moot_agents.hints import Hint, Vocabulary, scope
from moot_agents.knowledge.secrets import idle_secrets
from moot_protocols import Model
from moot_protocols.exchange import Plan, Terms, reaches
from moot_protocols.exchange.resources import Goals, Resources, objects_in
from moot_protocols.logic import mentions
from moot_protocols.model import Misplaced


class Weights(Model):
    """How the paper's agents rank proposals (section 5.3)."""

    utility: float = Field(0.5, ge=-1e15, le=1e15, description="The weight of gain in cost.")
    information: float = Field(0.5, ge=-1e15, le=1e15, description="The weight of what is new.")


class Brief(TrustingBrief):
    """What one trader wants and has, and what it believes of the other."""

    goals: Goals = Field((), description="What the agent must achieve: all of these.")
    has: Resources = Field((), description="Its objects and plans.")
    thinks_other_has: Resources = Field((), description="What it believes the other has.")
    thinks_other_wants: Goals = Field((), description="What it believes the other wants.")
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
        yield from self._typos(name, terms, briefs, goals)
        own = *self.goals, *self.has, *self.thinks_other_has, *self.thinks_other_wants, *terms.costs
        yield from idle_secrets(name, self, (atom for formula in own for atom in mentions(formula)))

    def _typos(
        self, name: str, terms: Terms, briefs: Mapping[str, "Brief"], goals: set[str]
    ) -> Iterator[Hint]:
        partial = len(briefs) < len(terms.agents)
        here = scope(partial)
        held = {resource for brief in briefs.values() for resource in brief.has}
        if partial:  # the other's brief is not at hand, so go by what this agent believes of it
            held.update(self.thinks_other_has)
        plans = [plan for plan in held if isinstance(plan, Plan)]
        planned = Vocabulary((plan.conclusion for plan in plans), partial)
        for goal, guess in planned.strays(self.goals):
            text = f'nobody{here} has a plan for the goal "{goal}"{guess}'
            yield Hint(text, "agents", name, "goals", item=goal)
        needed = {thing for plan in plans for thing in plan.conditions}
        # Names that end in a digit, such as o1 and o2, are alike without being typos.
        spare = sorted(thing for thing in objects_in(self.has) - needed if not thing[-1].isdigit())
        for thing, guess in Vocabulary(needed - held, partial).strays(spare):
            if guess:
                text = f'no plan{here} uses "{thing}"{guess}'
                yield Hint(text, "agents", name, "has", item=thing)
        if terms.costs and name == next(iter(briefs)):
            known = goals.union(held, needed, *(b.thinks_other_has for b in briefs.values()))
            # A price list may well cover plans that nobody knows.
            priced = (thing for thing in terms.costs if not isinstance(thing, Plan))
            for thing, guess in Vocabulary(known, partial).strays(priced):
                text = f'nobody{here} mentions the priced resource "{thing}"{guess}'
                yield Hint(text, "costs", item=thing)


def _both(name: str) -> str:
    return (
        f'"{name}" is used both as a goal and as an object; rename one, for a goal is only '
        "achieved, never held or needed by a plan"
    )
