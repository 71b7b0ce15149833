"""Choose a vendor, bargain with it, and fall back on the runner-up if there is no deal.

python examples/tender/tender.py leaves a signed record of each step in the current folder.
"""

import csv
from pathlib import Path

import moot

HERE = Path(__file__).parent


def figures(file: str) -> dict[str, int]:
    _, *rows = csv.reader((HERE / file).read_text().splitlines())
    return {vendor: int(figure) for vendor, figure in rows}


def step(name: str, scenario: dict):
    verdict = moot.run(scenario, xmpp=True)
    verdict.save(f"{name}.json")
    print(f"{name}: {verdict.headline()}")
    if not verdict.ok:  # an agent that failed has not turned anything down
        raise SystemExit("\n".join(verdict.faults))
    return verdict.outcome


def tender() -> str:
    choice = moot.load(HERE / "choice.yaml").written()
    if not (winner := step("1-choice", choice)):
        return "No vendor will do."
    # The first dialogue named no more vendors than it had to, so ask again without the winner.
    choice["agents"]["finance"]["requires"]["is a second choice"] = f'vendor != "{winner}"'
    runner_up = step("2-runner-up", choice) or winner

    quotes, floors = figures("quotes.csv"), figures("floors.csv")
    for number, vendor in enumerate(dict.fromkeys([winner, runner_up]), 3):
        contract = moot.load(HERE / "contract.yaml").written()
        contract["issues"]["price"]["to"] = quotes[vendor]
        agents = contract["agents"]
        agents["finance"]["reservation"] = -quotes[runner_up]
        agents[vendor] = agents.pop("vendor") | {"reservation": floors[vendor]}
        if deal := step(f"{number}-{vendor}", contract):
            return f"Sign with {vendor} at {deal['proposal']['price']}."
    return f"Sign with {runner_up} at its quote of {quotes[runner_up]}."


if __name__ == "__main__":
    print(tender())
