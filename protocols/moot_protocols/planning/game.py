"""The public game: which steps are open where. The referee and the planner both walk it."""

from collections.abc import Iterator
from math import fsum
from typing import NamedTuple

from moot_protocols.logic import atom_of, mentions
from moot_protocols.planning.facts import NOTHING, Claims, Facts, believed, overwritten
from moot_protocols.planning.repertoire import REFUSAL_COST, meaning
from moot_protocols.planning.settings import Settings
from moot_protocols.planning.steps import Choice, Step

TELLS = ("tell-true", "tell-false")
ASKS = ("ask-forced", "ask-autonomous")

MAX_DEFERRALS = 3
"""Deferrals in a row: one by each agent, and a third in case the first agent cannot act."""


class Position(NamedTuple):
    """All that is public and bears on what can happen next."""

    plan: Choice
    """What remains of the domain plan."""
    speaker: int | None
    """None once the plan is over."""
    talk: int
    """How many negotiation acts may still be made."""
    told: Claims
    """What preconditions have revealed of the beliefs that the agents started with."""
    made: Claims
    """Common knowledge and the effects of acts, which overrule those beliefs."""
    duty: Step | None = None
    """The request or forced question that the speaker must answer."""
    proposal: Step | None = None
    """The proposal that a hearer under `revision: pruning` follows."""
    deferrals: int = 0
    """How often the turn has been handed over since the last domain act."""

    def shows(self, claim: int) -> bool:
        """Whether the public record says that a claim holds now."""
        return claim in self.made or (claim in self.told and ~claim not in self.made)

    def allows(self, step: Step) -> bool:
        """Whether the record denies none of a step's `needs`, and shows all its `hearsay`."""
        for claim in step.needs:
            if self.shows(~claim):
                return False
        return all(map(self.shows, step.hearsay))

    def has_time_for(self, step: Step) -> bool:
        """Whether enough turns of talk are left for an act, and for its answer if it asks."""
        return self.talk > (step.act in ASKS)

    def is_news(self, step: Step) -> bool:
        """Whether nothing that a negotiation act tells or asks is on the record yet."""
        topics = step.needs if step.topic is None else (step.topic,)
        return not any(topic in self.told or ~topic in self.told for topic in topics)

    def has_act(self, seat: int) -> bool:
        """Whether the record allows an agent any next act of the domain plan."""
        return any(step.by == seat and self.allows(step) for step in self.plan.steps)

    def is_feasible(self, step: Step) -> bool:
        """Whether the record allows what a step proposes or asks for."""
        return not step.content or any(map(self.allows, step.content))


class Game:
    """The steps of one domain under its settings, and the position that each leads to."""

    def __init__(self, facts: Facts, plan: Choice, settings: Settings) -> None:
        self.facts = facts
        self.settings = settings
        refusal = settings.costs.get("refuse", REFUSAL_COST)
        self._refuse = [Step(seat, "refuse", cost=refusal) for seat in (0, 1)]
        self._stop = [Step(seat, "stop") for seat in (0, 1)]
        self.defer = [Step(seat, "defer") for seat in (0, 1)]
        self._tellings: dict[Claims, Step] = {}
        self._plan = plan
        self.talk: dict[tuple[int, str, str | None], Step] = {}
        """Every negotiation act by seat, act and subject, in the order that breaks ties."""
        for act in ("pass", *TELLS, "propose", "request", *ASKS):
            for seat in (0, 1):
                for about in self.subjects(seat, act):
                    self.talk[seat, act, about] = self._negotiation(seat, act, about)
        self.repertoire = [
            [step for step in self.talk.values() if step.by == seat and self.is_offered(step)]
            for seat in (0, 1)
        ]
        self.start = self.handed_to(0, Position(plan, 0, settings.lookahead, NOTHING, facts.given))

    def subjects(self, seat: int, act: str) -> list[str | None]:
        """What one agent's negotiation act can be about."""
        if _family(act) == "tell" or act in ASKS:
            return list(self.facts.held[1 - seat if act in ASKS else seat])
        openings = (s.about for s in self._plan.steps if act == "propose" or s.by != seat)
        return [None] if act == "pass" else list(dict.fromkeys(openings))

    def is_offered(self, step: Step) -> bool:
        """Whether the settings let an agent make this negotiation act of its own accord."""
        return step.act == "pass" or _family(step.act) in self.settings.acts

    def _negotiation(self, seat: int, act: str, about: str | None) -> Step:
        said, costs = meaning(act), self.settings.costs
        cost = next(
            (costs[k] for k in (act, _family(act), said.primitive) if k in costs), said.cost
        )
        needs, topic = NOTHING, None
        if said.beliefs or said.answers:
            assert about
            topic = self.facts.claim(seat if said.beliefs else 1 - seat, about)
            needs = frozenset(topic if believed(p) == "P" else ~topic for p in said.beliefs)
            content = [self.talk[1 - seat, answer, about] for answer in said.answers]
        else:
            content = [step for step in self._plan.steps if step.about == about]
        binding = said.primitive == "request"
        content = [step for step in content if step.by != seat or not binding]
        return Step(
            seat,
            act,
            about,
            cost,
            needs,
            topic=topic,
            content=tuple(content),
            binding=binding,
            intended=said.intended,
        )

    def telling(self, seat: int, claims: Claims) -> Step:
        """The step that tells some of an agent's beliefs at once, for the price of each."""
        if claims not in self._tellings:
            literals = tuple(self.facts.literals(claims))
            parts = [
                self.talk[seat, TELLS[fact.startswith("~")], atom_of(fact)] for fact in literals
            ]
            cost = fsum(part.cost for part in parts)
            together = Step(seat, "tell", cost=cost, needs=claims, facts=literals)
            self._tellings.setdefault(claims, parts[0] if len(parts) == 1 else together)
        return self._tellings[claims]

    def steps(self, position: Position) -> Iterator[Step]:
        """What the speaker may do, other than `decline` and `telling`: domain acts first."""
        speaker = position.speaker
        assert speaker is not None
        if position.duty:
            yield from filter(position.allows, position.duty.content)
            return
        for step in position.plan.steps:
            if step.by == speaker and position.allows(step):
                yield step
        if position.talk:
            for step in self.repertoire[speaker]:
                if (
                    position.is_news(step)
                    and position.has_time_for(step)
                    and position.is_feasible(step)
                ):
                    yield step
        elif position.deferrals < MAX_DEFERRALS and position.has_act(1 - speaker):
            yield self.defer[speaker]

    def decline(self, position: Position) -> Step:
        """The speaker's way of doing nothing, which is always legal: refuse, pass or stop."""
        seat = position.speaker
        assert seat is not None
        if position.duty:
            return self._refuse[seat]
        return self.talk[seat, "pass", None] if position.talk else self._stop[seat]

    def mentioned(self, position: Position, step: Step) -> Iterator[str]:
        """The atoms that a step names, or puts on the record as its precondition."""
        for formula in (step.about, *self.facts.literals(step.needs - position.made)):
            yield from mentions(formula) if formula else ()

    def after(self, position: Position, step: Step) -> Position:
        """The position that a step leads to."""
        plan, _, talk, told, made, _, proposal, deferrals = position
        if step.act == "defer":
            return position._replace(speaker=1 - step.by, deferrals=deferrals + 1)
        if step.needs:
            told = told | (step.needs - made)
        if step.act == "stop":
            return Position(plan, None, 0, told, made)
        if step.then:
            done = Position(step.then, None, 0, told, overwritten(made, step.effects))
            return self.handed_to(1 - step.by, done)
        # The first proposal of a domain act stands; a later one does not replace it.
        if step.content and not step.binding:
            proposal = proposal if proposal and proposal.act == "propose" else step
        duty = step if step.binding else None
        said = Position(plan, 1 - step.by, max(talk - 1, 0), told, made, duty, proposal)
        return said if said.talk or duty else self.handed_to(1 - step.by, said)

    def handed_to(self, seat: int, position: Position) -> Position:
        """Give an agent the turn or, if the talk is over and it has no act, its partner."""
        speaker = seat if position.talk else next(filter(position.has_act, (seat, 1 - seat)), None)
        return Position(position.plan, speaker, *position[2:])


def _family(act: str) -> str:
    """The name under which the settings offer an act."""
    return "tell" if act in TELLS else act
