"""The share of a real model's replies that are legal turns. It says nothing of their wisdom.

    python -m benchmarks.legal_moves URL MODEL

It needs an endpoint, so `make bench` leaves it out. In each scenario the model takes one seat
among default agents, until the dialogue ends or its calls are spent.
"""

import argparse
from collections import Counter
from pathlib import Path

import moot
from moot.seats.llm.menu import Nonsense
from moot.seats.turn import Refused

EXAMPLES = Path(__file__).parents[1] / "examples"
SEATS = {
    "hiring": "recruiter",
    "dinner": "ann",
    "supplier": "plant",
    "home": None,
    "purchase": None,
    "spanner": None,
}
"""None is the first agent."""
COLUMNS = ("calls", "legal", "of which declined", "illegal", "nonsense", "no answer")


def tally(example: str, args: argparse.Namespace) -> Counter[str]:
    counts: Counter[str] = Counter()

    class Counting(moot.llm(args.url, args.model, calls=args.calls, seconds=args.seconds)):
        unsupported = frozenset(["response_format"] if args.no_schema else [])

        def consult(self, question, source, *arguments):
            reply = super().consult(question, source, *arguments)
            if isinstance(reply, dict):
                counts.update(["calls", *["no answer"] * ("failure" in reply)])
            return reply

        def turn_in(self, reply, menu):
            try:
                moves, keeps_turn = super().turn_in(reply, menu)
            except (Nonsense, Refused) as error:
                counts["nonsense" if isinstance(error, Nonsense) else "illegal"] += 1
                raise
            declined = moves[0].act == menu.choices[0].fields["act"]
            counts.update(["legal", *["of which declined"] * declined])
            return moves, keeps_turn

    scenario = moot.load(EXAMPLES / f"{example}.yaml").written()
    scenario["settings"] = scenario.get("settings", {}) | {"turn_seconds": 86_400}
    moot.run(scenario, strategies={SEATS[example] or next(iter(scenario["agents"])): Counting})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.legal_moves", description=__doc__)
    parser.add_argument("url", help="such as http://127.0.0.1:8080/v1")
    parser.add_argument("model")
    parser.add_argument("--calls", type=int, default=10, help="the most for one dialogue")
    parser.add_argument("--seconds", type=float, default=120, help="the most for one call")
    parser.add_argument("--repeats", type=int, default=1, help="dialogues for each scenario")
    parser.add_argument("--no-schema", action="store_true", help="as if the endpoint took none")
    args = parser.parse_args()
    print(f"| scenario | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    total: Counter[str] = Counter()
    for example in SEATS:
        counts = sum((tally(example, args) for _ in range(args.repeats)), Counter())
        print(f"| {example} | {' | '.join(str(counts[c]) for c in COLUMNS)} |", flush=True)
        total += counts
    print(f"| all | {' | '.join(str(total[c]) for c in COLUMNS)} |")
    print(f"\nLegal: {total['legal'] / max(total['calls'], 1):.0%} of calls")


if __name__ == "__main__":
    main()
