"""A planning dialogue at a glance: each move, what it brought, and what else was open."""

from collections.abc import Iterator
from itertools import product
from math import fsum

from moot_protocols import Sentence, Table
from moot_protocols.phrasing import capped
from moot_protocols.planning.dialogue import Dialogue, amount
from moot_protocols.planning.facts import overwritten, variable_of
from moot_protocols.planning.game import ASKS, Position
from moot_protocols.planning.steps import Step
from moot_protocols.view import Block, clause_of
from moot_protocols.words import Words

_MOST_NAMED = 2


def overview(dialogue: Dialogue, words: Words) -> Iterator[Block]:
    """Goes by the public rules and record. What an agent expected is in its own account."""
    yield words.say(_answer(dialogue))
    earnings, rows = dialogue.earnings(), []
    earning = sorted({reward.move for reward in earnings if reward.amount > 0})
    for id, (position, step) in enumerate(dialogue.history, 1):
        earned = [reward for reward in earnings if reward.move == id]
        gain = fsum(reward.amount for reward in earned) - step.cost
        given = dialogue.game.facts.literals(claim for reward in earned for claim in reward.when)
        reasons: list[str] = [Sentence("earned given {:clause}", given)] if given else []
        reasons += _rivals(dialogue, id, earning) if step.then else _bearing(position, step)
        if step.act != "defer":
            cells = clause_of(dialogue, id), _signed(gain), Sentence("{: ;}", reasons)
            rows.append([*map(words.say, cells)])
    if rows:
        yield Table("", ("What happened", "Gain", "What was at stake"), rows)
    if dialogue.position.speaker is None and not dialogue.position.plan.complete:
        yield words.say(_next_acts(dialogue))
    if dialogue.finished and (undisclosed := dialogue.summary()["undisclosed"]):
        template = "Nobody said whether {:clause}, so the worst is assumed."
        yield words.say(Sentence(template, undisclosed))


def _answer(dialogue: Dialogue) -> Sentence:
    summary = dialogue.summary()
    if summary["complete"] and dialogue.position.speaker is None:
        state = "was carried out"
    else:
        state = "was left incomplete" if dialogue.position.speaker is None else "is not over yet"
    account = f"It earned {summary['reward']:,}"
    if cost := amount(summary["plan_cost"] + summary["talk_cost"]):
        talk = f" ({summary['talk_cost']:,} of it for talk)" if summary["talk_cost"] else ""
        talk = talk if summary["plan_cost"] else " in talk"
        account += f" and cost {cost:,}{talk}, which leaves {summary['utility']:,}"
    return Sentence("The plan {:quoted} {}. {}.", dialogue.terms.plan, state, account)


def _next_acts(dialogue: Dialogue) -> Sentence:
    """What an unfinished plan called for, and what that needs."""
    acts: list[str] = []
    for step in dialogue.position.plan.steps:
        act = Sentence("{:quoted} by {}", step.about, dialogue.terms.agents[step.by])
        needs = dialogue.game.facts.literals(step.needs | step.hearsay)
        acts.append(Sentence("{} (which needs {:quoted})", act, needs) if needs else act)
    return Sentence("To go on, it would have taken {: or}.", capped(acts, _MOST_NAMED))


def _signed(gain: float) -> str:
    return f"{amount(gain):+,}" if amount(gain) else "0"


def _rivals(dialogue: Dialogue, id: int, earning: list[int]) -> list[str]:
    """The best of the other acts that were open, each with what it would have brought by itself.
    `earning` has the ids of the moves that earned something."""
    (position, step), facts = dialogue.history[id - 1], dialogue.game.facts
    # An actor knew its own beliefs, also those that reached the record only later.
    own = {claim for claim in dialogue.position.told if facts.holder(claim) == step.by}
    known = position._replace(told=position.told | own)
    open_ = [s for s in position.plan.steps if s.by == step.by and known.allows(s)]
    gains = {rival: _gains(known, rival) for rival in open_ if rival is not step}
    later = [dialogue.history[each - 1][1].about for each in earning if each > id]
    later = [act for act in later if all(act != rival.about for rival in open_)]
    alike: dict[str, list[str | None]] = {}
    for rival in sorted(gains, key=lambda rival: -gains[rival][1])[:_MOST_NAMED]:
        least, most, unknown = gains[rival]
        text = _signed(least)
        if most > least:
            template = "{} to {}, depending on whether {:clause}"
            text = Sentence(template, text, _signed(most), facts.literals(unknown))
        left = {act.about for act in _acts_after(known, rival)} if later else set()
        if lost := [act for act in later if act not in left]:
            text = Sentence("{}, but rule out {:quoted}", text, lost[:_MOST_NAMED])
        alike.setdefault(text, []).append(rival.about)
    lead = "without the request, " if position.duty else ""
    template = "{}{:quoted or} would bring {}"
    return [Sentence(template, lead, acts, text) for text, acts in alike.items()]


def _gains(position: Position, step: Step) -> tuple[float, float, list[int]]:
    """The least and the most that an act would bring, and the facts that decide which."""
    known = overwritten(position.told | step.needs, position.made)
    live = [(when, reward) for when, reward in step.rewards if not any(~c in known for c in when)]
    unknown = sorted({variable_of(claim) for when, _ in live for claim in when - known})
    worlds = (known.union(guess) for guess in product(*((v, ~v) for v in unknown)))
    gains = [fsum(r for when, r in live if when <= world) - step.cost for world in worlds]
    return min(gains), max(gains), unknown


def _acts_after(position: Position, step: Step) -> Iterator[Step]:
    """The acts of the plan that could still follow a step, for all that the record shows."""
    queue = [(step.then or position.plan, overwritten(position.made, step.effects))]
    seen = set(queue)
    for choice, made in queue:
        known = overwritten(position.told, made)
        for act in choice.steps:
            if act.then and not any(~claim in known for claim in act.needs | act.hearsay):
                yield act
                if (state := (act.then, overwritten(made, act.effects))) not in seen:
                    seen.add(state)
                    queue.append(state)


def _bearing(position: Position, step: Step) -> list[str]:
    """The acts that depend on what is asked or told."""
    if step.act == "pass" and position.talk > 1:
        return ["leaves it to the other to speak up"]
    about = {step.topic} if step.act in ASKS else set(map(variable_of, step.needs))
    acts: dict[str, None] = {}
    for act in _acts_after(position, step) if about else ():
        claims = act.needs.union(act.hearsay, *(when for when, _ in act.rewards))
        if not about.isdisjoint(map(variable_of, claims)):
            acts[Sentence("{:quoted}", act.about)] = None
    return [Sentence("this matters for {}", capped([*acts], _MOST_NAMED))] if acts else []
