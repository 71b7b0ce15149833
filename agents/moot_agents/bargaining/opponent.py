"""A guess at what each value costs the other agent, from what it offers and turns down."""

from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining.domain import Proposal

_UNSEEN = 0.5
"""The loss supposed of a value that nothing is known about, where an issue's worst is 1."""
_SHOWN = 0.5
_DECLINED = 1.1
_DECLINED_AGAIN = 1.5


class Opponent:
    """`losses` holds, for each value, how far it seems to fall short of the other's favourite."""

    def __init__(self, own: Utility) -> None:
        self.losses = {issue: dict.fromkeys(row, _UNSEEN) for issue, row in own.worths.items()}
        self._own = own
        self._shown: dict[str, set[str]] = {}
        self._declined: set[frozenset[tuple[str, str]]] = set()

    def offered(self, proposal: Proposal) -> None:
        """The first value that it names for an issue is its favourite, and later ones are fair."""
        for issue, value in proposal.items():
            row = self.losses[issue]
            if issue not in self._shown:
                if self._is_scale(issue):
                    favourite = list(row).index(value)
                    for place, other in enumerate(row):
                        row[other] = abs(place - favourite) / (len(row) - 1)
                row[value] = 0.0
            elif value not in self._shown[issue]:
                row[value] *= _SHOWN
            self._shown.setdefault(issue, set()).add(value)

    def declined(self, proposal: Proposal) -> None:
        """Blame the values that it has never named, or all if the same offer failed before."""
        again = (key := frozenset(proposal.items())) in self._declined
        self._declined.add(key)
        for issue, value in proposal.items():
            if again or value not in self._shown.get(issue, ()):
                self.losses[issue][value] *= _DECLINED_AGAIN if again else _DECLINED

    def prefers(self, better: Proposal, worse: Proposal) -> None:
        for issue, value in better.items():
            if worse.get(issue, value) != value:
                row = self.losses[issue]
                row[value] = min(row[value], row[worse[issue]] * _SHOWN)

    def _is_scale(self, issue: str) -> bool:
        """Values that this agent ranks in listed order, like prices, are likely a scale to both."""
        worths = list(self._own.worths[issue].values())
        return len(worths) > 2 and sorted(worths) in (worths, worths[::-1])
