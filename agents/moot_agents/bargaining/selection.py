"""Four ways to choose which argument to make next."""

from collections.abc import Sequence

from moot_agents.bargaining.mind import CLASSES
from moot_agents.bargaining.persuader import Case, Persuader
from moot_protocols.bargaining import Dialogue
from moot_protocols.logic import negate


class Ramping(Persuader):
    """Makes the weakest argument that it has not yet made, after Kraus et al."""

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        return sorted(cases, key=lambda case: case.strength)


class StrongestFirst(Persuader):
    """Makes the strongest argument that it has not yet made."""

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        return sorted(cases, key=lambda case: -case.strength)


class Trusting(Persuader):
    """Argues harder the more is at stake and the less it is trusted, after Ramchurn et al.

    Strong arguments cost trust, so it makes none that is two classes above what is called for.
    """

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        distrust = 1 - self.mind.trust[self.name]
        called_for = 1 + (len(CLASSES) - 1) * (self.stake(dialogue) + distrust) / 2
        fitting = (case for case in cases if case.strength < called_for + 2)
        return sorted(fitting, key=lambda case: (abs(case.strength - called_for), case.strength))

    def stake(self, dialogue: Dialogue) -> float:
        """How far the others' latest offer falls short of the ideal; 1 if no deal is better."""
        latest = next((offer for offer in reversed(dialogue.offers) if offer.by != self.name), None)
        room = self.best - self.mind.fallback(dialogue)
        if not latest or room <= 0:
            return 1.0
        return min(1.0, max(0.0, (self.best - self.worth(latest)) / room))


class LeastAttackable(Persuader):
    """Makes the argument that is hardest to attack, after Amgoud and Maudet."""

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        return sorted(cases, key=lambda case: (*self.exposure(case, dialogue), case.strength))

    def exposure(self, case: Case, dialogue: Dialogue) -> tuple[int, int]:
        """The attacks that the agent knows of, then the points that no other has granted."""
        if case.argument is None:
            return 0, 1  # a reward or threat rests on one thing, the speaker's word
        held = {c for other in self.others for c in dialogue.commitments.of(other, "claim")}
        open_to = [claim for claim in case.argument.weak_points if negate(claim) not in held]
        known = [
            claim for claim in open_to if claim in held or any(self.mind.theory.arguments(claim))
        ]
        return len(known), len(open_to)
