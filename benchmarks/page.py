"""Reports are made from seeded dialogues: a deliberation in which seven agents keep turning 16
trees, and a negotiation of nothing but offers, whose tables grow with every move. A page is opened
from a file in headless Chromium, and counts as open once it has painted its last move.
"""

import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import moot
from benchmarks.harness import Row, best_of, duration
from tests.page.chromium import chromium
from tests.page.dialogues import long_deliberation

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def long_negotiation(seed, length):
    random, agents = Random(seed), ["buyer", "seller"]
    prices = random.sample(range(10_000), length - 1)
    offers = [
        {"by": agents[(turn + 1) % 2], "act": "offer", "proposal": {"a": p // 100, "b": p % 100}}
        for turn, p in enumerate(prices)
    ]
    verdict = moot.judge(
        {
            "protocol": "bargaining",
            "agents": agents,
            "issues": {"a": list(range(100)), "b": list(range(100))},
            "settings": {"rounds": 1000},
            "moves": [{"by": agents[0], "act": "open"}, *offers],
        }
    )
    assert verdict.refused is None, verdict.refused
    return verdict


def measure(options):
    cases = [
        *((long_deliberation, length) for length in (500, 5000)),
        *((long_negotiation, length) for length in (200, 2000)),
    ]
    yield _explaining_rules()
    with TemporaryDirectory() as folder:
        pages = {}
        for make, length in cases:
            verdict = make(options.seed, length)
            size = f"{verdict.dialogue.protocol.name}, {length:,} moves"
            page = pages[size] = Path(folder, f"{len(pages)}.html")
            yield from _making(verdict, size, page)
        if shutil.which("chromium"):
            with chromium() as browser:
                for size, page in pages.items():
                    yield from _reading(browser.new_page(), size, page)


def _explaining_rules():
    """Each rule gives the option a consequence that was asked about."""
    seconds = []
    for count in (400, 4000):
        moves = [{"act": "propose", "about": "x"}]
        for numbers in (range(start, start + 200) for start in range(0, count, 200)):
            rules = [f"?v & fit(?v, ?q) => effect{n}(?q)" for n in numbers]
            moves.append({"act": "ask", "about": [f"effect{n}(?q)" for n in numbers]})
            moves.append({"act": "tell", "because": rules})
        moves.append({"act": "tell", "because": ["fit(x, 7)"]})
        terms = {"protocol": "deliberation", "goal": "ok", "agents": ["ann", "ben"]}
        verdict = moot.judge(terms | {"moves": [{"by": "ann", **move} for move in moves]})
        assert verdict.ok, verdict.refused
        start = time.process_time()
        verdict.explain(detail=True)
        seconds.append(time.process_time() - start)
    ratio = seconds[1] / seconds[0]
    result = f"{duration(seconds[1])}, {ratio:.0f} times as long as over 400"
    target = {"target": "about 10 times", "met": ratio < 15}
    return Row("Explain a verdict", "Python", "4,000 general rules", result, **target)


def _making(verdict, size, page):
    if verdict.dialogue.protocol.name == "deliberation":
        explain = partial(verdict.explain, detail=True)
        yield Row("Explain a verdict", "Python", size, duration(best_of(2, explain)))
    yield Row("Make a report", "Python", size, duration(best_of(2, partial(verdict.report, page))))
    transcript = page.with_suffix(".json")
    verdict.save(transcript)
    command = [sys.executable, "-m", "moot", "report", transcript, "--out", page]
    seconds = best_of(2, partial(subprocess.run, command, check=True, capture_output=True))
    yield Row("Make a report", "command line", size, duration(seconds))


def _reading(tab, size, page):
    start = time.perf_counter()
    tab.goto(page.as_uri())
    tab.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    shown, total = tab.text_content("#position").split(" / ")
    assert shown == total
    weight = f"{duration(seconds)} ({page.stat().st_size / 1e6:.1f} MB)"
    yield Row("Open a report", "Chromium", size, weight, target="2 s", met=seconds < 2)
    back = partial(tab.evaluate, f"document.getElementById('previous').click(), {PAINTED}")
    yield Row("Step back a move", "Chromium", size, duration(best_of(5, back)))
    tab.close()
