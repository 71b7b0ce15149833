"""An exchange at a glance: what each side gave and can now do, or what stood in the way."""

from collections.abc import Iterator

from moot_protocols import Sentence, Table
from moot_protocols.exchange.dialogue import Dialogue
from moot_protocols.exchange.moves import Move
from moot_protocols.exchange.phrases import listed, worded
from moot_protocols.exchange.resources import Plan, Resource, objects_in
from moot_protocols.phrasing import capped, own_words, stand_ins
from moot_protocols.prose import counted
from moot_protocols.view import Block
from moot_protocols.words import Words

_MOST_NAMED = 3
_UNSAID = "did not say"
_KEPT = "{0} has {1}, but did not offer that"


def overview(dialogue: Dialogue, words: Words) -> Iterator[Block]:
    """Goes by what each agent has said of itself, which the referee cannot check."""
    moves, agents = dialogue.moves, dialogue.terms.agents
    yield words.say(_answer(dialogue))
    if dialogue.finished:
        yield from own_words(moves[-1])
    yield from stand_ins(moves)
    if deal := dialogue.deal:
        columns = ["Who", "Gives", "Can then achieve, by its own word"]
        rows: list[list[str]] = [
            [a, listed(deal.given_by(a)), _achieved(dialogue, deal, a)] for a in agents
        ]
        if dialogue.terms.costs:
            columns.insert(2, "Its public cost")
            for agent, row in zip(agents, rows, strict=True):
                row.insert(2, f"{dialogue.terms.cost(deal.given_by(agent)):,.15g}")
    else:
        columns, rows = ["Who", "Wants", "Would need", "In the way"], _Impasse(dialogue).rows()
    if dialogue.proposal:
        yield Table("", columns, [[*map(words.say, row)] for row in rows])


def _answer(dialogue: Dialogue) -> str:
    moves, last = dialogue.moves, dialogue.proposal
    if last is None:
        return f"{moves[-1].by} left before any proposal." if moves else "Nothing is proposed yet."
    hearer = dialogue.terms.other(last.by)
    if dialogue.deal:
        after = f", after {counted(len(moves) - 2, 'other')} failed" if moves[2:] else ""
        return f"{hearer} accepted {last.by}'s proposal of move {len(moves) - 1}{after}."
    if dialogue.finished:
        return f"{hearer} left without a deal, after {counted(len(moves) - 1, 'proposal')}."
    template = "{} offers {} for {}, and waits for {}'s answer."
    return Sentence(template, last.by, listed(last.give), listed(last.get), hearer)


def _achieved(dialogue: Dialogue, deal: Move, agent: str) -> str:
    """For each goal that an agent stated, the plan that it is nearest to carrying out."""
    said, received = dialogue.said[agent], deal.given_by(dialogue.terms.other(agent))
    given = objects_in(deal.given_by(agent))
    held = dict.fromkeys(thing for thing in (*said.has, *received) if thing not in given)
    gone = given.union(said.lacks).difference(received)
    plans = [plan for plan in held if isinstance(plan, Plan) and gone.isdisjoint(plan.conditions)]
    plans.sort(key=lambda plan: sum(thing not in held for thing in plan.conditions))
    goals: list[str] = []
    for goal in said.wants:
        plan = next((plan for plan in plans if plan.conclusion == goal), None)
        if plan is None:
            goals.append(Sentence("it wants {:clause}, but has not said how", goal))
        elif unsaid := [thing for thing in plan.conditions if thing not in held]:
            goals.append(Sentence("{:clause}, if it has {:clause}", goal, unsaid))
        else:
            goals.append(Sentence("{:clause}, with {:clause}", goal, plan.conditions))
    return Sentence("{: ;}", capped(goals, _MOST_NAMED)) if goals else _UNSAID


class _Impasse:
    """The nearest that the record comes to a way for each agent, and what blocks that way."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue, agents = dialogue, dialogue.terms.agents
        self._moves = {a: [move for move in dialogue.moves if move.by == a] for a in agents}
        self._offered = {a: {t for move in self._moves[a] for t in move.give} for a in agents}
        self._plans: dict[str, dict[Plan, None]] = {}
        for thing in (thing for move in dialogue.moves for part in move.parts() for thing in part):
            if isinstance(thing, Plan):
                self._plans.setdefault(thing.conclusion, {})[thing] = None

    def rows(self) -> list[list[str]]:
        needs, rows = {agent: self._needs(agent) for agent in self._moves}, []
        for agent, things in needs.items():
            other, wants = self._dialogue.terms.other(agent), [*self._dialogue.said[agent].wants]
            groups: dict[str, list[Resource]] = {}
            for thing in things:
                is_shared = thing in needs[other] and not isinstance(thing, Plan)
                template = self._lack(agent, thing)
                if is_shared and template in ("", _KEPT):
                    template = "{0} would need {1} too"
                if template:
                    groups.setdefault(template, []).append(thing)
            obstacles = [Sentence(template, other, _few(each)) for template, each in groups.items()]
            if planless := [goal for goal in wants if goal not in self._plans]:
                obstacles.append(Sentence("no plan for {} was named", _few(planless)))
            blocked = Sentence("{: ;}", obstacles) or "nothing that was said"
            rows.append(
                [agent, _few(wants) if wants else _UNSAID, _few(things) if things else "", blocked]
            )
        return rows

    def _needs(self, agent: str) -> list[Resource]:
        """The objects of the least blocked plan for each goal; with no goal, what it asked for."""
        if not (wants := self._dialogue.said[agent].wants):
            return list(next((move.get for move in reversed(self._moves[agent]) if move.get), ()))
        ways = ([plan.conditions for plan in self._plans[g]] for g in wants if g in self._plans)
        best = (min(way, key=lambda w: sum(bool(self._lack(agent, t)) for t in w)) for way in ways)
        return list(dict.fromkeys(thing for way in best for thing in way))

    def _lack(self, agent: str, thing: Resource) -> str:
        """Why an agent may not come by a thing, as a template for the other agent and the thing."""
        said, other = self._dialogue.said, self._dialogue.terms.other(agent)
        if thing in said[agent].has or thing in self._offered[other]:
            return ""
        if thing in said[other].lacks:
            return "neither has {1}" if thing in said[agent].lacks else "{0} does not have {1}"
        return _KEPT if thing in said[other].has else "neither said that it has {1}"


def _few(things: list[Resource]) -> Sentence:
    return Sentence("{}", capped([*map(worded, things)], _MOST_NAMED))
