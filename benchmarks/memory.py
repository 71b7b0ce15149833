"""What an agent's memory adds to a dialogue: reading it, starting from it, and writing it again.

The plant of `supplier.yaml` and ann of `dinner.yaml` each remember facts and rules from ten absent
parties, one rule to every nine facts. The time is that of a whole run in one process, with the
file synced to the disk, and the peer is the same run with no memory.
"""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import moot
from benchmarks.harness import Options, Row, best_of, duration

EXAMPLES = Path(__file__).parents[1] / "examples"


def measure(options: Options) -> Iterator[Row]:
    chance = Random(options.seed)
    for example, agent in (("supplier.yaml", "plant"), ("dinner.yaml", "ann")):
        data = moot.load(EXAMPLES / example).written()
        without = best_of(5, partial(moot.run, moot.load(data)))
        for count in (100, 10_000, 100_000):
            with tempfile.TemporaryDirectory() as folder:
                file = data["agents"][agent]["memory"] = Path(folder, "memory.json")
                file.write_text(json.dumps(_memory(chance, agent, count), indent=2))
                size = f"{count:,} beliefs, {file.stat().st_size / 1000:,.0f} kB"
                seconds = best_of(3 if count < 100_000 else 1, partial(_run, moot.load(data)))
            feature, peer = f"Memory, {data['protocol']}", f"no memory {duration(without)}"
            yield Row(feature, "Python", size, duration(seconds), peer)


def _run(scenario: moot.Scenario) -> None:
    if faults := moot.run(scenario).faults:
        raise RuntimeError(faults)


def _memory(chance: Random, agent: str, count: int) -> dict[str, object]:
    said: dict[str, list[str]] = {f"party{n}": [] for n in range(10)}
    for n in range(count):
        fact = f"price(item{n}, {chance.randrange(1000)})"
        chance.choice([*said.values()]).append(fact if n % 10 else f"{fact} => dear(item{n})")
    beliefs = {party: {"says": formulas} for party, formulas in said.items()}
    return {"moot_memory": 1, "agent": agent, "trust": {}, "beliefs": beliefs, "dialogues": []}
