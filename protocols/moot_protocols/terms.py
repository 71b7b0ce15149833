"""What is public before a dialogue opens."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

from pydantic import Field, field_validator

from moot_protocols.limits import MAX_AGENTS
from moot_protocols.model import Many, Misplaced, Model, Name
from moot_protocols.words import WordsField


class Settings(Model):
    """What any dialogue can be tuned by. A protocol's subclass adds its own settings."""

    WHEN_UNRECORDED: ClassVar[Mapping[str, Any]] = {}
    """For each setting that older records lack, the value under which they were played."""

    max_moves: int = Field(10_000, ge=1, description="Stop, not finished, after this many moves.")
    turn_seconds: float = Field(60, gt=0, le=1e7, description="The deadline for one turn.")


class Terms(Model):
    """What is public before the first move. Every participant accepts these to be admitted."""

    protocol: str = Field(description="The protocol's name.")
    agents: Many[Name] = Field(description="The participants, in the order of their turns.")
    settings: Settings = Field(default_factory=Settings, description="See the settings.")
    words: WordsField = Field(
        default_factory=dict,
        description="Plain words for atoms and predicates, as in `price(?v, ?p): ?v costs ?p`.",
        exclude_if=lambda words: not words,
    )

    def in_full(self) -> dict[str, Any]:
        """The terms with every default spelled out, so that a record never depends on one."""
        return self.model_dump(mode="json", by_alias=True)

    def for_parties(self) -> dict[str, Any]:
        """As `written`, but stating each setting that a charter could weaken by leaving it out."""
        written, settings = self.written(), self.in_full()["settings"]
        if stated := {key: settings[key] for key in self.settings.WHEN_UNRECORDED}:
            written["settings"] = written.get("settings", {}) | stated
        return written

    @classmethod
    def unrecorded(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that did not exist when these terms were written in full."""
        settings, stated = (
            cast(Settings, cls.model_fields["settings"].annotation),
            recorded.get("settings"),
        )
        if not isinstance(stated, dict):
            return {}
        return {key: value for key, value in settings.WHEN_UNRECORDED.items() if key not in stated}

    @classmethod
    def completed(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """Terms from a record, with newer settings as they were then and not at their defaults."""
        unrecorded = cls.unrecorded(recorded)
        return {
            **recorded,
            **({"settings": recorded["settings"] | unrecorded} if unrecorded else {}),
        }

    @field_validator("agents")
    @classmethod
    def _distinct_agents(cls, agents: tuple[str, ...]) -> tuple[str, ...]:
        if not 2 <= len(agents) <= MAX_AGENTS:
            is_run_together = len(agents) == 1 and " " in agents[0]
            hint = "; put commas between the names" if is_run_together else ""
            raise ValueError(f"a dialogue has 2 to {MAX_AGENTS} agents, not {len(agents)}{hint}")
        for index, name in enumerate(agents):
            if name in agents[:index]:
                raise Misplaced(f'the agent "{name}" is listed twice', index)
        return agents


class TwoPartyTerms(Terms):
    """The terms of a protocol for just two agents."""

    @field_validator("agents")
    @classmethod
    def _two_agents(cls, agents: tuple[str, ...]) -> tuple[str, ...]:
        if len(agents) != 2:
            raise ValueError(f"this protocol is between two agents, not {len(agents)}")
        return agents

    def other(self, agent: str) -> str:
        first, second = self.agents
        return second if agent == first else first
