"""The conformance suite: what the runtime relies on in every protocol."""

import json
from dataclasses import dataclass, field
from random import Random
from typing import Any

from moot.api import judge, run
from moot.errors import BadFile
from moot.files.document import Source
from moot.files.scenario import Scenario, load
from moot.testing.finding import Nonconformance
from moot.testing.playout import MAX_LENGTH, Playout, difference
from moot.testing.undoing import check_undoing
from moot.verdict import Verdict
from moot_protocols import HIDDEN, Move

__all__ = ["Coverage", "Nonconformance", "check_protocol"]

_GUIDANCE = (0.95, 0.6, 0.0, 0.85, 0.3)
"""For each game in turn, the chance that a move is the strategy's own and not a random one."""


@dataclass
class Coverage:
    """What random play reached. The suite says nothing about an act that is missing here."""

    moves: int = 0
    refusals: int = 0
    acts: set[str] = field(default_factory=set)
    stages: set[str] = field(default_factory=set)


def check_protocol(
    scenario: Source | Scenario, *, games: int = 20, seed: int = 0, xmpp: bool = True
) -> Coverage:
    """Check the protocol of a scenario on that scenario, or raise `Nonconformance`.

    `games` dialogues of random legal play are checked at every move. Then the scenario is run as
    it stands, in one process and, unless `xmpp` is off, over the embedded broker.
    """
    scenario = load(scenario)
    _check_declarations(scenario)
    coverage = Coverage(stages={next(iter(scenario.protocol.stages))})
    seen: list[Move] = []
    for game in range(games):
        guidance = _GUIDANCE[game % len(_GUIDANCE)]
        playout = Playout(scenario, Random(f"{seed}/{game}"), guidance, seen)
        dialogue = playout.dialogue
        try:
            playout.play()
            _check_replay(Verdict(dialogue))
            check_undoing(dialogue, playout.random)
            if scenario.protocol.has_audiences:
                check_undoing(playout.random.choice([*playout.copies.values()]), playout.random)
        except Nonconformance:
            raise
        except Exception as error:
            raise Nonconformance("crash", repr(error), dialogue.moves) from error
        coverage.moves += len(dialogue.moves)
        coverage.refusals += playout.refusals
        coverage.acts.update(move.act for move in dialogue.moves)
        coverage.stages.update(dialogue.stages)
    _check_silence_ends(scenario)
    _check_runs_agree(scenario, seed, xmpp)
    return coverage


def _check_declarations(scenario: Scenario) -> None:
    protocol = scenario.protocol
    problems = [
        f'the stage "{stage}" leads to "{later}", which is not a stage'
        for stage, following in protocol.stages.items()
        for later in following
        if later not in protocol.stages
    ]
    for act in protocol.acts:
        if act.name == HIDDEN or protocol.act_named[act.name] is not act:
            problems.append(f'the name of the act "{act.name}" is taken')
        for name in sorted(act.takes - protocol.move.model_fields.keys()):
            problems.append(f'{act.name} takes "{name}", which is not a field of the move')
    if protocol.name != scenario.terms.protocol:
        problems.append(f'"{protocol.name}" is registered as "{scenario.terms.protocol}"')
    if problems:
        raise Nonconformance("declarations", "; ".join(problems))


def _check_silence_ends(scenario: Scenario) -> None:
    """Agents that all decline, or all fail, must not hold a referee for ever."""
    for way in ("decline", "forfeit"):
        dialogue = scenario.protocol.open(scenario.terms)
        while dialogue.turn:
            move = getattr(dialogue, way)()
            if refusal := dialogue.refusal(move):
                raise Nonconformance("decline", f"after {way}(), {refusal}", dialogue.moves)
            if len(dialogue.moves) >= MAX_LENGTH:
                raise Nonconformance("ends", f"{way}() can go on for ever", dialogue.moves)
            dialogue.play(move)


def _check_replay(verdict: Verdict) -> None:
    try:
        replayed = judge(json.loads(verdict.to_json()))
    except BadFile as error:
        detail = f"the transcript cannot be read: {error.cause}"
        raise Nonconformance("replay", detail, verdict.moves) from error
    if replayed.refused:
        raise Nonconformance("replay", f"in the transcript, {replayed.refused}", verdict.moves)
    _compare("replay", "a dialogue and its replayed transcript", verdict, replayed)


def _check_runs_agree(scenario: Scenario, seed: int, xmpp: bool) -> None:
    local = _clean_run(scenario, seed, xmpp=False)
    _compare("repeatable", "two runs with one seed", local, _clean_run(scenario, seed, xmpp=False))
    if xmpp:
        _compare("xmpp", "one process and XMPP", local, _clean_run(scenario, seed, xmpp=True))


def _clean_run(scenario: Scenario, seed: int, xmpp: bool) -> Verdict:
    verdict = run(scenario, seed=seed, xmpp=xmpp)
    if verdict.faults:
        raise Nonconformance("xmpp" if xmpp else "strategies", verdict.faults[0], verdict.moves)
    _check_replay(verdict)
    return verdict


def _compare(check: str, what: str, first: Verdict, second: Verdict) -> None:
    one, other = _unsigned(first), _unsigned(second)
    if one != other:
        raise Nonconformance(check, f"{what} differ on {difference(one, other)}", first.moves)


def _unsigned(verdict: Verdict) -> dict[str, Any]:
    return Verdict(verdict.dialogue, forfeits=verdict.forfeits).to_dict()
