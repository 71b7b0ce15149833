"""The brief and the strategy of an agent that reasons from beliefs, tables and a feed."""

from collections.abc import Awaitable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from inspect import isawaitable
from itertools import chain
from typing import Any, Self, TypeVar

from pydantic import Field

from moot_agents.hearsay.brief import TrustingBrief
from moot_agents.knowledge.feed import WITHDRAWN, Feed, cell_in, formulas_in, topic_of
from moot_agents.knowledge.spellings import Changes
from moot_agents.knowledge.tables import Tables
from moot_agents.storage.inputs import OFFERED, Learnt
from moot_agents.strategy import Brief, D, Strategy
from moot_protocols import Dialogue, Move, Terms
from moot_protocols.logic import (
    Formula,
    Formulas,
    GroundingError,
    Literal,
    Rule,
    Table,
    atom_of,
    mentions,
    negate,
    parse,
)
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.grounding import Grounding
from moot_protocols.logic.knowledge import Inputs, KnowledgeBase, Query, signature_of
from moot_protocols.logic.parser import compared
from moot_protocols.model import Misplaced
from moot_protocols.prose import counted
from moot_protocols.tables.table import predicate_for
from moot_protocols.values import BadValue, folded


class BelieverBrief(TrustingBrief):
    """A brief that has premises, rules and tables."""

    beliefs: Formulas = Field((), description="Premises and rules.")
    tables: Tables = Field(
        (), description="CSV or XLSX files. Each column `c` gives `c(key, value)`."
    )

    @cached_property
    def named_secrets(self) -> frozenset[str]:
        """The secret words, and the columns and cells that they name in any letter case."""
        named = self.secret_names()
        if not (named and self.tables):
            return named
        folded = {secret.casefold() for secret in named} | set(map(predicate_for, named))
        columns = (c for t in self.tables for c in (list(t.columns), t.keys, *t.columns.values()))
        likely = (column for column in columns if _has_any("\n".join(column).casefold(), folded))
        return named.union(word for words in likely for word in words if word.casefold() in folded)

    @cached_property
    def secret_values(self) -> frozenset[str]:
        if not (named := self.named_secrets):
            return frozenset()
        texts, facts = self._secret_texts, (b for b in self.beliefs if not isinstance(b, Rule))
        premises = (fact for fact in facts if not texts.isdisjoint(map(folded, mentions(fact))))
        columns = (t.columns[name] for t in self.tables for name in named & t.columns.keys())
        arguments = (Query.of(premise).arguments for premise in premises)
        return frozenset(filter(None, chain(*arguments, *columns)))

    @cached_property
    def secret_atoms(self) -> frozenset[str]:
        """The secret atoms, and the values of secret facts as a comparison would show them. A
        threshold that the brief states apart from any secret may equal one, and is still said."""
        atoms = self.named_secrets.union(map(atom_of, self.secret), self.secret_sentences)
        if not self.secret_values:
            return atoms
        stated = filter(atoms.isdisjoint, self.policies())
        return atoms | set(map(compared, self.secret_values)).difference(*stated)

    @cached_property
    def _secret_texts(self) -> frozenset[str]:
        return frozenset(map(folded, self.named_secrets))

    def is_public(self, formula: Formula) -> bool:
        """A fact or a rule is secret in any spelling, since the agent may hold it in another."""
        if not self.secret:
            return True
        words, is_bare = mentions(formula), "(" not in formula and not isinstance(formula, Rule)
        return self.may_mention(words) and (
            is_bare or self._secret_texts.isdisjoint(map(folded, words))
        )

    def secret_in(self, move: Move, dialogue: Dialogue[Any, Any]) -> str | None:
        if (secret := super().secret_in(move, dialogue)) or not self.secret:
            return secret
        facts = (atom for atom in dialogue.discloses(move) if atom.endswith(")"))
        return min((fact for fact in facts if folded(fact) in self._secret_texts), default=None)

    def policies(self) -> Iterator[frozenset[str]]:
        """What each of the brief's rules mentions."""
        return (mentions(belief) for belief in self.beliefs if isinstance(belief, Rule))

    def believing(self, formulas: Iterable[Formula]) -> Self:
        """The same brief with more beliefs."""
        return self.with_beliefs((*self.beliefs, *formulas))

    def with_beliefs(self, beliefs: Iterable[Formula]) -> Self:
        brief = self.model_copy(update={"beliefs": tuple(beliefs)})
        for cached in vars(brief).keys() - type(self).model_fields.keys():
            delattr(brief, cached)
        return brief

    def used_names(self) -> Iterator[str]:
        """Each name that the agent's reasoning may look up."""
        return (name for belief in self.beliefs for name in mentions(belief))

    def is_row(self, formula: Formula) -> bool:
        return self._rows.has_row(formula)

    @cached_property
    def _rows(self) -> KnowledgeBase:
        return KnowledgeBase((), self.premise_tables)

    @property
    def premise_tables(self) -> Sequence[Table]:
        """The tables as the agent's rules read them."""
        return self.tables

    def table_words(self) -> Iterator[str]:
        """Each predicate and term in the tables."""
        for table in self.tables:
            yield from chain(table.columns, table.keys, *table.columns.values())


def _has_any(text: str, parts: Iterable[str]) -> bool:
    return any(part in text for part in parts)


def places_of(
    briefs: Mapping[str, BelieverBrief], agreed: Sequence[Formula]
) -> dict[Formula, tuple[str, ...]]:
    """Every belief at hand, with the keys under which a scenario has it."""
    places: dict[Formula, tuple[str, ...]] = dict.fromkeys(agreed, ("agreed",))
    for name, brief in briefs.items():
        places |= dict.fromkeys(brief.beliefs, ("agents", name, "beliefs"))
    return places


def check_feed(
    feed: Feed, briefs: Mapping[str, Brief], terms: Terms, others: Iterable[Feed]
) -> None:
    """Raise `ValueError` at a misspelt keyword, which would silently switch a rule off."""
    believers = [brief for brief in briefs.values() if isinstance(brief, BelieverBrief)]
    formulas = [*getattr(terms, "agreed", ()), *(f for brief in believers for f in brief.beliefs)]
    used = {name for brief in believers for name in brief.used_names()}
    used.update(*map(mentions, formulas))
    conditions = (c for rule in formulas if isinstance(rule, Rule) for c in rule.conditions)
    unsupplied = {signature_of(c)[0] for c in conditions if c[0] != "?" and variables_in(c)}
    base = KnowledgeBase(formulas, [table for brief in believers for table in brief.tables])
    unsupplied.difference_update(
        (name for name, _ in base.signatures()), *(f.lookups for f in others)
    )
    feed.check(used, unsupplied if len(briefs) == len(terms.agents) else set())


def try_out(
    briefs: Mapping[str, BelieverBrief],
    agreed: Sequence[Formula],
    claims: Iterable[Literal],
    options: Iterable[Literal | None] = (None,),
) -> list[list[Literal]]:
    """For each option, the instances of some claims that all the knowledge at hand leads to.
    Raises `Misplaced` at a rule that cannot be applied."""
    places = places_of(briefs, agreed)
    if not any(isinstance(formula, Rule) and formula.is_general for formula in places):
        return []
    base = KnowledgeBase(places, [table for brief in briefs.values() for table in brief.tables])
    queries = list(map(Query.of, claims))
    try:
        groundings = (Grounding(base, option) for option in options)
        return [[found for q in queries for found in g.answers(q)] for g in groundings]
    except GroundingError as error:
        raise Misplaced(str(error), *places[error.rule], item=error.rule) from None


K = TypeVar("K", bound=BelieverBrief)


class Believer(Strategy[D, K]):
    """A strategy that takes in lookups and late facts as it chooses, and logs them.

    If it is rebuilt, it takes them in again from the log at the same points.
    """

    feed: Feed | None = None

    def setup(self) -> None:
        self._needed: dict[Query, None] = {}
        self._looked_up: dict[str, list[str]] = {}
        self._learnt: dict[Formula, bool] = {}
        self._late: set[Hashable] = set()
        """The topics of late facts, on which those overrule a lookup."""
        self._entries_read = 0
        if self.feed:
            self.feed.attach(self._inputs)

    def learn(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: D) -> None:
        """Take premises and rules from outside the dialogue as its own, and drop some others."""
        raise NotImplementedError

    @property
    def lookups(self) -> Inputs:
        return self.feed.inputs if self.feed else ()

    def grounding_options(self) -> dict[str, Any]:
        """What the agent's `Theory` needs, to have its tables and its lookups."""
        lookups = {"on_query": self._need, "inputs": self.lookups} if self.feed else {}
        return {"tables": self.brief.premise_tables, "on_error": self._report, **lookups}

    def _report(self, error: GroundingError) -> None:
        if error.rule in self.brief.beliefs or error.rule in getattr(self.terms, "agreed", ()):
            self.fault(f"cannot apply a rule: {error}")
        else:
            self.think(f"cannot apply a rule that it heard: {error}")

    def _need(self, query: Query) -> None:
        if self.feed and (lookup := self.feed.lookups.get(query.predicate)):
            if not (question := lookup.question(query)):
                count = counted(lookup.arity, "argument")
                self.fault(f"cannot look up {query.predicate}: it needs {count}, and one is open")
            elif _source(question) not in self._looked_up:
                self._needed[question] = None

    def look_up(self, predicate: str, key: str) -> list[str]:
        """The cells that a lookup has given for a key, in order. If it has yet to be called there
        are none, and the agent chooses again once it has been."""
        self._need(question := Query(predicate, (key,)))
        return list(map(cell_in, self._looked_up.get(_source(question), ())))

    def recall(self, dialogue: D, before: float) -> None:
        """Take in what the input log has from before that position."""
        entries, read, changes = self._inputs.learnt, self._entries_read, dict[Formula, bool]()
        while self._entries_read < len(entries) and entries[self._entries_read].position < before:
            _, source, facts = entries[self._entries_read]
            self._entries_read += 1
            if source == OFFERED:
                for entry in facts:
                    changes |= self._late_change(entry)
            else:
                self._looked_up[source] = facts
                found = (f for f in formulas_in(source, facts) if _topic(f) not in self._late)
                changes |= dict.fromkeys(found, True)
            self._learnt |= changes
        if self._entries_read > read:
            formulas = [formula for formula, holds in changes.items() if holds]
            withdrawn = [formula for formula, holds in changes.items() if not holds]
            self.revise(*self.spelt(formulas, withdrawn), dialogue)

    def spelt(self, formulas: list[Formula], withdrawn: list[Formula]) -> Changes:
        """What is learnt and what is withdrawn, in the spellings that the agent holds them in."""
        return formulas, withdrawn

    def revise(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: D) -> None:
        if kept := list(filter(self._bears_on_brief, formulas)):
            self.brief = self.brief.believing(kept)  # so that their faults and secrets are its own
        self.learn(formulas, withdrawn, dialogue)

    def _late_change(self, entry: str) -> dict[Formula, bool]:
        """Whether each formula holds after a late fact, which replaces others on its topic."""
        formula = parse(entry.removeprefix(WITHDRAWN))
        self._late.add(topic := _topic(formula))
        changes = {formula: not entry.startswith(WITHDRAWN)}
        if changes[formula] and not isinstance(formula, Rule):
            predicate, arguments = Query.of(formula)
            cells = KnowledgeBase((), self.brief.tables).ground_sources(
                Query(predicate, (*arguments[:-1], None))
            )
            held = chain(self.brief.beliefs, self._learnt, (cell for cell, _ in cells))
            rivals = (f for f in held if predicate in f and _topic(f) == topic)
            changes = dict.fromkeys((negate(formula), *rivals), False) | changes
        self._learnt |= changes
        return changes

    def _bears_on_brief(self, formula: Formula) -> bool:
        """A fact with a secret's words would otherwise count as one that the agent made up."""
        brief = self.brief
        has_words = brief.names_secret(formula) or ('"' in formula and not brief.may_write(formula))
        return isinstance(formula, Rule) or has_words or not brief.is_public(formula)

    def choose(self, dialogue: D) -> Move | Awaitable[Move | None] | None:
        if not self.feed:
            return next(self.suggest(dialogue), None)
        steps = self._choosing(self.feed, dialogue)
        return _awaited(step, steps) if isawaitable(step := next(steps)) else step

    def _choosing(self, feed: Feed, dialogue: D) -> Iterator[Any]:
        """Yields each lookup that must be awaited, and at last the move."""
        inputs = self._inputs
        inputs.take_offered(self._position)
        while True:
            self.recall(dialogue, float("inf"))
            move = next(self.suggest(dialogue), None)
            if not self._needed:
                yield move
                return
            for question in list(self._needed):
                if (source := _source(question)) not in self._looked_up:
                    yield from self._look_up(feed, question, source)
                del self._needed[question]
            inputs.sync()

    def _look_up(self, feed: Feed, question: Query, source: str) -> Iterator[Awaitable[None]]:
        lookup, position = feed.lookups[question.predicate], self._position

        def keep(result: object) -> None:
            try:
                facts = lookup.facts(question, result)
            except BadValue as error:
                raise BadValue(f"the lookup {source} gave {result!r:.60}, but {error}") from None
            self._inputs.keep_learnt(Learnt(position, source, facts))

        async def awaited(result: Awaitable[object]) -> None:
            keep(await result)

        if isawaitable(result := lookup.call(question)):
            yield awaited(result)
        else:
            keep(result)


def _topic(formula: Formula) -> Hashable:
    """A quantity is the same however its key is spelt."""
    topic = topic_of(formula)
    return tuple(map(folded, topic)) if isinstance(topic, tuple) else topic


def _source(question: Query) -> str:
    return f"{question.predicate}({', '.join(filter(None, question.arguments))})"


async def _awaited(step: Any, steps: Iterator[Any]) -> Move | None:
    while isawaitable(step):
        await step
        step = next(steps)
    move: Move | None = step
    return move
