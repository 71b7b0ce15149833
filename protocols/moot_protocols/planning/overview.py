"""A planning dialogue at a glance: each move, what it brought, and what else was open."""

from collections.abc import Iterator
from itertools import product
from math import fsum

from moot_protocols import Sentence, Table
from moot_protocols.phrasing import capped
from moot_protocols.planning.dialogue import Dialogue, amount
from moot_protocols.planning.facts import Facts, overwritten, variable_of
from moot_protocols.planning.game import ASKS, Position
from moot_protocols.planning.phrases import hindrance, truth
from moot_protocols.planning.steps import Step
from moot_protocols.view import Block, clause_of
from moot_protocols.words import Words

_MOST_NAMED, _MOST_TRIED = 2, 20


def overview(dialogue: Dialogue, words: Words) -> Iterator[Block]:
    """Goes by the public rules and record. What an agent expected is in its own account."""
    yield words.say(_answer(dialogue))
    earnings, rows = dialogue.earnings(), []
    earning = sorted({reward.move for reward in earnings if reward.amount > 0})
    for id, (position, step) in enumerate(dialogue.history, 1):
        earned = [reward for reward in earnings if reward.move == id]
        gain = fsum(reward.amount for reward in earned) - step.cost
        given = dialogue.game.facts.literals(claim for reward in earned for claim in reward.when)
        reasons: list[str] = []
        if given:
            reasons.append(Sentence("it brings this because {}", [*map(truth, given)]))
        later = [dialogue.history[each - 1][1].about for each in earning if each > id]
        if step.then:
            if position.proposal and step in position.proposal.content:
                reasons.append("it is what was proposed")
            reasons += _rivals(dialogue, id, gain, later)
        elif step.act in ("propose", "request"):
            reasons += _kept_open(position, step, later)
        else:
            reasons += _bearing(dialogue.game.facts, position, step)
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


def _rivals(dialogue: Dialogue, id: int, gain: float, later: list[str | None]) -> list[str]:
    """The best of the other acts, with what each would bring by itself, or what barred it.
    `later` has the acts after it that earned something."""
    (position, step), facts = dialogue.history[id - 1], dialogue.game.facts
    # An actor knew its own beliefs, also those that reached the record only later.
    own = {claim for claim in dialogue.position.told if facts.holder(claim) == step.by}
    known = position._replace(told=position.told | own)
    others = [s for s in position.plan.steps if s.by == step.by and s is not step]
    gains = {rival: _gains(known, rival) for rival in others if known.allows(rival)}
    alike: dict[str, list[str | None]] = {}
    for rival in sorted(gains, key=lambda rival: -gains[rival][1])[:_MOST_NAMED]:
        least, most, unknown = gains[rival]
        text = f"bring {_signed(least)}"
        if least == most < 0:
            text = f"cost {amount(-least):,}"
        if most > least:
            template = "{} to {}, depending on whether {:clause}"
            text = Sentence(template, text, _signed(most), facts.literals(unknown))
        if lost := _ruled_out(known, rival, later):
            text = Sentence("{}, but rule out {:quoted}", text, lost[:_MOST_NAMED])
        if unshown := facts.literals(c for c in rival.needs if not known.shows(c)):
            text = Sentence("{}, and is possible only if {}", text, [*map(truth, unshown)])
        alike.setdefault(text, []).append(rival.about)
    lead = "without the request, " if position.duty else ""
    template = "{}{:quoted or} would {}"
    barred = [s for s in others if s not in gains and (not gains or _gains(known, s)[1] > gain)]
    return [
        *(Sentence(template, lead, acts, text) for text, acts in alike.items()),
        *(
            Sentence("{:quoted} was not possible, as {}", s.about, hindrance(known, s, facts))
            for s in barred[:_MOST_NAMED]
        ),
    ]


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


def _ruled_out(position: Position, rival: Step, later: list[str | None]) -> list[str | None]:
    """Those of some later acts that could not follow an act, and were no alternative to it."""
    steps = (*position.plan.steps, *_acts_after(position, rival)) if later else ()
    left = {step.about for step in steps}
    return [act for act in later if act not in left]


def _kept_open(position: Position, step: Step, later: list[str | None]) -> list[str]:
    """A later act that what is proposed or requested allows, and another opening would not."""
    openings = list(filter(position.allows, position.plan.steps))
    spoilt = _ruled_out(position, step.content[0], later)
    later = [act for act in later if act not in spoilt]
    for rival in openings[:_MOST_TRIED]:
        if rival.about != step.about and (lost := _ruled_out(position, rival, later)):
            return [
                Sentence("unlike {:quoted}, that leaves room for {:quoted}", rival.about, lost[0])
            ]
    return []


def _bearing(facts: Facts, position: Position, step: Step) -> list[str]:
    """How the acts of the plan depend on what is asked or told."""
    if step.act == "pass" and position.talk > 1:
        return ["leaves it to the other to speak up"]
    about = {step.topic} if step.act in ASKS else set(map(variable_of, step.needs))
    uses: dict[str, None] = {}
    for act in _acts_after(position, step) if about else ():
        if needs := facts.literals(c for c in act.needs | act.hearsay if variable_of(c) in about):
            uses[Sentence("{:quoted} is possible only if {}", act.about, [*map(truth, needs)])] = (
                None
            )
        elif any(variable_of(claim) in about for when, _ in act.rewards for claim in when):
            uses[Sentence("what {:quoted} earns depends on this", act.about)] = None
    return capped([*uses], _MOST_NAMED)
