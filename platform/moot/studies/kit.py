"""What a protocol gives to `moot study`: generators, measures and studies that run by name.

Register a `Kit` under the entry point group `moot.studies`, by the protocol's name:

    def market(random: Random, *, goods: int = 5) -> Scenario | dict[str, Any]:
        '''Two traders, each of whom holds what the other needs.'''

    def offers(run: Run) -> int:
        '''How many offers were made.'''
        return sum(move.act == "offer" for move in run.verdict.moves)

    KIT = Kit(
        generators={"market": market},
        measures={"decided": decided, "offers": offers},
        studies={
            "haggling": Design(
                "Does haggling pay?",
                strategies=["default", "meek"],
                vary={"goods": [5, 50], "attitude": ["cautious", "sceptical"]},
                published={("meek", 5, "cautious"): {"decided": 0.93}},
            ),
        },
    )

A generator takes all its chance from `random`, and its parameters have types and defaults. It
returns a `Scenario`, which is quicker, or the data of a file. It raises `ValueError` on parameters
that make no sense. The first sentence of each docstring is shown by `moot study --list`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from moot.files.document import Source
from moot.files.scenario import Scenario, StrategyChoice
from moot.verdict import Verdict
from moot_agents.core.player import Player


@dataclass(eq=False)
class Run:
    """One finished dialogue, as a measure sees it."""

    scenario: Scenario
    verdict: Verdict
    focus: Sequence[str]
    """The agents that play the strategy under study: all, or one against an opponent."""
    _players: Callable[[], Mapping[str, Player]]

    @cached_property
    def minds(self) -> dict[str, Any]:
        """Each agent's strategy as the dialogue left it; after XMPP, rebuilt from the log."""
        return {name: player.strategy for name, player in self._players().items()}


Value = bool | float | str | None
"""True or false is reported as a share, a number as a mean, and text as a category.
None leaves the run out of that measure, as for the price of a deal that was not made."""

Measure = Callable[[Run], Value]
Generator = Callable[..., Scenario | Mapping[str, Any]]
Scenarios = Source | Scenario | Sequence[Source | Scenario]
Edit = Callable[[dict[str, Any], Any], None]
"""Puts a value into the data of a scenario."""


def decided(run: Run) -> bool:
    """Whether there was an outcome."""
    return run.verdict.outcome is not None


def finished(run: Run) -> bool:
    """Whether the termination rule was met."""
    return run.verdict.finished


def moves(run: Run) -> int:
    """The length of the dialogue."""
    return len(run.verdict.moves)


def outcome(run: Run) -> str:
    """The outcome, in words."""
    return run.verdict.dialogue.view.headline()


GENERIC: Mapping[str, Measure] = {"decided": decided, "finished": finished, "moves": moves}
"""The measures of a protocol that has none of its own. Any study may name these, or `outcome`."""


@dataclass(frozen=True)
class Design:
    """A study. Its conditions are every strategy with every combination of what is varied."""

    title: str = ""
    _: KW_ONLY
    scenarios: Scenarios | None = None
    """Files, folders or scenario data, in place of a generator."""
    generator: str | Generator | None = None
    """By default the kit's first."""
    count: int | None = None
    """How many scenarios to generate; by default 100."""
    strategies: StrategyChoice | Sequence[StrategyChoice] | Mapping[str, StrategyChoice] = ()
    """A mapping gives them labels. By default: all registered, or on files what each file says."""
    against: StrategyChoice | None = None
    """An opponent. Each strategy then takes each seat in turn, and the opponent the others."""
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values to try for each key. A key is, in this order: one of `edits`, a parameter of the
    generator, one of the kit's `edits`, a setting, a field of every brief, or a path such as
    `agents.ann.goals.beer`, in which `*` stands for every key or item."""
    fix: Mapping[str, Any] = field(default_factory=dict)
    """One value for each key, in every condition."""
    edits: Mapping[str, str | Sequence[str] | Edit] = field(default_factory=dict)
    """Short keys, each for a path, several paths that take the same value, or a function."""
    measures: str | Sequence[str] | Mapping[str, Measure] = ()
    """Names or functions; by default all the kit's."""
    published: Mapping[Any, Mapping[str, float]] = field(default_factory=dict)
    """Figures to show alongside, by strategy label or by `(label, *varied values)`."""
    note: str = ""
    """Printed under the table, as where the published figures come from."""
    rotate: bool | None = None
    """Whether each agent opens once, by default as the kit says; or each seat meets `against`."""
    repeats: int = 1
    """How many seeds to play each dialogue with."""
    seed: int = 0


@dataclass(frozen=True)
class Kit:
    """The generators, measures and shipped studies of one protocol."""

    generators: Mapping[str, Generator] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=lambda: GENERIC)
    studies: Mapping[str, Design] = field(default_factory=dict)
    """Each runs as `moot study NAME`, so no two protocols may use one name."""
    rotate: bool = True
    """False where the order of the agents is part of the problem."""
    edits: Mapping[str, Edit] = field(default_factory=dict)
    """Keys that any study of the protocol may vary or fix. They apply after all other keys."""
