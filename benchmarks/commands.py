"""Whole commands are timed from start to exit, the best of seven, beside a bare
`python -c "import spade"`. The long dialogues are deliberations in which two agents propose,
question and defend one option after another, written as JSON.
"""

import gc
import itertools
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import moot
from benchmarks.harness import Row, best_of, duration

EXAMPLES = Path(__file__).parent.parent / "examples"
MOOT = Path(sys.executable).with_name("moot")


def seconds_for(folder, *command, runs=7):
    environment = os.environ | {"TMPDIR": folder}  # importing SPADE leaves a folder behind
    run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True, env=environment)
    return best_of(runs, run)


def long_dialogue(length, seed):
    moves = []
    while len(moves) < length:
        option, id = f"o{seed}_{len(moves)}", len(moves) + 1
        because = [f"p_{option}", f"p_{option} & {option} => g"]
        moves += [
            {"by": "a", "act": "propose", "about": option},
            {"by": "a", "act": "skip"},
            {"by": "b", "act": "why-propose", "to": id},
            {"by": "b", "act": "skip"},
            {"by": "a", "act": "argue", "to": id + 2, "about": f"do({option})", "because": because},
        ]
    terms = {"protocol": "deliberation", "goal": "g", "agents": ["a", "b"]}
    return terms | {"settings": {"max_moves": 2 * length}, "moves": moves}


def measure(options):
    with tempfile.TemporaryDirectory() as folder:
        spade = seconds_for(folder, sys.executable, "-c", "import spade")
        for arguments, size, target in (
            (["--help"], "", 0.25),
            (["judge", EXAMPLES / "dinner.dialogue.yaml"], "the dinner dialogue", 0.6),
            (["demo"], "start to verdict, 5 processes", 3),
        ):
            seconds = seconds_for(folder, MOOT, *arguments)
            figure, peer = f"{duration(seconds)} ({seconds / spade:.2f}×)", duration(spade)
            feature, met = f"`moot {arguments[0]}`", seconds <= target * spade
            yield Row(
                feature, "command line", size, figure, f"import spade {peer}", f"{target}×", met
            )

        file, seeds = Path(folder, "long.json"), itertools.count(options.seed)

        def quickest(length, judge):
            times = []
            for _ in range(3):  # new formulas each time, so that no cache favours the short one
                file.write_text(json.dumps(long_dialogue(length, next(seeds))))
                gc.collect()
                times.append(best_of(1, judge))
            return min(times)

        for interface, judge in (
            ("Python", lambda: moot.judge(file).outcome),
            ("command line", lambda: seconds_for(folder, MOOT, "judge", file, runs=1)),
        ):
            short, long = quickest(10_000, judge), quickest(100_000, judge)
            figure = f"{duration(short)}, {duration(long)} ({long / short:.1f}×)"
            size = "10,000 and 100,000 moves"
            yield Row("Judging", interface, size, figure, "", "12×", long <= 12 * short)
