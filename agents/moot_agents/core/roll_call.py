"""What a restarted referee learns from the agents about whether its journal is the latest."""

from collections.abc import Collection, Sequence

from moot_protocols.acl import Accept, Content, Join, Sync, Turn


class RollCall:
    """Which agents have answered since a restart, and how long a log each of them holds."""

    def __init__(self, agents: Sequence[str]) -> None:
        self._agents, self.missing = agents, list(agents)
        self.held: dict[str, int] = {}
        """For each agent that kept its log, how many moves that has."""

    def note(self, name: str, request: Content) -> None:
        if isinstance(request, Sync | Turn):
            if name in self.missing or name in self.held:
                self.held[name] = max(request.position, self.held.get(name, 0))
        elif not isinstance(request, Join | Accept):
            return  # an agent that leaves may have finished a dialogue that the journal lacks
        if name in self.missing:
            self.missing.remove(name)

    def silent_among(self, admitted: Collection[str]) -> list[str]:
        """Who must still answer before admission can be said to have failed: the `admitted`
        agents, or every agent while none has answered."""
        has_any_answered = len(self.missing) < len(self._agents)
        return [name for name in self.missing if name in admitted or not has_any_answered]

    def ahead_of(self, length: int) -> list[str]:
        return [name for name, held in self.held.items() if held > length]
