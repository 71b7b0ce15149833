"""A scenario: the public terms, and each agent's private brief."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

from moot import registry
from moot.errors import UsageError
from moot.files.document import Document, Place, Source
from moot_agents import Brief
from moot_agents.core.player import Seat
from moot_agents.hearsay.brief import memory_of
from moot_agents.hearsay.memory import Memory
from moot_agents.hints import Hint
from moot_agents.knowledge.believer import Believer, check_feed
from moot_agents.knowledge.feed import Feed
from moot_agents.knowledge.secrets import exposures
from moot_agents.strategy import StrategyClass
from moot_protocols import Protocol, Terms
from moot_protocols.logic import mentions
from moot_protocols.logic.fields import Section
from moot_protocols.model import Misplaced, unknown

StrategyChoice = str | StrategyClass
Strategies = StrategyChoice | Mapping[str, StrategyChoice] | None
"""One strategy for every agent, or one for each agent named."""
Feeds = Mapping[str, Feed] | None

NO_DEADLINE = 1e7
_BETWEEN_NAMES = re.compile(r",|(?<=[\s,])(?:and|&)\s(?=[^,]*$)")
"""As in `ann, ben and cleo`."""


@dataclass(frozen=True)
class Scenario:
    """The public terms, and a brief for each agent."""

    terms: Terms
    briefs: Mapping[str, Brief]

    @property
    def protocol(self) -> Protocol:
        return registry.protocol(self.terms.protocol)

    def written(self) -> dict[str, Any]:
        """The scenario as a file would hold it."""
        briefs = {name: brief.written() for name, brief in self.briefs.items()}
        return self.terms.written() | {"agents": briefs}

    def cast(self, strategies: Strategies = None) -> dict[str, StrategyChoice]:
        """Each agent's strategy: the one given here, else its brief's, else the default."""
        if not isinstance(strategies, Mapping):
            strategies = dict.fromkeys(self.briefs, strategies) if strategies else {}
        for name in strategies:
            if name not in self.briefs:
                raise UsageError(unknown("agent", name, self.briefs))
        return {
            name: strategies.get(name) or brief.strategy or "default"
            for name, brief in self.briefs.items()
        }

    @property
    def sets_deadline(self) -> bool:
        return "turn_seconds" in self.terms.settings.model_fields_set

    def without_default_deadline(self) -> Self:
        """The scenario with no deadline unless the file sets one, for a person or a model."""
        if self.sets_deadline:
            return self
        settings = self.terms.settings.model_copy(update={"turn_seconds": NO_DEADLINE})
        return replace(self, terms=self.terms.model_copy(update={"settings": settings}))

    def hints(self) -> Iterator[tuple[str, Hint]]:
        """Likely mistakes, each once, with the first agent in whose section it stands."""
        return hints_in(self.terms, self.briefs)


def hints_in(terms: Terms, briefs: Mapping[str, Brief]) -> Iterator[tuple[str, Hint]]:
    """As `Scenario.hints`, from whichever briefs are at hand."""
    given = set()
    absent = [name for name in terms.agents if name not in briefs]
    for name, brief in briefs.items():
        try:
            for text in chain(exposures(name, brief, terms), brief.hints(name, terms, briefs)):
                if text not in given:
                    given.add(text)
                    hint = text if isinstance(text, Hint) else Hint(text, "agents", name)
                    yield hint.agent or name, hint
        except KeyError as error:
            # A protocol's hints may look up a brief that an agent's own file does not hold.
            if not any(key in absent for key in error.args):
                raise


@dataclass(frozen=True, repr=False)
class Seating:
    """Who plays a local run, and from which briefs."""

    scenario: Scenario
    cast: Mapping[str, StrategyClass]
    seed: int
    is_fed: bool = False
    memories: Mapping[str, Memory | None] = field(default_factory=dict)
    """As they were before the run. A study has none, so it neither reads nor writes any."""

    @classmethod
    def of(cls, scenario: Scenario, strategies: Strategies, seed: int, feeds: Feeds = None) -> Self:
        protocol, choices = scenario.terms.protocol, scenario.cast(strategies)
        cast = {name: registry.strategy(protocol, choice) for name, choice in choices.items()}
        for name, feed in (feeds or {}).items():
            if name not in cast:
                raise UsageError(unknown("agent", name, cast))
            cast[name] = fed(cast[name], feed)
        for feed in (feeds or {}).values():
            check_keywords(feed, scenario.briefs, scenario.terms, (feeds or {}).values())
        owners: dict[str, str] = {}
        for name, brief in scenario.briefs.items():
            if (file := brief.memory_file) and (first := owners.setdefault(file, name)) != name:
                raise UsageError(f"{first} and {name} have the same memory, {file}; each needs one")
        memories = {name: memory_of(name, brief) for name, brief in scenario.briefs.items()}
        return cls(scenario, cast, seed, bool(feeds), memories)

    def unattended(self) -> Self:
        """The seating, if it can decide with nobody at a keyboard. Raises `UsageError`."""
        terms, briefs = self.scenario.terms, self.scenario.briefs.values()
        is_blank = getattr(terms, "question", "") and not any(b.model_fields_set for b in briefs)
        if is_blank and set(self.cast.values()) == {registry.strategy(terms.protocol, "default")}:
            raise UsageError(
                "no agent has anything to go on, so this question is for people: "
                "seat them with `moot host FILE`"
            )
        return self

    def seat(self, name: str) -> Seat:
        scenario = self.scenario
        brief, strategy = scenario.briefs[name], self.cast[name]
        memory = self.memories.get(name)
        return Seat(name, scenario.protocol, scenario.terms, brief, strategy, self.seed, memory)

    def seats(self) -> list[Seat]:
        return [self.seat(name) for name in self.scenario.briefs]


def fed(strategy: StrategyClass, feed: Feed | None) -> StrategyClass:
    """The strategy with this feed, if there is one."""
    if not isinstance(feed, Feed | None):
        raise UsageError(f"a feed is a moot.Feed, such as Feed(price=...), not {feed!r:.40}")
    if feed and not issubclass(strategy, Believer):
        raise UsageError(f"{strategy.__name__} holds no beliefs, and so can take no feed")
    return strategy.given(feed=feed) if feed else strategy


def check_keywords(
    feed: Feed | None, briefs: Mapping[str, Brief], terms: Terms, others: Iterable[Feed] = ()
) -> None:
    try:
        if feed:
            check_feed(feed, briefs, terms, others)
    except ValueError as error:
        raise UsageError(str(error)) from None


def load(source: Source | Scenario) -> Scenario:
    """Read a scenario file, or the same data; raises `BadFile`."""
    return source if isinstance(source, Scenario) else read_scenario(Document(source))


def read_scenario(document: Document) -> Scenario:
    protocol, data = document.protocol(), document.data
    if "moves" in data:
        raise document.error("this is a dialogue, not a scenario; use `moot judge`", ["moves"])
    sections = data.get("agents", {})
    if isinstance(sections, str):
        sections = list(filter(str.strip, _BETWEEN_NAMES.split(sections)))
    if isinstance(sections, list):
        names = document.validate(protocol.terms, data | {"agents": sections}).agents
        sections = dict.fromkeys(names)
    if not isinstance(sections, dict):
        cause = '"agents" lists the names, or maps each name to what that agent knows'
        raise document.error(cause, ["agents"])

    def read() -> tuple[Terms, list[Brief]]:
        public = data | {"agents": list(sections)} if "agents" in data else data
        terms = document.validate(protocol.terms, public)
        return terms, [read_brief(document, s, ["agents", key]) for key, s in sections.items()]

    terms, briefs = document.with_rule_names(read)
    refuse_leaks(document, {("agents", k): b for k, b in zip(sections, briefs, strict=True)})
    for key, name, brief in zip(sections, terms.agents, briefs, strict=True):
        check_brief(document, name, terms, brief, ["agents", key])
    words = {  # they are part of the public terms, so an entry that names a secret is dropped
        key: text
        for key, text in terms.words.items()
        if all(brief.is_public(key) and not brief.names_secret(text) for brief in briefs)
    }
    terms = terms.model_copy(update={"words": words}) if words != terms.words else terms
    scenario = Scenario(terms, dict(zip(terms.agents, briefs, strict=True)))
    check_together(document, terms, scenario.briefs)
    return scenario


def check_together(document: Document, terms: Terms, briefs: Mapping[str, Brief]) -> None:
    try:
        registry.brief_type(terms.protocol).check_together(terms, briefs)
    except Misplaced as error:
        is_own_file = "brief" in document.data and error.path[0] == "agents"
        place = ("brief", *error.path[2:]) if is_own_file else error.path
        raise document.error_at(str(error), place, error.item) from None


def read_brief(document: Document, section: object, place: Place) -> Brief:
    form = registry.brief_type(document.protocol().name)
    brief: Brief = document.validate(form, {} if section is None else section, place)
    return brief


def refuse_leaks(document: Document, briefs: Mapping[Section, Brief]) -> None:
    """Refuse a rule's name that would copy a secret out of the brief that defines the rule.

    Names are written out on loading, so the terms and each agent's file hold the rule itself.
    """
    for use in document.reading.borrowings():
        if any(section not in briefs for section in use.defined_in):
            continue  # the terms spell the rule out, so everyone has it already
        for section in use.defined_in:
            if secrets := briefs[section].secret_atoms & mentions(use.atom):
                owner = f"{section[-1]}'s" if len(section) > 1 else "this agent's"
                is_public = use.section not in briefs
                reach = "the public terms" if is_public else f"{use.section[-1]}'s brief"
                cause = (
                    f'"{use.name}" stands for a rule in {owner} brief, so using it here would copy '
                    f'the secret "{min(secrets)}" into {reach}; remove the name here, or give it '
                    "to a rule that mentions no secret"
                )
                private = {str(path[0]) for path in briefs} if is_public else ()
                raise document.error_at(cause, use.section, use.text, skip=private)


def check_brief(document: Document, name: str, terms: Terms, brief: Brief, place: Place) -> None:
    known = registry.strategy_names(terms.protocol)
    if brief.strategy is not None and brief.strategy not in known:
        # A data file never runs code: `file.py:Name` is for the command line.
        cause = unknown("strategy", brief.strategy, known)
        own = "; give your own with --strategy" if ":" in brief.strategy else ""
        raise document.error(cause + own, [*place, "strategy"])
    try:
        brief.check(name, terms)
    except Misplaced as error:
        raise document.error(str(error), [*place, *error.path], error.line) from None
    except ValueError as error:
        raise document.error(str(error), place) from None
