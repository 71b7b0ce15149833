"""Finds out, for all the candidates on a long list, what bears on how they rank.

Only the goals other than the mutual one are surveyed. Whether a candidate serves the mutual goal
is asked of the few that are floated.
"""

from collections.abc import Iterator
from itertools import islice

from moot_agents.deliberation.general_witness import GeneralWitness
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.witness import Contribution
from moot_protocols.deliberation import Dialogue, do
from moot_protocols.deliberation.patterns import OPTION, question_for
from moot_protocols.logic import Formula, Literal, Rule
from moot_protocols.logic.knowledge import Query, pattern_of


class Surveyor:
    """Puts an agent's surveys, and answers the others'. A row that only it needs is not told."""

    def __init__(self, mind: PooledBeliefs, witness: GeneralWitness) -> None:
        self._mind, self._witness, self._name = mind, witness, witness.name
        self._on_query, self._looked_up = witness.on_query, dict(witness.inputs)
        self._owed: dict[Formula, None] = {}
        self._answered: dict[Literal, int] = {}
        """For each survey by another agent, how many candidates it has been answered for."""
        self._has_rows = False
        """Whether the agent may hold facts that answer a survey about each candidate."""

    def reconsider(self) -> None:
        """Go through the surveys again, since the agent knows more."""
        self._answered.clear()
        self._owed.clear()

    def contribution(self, dialogue: Dialogue, is_owner: bool) -> Contribution:
        """The owner of a long list surveys first. Any agent with goals or rows that bear on the
        ranking then asks for the list."""
        poll, spoken = dialogue.poll, dialogue.inquiry.spoken
        if not (is_owner or poll.surveys):
            return Contribution()
        for by, question in poll.surveys:
            if by != self._name and self._answered.get(question) != len(poll.candidates):
                self._answer(question, islice(poll.candidates, self._answered.get(question), None))
                self._answered[question] = len(poll.candidates)
        self._owed = {formula: None for formula in self._owed if formula not in spoken}
        needs = list(self._needs())
        questions = [do(OPTION), *needs] if is_owner or self._mind.merits or self._has_rows else []
        return Contribution(
            {q: None for q in questions if (self._name, q) not in poll.surveys}, self._owed
        )

    def _answer(self, question: Literal, candidates: Iterator[Literal]) -> None:
        base, holds, anything = self._witness.aloud.base, self._witness.holds, Query.of(question)
        rules = (r for r in base.general_rules(anything.signature) if holds(r))
        self._owed |= {r: None for r in rules if Query.of(r.conclusion).overlaps(anything)}
        queries: Iterator[Query] = iter([anything])
        if OPTION in pattern_of(question).variables:
            sources = (source for source, _ in base.ground_sources(anything))
            self._has_rows |= anything.predicate in self._looked_up or any(map(holds, sources))
            queries = (Query.of(question, {OPTION: candidate}) for candidate in candidates)
        for query in queries:
            if self._on_query:
                self._on_query(query)
            self._owed |= {
                source: None for source, _ in base.ground_sources(query) if holds(source)
            }

    def _needs(self) -> Iterator[Literal]:
        """The goals other than the mutual one, and all that known rules derive them from."""
        base = self._mind.theory.knowledge
        assert base
        queries = list(map(Query.of, self._mind.merits))
        seen = set(queries)
        for query in queries:
            if self._witness.can_say(question := question_for(query)):
                yield question
            for rule in base.rules.get(query.signature, ()):
                fresh = [q for q in dict.fromkeys(_raised(rule, query)) if q not in seen]
                seen.update(fresh)
                queries += fresh


def _raised(rule: Rule, query: Query) -> Iterator[Query]:
    """What a rule needs if it is to answer a query, with `?option` for any candidate."""
    bindings: dict[str, str] = {}
    for tree, term in zip(pattern_of(rule.conclusion).arguments, query.arguments, strict=True):
        if term and isinstance(tree, str) and tree[0] == "?":
            bindings[tree] = term
        elif term not in (None, OPTION, tree) and isinstance(tree, str):
            return
    bindings |= {condition: OPTION for condition in rule.conditions if condition[0] == "?"}
    yield from (Query.of(c, bindings) for c in (*rule.conditions, *rule.exceptions) if c[0] != "?")
    yield Query(rule.atom, ())
