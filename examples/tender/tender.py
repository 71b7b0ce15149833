"""Choose a vendor, bargain with it, and fall back on the runner-up if there is no deal.

python examples/tender/tender.py leaves a signed record of each step in the current folder.
"""

import csv
from pathlib import Path

import moot

HERE = Path(__file__).parent


def step(name: str, scenario: dict) -> moot.Verdict:
    verdict = moot.run(scenario, xmpp=True)
    verdict.save(f"{name}.json")
    print(f"{name}: {verdict.headline()}")
    if not verdict.ok:  # an agent that failed has not turned anything down
        raise SystemExit("\n".join(verdict.faults))
    return verdict


def tender() -> str:
    choice = moot.load(HERE / "choice.yaml").written()
    if not (winner := step("1-choice", choice).outcome):
        return "No vendor will do."

    # The first dialogue named no more vendors than it had to, so ask again without the winner.
    choice["agents"]["finance"]["requires"]["is a second choice"] = f'vendor != "{winner}"'
    runner_up = step("2-runner-up", choice).outcome

    # The runner-up's quote is what finance falls back on, unless the winner's own is lower.
    with (HERE / "quotes.csv").open() as file:
        quotes = {row["vendor"]: int(row["quote"]) for row in csv.DictReader(file)}
    fallback = min(runner_up or winner, winner, key=quotes.__getitem__)
    contract = moot.load(HERE / "contract.yaml").written()
    contract["agents"] = {name: contract["agents"][name] for name in ("finance", winner)}
    contract["agents"]["finance"]["reservation"] = -quotes[fallback]
    if deal := step("3-contract", contract).outcome:
        return f"Sign with {winner} at {deal['proposal']['price']}."
    return f"Sign with {fallback} at its quote of {quotes[fallback]}."


if __name__ == "__main__":
    print(tender())
