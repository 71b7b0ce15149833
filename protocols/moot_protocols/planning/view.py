"""A planning dialogue in words: its moves, the public record, and the account."""

from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.planning.dialogue import Dialogue, amount
from moot_protocols.view import listing

_PHRASES = {
    "pass": "passes",
    "tell-true": "tells {partner} that {about} is true",
    "tell-false": "tells {partner} that {about} is false",
    "propose": "proposes {about}",
    "request": "requests that {partner} do {about}",
    "ask-forced": "asks whether {about}, and {partner} must answer",
    "ask-autonomous": "asks whether {about}, if {partner} thinks it worth answering",
    "refuse": "refuses",
    "do": "does {about}",
    "stop": "ends the plan",
    "disclose": "discloses {facts}",
}


class View(moot_protocols.View[Dialogue]):
    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} work out how to carry out {terms.plan}."

    def sentence(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        partner = next(agent for agent in self.dialogue.terms.agents if agent != move.by)
        words = {"partner": partner, "about": move.about, "facts": listing(move.facts)}
        return f"{move.by} {_PHRASES[move.act].format(**words)}."

    def remarks(self) -> Iterator[str]:
        dialogue = self.dialogue
        if dialogue.moves[-1].act == "do":
            before, step = dialogue.history[-1]
            for verb, claims in ("shows", step.needs), ("brings about", step.effects):
                if news := [claim for claim in claims if not before.shows(claim)]:
                    yield f"this {verb} {listing(dialogue.game.facts.literals(news))}"

    def panels(self) -> Iterator[Panel]:
        dialogue = self.dialogue
        rows = [
            (str(id), dialogue.terms.agents[step.by], str(step), str(amount(-step.cost)))
            for id, (_, step) in enumerate(dialogue.history, 1)
            if step.cost
        ]
        for act, when, earned in dialogue.earnings():
            given = f", given {listing(dialogue.game.facts.literals(when))}" if when else ""
            rows.append(("", "", f"reward for {act}{given}", str(amount(earned))))
        rows.append(("", "", "net", str(dialogue.summary()["utility"])))
        yield Table("Account", ("Move", "Agent", "Item", "Utility"), rows)

    def headline(self) -> str:
        return ", ".join(self.dialogue.outcome() or ["no plan"])

    def explanation(self) -> Iterator[str]:
        summary = self.dialogue.summary()
        yield (
            "The plan earns {reward} and costs {plan_cost}, and the talk costs {talk_cost}: "
            "a net utility of {utility}."
        ).format(**summary)
        if self.dialogue.finished and not summary["complete"]:
            yield f"{self.dialogue.terms.plan} was left incomplete."
        if summary["undisclosed"]:
            yield f"Not disclosed, so counted at the worst: {listing(summary['undisclosed'])}."
