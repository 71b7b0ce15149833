"""A planning dialogue in words: its moves, the public record, and the account."""

from collections.abc import Iterator

import moot_protocols
from moot_protocols import Panel, Table
from moot_protocols.logic import atom_of
from moot_protocols.planning.dialogue import Dialogue, amount
from moot_protocols.view import listing

_PHRASES = {
    "pass": "passes",
    "tell-true": "tells {partner} that {about} is true",
    "tell-false": "tells {partner} that {about} is false",
    "tell": "tells {partner} that {beliefs}",
    "propose": "proposes {about}",
    "request": "requests that {partner} do {about}",
    "ask-forced": "asks whether {about}, and {partner} must answer",
    "ask-autonomous": "asks whether {about}, if {partner} thinks it worth answering",
    "refuse": "refuses",
    "do": "does {about}",
    "defer": "leaves the next act to {partner}",
    "stop": "ends the plan",
    "disclose": "discloses {beliefs}",
}


class View(moot_protocols.View[Dialogue]):
    """The wording of a planning dialogue."""

    def topic(self) -> str:
        terms = self.dialogue.terms
        return f"{listing(terms.agents)} work out how to carry out {terms.plan}."

    def sentence(self, move_id: int) -> str:
        move = self.dialogue.moves[move_id - 1]
        beliefs = listing(
            f"{atom_of(fact)} is {'false' if fact.startswith('~') else 'true'}"
            for fact in move.facts
        )
        words = {
            "partner": self.dialogue.terms.other(move.by),
            "about": move.about,
            "beliefs": beliefs,
        }
        if move.act == "disclose":
            words["beliefs"] = f"that {beliefs}" if move.facts else "nothing"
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
        talk = ", and the talk costs {talk_cost}" if summary["talk_cost"] else ""
        account = "The plan earns {reward} and costs {plan_cost}" + talk
        yield (account + ": a net utility of {utility}.").format(**summary)
        if self.dialogue.finished and not summary["complete"]:
            yield f"{self.dialogue.terms.plan} was left incomplete."
        if summary["undisclosed"]:
            yield f"Not disclosed, so counted at the worst: {listing(summary['undisclosed'])}."
        if any(step.cost for _, step in self.dialogue.history):
            yield (
                "Whether an act was worth its cost turns on private beliefs. The notes of a run, "
                "or a report with --private, show what each agent expected of each act it weighed."
            )
