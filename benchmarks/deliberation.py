"""The time of a deliberation between default agents, beside advocates on the same scenario, and the
advocates' moves a second, not counting skips or loading. The
testbed rows play the seven-agent scenarios in the folder given by `--testbed`, which come from the
generator of BAIDD, Eric Kok's Java testbed. The tangled rows use a generator of the same kind here:
dense, cyclic and contradictory beliefs; the largest stops at 4,000 moves. The crowd rows use the
generator `scattered`. The command line and XMPP
rows include start-up and loading. The referee rows time the check and entry of one reply, at a
fixed depth in dialogues of different lengths and then at a greater depth.
"""

import gc
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import moot
from benchmarks.harness import Row, best_of, duration
from moot.studies.deliberation import scattered
from moot_protocols.deliberation import PROTOCOL, Move, Terms
from moot_protocols.logic import Rule, negate

TARGET = 1_600
LARGE_MOVES = 4_000


def tangled(random, agents=7, atoms=40, options=16):
    """A scenario in which nearly every claim has several derivations and a counter-argument."""
    facts = [f"p{i}" for i in range(atoms)]
    choices, goals = [f"o{i}" for i in range(options)], ["g", *(f"g{i}" for i in range(8))]
    briefs, rules = {}, []
    for number in range(agents):
        own = random.sample(choices, options // 2)
        wanted = ["g", *random.sample(goals[1:], 3)]

        def links(count, conditions, conclusions):
            pairs = ((random.choice(conditions), random.choice(conclusions)) for _ in range(count))
            return [Rule([a], b) for a, b in pairs if a != b]

        positive = links(atoms * 3 // 4, facts, facts) + links(atoms // 4, own, facts)
        positive += links(atoms // 4, facts, wanted)
        rules += positive
        negative = links(atoms // 3, facts, list(map(negate, facts)))
        negative += links(atoms // 6, facts, [negate(rule.atom) for rule in rules])
        briefs[f"agent{number}"] = {
            "options": own,
            "goals": {goal: random.randint(1, 8) for goal in wanted},
            "beliefs": [*random.sample(facts, atoms // 2), *map(str, positive + negative)],
        }
    return {"protocol": "deliberation", "goal": "g", "agents": briefs}


def branch(depth):
    """Moves that question and answer premise after premise, down to the given depth."""
    yield Move(by="ann", act="propose", about="x")
    for level in range(1, depth + 1):
        by, other = ("ben", "ann") if level % 2 else ("ann", "ben")
        yield Move(by=other, act="skip")
        to, premise, deeper = 2 * level - 1, f"p{(level - 1) // 2}", f"p{level // 2}"
        if level == 1:
            yield Move(by=by, act="why-propose", to=to)
        elif level == 2:
            yield Move(by=by, act="argue", to=to, about="do(x)", because=["p1", "p1 & x => g"])
        elif level % 2:
            yield Move(by=by, act="why", to=to, about=premise)
        else:
            because = [deeper, f"{deeper} => {premise}"]
            yield Move(by=by, act="argue", to=to, about=premise, because=because)


def measure(options):
    random = Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.json") for number in range(4)]
        for file in files:
            file.write_text(json.dumps(tangled(random)))
        yield from _in_python("Tangled", files)
        large = Path(folder, "large.json")
        tenfold = tangled(random, agents=14, atoms=200, options=32)
        large.write_text(json.dumps(tenfold | {"settings": {"max_moves": LARGE_MOVES}}))
        yield from _in_python("Tangled", [large])
        name = "Tangled"
        if options.testbed:
            name, files = "Testbed", sorted(options.testbed.glob("*.yaml"))
            yield from _in_python(name, files, TARGET)
        else:
            yield Row("Testbed", "Python", "", "left out: no `--testbed` was given")
        yield _on_command_line(name, "command line", files, "--in-process")
        yield _on_command_line(name, "XMPP", files[:1])
    yield _crowd(options.seed)
    short, long = _per_move(10, 1_000), _per_move(10, 10_000)
    yield Row("One refereed move", "Python", "10 deep, 1,000 moves", duration(short))
    size, target = "10 deep, 10,000 moves", "under twice the row above"
    yield Row("One refereed move", "Python", size, duration(long), "", target, long < 2 * short)
    yield Row(
        "One refereed move", "Python", "100 deep, 1,000 moves", duration(_per_move(100, 1_000))
    )


def _timed(scenarios, strategy):
    gc.collect()  # what loading and earlier rows left behind is not this row's work
    start = time.perf_counter()
    verdicts = [moot.run(scenario, strategies=strategy) for scenario in scenarios]
    seconds = time.perf_counter() - start
    for verdict in verdicts:
        assert verdict.ok and (verdict.finished or len(verdict.moves) == LARGE_MOVES), verdict
    return seconds, sum(move.act != "skip" for verdict in verdicts for move in verdict.moves)


def _in_python(name, files, target=None):
    scenarios = [moot.load(file) for file in files]
    beliefs = sum(len(brief.beliefs) for brief in scenarios[0].briefs.values())
    size = f"{len(files)} × {len(scenarios[0].briefs)} agents, {beliefs:,} beliefs"
    (inquiring, _), (pleading, moves) = _timed(scenarios, "default"), _timed(scenarios, "advocate")
    yield _beside_advocates(name, "Python", size, inquiring, pleading)
    goal = (f"{target:,} moves/s", moves / pleading >= target) if target else ()
    yield Row(f"{name}, advocates", "Python", size, f"{moves / pleading:,.0f} moves/s", "", *goal)


def _beside_advocates(name, interface, size, inquiring, pleading):
    peer, met = f"advocates {duration(pleading)}", inquiring <= 2 * pleading
    return Row(
        f"{name} deliberation", interface, size, duration(inquiring), peer, "at most 2×", met
    )


def _on_command_line(name, interface, files, *flags):
    def seconds(strategy):
        command = [sys.executable, "-m", "moot", "run", "--json", "--strategy", strategy, *flags]
        return best_of(
            1, lambda: subprocess.run([*command, *files], check=True, capture_output=True)
        )

    size = f"{len(files)} × 7 agents"
    return _beside_advocates(name, interface, size, seconds("default"), seconds("advocate"))


def _crowd(seed):
    few, many = (
        _timed([moot.load(scattered(Random(seed), agents=agents, options=50))], "default")[0]
        for agents in (20, 200)
    )
    times, size = f"{duration(few)}, {duration(many)} ({many / few:.1f}×)", "20 and 200 agents"
    return Row("A crowd with 50 options", "Python", size, times, "", "25×", many <= 25 * few)


def _per_move(depth, length):
    """Answer the question at the end of a branch in ever new ways, and time the last answers."""
    settings = {"max_moves": 2 * length, "max_turn_moves": length}
    terms = Terms(protocol="deliberation", agents=["ann", "ben"], goal="g", settings=settings)
    dialogue = PROTOCOL.open(terms)
    for move in branch(depth - 1):
        dialogue.play(move)
    to, claim = len(dialogue.moves), dialogue.moves[-1].about
    dialogue.play(dialogue.decline())
    answers = [
        Move(by="ann", act="argue", to=to, about=claim, because=[f"r{i}", f"r{i} => {claim}"])
        for i in range(length - len(dialogue.moves))
    ]

    def play(count):
        for _ in range(count):
            dialogue.play(answers.pop())

    play(len(answers) - 500)
    return best_of(5, lambda: play(100)) / 100
